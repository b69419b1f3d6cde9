"""The tracker. Its page is rendered once, cards and all; after that only counters and advice travel."""

from secrets import token_hex
from typing import Any

from django.contrib import messages
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import redirect, render
from django.template.loader import render_to_string
from django.urls import reverse
from django.views.decorators.http import require_http_methods, require_safe

from battles.game import Game
from battles.late_events import notify_of_late_events
from battles.lookups import tracked_battle
from battles.models import Battle
from battles.recording import game_of, record
from battles.tracker_page import BATCH, advice_context, cards_context, script_state
from battles.versions import current_version
from battles.views.end import finish_as_tapped
from campaigns.leagues.locks import locked_warband
from warbands.access import player_id
from warbands.links import link_to

_ADVICE = ("initiative", "morale", "prompt")


@require_http_methods(["GET", "HEAD", "POST"])
def tracker(request: HttpRequest, slug: str) -> HttpResponse:
    battle, is_guest = tracked_battle(request, slug)
    if request.method != "POST":
        return _page(request, battle, is_guest)
    events = list(zip(request.POST.getlist("key"), request.POST.getlist("do"), strict=False))[:BATCH]
    if not is_guest and any(command.startswith("result:") for _, command in events):
        game, keys, refusal = _record_ending(request, battle, events)
        battle, is_guest = tracked_battle(request, slug)
    else:
        game, keys, refusal = record(battle, events, is_by_guest=is_guest)
    context = advice_context(battle, game, keys, is_guest)
    if events and context["late_changes"]:
        notify_of_late_events(battle)
    if request.accepts("text/html"):
        if refusal:
            messages.error(request, refusal)
        return redirect(f"{battle.get_absolute_url()}#{_anchor(game, request.POST.get('do', ''))}")
    state = script_state(context["status"], game, keys, is_guest)
    return JsonResponse(state | _advice(context) | {"refusal": refusal})


@require_safe
def changes(request: HttpRequest, slug: str) -> HttpResponse:
    """Two phones ask this every few seconds, so the game is replayed only if it has changed."""
    if request.GET.get("seen", "") == current_version(slug, player_id(request)):
        response = HttpResponse(status=204)
    else:
        battle, is_guest = tracked_battle(request, slug)
        game, keys = game_of(battle)
        context = advice_context(battle, game, keys, is_guest)
        response = JsonResponse(script_state(context["status"], game, keys, is_guest) | _advice(context))
    response["Cache-Control"] = "no-store"
    return response


def _page(request: HttpRequest, battle: Battle, is_guest: bool) -> HttpResponse:
    game, keys = game_of(battle)
    context = advice_context(battle, game, keys, is_guest) | cards_context(game, is_guest)
    state = script_state(context["status"], game, keys, is_guest)
    last_key = next((step["key"] for step in reversed(state["history"]) if step["is_own"]), "")
    context |= {"state": state, "key": token_hex(10), "last_key": last_key}
    if battle.guest_token and not is_guest:
        context["guest_link"] = link_to(request, reverse("game-link", args=[battle.guest_token]))
    response = render(request, "battles/tracker.html", context)
    response["Cache-Control"] = "no-store"
    return response


def _record_ending(
    request: HttpRequest, battle: Battle, events: list[tuple[str, str]]
) -> tuple[Game, list[str], str]:
    """Only the owner's own, new event ends the game: not one that is resent, undone or a guest's."""
    with locked_warband(battle.warband):
        known = set(battle.events.values_list("key", flat=True))
        game, keys, refusal = record(battle, events)
        added = set(keys) - known
        commands = {command for key, command in events if key in added}
        if game.tapped_outcome and f"result:{game.values['result']}" in commands:
            finish_as_tapped(request, battle, game.tapped_outcome)
    return game, keys, refusal


def _advice(context: dict[str, Any]) -> dict[str, Any]:
    parts = {name: render_to_string(f"battles/{name}.html", context) for name in _ADVICE}
    # A page that has been open since version 0.1.0 fails on any advice that it has no place for.
    return {"advice": parts, "recount": render_to_string("battles/recount.html", context)}


def _anchor(game: Game, command: str) -> str:
    """Where on the page the command's button is, for a browser with no script to go back to."""
    name = command.partition(":")[0]
    return name.partition(".")[0] if name in game.most else "morale" if command.startswith("turn-") else ""
