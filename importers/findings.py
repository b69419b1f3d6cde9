"""What the player is told about a reading."""

from dataclasses import dataclass
from typing import Literal

from armoury.edition import Edition
from armoury.names import fold, joined
from armoury.schema.base import Cost
from rosters.formats.roster_import import Note

Kind = Literal["model", "item", "skill", "injury", "discovery", "Patron", "option"]


@dataclass(frozen=True)
class Unmatched:
    kind: Kind
    name: str
    suggestions: tuple[str, ...]
    # An index into the draft's models.
    model: int | None = None
    # The suggestion that stands in for it until the player chooses, where they all cost the same.
    assumed: str = ""

    @property
    def key(self) -> str:
        """The same wherever the same name stands, so that one answer mends them all."""
        return f"{self.kind}-{fold(self.name)}"

    @property
    def note(self) -> Note:
        if self.assumed:
            kinds = joined((f"{each!r}" for each in self.suggestions), "or")
            return Note("guess", f"'{self.name}' may be {kinds}, and was read as the first", self.model)
        hint = (
            f"; did you mean {joined((f'{each!r}' for each in self.suggestions), 'or')}?"
            if self.suggestions
            else ""
        )
        return Note("unmatched", f"no {self.kind} matches '{self.name}'{hint}", self.model)


def amounts_in(edition: Edition, stated: Cost) -> Cost:
    """By the ruleset's currencies. "Glory Points" and "G" are glory, and a bare number is in the first."""
    currencies, amounts = edition.ruleset.currencies, dict[str, int]()
    for name, amount in stated.items():
        word = fold(name)
        named = (c.key for c in currencies if word and (word.startswith(c.one) or c.key.startswith(word)))
        key = next(named, currencies[0].key if word in ("", "p", "pt", "pts", "points") else None)
        if key:
            amounts[key] = amounts.get(key, 0) + amount
    return amounts


def is_same(cost: Cost, other: Cost) -> bool:
    return all(cost.get(currency, 0) == other.get(currency, 0) for currency in cost | other)
