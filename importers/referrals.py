"""An import that another page has asked for, such as an event's. It travels in the query string."""

from dataclasses import dataclass, field
from typing import Self

from django.http import HttpRequest
from django.utils.http import urlencode

from armoury.names import fold
from armoury.registry import PackRegistry
from armoury.schema.base import Cost
from importers.draft import Draft
from warbands.document import MAX_BUDGET
from warbands.links import is_own_path
from warbands.models import Warband
from warbands.text import whole_number

_BUDGET = "budget-"


@dataclass(frozen=True)
class Referral:
    """The empty one is an ordinary import."""

    # The edition's path and the size of the game, for a list that does not state its own.
    edition: str = ""
    game_size: Cost = field(default_factory=dict)
    # The page that asked. It is sent the new warband's slug as `imported`.
    next: str = ""

    @classmethod
    def of(cls, request: HttpRequest) -> Self:
        query = request.GET
        amounts = {name: whole_number(query[name][:9]) for name in query if name.startswith(_BUDGET)}
        game_size = {
            name.removeprefix(_BUDGET): amount
            for name, amount in amounts.items()
            if amount is not None and amount <= MAX_BUDGET
        }
        back = query.get("next", "")
        return cls(query.get("edition", ""), game_size, back if is_own_path(back) else "")

    @property
    def query(self) -> str:
        """With its question mark, unless it is empty."""
        fields = {name: value for name, value in (("edition", self.edition), ("next", self.next)) if value}
        fields |= {_BUDGET + key: str(amount) for key, amount in self.game_size.items()}
        return f"?{urlencode(fields)}" if fields else ""

    def applied_to(self, draft: Draft, registry: PackRegistry) -> Draft:
        """Whatever the file states stands."""
        if not self.edition:
            return draft
        # A faction that the ruleset lacks is read with the player's army book or pasted table that has it.
        refs, named = self.edition.split("+"), set(map(fold, draft.faction))
        ruleset = registry.newest(refs[0].partition("@")[0])
        lacked = named.difference(map(fold, ruleset.factions if ruleset else ()))
        own = [
            pack.ref
            for pack in registry.layers_of(refs[0])
            if pack.version and (named if pack.is_army else lacked).intersection(map(fold, pack.factions))
        ]
        keys = {ref.partition("@")[0] for ref in refs}
        edition = self.edition if keys & {ref.partition("@")[0] for ref in own} else "+".join(refs + own[:1])
        has_money = draft.budget or draft.unspent or draft.campaign
        update = {
            "edition": draft.edition or edition,
            "budget": draft.budget if has_money else self.game_size,
        }
        return draft.model_copy(update=update)

    def url_after(self, warband: Warband) -> str:
        return f"{self.next}?imported={warband.slug}" if self.next else warband.get_absolute_url()
