"""The steps after a game: casualties and deeds, then one question at a time, then the summary."""

from dataclasses import replace
from itertools import groupby
from typing import Any

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.views.decorators.http import require_http_methods

from campaigns.dice import roll_dice
from campaigns.forms.reporting import EventsForm
from campaigns.sequence import edits
from campaigns.sequence.questions import Roll, Spread
from campaigns.sequence.script import Progress, replay
from campaigns.views.opening import STEPS, Page
from campaigns.views.undoing import as_one_step
from warbands.careers import purse_text
from warbands.comparison import compare
from warbands.document import MAX_MODELS
from warbands.text import clean_line


@require_http_methods(["GET", "HEAD", "POST"])
def events(request: HttpRequest, slug: str) -> HttpResponse:
    page = Page.of(request, slug)
    unfinished = page.campaign.unfinished
    is_stale = request.method == "POST" and page.game_meant != page.campaign.game
    if is_stale or not (unfinished and unfinished.result):
        return page.go("steps")
    form = EventsForm(page.sheet, unfinished.result, unfinished.events, request.POST or None)
    if form.is_valid():
        page.save(lambda sheet: edits.report_events(sheet, page.game_meant, form.events))
        return page.go("steps")
    # A list that has lost its last row is not drawn, and neither are its errors.
    if any(name in form.errors and not rows for name, rows in form.ticks.items()):
        messages.error(
            request, "The roster has changed since this page was drawn. Check this, and send it again."
        )
    status = 422 if form.errors else 200
    return page.draw("events", status, form=form, ticks=form.ticked(), steps=STEPS, step="Result")


@require_http_methods(["GET", "HEAD", "POST"])
def steps(request: HttpRequest, slug: str) -> HttpResponse:
    page = Page.of(request, slug)
    if request.method == "POST":
        return _act(page)
    unfinished = page.campaign.unfinished
    if unfinished is None:
        return page.go("campaign")
    if unfinished.result and unfinished.events is None:
        return page.go("events")
    return _draw(page, replay(page.sheet, unfinished))


def _act(page: Page) -> HttpResponse:
    posted, campaign = page.request.POST, page.campaign
    key, command = posted.get("question", ""), posted.get("do", "answer")

    def dice(roll: Roll) -> list[int]:
        return roll_dice(page.dice_owner, f"game {campaign.game} {roll.key}", roll.dice, roll.faces)

    if command == "confirm":
        is_done = page.save(
            lambda sheet: as_one_step(page, edits.confirm(sheet, posted.get("seal", "")), sheet)
        )
        return redirect(page.warband) if is_done else page.go("steps")
    if page.game_meant != campaign.game:
        return page.go("steps")
    if command == "errand":
        page.save(lambda sheet: edits.begin_errand(sheet, posted.get("errand", "")))
    elif command in ("roll", "roll-on"):
        page.save(lambda sheet: edits.roll(sheet, key, dice, keep_going=command == "roll-on"))
    elif command == "back":
        page.save(lambda sheet: edits.take_back(sheet, posted.get("last", "")))
    elif command == "cancel":
        page.save(edits.cancel)
    elif not page.save(lambda sheet: edits.answer(sheet, key, _values(page))) and campaign.unfinished:
        return _draw(page, replay(page.sheet, campaign.unfinished), 422)
    return page.go("steps")


def _values(page: Page) -> list[str]:
    posted = page.request.POST
    return [clean_line(posted[f"value{index}"]) for index in range(MAX_MODELS) if f"value{index}" in posted]


def _draw(page: Page, progress: Progress, status: int = 200) -> HttpResponse:
    question, used, edition = progress.question, progress.used, page.sheet.catalogue.edition
    # What came of the last tap: the last answer, and the app's rolls that ran up to it.
    since = len(used) - 1
    while since > 0 and used[since][1].by_app and used[since - 1][1].by_app:
        since -= 1
    context: dict[str, Any] = {
        "question": question,
        "last": used[-1][0].key if used else "",
        "news": [line.text for line in progress.journal if line.answers > since],
        "journal": [(step, list(lines)) for step, lines in groupby(progress.journal, lambda line: line.step)],
        "steps": STEPS,
        "step": next(
            (name for name, parts in STEPS.items() if question and progress.step in parts), "Summary"
        ),
        "purse": purse_text(edition, progress.sheet.purse),
        "given": _values(page),
    }
    if isinstance(question, Spread):  # a refused answer is shown again, to be mended
        typed = _values(page) or [option.value for option in question.options]
        context["options"] = [
            replace(option, value=value) for option, value in zip(question.options, typed, strict=False)
        ]
    if question is None:
        comparison = compare(page.sheet, progress.sheet)
        context |= {
            "comparison": replace(comparison, mended_problems=[]),
            "seal": edits.seal_of(page.sheet),
            "next_step": progress.sheet.document.campaign and progress.sheet.document.campaign.open_step,
        }
    return page.draw("question" if question else "summary", status, **context)
