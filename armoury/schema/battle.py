"""The tables of a game at the table: its figures, scenarios and reference. See docs/battle-packs.md."""

from typing import Literal

from pydantic import Field, StrictInt

from armoury.schema.base import Cited, Count, Named, Names, Table
from armoury.schema.combat import Clause
from armoury.schema.size_limits import ClampedTable


class AttackKind(Table):
    name: str
    characteristic: str
    # How a weapon's range shows this kind. Any other range is the first kind's.
    range: str = ""


class Circumstance(Named):
    """Something about an attack that the player says. Its name is a trait for a clause's `when`."""

    # The kind of attack that it can apply to, if not all.
    attack: str = ""
    combat: tuple[Clause, ...] = ()


class Target(Named):
    """A typical model to aim at."""

    armour: StrictInt = 0
    keywords: Names = ()


class Marker(Named, ClampedTable):
    stands_under = "markers"

    most: Count
    # A model with this keyword starts with as many as its value.
    starts_with_keyword: str = ""


class DiceTables(ClampedTable):
    """The lowest total for each result."""

    stands_under = "tables"

    success: Count
    critical: Count
    minor: Count
    down: Count
    out: Count
    lowest_modifier: StrictInt
    critical_dice: Count


class MoraleRules(Cited):
    # "until passed": Shaken forces a check next Turn, and failing that one flees.
    # "one turn": Shaken wears off, and any second failure flees.
    shaken: Literal["until passed", "one turn"]
    # A rule whose text has this is shown beside a Morale Check.
    word: str


class InitiativeRules(Cited):
    counts_down: bool


class GeneratorTable(Table):
    name: str
    # Each gives a different result.
    rolls: int = Field(default=1, ge=1, le=6)


class BattleFigures(Cited):
    tables: DiceTables
    armour: str
    attacks: tuple[AttackKind, ...] = Field(min_length=1)
    circumstances: tuple[Circumstance, ...]
    # The circumstances that an earlier attack, or the tracker, can bring about.
    target_down: str
    attacker_down: str
    shaken: str
    # A rule with no `combat` is named as uncounted if its text has one of these, in any letter case.
    telling_words: Names
    targets: tuple[Target, ...] = Field(min_length=1)
    markers: tuple[Marker, ...]
    # Kit with one of these is used up.
    consumables: Names
    initiative: InitiativeRules
    morale_checks: MoraleRules
    generator: tuple[GeneratorTable, ...] = ()


class Deed(Table):
    name: str
    text: str = ""
    glory: Count = 1
    # "leader": the warband does it, and its leader gains the experience.
    by: Literal["model", "warband", "leader"] = "model"
    # Done by winning the game.
    for_winning: bool = False


class Score(Table):
    text: str
    # Victory Points each time. Without any, the player works them out.
    points: Count = 0


class Passage(Table):
    name: str
    text: str


class Aftermath(Table):
    """Something that a scenario gives once it is over, such as experience."""

    name: str
    # Pairs of what earns it and how much.
    rows: tuple[tuple[str, str], ...]


class Scenario(Named, ClampedTable):
    """A scenario or, with a `table`, one result of the generator."""

    stands_under = "scenarios"

    number: str = ""
    summary: str = ""
    forces: str = ""
    # The most Turns that it can last; 0 for no limit.
    turns: Count = 0
    length: str = ""
    special: tuple[Passage, ...] = ()
    # The battlefield as a grid: each row's zones, from left to right.
    zones: tuple[tuple[str, ...], ...] = ()
    victory: str = ""
    aftermath: tuple[Aftermath, ...] = ()
    scoring: tuple[Score, ...] = ()
    # Victory Points for each Glorious Deed, at the end.
    deed_points: Count = 0
    has_morale: bool = True
    deeds: tuple[Deed, ...] = ()
    table: str = ""
    # Without one, it is part of every scenario that its table is rolled for.
    roll: int | None = Field(default=None, ge=1, le=6)
    # An earlier result with one of these names has this one rolled again.
    never_with: Names = ()


class ReferenceSection(Named):
    text: str = ""
    rows: tuple[tuple[str, str], ...] = ()
    # Short definitions, for a glossary whose keywords use these terms.
    terms: dict[str, str] = {}
