"""An edition's campaign tables, indexed. Each campaign system has a subclass, `Tables`."""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING, Any, ClassVar

from armoury.schema.base import Cited, Named
from armoury.schema.battle import Scenario
from armoury.schema.campaign import CampaignFigures, Find, Injury, Location, Skill
from armoury.schema.lists import Rule
from armoury.schema.perks import Binds, BuysLate, CampaignEffect, Discount, Income, StrikesOff
from armoury.schema.roll_tables import RollTable

if TYPE_CHECKING:
    from armoury.edition import Edition
    from armoury.listings import CampaignTable

# Rolls that many six-sided dice.
RollDice = Callable[[int], list[int]]


@dataclass(frozen=True, eq=False, repr=False)
class CampaignRules:
    # The schema of each array of the pack that the system reads.
    schemas: ClassVar[Mapping[str, type[Named]]] = {
        "skills": Skill,
        "injuries": Injury,
        "locations": Location,
    }
    # Those of `CAMPAIGN_LIST_KEYS` that it reads.
    list_keys: ClassVar[tuple[str, ...]] = ()
    # By table, the keys of the shared schemas that it does not read. A pack with any of them is refused.
    unread_keys: ClassVar[Mapping[str, tuple[str, ...]]] = {}
    # The campaign effects that it acts on. Shared code applies these, and a pack with any other is refused.
    effects: ClassVar[tuple[type[CampaignEffect], ...]] = (Binds, BuysLate, Discount, Income, StrikesOff)
    # Whether an upgrade may cost less than nothing. Selling one must then cost what buying it gave.
    has_negative_prices: ClassVar[bool] = False

    figures: CampaignFigures
    rules: tuple[Rule, ...]
    scenarios: dict[str, Scenario]
    # The tables of each of `schemas`, by key.
    arrays: Mapping[str, Mapping[str, Any]]
    # The edition's, by name.
    roll_tables: Mapping[str, RollTable] = field(default_factory=dict)

    @property
    def skills(self) -> Mapping[str, Skill]:
        return self.arrays.get("skills", {})

    @property
    def injuries(self) -> Mapping[str, Injury]:
        return self.arrays.get("injuries", {})

    @property
    def locations(self) -> Mapping[str, Location]:
        """Those that a warband keeps on record as discoveries."""
        return self.arrays.get("locations", {})

    def cite(self, part: str) -> Cited:
        """`part` is a field of the system's `Pages`."""
        return Cited(book=self.figures.book, page=getattr(self.figures.pages, part, self.figures.page))

    def skills_of(self, table: str) -> list[Skill]:
        return [skill for skill in self.skills.values() if skill.table == table]

    def injury_at(self, roll: int) -> Injury | None:
        return next((each for each in self.injuries.values() if each.rolls[0] <= roll <= each.rolls[1]), None)

    def find(self, location_key: str, find_key: str) -> Find | None:
        location = self.locations.get(location_key)
        return next((find for find in location.finds if find.key == find_key), None) if location else None

    def every_find(self) -> Iterator[Find]:
        return (find for location in self.locations.values() for find in location.finds)

    @cached_property
    def scenarios_by_name(self) -> dict[str, Scenario]:
        return {scenario.name: scenario for scenario in self.scenarios.values()}

    # A system overrides what follows.

    @property
    def games(self) -> int:
        """How many games a campaign has unless a league says otherwise, or 0 if the book sets no number."""
        return 0

    @property
    def xp_steps(self) -> Sequence[int]:
        """The experience at which a model rolls for a skill."""
        return ()

    def advancements_at(self, xp: int) -> int:
        return sum(xp >= step for step in self.xp_steps)

    @property
    def options(self) -> Mapping[str, Sequence[Named]]:
        """What a warband picks as it begins the campaign, by the field of a roster file that names it."""
        return {}

    def starting_funds(self, played: int) -> int:
        """What a new warband has to spend, in the first currency, if others have played this many games."""
        raise NotImplementedError

    def usual_scenarios(self, game: int, length: int) -> tuple[str, Sequence[str]]:
        """A heading, and the scenarios that are rolled for before this game."""
        return "", ()

    def roll_scenario(self, game: int, length: int, roll: RollDice, chooser: str) -> str:
        """What the dice decide before a game, in words. `chooser` picks where they leave a choice."""
        raise NotImplementedError

    def scenarios_rolled(self, game: int, length: int, roll: RollDice, gap: int) -> Sequence[str]:
        """What the same dice allow two warbands that are `gap` points apart. Several are a choice."""
        return ()

    def listings(self, edition: Edition) -> list[CampaignTable]:
        """The tables, for the compendium."""
        raise NotImplementedError

    def names(self) -> dict[str, tuple[str, Collection[str]]]:
        """The fields of a pack that name one of these tables: what kind of name each holds, and the names."""
        return {}

    def check(self, file: str) -> None:
        """Raise a PackError if the tables do not fit together. `file` is the one to blame."""

    def check_links(self, edition: Edition, file: str) -> None:
        """Raise a PackError if the tables name something that the rest of the edition lacks."""
