"""Making a starter obey rules that it was not written for, apart from the budget."""

from collections.abc import Iterator

from warbands import edits
from warbands.edits.lookups import place_of
from warbands.fitting.outfitting import outfitted, with_recruit, with_substitute
from warbands.fitting.search import Search, breaches, wrongness
from warbands.rules import Problem, Sheet
from warbands.rules.options import values_of


def mended(search: Search, sheet: Sheet) -> Sheet:
    while breaches(sheet):
        fixes = (fix for problem in breaches(sheet) for fix in _fixes(search, sheet, problem))
        present = wrongness(sheet)
        if not (better := next((fix for fix in fixes if fix and wrongness(fix) < present), None)):
            break
        sheet = better
    return sheet


def _fixes(search: Search, sheet: Sheet, problem: Problem) -> Iterator[Sheet | None]:
    """Edits that might mend the problem, those that lose least first."""
    if search.is_exhausted:
        return
    if problem.unfinished:
        yield from _additions(search, sheet, problem)
    blamed = {problem.model, *problem.culprits}
    for model in reversed(sheet.models):
        copies = [copy.id for copy in reversed(model.model.kit)]
        named = [copy_id for copy_id in copies if copy_id in blamed]
        for copy_id in named or (copies if model.id == problem.model else []):
            yield from _without_item(search, sheet, model.id, copy_id)
    for model in reversed(sheet.models):
        is_blamed = model.id in blamed or any(copy.id in blamed for copy in model.model.kit)
        if is_blamed or problem.code == "event-size":
            yield search.attempt(edits.remove_member, sheet, model.id)


def _additions(search: Search, sheet: Sheet, problem: Problem) -> Iterator[Sheet | None]:
    if problem.model:
        yield outfitted(search, sheet, problem.model)
        return
    for key, option in sheet.catalogue.options.items():
        if option.required:
            for value in values_of(sheet.catalogue, option):
                yield search.attempt(edits.choose, sheet, key, value)
    for entry_key in sheet.catalogue.entries:
        yield with_recruit(search, sheet, entry_key, None)
    for stack in sheet.stacks:
        for _, offer in search.ranked_offers(stack[0].loadout):
            yield search.attempt(edits.buy, sheet, stack[0].id, offer.key)


def _without_item(search: Search, sheet: Sheet, model_id: int, copy_id: int) -> Iterator[Sheet]:
    """The model buys something in its place. Kit that depended on the item may have to go too."""
    model = sheet.stack_of(model_id)[-1]
    barred = model.bought[place_of(sheet.stack_of(model_id), copy_id)].name
    if not (after := search.attempt(edits.drop, sheet, model_id, copy_id)):
        return
    known = {problem.identity for problem in breaches(sheet)}
    stranded = {each for new in breaches(after) if new.identity not in known for each in new.culprits}
    for copy, _ in after.stack_of(model_id)[0].copies:
        if copy.id in stranded:
            after = search.attempt(edits.drop, after, model_id, copy.id) or after
    yield outfitted(search, with_substitute(search, after, model_id, barred), model_id, len(model.bought))
