"""The roster's tree with every field of a known type, whatever the file held."""

import math
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Any

from armoury.names import fold
from importers.formats.new_recruit.ros_xml import GAME_DATA
from rosters.formats.decode import UnreadableError
from warbands.document import MAX_BUDGET

MAX_SELECTIONS = 20_000
MAX_SELECTION_DEPTH = 24
_MOST_CURRENCIES = 10
_LONGEST_NAME = 300

Amounts = dict[str, int]


@dataclass(frozen=True, eq=False)
class Selection:
    name: str
    # "model", "unit" or "upgrade".
    kind: str
    # How many there are in all, over every copy of its parent.
    number: int
    # The last part of `entryId`, which stays the same when the name changes.
    entry_id: str
    # Its first part: the link by which the catalogue offers the entry.
    link_id: str
    # The path of the menu that it was picked from.
    menu: tuple[str, ...]
    # Its primary category, folded.
    category: str
    custom_name: str
    notes: str
    # Its own, for the whole `number`.
    cost: Amounts
    profile_types: frozenset[str]
    children: tuple["Selection", ...]

    def is_named(self, *names: str) -> bool:
        return fold(self.name) in map(fold, names)

    def is_from(self, *menus: str) -> bool:
        return not {*map(fold, self.menu)}.isdisjoint(map(fold, menus))

    def walk(self) -> Iterator["Selection"]:
        yield self
        for child in self.children:
            yield from child.walk()

    @property
    def full_cost(self) -> Amounts:
        return added(each.cost for each in self.walk())


@dataclass(frozen=True)
class Force:
    name: str
    notes: str
    catalogue: str
    selections: tuple[Selection, ...]


@dataclass(frozen=True)
class Roster:
    name: str
    notes: str
    game: str
    revision: int
    total: Amounts
    limits: Amounts
    forces: tuple[Force, ...]


def added(amounts: Iterable[Amounts]) -> Amounts:
    total: Amounts = {}
    for each in amounts:
        for currency, amount in each.items():
            total[currency] = total.get(currency, 0) + amount
        if len(total) > _MOST_CURRENCIES:
            raise UnreadableError(f"the roster has more than the limit of {_MOST_CURRENCIES} kinds of cost")
    return total


def find_roster(document: dict[str, Any]) -> dict[str, Any] | None:
    """The roster in a JSON file, with or without its `roster` wrapper."""
    top = _fields(document)
    if any("battlescribeversion" in _fields(top.get(key)) for key in ("catalogue", "gamesystem")):
        raise UnreadableError(GAME_DATA)
    marks = {"forces", "gamesystemname", "gamesystemid", "battlescribeversion"}
    return next((fields for fields in (_fields(top.get("roster")), top) if marks & fields.keys()), None)


def read_roster(roster: dict[str, Any]) -> Roster:
    fields = _fields(roster)
    return Roster(
        name=_name(fields.get("customname")) or _name(fields.get("name")),
        notes=_text(fields.get("customnotes")),
        game=_name(fields.get("gamesystemname")),
        revision=_number(fields.get("gamesystemrevision"), 0),
        total=_amounts(fields.get("costs")),
        limits=_amounts(fields.get("costlimits")),
        forces=tuple(_Reader().forces(fields, 0)),
    )


class _Reader:
    def __init__(self) -> None:
        self._count = 0

    def _rows(self, value: Any, depth: int) -> Iterator[dict[str, Any]]:
        for row in _rows(value):
            self._count += 1
            if self._count > MAX_SELECTIONS:
                raise UnreadableError(f"the roster has more than the limit of {MAX_SELECTIONS} selections")
            if depth >= MAX_SELECTION_DEPTH:
                raise UnreadableError(f"the roster is nested deeper than the limit of {MAX_SELECTION_DEPTH}")
            yield row

    def forces(self, parent: dict[str, Any], depth: int) -> Iterator[Force]:
        for fields in self._rows(parent.get("forces"), depth):
            yield Force(
                name=_name(fields.get("customname")),
                notes=_text(fields.get("customnotes")),
                catalogue=_name(fields.get("cataloguename")),
                selections=self._selections(fields, depth),
            )
            yield from self.forces(fields, depth + 1)

    def _selections(self, parent: dict[str, Any], depth: int) -> tuple[Selection, ...]:
        found = (self._selection(fields, depth) for fields in self._rows(parent.get("selections"), depth))
        return tuple(each for each in found if each.number > 0)

    def _selection(self, fields: dict[str, Any], depth: int) -> Selection:
        primary = (row for row in _rows(fields.get("categories")) if _is_true(row.get("primary")))
        return Selection(
            name=_name(fields.get("name")) or "Unnamed",
            kind=_name(fields.get("type")).lower(),
            number=_number(fields.get("number"), 1),
            entry_id=_text(fields.get("entryid")).rpartition("::")[2].lower(),
            link_id=_text(fields.get("entryid")).partition("::")[0].lower(),
            menu=tuple(filter(None, _name(fields.get("group")).split("::"))),
            category=fold(_name(next(primary, {}).get("name"))),
            custom_name=_name(fields.get("customname")),
            notes=_text(fields.get("customnotes")),
            cost={currency: amount for currency, amount in _amounts(fields.get("costs")).items() if amount},
            profile_types=frozenset(
                fold(_name(row.get("typename"))) for row in _rows(fields.get("profiles"))
            ),
            children=self._selections(fields, depth + 1),
        )


def _fields(value: Any) -> dict[str, Any]:
    return {key.strip().lower(): each for key, each in value.items()} if isinstance(value, dict) else {}


def _rows(value: Any) -> Iterator[dict[str, Any]]:
    return (_fields(row) for row in (value if isinstance(value, list) else ()) if isinstance(row, dict))


def _text(value: Any) -> str:
    value = value.get("$text") if isinstance(value, dict) else value
    # New Recruit's JSON writes a name such as "1914" as a number.
    return str(value) if isinstance(value, str | int | float) and not isinstance(value, bool) else ""


def _name(value: Any) -> str:
    return " ".join(_text(value)[:_LONGEST_NAME].split())


def _is_true(value: Any) -> bool:
    return value is True or _name(value).lower() == "true"


def _number(value: Any, default: int) -> int:
    """Held just outside the range of any field, so that too much is still refused as too much."""
    try:
        number = float(_name(value))
    except ValueError:
        return default
    return default if math.isnan(number) else round(max(-MAX_BUDGET - 1, min(MAX_BUDGET + 1, number)))


def _amounts(value: Any) -> Amounts:
    return added({_name(row.get("name")): _number(row.get("value"), 0)} for row in _rows(value))
