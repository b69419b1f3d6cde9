"""What the joining sequence needs from a league or a tournament, and how it judges a player's warbands.

The sequence keeps no state of its own. A warband that is being built names its event in its document, so the
player can leave at any step and carry on from the link or from the builder.
"""

import hashlib
from abc import ABC, abstractmethod
from contextlib import AbstractContextManager
from dataclasses import dataclass
from functools import cached_property
from typing import Any, ClassVar, NamedTuple, Self

from django import forms
from django.conf import settings
from django.http import HttpRequest, QueryDict
from django.urls import reverse
from django.utils.module_loading import import_string

from armoury.edition import Edition
from armoury.installed import current_registry
from armoury.registry import NotInstalledError
from armoury.schema.base import Cost
from warbands.access import warbands_of
from warbands.comparison import Comparison, compare, problem_lines
from warbands.document import Event
from warbands.edits import EditError
from warbands.errors import NotFoundError
from warbands.event_rules import game_size, is_for, list_at_event, under_rules
from warbands.models import Player, Warband
from warbands.places import last_on, place_of
from warbands.revisions import sheet_of
from warbands.rules import Sheet
from warbands.stat_blocks import totals_line, verdict


class Banner(NamedTuple):
    """The builder's one line about the event that a warband is for."""

    link_text: str
    url: str
    status: str = ""


class Entrance(ABC):
    """The way into one event, for the browser that made a request. A refusal is an EditError."""

    # The last step's template, which extends events/join_enter.html.
    template: ClassVar[str]

    def __init__(self, request: HttpRequest, event: Event, url: str) -> None:
        self.request = request
        # As a warband carries it until it has been entered.
        self.event = event
        # The event's own page, where the sequence ends.
        self.url = url

    @classmethod
    @abstractmethod
    def open(cls, request: HttpRequest, slug: str) -> Self:
        """Raises NotFoundError unless this browser has been invited."""

    @classmethod
    @abstractmethod
    def banner(cls, request: HttpRequest, warband: Warband, sheet: Sheet) -> Banner | None:
        """For a warband whose document names an event of this kind."""

    @abstractmethod
    def locked(self, warband: Warband) -> AbstractContextManager[Any]:
        """Locks the event and then the warband."""

    @property
    @abstractmethod
    def why_closed(self) -> str:
        """Why this player cannot enter any warband. It is empty while they can."""

    @property
    @abstractmethod
    def notice(self) -> str:
        """What this player should know before choosing, such as what they have entered already."""

    @property
    @abstractmethod
    def version(self) -> str:
        """It changes whenever this player enters a warband."""

    @property
    @abstractmethod
    def player_name(self) -> str:
        """The name that the event already has for this player, if any."""

    @abstractmethod
    def why_copied(self, warband: Warband, sheet: Sheet) -> str:
        """Why only a copy of the warband can be entered. It is empty if the warband itself can."""

    @abstractmethod
    def has_entered(self, sheet: Sheet, name: str) -> bool:
        """Whether an earlier request has done what this one asks."""

    @abstractmethod
    def enter(self, player: Player, name: str, warband: Warband, details: Any) -> str:
        """Enter a warband that is under the event's rules, and say what was done. The caller holds the locks.

        `details` is the valid `details_form`.
        """

    @property
    def asks_name(self) -> bool:
        return True

    @property
    def register_url(self) -> str:
        """Where a player can give their name now and their warband later, if they can."""
        return ""

    def is_seated(self, warband: Warband) -> bool:
        """Whether the warband is in the event for good, so that nothing is left to ask."""
        return False

    def brought(self, warband: Warband, sheet: Sheet) -> Sheet:
        """The part of a warband that takes part."""
        return sheet

    def changes_budget(self, before: Sheet, after: Sheet) -> bool:
        return not before.document.campaign and before.budget != after.budget

    def details_form(self, sheet: Sheet, data: QueryDict | None) -> forms.Form | None:
        """Whatever the last step asks besides a name."""
        return None

    def details_context(self, details: Any) -> dict[str, Any]:
        return {}

    @cached_property
    def edition(self) -> Edition:
        try:
            return current_registry().settled_edition(self.event.rules.edition)
        except NotInstalledError as error:
            raise NotFoundError(f"The event’s rules are no longer installed: {error}.") from None

    @property
    def game_size(self) -> Cost:
        return game_size(self.edition, self.event.rules, is_league=self.event.kind == "league")

    @property
    def choose_url(self) -> str:
        return reverse(f"{self.event.kind}-join", args=[self.event.slug])


