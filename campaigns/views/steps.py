"""The steps after a game: casualties and deeds, then one question at a time, then the summary."""

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import reverse
from django.views.decorators.http import require_http_methods

from campaigns.dice import roll_dice
from campaigns.earlier_steps import sheet_shown
from campaigns.forms.reporting import EventsForm
from campaigns.sequence import edits
from campaigns.sequence.clashes import ClashError, Ruling
from campaigns.sequence.questions import Roll
from campaigns.sequence.review import stray_lines
from campaigns.sequence.script import replay
from campaigns.views.lookups import STEPS, Page
from campaigns.views.step_pages import answers_so_far, draw_clash, draw_step
from warbands.document import MAX_MODELS
from warbands.edits import Change
from warbands.revisions import HistoryChange, Kind
from warbands.rules import Sheet
from warbands.text import clean_line, whole_number

_OTHER_STEPS = "That page was of steps that have since been confirmed or cancelled, so it changed nothing."


def _shown(page: Page) -> Sheet | None:
    """The warband as the posted page showed it, if that page was of the steps that are under way."""
    number = page.request.POST.get("revision", str(page.warband.latest.number))
    if page.campaign.unfinished is None or page.game_meant != page.campaign.game:
        return None
    if whole_number(number) == page.warband.latest.number:
        return page.sheet
    return sheet_shown(page.warband, whole_number(number) or 0)


def _ruling(page: Page) -> Ruling | None:
    posted = page.request.POST
    return Ruling(posted["clash"], posted.get("keep") != "unsaved") if "clash" in posted else None


@require_http_methods(["GET", "HEAD", "POST"])
def events(request: HttpRequest, slug: str) -> HttpResponse:
    page = Page.of(request, slug)
    shown = _shown(page) if request.method == "POST" else page.sheet
    unfinished = edits.unfinished_of(shown) if shown else None
    if not (shown and unfinished and unfinished.result):
        if request.method == "POST":
            messages.warning(request, _OTHER_STEPS)
        return page.go("steps")
    form = EventsForm(shown, unfinished.result, unfinished.events, request.POST or None)
    if form.is_valid():
        before, after = form.shown_events, form.events
        try:
            page.save(lambda sheet: edits.change_events(sheet, page.game_meant, before, after, _ruling(page)))
        except ClashError as error:
            return draw_clash(page, error)
        return page.go("steps")
    # A list that has lost its last row is not drawn, and neither are its errors.
    if any(name in form.errors and not rows for name, rows in form.ticks.items()):
        messages.error(
            request, "The roster has changed since this page was drawn. Check this, and send it again."
        )
    return page.draw(
        "events",
        422 if form.errors else 200,
        **answers_so_far(page),
        form=form,
        ticks=form.ticked(),
        lapsed=stray_lines(shown, unfinished),
        revision_shown=request.POST.get("revision"),
        steps=STEPS,
        step="Result",
    )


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
    progress, key = replay(page.sheet, unfinished), request.GET.get("change")
    if key is not None and not progress.answered(key):
        if not progress.asked(key):
            messages.info(request, "That question is not being asked at present.")
        return page.go("steps")
    return draw_step(page, progress, key)


def _act(page: Page) -> HttpResponse:
    posted, campaign = page.request.POST, page.campaign
    command = posted.get("do", "answer")
    if command == "confirm":
        if campaign.unfinished is None and posted.get("played") == str(campaign.game):
            messages.error(page.request, "Those steps were cancelled elsewhere, so nothing was applied.")
            return page.go("campaign")
        is_done = page.save(lambda sheet: _as_one_step(edits.confirm(sheet, posted.get("seal", ""))))
        return redirect(page.warband) if is_done else page.go("steps")
    if command == "errand":
        if page.game_meant == campaign.game:
            page.save(lambda sheet: edits.begin_errand(sheet, posted.get("errand", "")))
    elif (shown := _shown(page)) is None:
        if command != "cancel" or campaign.unfinished:
            messages.warning(page.request, _OTHER_STEPS)
    elif command == "cancel":
        page.save(lambda sheet: edits.cancel(sheet, shown))
    elif command in ("answer", "roll", "roll-on"):
        try:
            return _answer(page, command, shown)
        except ClashError as error:
            return draw_clash(page, error)
    return page.go("steps")


def _answer(page: Page, command: str, shown: Sheet) -> HttpResponse:
    posted, game, ruling = page.request.POST, page.campaign.game, _ruling(page)
    key = posted.get("question", "")
    values = [clean_line(posted[f"value{index}"]) for index in range(MAX_MODELS) if f"value{index}" in posted]
    # A page that does not say which revision it showed cannot be taken to have shown any answer.
    seen = shown if "revision" in posted else None

    def dice(roll: Roll) -> list[int]:
        return roll_dice(page.dice_owner, f"game {game} {roll.draw}", roll.dice, roll.faces)

    if command != "answer":
        goes_on = command == "roll-on"
        page.save(lambda sheet: edits.roll(sheet, key, dice, keep_going=goes_on, shown=seen, ruling=ruling))
    elif not page.save(lambda sheet: edits.answer(sheet, key, values, seen, ruling)):
        return _refuse(page, key, values, shown)
    url = reverse("steps", args=[page.warband.slug], query={"after": key} if "changing" in posted else None)
    return redirect(url)


def _refuse(page: Page, key: str, values: list[str], shown: Sheet) -> HttpResponse:
    """The question again, with what was typed beside the rows that it was typed for."""
    now, then = page.campaign.unfinished, edits.unfinished_of(shown)
    if not (now and then) or (question := (progress := replay(page.sheet, now)).asked(key)) is None:
        return page.go("steps")
    as_shown = replay(shown, then).asked(key) or question
    return draw_step(page, progress, key, question.recall(values, as_shown.subjects), 422)


def _as_one_step(change: Change) -> Change:
    """A confirmation takes in its answers, so that Undo does not go back through them one by one."""
    log = (("game", f"Applied: {change.summary}"),)
    return HistoryChange(change.document, change.summary, kind=Kind.CONFIRMATION, log=log)
