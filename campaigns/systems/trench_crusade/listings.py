"""The campaign's tables, as the compendium shows them."""

from functools import partial
from typing import TYPE_CHECKING

from armoury.edition import Edition
from armoury.listings import CampaignTable, Row, roll_range, row_of
from armoury.schema.campaign import Location

if TYPE_CHECKING:
    from campaigns.systems.trench_crusade.tables import Tables


def listings_of(edition: Edition, rules: "Tables") -> list[CampaignTable]:
    row = partial(row_of, edition)
    trauma = [row(injury, roll_range(injury.rolls)) for injury in rules.injuries.values()]
    listings = [
        CampaignTable("Campaign rules", "", [row(rule) for rule in rules.rules]),
        CampaignTable("Trauma Table", "Roll D66.", trauma),
    ]
    tables = dict.fromkeys([*rules.figures.skill_tables, *(skill.table for skill in rules.skills.values())])
    for table in tables:
        if patron := rules.patrons_by_name.get(table):
            remark = f"A Patron for {patron.lists}."
        else:
            remark = "Roll 2D6. Any other result is a Patron skill." * (table in rules.figures.skill_tables)
        skills = [row(skill, skill.roll) for skill in rules.skills_of(table)]
        listings.append(CampaignTable(f"{table or 'Other'} skills", remark, skills))
    for table in dict.fromkeys(location.table for location in rules.locations.values() if location.table):
        rows = [_location_row(edition, each) for each in rules.locations.values() if each.table == table]
        listings.append(CampaignTable(f"{table} locations", "", rows))
    return listings


def _location_row(edition: Edition, location: Location) -> Row:
    texts = [
        (f"{find.name}{f' ({find.lists})' if find.lists.terms else ''}: " if len(location.finds) > 1 else "")
        + find.text
        for find in location.finds
    ]
    source = edition.short_source(location)
    return Row(str(location.roll or ""), location.name, location.aliases, " ".join(texts), source)
