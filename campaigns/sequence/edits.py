"""Starting, answering and confirming a sequence. Each edit names its subject, so a repeat does nothing.

An edit's `shown` is the warband as it was when the player's page was rendered.
"""

from collections.abc import Callable, Sequence

from armoury.names import joined
from campaigns.sequence.answers import Answers, asked_of, needs_upgrade, record, values_for
from campaigns.sequence.clashes import Clash, Ruling, keeps_saved
from campaigns.sequence.digests import digest_of_effects
from campaigns.sequence.events import merged_events
from campaigns.sequence.questions import Question, Roll
from campaigns.sequence.replaying import Progress, replay
from warbands.careers import duties_of
from warbands.document import MAX_GAMES, Answer, Events, Multipliers, Result, Unfinished
from warbands.edits import Change, EditError
from warbands.quartermaster.ledger_editor import LedgerEditor
from warbands.rules import Sheet

# Rolls a question's dice.
Dice = Callable[[Roll], list[int]]
Log = tuple[str, str]

MOST_UNUSED = 200
NOT_ASKED = "That question is no longer being asked, so your answer to it was not saved."


def unfinished_of(sheet: Sheet) -> Unfinished | None:
    return sheet.document.campaign.unfinished if sheet.document.campaign else None


def upgraded_steps(sheet: Sheet) -> Unfinished | None:
    """The sequence, with any answers that 0.1.0 stored by position matched to their questions."""
    present = unfinished_of(sheet)
    if present is None or not needs_upgrade(present.answers):
        return present
    answers = [each.model_copy(update={"asked": asked_of(each)}) for each in present.answers]
    for each in replay(sheet, present).used:
        if each.answer.asked is None:
            answers[each.position] = record(each.question, each.values, by_app=each.answer.by_app)
    return _with(present, answers)


def _with(unfinished: Unfinished, answers: Sequence[Answer]) -> Unfinished:
    return unfinished.model_copy(update={"answers": tuple(answers)})


def _saving(sheet: Sheet, unfinished: Unfinished | None, summary: str, *log: Log) -> Change:
    editor = LedgerEditor(sheet)
    editor.update_campaign(unfinished=unfinished)
    return Change(editor.document, summary, is_settled=True, log=log)


def _nothing(sheet: Sheet) -> Change:
    return Change(sheet.document, "")


def report_result(sheet: Sheet, game: int, result: Result) -> Change:
    """Begin the steps after this game or, if they have begun, correct its result and keep the rest."""
    event = sheet.document.event
    present = upgraded_steps(sheet) or Unfinished(
        multipliers=event.rules.multipliers if event else Multipliers()
    )
    if game != LedgerEditor(sheet).campaign.game or result == present.result:
        return _nothing(sheet)
    if present.errand:
        raise EditError("Finish or cancel the roll that is waiting first.")
    if game >= MAX_GAMES:
        raise EditError(f"A campaign can run to {MAX_GAMES} games at most.")
    opponents = joined(each.name for each in result.opponents)
    summary = f"{sheet.words.game.capitalize()} {game}: {result.outcome} against {opponents}"
    log = [("undo", f"Changed the result after rolling. {summary}")] if present.answers else []
    # Rivals that came from a league say nothing about a result that is given outside it.
    rivals = present.rivals if result.reference else None
    return _saving(sheet, present.model_copy(update={"result": result, "rivals": rivals}), summary, *log)


def report_events(sheet: Sheet, game: int, events: Events) -> Change:
    present = upgraded_steps(sheet)
    if not (present and present.result) or present.events == events:
        return _nothing(sheet)
    if game != LedgerEditor(sheet).campaign.game:
        return _nothing(sheet)
    parts = ["casualties", "deeds"] if LedgerEditor(sheet).rules.figures.renown else ["casualties"]
    changed = f"Changed the {' or '.join(parts)} of {sheet.words.game} {game} after rolling"
    log = [("undo", changed)] if present.answers else []
    unfinished = present.model_copy(update={"events": events})
    return _saving(sheet, unfinished, f"{sheet.words.game.capitalize()} {game}: {' and '.join(parts)}", *log)


def change_events(
    sheet: Sheet, game: int, shown: Events, sent: Events, ruling: Ruling | None = None
) -> Change:
    """Apply only what differs between the form as it was rendered and as it was sent."""
    present = unfinished_of(sheet)
    if present and present.events:
        sent = merged_events(sheet, present.events, shown, sent, ruling)
    return report_events(sheet, game, sent)


def begin_duty(sheet: Sheet, key: str) -> Change:
    if unfinished_of(sheet):
        return _nothing(sheet)
    for duty in duties_of(sheet):
        if duty.errand == key:
            return _saving(sheet, Unfinished(errand=key), duty.label)
    raise EditError("That is no longer open to this warband.")