def entrance_class(kind: str) -> type[Entrance]:
    found: type[Entrance] = import_string(settings.EVENT_ENTRANCES[kind])
    return found


def enter_url(event: Event, warband: Warband) -> str:
    return reverse(f"{event.kind}-enter", args=[event.slug, warband.slug])


@dataclass(frozen=True)
class Candidate:
    """One of a player's warbands, as it is and as it would be entered."""

    entrance: Entrance
    warband: Warband
    before: Sheet
    # With a refusal, this is the warband as it is.
    sheet: Sheet
    refusal: str = ""

    @property
    def url(self) -> str:
        return enter_url(self.entrance.event, self.warband)

    @property
    def is_for_event(self) -> bool:
        return is_for(self.before.document, self.entrance.event)

    @cached_property
    def why_copied(self) -> str:
        return self.entrance.why_copied(self.warband, self.before)

    @cached_property
    def changes(self) -> list[str]:
        """How entering would alter the player's own list, in sentences."""
        before, after, lines = self.before, self.sheet, []
        old, new = before.catalogue.edition, after.catalogue.edition
        if (other := before.document.event) and not self.is_for_event:
            lines.append(f"It is under the rules of {other.name}.")
        if place_of(before.document) != place_of(after.document):
            lines.append(f"It moves from {old.name} to {new.name}.")
        if self.entrance.changes_budget(before, after):
            was, now = old.price_text(before.budget), new.price_text(after.budget)
            lines.append(f"Its budget goes from {was} to {now}.")
        return lines

    @property
    def offers_copy(self) -> bool:
        return not self.why_copied and bool(self.changes or not self.is_for_event)

    @property
    def prefers_copy(self) -> bool:
        return bool(self.changes) and not self.is_for_event

    @cached_property
    def move(self) -> Comparison | None:
        """What other rules do to its models and prices."""
        is_moved = place_of(self.before.document) != place_of(self.sheet.document)
        return compare(self.before, self.sheet) if is_moved else None

    @property
    def totals(self) -> str:
        return totals_line(self.sheet)

    @property
    def verdict(self) -> str:
        return verdict(self.sheet)

    @cached_property
    def problems(self) -> list[str]:
        return problem_lines(self.sheet, self.sheet.problems)

    @property
    def fingerprint(self) -> str:
        """The last step sends this back, so that it never enters what it did not show."""
        shown = (self.warband.latest.number, self.entrance.event.model_dump_json(), self.entrance.version)
        return hashlib.sha256(repr(shown).encode()).hexdigest()[:16]


def candidate_of(entrance: Entrance, warband: Warband) -> Candidate:
    return _judged(entrance, warband, sheet_of(warband.latest, current_registry()))


def candidates(entrance: Entrance) -> list[Candidate]:
    """The player's warbands of the event's game. Those that were begun for it come first."""
    found, registry = [], current_registry()
    for warband in warbands_of(entrance.request).filter(deleted_at=None).order_by("-head_id"):
        sheet = sheet_of(warband.latest, registry)
        is_same_game = sheet.catalogue.edition.ruleset.game == entrance.edition.ruleset.game
        if is_same_game and not entrance.is_seated(warband):
            found.append(_judged(entrance, warband, sheet))
    return sorted(found, key=lambda each: (bool(each.refusal), not each.is_for_event))


def _judged(entrance: Entrance, warband: Warband, sheet: Sheet) -> Candidate:
    registry, event = current_registry(), entrance.event
    try:
        brought = entrance.brought(warband, sheet)
        target = list_at_event(brought.catalogue, event.rules, registry)
        # A warband that moves back to rules that it was once on regains what it lost by leaving them.
        is_moving_whole = brought is sheet and target is not sheet.catalogue.plain
        earlier = last_on(warband, target) if is_moving_whole else None
        return Candidate(entrance, warband, sheet, under_rules(brought, event, registry, earlier))
    except EditError as error:
        return Candidate(entrance, warband, sheet, sheet, str(error))
