"""From what a button of the builder sends, such as `do=buy 3 shotgun`, to an edit.

Browsers keep unsent commands, and the database keeps held ones, so a command's name and words never change.
"""

from collections.abc import Mapping
from dataclasses import replace
from functools import partial
from typing import Any

from django.http import QueryDict

from warbands import edits, look, undoing
from warbands.bringing import bring
from warbands.builder import forms, headcount
from warbands.builder.clashes import CommandClashError
from warbands.commands import Command, CommandForm, NotUnderstoodError, parse_command
from warbands.edits import Change, EditError
from warbands.forms import WarbandForm, first_error
from warbands.models import Warband
from warbands.quartermaster import edits as quartermaster
from warbands.quartermaster.settling import settle
from warbands.rules import Sheet
from warbands.unseen import UnseenRevisions

_NOT_UNDERSTOOD = str(NotUnderstoodError())


def _join_fireteam(sheet: Sheet, model_id: int, fireteam: int | None) -> Change:
    """Release 0.1.0 sent this command for joined units too."""
    join = edits.join_unit if sheet.catalogue.edition.ruleset.units else edits.join_fireteam
    return join(sheet, model_id, fireteam)


def _bench(sheet: Sheet, model_id: int, *, benched: bool) -> Change:
    edit = quartermaster.bench if sheet.document.campaign else edits.bench
    return edit(sheet, model_id, benched=benched)


def _buy(sheet: Sheet, model_id: int, offer_key: str, kit: list[str]) -> Change:
    return edits.buy(sheet, model_id, offer_key, *_copy_ids(sheet, model_id, kit))


def _drop(sheet: Sheet, model_id: int, kit: list[str]) -> Change:
    if len(kit) > 1:
        raise EditError(_NOT_UNDERSTOOD)
    return edits.drop(sheet, model_id, *_copy_ids(sheet, model_id, kit))


def _copy_ids(sheet: Sheet, model_id: int, kit: list[str]) -> list[int]:
    """An offer stands for the model's latest copy of it. One that it lacks is 0, which the edit refuses."""
    stack = sheet.stack_of(model_id)
    held = [(piece.offer.key, copy.id) for copy, piece in stack[0].copies] if stack else []
    ids: list[int] = []
    for key in kit:
        matching = (copy for offer, copy in reversed(held) if offer == key and copy not in ids)
        ids.append(int(key[1:]) if key.startswith("#") else next(matching, 0))
    return ids


def _is_lone_and_named(sheet: Sheet, model_id: int) -> bool:
    return [bool(member.model.name) for member in sheet.stack_of(model_id)] == [True]


def _hand_over(sheet: Sheet, model_id: int, copy: list[int], target: int | None, keep: bool) -> Change:
    if not keep:
        quartermaster.refuse_bound_kit(sheet, model_id, copy)
    return edits.hand_over(sheet, model_id, copy, target or 0, keep=keep)


def _issue(sheet: Sheet, model_id: int | None, copy_id: int, target: int | None) -> Change:
    if model_id is not None:
        return quartermaster.issue(sheet, model_id, copy_id)
    if target is None:
        raise EditError(_NOT_UNDERSTOOD)
    # The Arsenal's panel stays open.
    return replace(quartermaster.issue(sheet, target, copy_id), opens=None)


def _sell(sheet: Sheet, model_id: int | None, copy_id: int) -> Change:
    if model_id is None:
        return quartermaster.sell_stored(sheet, copy_id)
    return quartermaster.sell_carried(sheet, model_id, copy_id)


def _describe(sheet: Sheet, posted: QueryDict) -> Change:
    document, changed = sheet.document, _changed_fields(sheet, posted)
    name, notes = changed.pop("name", document.name), changed.pop("notes", document.notes)
    return edits.describe(sheet, name, notes, document.budget | changed)


def _changed_fields(sheet: Sheet, posted: QueryDict) -> dict[str, Any]:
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


def _undo_step(warband: Warband, sheet: Sheet, _: UnseenRevisions, number: int, agreed: list[int]) -> Change:
    return undoing.undo_step(warband, sheet, number, agreed)


def _restore(warband: Warband, sheet: Sheet, unseen: UnseenRevisions, number: int) -> Change:
    change = undoing.restore(warband, sheet, number)
    # It replaces the whole warband, and so clashes with any change that the player has not seen.
    if unseen.others and change.document != sheet.document:
        raise CommandClashError(change.summary, unseen.others)
    return change


# These read earlier revisions, so they get the warband and its unseen revisions as well as the sheet.
HISTORY_COMMANDS = {
    "undo": Command(forms.UndoForm, undoing.undo),
    "redo": Command(forms.UndoForm, undoing.redo),
    "undo-step": Command(forms.UndoStepForm, _undo_step),
    "restore": Command(forms.RevisionForm, _restore),
}

