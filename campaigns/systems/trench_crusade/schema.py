"""What a pack declares for this system. docs/campaign-packs.md describes it for authors."""

from pydantic import Field

from armoury.schema import campaign
from armoury.schema.base import Cited, Count, Named, Names, Selector, Table
from armoury.schema.size_limits import ClampedTable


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


class Patron(Named):
    # Matched against the faction, the variant and the warband's choices.
    lists: Selector


class Pages(campaign.Pages):
    patrons: Count
    deeds: Count
    trauma: Count
    promotions: Count
    reinforcements: Count
    exploration: Count
    glory_items: Count


class Figures(campaign.CampaignFigures):
    pages: Pages
    # One for each game. Later games use the last. Their values, and loot, are in the first currency.
    thresholds: tuple[Threshold, ...] = Field(min_length=1)
    latecomer_xp: Count
    scenario_bands: tuple[ScenarioBand, ...] = Field(min_length=1)
    final_scenario: str
    # Other systems can do without these.
    elite: str
    leader: str
    renown: str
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
    # On each, a 2D6 result that no skill has is a Patron skill.
    skill_tables: Names = Field(min_length=2)
    exploration_bands: tuple[ExplorationBand, ...] = Field(min_length=1)
    loot_per_pip: Count
