"""The tracker. Its page is drawn once, cards and all; after that only counters and advice travel."""

from dataclasses import dataclass
from secrets import token_hex
from typing import Any

from django.contrib import messages
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import redirect, render
from django.template.loader import render_to_string
from django.views.decorators.http import require_http_methods

from battles import advice
from battles.game import BY_OPPONENT, BY_WARBAND, FIRST_DOER, Game
from battles.recording import game_of, record
from battles.sides import Side, Unit
from battles.views.opening import own_battle
from compendium.reference import reference_of
from rosters.printing.glossary import glossary_of, reminders_in
from warbands.blocks import warband_rules

# The browser sends no more at once. It is also how many the page can undo without a connection.
_BATCH = 100
_ADVICE = ("initiative", "morale", "prompt")


@dataclass(frozen=True)
class Control:
    field: str
    label: str
    value: int
    # What a screen reader adds to the label.
    owner: str


@require_http_methods(["GET", "HEAD", "POST"])
def tracker(request: HttpRequest, slug: str) -> HttpResponse:
    battle = own_battle(request, slug)
    if request.method != "POST":
        game, keys = game_of(battle)
        context = (
            _advice(game)
            | _page(game)
            | {"battle": battle, "state": _state(game, keys), "key": token_hex(10)}
        )
        response = render(request, "battles/tracker.html", context)
        response["Cache-Control"] = "no-store"
        return response
    taps = list(zip(request.POST.getlist("key"), request.POST.getlist("do"), strict=False))
    game, keys, refusal = record(battle, taps[:_BATCH])
    if request.accepts("text/html"):
        if refusal:
            messages.error(request, refusal)
        subject = request.POST.get("do", "").partition(":")[0].partition(".")[0]
        is_known = game.understands(request.POST.get("do", ""))
        return redirect(f"{battle.get_absolute_url()}#{subject if is_known else ''}")
    context = _advice(game)
    parts = {name: render_to_string(f"battles/{name}.html", context) for name in _ADVICE}
    return JsonResponse(_state(game, keys) | {"advice": parts, "refusal": refusal})


def _state(game: Game, keys: list[str]) -> dict[str, Any]:
    return {
        "values": game.values,
        "most": game.most,
        "cleared": game.cleared,
        "history": game.history[-_BATCH:],
        "keys": keys[-_BATCH:],
    }


def _advice(game: Game) -> dict[str, Any]:
    scenario, edition = game.setup.scenario, game.sheet.catalogue.edition
    return {
        "game": game,
        "edition": edition,
        "scenario": scenario,
        "initiative": advice.initiative_of(game),
        "checks": [advice.morale_of(game, side) for side in game.sides],
        "beaten": [side for side in game.sides if advice.is_beaten(game, side)],
        "skipped": advice.skipped_checks(game),
        "is_last_turn": bool(scenario and 0 < scenario.turns == game.values["turn"]),
        "is_over": bool(scenario and 0 < scenario.turns < game.values["turn"]),
        "sources": {
            "initiative": edition.short_source(game.figures.initiative),
            "morale": edition.short_source(game.figures.morale_checks),
        },
    }


def _control(game: Game, holder: Side | Unit, name: str, label: str) -> Control:
    return Control(f"{holder.key}.{name}", label, game.of(holder, name), holder.name)


def _gist(unit: Unit) -> str:
    columns, block = unit.fighter.edition.ruleset.characteristics, unit.block
    values = [value for column, value in zip(columns, block.short_profile, strict=True) if column.on_card]
    return " · ".join(filter(None, [*values, ", ".join(line.item for line in block.weapons)]))


def _row(game: Game, unit: Unit) -> dict[str, Any]:
    markers = [_control(game, unit, marker.key, marker.name) for marker in game.figures.markers]
    uses = [("survived", unit.survival)] if unit.survival else []
    uses += [(f"used-{copy}", piece.name) for copy, piece in unit.consumables]
    return {
        "unit": unit,
        "gist": "" if unit.companion else _gist(unit),
        "activated": _control(game, unit, "activated", "Activated"),
        "down": _control(game, unit, "down", "Down"),
        "out": _control(game, unit, "out", "Out"),
        "marker": markers and markers[0],
        "other_markers": markers[1:],
        "uses": [_control(game, unit, name, f"{label} used") for name, label in uses],
        "own_lines": [line for line in unit.block.kit if unit.companion and line.item == unit.companion.name],
    }


def _page(game: Game) -> dict[str, Any]:
    counts = {"models": "Models", "down": "Down", "out": "Out of Action"}
    columns = [
        {
            "side": side,
            "points": _control(game, side, "points", "VP"),
            "states": [_control(game, side, "shaken", "Shaken"), _control(game, side, "fled", "Fled")],
            "counts": [] if side.sheet else [_control(game, side, *pair) for pair in counts.items()],
            "rows": [_row(game, unit) for unit in side.units],
            "rules": warband_rules(side.sheet) if side.sheet else [],
        }
        for side in game.sides
    ]
    models = [(FIRST_DOER + index, unit.name) for index, unit in enumerate(game.sides[0].units)]
    deeds = [
        {
            "deed": deed,
            "field": f"deed-{number}",
            "value": game.values[f"deed-{number}"],
            "doers": [
                (0, "Not done"),
                *(models if deed.by == "model" else [(BY_WARBAND, game.sides[0].name)]),
                (BY_OPPONENT, f"The opponent: {game.setup.opponent}"),
            ],
        }
        for number, deed in enumerate(game.deeds)
    ]
    blocks = [unit.block for unit in game.units]
    glossary = glossary_of(game.sheet.catalogue.edition, blocks, reminders_in(blocks))
    return {
        "columns": columns,
        "deeds": deeds,
        "glossary": glossary,
        "reference": reference_of(game.sheet.catalogue.edition),
    }
