"""The result of matching a draft to one list, and what the player is told about it."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Literal

from armoury.edition import Edition
from armoury.names import fold, joined
from armoury.schema.base import Cost
from importers.matching.vocabulary import nearest
from rosters.formats.decode import UnreadableError
from rosters.formats.roster_import import Imported, Note
from warbands.rules import Sheet

Kind = Literal["model", "item", "skill", "injury", "discovery", "Patron", "option"]
# Suggestions are slow, and a file with more unknown names than this is not a list of this game.
_MOST_UNMATCHED = 300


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
        suggested = joined(map(repr, self.suggestions), "or") if self.suggestions else ""
        if self.assumed:
            return Note("guess", f"'{self.name}' may be {suggested}, and was read as the first", self.model)
        hint = suggested and f"; did you mean {suggested}?"
        return Note("unmatched", f"no {self.kind} matches '{self.name}'{hint}", self.model)


def is_same(cost: Cost, other: Cost) -> bool:
    return all(cost.get(currency, 0) == other.get(currency, 0) for currency in cost | other)


@dataclass
class MatchLog:
    """Everything that was guessed, left out or not found. `model` is an index into the draft's models."""

    edition: Edition
    notes: list[Note] = field(default_factory=list)
    unmatched: list[Unmatched] = field(default_factory=list)

    def guessed(self, message: str, model: int | None = None) -> None:
        self.notes.append(Note("guess", message, model))

    def left_out(self, message: str, model: int | None = None) -> None:
        self.notes.append(Note("unread", message, model))

    def not_found(
        self,
        kind: Kind,
        name: str,
        known: Iterable[str],
        model: int | None = None,
        likely: Iterable[str] = (),
    ) -> None:
        if len(self.unmatched) >= _MOST_UNMATCHED:
            raise UnreadableError(f"more than {_MOST_UNMATCHED} of its names are not in {self.edition.name}")
        self.unmatched.append(Unmatched(kind, name, tuple(sorted(likely) or nearest(name, known)), model))


@dataclass
class ImportMatch:
    imported: Imported
    sheet: Sheet
    unmatched: list[Unmatched] = field(default_factory=list)
    # For each of the draft's models that is on the roster: what it costs here, and in the file.
    prices: dict[int, tuple[Cost, Cost | None]] = field(default_factory=dict)
    stated: Cost | None = None
    # What had to be worked out, and is worth a look: "edition", "list", "game".
    to_confirm: set[str] = field(default_factory=set)
    # The lines that count as unread under this list, beyond the draft's own.
    missed_lines: list[str] = field(default_factory=list)

    @property
    def mispriced(self) -> list[int]:
        prices = self.prices.items()
        return [index for index, (ours, theirs) in prices if theirs is not None and not is_same(ours, theirs)]

    @property
    def underpriced(self) -> list[int]:
        """The models that cost less here than in the file, so that some of their kit may be missing."""
        return [
            index
            for index, (ours, theirs) in self.prices.items()
            if theirs and any(theirs[key] > ours.get(key, 0) for key in theirs)
        ]

    @property
    def has_other_total(self) -> bool:
        totals = (self.sheet.cost, self.sheet.worth)
        return self.stated is not None and not any(
            is_same(in_stated_currencies(total, self.stated), self.stated) for total in totals
        )

    @property
    def faults(self) -> tuple[int, ...]:
        """Names not understood, prices that differ, and broken rules."""
        wrong = [each for each in self.sheet.problems if each.code not in ("over-budget", "threshold")]
        return len(self.unmatched), len(self.mispriced) + self.has_other_total, len(wrong)


def in_stated_currencies(ours: Cost, stated: Cost) -> Cost:
    """A currency that a list does not mention may just have been left off."""
    return {currency: amount for currency, amount in ours.items() if currency in stated}
