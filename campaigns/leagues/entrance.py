"""A league's side of the joining sequence. Entering a warband starts its campaign and takes a seat."""

from contextlib import AbstractContextManager
from functools import cached_property
from typing import Any, Self

from django.http import HttpRequest, QueryDict

from armoury.installed import current_registry
from campaigns.forms.starting import StartForm
from campaigns.leagues import membership, seats
from campaigns.leagues.board import board_of
from campaigns.leagues.locks import locked_league
from campaigns.models import League, Seat
from campaigns.pages import rules_of
from campaigns.system_pages import pages_of
from events.joining import Banner, Entrance, enter_url
from warbands.access import player_id
from warbands.document import MAX_TARGET, Event
from warbands.edits import Change, EditError
from warbands.event_rules import with_event
from warbands.models import Player, Warband
from warbands.revisions import save_edit, sheet_of
from warbands.rules import Sheet


class LeagueEntrance(Entrance):
    template = "campaigns/league/join.html"

    def __init__(self, request: HttpRequest, league: League) -> None:
        self.league, self.played = league, _most_played(league)
        super().__init__(request, _event_for_newcomer(league, self.played), league.get_absolute_url())

    @classmethod
    def open(cls, request: HttpRequest, slug: str) -> Self:
        return cls(request, membership.readable(request, slug))

    @classmethod
    def banner(cls, request: HttpRequest, warband: Warband, sheet: Sheet) -> Banner | None:
        event = sheet.document.event
        assert event
        if sheet.document.campaign and warband.seats.filter(league__slug=event.slug).exists():
            return None
        return Banner(f"Take your seat in {event.name}", enter_url(event, warband))

    def locked(self, warband: Warband) -> AbstractContextManager[None]:
        return locked_league(self.league, warband)

    @cached_property
    def own_seats(self) -> list[Seat]:
        own = membership.own_seats(self.request, self.league)
        return list(own.select_related("warband__head").order_by("pk"))

    @cached_property
    def why_closed(self) -> str:
        # A warband that was removed gets its old seat back, so it needs no free one.
        if self.league.seats.exclude(pk__in=self._old_seats).count() >= membership.MAX_SEATS:
            return f"It is full: a league can have {membership.MAX_SEATS} seats at most."
        return ""

    @property
    def _old_seats(self) -> list[int]:
        removed = self.league.seats.filter(status=Seat.Status.REMOVED)
        return list(
            removed.filter(warband__access__player=player_id(self.request)).values_list("pk", flat=True)
        )

    @property
    def notice(self) -> str:
        words, lines = self.edition.ruleset.words, []
        if self.own_seats:
            lines.append(f"You already have a seat as {self.player_name}. This takes another.")
        if self.played:
            games = f"{self.played} {words.game}{'s' * (self.played > 1)}"
            more = "" if self.event == self.league.event else ", with a latecomer’s money"
            lines.append(f"Someone has played {games}, so a new {words.warband} joins as a latecomer{more}.")
        return " ".join(lines)

    @property
    def version(self) -> str:
        return " ".join(seat.key for seat in self.own_seats)

    @property
    def player_name(self) -> str:
        return self.own_seats[-1].player_name if self.own_seats else ""

    def is_seated(self, warband: Warband) -> bool:
        return any(seat.warband_id == warband.pk for seat in self.own_seats)

    def why_copied(self, warband: Warband, sheet: Sheet) -> str:
        if seat := membership.seat_of(warband):
            return f"It already plays in {seat.league.name}, so a copy joins, with its campaign so far."
        return ""

    def brought(self, warband: Warband, sheet: Sheet) -> Sheet:
        if self.league.seats.filter(warband=warband, status=Seat.Status.DISBANDED).exists():
            word = self.edition.ruleset.words.warband
            raise EditError(f"{sheet.name} was disbanded. Take a seat with a new {word}.")
        return sheet

    def changes_budget(self, before: Sheet, after: Sheet) -> bool:
        """A latecomer's extra money does not alter a list that was built to the starting size."""
        at_start = with_event(after.catalogue, after.document, self.league.event)
        return super().changes_budget(before, after) and before.document.budget != at_start.budget

    def details_form(self, sheet: Sheet, data: QueryDict | None) -> StartForm | None:
        initial = {"way": "latecomer", "played": self.played} if self.played else {}
        return None if sheet.document.campaign else pages_of(sheet).start_form(sheet, data, initial=initial)

    def details_context(self, details: StartForm | None) -> dict[str, Any]:
        return details.page_context() if details else {}

    def has_entered(self, sheet: Sheet, name: str) -> bool:
        return any(
            (seat.player_name, seat.warband.latest.document.name) == (name, sheet.document.name)
            for seat in self.own_seats
        )

    def enter(self, player: Player, name: str, warband: Warband, details: StartForm | None) -> str:
        league, registry = self.league, current_registry()
        if league.seats.exclude(warband=warband).count() >= membership.MAX_SEATS:
            raise EditError(f"A league can have {membership.MAX_SEATS} seats at most.")
        rivals = membership.seats_in_play(league).exclude(warband__access__player=player)
        if name.casefold() in {each.casefold() for each in rivals.values_list("player_name", flat=True)}:
            raise EditError(f"There is already a player named “{name}”. Add an initial or a surname.")
        if details:
            if details.cleaned_data["way"] == "new" and self.event != league.event:
                save_edit(warband, registry, self._at_starting_size, None)
            save_edit(warband, registry, details.start, None)
        seats.take_seat(league, warband, name)
        return f"You have a seat, with {sheet_of(warband.latest, registry).name}."

    def _at_starting_size(self, sheet: Sheet) -> Change:
        """For a player who turns down a latecomer's start, and so its money."""
        document = with_event(sheet.catalogue, sheet.document, self.league.event)
        return Change(document, f"Set to the starting size of {self.league.name}")


def _most_played(league: League) -> int:
    played = [row.played for row in board_of(league) if row.is_playing]
    return min(max(played, default=0), (league.ending.games or MAX_TARGET) - 1)


def _event_for_newcomer(league: League, played: int) -> Event:
    """Where a latecomer has as much to spend as a Force may cost by now, that is its budget."""
    (edition, campaign), rules = rules_of(league), league.rules
    if campaign.starting_funds(played) == campaign.starting_funds(0):
        return league.event
    main, steps = edition.ruleset.currencies[0].key, rules.budget_steps
    by_the_book = max(campaign.starting_funds(played), rules.budget.get(main, 0))
    budget = rules.budget | {main: steps[min(played, len(steps) - 1)] if steps else by_the_book}
    return league.event.model_copy(update={"rules": rules.model_copy(update={"budget": budget})})
