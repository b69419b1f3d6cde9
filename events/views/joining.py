"""Joining a league or a tournament: read its rules, choose a warband, give a name."""

from typing import Any

from django.contrib import messages
from django.db import transaction
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_http_methods

from events.entering import begin_for, put_under_rules
from events.join_forms import BuildForm, EnterForm
from events.join_pages import render_step, welcome
from events.joining import Candidate, Entrance, candidate_of, candidates, enter_url, entrance_class
from importers.referrals import Referral
from warbands.access import editable, player_of
from warbands.edits import EditError
from warbands.packs import lend_packs, registry_of
from warbands.players import lock_players

_STALE = "Something has changed since you opened this page, so nothing was done. Read it again."


@never_cache
@require_http_methods(["GET", "HEAD", "POST"])
def choose(request: HttpRequest, slug: str, kind: str) -> HttpResponse:
    """The rules, and the three ways to a warband. Posting begins a new one."""
    entrance = entrance_class(kind).open(request, slug)
    event, edition = entrance.event, entrance.edition
    if imported := request.GET.get("imported"):
        return redirect(f"{enter_url(event, editable(request, imported))}?fresh")
    if entrance.why_closed:
        return render_step(entrance, "events/join_choose.html", 409 if request.method == "POST" else 200)
    lend_packs(request, edition)
    form = BuildForm(edition, registry_of(request), request.POST if request.method == "POST" else None)
    if form.is_valid():
        catalogue, from_starter = form.cleaned_data["faction"], form.cleaned_data["begin"] == "starter"
        warband, remark = begin_for(entrance, catalogue, player_of(request), from_starter=from_starter)
        if remark:
            messages.info(request, remark)
        return redirect(warband)
    referral = Referral(edition.path, entrance.game_size, entrance.choose_url)
    context = {"form": form, "candidates": candidates(entrance), "referral": referral}
    return render_step(entrance, "events/join_choose.html", 422 if form.errors else 200, **context)


@never_cache
@require_http_methods(["GET", "HEAD", "POST"])
def enter(request: HttpRequest, slug: str, warband_slug: str, kind: str) -> HttpResponse:
    """The last step, which shows the warband under the event's rules and asks for a name."""
    entrance, warband = entrance_class(kind).open(request, slug), editable(request, warband_slug)
    if request.method != "POST":
        return _last_step(request, candidate_of(entrance, warband))
    with transaction.atomic():
        lock_players(player_of(request).pk)
        with entrance.locked(warband):
            # Both are read again, since they may have changed before the locks were taken.
            entrance, warband = entrance.open(request, slug), editable(request, warband_slug)
            return _last_step(request, candidate_of(entrance, warband))


def _last_step(request: HttpRequest, candidate: Candidate) -> HttpResponse:
    entrance, data = candidate.entrance, request.POST if request.method == "POST" else None
    if entrance.is_seated(candidate.warband):
        return redirect(entrance.url)
    who = EnterForm(candidate, data, is_fresh="fresh" in request.GET)
    if who.is_stale and who.is_valid() and entrance.has_entered(candidate.sheet, who.cleaned_data["player"]):
        return redirect(entrance.url)
    if refusal := entrance.why_closed or candidate.refusal:
        status = 200 if data is None else 409
        return render_step(entrance, "events/join_refused.html", status, candidate=candidate, refusal=refusal)
    details = entrance.details_form(candidate.sheet, data)
    context: dict[str, Any] = entrance.details_context(details) | {
        "candidate": candidate,
        "sheet": candidate.sheet,
        "who": who,
    }
    if data is None:
        return render_step(entrance, entrance.template, **context)
    if who.is_stale:
        return render_step(entrance, entrance.template, 409, refusal=_STALE, **context)
    try:
        if response := _submit(entrance, who, details):
            return response
    except EditError as error:
        context["refusal"] = str(error)
    return render_step(entrance, entrance.template, 422, **context)


@transaction.atomic
def _submit(entrance: Entrance, who: EnterForm, details: Any) -> HttpResponse | None:
    """A refusal rolls back the copy or the move too. There is no response while a form has errors."""
    player = player_of(entrance.request)
    if "edit" in entrance.request.POST:
        return redirect(put_under_rules(who.candidate, player, as_copy=who.as_copy))
    if not all([who.is_valid(), details is None or details.is_valid()]):
        return None
    name, warband = who.cleaned_data["player"], who.candidate.warband
    # A league that plays by the book leaves no mark on a warband that already suits it.
    if who.as_copy or who.candidate.changes or entrance.event.is_worth_naming:
        warband = put_under_rules(who.candidate, player, as_copy=who.as_copy)
    return welcome(entrance, name, entrance.enter(player, name, warband, details))
