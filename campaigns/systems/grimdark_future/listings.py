"""The campaign's tables, as the compendium shows them."""

from collections.abc import Iterable
from typing import TYPE_CHECKING

from armoury.edition import Edition
from armoury.listings import CampaignTable, Row, roll_range, row_of
from armoury.schema.campaign import Injury
from campaigns.systems.grimdark_future.schema import Skill

if TYPE_CHECKING:
    from campaigns.systems.grimdark_future.tables import Tables

_ROLL = "Roll a D6, and again if the result is already on record."


def listings_of(edition: Edition, tables: "Tables") -> list[CampaignTable]:
    def rolled(name: str, marks: Iterable[Skill | Injury], remark: str = "") -> CampaignTable:
        rows = [row_of(edition, mark, roll_range(mark.rolls)) for mark in marks]
        return CampaignTable(name, f"{remark} {_ROLL}".strip(), rows)

    figures = tables.figures
    source = edition.short_source(tables.cite("injuries"))
    casualties = [Row(roll_range(row.rolls), row.name, (), row.text, source) for row in figures.casualties]
    return [
        CampaignTable("Campaign rules", "", [row_of(edition, rule) for rule in tables.rules]),
        CampaignTable("Casualties", "Roll a D6 for each unit that was destroyed or routed.", casualties),
        rolled("Injuries", tables.injuries.values(), "For heroes."),
        rolled("Talents", tables.of_kind("talent"), "For heroes."),
        rolled("Traits", tables.of_kind("trait"), "One for each level."),
        *(
            rolled(
                f"{name} skills",
                tables.skill_set(name),
                f"A hero can pick this set on a {roll_range(row.rolls)}.",
            )
            for row in figures.skill_sets
            for name in row.either
        ),
    ]
