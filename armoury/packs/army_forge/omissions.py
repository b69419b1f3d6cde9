"""Telling a player which parts of an army book are left out of its pack, and why."""

from collections.abc import Sequence
from dataclasses import dataclass

# What a player calls a member of each of the book's lists.
_PARTS = {
    "units": "unit",
    "upgradePackages": "set of upgrades",
    "sections": "upgrade section",
    "options": "upgrade",
    "specialRules": "description of the rule",
    "spells": "spell",
}
# What a player calls the fields of those parts.
_FIELDS = {
    "name": "name",
    "label": "name",
    "cost": "price",
    "costs": "price",
    "size": "number of models",
    "quality": "Quality",
    "defense": "Defense",
    "rules": "special rules",
    "weapons": "weapons",
    "items": "equipment",
    "gains": "weapons or rules",
    "variant": "kind of upgrade",
    "affects": "number of picks",
    "select": "number of picks",
    "threshold": "casting value",
    "effect": "effect",
}


@dataclass(frozen=True)
class Omission:
    part: str
    reason: str

    @property
    def warning(self) -> str:
        return f"The {self.part} is left out: {self.reason}."


def unreadable(kind: str, title: str, inside: Sequence[int | str], *, is_missing: bool) -> Omission:
    """`kind` is the list that holds the part, and `inside` leads from the part to the faulty field."""
    field = _FIELDS.get(str(inside[0]), "details") if inside else "details"
    if is_missing and len(inside) == 1:
        reason = f"the book does not give its {field}"
    else:
        reason = f"Firestep cannot read its {field}"
    return Omission(f"{_PARTS[kind]} {title}", reason)
