"""The pasts that the campaign's rules cannot give."""

from collections import defaultdict
from collections.abc import Iterator

from campaigns.systems.wyrdwars.tables import Tables, tables_of
from warbands.document import Campaign
from warbands.rules import Sheet, SheetModel
from warbands.rules.campaign_checks import (
    check_origins,
    check_purse,
    check_rests,
    every_copy,
    is_found,
    is_new,
)
from warbands.rules.sheet import Problem
from warbands.rules.tally import BROUGHT_FORWARD


def check_campaign(sheet: Sheet) -> Iterator[Problem]:
    tables, campaign = tables_of(sheet.catalogue.edition), sheet.document.campaign
    for model in sheet.models:
        yield from _check_record(tables, model)
    yield from check_rests(sheet)
    yield from _check_magic_items(sheet, tables)
    yield from check_origins(sheet, tables)
    if campaign:
        yield from check_purse(sheet, tables)
        yield from _check_stated_points(sheet, tables, campaign)
        for model in sheet.models:
            yield from _check_starting_xp(tables, model)
            yield from _check_games(tables, model, campaign.game - 1)
            yield from _check_upgrades(tables, model)


def _check_stated_points(sheet: Sheet, tables: Tables, campaign: Campaign) -> Iterator[Problem]:
    """Only the points that a file states are bounded. Adjust and a league's rules may give any number."""
    most = tables.figures.points["won"]
    for line in campaign.ledger if sheet.document.event is None else ():
        if line.text == BROUGHT_FORWARD and line.points > most * line.game:
            message = (
                f"The warband has {line.points} Victory Points, and before game {line.game + 1} "
                f"can have {most * line.game} at most"
            )
            yield Problem("victory-points", message, tables.cite("victory"), "Too many points", "stated")


def _check_record(tables: Tables, model: SheetModel) -> Iterator[Problem]:
    who, career, figures = model.entry.name, model.career, tables.figures
    is_hero, cited = figures.heroes.matches(model.loadout.traits), tables.cite("injuries")
    for injury in filter(None, map(tables.injuries.get, dict.fromkeys(mark.key for mark in career.injuries))):
        if injury.kind == "dead":
            message, brief = f"{who} is {injury.name}, and must come off the roster", "Dead"
        elif not is_hero and (injury.kind != "recovery" or injury.xp):
            message = f"{who} has {injury.name}, which only a Hero can suffer: a henchman dies or recovers"
            brief = "An injury for Heroes only"
        else:
            continue
        yield Problem("injury", message, cited, brief, injury.key, model=model.id)
    if career.misses and not is_hero:
        message = f"{who} has battles to miss, which only a Hero can have"
        yield Problem("injury", message, cited, "Only Heroes miss battles", "misses", model=model.id)
    if career.scars:
        message = f"{who} has scars, and these rules give none"
        yield Problem("injury", message, cited, "No scars in these rules", "scars", model=model.id)
    if career.promoted and not any(piece.name == figures.promotion.upgrade for piece in model.pieces):
        message = (
            f"{who} is marked as promoted, and needs {figures.promotion.upgrade} among its skills for that"
        )
        yield Problem(
            "experience", message, tables.cite("experience"), "Not promoted", "promoted", model=model.id
        )


def _check_starting_xp(tables: Tables, model: SheetModel) -> Iterator[Problem]:
    """A record of 0 XP states none, and stands for the starting experience."""
    xp, least = model.career.xp, model.entry.xp
    if 0 < xp < least:
        message = f"{model.entry.name} has {xp} XP, and cannot have less than its starting {least}"
        yield Problem(
            "experience", message, tables.cite("forces"), f"At least {least} XP", "least", model=model.id
        )


def _check_games(tables: Tables, model: SheetModel, played: int) -> Iterator[Problem]:
    """A record that takes more games than the warband has played."""
    who, figures = model.entry.name, tables.figures
    injuries = sum(bool((i := tables.injuries.get(m.key)) and i.is_recorded) for m in model.career.injuries)
    if injuries > (most := figures.most_injuries_per_game * played):
        message = f"{who} has {injuries} × injury, and before game {played + 1} can have {most} at most"
        brief = f"At most {most} injuries by now"
        yield Problem("injury", message, tables.cite("injuries"), brief, "count", injuries, model.id)
    if played:
        return
    cited = tables.cite("experience")
    if model.career.xp > model.entry.xp:
        message = f"{who} has {model.career.xp} XP, and before game 1 has only its starting {model.entry.xp}"
        yield Problem("experience", message, cited, "No battle fought yet", "unplayed", model=model.id)
    if any(piece.name == figures.promotion.upgrade for piece in model.bought):
        message = f"{who} is promoted, which takes a battle, and none is played before game 1"
        yield Problem("experience", message, cited, "No battle fought yet", "promotion", model=model.id)


def _check_upgrades(tables: Tables, model: SheetModel) -> Iterator[Problem]:
    """What the rules tie to a warrior comes from the steps, and cannot be bought in the builder."""
    levels = model.loadout.catalogue.edition.ruleset.levels
    assert levels
    figures, is_hero = tables.figures, tables.figures.heroes.matches(model.loadout.traits)
    for copy, piece in model.copies:
        is_gain = levels.gains.matches(piece.traits)
        is_promotion = piece.name == figures.promotion.upgrade or figures.promotion.skill_lists.matches(
            piece.traits
        )
        if (is_gain or is_promotion) and (copy.receipt is None or is_new(copy)):
            message = f"{piece.name} is not bought: it comes from the steps after a game, or from Adjust"
            brief = "Comes from the steps after a game"
        elif is_gain and is_found(copy) and not is_hero:
            message, brief = (
                f"{model.entry.name} has {piece.name}, which only a Hero gains",
                "For Heroes only",
            )
        else:
            continue
        cited = tables.cite("experience")
        yield Problem("forbidden", message, cited, brief, piece.offer.key, 1, model.id, (copy.id,))


def _check_magic_items(sheet: Sheet, tables: Tables) -> Iterator[Problem]:
    copies, cited, campaign = defaultdict(list), tables.cite("magic_items"), sheet.document.campaign
    for _, copy, offer in every_copy(sheet):
        if tables.figures.not_for_sale.matches(offer.labels):
            copies[offer.item.name].append(copy.id)
    for name, ids in copies.items():
        if len(ids) > 1:
            message = f"The warband has {len(ids)} × {name}, and a campaign has only 1 of each magic item"
            yield Problem(
                "duplicate", message, cited, "Magic items are unique", name, len(ids), None, tuple(ids)
            )
        elif campaign and campaign.game == 1:
            message = f"{name} is found after a battle, and none is played before game 1"
            yield Problem("forbidden", message, cited, "No battle fought yet", name, culprits=tuple(ids))
