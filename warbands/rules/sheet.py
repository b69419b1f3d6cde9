"""What `evaluate` returns. Pages, PDFs, exports and the command line all draw from it."""

from collections import Counter
from dataclasses import dataclass, field
from functools import cached_property
from itertools import groupby

from armoury.catalogue import Catalogue, Offer
from armoury.schema.base import Cited, Cost
from armoury.schema.lists import Entry
from armoury.schema.ruleset import Group
from warbands.document import Document, Model
from warbands.rules import costs
from warbands.rules.loadout import Loadout, Piece


@dataclass(frozen=True)
class Problem:
    code: str
    message: str
    cited: Cited
    # The same in a few words, for a place that already names the model and the item.
    brief: str
    # Tells this problem from others with its code, while its figures change.
    subject: str = ""
    excess: int = 1
    model: int | None = None
    # The ids of the models and bought copies that cause it.
    culprits: tuple[int, ...] = ()
    # Advice does not make a list illegal.
    advice: bool = False
    # Something is missing rather than wrong, so more purchases mend it.
    unfinished: bool = False

    @property
    def identity(self) -> tuple[str, int | None, str]:
        return self.code, self.model, self.subject


@dataclass
class SheetModel:
    model: Model
    loadout: Loadout
    # As in the loadout, but for prices that depend on which copy of the warband it is.
    entry_cost: Cost
    pieces: tuple[Piece, ...]
    cost: Cost

    @property
    def id(self) -> int:
        return self.model.id

    @property
    def entry(self) -> Entry:
        return self.loadout.entry

    @property
    def name(self) -> str:
        return self.model.name or self.entry.name

    def copy_id(self, piece: Piece) -> int | None:
        return None if piece.position is None else self.model.kit[piece.position].id


@dataclass
class Sheet:
    catalogue: Catalogue
    document: Document
    models: list[SheetModel]
    cost: Cost
    problems: list[Problem] = field(default_factory=list)
    notes: list[Problem] = field(default_factory=list)
    # How far effects have raised Limits and maxima, by offer key and by entry key.
    extra_limits: Counter[str] = field(default_factory=Counter)
    extra_maxima: Counter[str] = field(default_factory=Counter)

    @property
    def legal(self) -> bool:
        return not self.problems

    @property
    def name(self) -> str:
        return self.document.name or f"{self.catalogue.list.name} warband"

    @property
    def left(self) -> Cost:
        return costs.difference(self.document.budget, self.cost)

    @property
    def model_count(self) -> int:
        return sum(model.entry.is_model for model in self.models)

    @cached_property
    def self_contained_models(self) -> dict[int, SheetModel]:
        """The models whose prices owe nothing to others, by the identity of their part of the document."""
        return {id(model.model): model for model in self.models if not model.loadout.first_copy_prices}

    @cached_property
    def excesses(self) -> dict[tuple[str, int | None, str], int]:
        return {problem.identity: problem.excess for problem in self.problems}

    @cached_property
    def stacks(self) -> list[list[SheetModel]]:
        """The models in order, each on its own or with those that it is stacked with."""
        return [list(run) for _, run in groupby(self.models, lambda model: model.model.stack or -model.id)]

    def stack_of(self, model_id: int) -> list[SheetModel]:
        """Empty if the model is gone."""
        return self._stacks_by_member.get(model_id, [])

    @cached_property
    def _stacks_by_member(self) -> dict[int, list[SheetModel]]:
        return {model.id: stack for stack in self.stacks for model in stack}

    def group_of(self, model: SheetModel) -> Group:
        groups = self.catalogue.edition.ruleset.groups
        return next((group for group in groups if group.models.matches(model.loadout.traits)), groups[-1])

    @cached_property
    def purchases(self) -> dict[str, list[tuple[SheetModel, Piece]]]:
        """Every copy of a limited or borrowed offer, with its bearer, by offer key."""
        purchases: dict[str, list[tuple[SheetModel, Piece]]] = {}
        for model in self.models:
            for piece in model.loadout.rationed:
                purchases.setdefault(piece.offer.key, []).append((model, piece))
        return purchases

    @cached_property
    def recruits(self) -> dict[str, list[SheetModel]]:
        recruits: dict[str, list[SheetModel]] = {}
        for model in self.models:
            recruits.setdefault(model.entry.key, []).append(model)
        return recruits

    def taken(self, offer: Offer) -> int:
        """How much of an offer's Limit is used."""
        purchases = self.purchases.get(offer.key, [])
        return len({model.id for model, _ in purchases} if offer.line.limit_counts == "models" else purchases)

    def limit(self, offer: Offer) -> int | None:
        # What is banned or unlimited stays so.
        return offer.line.limit and offer.line.limit + self.extra_limits[offer.key]

    def maximum(self, entry: Entry) -> int | None:
        return entry.max and entry.max + self.extra_maxima[entry.key]
