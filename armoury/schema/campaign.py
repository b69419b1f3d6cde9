"""The tables that every campaign system has. docs/campaign-packs.md describes them for authors."""

from typing import Literal

from pydantic import Field

from armoury.schema.base import EVERYTHING, NOTHING, Cited, Count, Named, Names, Selector, Table
from armoury.schema.lists import Entry, Line, Rule
from armoury.schema.rewards import Amount, Reward
from armoury.schema.size_limits import ClampedTable
from armoury.systems import DEFAULT_SYSTEM, SystemName

Outcome = Literal["won", "drawn", "lost"]


class MultiplayerScenario(Cited, ClampedTable):
    """A scenario for more than two warbands, which may stand in for any game of a campaign."""

    stands_under = "multiplayer_scenarios"

    name: str
    # The fewest and the most warbands.
    sides: tuple[Count, Count]
    winners: int = Field(default=1, ge=1)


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
    points: dict[Outcome, Count] = Field(min_length=3)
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
