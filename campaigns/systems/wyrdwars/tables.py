"""The campaign's tables, indexed."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from functools import cached_property

from armoury.campaign_rules import CampaignRules, RollDice
from armoury.edition import Edition
from armoury.listings import CampaignTable
from armoury.schema.roll_tables import RollRow
from campaigns.systems.wyrdwars.listings import listings_of
from campaigns.systems.wyrdwars.pack_checks import check_links, check_tables
from campaigns.systems.wyrdwars.schema import Figures, Injury, Location, Outcome, Spoils

__all__ = ["Figures", "Tables", "tables_of"]

_MOST_SCENARIO_ROLLS = 12


class Tables(CampaignRules):
    schemas = {"injuries": Injury}
    unread_keys = {"campaign": ("for_recruits",), "injuries": ("spares", "loses_kit", "random")}

    figures: Figures

    @property
    def injuries(self) -> Mapping[str, Injury]:
        return self.arrays["injuries"]

    @cached_property
    def injuries_by_name(self) -> dict[str, Injury]:
        return {injury.name: injury for injury in self.injuries.values()}

    def injuries_at(self, roll: int) -> list[Injury]:
        return [each for each in self.injuries.values() if each.rolls[0] <= roll <= each.rolls[1]]

    @cached_property
    def locations_by_dice(self) -> dict[tuple[int, int], Location]:
        """By how many dice match, and their face."""
        return {(location.dice, location.face): location for location in self.figures.locations}

    def spoils_of(self, scenario: str) -> Spoils | None:
        return next((each for each in self.figures.spoils if each.scenario == scenario), None)

    def outcomes(self) -> Iterator[Outcome]:
        """Those that are part of no other."""
        yield from self.figures.locations
        feats = [*self.figures.happenings, *(feat for each in self.figures.spoils for feat in each.feats)]
        yield from (feat.each for feat in feats if feat.each)

    def shards_for(self, total: int) -> int:
        return sum(total >= lowest for lowest in self.figures.shards_from)

    def starting_funds(self, played: int) -> int:
        return self.figures.starting_funds

    def roll_scenario(self, game: int, length: int, roll: RollDice, chooser: str) -> str:
        """A scenario that needs a gap in Victory Points comes with the one to play without that gap."""
        told = []
        for total, row in self.scenario_rolls(roll):
            spoils = self.spoils_of(row.name)
            gap = (
                f", if you are {spoils.needs_gap} or more Victory Points apart"
                if spoils and spoils.needs_gap
                else ""
            )
            told.append(f"a roll of {total}: {row.name}{gap}")
        return f"Game {game}, {'; otherwise '.join(told)}"

    def scenarios_rolled(self, game: int, length: int, roll: RollDice, gap: int) -> Sequence[str]:
        for _, row in self.scenario_rolls(roll):
            spoils = self.spoils_of(row.name)
            if not (spoils and spoils.needs_gap) or gap >= spoils.needs_gap:
                return (row.name,)
        return ()

    def scenario_rolls(self, roll: RollDice) -> list[tuple[int, RollRow]]:
        """Each different result in turn, up to the first that any two warbands can play."""
        table, rolls = self.roll_tables[self.figures.scenario_table], dict[str, tuple[int, RollRow]]()
        size = len(table.faces)
        thrown = roll(size * _MOST_SCENARIO_ROLLS)
        for start in range(0, len(thrown), size):
            total = table.roll_of(thrown[start : start + size])
            row = table.row_for(total)
            rolls.setdefault(row.name, (total, row))
            if not ((spoils := self.spoils_of(row.name)) and spoils.needs_gap):
                break
        return list(rolls.values())

    def listings(self, edition: Edition) -> list[CampaignTable]:
        return listings_of(edition, self)

    def names(self) -> dict[str, tuple[str, Collection[str]]]:
        injuries = ("injury", self.injuries_by_name.keys())
        return {"suffers": injuries, "rerolls": injuries}

    def check(self, file: str) -> None:
        check_tables(self, file)

    def check_links(self, edition: Edition, file: str) -> None:
        check_links(edition, self, file)


def tables_of(edition: Edition) -> Tables:
    assert isinstance(edition.campaign, Tables)
    return edition.campaign