# Each of the other functions takes the sheet and its form's fields, and returns a Change.
COMMANDS = HISTORY_COMMANDS | {
    "recruit": Command(forms.RecruitForm, edits.recruit),
    "bring": Command(forms.BringForm, bring),
    "add-one": Command(forms.RecruitForm, headcount.add_one),
    "remove-one": Command(forms.RecruitForm, headcount.remove_one),
    "remove": Command(forms.OneModelForm, edits.remove),
    "duplicate": Command(forms.OneModelForm, edits.duplicate),
    "grow": Command(forms.OneModelForm, edits.grow),
    "shrink": Command(forms.OneModelForm, edits.shrink),
    "split": Command(forms.OneModelForm, edits.split),
    "join": Command(forms.OneModelForm, edits.join),
    "up": Command(forms.OneModelForm, partial(edits.reorder, step=-1)),
    "down": Command(forms.OneModelForm, partial(edits.reorder, step=1)),
    "rename": Command(forms.RenameForm, edits.rename),
    "rename-member": Command(forms.RenameForm, edits.rename_member),
    "remove-member": Command(forms.OneModelForm, edits.remove_member),
    "split-member": Command(forms.OneModelForm, edits.split_member),
    "annotate": Command(forms.NotesForm, edits.annotate),
    "fireteam": Command(forms.FireteamForm, _join_fireteam),
    "join-unit": Command(forms.JoinUnitForm, edits.join_unit),
    "experience": Command(forms.ExperienceForm, edits.set_experience),
    "buy": Command(forms.BuyForm, _buy),
    "drop": Command(forms.DropForm, _drop),
    "move-kit": Command(forms.HandOverForm, partial(_hand_over, keep=False)),
    "copy-kit": Command(forms.HandOverForm, partial(_hand_over, keep=True)),
    "choose": Command(forms.ChooseForm, edits.choose),
    "describe": Command(forms.DescribeForm, _describe),
    "leave-event": Command(CommandForm, edits.leave_event),
    "look": Command(forms.LookForm, look.set_look),
    "banner": Command(forms.BannerForm, look.set_banner),
    "photo": Command(forms.PhotoForm, look.set_photo),
    "note-line": Command(forms.UnreadLineForm, edits.keep_as_note),
    "discard-line": Command(forms.UnreadLineForm, edits.discard_unread),
    "bench": Command(forms.OneModelForm, partial(_bench, benched=True)),
    "field": Command(forms.OneModelForm, partial(_bench, benched=False)),
    "stock": Command(forms.StockForm, quartermaster.stock),
    "issue": Command(forms.IssueForm, _issue),
    "sell": Command(forms.CopyForm, _sell),
    "revive": Command(forms.OneModelForm, quartermaster.revive),
    "close-step": Command(CommandForm, quartermaster.close_step),
}


class BuilderCommand:
    """A posted command whose form is valid. Anything else raises EditError, which the builder shows."""

    def __init__(self, posted: QueryDict, table: Mapping[str, Command[Any]] = COMMANDS) -> None:
        try:
            parsed = parse_command(table, posted)
        except NotUnderstoodError:
            raise EditError(_NOT_UNDERSTOOD) from None
        form = parsed.form
        if not form.is_valid():
            is_ours = any(form[name].is_hidden for name in form.errors)
            raise EditError(_NOT_UNDERSTOOD if is_ours else first_error(form))
        self.posted, self.name, self.arguments, self.run = posted, parsed.name, form.cleaned_data, parsed.run

    def apply(self, sheet: Sheet) -> Change:
        """The edit, with what it costs in a campaign."""
        return settle(sheet, self.run(sheet))

    def as_meant(self, seen: Sheet) -> "BuilderCommand":
        """With only what the player changed in the warband that they saw, and with its kit by id."""
        posted = self.posted.copy()
        if kit := self.arguments.get("kit"):
            ids = _copy_ids(seen, self.arguments["model_id"], kit)
            posted["do"] = " ".join(
                [*posted.get("do", "").split()[: -len(kit)], *(f"#{each}" for each in ids)]
            )
        elif self.name == "rename" and _is_lone_and_named(seen, self.arguments["model_id"]):
            # Models that another device has added to it since do not share its name.
            posted["do"] = f"rename-member {self.arguments['model_id']}"
        elif self.name == "describe" and (changed := _changed_fields(seen, posted)):
            for name in {"name", "notes", *seen.document.budget} - changed.keys():
                posted.pop(name, None)
        else:
            return self
        return BuilderCommand(posted)
