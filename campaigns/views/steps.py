"""The steps after a game: two forms, then one question at a time, then the summary."""

from dataclasses import replace
from itertools import groupby
from typing import Any

from django.contrib import messages
from django.db import transaction
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.views.decorators.http import require_http_methods

from campaigns.dice import roll_dice
from campaigns.forms.reporting import EventsForm, ResultForm
from campaigns.leagues import games
from campaigns.leagues.board import opponents_in
from campaigns.models import Side
from campaigns.sequence import edits
from campaigns.sequence.questions import Roll, Spread
from campaigns.sequence.script import Progress, replay
from campaigns.views.opening import Page
from warbands.careers import purse_text
from warbands.comparison import compare
from warbands.document import MAX_MODELS, Events, Result
from warbands.edits import Change
from warbands.revisions import Rewind, earlier_states
from warbands.rules import Sheet
from warbands.text import clean_line, whole_number

# The headings of the steps, and the parts of the sequence that each covers.
_STEPS = {
    "Result": ("Result",),
    "Trauma": ("Trauma",),
    "Experience": ("Promotions", "Experience"),
    "Explore": ("Reinforcements", "Exploration"),
    "Summary": (),
}


def _game_meant(request: HttpRequest) -> int:
    return whole_number(request.POST.get("game", "")) or 0


def _is_past_reporting(page: Page) -> bool:
    """Whether a new report would wipe rolls and choices. If so, the player is told."""
    unfinished = page.campaign.unfinished
    if not (unfinished and unfinished.answers and replay(page.sheet, unfinished).used):
        return False
    messages.warning(
        page.request,
        f"Finish the steps after game {page.campaign.game} first. "
        "To change what you reported, go Back over your answers, or cancel them all.",
    )
    return True


@require_http_methods(["GET", "HEAD", "POST"])
def result(request: HttpRequest, slug: str) -> HttpResponse:
    page = Page.of(request, slug)
    campaign, seat = page.campaign, page.seat
    if campaign.unfinished and not campaign.unfinished.result:
        return page.go("steps")
    if request.method == "POST" and _game_meant(request) != campaign.game:
        return page.go("campaign")
    if _is_past_reporting(page):
        return page.go("steps")
    owed = games.owed_sides(seat, campaign) if seat else []
    if side := next((side for side in owed if side.game.key == request.POST.get("take")), None):
        with transaction.atomic():
            games.give_word(side, Side.Word.CONFIRMED)
            return _report(page, games.result_for(side))
    if request.POST.get("take"):
        messages.error(request, games.GONE)
        return page.go("result")
    earlier = campaign.unfinished.result if campaign.unfinished else None
    seats = opponents_in(seat.league, besides=seat) if seat else {}
    form = ResultForm(
        page.rules, seats, request.POST or None, game=campaign.game, length=page.length, earlier=earlier
    )
    if not form.is_valid():
        owed = [side for side in owed if side.game.key != games.begun_key(campaign)]
        return page.draw(
            "result", 422 if form.errors else 200, form=form, owed=owed, steps=_STEPS, step="Result"
        )
    return report_game(page, form.result)


@transaction.atomic
def report_game(page: Page, result: Result, events: Events | None = None) -> HttpResponse:
    """Begins the steps after a game. `events` are a draft of the next form, which the player then checks."""
    if _is_past_reporting(page):
        return page.go("steps")
    if seat := page.seat:
        result = games.report(seat, page.sheet.name, page.campaign, result, page.rules.figures)
        if side := seat.sides.filter(game__key=result.reference, word=Side.Word.DISPUTED).first():
            messages.warning(
                page.request,
                f"That disputes a game on the board: {side.game}. The organiser can settle it. "
                "If you meant a later game, go Back and do the steps for this one first.",
            )
    return _report(page, result, events)


def _report(page: Page, result: Result, events: Events | None = None) -> HttpResponse:
    game = page.campaign.game
    if page.save(lambda sheet: edits.report_result(sheet, game, result)):
        if events:
            page.save(lambda sheet: edits.report_events(sheet, game, events))
        return page.go("events")
    transaction.set_rollback(True)
    return page.go("campaign")


@require_http_methods(["GET", "HEAD", "POST"])
def events(request: HttpRequest, slug: str) -> HttpResponse:
    page = Page.of(request, slug)
    unfinished = page.campaign.unfinished
    is_stale = request.method == "POST" and _game_meant(request) != page.campaign.game
    if is_stale or not (unfinished and unfinished.result) or _is_past_reporting(page):
        return page.go("steps")
    form = EventsForm(page.sheet, unfinished.result, unfinished.events, request.POST or None)
    if form.is_valid():
        page.save(lambda sheet: edits.report_events(sheet, _game_meant(request), form.events))
        return page.go("steps")
    # A list that has lost its last row is not drawn, and neither are its errors.
    if any(name in form.errors and not rows for name, rows in form.ticks.items()):
        messages.error(
            request, "The roster has changed since this page was drawn. Check this, and send it again."
        )
    status = 422 if form.errors else 200
    return page.draw("events", status, form=form, ticks=form.ticked(), steps=_STEPS, step="Result")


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
            lambda sheet: _as_one_step(page, edits.confirm(sheet, posted.get("seal", "")), sheet)
        )
        return redirect(page.warband) if is_done else page.go("steps")
    if _game_meant(page.request) != campaign.game:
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


def _as_one_step(page: Page, change: Change, sheet: Sheet) -> Change:
    """Undo passes over the answers, to the warband as it was before the first."""
    if change.document == sheet.document:
        return change
    states = earlier_states(page.warband)
    before = next(
        (each for each in states if not (each.document.campaign and each.document.campaign.unfinished)), None
    )
    log = (("game", f"Applied: {change.summary}"),)
    return Rewind(
        change.document,
        change.summary,
        None,
        before.number if before else page.warband.latest.number,
        log=log,
    )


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
        "steps": _STEPS,
        "step": next(
            (name for name, parts in _STEPS.items() if question and progress.step in parts), "Summary"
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
