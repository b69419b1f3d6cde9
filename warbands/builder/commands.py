"""From what a button of the builder sends, such as `do=buy 3 shotgun`, to an edit.

The picker's rows say `open` for the model, and name its kit by offer. They are then the same for every model
that is equipped alike, and are drawn once. A command from a stale page has its offers turned into the ids of
the copies that the page showed, written `#7`.
"""

from dataclasses import replace
from typing import Any

from django.http import QueryDict

from warbands import edits, undoing
from warbands.builder.clashes import ClashError
from warbands.edits import Change, EditError
from warbands.forms import ModelFieldsForm, WarbandForm, first_error
from warbands.models import Warband
from warbands.quartermaster import edits as quartermaster
from warbands.quartermaster.settling import settle
from warbands.rules import Sheet
from warbands.text import whole_number
from warbands.unseen import Unseen

_NOT_UNDERSTOOD = "That request was not understood, so nothing was changed."
_ON_ONE_MODEL = {
    "remove": edits.remove,
    "duplicate": edits.duplicate,
    "grow": edits.grow,
    "shrink": edits.shrink,
    "split": edits.split,
    "join": edits.join,
}


def on_history(warband: Warband, posted: QueryDict, sheet: Sheet, unseen: Unseen) -> Change | None:
    """Undo, Redo and Restore. Any other command gives None."""
    match posted.get("do", "").split():
        case ["undo", *named] if len(named) < 2:
            return undoing.undo(warband, sheet, _number(*named or "0"), unseen)
        case ["redo", *named] if len(named) < 2:
            return undoing.redo(warband, sheet, _number(*named or "0"), unseen)
        case ["undo-step", number]:
            return undoing.undo_step(
                warband, sheet, _number(number), set(map(_number, posted.getlist("with")))
            )
        case ["restore", number]:
            change = undoing.restore(warband, sheet, _number(number))
            # It replaces the whole warband, and so clashes with any change that the player has not seen.
            if unseen.others and change.document != sheet.document:
                raise ClashError(change.summary, unseen.others)
            return change
    return None


def carry_out(posted: QueryDict, sheet: Sheet) -> Change:
    return _in_campaign(sheet, posted) or settle(sheet, _edit(sheet, posted))


def as_meant(posted: QueryDict, seen: Sheet) -> QueryDict:
    """The command with only what the player changed in the warband that they saw, and with its kit by id."""
    fields = posted.copy()
    match posted.get("do", "").split():
        case ["buy", model, offer, *kit]:
            fields["do"] = " ".join(["buy", model, offer, *_by_id(seen, _model(model, posted), kit)])
        case ["drop", model, *kit]:
            fields["do"] = " ".join(["drop", model, *_by_id(seen, _model(model, posted), kit)])
        case ["describe"] if changed := _described(seen, posted):
            for name in {"name", "notes", *seen.document.budget} - changed.keys():
                fields.pop(name, None)
    return fields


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
            model_id = _model(model, posted)
            return edits.buy(sheet, model_id, offer, *_copies(sheet, model_id, replaced))
        case ["drop", model, kit]:
            model_id = _model(model, posted)
            return edits.drop(sheet, model_id, *_copies(sheet, model_id, [kit]))
        case ["choose", option]:
            return edits.choose(sheet, option, posted.get("value", ""))
        case ["choose", option, value]:
            return edits.choose(sheet, option, value)
        case ["note-line", key]:
            return edits.keep_as_note(sheet, key)
        case ["discard-line", key]:
            return edits.discard_unread(sheet, key)
        case ["describe"]:
            return _describe(sheet, posted)
        case [verb, model]:
            return _with_fields(sheet, verb, _number(model), posted)
    raise EditError(_NOT_UNDERSTOOD)


def _number(text: str) -> int:
    if (number := whole_number(text)) is None:
        raise EditError(_NOT_UNDERSTOOD)
    return number


def _model(word: str, posted: QueryDict) -> int:
    return _number(posted.get("open", "") if word == "open" else word)


def _by_id(sheet: Sheet, model_id: int, kit: list[str]) -> list[str]:
    return [f"#{copy}" for copy in _copies(sheet, model_id, kit)]


def _copies(sheet: Sheet, model_id: int, kit: list[str]) -> list[int]:
    """An offer stands for the model's latest copy of it. One that it lacks is 0, which the edit refuses."""
    stack = sheet.stack_of(model_id)
    held = [(piece.offer.key, copy.id) for copy, piece in stack[0].copies] if stack else []
    ids: list[int] = []
    for key in kit:
        matching = (copy for offer, copy in reversed(held) if offer == key and copy not in ids)
        ids.append(_number(key[1:]) if key.startswith("#") else next(matching, 0))
    return ids


def _described(sheet: Sheet, posted: QueryDict) -> dict[str, Any]:
    """Those of the warband's own fields that were sent, and that differ from what it has."""
    document = sheet.document
    form = WarbandForm(None if document.campaign else sheet.catalogue.edition, posted)
    form.fields = {name: field for name, field in form.fields.items() if name in posted}
    if not form.fields:
        raise EditError(_NOT_UNDERSTOOD)
    if not form.is_valid():
        raise EditError(f"{first_error(form)} It was not changed.")
    present = {"name": document.name, "notes": document.notes} | document.budget
    sent = {name: 0 if value is None else value for name, value in form.cleaned_data.items()}
    return {name: value for name, value in sent.items() if value != present.get(name, 0)}


def _describe(sheet: Sheet, posted: QueryDict) -> Change:
    document, changed = sheet.document, _described(sheet, posted)
    name, notes = changed.pop("name", document.name), changed.pop("notes", document.notes)
    return edits.describe(sheet, name, notes, document.budget | changed)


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
