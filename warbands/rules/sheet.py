"""What `evaluate` returns. Pages, PDFs, exports and the command line are all made from it."""

from collections import defaultdict
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from functools import cached_property
from itertools import groupby
from typing import NamedTuple

from armoury.catalogue import Catalogue, Offer
from armoury.schema.base import EVERYTHING, Cited, Cost, Selector
from armoury.schema.campaign import Find
from armoury.schema.lists import Entry
from armoury.schema.ruleset import Group, Words
from warbands.campaign_system import CampaignSystem, Premium, system_of
from warbands.document import NO_CAREER, Career, Choice, Document, Model, OwnedItem
from warbands.rules import costs
from warbands.rules.loadout import Loadout, Piece


class Problem(NamedTuple):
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
    # It is a campaign Force's alone. Benching a model mends it, so it is no reason not to buy.
    of_force: bool = False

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
    # The part of `cost` that comes from its record.
    premiums: tuple[Premium, ...] = ()

    @property
    def purchase_cost(self) -> Cost:
        """What its entry and its kit cost."""
        return costs.difference(self.cost, costs.total(premium.cost for premium in self.premiums))

    @property
    def id(self) -> int:
        return self.model.id

    @property
    def entry(self) -> Entry:
        return self.loadout.entry

    @property
    def name(self) -> str:
        return self.model.name or self.entry.name

    @property
    def career(self) -> Career:
        return self.model.career or NO_CAREER

    @property
    def is_benched(self) -> bool:
        """In a campaign or outside one."""
        return bool(self.model.benched) or self.career.benched

    @cached_property
    def bought(self) -> list[Piece]:
        """In the order of the model's copies."""
        return [piece for piece in self.pieces if not piece.is_fixed]

    @cached_property
    def copies(self) -> list[tuple[OwnedItem, Piece]]:
        return list(zip(self.model.kit, self.bought, strict=True))

    @cached_property
    def is_self_contained(self) -> bool:
        """Whether its prices owe nothing to other models."""
        is_open = self.loadout.catalogue.in_campaign and not all(copy.receipt for copy in self.model.kit)
        return not (is_open or self.loadout.first_copy_prices)

    @cached_property
    def new_copies(self) -> list[tuple[OwnedItem, Piece]]:
        """Those bought since the last game."""
        return [
            (copy, piece) for copy, piece in self.copies if copy.receipt and copy.receipt.paid is not None
        ]

    def copy_id(self, piece: Piece) -> int | None:
        return None if piece.position is None else self.model.kit[piece.position].id


def _stacked(models: list[SheetModel]) -> list[list[SheetModel]]:
    return [list(run) for _, run in groupby(models, lambda model: model.model.stack or -model.id)]


@dataclass(frozen=True)
class Stored:
    """A copy in the Arsenal."""

    copy: OwnedItem
    offer: Offer
    cost: Cost


