"""A model's odds, from the builder or from a game."""

from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.urls import reverse
from django.utils.cache import patch_vary_headers
from django.views.decorators.http import require_safe

from battles.attack_form import AttackForm, Enemy
from battles.lookups import playable, tracked_battle
from battles.odds_display import explain_odds
from battles.recording import game_of
from warbands.careers import call_names
from warbands.combat.fighters import Fighter, fighter_of
from warbands.errors import NotFoundError


@require_safe
def model_odds(request: HttpRequest, slug: str, model_id: int) -> HttpResponse:
    _, sheet = playable(request, slug)
    model = next((model for model in sheet.all_models if model.id == model_id), None)
    if model is None:
        raise NotFoundError("That model is no longer in the warband.")
    attacker = fighter_of(model.loadout)
    form = AttackForm(attacker, {}, request.GET, usual=request.session.get("target", ""))
    back = (reverse("builder", args=[slug], query={"model": model_id}), sheet.name)
    return _render(request, call_names(sheet).get(model_id, model.name), attacker, form, back)


@require_safe
def unit_odds(request: HttpRequest, slug: str, key: str) -> HttpResponse:
    battle, _ = tracked_battle(request, slug)
    game, _ = game_of(battle)
    unit = next((unit for unit in game.units if unit.key == key and not unit.companion), None)
    if unit is None:
        raise NotFoundError("That model is not in this game.")
    own, other = game.sides if unit.side == game.sides[0].key else game.sides[::-1]
    figures = game.figures
    enemies = {
        each.key: Enemy(
            each.name,
            each.fighter,
            [figures.target_down] * game.of(each, "down"),
            bool(game.of(each, "survived")),
        )
        for each in other.units
        if not (each.companion or game.of(each, "out") or game.of(each, "reserve"))
    }
    # A model stands up as it is Activated, so it attacks while Down only if the player says so.
    form = AttackForm(
        unit.fighter, enemies, request.GET, circumstances=[figures.shaken] * game.of(own, "shaken")
    )
    back = (reverse("tracker", args=[slug], fragment=key), "The game")
    if_still_down = figures.attacker_down * game.of(unit, "down")
    return _render(request, unit.name, unit.fighter, form, back, if_still_down=if_still_down)


def _render(
    request: HttpRequest, name: str, attacker: Fighter, form: AttackForm, back: tuple[str, str], **more: str
) -> HttpResponse:
    context: dict[str, Any] = {
        "name": name,
        "edition": attacker.edition,
        "form": form,
        "back": back,
        **more,
        "attacks": [explain_odds(each) for each in form.engagements()] if form.is_valid() else [],
    }
    template = "battles/odds.html#odds" if getattr(request, "htmx", False) else "battles/odds.html"
    response = render(request, template, context, status=422 if form.errors else 200)
    patch_vary_headers(response, ["HX-Request"])
    return response
