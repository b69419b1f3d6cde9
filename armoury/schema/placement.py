"""Where each kind of constraint and effect may stand, and which of its keys go together.

Each kind states this on its own class. The pack check refuses anything else, so nothing is silently ignored.
"""

from collections.abc import Iterator
from enum import Enum
from typing import Any, ClassVar

from pydantic import BaseModel

from armoury.names import joined


class Place(Enum):
    GAME_RULE = "a rule of the game"
    LIST_RULE = "a list's rule"
    DISCOVERY = "a discovery"
    ENTRY = "an entry"
    ABILITY = "an ability"
    ITEM = "an item"
    SKILL = "a skill"
    INJURY = "an injury"


ANYWHERE = frozenset(Place)
ON_THE_WARBAND = frozenset({Place.GAME_RULE, Place.LIST_RULE, Place.DISCOVERY})
ON_A_MODEL = ANYWHERE - ON_THE_WARBAND
# A key within a declaration, and why it would be ignored.
Fault = tuple[str, str]


def place_names(places: frozenset[Place]) -> str:
    return joined((place.value for place in Place if place in places), "or")


class Declaration(BaseModel):
    """A constraint, an effect, or a table inside one."""

    places: ClassVar[frozenset[Place]] = ANYWHERE
    # The keys that work in fewer places than the rest. A dot leads into a table.
    key_places: ClassVar[dict[str, frozenset[Place]]] = {}
    needs_one_of: ClassVar[tuple[str, ...]] = ()
    # Each of these keys means something only beside the other.
    goes_with: ClassVar[dict[str, str]] = {}
    never_zero: ClassVar[tuple[str, ...]] = ()

    @property
    def needs_table(self) -> str:
        """The table of the ruleset without which this does nothing, if there is one."""
        return ""

    def faults(self, place: Place) -> Iterator[Fault]:
        """What the rules would ignore or misread if this stood in that place."""
        allowed = {"": self.places} | {key: found for key, found in self.key_places.items() if self._has(key)}
        for key, places in allowed.items():
            if place not in places:
                yield (
                    key,
                    f"does nothing on {place.value}; it can stand on {place_names(places & self.places)}",
                )
        if self.needs_one_of and not any(map(self._has, self.needs_one_of)):
            yield "", f"does nothing without {joined(map(repr, self.needs_one_of), 'or')}"
        for key, other in self.goes_with.items():
            if self._has(key) and not self._has(other):
                yield key, f"does nothing without '{other}'"
        for key, value in vars(self).items():
            if key in self.never_zero and not value:
                yield key, "does nothing when it is 0 or empty"
            for path, part in _parts(key, value):
                yield from ((f"{path}.{inner}".rstrip("."), cause) for inner, cause in part.faults(place))

    def _has(self, path: str) -> bool:
        """Whether the key has a value other than its default."""
        key, _, inner = path.partition(".")
        value = getattr(self, key)
        if inner:
            return isinstance(value, Declaration) and value._has(inner)
        return bool(value != type(self).model_fields[key].default)


def _parts(key: str, value: Any) -> list[tuple[str, Declaration]]:
    paths = {key: value}
    if isinstance(value, tuple):
        paths = {f"{key}[{position}]": part for position, part in enumerate(value, start=1)}
    return [(path, part) for path, part in paths.items() if isinstance(part, Declaration)]
