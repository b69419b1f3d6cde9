"""Signs that a list is not finished. They break no rule, so they never change the verdict."""

from typing import NamedTuple

from armoury.names import joined
from warbands.builder.picker import tabs_of
from warbands.edits.titles import title_of
from warbands.rules import Sheet
from warbands.rules.loadout import Loadout
from warbands.rules.model_checks import faults_of
from warbands.rules.perks import force_size

# A list that leaves more of its budget than this is still being written.
_UNSPENT_SHARE = 0.2
_MOST_NAMES = 3


class Hint(NamedTuple):
    text: str
    action: str
    url: str


class Readiness(NamedTuple):
    # Much of the budget is unspent.
    is_early: bool
    hints: tuple[Hint, ...]


def readiness_of(sheet: Sheet) -> Readiness:
    is_early, hints = is_far_under_budget(sheet), []
    if is_early:
        main = sheet.catalogue.edition.ruleset.currencies[0]
        text = f"Still to spend: {main.amount(sheet.left[main.key])}."
        action = ("Spend the rest", "?view=spend") if _is_full(sheet) else ("Recruit more", "?view=recruit")
        hints.append(Hint(text, *action))
    if unarmed := [
        stack for stack in sheet.stacks if _wants_a_weapon(stack[0].loadout) and not stack[0].is_benched
    ]:
        names = [title_of(stack) for stack in unarmed[:_MOST_NAMES]]
        if others := sum(map(len, unarmed[_MOST_NAMES:])):
            names.append(f"{others} more")
        hints.append(Hint(f"No weapon yet: {joined(names)}.", "Equip", f"?model={unarmed[0][0].id}"))
    return Readiness(is_early, tuple(hints))


def is_far_under_budget(sheet: Sheet) -> bool:
    """A campaign's warband is never so, since it may be saving up."""
    main = sheet.catalogue.edition.ruleset.currencies[0].key
    return not sheet.document.campaign and sheet.left[main] > _UNSPENT_SHARE * sheet.budget.get(main, 0)


def _is_full(sheet: Sheet) -> bool:
    most = sheet.document.event.rules.most_models if sheet.document.event else None
    return most is not None and force_size(sheet) >= most


def _wants_a_weapon(loadout: Loadout) -> bool:
    """Whether it has no weapon and may take one. A weapon is any kit with a range, as on the sheets."""
    if any(piece.range for piece in loadout.pieces):
        return False
    weapons = (offer for offers in tabs_of(loadout).values() for offer in offers if offer.item.range)
    return any(_faults_in(loadout.with_kit((offer.key,))) == 0 for offer in weapons)


def _faults_in(loadout: Loadout) -> int:
    return sum(not (fault.problem.unfinished or fault.problem.advice) for fault in faults_of(loadout))
