"""What the steps of fitting share: trying an edit, measuring the result, and a bound on the work."""

from collections.abc import Callable
from typing import Any

from armoury.catalogue import Offer
from armoury.schema.base import Cost
from warbands.edits import Change, EditError
from warbands.rules import Problem, Sheet, evaluate
from warbands.rules.loadout import Loadout
from warbands.rules.options import is_on_show
from warbands.suitability import suitability

# A starter that leaves no more than this of the main currency has spent its budget.
SPARE = 10
# Work is counted, and not timed, so that every machine gives the same list. A unit is one model judged
# or one offer scored. The built-in lists need under a fifth of this at any usual budget.
_MOST_WORK = 40_000
_WORK_OF_AN_EDIT = 20


class Search:
    def __init__(self) -> None:
        self.work = 0
        self._ranked: dict[Loadout, list[tuple[float, Offer]]] = {}

    @property
    def is_exhausted(self) -> bool:
        return self.work >= _MOST_WORK

    def attempt(self, edit: Callable[..., Change], sheet: Sheet, *arguments: Any) -> Sheet | None:
        """The sheet after an edit. It is None if the edit is refused, or no work is left."""
        if self.is_exhausted:
            return None
        self.work += _WORK_OF_AN_EDIT + len(sheet.models)
        try:
            return evaluate(sheet.catalogue, edit(sheet, *arguments).document, like=sheet)
        except EditError:
            return None

    def ranked_offers(self, loadout: Loadout) -> list[tuple[float, Offer]]:
        """Each with its suitability, best first. Borrowing and other currencies are left to the player."""
        if loadout not in self._ranked and not self.is_exhausted:
            offers = loadout.catalogue.offers.values()
            self.work += len(offers)
            scored = [
                (suitability(loadout, offer), offer)
                for offer in offers
                if not offer.lender
                and offer.line.limit != 0
                and is_in_main_currency(loadout, offer.line.cost)
                and is_on_show(offer, loadout)
                and (offer.line.only is None or offer.line.only.matches(loadout.traits))
            ]
            self._ranked[loadout] = sorted(scored, key=lambda pair: -pair[0])
        return self._ranked.get(loadout, [])


def is_in_main_currency(loadout: Loadout, cost: Cost) -> bool:
    return not any(cost.get(each.key) for each in loadout.catalogue.edition.ruleset.currencies[1:])


def main_amount(sheet: Sheet, cost: Cost) -> int:
    return cost.get(sheet.catalogue.edition.ruleset.currencies[0].key, 0)


def left_in(sheet: Sheet) -> int:
    return main_amount(sheet, sheet.left)


def breaches(sheet: Sheet) -> list[Problem]:
    """Every problem apart from the budget, and every piece of advice."""
    return [each for each in (*sheet.problems, *sheet.notes) if each.code != "over-budget"]


def wrongness(sheet: Sheet) -> int:
    return sum(problem.excess for problem in breaches(sheet))
