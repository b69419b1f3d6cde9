"""How the builder shows a change that is held back: what it is, what it clashes with, and the answers."""

from dataclasses import dataclass

from django.http import QueryDict

from warbands.builder.commands import HISTORY_COMMANDS, BuilderCommand
from warbands.document import MAX_NOTES, MAX_STORY
from warbands.edits import EditError
from warbands.edits.lookups import member_with
from warbands.edits.titles import title_of
from warbands.models import HeldChange, Revision, Warband
from warbands.rules import Sheet
from warbands.text import clean_notes

# The fields of which both versions can be kept, with the length that the two must fit in.
_LONG_TEXTS = {"notes": MAX_NOTES, "story": MAX_STORY}
_LOOK_SUBJECTS = {"player_name": "player’s name", "story": "warband’s story"}


@dataclass(frozen=True)
class Values:
    """The two values of a field that was changed on two devices."""

    field: str
    subject: str
    # None where its model is gone.
    saved: str | None
    held: str


@dataclass(frozen=True)
class Clash:
    key: int
    summary: str
    rivals: list[Revision]
    values: Values | None
    can_be_made: bool
    can_keep_both: bool


def clashes_of(warband: Warband, sheet: Sheet) -> list[Clash]:
    if not warband.may_have_held_changes:
        return []
    return [_clash(warband, sheet, held) for held in warband.held_changes.all()]


def _clash(warband: Warband, sheet: Sheet, held: HeldChange) -> Clash:
    command = BuilderCommand(QueryDict(held.command))
    values, outcome = _values(sheet, command), _outcome(sheet, command, held.summary)
    return Clash(
        key=held.pk,
        summary=outcome or held.summary,
        rivals=list(warband.revisions.filter(number__in=held.rivals).defer("content").order_by("number")),
        values=values,
        can_be_made=outcome is not None,
        can_keep_both=bool(
            values and values.saved and values.held and len(_both(values)) <= _LONG_TEXTS.get(values.field, 0)
        ),
    )


def _outcome(sheet: Sheet, command: BuilderCommand, meant: str) -> str | None:
    """What making the change would do now, which may not be what was meant. None if it cannot be made."""
    try:
        return meant if command.name in HISTORY_COMMANDS else command.apply(sheet).summary
    except EditError:
        return None


def _values(sheet: Sheet, command: BuilderCommand) -> Values | None:
    """For what is typed. The summaries of other changes already say what each would give."""
    document, posted = sheet.document, command.posted
    if command.name == "describe":
        for name, saved in ({"name": document.name, "notes": document.notes} | document.budget).items():
            if name in posted:
                subject = f"budget in {name}" if name in document.budget else name
                return Values(name, f"warband’s {subject}", str(saved), clean_notes(posted.get(name, "")))
    elif command.name == "look":
        for name, held in command.arguments["changes"].items():
            if name in _LOOK_SUBJECTS:
                return Values(name, _LOOK_SUBJECTS[name], getattr(document, name), held)
    elif command.name in ("rename", "rename-member", "annotate"):
        name = "notes" if command.name == "annotate" else "name"
        if not (stack := sheet.stack_of(command.arguments["model_id"])):
            return Values(name, name, None, command.arguments[name])
        owner = stack[0].entry.name if name == "name" else title_of(stack)
        model = member_with(sheet, command.arguments["model_id"]).model
        return Values(name, f"{name} of {owner}", getattr(model, name), command.arguments[name])
    return None


def _both(values: Values) -> str:
    return f"{values.saved}\n{values.held}"


def with_both_texts(sheet: Sheet, command: BuilderCommand) -> BuilderCommand:
    """A command that sets notes or the story, with the saved text put before its own."""
    posted = command.posted.copy()
    if (values := _values(sheet, command)) and values.field in _LONG_TEXTS and values.saved:
        posted[values.field] = _both(values)
    return BuilderCommand(posted)
