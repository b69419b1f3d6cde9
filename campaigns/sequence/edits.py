"""Starting, answering and confirming a sequence. Each edit names its subject, so a repeat does nothing."""

import hashlib
from collections.abc import Callable, Sequence

from armoury.names import joined
from campaigns.sequence.questions import Question, Roll
from campaigns.sequence.script import replay
from warbands.document import MAX_GAMES, Answer, Events, Result, Unfinished
from warbands.edits import Change, EditError
from warbands.quartermaster.books import Books
from warbands.quartermaster.duties import duties_of
from warbands.rules import Sheet

# Rolls a question's dice.
Dice = Callable[[Roll], list[int]]


def unfinished_of(sheet: Sheet) -> Unfinished | None:
    return sheet.document.campaign.unfinished if sheet.document.campaign else None


def _saving(sheet: Sheet, unfinished: Unfinished | None, summary: str, *log: tuple[str, str]) -> Change:
    books = Books(sheet)
    books.update_campaign(unfinished=unfinished)
    return Change(books.document, summary, is_settled=True, log=log)


def _nothing(sheet: Sheet) -> Change:
    return Change(sheet.document, "")


def _taking_back(unfinished: Unfinished | None) -> list[tuple[str, str]]:
    count = len(unfinished.answers) if unfinished else 0
    return [("undo", f"Went back to the start, over {count} rolls and choices")] if count else []


def report_result(sheet: Sheet, game: int, result: Result) -> Change:
    """Begin the steps after this game or, if they have begun, correct its result."""
    campaign, present = Books(sheet).campaign, unfinished_of(sheet)
    if game != campaign.game or (present and present.result == result):
        return _nothing(sheet)
    if present and present.errand:
        raise EditError("Finish or cancel the roll that is waiting first.")
    if game >= MAX_GAMES:
        raise EditError(f"A campaign can run to {MAX_GAMES} games at most.")
    summary = f"Game {game}: {result.outcome} against {joined(each.name for each in result.opponents)}"
    return _saving(sheet, Unfinished(result=result), summary, *_taking_back(present))


def report_events(sheet: Sheet, game: int, events: Events) -> Change:
    present = unfinished_of(sheet)
    if not (present and present.result) or game != Books(sheet).campaign.game or present.events == events:
        return _nothing(sheet)
    unfinished = Unfinished(result=present.result, events=events)
    return _saving(sheet, unfinished, f"Game {game}: casualties and deeds", *_taking_back(present))


def begin_errand(sheet: Sheet, key: str) -> Change:
    if unfinished_of(sheet):
        return _nothing(sheet)
    for duty in duties_of(sheet):
        if duty.errand == key:
            return _saving(sheet, Unfinished(errand=key), duty.label)
    raise EditError("That is no longer open to this warband.")


def _pending(sheet: Sheet, key: str) -> tuple[Unfinished, Question] | None:
    """The sequence without any answer that no longer fits, if it is waiting for this question."""
    present = unfinished_of(sheet)
    if present is None or (present.result and present.events is None):
        return None
    progress = replay(sheet, present)
    if progress.question is None or progress.question.key != key:
        return None
    return present.model_copy(
        update={"answers": tuple(answer for _, answer in progress.used)}
    ), progress.question


def _with(unfinished: Unfinished, answer: Answer) -> Unfinished:
    return unfinished.model_copy(update={"answers": (*unfinished.answers, answer)})


def _told(question: Question, answer: Answer) -> str:
    origin = "rolled by Firestep" if answer.by_app else "typed in"
    return (
        f"{question.title}: {', '.join(answer.values)} ({origin})"
        if isinstance(question, Roll)
        else question.title
    )


def answer(sheet: Sheet, key: str, values: Sequence[str]) -> Change:
    if (pending := _pending(sheet, key)) is None:
        return _nothing(sheet)
    unfinished, question = pending
    if objection := question.objection(values):
        raise EditError(objection)
    given = Answer(question=key, values=tuple(values))
    log = [("roll", _told(question, given))] if isinstance(question, Roll) else []
    return _saving(sheet, _with(unfinished, given), _told(question, given), *log)


def roll(sheet: Sheet, key: str, dice: Dice, *, keep_going: bool) -> Change:
    """Have the app roll. With `keep_going`, it rolls on until the player has something to choose."""
    if (pending := _pending(sheet, key)) is None:
        return _nothing(sheet)
    unfinished, lines = pending[0], []
    question: Question | None = pending[1]
    while isinstance(question, Roll):
        given = Answer(question=question.key, values=tuple(map(str, dice(question))), by_app=True)
        unfinished = _with(unfinished, given)
        lines.append(_told(question, given))
        question = replay(sheet, unfinished).question if keep_going else None
    if not lines:
        raise EditError("There is nothing to roll here.")
    return _saving(sheet, unfinished, "; ".join(lines), *(("roll", line) for line in lines))


def take_back(sheet: Sheet, key: str) -> Change:
    """Drop the last answer, if it is to this question."""
    present = unfinished_of(sheet)
    used = replay(sheet, present).used if present else []
    if present is None or not used or used[-1][0].key != key:
        return _nothing(sheet)
    summary = f"Took back {_told(*used[-1])}"
    unfinished = present.model_copy(update={"answers": tuple(answer for _, answer in used[:-1])})
    return _saving(sheet, unfinished, summary, ("undo", summary))


def cancel(sheet: Sheet) -> Change:
    if (present := unfinished_of(sheet)) is None:
        return _nothing(sheet)
    summary = (
        f"Cancelled the steps after game {Books(sheet).campaign.game}"
        if present.result
        else "Cancelled a roll"
    )
    return _saving(sheet, None, summary, ("undo", summary))


def seal_of(sheet: Sheet) -> str:
    """Tells the summary that a player has read from any other."""
    return hashlib.sha256(sheet.document.model_dump_json().encode()).hexdigest()[:20]


def confirm(sheet: Sheet, seal: str) -> Change:
    if (present := unfinished_of(sheet)) is None:
        return _nothing(sheet)
    progress = replay(sheet, present)
    if progress.question or seal != seal_of(sheet) or (present.result and present.events is None):
        raise EditError("The warband has changed since you read that summary. Nothing was applied.")
    game = Books(sheet).campaign.game
    summary = (
        f"The steps after game {game}" if present.result else " ".join(line.text for line in progress.journal)
    )
    return Change(progress.sheet.document, summary or "Nothing came of it", is_settled=True)
