"""The tables of a faction list: items, armoury lines, entries, options and special rules."""

from functools import cached_property
from typing import Any, Literal

from pydantic import Field, model_validator

from armoury.names import slug
from armoury.schema.base import (
    EVERYTHING,
    Amendable,
    Count,
    Named,
    Names,
    Price,
    Selector,
    SignedPrice,
    Table,
)
from armoury.schema.combat import InPlay
from armoury.schema.constraints import Constraint
from armoury.schema.effects import Effect
from armoury.schema.size_limits import ClampedTable


class Rule(Named, InPlay):
    """A special rule of a list, an ability of an entry, or a rule of an item."""

    text: str
    # On a list's rule, this also moves the reminder from the warband's rules to those models' blocks.
    models: Selector | None = None
    # Matters only while the list is built, so the printed sheet leaves it out.
    building: bool = False
    effects: tuple[Effect, ...] = ()
    constraints: tuple[Constraint, ...] = ()


class Mode(Table):
    """A further profile of a weapon."""

    name: str
    range: str
    keywords: Names = ()


class Item(Named, InPlay, ClampedTable):
    stands_under = "items"

    # What a roster shows, where several items go by one name.
    shown_as: str = ""
    category: str
    hands: Count | None = None
    range: str = ""
    keywords: Names = ()
    modes: tuple[Mode, ...] = ()
    stipulations: Names = ()
    tags: Names = ()
    includes: Names = ()
    text: str = ""
    rules: tuple[Rule, ...] = ()
    effects: tuple[Effect, ...] = ()
    constraints: tuple[Constraint, ...] = ()

    @property
    def title(self) -> str:
        return self.shown_as or self.name

    @property
    def every_effect(self) -> tuple[Effect, ...]:
        return (*self.effects, *(effect for rule in self.rules for effect in rule.effects))


class Line(Amendable, ClampedTable):
    """The terms on which a list sells an item or upgrade."""

    stands_under = "armoury"

    item: str
    section: str = ""
    aliases: Names = ()
    cost: Price
    # Paid on top when it is bought after a campaign's first game.
    replacement: Price | None = None
    limit: Count | None = None
    limit_counts: Literal["copies", "models"] = "copies"
    only: Selector | None = None
    stipulations: Names = ()
    hands: Count | None = None
    replaces: Names = ()
    note: str = ""
    # The one entry that it is for. Its `section` may then be one of that entry's, and it `gives` kit.
    entry: str = ""
    gives: Names = ()

    @model_validator(mode="before")
    @classmethod
    def _only_for_its_entry(cls, table: Any) -> Any:
        return {"only": table["entry"], **table} if isinstance(table, dict) and table.get("entry") else table


class UpgradeLine(Line):
    """An upgrade that swaps kit for something cheaper has a price below zero."""

    cost: SignedPrice


class Section(Table):
    """A group of an entry's upgrades, and its terms. Kit is named as it is shown, once for each piece."""

    name: str = Field(min_length=1)
    # The most purchases from it, and of any one of its upgrades.
    picks: Count | None = None
    each: Count | None = None
    # The most purchases for any one model that has the kit, and for any one piece that it `needs`.
    per_model: Count | None = None
    per_piece: Count | None = None
    replaces: Names = ()
    needs: Names = ()
    # One purchase is for every model or, if it replaces something, for every such piece.
    for_all: bool = False


class Entry(Named, ClampedTable):
    stands_under = "entries"

    cost: Price
    min: Count = 0
    max: Count | None = None
    profile: dict[str, str]
    keywords: Names = ()
    tags: Names = ()
    counts_as: Names = ()
    kit: Names = ()
    # In our words: what it always has, and what it may buy.
    battlekit: str = ""
    note: str = ""
    abilities: tuple[Rule, ...] = ()
    constraints: tuple[Constraint, ...] = ()
    hired_by: Names = ()
    is_model: bool = True
    sections: tuple[Section, ...] = ()
    # The experience that it starts with.
    xp: Count = 0

    @cached_property
    def sections_by_name(self) -> dict[str, Section]:
        return {section.name: section for section in self.sections}


class Option(Named):
    """A choice for the whole warband: one of `choices`, or one item of the armoury that it `borrows`."""

    text: str
    required: bool = False
    choices: Names = ()
    borrows: str = ""
    kit: Selector = EVERYTHING
    # How many copies of the borrowed item; "limit" leaves that to its home Limit.
    copies: Count | Literal["limit"] = 1

    @property
    def choice_names(self) -> dict[str, str]:
        return {slug(choice): choice for choice in self.choices}


class StarterModel(Table):
    entry: str
    count: int = Field(default=1, ge=1)
    kit: Names = ()


class Starter(Named):
    """A legal warband to begin from, for the list with this name."""

    # The choice for each option that needs one, by the option's name.
    choices: dict[str, str] = {}
    models: tuple[StarterModel, ...]


class FactionList(Named):
    """A faction's list, or a variant's with its parent merged in."""

    faction: str
    summary: str
    alignment: str = ""
    budget: Price | None = None
    # Recruited when a warband is created, where the list leaves the leader open.
    starts_with: Names = ()
    rules: tuple[Rule, ...] = ()
    options: tuple[Option, ...] = ()
    entries: tuple[Entry, ...] = ()
    armoury: tuple[Line, ...] = ()
    upgrades: tuple[UpgradeLine, ...] = ()
    glory_items: tuple[Line, ...] = ()
    # The faction that the campaign tables take this one for, if they do not name it.
    kin: str = ""
    # Its only Patrons, whatever the Patrons themselves say.
    only_patrons: Names = ()

    @property
    def is_variant(self) -> bool:
        return self.name != self.faction
