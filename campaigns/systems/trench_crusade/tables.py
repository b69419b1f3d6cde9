"""The campaign's tables, indexed."""

from collections.abc import Collection, Mapping, Sequence
from functools import cached_property

from armoury.campaign_rules import CampaignRules, RollDice
from armoury.edition import Edition
from armoury.listings import CampaignTable
from armoury.names import joined
from armoury.packs.source import PackError
from armoury.schema.base import Named
from armoury.schema.campaign import Location
from armoury.schema.perks import CampaignEffect
from armoury.schema.rewards import ANY_PATRON, OWN_PATRON
from armoury.schema.roll_tables import D66, rolls_of
from campaigns.systems.trench_crusade.listings import listings_of
from campaigns.systems.trench_crusade.schema import ExplorationBand, Figures, Patron, ScenarioBand, Threshold

__all__ = ["Figures", "Tables", "tables_of"]


class Tables(CampaignRules):
    schemas = {**CampaignRules.schemas, "patrons": Patron}
    list_keys = ("glory_items", "only_patrons")
    effects = (CampaignEffect,)

    figures: Figures

    @property
    def patrons(self) -> Mapping[str, Patron]:
        return self.arrays["patrons"]

    @cached_property
    def patrons_by_name(self) -> dict[str, Patron]:
        return {patron.name: patron for patron in self.patrons.values()}

    @property
    def games(self) -> int:
        return len(self.figures.thresholds)

    @property
    def xp_steps(self) -> Sequence[int]:
        return self.figures.advancements

    @property
    def options(self) -> Mapping[str, Sequence[Named]]:
        return {"patron": list(self.patrons.values())}

    def threshold(self, game: int) -> Threshold:
        return self.figures.thresholds[min(game, self.games) - 1]

    def starting_funds(self, played: int) -> int:
        return self.threshold(played + 1).value

    def exploration_band(self, game: int) -> ExplorationBand:
        bands = self.figures.exploration_bands
        return next((band for band in reversed(bands) if band.from_game <= game), bands[0])

    def location_at(self, table: str, roll: int) -> Location | None:
        return next(
            (each for each in self.locations.values() if (each.table, each.roll) == (table, roll)), None
        )

    def scenario_band(self, game: int, last_game: int) -> ScenarioBand:
        if game >= last_game:
            final = (self.figures.final_scenario,)
            return ScenarioBand(name="Final Battle", from_game=last_game, scenarios=final)
        bands = self.figures.scenario_bands
        return next((band for band in reversed(bands) if band.from_game <= game), bands[0])

    def usual_scenarios(self, game: int, length: int) -> tuple[str, Sequence[str]]:
        band = self.scenario_band(game, length)
        return band.name, band.scenarios

    def roll_scenario(self, game: int, length: int, roll: RollDice, chooser: str) -> str:
        band = self.scenario_band(game, length)
        if len(band.scenarios) == 1:
            return f"Game {game} is the {band.name}: {band.scenarios[0]}"
        (face,) = roll(1)
        allowed = _allowed_by(face, band)
        outcome = allowed[0] if len(allowed) == 1 else f"{chooser} chooses {joined(allowed, 'or')}"
        return f"Game {game}, {band.name} table, a roll of {face}: {outcome}"

    def scenarios_rolled(self, game: int, length: int, roll: RollDice, gap: int) -> Sequence[str]:
        return _allowed_by(roll(1)[0], self.scenario_band(game, length))

    def listings(self, edition: Edition) -> list[CampaignTable]:
        return listings_of(edition, self)

    def names(self) -> dict[str, tuple[str, Collection[str]]]:
        tables, locations = {skill.table for skill in self.skills.values()}, self.locations.values()
        return {
            "only_patrons": ("Patron", self.patrons_by_name.keys()),
            "mark": ("skill", {skill.name for skill in self.skills.values()}),
            "skill_from": ("skill table", {*tables, OWN_PATRON, ANY_PATRON}),
            "skill_tables": ("skill table", tables),
            "tables": ("location table", {location.table for location in locations}),
            "discovers": ("location", {location.name for location in locations}),
            "scenarios": ("scenario", self.scenarios_by_name.keys()),
            "final_scenario": ("scenario", self.scenarios_by_name.keys()),
        }

    def check(self, file: str) -> None:
        for roll in rolls_of(D66):
            if self.injury_at(roll) is None:
                raise PackError(file, "injuries", f"none has the roll {roll}")


def _allowed_by(face: int, band: ScenarioBand) -> Sequence[str]:
    """A roll beyond the end of the table is a choice of any scenario on it."""
    return band.scenarios[face - 1 : face] or band.scenarios


def tables_of(edition: Edition) -> Tables:
    assert isinstance(edition.campaign, Tables)
    return edition.campaign
