"""Lines of an imported list that were not read, and the verdict on a list that is not wholly known."""

from collections.abc import Iterator
from hashlib import sha256

from armoury.schema.base import Cited
from armoury.schema.constraints import CountModels
from warbands.rules.sheet import Problem, Sheet

NEEDS_A_LOOK = "Needs a look"
# A line that was not read, and a name that matches nothing.
UNKNOWNS = ("unread", "retired")


def line_key(line: str) -> str:
    """Names a line by its words, so that a late or repeated tap cannot hit its neighbour."""
    return sha256(line.encode()).hexdigest()[:12]


def check_unread(sheet: Sheet) -> Iterator[Problem]:
    for line in dict.fromkeys(sheet.document.unread):
        message = f"'{line}' could hold a model or kit that was not read"
        yield Problem("unread", message, Cited(), "Not read", line_key(line))


def needs_a_look(sheet: Sheet) -> bool:
    """Whether the list could still turn out to be legal, once its unknown lines and names are settled."""
    unknowns = [problem for problem in sheet.problems if problem.code in UNKNOWNS]
    # An unknown item names its copy as the culprit. Anything else that is unknown may be a model.
    may_hide_a_model = any(not problem.culprits for problem in unknowns)
    bearers = {None, *(problem.model for problem in unknowns)}

    def may_be_mended(problem: Problem) -> bool:
        is_lack = problem.unfinished or problem.code in ("ratio", "requires")
        lacks_a_model = isinstance(problem.cited, CountModels) or problem.subject in sheet.catalogue.entries
        return is_lack and (may_hide_a_model or (problem.model in bearers and not lacks_a_model))

    return bool(unknowns) and all(
        problem.code in UNKNOWNS or may_be_mended(problem) for problem in sheet.problems
    )


def verdict_word(sheet: Sheet) -> str:
    return "Legal" if sheet.legal else NEEDS_A_LOOK if needs_a_look(sheet) else "Illegal"
