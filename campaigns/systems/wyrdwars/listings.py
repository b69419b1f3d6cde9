"""The campaign's tables, as the compendium shows them."""

from dataclasses import replace
from typing import TYPE_CHECKING

from armoury.edition import Edition
from armoury.listings import CampaignTable, Row, roll_range, row_of
from armoury.names import joined
from armoury.schema.base import Cited
from campaigns.systems.wyrdwars.schema import Injury
from campaigns.systems.wyrdwars.wording import battles

if TYPE_CHECKING:
    from campaigns.systems.wyrdwars.tables import Tables

_SETS = {2: "Doubles", 3: "Triples", 4: "Four of a kind", 5: "Five of a kind", 6: "Six of a kind"}


def listings_of(edition: Edition, rules: "Tables") -> list[CampaignTable]:
    figures = rules.figures

    def row(roll: str, name: str, text: str, page: int) -> Row:
        return Row(roll, name, (), text, edition.short_source(Cited(book=figures.book, page=page)))

    listings = [CampaignTable("Campaign rules", "", [row_of(edition, rule) for rule in rules.rules])]
    for size in sorted({location.dice for location in figures.locations}):
        found = (each for each in figures.locations if each.dice == size)
        rows = [row(str(each.face), each.name, each.text, each.page) for each in found]
        listings.append(CampaignTable(_SETS.get(size, f"{size} of a kind"), "By the matching face.", rows))
    henchmen = [
        row(roll_range(each.rolls), each.name, each.text, figures.pages.injuries)
        for each in figures.henchman_injuries
    ]
    heroes = [_injury_row(edition, injury) for injury in rules.injuries.values()]
    level_ups = [
        row(
            roll_range(each.rolls),
            "Advance" if each.advances else "New Skill",
            f"Choose {joined(each.advances, 'or') or 'from the Hero’s skill lists'}.",
            figures.pages.experience,
        )
        for each in figures.level_ups
    ]
    return [
        *listings,
        CampaignTable("Henchman injuries", "Roll a D6.", henchmen),
        CampaignTable("Hero injuries", "Roll D66. The same injury can be suffered again.", heroes),
        CampaignTable("Level Ups", "Roll 2D6.", level_ups),
    ]


def _injury_row(edition: Edition, injury: Injury) -> Row:
    row = row_of(edition, injury, roll_range(injury.rolls))
    if injury.second_roll != (1, 6):
        return replace(row, text=f"On a further D6 of {roll_range(injury.second_roll)}: {row.text}")
    if injury.or_misses:
        return replace(row, text=f"{row.text} You may have it miss {battles(injury.or_misses)} instead.")
    return row
