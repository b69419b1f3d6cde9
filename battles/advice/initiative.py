"""Who has the Initiative, and what it was counted from."""

from dataclasses import dataclass

from battles.advice.formulas import Formula, any_of, below, least, none_of, product, total
from battles.game import Game
from battles.sides import Side, Unit

# What a counter says when it rises, and when it falls.
_NEWS = {
    "out": ("Out of Action", "no longer Out of Action"),
    "down": ("Down", "no longer Down"),
    "reserve": ("in reserve", "out of reserve"),
}


@dataclass(frozen=True)
class Recount:
    """Something that was marked in this Turn, which the player can place before its start or after."""

    name: str
    news: str
    is_counted: bool
    # The event that places it on the other side of the Turn's start.
    to_move: str


@dataclass(frozen=True)
class Initiative:
    # Nobody, if the sides roll off or the opponent's size is not known.
    holder: Side | None
    # The smaller first, as the holder is named first.
    counts: tuple[int, ...]
    is_known: bool
    recounts: list[Recount]


def initiative_of(game: Game) -> Initiative:
    """From the models that each side had on the battlefield when the Turn began."""
    absences = _absences(game)
    ours, theirs = (
        max(0, game.size(side) - side.count(game.turns[-1].opening, absences)) for side in game.sides
    )
    is_known = game.size(game.sides[1]) > 0
    holder = game.sides[theirs < ours] if is_known and ours != theirs else None
    holders: list[Side | Unit] = []
    for side in game.sides:
        holders += side.models if side.sheet else [side]
    recounts = [each for one in holders for kind in absences for each in _recounts(game, one, kind)]
    return Initiative(holder, tuple(sorted((ours, theirs))), is_known, recounts)


def initiative_formulas(game: Game) -> dict[str, Formula]:
    """For a tracker with no connection, which counts the models as the last Turn ended."""
    ours, theirs = (_present(game, side) for side in game.sides)
    is_ours, is_theirs, opponent = below(ours, theirs), below(theirs, ours), game.sides[1]
    return {
        "is_known": any_of(game.size(opponent) if opponent.sheet else f"{opponent.key}.models"),
        "is_ours": is_ours,
        "is_theirs": is_theirs,
        "is_tied": none_of(is_ours, is_theirs),
        "fewer": least(ours, theirs),
        "more": total(ours, theirs, product(-1, least(ours, theirs))),
    }


def _absences(game: Game) -> list[str]:
    return [kind for kind in _NEWS if kind != "down" or not game.figures.initiative.counts_down]


def _present(game: Game, side: Side) -> Formula:
    kinds = _absences(game)
    if side.sheet:
        return total(*(none_of(*(f"{unit.key}.{kind}" for kind in kinds)) for unit in side.models))
    models, absent = f"{side.key}.models", total(*(f"{side.key}.{kind}" for kind in kinds))
    return total(models, product(-1, least(absent, models)))


def _recounts(game: Game, holder: Side | Unit, kind: str) -> list[Recount]:
    name = f"{holder.key}.{kind}"
    earlier = game.turns[-2].closing[name] if game.turn > 1 else 0
    opening, found = game.turns[-1].opening[name], []
    for rise, is_counted in ((opening - earlier, True), (game.values[name] - opening, False)):
        if rise:
            news = _NEWS[kind][rise < 0]
            # An opponent with no cards is counted in numbers, which move one model at a time.
            one = 1 if rise > 0 else -1
            found.append(
                Recount(
                    name=holder.name,
                    news=f"{abs(rise)} {news}" if isinstance(holder, Side) else news,
                    is_counted=is_counted,
                    to_move=f"opening {name}:{opening - one if is_counted else opening + one}",
                )
            )
    return found
