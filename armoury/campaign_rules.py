"""An edition's campaign tables, indexed."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

from armoury.schema.base import Cited
from armoury.schema.battle import Scenario
from armoury.schema.campaign import (
    CampaignFigures,
    ExplorationBand,
    Find,
    Injury,
    Location,
    Patron,
    ScenarioBand,
    Skill,
    Threshold,
)
from armoury.schema.lists import Rule


@dataclass(frozen=True, eq=False, repr=False)
class CampaignRules:
    figures: CampaignFigures
    rules: tuple[Rule, ...]
    # Each by key.
    patrons: dict[str, Patron]
    skills: dict[str, Skill]
    injuries: dict[str, Injury]
    locations: dict[str, Location]
    scenarios: dict[str, Scenario]

    def cite(self, part: str) -> Cited:
        """`part` is a field of `Pages`."""
        return Cited(book=self.figures.book, page=getattr(self.figures.pages, part))

    @property
    def games(self) -> int:
        return len(self.figures.thresholds)

    def threshold(self, game: int) -> Threshold:
        return self.figures.thresholds[min(game, self.games) - 1]

    def exploration_band(self, game: int) -> ExplorationBand:
        bands = self.figures.exploration_bands
        return next((band for band in reversed(bands) if band.from_game <= game), bands[0])

    def scenario_band(self, game: int, last_game: int) -> ScenarioBand:
        if game >= last_game:
            final = (self.figures.final_scenario,)
            return ScenarioBand(name="Final Battle", from_game=last_game, scenarios=final)
        bands = self.figures.scenario_bands
        return next((band for band in reversed(bands) if band.from_game <= game), bands[0])

    def advancements_at(self, xp: int) -> int:
        return sum(xp >= step for step in self.figures.advancements)

    def skills_of(self, table: str) -> list[Skill]:
        return [skill for skill in self.skills.values() if skill.table == table]

    def trauma(self, roll: int) -> Injury | None:
        return next((each for each in self.injuries.values() if each.rolls[0] <= roll <= each.rolls[1]), None)

    def location_at(self, table: str, roll: int) -> Location | None:
        return next(
            (each for each in self.locations.values() if (each.table, each.roll) == (table, roll)), None
        )

    def find(self, location_key: str, find_key: str) -> Find | None:
        location = self.locations.get(location_key)
        return next((find for find in location.finds if find.key == find_key), None) if location else None

    def every_find(self) -> Iterator[Find]:
        return (find for location in self.locations.values() for find in location.finds)

    @cached_property
    def patrons_by_name(self) -> dict[str, Patron]:
        return {patron.name: patron for patron in self.patrons.values()}

    @cached_property
    def scenarios_by_name(self) -> dict[str, Scenario]:
        return {scenario.name: scenario for scenario in self.scenarios.values()}
