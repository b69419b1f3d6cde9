"""Asking the rules what an edit would do, by making it on a copy. The builder has no rules of its own."""

from dataclasses import dataclass

from armoury.catalogue import Offer
from armoury.schema.base import Cost
from warbands.edits import Change, bench
from warbands.quartermaster.settling import settle
from warbands.rules import Problem, Sheet, costs, evaluate
from warbands.rules.evaluate import problems_of_purchase

_WITHOUT_SOURCE = ("over-budget", "event-ban")


@dataclass(frozen=True)
class Trial:
    after: Sheet
    price: Cost
    # The problems that it would add or make worse.
    breaks: list[Problem]


def try_out(sheet: Sheet, change: Change, purchase: Offer | None = None) -> Trial:
    """If the change is just a `purchase`, naming its offer spares the checks that it cannot affect."""
    after = evaluate(sheet.catalogue, settle(sheet, change).document, like=sheet)
    present = sheet.excesses
    problems = problems_of_purchase(sheet, after, purchase) if purchase else after.problems
    breaks = [problem for problem in problems if problem.excess > present.get(problem.identity, 0)]
    if not sheet.document.campaign:
        return Trial(after, costs.difference(after.cost, sheet.cost), breaks)
    breaks = [problem for problem in breaks if not problem.of_force]
    return Trial(after, costs.difference(sheet.purse, after.purse), breaks)


def as_if_fielded(sheet: Sheet, model_id: int) -> Sheet:
    """The rules say nothing of a benched model, so its purchases are tried with it back in the list."""
    if all(model.id != model_id for model in sheet.bench):
        return sheet
    return evaluate(sheet.catalogue, bench(sheet, model_id, benched=False).document, like=sheet)


def reasons(sheet: Sheet, problems: list[Problem]) -> str:
    """Each problem in a few words, with its page."""
    cite = sheet.catalogue.edition.short_source
    lines = [
        f"{problem.brief} ({source})"
        if problem.code not in _WITHOUT_SOURCE and (source := cite(problem.cited))
        else problem.brief
        for problem in problems
    ]
    return " · ".join(dict.fromkeys(lines))