class _Answering:
    """One question that a page asked, and the answer that it has now, if any."""

    def __init__(self, sheet: Sheet, key: str, shown: Sheet | None) -> None:
        present = upgraded_steps(sheet)
        if present is None or (present.result and present.events is None):
            raise EditError(NOT_ASKED)
        self.sheet, self.unfinished, self.progress = sheet, present, replay(sheet, present)
        then = self.progress
        if shown and shown.document != sheet.document and (earlier := upgraded_steps(shown)):
            then = replay(shown, earlier)
        # Another device may have put other questions before it. Its answer then waits for its turn.
        if (question := self.progress.asked(key) or then.asked(key)) is None:
            raise EditError(NOT_ASKED)
        self.question, self.as_shown = question, then.asked(key) or question
        self.position = Answers(sheet, present.answers).find(question)
        self.saved = None if self.position is None else present.answers[self.position]
        seen = then.answered(key) if shown else None
        self._has_seen_it = bool(seen and self.saved and seen.answer.values == self.saved.values)

    def may_give(self, wording: str, ruling: Ruling | None) -> bool:
        if self.saved is None or self._has_seen_it:
            return True
        clash = Clash(self.question.title, _worded(self.question, self.saved), wording)
        return not keeps_saved([clash], ruling)

    def give(self, given: Answer) -> tuple[Unfinished, str, list[Log]]:
        """The sequence with this answer, a line for the history, and those for a league's log."""
        question, answers = self.question, list(self.unfinished.answers)
        told = _told(question, given)
        if self.position is None:
            answers.append(given)
        else:
            told += f", changed from {_worded(question, answers[self.position])}"
            answers[self.position] = given
        log = [("roll", told)] if isinstance(question, Roll) else [("undo", told)] if self.saved else []
        unused = [each for each in (*self.progress.lapsed, *self.progress.waiting) if each != self.position]
        dropped = set(unused[:-MOST_UNUSED])
        kept = [each for position, each in enumerate(answers) if position not in dropped]
        return _with(self.unfinished, kept), told, log


def _worded(question: Question, given: Answer) -> str:
    wording = question.wording(values_for(question, given))
    if isinstance(question, Roll):
        return f"{wording} ({'rolled by Firestep' if given.by_app else 'typed in'})"
    return wording


def _told(question: Question, given: Answer) -> str:
    return f"{question.title}{' ' if question.title.endswith('?') else ': '}{_worded(question, given)}"


def answer(
    sheet: Sheet, key: str, values: Sequence[str], shown: Sheet | None = None, ruling: Ruling | None = None
) -> Change:
    """Answer a question, or change its answer. To change one that `shown` did not have is a ClashError."""
    asking = _Answering(sheet, key, shown)
    question = asking.question
    values = question.recall(values, asking.as_shown.subjects)
    if objection := question.objection(values):
        raise EditError(objection)
    given = record(question, values)
    if asking.saved and question.tidy(values_for(question, asking.saved)) == given.values:
        return _nothing(sheet)
    if not asking.may_give(_worded(question, given), ruling):
        return _nothing(sheet)
    unfinished, told, log = asking.give(given)
    return _saving(sheet, unfinished, told, *log)


def roll(
    sheet: Sheet,
    key: str,
    dice: Dice,
    *,
    keep_going: bool,
    shown: Sheet | None = None,
    ruling: Ruling | None = None,
) -> Change:
    """Have the app roll. With `keep_going`, it rolls on until the player has something to choose."""

    def rolled(question: Roll) -> Answer:
        return record(question, [str(face) for face in dice(question)], by_app=True)

    asking = _Answering(sheet, key, shown)
    if not isinstance(asking.question, Roll):
        raise EditError("There is nothing to roll here.")
    # A clash does not show the app's dice, or the player could pick the better roll.
    if (asking.saved and asking.saved.by_app) or not asking.may_give("A roll by Firestep", ruling):
        return _nothing(sheet)
    unfinished, _, log = asking.give(rolled(asking.question))
    while keep_going and isinstance(question := replay(sheet, unfinished).question, Roll):
        unfinished = _with(unfinished, [*unfinished.answers, given := rolled(question)])
        log.append(("roll", _told(question, given)))
    return _saving(sheet, unfinished, "; ".join(line for _, line in log), *log)


def cancel(sheet: Sheet, shown: Sheet | None = None) -> Change:
    if (present := upgraded_steps(sheet)) is None:
        return _nothing(sheet)
    if shown and upgraded_steps(shown) != present:
        raise EditError("These steps have changed since that page was opened, so nothing was cancelled.")
    game = LedgerEditor(sheet).campaign.game
    summary = f"Cancelled the steps after {sheet.words.game} {game}" if present.result else "Cancelled a roll"
    return _saving(sheet, None, summary, ("undo", summary))


def summary_digest(sheet: Sheet, progress: Progress | None = None) -> str:
    present = unfinished_of(sheet)
    return digest_of_effects(sheet, progress or replay(sheet, present)) if present else ""


def confirm(sheet: Sheet, read: str) -> Change:
    """`read` is the digest of the summary that the player has read."""
    if (present := unfinished_of(sheet)) is None:
        return _nothing(sheet)
    progress = replay(sheet, present)
    if (
        progress.question
        or read != digest_of_effects(sheet, progress)
        or (present.result and present.events is None)
    ):
        raise EditError("The warband has changed since you read that summary. Nothing was applied.")
    game = LedgerEditor(sheet).campaign.game
    summary = (
        f"The steps after {sheet.words.game} {game}"
        if present.result
        else " ".join(line.text for line in progress.journal)
    )
    return Change(progress.sheet.document, summary or "Nothing came of it", is_settled=True)
