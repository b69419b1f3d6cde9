"""From what a button of the builder sends, such as `do=buy 3 shotgun`, to an edit.

The picker's rows say `open` for the model, and name its kit by offer. They are then the same for every model
that is equipped alike, and are drawn once.
"""

from dataclasses import replace

from django.http import QueryDict

from warbands import edits, revisions
from warbands.edits import Change, EditError
from warbands.forms import ModelFieldsForm, WarbandForm, first_error
from warbands.models import Warband
from warbands.quartermaster import edits as quartermaster
from warbands.quartermaster.settling import settle
from warbands.rules import Sheet
from warbands.text import whole_number

_NOT_UNDERSTOOD = "That request was not understood, so nothing was changed."
_ON_ONE_MODEL = {
    "remove": edits.remove,
    "duplicate": edits.duplicate,
    "grow": edits.grow,
    "shrink": edits.shrink,
    "split": edits.split,
}


def carry_out(warband: Warband, posted: QueryDict, sheet: Sheet) -> Change:
    match posted.get("do", "").split():
        case ["undo"]:
            return revisions.undo(warband, sheet)
        case ["redo"]:
            return revisions.redo(warband, sheet)
        case ["restore", number]:
            return revisions.restore(warband, sheet, _number(number))
    return _in_campaign(sheet, posted) or settle(sheet, _edit(sheet, posted))


def _in_campaign(sheet: Sheet, posted: QueryDict) -> Change | None:
    match posted.get("do", "").split():
        case ["bench" | "field" as verb, model]:
            return quartermaster.bench(sheet, _number(model), benched=verb == "bench")
        case ["stock", offer]:
            return quartermaster.stock(sheet, offer)
        case ["issue", model, copy]:
            return quartermaster.issue(sheet, _number(model), _number(copy))
        case ["issue", copy]:
            change = quartermaster.issue(sheet, _number(posted.get("target", "")), _number(copy))
            return replace(change, opens=None)
        case ["sell", copy]:
            return quartermaster.sell_stored(sheet, _number(copy))
        case ["sell", model, copy]:
            return quartermaster.sell_carried(sheet, _number(model), _number(copy))
        case ["revive", model]:
            return quartermaster.revive(sheet, _number(model))
        case ["close-step"]:
            return quartermaster.close_step(sheet)
    return None


def _edit(sheet: Sheet, posted: QueryDict) -> Change:
    match posted.get("do", "").split():
        case ["recruit", entry]:
            return edits.recruit(sheet, entry)
        case [verb, model] if verb in _ON_ONE_MODEL:
            return _ON_ONE_MODEL[verb](sheet, _number(model))
        case ["up" | "down" as direction, model]:
            return edits.reorder(sheet, _number(model), -1 if direction == "up" else 1)
        case ["buy", model, offer, *replaced]:
            model_id = _number(posted.get("open", "") if model == "open" else model)
            return edits.buy(sheet, model_id, offer, *_copies(sheet, model_id, replaced))
        case ["drop", model, kit]:
            model_id = _number(posted.get("open", "") if model == "open" else model)
            return edits.drop(sheet, model_id, *_copies(sheet, model_id, [kit]))
        case ["choose", option]:
            return edits.choose(sheet, option, posted.get("value", ""))
        case ["choose", option, value]:
            return edits.choose(sheet, option, value)
        case ["describe"]:
            return _describe(sheet, posted)
        case [verb, model]:
            return _with_fields(sheet, verb, _number(model), posted)
    raise EditError(_NOT_UNDERSTOOD)


def _number(text: str) -> int:
    if (number := whole_number(text)) is None:
        raise EditError(_NOT_UNDERSTOOD)
    return number


def _copies(sheet: Sheet, model_id: int, offer_keys: list[str]) -> list[int]:
    """The ids of a model's latest copies of these offers. One that it lacks is 0, which the edit refuses."""
    stack = sheet.stack_of(model_id)
    held = (
        [(piece.offer.key, stack[0].copy_id(piece) or 0) for piece in stack[0].loadout.bought]
        if stack
        else []
    )
    ids: list[int] = []
    for key in offer_keys:
        ids.append(next((copy for offer, copy in reversed(held) if offer == key and copy not in ids), 0))
    return ids


def _describe(sheet: Sheet, posted: QueryDict) -> Change:
    in_campaign = sheet.document.campaign is not None
    form = WarbandForm(None if in_campaign else sheet.catalogue.edition, posted)
    if not form.is_valid():
        raise EditError(first_error(form))
    budget = sheet.document.budget if in_campaign else form.amounts
    return edits.describe(sheet, form.cleaned_data["name"], form.cleaned_data["notes"], budget)


def _with_fields(sheet: Sheet, verb: str, model_id: int, posted: QueryDict) -> Change:
    form = ModelFieldsForm(posted)
    if not form.is_valid():
        raise EditError(first_error(form))
    fields = form.cleaned_data
    match verb:
        case "rename":
            return edits.rename(sheet, model_id, fields["name"])
        case "annotate":
            return edits.annotate(sheet, model_id, fields["notes"])
        case "fireteam":
            return edits.join_fireteam(sheet, model_id, fields["fireteam"])
        case "experience":
            return edits.set_experience(sheet, model_id, fields["xp"] or 0)
        case "move-kit" | "copy-kit":
            copies = [_number(copy) for copy in posted.getlist("copy")]
            if verb == "move-kit":
                quartermaster.refuse_bound_kit(sheet, model_id, copies)
            return edits.hand_over(sheet, model_id, copies, fields["target"] or 0, keep=verb == "copy-kit")
    raise EditError(_NOT_UNDERSTOOD)
