"""How often a section may be bought from, and what one purchase does."""

from dataclasses import dataclass

from armoury.packs.army_forge.book import Gear, Option, Quantity, Section, Weapon

_ONE = Quantity(type="exactly")
_ANY = Quantity(type="any")


@dataclass(frozen=True)
class PurchaseLimits:
    picks: int | None
    each: int | None = None
    # The most of one option that gives a weapon, where that is more than `each`.
    each_weapon: int | None = None
    for_all: bool = False
    per_model: int | None = None
    per_piece: int | None = None
    # How many times one purchase takes the targets, and gives the gains.
    takes: int = 1
    gives: int = 1


def limits_of(section: Section, size: int) -> PurchaseLimits:
    affects = section.affects or _ONE
    if section.model and section.select and section.targets and affects.type != "all":
        return _by_models(affects, _number(section.select) or size, size)
    return _replacing(section, size) if section.variant == "replace" else _adding(section, size)


def gives_a_weapon(option: Option) -> bool:
    parts = [part for gain in option.gains for part in (gain.content if isinstance(gain, Gear) else [gain])]
    return any(isinstance(part, Weapon) for part in parts)


def _number(quantity: Quantity) -> int | None:
    return max(1, quantity.value) if quantity.type in ("exactly", "up to") else None


def _by_models(affects: Quantity, models: int, size: int) -> PurchaseLimits:
    """In "Any model may replace one Claw", `select` counts the models and `affects` the pieces of each."""
    models, number = min(models, size), _number(affects)
    if affects.type == "exactly":
        return PurchaseLimits(picks=models, per_model=1, takes=number or 1)
    return PurchaseLimits(picks=number and models * number, per_model=number)


def _replacing(section: Section, size: int) -> PurchaseLimits:
    affects = section.affects or _ONE
    if affects.type == "all":
        return PurchaseLimits(picks=1, for_all=True)
    number, times = _number(affects), _number(section.select or _ONE)
    if affects.type == "exactly" and number:
        # Where the pieces are on several models, each of those gets the gains.
        return PurchaseLimits(picks=times, takes=number, gives=min(number, size))
    # With no limit of its own, it lasts while there is something to replace.
    return PurchaseLimits(picks=number and times and number * times)


def _adding(section: Section, size: int) -> PurchaseLimits:
    affects = section.affects or _ONE
    select = section.select or (_ONE if section.variant == "attachment" else _ANY)
    for_all, options = affects.type == "all", _number(select)
    takers = 1 if for_all else _number(affects)
    if not section.targets or section.model:
        takers = min(takers or size, size)
    # With no limit of its own, it lasts while there is a piece to attach to.
    picks = options and takers and takers * options
    per_piece = (options or len(section.options)) if section.targets and not section.model else None
    return PurchaseLimits(
        picks, takers, picks if select.type == "up to" else None, for_all, per_piece=per_piece
    )
