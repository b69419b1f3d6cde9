"""Rendering a question, the summary or a clash of the steps after a game."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import groupby
from typing import Any

from django.http import HttpResponse

from campaigns.pages import CampaignPage
from campaigns.sequence import edits, review
from campaigns.sequence.answers import values_for
from campaigns.sequence.clashes import ClashError
from campaigns.sequence.questions import Question, Roll, Spread
from campaigns.sequence.replaying import Progress, replay, steps_of
from warbands.careers import open_step_of, purse_text
from warbands.comparison import compare


def render_step(
    page: CampaignPage, progress: Progress, key: str | None, typed: Sequence[str] = (), status: int = 200
) -> HttpResponse:
    """The answered question that has this key, or else the open one, or else the summary."""
    changing = progress.answered(key) if key else None
    question = changing.question if changing else progress.question
    earlier = progress.used[: progress.used.index(changing)] if changing else progress.used
    headings = steps_of(page.sheet).headings.items()
    context = _review(page, progress) | {
        "question": question,
        "changing": changing,
        "previous": earlier[-1].question.key if earlier else "",
        "news": [] if changing else _news(progress, page.request.GET.get("after", "")),
        "step": next((name for name, parts in headings if question and question.step in parts), "Summary"),
    }
    if question:
        given = typed or (changing.values if changing else _outgrown(page, question))
        return page.render("question", status, **context, **_filled_in(question, given))
    return page.render(
        "summary",
        status,
        **context,
        comparison=replace(compare(page.sheet, progress.sheet), mended_problems=[]),
        seal=edits.summary_digest(page.sheet, progress),
        next_step=open_step_of(progress.sheet),
    )


def answers_so_far(page: CampaignPage) -> dict[str, Any]:
    """The list of answers, for a player who comes back to the result or the casualties."""
    unfinished = page.campaign.unfinished
    return _answers(page, replay(page.sheet, unfinished)) if unfinished and unfinished.events else {}


def _answers(page: CampaignPage, progress: Progress) -> dict[str, Any]:
    assert page.campaign.unfinished
    result, events = page.campaign.unfinished.result, page.campaign.unfinished.events
    return {
        "result_line": review.result_line(result) if result else "",
        "events_lines": review.events_lines(page.sheet, result, events) if result and events else [],
        "answers": progress.used,
        "waiting": len(progress.waiting),
    }


def _review(page: CampaignPage, progress: Progress) -> dict[str, Any]:
    sheet, unfinished = page.sheet, page.campaign.unfinished
    assert unfinished
    return _answers(page, progress) | {
        "lapsed": review.stray_lines(sheet, unfinished) + review.lapsed_lines(unfinished, progress),
        "journal": [(step, list(lines)) for step, lines in groupby(progress.journal, lambda line: line.step)],
        "purse": purse_text(sheet.catalogue.edition, progress.sheet.purse),
    }


def _news(progress: Progress, changed: str) -> list[str]:
    """What came of the answer that was just changed, or of the latest with the app's rolls up to it."""
    used = progress.used
    if not used:
        return [line.text for line in progress.journal]
    last = used.index(progress.answered(changed) or max(used, key=lambda each: each.position))
    first = last
    while not changed and first > 0 and used[first].answer.by_app and used[first - 1].answer.by_app:
        first -= 1
    return [line.text for line in progress.journal if first < line.answers <= last + 1]


def _outgrown(page: CampaignPage, question: Question) -> Sequence[str]:
    """The latest answer that an open question had before a change made it unfit, to start from."""
    assert page.campaign.unfinished
    earlier = [answer for answer in page.campaign.unfinished.answers if answer.question == question.key]
    values = values_for(question, earlier[-1]) if earlier and not earlier[-1].by_app else ()
    return values if any(value != "0" for value in values) else ()


def _filled_in(question: Question, given: Sequence[str]) -> dict[str, Any]:
    if isinstance(question, Spread):
        values = given if len(given) == len(question.options) else [each.value for each in question.options]
        rows = zip(question.options, values, strict=True)
        return {"options": [replace(option, value=value) for option, value in rows]}
    if isinstance(question, Roll):
        chosen = [*given, *[""] * question.dice]
        return {"rows": [(*row, face) for row, face in zip(question.rows, chosen, strict=False)]}
    return {"given": given}


def render_clash(page: CampaignPage, error: ClashError) -> HttpResponse:
    """Asks which side stands. Either button sends the form again, so that the rest of it is applied."""
    own = ("csrfmiddlewaretoken", "clash", "keep")
    sent = [
        (name, value) for name, values in page.request.POST.lists() if name not in own for value in values
    ]
    return page.render("clash", 409, clashes=error.clashes, token=error.token, sent=sent)
