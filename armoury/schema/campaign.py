"""The tables that every campaign system has. docs/campaign-packs.md describes them for authors."""

from collections.abc import Iterable
from typing import Literal, Protocol, Self, TypeVar

from pydantic import Field, model_validator

from armoury.schema.base import EVERYTHING, NOTHING, Cited, Count, Named, Names, Selector, Table
from armoury.schema.lists import Entry, Line, Rule
from armoury.schema.rewards import Amount, Reward
from armoury.schema.size_limits import ClampedTable
from armoury.systems import DEFAULT_SYSTEM, SystemName

Outcome = Literal["won", "drawn", "lost"]
# A campaign ends after so many games, points or weeks, or never, or when all warbands but one are eliminated.
EndingKind = Literal["games", "points", "weeks", "endless", "elimination"]


class Rolled(Protocol):
    """A row of a campaign's table, with its lowest and its highest roll."""

    @property
    def rolls(self) -> tuple[int, int]: ...


RowT = TypeVar("RowT", bound=Rolled)


def row_at(rows: Iterable[RowT], roll: int) -> RowT:
    return next(row for row in rows if row.rolls[0] <= roll <= row.rolls[1])


class MultiplayerScenario(Cited, ClampedTable):
    """A scenario for more than two warbands, which may stand in for any game of a campaign."""

    stands_under = "multiplayer_scenarios"

    name: str
    # The fewest and the most warbands.
    sides: tuple[Count, Count]
    winners: int = Field(default=1, ge=1)


class EndingRules(Table):
    """How a game's campaign can end. Without `target` or `dice`, its system sets the number of games."""

    # The players pick one.
    kinds: tuple[EndingKind, ...] = Field(default=("games",), min_length=1)
    # The number of games, points or weeks is `target` plus this many D6. To eliminate others, a warband
    # needs that many points, and it can have no more.
    target: int = Field(default=0, ge=0, le=60)
    dice: int = Field(default=0, ge=0, le=6)
    # Whether the last game waits for everyone. Whoever plays it twice then scores only the better.
    has_final_game: bool = True
    # Whether warbands may play unequal numbers of games, and are then ranked by their points for each.
    has_parallel_play: bool = False

    @model_validator(mode="after")
    def _has_a_number(self) -> Self:
        if self.kinds != ("games",) and not self.is_stated:
            raise ValueError("these kinds need a 'target' or 'dice'")
        return self

    @property
    def is_stated(self) -> bool:
        """Whether each campaign records its own ending."""
        return bool(self.target or self.dice)

    @property
    def has_choice(self) -> bool:
        return len(self.kinds) > 1 or bool(self.dice)

    @property
    def is_fixed(self) -> bool:
        return self.is_stated and not self.has_choice


class Pages(Table):
    """Where each part of the campaign rules is printed. A system adds its own parts."""

    victory: Count
    scenarios: Count
    forces: Count
    experience: Count
    quartermaster: Count


class CampaignFigures(Cited, ClampedTable):
    """The `[campaign]` table. Each system's subclass adds the figures that its steps read."""

    stands_under = "campaign"

    system: SystemName = DEFAULT_SYSTEM
    pages: Pages
    # A game in which nobody can draw has no points for that.
    points: dict[Outcome, Count]
    most_sides: int = Field(default=8, ge=2, le=8)
    ending: EndingRules = EndingRules()
    multiplayer_scenarios: tuple[MultiplayerScenario, ...] = ()
    # The keywords that a promotion gives, and that marks the leader.
    elite: str = ""
    leader: str = ""
    # The currency that a game's deeds earn. Without one, the campaign has no deeds.
    renown: str = ""
    # Kit that a game can use up, and kit that it always does.
    consumable: Selector = NOTHING
    always_consumed: Selector = NOTHING
    # Kit that can only be found, and kit that a model can only buy as it is recruited.
    not_for_sale: Selector = NOTHING
    for_recruits: Selector = NOTHING
    for_recruits_source: Cited | None = None

    @model_validator(mode="after")
    def _scores_every_game(self) -> Self:
        if missing := [outcome for outcome in ("won", "lost") if outcome not in self.points]:
            raise ValueError(f"'points' needs '{missing[0]}'")
        return self


class Skill(Rule):
    # The table that it is rolled on or chosen from. Without one, it is a gift that no roll gives.
    table: str = ""
    # Its result on that table.
    roll: Count | None = None
    one_per_warband: bool = False
    # What the player writes down on taking it.
    asks: str = ""
    rewards: tuple[Reward, ...] = ()


class Injury(Rule):
    """A result of the table that a casualty rolls on."""

    # The lowest and the highest roll.
    rolls: tuple[Count, Count]
    kind: Literal["injury", "mark", "passing", "recovery", "captured", "dead"] = "injury"
    twice: Literal["re-roll", "removed", "stacks"] = "re-roll"
    spares: Selector | None = None
    loses_kit: Selector | None = None
    xp: Amount | None = None
    names_enemy: bool = False
    # One of these is rolled for, and written down.
    random: Names = ()

    @property
    def is_recorded(self) -> bool:
        return self.kind in ("injury", "mark")


class Find(Rule):
    """One of the choices at a location."""

    lists: Selector = EVERYTHING
    rewards: tuple[Reward, ...] = ()
    # What the list has from then on.
    entries: tuple[Entry, ...] = ()
    armoury: tuple[Line, ...] = ()
    upgrades: tuple[Line, ...] = ()
    # Its text is a rule of the warband from then on, or for the next game only.
    lasts: Literal["campaign", "one game"] | None = None

    @property
    def changes_list(self) -> bool:
        return any((self.lasts, self.effects, self.constraints, self.entries, self.armoury, self.upgrades))


class Location(Named):
    # Without a table, only a reward can discover it.
    table: str = ""
    roll: Count = 0
    finds: tuple[Find, ...] = Field(min_length=1)