@dataclass
class Sheet:
    catalogue: Catalogue
    document: Document
    # The models that the rules judge: all but those of `bench`.
    models: list[SheetModel]
    # Those of them that a campaign has not benched, and what they cost.
    force: list[SheetModel]
    cost: Cost
    arsenal: list[Stored]
    # The models that are benched outside a campaign, each with its price. They count for nothing.
    bench: list[SheetModel]
    # Asked only when the problems are wanted. The steps after a game price many sheets and judge few.
    judge: Callable[["Sheet"], Iterable[Problem]] = field(compare=False, repr=False)
    # How far effects have raised Limits and maxima, by offer key and by entry key.
    extra_limits: defaultdict[str, int] = field(default_factory=lambda: defaultdict(int))
    extra_maxima: defaultdict[str, int] = field(default_factory=lambda: defaultdict(int))
    raised_limits: list[Choice] = field(default_factory=list)

    @cached_property
    def _findings(self) -> list[Problem]:
        return list(self.judge(self))

    @cached_property
    def problems(self) -> list[Problem]:
        return [found for found in self._findings if not found.advice]

    @cached_property
    def notes(self) -> list[Problem]:
        return [found for found in self._findings if found.advice]

    @property
    def legal(self) -> bool:
        return not self.problems

    @property
    def name(self) -> str:
        return (
            self.document.name or f"{self.catalogue.list.name} {self.catalogue.edition.ruleset.words.warband}"
        )

    @property
    def worth(self) -> Cost:
        """The cost of the models, with those that a campaign has benched."""
        if self.force is self.models:
            return self.cost
        return costs.total([dict.fromkeys(self.cost, 0), *(model.cost for model in self.models)])

    @property
    def budget(self) -> Cost:
        """The most that the Force may cost. In a campaign, a currency that is left out has no cap."""
        return self.system.budget(self) if self.is_campaigning else self.document.budget

    @property
    def force_limit(self) -> int | None:
        """The most models that a campaign's Force may have, by the book or by its league."""
        event = self.document.event
        limits = (
            (self.system.force_limit(self), event.rules.most_models if event else None)
            if self.is_campaigning
            else ()
        )
        return min((limit for limit in limits if limit is not None), default=None)

    @property
    def words(self) -> Words:
        return self.catalogue.edition.ruleset.words

    @property
    def is_campaigning(self) -> bool:
        return self.document.campaign is not None and self.catalogue.in_campaign

    @property
    def system(self) -> CampaignSystem:
        return system_of(self.catalogue.edition)

    @property
    def shows_arsenal(self) -> bool:
        """A file can give an Arsenal to a warband whose game has none, and the player must then empty it."""
        return self.system.has_arsenal or bool(self.arsenal)

    @property
    def left(self) -> Cost:
        """What can still be spent."""
        return self.purse if self.document.campaign else costs.difference(self.document.budget, self.cost)

    @cached_property
    def purse(self) -> Cost:
        """The strongbox and glory: the sum of the ledger."""
        ledger = self.document.campaign.ledger if self.document.campaign else ()
        return costs.total([dict.fromkeys(self.cost, 0), *(line.amounts for line in ledger)])

    @property
    def finds(self) -> list[Find]:
        campaign, rules = self.document.campaign, self.catalogue.edition.campaign
        if campaign is None or rules is None:
            return []
        return [find for found in campaign.discoveries if (find := rules.find(found.location, found.find))]

    @property
    def model_count(self) -> int:
        return sum(model.entry.is_model for model in self.models)

    @cached_property
    def self_contained_models(self) -> dict[int, SheetModel]:
        """By the identity of their part of the document."""
        return {id(model.model): model for model in self.all_models if model.is_self_contained}

    @cached_property
    def excesses(self) -> dict[tuple[str, int | None, str], int]:
        return {problem.identity: problem.excess for problem in self.problems}

    @cached_property
    def stacks(self) -> list[list[SheetModel]]:
        """The models in order, each on its own or with those that it is stacked with."""
        return _stacked(self.models)

    @cached_property
    def bench_stacks(self) -> list[list[SheetModel]]:
        return _stacked(self.bench)

    @cached_property
    def all_models(self) -> list[SheetModel]:
        """With those of the bench, in the order of the document."""
        if not self.bench:
            return self.models
        by_id = {model.id: model for model in (*self.models, *self.bench)}
        return [by_id[model.id] for model in self.document.models]

    def stack_of(self, model_id: int) -> list[SheetModel]:
        """It may be on the bench. Empty if the model is gone."""
        return self._stacks_by_member.get(model_id, [])

    @cached_property
    def _stacks_by_member(self) -> dict[int, list[SheetModel]]:
        return {model.id: stack for stack in (*self.stacks, *self.bench_stacks) for model in stack}

    def has(self, *selectors: Selector) -> bool:
        """Whether one model matches them all. What is for everyone holds in an empty warband too."""
        asked = [selector for selector in selectors if selector is not EVERYTHING]
        return not asked or any(
            all(selector.matches(model.loadout.traits) for selector in asked) for model in self.models
        )

    def group_of(self, model: SheetModel) -> Group:
        groups = self.catalogue.edition.ruleset.groups
        return next((group for group in groups if group.models.matches(model.loadout.traits)), groups[-1])

    @cached_property
    def ranks(self) -> list[int]:
        """For each model, the place of its group among the headings."""
        places = {id(group): index for index, group in enumerate(self.catalogue.edition.ruleset.groups)}
        return [places[id(self.group_of(model))] for model in self.models]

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

    @property
    def rationed_offers(self) -> list[Offer]:
        """Each limited or borrowed offer of which the warband has a copy, carried or stored."""
        carried = [purchases[0][1].offer for purchases in self.purchases.values()]
        stored = {each.offer.key: each.offer for each in self.arsenal if each.offer.key not in self.purchases}
        return carried + [offer for offer in stored.values() if offer.line.limit or offer.lender]

    def stored_ids(self, offer: Offer) -> tuple[int, ...]:
        return tuple([each.copy.id for each in self.arsenal if each.offer.key == offer.key])

    def taken(self, offer: Offer) -> int:
        """How much of an offer's Limit is used."""
        purchases = self.purchases.get(offer.key, [])
        if offer.line.limit_counts == "models":
            return len({model.id for model, _ in purchases})
        return len(purchases) + (len(self.stored_ids(offer)) if self.arsenal else 0)

    def limit(self, offer: Offer) -> int | None:
        # What is banned or unlimited stays so.
        return offer.line.limit and max(0, offer.line.limit + self.extra_limits.get(offer.key, 0))

    def maximum(self, entry: Entry) -> int | None:
        return entry.max and max(0, entry.max + self.extra_maxima.get(entry.key, 0))
