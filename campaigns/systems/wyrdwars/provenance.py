"""What a warband must have found or chosen, for a roster that does not say."""

from collections.abc import Iterator, Sequence
from math import ceil

from armoury.catalogue import Catalogue
from armoury.names import fold
from armoury.schema.base import EVERYTHING, Selector
from campaigns.systems.wyrdwars.levels import earned_gains, knows, level_ups_earned
from campaigns.systems.wyrdwars.schema import Outcome
from campaigns.systems.wyrdwars.tables import tables_of
from warbands.document import MAX_GAMES
from warbands.rules import Sheet, SheetModel
from warbands.rules.campaign_checks import every_copy


def _lessons(outcome: Outcome, models: Selector = EVERYTHING) -> Iterator[tuple[str, Selector]]:
    """The upgrades that an outcome can give, each with the Heroes that it is for."""
    models = outcome.hero.models if outcome.hero else models
    if outcome.learns:
        yield outcome.learns, models
    for branch in filter(None, (*outcome.branches, outcome.then)):
        yield from _lessons(branch, models)


def likely_finds(sheet: Sheet) -> set[int]:
    """Magic items, and the skills that only a location explains. A game finds one location at most."""
    played = sheet.document.campaign.game - 1 if sheet.document.campaign else MAX_GAMES
    return _magic_items(sheet).union(_every_gift(sheet)[:played])


def implied_upgrades(catalogue: Catalogue, names: Sequence[str], *, promoted: bool) -> list[str]:
    """A promoted henchman's promotion and, if it names no skill list, the lists that its skills are from."""
    edition, tables = catalogue.edition, tables_of(catalogue.edition)
    promotion, offers = tables.figures.promotion, catalogue.offers.values()
    named = {item.name for name in names if (item := edition.items_by_any_name.get(fold(name)))}
    if not (promoted or promotion.upgrade in named):
        return []
    implied = [] if promotion.upgrade in named else [promotion.upgrade]
    lists = [offer.item for offer in offers if promotion.skill_lists.matches(offer.labels)]
    if any(item.name in named for item in lists):
        return implied
    # A skill that a location can give comes last, and brings its list only if there is room for one more.
    taught = {outcome.learns for root in tables.outcomes() for outcome in root.walk()}
    skills = sorted((o for o in offers if o.item.name in named), key=lambda offer: offer.item.name in taught)
    needed: list[str] = []
    for skill in skills:
        wanted = skill.line.only.terms if skill.line.only else ()
        source = next((item.name for item in lists if set(item.keywords) & set(wanted)), None)
        is_optional = skill.item.name in taught and len(needed) >= promotion.picks
        if source and source not in needed and not is_optional:
            needed.append(source)
    return implied + needed


def earliest_game(sheet: Sheet) -> int:
    """The first game before which the warband can have this past."""
    figures = tables_of(sheet.catalogue.edition).figures
    has_fought = bool(_magic_items(sheet)) or any(
        model.career.xp > model.entry.xp or knows(model, figures.promotion.upgrade) for model in sheet.models
    )
    injuries = max((len(model.career.injuries) for model in sheet.models), default=0)
    played = max(has_fought, len(_every_gift(sheet)), ceil(injuries / figures.most_injuries_per_game))
    return min(1 + played, MAX_GAMES)


def _magic_items(sheet: Sheet) -> set[int]:
    magic = tables_of(sheet.catalogue.edition).figures.not_for_sale
    return {copy.id for _, copy, offer in every_copy(sheet) if magic.matches(offer.labels)}


def _every_gift(sheet: Sheet) -> list[int]:
    tables = tables_of(sheet.catalogue.edition)
    lessons = dict(lesson for outcome in tables.outcomes() for lesson in _lessons(outcome))
    heroes = (model for model in sheet.models if tables.figures.heroes.matches(model.loadout.traits))
    return [copy_id for hero in heroes for copy_id in _gifts(hero, lessons)]


def _gifts(hero: SheetModel, lessons: dict[str, Selector]) -> list[int]:
    """The fewest skills that must be gifts: those not on its lists, then those beyond its Level Ups."""
    gains, traits = earned_gains(hero), hero.loadout.traits
    unlisted, listed = list[int](), list[int]()
    for copy, piece in gains:
        if piece.name in lessons and lessons[piece.name].matches(traits):
            is_listed = piece.offer.standing == "listed" and (piece.offer.line.only or EVERYTHING).matches(
                traits
            )
            (listed if is_listed else unlisted).append(copy.id)
    return unlisted + listed[: max(0, len(gains) - len(unlisted) - level_ups_earned(hero))]
