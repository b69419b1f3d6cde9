"""Taking one step out of a warband's past, and finding the later steps that cannot stand without it."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from armoury.schema.base import Cost
from warbands.document import Document
from warbands.merging import Path, differences, merge, prefixes
from warbands.rules import costs

# The terms on which models and kit come and go: the list, and whether and where it is in a campaign.
_TERMS: set[Path] = {("ruleset",), ("layers",), ("list",), ("campaign",), ("campaign", "game")}


@dataclass(frozen=True, eq=False)
class Step:
    number: int
    summary: str
    before: Document
    after: Document

    @cached_property
    def paths(self) -> set[Path]:
        paths = set(differences(self.before, self.after))
        # Its ledger lines are its own, and tie it only to a step that takes the whole campaign away.
        return paths | {("campaign", "ledger", self.number)} if self._posts else paths

    @property
    def _posts(self) -> bool:
        before, after = self.before.campaign, self.after.campaign
        return bool(before and after and before.ledger != after.ledger)

    @cached_property
    def containers(self) -> set[Path]:
        return prefixes(self.paths)

    @cached_property
    def sets_terms(self) -> bool:
        return not self.paths.isdisjoint(_TERMS)

    @cached_property
    def needs_terms(self) -> bool:
        return self.sets_terms or any(map(_is_made_on_terms, self.paths))

    @cached_property
    def income(self) -> Cost:
        return costs.difference(_strongbox(self.after), _strongbox(self.before))

    def is_tied_to(self, other: "Step") -> bool:
        """Whether the two must go in order: they change one thing, or one sets the other's terms."""
        return bool(
            self.paths & other.containers
            or other.paths & self.containers
            or (self.sets_terms and other.needs_terms)
            or (other.sets_terms and self.needs_terms)
        )


def _is_made_on_terms(path: Path) -> bool:
    match path:
        case ("models", int()) | ("models", _, "kit", int()) | ("arsenal", int()) | ("choices", _):
            return True
    return path[:2] == ("campaign", "unfinished")


def _strongbox(document: Document) -> Cost:
    return costs.total(line.amounts for line in document.campaign.ledger) if document.campaign else {}


def revert(document: Document, step: Step, later: Sequence[Step]) -> tuple[Document, list[Step]]:
    """The document without a step, and those of the later steps (oldest first) that had to go with it."""
    spenders: list[Step] = []
    while True:
        gone = [step]
        for each in later:
            if each in spenders or any(each.is_tied_to(other) for other in gone):
                gone.append(each)
        reverted = document
        for each in reversed(gone):
            reverted = merge(each.after, reverted, each.before)
        spender = _last_spender([each for each in later if each not in gone], document, reverted)
        if spender is None:
            return reverted, gone[1:]
        spenders.append(spender)


def _last_spender(kept: Sequence[Step], document: Document, reverted: Document) -> Step | None:
    """If the strongbox would be overdrawn, the latest step that spent what is being taken away."""
    had = _strongbox(document) if kept else {}
    short = [key for key, amount in _strongbox(reverted).items() if amount < min(0, had.get(key, 0))]
    return next((step for step in reversed(kept) if any(step.income.get(key, 0) < 0 for key in short)), None)
