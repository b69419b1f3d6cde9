"""The link that lets the other player track a game on their own phone."""

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import reverse
from django.views.decorators.http import require_POST

from battles import guests
from battles.lookups import own_battle
from battles.models import Battle
from warbands.access import player_of
from warbands.access_links import one_tap_link
from warbands.commands import Command, CommandForm, parse_command
from warbands.errors import NotFoundError


def _admit(request: HttpRequest, battle: Battle) -> None:
    player = player_of(request)
    if not battle.warband.access.filter(player=player).exists():
        battle.guests.get_or_create(player=player)


@one_tap_link(_admit)
def game_link(token: str) -> Battle:
    if battle := Battle.objects.filter(guest_token=token, warband__deleted_at=None).first():
        return battle
    raise NotFoundError("This link no longer opens a game. Ask the other player for a new one.")


@require_POST
def change_link(request: HttpRequest, slug: str) -> HttpResponse:
    battle = own_battle(request, slug)
    parse_command(COMMANDS, request.POST, default="make").run(request, battle)
    return redirect(reverse("tracker", args=[slug], fragment="two-phones"))


def _make(request: HttpRequest, battle: Battle) -> None:
    guests.make_link(battle)


def _replace(request: HttpRequest, battle: Battle) -> None:
    guests.replace_link(battle)
    messages.info(request, "Replaced. Whoever used the old link needs the new one.")


def _revoke(request: HttpRequest, battle: Battle) -> None:
    guests.revoke_link(battle)
    messages.info(request, "Revoked. The other phone can no longer open this game.")


COMMANDS = {
    "make": Command(CommandForm, _make),
    "replace": Command(CommandForm, _replace),
    "revoke": Command(CommandForm, _revoke),
}
