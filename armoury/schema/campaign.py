"""The tables of a campaign. docs/campaign-packs.md describes them for authors."""

from typing import Literal

from pydantic import Field

from armoury.schema.base import EVERYTHING, Cited, Count, Named, Names, Selector, Table
from armoury.schema.lists import Entry, Line, Rule
from armoury.schema.rewards import Amount, Reward
from armoury.schema.size_limits import ClampedTable

Outcome = Literal["won", "drawn", "lost"]


class Threshold(Table):
    value: Count
    field_strength: Count


class ExplorationBand(ClampedTable):
    stands_under = "exploration_bands"

    from_game: Count
    dice: int = Field(ge=1)
    tables: Names = Field(min_length=1)


class ScenarioBand(Table):
    name: str
    from_game: Count
    # One for each face of a D6. On a face beyond them, a player chooses.
    scenarios: Names = Field(min_length=1)


class MultiplayerScenario(Cited, ClampedTable):
    """A scenario for more than two warbands, which may stand in for any game of a campaign."""

    stands_under = "multiplayer_scenarios"

    name: str
    # The fewest and the most warbands.
    sides: tuple[Count, Count]
    winners: int = Field(default=1, ge=1)


class Pages(Table):
    """Where each part of the campaign rules is printed."""

    patrons: Count
    victory: Count
    scenarios: Count
    forces: Count
    deeds: Count
    trauma: Count
    promotions: Count
    experience: Count
    reinforcements: Count
    exploration: Count
    quartermaster: Count
    glory_items: Count


class CampaignFigures(Cited, ClampedTable):
    """The `[campaign]` table."""

    stands_under = "campaign"

    pages: Pages
    # One for each game. Later games use the last.
    thresholds: tuple[Threshold, ...] = Field(min_length=1)
    points: dict[Outcome, Count] = Field(min_length=3)
    latecomer_xp: Count
    scenario_bands: tuple[ScenarioBand, ...] = Field(min_length=1)
    final_scenario: str
    multiplayer_scenarios: tuple[MultiplayerScenario, ...] = ()
    elite: str
    leader: str
    # The currency that Glorious Deeds earn. Loot and Threshold Values are in the ruleset's first.
    renown: str
    # Kit that a game can use up, and kit that it always does.
    consumable: Selector
    always_consumed: Selector
    # Kit that can only be found, and kit that a model can only buy as it is recruited.
    not_for_sale: Selector
    for_recruits: Selector
    for_recruits_source: Cited
    survives_on: Count
    unfit_at: int = Field(ge=1)
    retires_at: Count
    max_elites: Count
    promotion_dice: Count
    promotes_on: Count
    # This many Promotion Dice may go to one model before the others need any.
    spread_after: Count
    # After this many failed Promotion Dice in a row, the next succeeds.
    sure_after: Count
    xp_track: Count
    advancements: tuple[Count, ...]
    skill_tables: Names = Field(min_length=2)
    exploration_bands: tuple[ExplorationBand, ...] = Field(min_length=1)
    loot_per_pip: Count


class Patron(Named):
    # Matched against the faction, the variant and the warband's choices.
    lists: Selector


class Skill(Rule):
    # A skill table or a Patron. Without one, it is a gift that no roll gives.
    table: str = ""
    # Its 2D6 result. A result that no skill of the table has is a Patron skill.
    roll: Count | None = None
    one_per_warband: bool = False
    # What the player writes down on taking it.
    asks: str = ""
    rewards: tuple[Reward, ...] = ()


class Injury(Rule):
    """A result of the Trauma Table."""

    # The lowest and the highest D66 result.
    rolls: tuple[Count, Count]
    kind: Literal["injury", "mark", "passing", "recovery", "captured", "dead"] = "injury"
    twice: Literal["re-roll", "removed"] = "re-roll"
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
