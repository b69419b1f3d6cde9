"""An edition's campaign tables, as the compendium shows them."""

from dataclasses import dataclass, replace

from armoury.campaign_rules import CampaignRules
from armoury.edition import Edition
from armoury.names import slug
from armoury.schema.campaign import Location
from warbands.blocks import Reminder, reminder_of


@dataclass(frozen=True)
class Listing:
    name: str
    remark: str
    reminders: list[Reminder]

    @property
    def anchor(self) -> str:
        return slug(self.name)


def listings_of(edition: Edition, rules: CampaignRules) -> list[Listing]:
    def rolled(roll: object, reminder: Reminder) -> Reminder:
        return replace(reminder, name=f"{roll} {reminder.name}" if roll else reminder.name)

    trauma = [
        rolled("–".join(map(str, dict.fromkeys(injury.rolls))), reminder_of(edition, injury))
        for injury in rules.injuries.values()
    ]
    listings = [
        Listing("Campaign rules", "", [reminder_of(edition, rule) for rule in rules.rules]),
        Listing("Trauma Table", "Roll D66.", trauma),
    ]
    tables = dict.fromkeys([*rules.figures.skill_tables, *(skill.table for skill in rules.skills.values())])
    for table in tables:
        skills = [rolled(skill.roll, reminder_of(edition, skill)) for skill in rules.skills_of(table)]
        if patron := rules.patrons_by_name.get(table):
            listings.append(Listing(skills_heading(table), f"A Patron for {patron.lists}.", skills))
        else:
            remark = "Roll 2D6. Any other result is a Patron skill." * (table in rules.figures.skill_tables)
            listings.append(Listing(skills_heading(table), remark, skills))
    for table in dict.fromkeys(location.table for location in rules.locations.values() if location.table):
        found = [each for each in rules.locations.values() if each.table == table]
        listings.append(
            Listing(locations_heading(table), "", [rolled(e.roll, place_reminder(edition, e)) for e in found])
        )
    return listings


def skills_heading(table: str) -> str:
    return f"{table or 'Other'} skills"


def locations_heading(table: str) -> str:
    return f"{table} locations"


def place_reminder(edition: Edition, location: Location) -> Reminder:
    texts = [
        (f"{find.name}{f' ({find.lists})' if find.lists.terms else ''}: " if len(location.finds) > 1 else "")
        + find.text
        for find in location.finds
    ]
    return Reminder(location.name, " ".join(texts), edition.short_source(location))
