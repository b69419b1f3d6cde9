"""What the tracker's templates and its script are given."""

from dataclasses import dataclass
from typing import Any

from django.utils import timezone

from armoury.edition import Edition
from armoury.links import compendium_url
from battles.advice.initiative import initiative_formulas, initiative_of
from battles.advice.morale import morale_of, reminders_for
from battles.advice.morale_formulas import check_formulas, closings_of, memory_of, turn_end_formulas
from battles.advice.score import is_beaten, stage_of
from battles.game import BY_OPPONENT, BY_WARBAND, FIRST_DOER, RESULTS, Game
from battles.late_events import changes_since_report
from battles.models import Battle
from battles.results import Status, status_of
from battles.sides import Side, Unit
from battles.versions import version_of
from compendium.reference import reference_of
from rosters.printing.glossary import glossary_of, reminders_in
from warbands.stat_blocks import Reminder, reminder_of, warband_rules

# The browser sends no more at once. It is also how many the page can undo without a connection.
BATCH = 100
# The page's script picks among these too, since a Turn may end with no connection.
_HEADINGS = {
    "regular": "Turn {turn} of {last}",
    "over": "The last Turn is over",
    "extra": "Turn {turn}, an extra Turn",
}


@dataclass(frozen=True)
class Control:
    field: str
    label: str
    value: int
    # What a screen reader adds to the label.
    owner: str


def _headings(game: Game) -> dict[str, str]:
    return _HEADINGS if game.setup.last_turn else {"regular": "Turn {turn}"}


def _endings(game: Game) -> dict[str, str]:
    """In words that are true on both players' phones."""
    ours, theirs = game.sides
    return {"won": f"{ours.name} won", "drawn": "A draw", "lost": f"{theirs.name} won"}


def _sides(game: Game, is_guest: bool) -> tuple[Side, ...]:
    """Each player's own comes first."""
    return game.sides[::-1] if is_guest else game.sides


def _history(battle: Battle, game: Game, is_guest: bool) -> list[dict[str, Any]]:
    """The steps that the page can undo, each with the counters to put back."""
    by_guests = set(battle.events.filter(is_by_guest=True).values_list("key", flat=True))
    history, after = [], memory_of(game.turns)
    for step in reversed(game.history[-BATCH:]):
        before = memory_of(step.turns)
        replaced = step.replaced | {name: value for name, value in before.items() if value != after[name]}
        history.append({"key": step.key, "replaced": replaced, "is_own": (step.key in by_guests) == is_guest})
        after = before
    return history[::-1]


def script_state(status: Status, game: Game, keys: list[str], is_guest: bool) -> dict[str, Any]:
    battle = status.battle
    return {
        "values": game.values,
        "memory": memory_of(game.turns),
        "closings": closings_of(game),
        "most": game.most,
        "cleared": game.cleared,
        "history": _history(battle, game, is_guest),
        "last": game.setup.last_turn,
        "headings": _headings(game),
        "keys": keys[-BATCH:],
        "version": version_of(battle, len(keys)),
        "read_at": timezone.now().timestamp(),
        # The page polls only while another phone may be playing.
        "is_live": bool(battle.guest_token) and not (status.outcome or status.is_discarded),
    }


def advice_context(battle: Battle, game: Game, keys: list[str], is_guest: bool) -> dict[str, Any]:
    scenario, edition, status = game.setup.scenario, game.sheet.catalogue.edition, status_of(battle)
    return {
        "battle": battle,
        "is_guest": is_guest,
        "status": status,
        "ending": _endings(game).get(status.outcome or game.tapped_outcome or ""),
        "late_changes": changes_since_report(status, game, len(keys)),
        "stage": stage_of(game),
        "game": game,
        "edition": edition,
        "scenario": scenario,
        "initiative": initiative_of(game),
        "checks": [(morale_of(game, side), reminders_for(game, side)) for side in _sides(game, is_guest)],
        "beaten": [side for side in game.sides if is_beaten(game, side)],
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
        "flags": [
            *(_control(game, unit, name, f"{label} used") for name, label in uses),
            _control(game, unit, "reserve", "In reserve"),
        ],
        "own_lines": [line for line in unit.block.kit if unit.companion and line.item == unit.companion.name],
    }


def _keywords(game: Game) -> dict[str, tuple[Reminder, Edition]]:
    """The reminder of every keyword that the page may link to, by the link's URL."""
    editions = [side.sheet.catalogue.edition for side in game.sides if side.sheet]
    return {
        compendium_url("keyword", edition, keyword.key): (reminder_of(edition, keyword), edition)
        for edition in editions
        for keyword in edition.keywords
    }


def cards_context(game: Game, is_guest: bool) -> dict[str, Any]:
    counts = {"models": "Models", "down": "Down", "out": "Out of Action", "reserve": "In reserve"}
    columns = [
        {
            "side": side,
            "points": _control(game, side, "points", "VP"),
            "states": [_control(game, side, "shaken", "Shaken"), _control(game, side, "fled", "Fled")],
            "counts": [] if side.sheet else [_control(game, side, *pair) for pair in counts.items()],
            "rows": [_row(game, unit) for unit in side.units],
            "rules": warband_rules(side.sheet) if side.sheet else [],
        }
        for side in _sides(game, is_guest)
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
                (BY_OPPONENT, game.setup.opponent if is_guest else f"The opponent: {game.setup.opponent}"),
            ],
        }
        for number, deed in enumerate(game.deeds)
    ]
    blocks = [unit.block for unit in game.units]
    glossary = glossary_of(game.sheet.catalogue.edition, blocks, reminders_in(blocks))
    return {
        "heading": _headings(game)[stage_of(game)].format(turn=game.turn, last=game.setup.last_turn),
        "formulas": {
            "checks": {side.key: check_formulas(game, side) for side in game.sides},
            "initiative": initiative_formulas(game),
            "turn_end": turn_end_formulas(game),
        },
        "endings": sorted(
            ((value, _endings(game)[name]) for value, name in RESULTS.items()), reverse=is_guest
        ),
        "keywords": _keywords(game),
        "columns": columns,
        "deeds": deeds,
        "glossary": glossary,
        "reference": reference_of(game.sheet.catalogue.edition),
    }
