"""What an army still has to roll between missions, and what it may."""

from campaigns.systems.grimdark_future.records import Record
from campaigns.systems.grimdark_future.recruits import possible_veterans
from campaigns.systems.grimdark_future.sales import open_sales
from campaigns.systems.grimdark_future.tables import tables_of
from warbands.campaign_system import Duty
from warbands.rules import Sheet

LEVEL_UP, VETERAN, SALE = "level-up", "veteran", "sale"


def open_duties(sheet: Sheet) -> list[Duty]:
    edition = sheet.catalogue.edition
    figures, main = tables_of(edition).figures, edition.ruleset.currencies[0]
    records = [Record.of(model) for model in sheet.models if model.career.xp]
    duties = []
    if any(record.traits_due or record.skills_due for record in records):
        duties.append(Duty(LEVEL_UP, "Roll for new levels"))
    if possible_veterans(sheet):
        fee = main.amount(figures.veteran_fee)
        duties.append(Duty(VETERAN, f"Give a recruit {figures.veteran_xp} XP for {fee}"))
    if open_sales(sheet):
        duties.append(Duty(SALE, f"Roll to sell a {figures.sale_step}-{main.one} upgrade"))
    return duties
