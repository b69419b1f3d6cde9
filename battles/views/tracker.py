"""The tracker. Its page is rendered once, cards and all; after that only counters and advice travel."""

from secrets import token_hex

from django.contrib import messages
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import redirect, render
from django.template.loader import render_to_string
from django.views.decorators.http import require_http_methods

from battles.game import Game
from battles.late_events import notify_of_late_events
from battles.lookups import own_battle
from battles.recording import game_of, record
from battles.tracker_page import BATCH, advice_context, cards_context, script_state

_ADVICE = ("initiative", "morale", "prompt")


@require_http_methods(["GET", "HEAD", "POST"])
def tracker(request: HttpRequest, slug: str) -> HttpResponse:
    battle = own_battle(request, slug)
    if request.method != "POST":
        game, keys = game_of(battle)
        context = advice_context(battle, game, keys) | cards_context(game)
        context |= {"state": script_state(game, keys), "key": token_hex(10)}
        response = render(request, "battles/tracker.html", context)
        response["Cache-Control"] = "no-store"
        return response
    events = list(zip(request.POST.getlist("key"), request.POST.getlist("do"), strict=False))
    game, keys, refusal = record(battle, events[:BATCH])
    context = advice_context(battle, game, keys)
    if events and context["late_changes"]:
        notify_of_late_events(battle)
    if request.accepts("text/html"):
        if refusal:
            messages.error(request, refusal)
        return redirect(f"{battle.get_absolute_url()}#{_anchor(game, request.POST.get('do', ''))}")
    parts = {name: render_to_string(f"battles/{name}.html", context) for name in _ADVICE}
    # A page that has been open since version 0.1.0 fails on any advice that it has no place for.
    recount = render_to_string("battles/recount.html", context)
    return JsonResponse(script_state(game, keys) | {"advice": parts, "recount": recount, "refusal": refusal})


def _anchor(game: Game, command: str) -> str:
    """Where on the page the command's button is, for a browser with no script to go back to."""
    name = command.partition(":")[0]
    return name.partition(".")[0] if name in game.most else "morale" if command.startswith("turn-") else ""
