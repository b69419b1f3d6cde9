"""The answers so far, in words, for the list from which any of them can be changed."""

from collections.abc import Iterable
from dataclasses import dataclass

from armoury.names import joined
from campaigns.sequence.answers import asked_of
from campaigns.sequence.events import GONE_DOER
from campaigns.sequence.replaying import Progress
from campaigns.sequence.result import stray_deeds
from warbands.careers import call_names
from warbands.document import DoneDeed, Events, Result, Unfinished
from warbands.rules import Sheet


@dataclass(frozen=True)
class Line:
    title: str
    wording: str


def result_line(result: Result) -> str:
    against = joined(each.name for each in result.opponents)
    return ", ".join(filter(None, [f"{result.outcome.capitalize()} against {against}", result.scenario]))


def events_lines(sheet: Sheet, result: Result, events: Events) -> list[str]:
    names = call_names(sheet)
    for model in sheet.models:
        names |= {copy.id: f"the {piece.name} of {names[model.id]}" for copy, piece in model.copies}

    def listed(ids: Iterable[int]) -> list[str]:
        return [names[each] for each in ids if each in names]

    stray = stray_deeds(sheet, result, events)
    parts = {
        "Taken out": listed(events.out_of_action) or ["nobody"],
        "Deeds": [_deed(names, done) for done in events.deeds if done not in stray],
        "Used up": listed(events.used_up),
        "Struck off": listed(events.struck_off),
    }
    return [f"{label}: {', '.join(found)}" for label, found in parts.items() if found]


def _deed(names: dict[int, str], done: DoneDeed) -> str:
    return f"{done.name} ({names.get(done.model, GONE_DOER.lower())})" if done.model else done.name


def stray_lines(sheet: Sheet, unfinished: Unfinished) -> list[Line]:
    if not (unfinished.result and unfinished.events):
        return []
    names, reason = call_names(sheet), f"not a deed of {unfinished.result.scenario}"
    return [
        Line(_deed(names, done), reason) for done in stray_deeds(sheet, unfinished.result, unfinished.events)
    ]


def lapsed_lines(unfinished: Unfinished, progress: Progress) -> list[Line]:
    """The answers that no longer apply, in the words that they were asked in."""
    given_again = {(each.question.key, each.wording) for each in progress.used}
    lines = []
    for answer in (unfinished.answers[position] for position in progress.lapsed):
        asked = asked_of(answer)
        if (answer.question, asked.wording) not in given_again:
            lines.append(Line(asked.title or "An earlier answer", asked.wording or ", ".join(answer.values)))
    return lines
