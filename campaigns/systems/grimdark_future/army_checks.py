"""The problems of a whole army: what it starts with, whom it recruits, and its names."""

from collections import Counter
from collections.abc import Iterator
from math import ceil
from operator import itemgetter

from armoury.names import fold
from campaigns.systems.grimdark_future.record_checks import counted
from campaigns.systems.grimdark_future.records import Record, is_hero
from campaigns.systems.grimdark_future.state import funds_of, main_currency
from campaigns.systems.grimdark_future.tables import Tables, tables_of
from warbands.document import Campaign
from warbands.rules import Sheet, SheetModel
from warbands.rules.campaign_checks import check_purse, check_rests
from warbands.rules.joining import units_of
from warbands.rules.sheet import Problem
from warbands.rules.tally import tally_of


def recruits_of(sheet: Sheet) -> list[SheetModel]:
    """Those that have been paid for since the last mission."""
    return [model for model in sheet.models if model.model.paid]


def check_army(sheet: Sheet) -> Iterator[Problem]:
    tables, campaign = tables_of(sheet.catalogue.edition), sheet.document.campaign
    yield from check_rests(sheet)
    yield from _check_heroes(sheet, tables, campaign)
    for stored in sheet.arsenal:
        message = f"{stored.offer.item.name} is on no unit, and an army cannot store upgrades"
        cited, copies = tables.cite("quartermaster"), (stored.copy.id,)
        yield Problem("forbidden", message, cited, "Cannot be stored", stored.offer.key, culprits=copies)
    if campaign:
        yield from _check_start(sheet, tables) if campaign.game == 1 else _check_recruits(sheet, tables)
        yield from _check_later_heroes(sheet, tables, campaign.game - 1)
        yield from _check_names(sheet, tables)


def _check_heroes(sheet: Sheet, tables: Tables, campaign: Campaign | None) -> Iterator[Problem]:
    figures, ids = tables.figures, tuple(model.id for model in sheet.models if is_hero(model.loadout))
    most, when, part = figures.most_heroes, "at once", "recruiting"
    if campaign is None:
        # A list that only benches a unit has never been in a campaign.
        if not any(m.career.xp or m.career.skills or m.career.injuries for m in sheet.models):
            return
    elif campaign.game == 1:
        most, when, part = figures.first_heroes, "before its first mission", "preparation"
    elif (hired := figures.first_heroes + (campaign.game - 1) * figures.new_heroes) < most:
        most, when = hired, f"after {counted(campaign.game - 1, 'mission')}"
    if len(ids) > most:
        message = f"The army has {len(ids)} heroes, and may have {most} {when}"
        brief = f"At most {counted(most, 'hero', 'heroes')} {when}"
        yield Problem("heroes", message, tables.cite(part), brief, excess=len(ids), culprits=ids[most:])


def heroes_by_arrival(sheet: Sheet) -> Iterator[tuple[SheetModel, int, int]]:
    """Each hero, with the fewest missions that the army played before it came, and that it has fought.

    Those with the longest records are taken to have come first.
    """
    figures = tables_of(sheet.catalogue.edition).figures
    heroes = [(model, Record.of(model).fewest_missions) for model in sheet.models if is_hero(model.loadout)]
    for number, (model, fought) in enumerate(sorted(heroes, key=itemgetter(1), reverse=True), start=1):
        yield model, ceil(max(0, number - figures.first_heroes) / max(1, figures.new_heroes)), fought


def _check_later_heroes(sheet: Sheet, tables: Tables, played: int) -> Iterator[Problem]:
    for model, missed, fought in heroes_by_arrival(sheet):
        # Other checks report a hero too many, and a record that is too long for any hero.
        if max(missed, fought) <= played < missed + fought and not model.model.paid:
            message = (
                f"{model.entry.name} has the record of {counted(fought, 'mission')} or more, and can have "
                f"fought {played - missed}: the army can have recruited it only after mission {missed}"
            )
            yield Problem("too-early", message, tables.cite("recruiting"), "Too few missions", model=model.id)


def _check_start(sheet: Sheet, tables: Tables) -> Iterator[Problem]:
    main, cited = sheet.catalogue.edition.ruleset.currencies[0], tables.cite("preparation")
    funds, saved, most = funds_of(sheet), sheet.purse[main_currency(sheet)], tables.figures.most_saved
    spent = sum(model.purchase_cost.get(main.key, 0) for model in sheet.models)
    if (over := spent + max(saved, 0) - funds) > 0:
        has = f"{main.amount(spent)} of units" + (f" and {saved} saved" if saved > 0 else "")
        message = f"The army has {has}, {over} over the {funds} that a campaign starts with"
        yield Problem("over-budget", message, cited, f"{main.amount(over)} over budget", main.key, over)
    else:
        yield from check_purse(sheet, tables)
    assert sheet.document.campaign
    if not (tally := tally_of(sheet.document.campaign)).played and tally.points:
        message = f"The army has {tally.points} VP before its first mission, when an army has 0"
        yield Problem("too-early", message, cited, "No mission yet")
    if saved > most:
        message = f"The army has saved {main.amount(saved)}, and may save {most} before its first mission"
        brief = f"At most {main.amount(most)} saved"
        yield Problem("savings", message, cited, brief, excess=saved - most, unfinished=True)


def _check_recruits(sheet: Sheet, tables: Tables) -> Iterator[Problem]:
    yield from check_purse(sheet, tables)
    figures, cited, recruits = tables.figures, tables.cite("recruiting"), recruits_of(sheet)
    heroes = tuple(model.id for model in recruits if is_hero(model.loadout))
    if len(heroes) > (most := figures.new_heroes):
        message = (
            f"The army has recruited {len(heroes)} heroes since its last mission, and may recruit {most}"
        )
        brief = f"{counted(most, 'new hero', 'new heroes')} after each mission"
        yield Problem("new-heroes", message, cited, brief, excess=len(heroes), culprits=heroes[most:])
    veterans = [model for model in recruits if model.career.xp]
    for place, model in enumerate(veterans):
        if place or is_hero(model.loadout) or model.career.xp > figures.veteran_xp:
            allowed = f"only one regular recruit may start with XP, and with {figures.veteran_xp}"
            message = f"{model.entry.name} is a new recruit with {model.career.xp} XP: {allowed}"
            yield Problem("veteran", message, cited, "Too much XP for a recruit", model=model.id)


def _check_names(sheet: Sheet, tables: Tables) -> Iterator[Problem]:
    names = Counter(fold(unit[0].model.name) for unit in units_of(sheet))
    lacking = sum(count for name, count in names.items() if count > 1 or not name)
    subjects = [
        *(["the army"] if not sheet.document.name else []),
        *([counted(lacking, "unit")] if lacking else []),
    ]
    if subjects:
        message = f"Each army and unit should have a name of its own: name {' and '.join(subjects)}"
        yield Problem("names", message, tables.cite("preparation"), "Needs names", advice=True)
