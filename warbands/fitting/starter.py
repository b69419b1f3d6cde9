"""The steps of fitting in their order, and what the player is told of them."""

from typing import NamedTuple

from armoury.catalogue import Catalogue
from armoury.names import joined
from armoury.schema.base import Cost
from armoury.schema.lists import Starter
from warbands import edits
from warbands.document import Document, Event
from warbands.edits.members import stack_to_join
from warbands.fitting.filling import MOST_MODELS, with_more_kit, with_more_models, with_plain_models
from warbands.fitting.mending import mended
from warbands.fitting.outfitting import outfitted, with_substitute
from warbands.fitting.search import SPARE, Search, breaches, left_in
from warbands.fitting.trimming import trimmed
from warbands.rules import Sheet, evaluate
from warbands.starting import build_starter, new_warband

_MOST_NAMED = 3


class FittedStarter(NamedTuple):
    document: Document
    # For the player: what the rules ruled out, and why the result falls short. It is usually empty.
    remark: str


def fitted_starter(
    catalogue: Catalogue, budget: Cost, name: str = "", event: Event | None = None
) -> FittedStarter | None:
    """The starter as it is written if that is legal and spends the budget, or else the closest that does."""
    starter = catalogue.edition.starters.get(catalogue.list.name)
    if starter is None:
        return None
    try:
        written, missing = build_starter(catalogue, starter, budget, name, event)
    except edits.EditError as error:
        return FittedStarter(
            new_warband(catalogue, budget, name, event), f"The starter could not be used. {error}"
        )
    if written.legal and not missing and left_in(written) <= SPARE:
        return FittedStarter(written.document, "")
    search = Search()
    sheet = mended(search, _rearmed(search, written, starter) if missing else written)
    # A starter's first line is its leader.
    sheet = trimmed(search, sheet, leader_id=min((model.id for model in sheet.models), default=0))
    for step in (with_more_models, with_more_kit, with_plain_models, with_more_kit):
        sheet = _stacked(step(search, sheet))
    return FittedStarter(sheet.document, " ".join(_changes(written, missing) + _shortfall(search, sheet)))


def _rearmed(search: Search, sheet: Sheet, starter: Starter) -> Sheet:
    """Models whose kit is not sold buy something in its place. Each line that was built is one stack."""
    names = {entry.name for entry in sheet.catalogue.list.entries}
    lines = [line for line in starter.models if line.entry in names]
    firsts = sorted((stack[0] for stack in sheet.stacks), key=lambda model: model.id)
    for line, model in zip(lines, firsts, strict=True):
        for name in line.kit:
            if all(piece.name != name for piece in model.bought):
                sheet = with_substitute(search, sheet, model.id, name)
        sheet = outfitted(search, sheet, model.id, len(line.kit))
    return sheet


def _stacked(sheet: Sheet) -> Sheet:
    for model_id in [stack[0].id for stack in sheet.stacks]:
        if stack_to_join(sheet, sheet.stack_of(model_id)):
            sheet = evaluate(sheet.catalogue, edits.join(sheet, model_id).document, like=sheet)
    return sheet


def _changes(written: Sheet, missing: list[str]) -> list[str]:
    remarks = []
    if missing:
        remarks.append(f"These rules do not offer {_some_of(missing)}, which the usual starter has.")
    if broken := [problem for problem in breaches(written) if not problem.advice]:
        remarks.append(
            f"The usual starter would break a rule here, so this one differs. {broken[0].message}."
        )
    return remarks


def _some_of(names: list[str]) -> str:
    others = len(names) - _MOST_NAMED
    return joined([*names[:_MOST_NAMED], f"{others} more"] if others > 0 else names)


def _shortfall(search: Search, sheet: Sheet) -> list[str]:
    if not sheet.legal:
        return [f"No legal starter was found, and this is the closest. {sheet.problems[0].message}."]
    if left_in(sheet) <= SPARE:
        return []
    if len(sheet.models) >= MOST_MODELS or search.is_exhausted:
        reason = "a starter grows no larger than this"
    else:
        reason = "nothing else that suits its models is legal and affordable"
    left = sheet.catalogue.edition.ruleset.currencies[0].amount(left_in(sheet))
    return [f"The starter leaves {left} unspent, since {reason}."]
