"""An organiser's ruling that an unread line, or a name that matches nothing, is only a note."""

from tournaments.models import HandedInList
from warbands.comparison import problem_lines
from warbands.document import Document
from warbands.edits import EditError, discard_unread, drop, keep_as_note, remove
from warbands.edits.lookups import place_of, stack_with
from warbands.edits.unread import unread_line
from warbands.revisions import sheet_under
from warbands.rules import Sheet, evaluate
from warbands.rules.sheet import Problem
from warbands.rules.unread import UNKNOWNS, line_key
from warbands.storing import checked_json


def markable_lines(sheet: Sheet) -> dict[str, str]:
    """The key of each such problem, by its line in the table."""
    unknowns = (problem for problem in sheet.problems if problem.code in UNKNOWNS)
    return {problem_lines(sheet, [problem])[0]: _key(sheet, problem) for problem in unknowns}


def mark_as_note(stored: HandedInList, key: str) -> None:
    """The list's notes keep a record of the ruling. The caller holds its lock."""
    if (document := stored.frozen_document()) is None:
        raise EditError("That list could not be read.")
    sheet = sheet_under(document, stored.pack_versions)
    document, words = (_without_name if _unknown_name(sheet, key) else _without_line)(sheet, key)
    stored.notes = [*stored.notes, f"the organiser marked '{words}' as only a note"]
    stored.document, stored.pdf, stored.printed_from = checked_json(document), None, ""
    stored.save(update_fields=["notes", "document", "pdf", "printed_from"])


def _key(sheet: Sheet, problem: Problem) -> str:
    """Problems that share a line of the table share a key, so one tap settles them all."""
    return problem.subject if problem.code == "unread" else line_key(problem_lines(sheet, [problem])[0])


def _unknown_name(sheet: Sheet, key: str) -> Problem | None:
    retired = (each for each in sheet.problems if each.code == "retired")
    return next((each for each in retired if _key(sheet, each) == key), None)


def _without_name(sheet: Sheet, key: str) -> tuple[Document, str]:
    """The list without a model or item that matches nothing, and its name."""
    name = ""
    while (problem := _unknown_name(sheet, key)) and problem.model:
        stack = stack_with(sheet, problem.model)
        if problem.culprits:
            name = stack[0].loadout.bought[place_of(stack, problem.culprits[0])].name
            change = drop(sheet, problem.model, problem.culprits[0])
        else:
            name, change = stack[0].entry.name, remove(sheet, problem.model)
        sheet = evaluate(sheet.catalogue, change.document)
    return sheet.document, name


def _without_line(sheet: Sheet, key: str) -> tuple[Document, str]:
    line = unread_line(sheet, key)
    try:
        return keep_as_note(sheet, key).document, line
    except EditError:  # the notes are full, and the table quotes the line
        return discard_unread(sheet, key).document, line
