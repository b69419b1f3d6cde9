"""What a game remembers of each Turn, and which Turn a change belongs to."""

from dataclasses import dataclass, replace
from datetime import datetime, timedelta

Counters = dict[str, int]

# The counters that take a model out of the count for the Initiative.
ABSENCES = ("out", "down", "reserve")
# How long after End the Turn a player who marks no Activations is taken to be correcting that Turn.
_TIME_TO_CORRECT = timedelta(minutes=2)


@dataclass(frozen=True)
class Turn:
    # The counters as the Turn began, and as it ended. The Turn in play has no closing yet.
    opening: Counters
    closing: Counters
    began: datetime | None = None


def kind_of(name: str) -> str:
    """Of "us-3.down", it is "down"."""
    return name.rpartition(".")[2]


def has_activations(counters: Counters) -> bool:
    return any(value and name.endswith(".activated") for name, value in counters.items())


def with_opening(turns: tuple[Turn, ...], changes: Counters) -> tuple[Turn, ...]:
    """Changes how the Turn in play began."""
    return (*turns[:-1], replace(turns[-1], opening=turns[-1].opening | changes)) if changes else turns


def _is_under_way(turns: tuple[Turn, ...], counters: Counters, at: datetime | None) -> bool:
    """An Activation shows it. For players who marked none in the last Turn, only the clock can."""
    began = turns[-1].began
    is_late = bool(at and began and at - began > _TIME_TO_CORRECT)
    return has_activations(counters) or (is_late and not has_activations(turns[-2].closing))


def corrections(
    turns: tuple[Turn, ...], before: Counters, changes: Counters, last: Counters, at: datetime | None
) -> Counters:
    """What an event says about how the Turn began. `last` is what the event before it replaced.

    Until a Turn is under way nothing has happened in it, so a casualty is the last Turn's.
    """
    opening, is_first, found = turns[-1].opening, len(turns) == 1, {}
    for name, value in changes.items():
        kind, rise = kind_of(name), value - before[name]
        if kind == "activated":
            # A model whose Down is cleared just before it is Activated has stood up.
            down = name.replace(".activated", ".down")
            if value and last.get(down) and not is_first and not has_activations(before):
                found[down] = turns[-2].closing[down]
        elif kind == "out" and value < opening[name]:
            # Nobody comes back from Out of Action, so this mends a mistake whenever it is sent.
            found[name] = value
        elif kind in ABSENCES and not _is_under_way(turns, before, at):
            # Reserves arrive once the Initiative is settled, and nobody falls before the first Turn.
            is_correction = (is_first or rise > 0) if kind == "reserve" else not is_first
            if is_correction:
                found[name] = max(0, min(opening[name] + rise, max(opening[name], value)))
    return found


def backdated(
    turns: tuple[Turn, ...], now: Counters, number: int, changes: Counters, lasts: dict[str, int]
) -> tuple[tuple[Turn, ...], Counters]:
    """Makes changes at the end of an earlier Turn. Returns the Turns, and the counters as they now are.

    Each change carries on into so many later Turns as `lasts` says, or until its counter was changed anyway.
    """
    openings = [dict(turn.opening) for turn in turns[number - 1 :]]
    closings = [dict(each) for each in (*(turn.closing for turn in turns[number - 1 : -1]), now)]
    for name, value in changes.items():
        old, closings[0][name] = closings[0][name], value
        later = list(zip(openings[1:], closings[1:], strict=True))
        for opening, closing in later[: lasts.get(name)]:
            opening[name] = value
            if closing[name] != old:
                break
            closing[name] = value
    rewritten = map(Turn, openings, [*closings[:-1], {}], (turn.began for turn in turns[number - 1 :]))
    return (*turns[: number - 1], *rewritten), closings[-1]
