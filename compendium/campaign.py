"""An edition's campaign tables, as the compendium shows them."""

from dataclasses import dataclass

from armoury.campaign_rules import CampaignRules
from armoury.edition import Edition
from armoury.links import anchor_of
from armoury.schema.campaign import Location
from armoury.schema.lists import Rule


@dataclass(frozen=True)
class Row:
    roll: str
    name: str
    aliases: tuple[str, ...]
    text: str
    source: str


@dataclass(frozen=True)
class CampaignTable:
    name: str
    remark: str
    rows: list[Row]

    @property
    def anchor(self) -> str:
        return anchor_of(self.name)


def listings_of(edition: Edition, rules: CampaignRules) -> list[CampaignTable]:
    def row(rule: Rule, roll: object = "") -> Row:
        source = edition.short_source(rule.cite("text"))
        return Row(str(roll or ""), rule.name, rule.aliases, rule.text, source)

    trauma = [
        row(injury, "–".join(map(str, dict.fromkeys(injury.rolls)))) for injury in rules.injuries.values()
    ]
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
