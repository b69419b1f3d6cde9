"""How near a game is to its end, and who is winning it."""

from typing import Literal

from armoury.schema.campaign import Outcome
from battles.game import BY_OPPONENT, Game
from battles.sides import US, Side


def stage_of(game: Game) -> Literal["regular", "over", "extra"]:
    """A game is over after its scenario's last Turn, unless the players carry on."""
    last = game.setup.last_turn
    if not last or game.turn <= last:
        return "regular"
    plays_on = game.turn > last + 1 or any(game.values[name] for name in ("plays-on", *game.cleared))
    return "extra" if plays_on else "over"


def deed_points(game: Game, side: Side) -> int:
    scenario = game.setup.scenario
    doers = [game.values[f"deed-{number}"] for number in range(len(game.deeds))]
    done = sum(1 for doer in doers if doer and (doer != BY_OPPONENT) == (side.key == US))
    return done * scenario.deed_points if scenario else 0


def final_points(game: Game, side: Side) -> int:
    return game.of(side, "points") + deed_points(game, side)


def is_beaten(game: Game, side: Side) -> bool:
    return bool(game.of(side, "fled")) or 0 < game.size(side) <= side.count(game.values, ["out"])


def likely_outcome(game: Game) -> Outcome:
    """A scenario may have other ways to win, so the player has the last word."""
    ours, theirs = ((not is_beaten(game, side), final_points(game, side)) for side in game.sides)
    return "won" if ours > theirs else "lost" if ours < theirs else "drawn"
