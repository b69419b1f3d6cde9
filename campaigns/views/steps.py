"""The steps after a game: casualties and deeds, then one question at a time, then the summary."""

from functools import partial

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import reverse
from django.views.decorators.http import require_http_methods

from campaigns.dice import roll_dice
from campaigns.earlier_steps import sheet_shown
from campaigns.forms.commands import ConfirmStepsForm, DutyForm, QuestionForm
from campaigns.forms.reporting import EventsForm
from campaigns.pages import CampaignPage
from campaigns.sequence import edits
from campaigns.sequence.clashes import ClashError, Ruling
from campaigns.sequence.questions import Roll
from campaigns.sequence.replaying import replay
from campaigns.sequence.review import stray_lines
from campaigns.step_pages import answers_so_far, render_clash, render_step
from warbands.commands import Command, CommandForm, parse_command
from warbands.document import MAX_MODELS
from warbands.edits import Change
from warbands.revisions import HistoryChange, Kind
from warbands.rules import Sheet
from warbands.text import clean_line, whole_number


def _shown(page: CampaignPage) -> Sheet | None:
    """The warband as the posted page showed it, if that page was of the steps that are under way."""
    number = page.request.POST.get("revision", str(page.warband.latest.number))
    if page.campaign.unfinished is None or page.posted_game != page.campaign.game:
        return None
    if whole_number(number) == page.warband.latest.number:
        return page.sheet
    return sheet_shown(page.warband, whole_number(number) or 0)


def _ruling(page: CampaignPage) -> Ruling | None:
    posted = page.request.POST
    return Ruling(posted["clash"], posted.get("keep") != "unsaved") if "clash" in posted else None


@require_http_methods(["GET", "HEAD", "POST"])
def events(request: HttpRequest, slug: str) -> HttpResponse:
    page = CampaignPage.load(request, slug)
    shown = _shown(page) if request.method == "POST" else page.sheet
    unfinished = edits.unfinished_of(shown) if shown else None
    if not (shown and unfinished and unfinished.result):
        return _refuse_stale(page) if request.method == "POST" else page.redirect("steps")
    form = EventsForm(shown, unfinished.result, unfinished.events, request.POST or None)
    if form.is_valid():
        before, after = form.shown_events, form.events
        try:
            page.save(
                lambda sheet: edits.change_events(sheet, page.posted_game, before, after, _ruling(page))
            )
        except ClashError as error:
            return render_clash(page, error)
        return page.redirect("steps")
    # A list that has lost its last row is not rendered, and neither are its errors.
    if any(name in form.errors and not rows for name, rows in form.ticks.items()):
        messages.error(
            request, "The roster has changed since this page was rendered. Check this, and send it again."
        )
    return page.render(
        "events",
        422 if form.errors else 200,
        **answers_so_far(page),
        form=form,
        ticks=form.ticked(),
        lapsed=stray_lines(shown, unfinished),
        revision_shown=request.POST.get("revision"),
        step="Result",
    )


@require_http_methods(["GET", "HEAD", "POST"])
def steps(request: HttpRequest, slug: str) -> HttpResponse:
    page = CampaignPage.load(request, slug)
    if request.method == "POST":
        try:
            return parse_command(COMMANDS, request.POST, default="answer").run(page)
        except ClashError as error:
            return render_clash(page, error)
    unfinished = page.campaign.unfinished
    if unfinished is None:
        return page.redirect("campaign")
    if unfinished.result and unfinished.events is None:
        return page.redirect("events")
    progress, key = replay(page.sheet, unfinished), request.GET.get("change")
    if key is not None and not progress.answered(key):
        if not progress.asked(key):
            messages.info(request, "That question is not being asked at present.")
        return page.redirect("steps")
    return render_step(page, progress, key)


def _confirm(page: CampaignPage, seal: str, played: str) -> HttpResponse:
    if page.campaign.unfinished is None and played == str(page.campaign.game):
        messages.error(page.request, "Those steps were cancelled elsewhere, so nothing was applied.")
        return page.redirect("campaign")
    is_done = page.save(lambda sheet: _as_one_step(edits.confirm(sheet, seal)))
    return redirect(page.warband) if is_done else page.redirect("steps")


def _begin_duty(page: CampaignPage, errand: str) -> HttpResponse:
    if page.posted_game == page.campaign.game:
        page.save(lambda sheet: edits.begin_duty(sheet, errand))
    return page.redirect("steps")


def _cancel(page: CampaignPage) -> HttpResponse:
    if shown := _shown(page):
        page.save(lambda sheet: edits.cancel(sheet, shown))
    elif page.campaign.unfinished:
        return _refuse_stale(page)
    return page.redirect("steps")


def _answer(page: CampaignPage, question: str) -> HttpResponse:
    if (shown := _shown(page)) is None:
        return _refuse_stale(page)
    posted = page.request.POST
    values = [clean_line(posted[f"value{index}"]) for index in range(MAX_MODELS) if f"value{index}" in posted]
    if page.save(lambda sheet: edits.answer(sheet, question, values, _seen(page, shown), _ruling(page))):
        return _next_question(page, question)
    return _refuse(page, question, values, shown)


def _roll(page: CampaignPage, question: str, *, keep_going: bool = False) -> HttpResponse:
    if (shown := _shown(page)) is None:
        return _refuse_stale(page)

    def dice(roll: Roll) -> list[int]:
        return roll_dice(page.dice_owner, f"game {page.posted_game} {roll.draw}", roll.dice, roll.faces)

    roll = partial(edits.roll, keep_going=keep_going, shown=_seen(page, shown), ruling=_ruling(page))
    page.save(lambda sheet: roll(sheet, question, dice))
    return _next_question(page, question)


COMMANDS = {
    "answer": Command(QuestionForm, _answer),
    "roll": Command(QuestionForm, _roll),
    "roll-on": Command(QuestionForm, partial(_roll, keep_going=True)),
    "cancel": Command(CommandForm, _cancel),
    "confirm": Command(ConfirmStepsForm, _confirm),
    "errand": Command(DutyForm, _begin_duty),
}


def _seen(page: CampaignPage, shown: Sheet) -> Sheet | None:
    """A page that does not say which revision it showed cannot be taken to have shown any answer."""
    return shown if "revision" in page.request.POST else None


def _next_question(page: CampaignPage, answered: str) -> HttpResponse:
    query = {"after": answered} if "changing" in page.request.POST else None
    return redirect(reverse("steps", args=[page.warband.slug], query=query))


def _refuse_stale(page: CampaignPage) -> HttpResponse:
    text = "That page was of steps that have since been confirmed or cancelled, so it changed nothing."
    messages.warning(page.request, text)
    return page.redirect("steps")


def _refuse(page: CampaignPage, key: str, values: list[str], shown: Sheet) -> HttpResponse:
    """The question again, with what was typed beside the rows that it was typed for."""
    now, then = page.campaign.unfinished, edits.unfinished_of(shown)
    if not (now and then) or (question := (progress := replay(page.sheet, now)).asked(key)) is None:
        return page.redirect("steps")
    as_shown = replay(shown, then).asked(key) or question
    return render_step(page, progress, key, question.recall(values, as_shown.subjects), 422)


def _as_one_step(change: Change) -> Change:
    """A confirmation takes in its answers, so that Undo does not go back through them one by one."""
    log = (("game", f"Applied: {change.summary}"),)
    return HistoryChange(change.document, change.summary, kind=Kind.CONFIRMATION, log=log)
