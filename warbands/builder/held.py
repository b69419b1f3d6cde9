"""How the builder shows a change that is held back: what it is, what it clashes with, and the answers."""

from dataclasses import dataclass

from django.http import QueryDict

from warbands.builder import commands
from warbands.document import MAX_NOTES
from warbands.edits import EditError, title_of
from warbands.models import HeldChange, Revision, Warband
from warbands.rules import Sheet
from warbands.text import clean_notes, whole_number


@dataclass(frozen=True)
class Values:
    """The two values of a field that was changed on two devices."""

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
    return [_clash(warband, sheet, held) for held in warband.held_changes.all()]


def _clash(warband: Warband, sheet: Sheet, held: HeldChange) -> Clash:
    fields = QueryDict(held.command)
    values, outcome = _values(sheet, fields), _outcome(sheet, fields, held.summary)
    return Clash(
        key=held.pk,
        summary=outcome or held.summary,
        rivals=list(warband.revisions.filter(number__in=held.rivals).defer("content").order_by("number")),
        values=values,
        can_be_made=outcome is not None,
        can_keep_both=bool(
            "notes" in fields and values and values.saved and values.held and len(_both(values)) <= MAX_NOTES
        ),
    )


def _outcome(sheet: Sheet, fields: QueryDict, meant: str) -> str | None:
    """What making the change would do now, which may not be what was meant. None if it cannot be made."""
    if fields.get("do", "").startswith("restore "):
        return meant
    try:
        return commands.carry_out(fields, sheet).summary
    except EditError:
        return None


def _values(sheet: Sheet, fields: QueryDict) -> Values | None:
    """For what is typed. The summaries of other changes already say what each would give."""
    document = sheet.document
    match fields.get("do", "").split():
        case ["describe"]:
            saved = {"name": document.name, "notes": document.notes} | document.budget
            name = next((name for name in saved if name in fields), "")
            subject = f"budget in {name}" if name in document.budget else name
            return (
                Values(f"warband’s {subject}", str(saved[name]), clean_notes(fields.get(name, "")))
                if name
                else None
            )
        case ["rename" | "annotate" as verb, model]:
            name, stack = "name" if verb == "rename" else "notes", sheet.stack_of(whole_number(model) or 0)
            held = clean_notes(fields.get(name, ""))
            if not stack:
                return Values(name, None, held)
            owner = stack[0].entry.name if verb == "rename" else title_of(stack)
            return Values(f"{name} of {owner}", getattr(stack[0].model, name), held)
    return None


def _both(values: Values) -> str:
    return f"{values.saved}\n{values.held}"


def with_both_texts(sheet: Sheet, fields: QueryDict) -> QueryDict:
    """A command that sets notes, with the saved notes put before its own."""
    fields = fields.copy()
    if "notes" in fields and (values := _values(sheet, fields)) and values.saved:
        fields["notes"] = _both(values)
    return fields
