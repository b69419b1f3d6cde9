"""The factions that the front page offers."""

from dataclasses import dataclass

from django.http import QueryDict

from armoury.edition import Edition
from armoury.registry import PackRegistry
from armoury.schema.lists import FactionList
from armoury.schema.ruleset import Listing


@dataclass(frozen=True)
class FactionCard:
    faction: FactionList
    variants: list[FactionList]
    # The layer that brings it, unless the ruleset has it.
    layer: Listing | None

    @property
    def title(self) -> str:
        """Without the layer's name, which the card shows by itself."""
        return self.faction.name.removesuffix(f" ({self.layer.name})") if self.layer else self.faction.name

    @property
    def query(self) -> QueryDict:
        """What its links to the page for a new warband have in common."""
        return QueryDict.fromkeys(["layer"], self.layer.ref) if self.layer else QueryDict()


def faction_cards(registry: PackRegistry) -> list[FactionCard]:
    """Those of the default ruleset, and then those that its layers add."""
    base = registry.edition(registry.rulesets[0].key)
    cards = _cards(base, None)
    for layer in registry.layers_of(base.key):
        if added := set(layer.factions) - base.factions.keys():
            edition = registry.edition(base.key, [layer.ref])
            cards += [card for card in _cards(edition, layer) if card.faction.name in added]
    return cards


def _cards(edition: Edition, layer: Listing | None) -> list[FactionCard]:
    return [FactionCard(each, edition.variants_of(each), layer) for each in edition.factions.values()]
