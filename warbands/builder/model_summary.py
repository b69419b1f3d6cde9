"""What stands above the armoury's rows: a model's statline, its abilities, its hands and what it carries."""

from collections import Counter
from typing import NamedTuple

from armoury.catalogue import Offer
from warbands.builder.labels import removal_warning
from warbands.builder.roster import Abilities, abilities_of
from warbands.edits.titles import counted, title_of
from warbands.rules import Sheet, SheetModel
from warbands.rules.hands import count_hands
from warbands.stat_blocks import profile_of, short_value


class HandGauge(NamedTuple):
    name: str
    # "full", "free" or "over", for each hand.
    dots: tuple[str, ...]
    words: str


class Carried(NamedTuple):
    # With the number of copies, if that is more than one.
    name: str
    item: str
    key: str


class Statline(NamedTuple):
    profile: tuple[tuple[str, str], ...]
    abilities: Abilities


class Kit(NamedTuple):
    owner: str
    gauges: tuple[HandGauge, ...]
    fixed: tuple[str, ...]
    carried: tuple[Carried, ...]
    # What is lost by removing any of it.
    warnings: tuple[str, ...]


def statline_of(model: SheetModel) -> Statline:
    profile = tuple((label, short_value(value)) for label, value in profile_of(model.loadout))
    return Statline(profile, abilities_of(model.loadout))


def kit_of(sheet: Sheet, stack: list[SheetModel]) -> Kit:
    model = stack[0]
    fixed = Counter(piece.offer.item.title for piece in model.pieces if piece.is_fixed)
    bought = Counter((_name_of(piece.offer), piece.offer.key) for piece in model.bought)
    warnings = (removal_warning(sheet, stack, place) for place in range(len(model.bought)))
    return Kit(
        owner=title_of(stack),
        gauges=tuple(_gauge(pool.name, used, pool.size) for pool, used, *_ in count_hands(model.loadout)),
        fixed=tuple(counted(name, copies) for name, copies in fixed.items()),
        carried=tuple(Carried(counted(name, n), name, key) for (name, key), n in bought.items()),
        warnings=tuple(dict.fromkeys(filter(None, warnings))),
    )


def _name_of(offer: Offer) -> str:
    """What an exchange gives is among the fixed kit under the same title, so it goes by its full name."""
    return offer.item.name if offer.line.gives else offer.item.title


def _gauge(name: str, used: int, size: int) -> HandGauge:
    free, over = max(size - used, 0), max(used - size, 0)
    dots = ("full",) * (size - free) + ("free",) * free + ("over",) * over
    if not (hands := free or over):
        return HandGauge(name, dots, "hands full")
    return HandGauge(name, dots, f"{hands} {'hand' if hands == 1 else 'hands'} {'free' if free else 'short'}")
