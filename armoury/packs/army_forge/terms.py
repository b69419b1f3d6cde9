"""How often a section may be bought from, and what one purchase does."""

from dataclasses import dataclass

from armoury.packs.army_forge.book import Gear, Option, Quantity, Section, Weapon

_ONE = Quantity(type="exactly")
_ANY = Quantity(type="any")


@dataclass(frozen=True)
class Terms:
    picks: int | None
    each: int | None = None
    # The most of one option that gives a weapon, where that is more than `each`.
    each_weapon: int | None = None
    for_all: bool = False
    # How many times one purchase takes the targets, and gives the gains.
    takes: int = 1
    gives: int = 1


def terms_of(section: Section, size: int) -> Terms:
    return _replacing(section, size) if section.variant == "replace" else _adding(section, size)


def gives_a_weapon(option: Option) -> bool:
    parts = [part for gain in option.gains for part in (gain.content if isinstance(gain, Gear) else [gain])]
    return any(isinstance(part, Weapon) for part in parts)


def _number(quantity: Quantity) -> int | None:
    return max(1, quantity.value) if quantity.type in ("exactly", "up to") else None


def _replacing(section: Section, size: int) -> Terms:
    affects = section.affects or _ONE
    if affects.type == "all":
        return Terms(picks=1, for_all=True)
    number, times = _number(affects), _number(section.select or _ONE)
    by_any_model = section.model and times is None
    if by_any_model:
        times = size
    if affects.type == "exactly" and number:
        # Where the pieces are on several models, each of those gets the gains.
        return Terms(picks=times, takes=number, gives=1 if by_any_model else min(number, size))
    if number is None and by_any_model:
        return Terms(picks=size)
    # With no limit of its own, it lasts while there is something to replace.
    return Terms(picks=number and times and number * times)


def _adding(section: Section, size: int) -> Terms:
    affects = section.affects or _ONE
    select = section.select or (_ONE if section.variant == "attachment" else _ANY)
    models = 1 if affects.type == "all" else _number(affects) or size
    if not section.targets:
        models = min(models, size)
    per_model = _number(select)
    picks = per_model and models * per_model
    return Terms(picks, models, picks if select.type == "up to" else None, for_all=affects.type == "all")
