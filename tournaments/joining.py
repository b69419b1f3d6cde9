"""A tournament's side of the joining sequence. Entering a warband hands in its list."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import cached_property
from typing import Any, Self

from django.http import HttpRequest
from django.urls import reverse

from armoury.installed import current_registry
from events.joining import Banner, Entrance, enter_url
from tournaments import access, handing_in
from tournaments.lists.freezing import for_one_game
from tournaments.lists.rows import row_of
from tournaments.models import Participant, Tournament
from tournaments.standings import MAX_PARTICIPANTS
from warbands.access import player_id, player_of
from warbands.errors import NotFoundError
from warbands.models import Player, Warband
from warbands.revisions import lock_warband, sheet_of
from warbands.rules import Sheet

_MOST_INVITATIONS = 30
_FROM_THE_BUILDER = "the builder"
_NOT_INVITED = (
    "Joining a tournament takes its present link, so ask the organiser for that. "
    "Anything that you have built is still among your warbands."
)
# What can differ between a warband and its handed-in list without the player having changed the list.
_NOT_THE_LIST = {"budget", "event", "next_id"}


def invite(request: HttpRequest, tournament: Tournament) -> None:
    """The session keeps the link's token, so that replacing the link ends the invitation."""
    player_of(request)
    others = [each for each in request.session.get("join_tokens", []) if each != tournament.join_token]
    request.session["join_tokens"] = [tournament.join_token, *others][:_MOST_INVITATIONS]


class TournamentEntrance(Entrance):
    template = "tournaments/join.html"

    def __init__(self, request: HttpRequest, tournament: Tournament) -> None:
        super().__init__(request, tournament.event, tournament.get_absolute_url())
        self.tournament = tournament
        self.own = access.own_participant(request, tournament)

    @classmethod
    def open(cls, request: HttpRequest, slug: str) -> Self:
        entrance = cls(request, tournament := access.public(slug))
        is_invited = tournament.join_token in request.session.get("join_tokens", [])
        if not (entrance.own or is_invited or access.is_organiser(request, tournament)):
            raise NotFoundError(_NOT_INVITED)
        return entrance

    @classmethod
    def banner(cls, request: HttpRequest, warband: Warband, sheet: Sheet) -> Banner | None:
        event = sheet.document.event
        assert event
        entered = Participant.objects.select_related("tournament").defer("pdf")
        own = entered.filter(tournament__slug=event.slug, player=player_id(request)).first()
        tournament = own.tournament if own else Tournament.objects.filter(slug=event.slug).first()
        if tournament is None:
            return None
        status = ""
        if own and own.warband_id == warband.pk:
            if _is_handed_in(sheet, own):
                return Banner(tournament.name, tournament.get_absolute_url(), "Handed in")
            is_own = own.source == _FROM_THE_BUILDER
            status = "Changed since you handed in" if is_own else "The organiser replaced your list"
        if handing_in.why_closed(tournament, own):
            return Banner(tournament.name, tournament.get_absolute_url(), status or "Handing in has closed")
        return Banner(f"Hand in to {tournament.name}", enter_url(event, warband), status)

    @contextmanager
    def locked(self, warband: Warband) -> Iterator[None]:
        with access.locked(self.tournament.slug):
            lock_warband(warband)
            yield

    @cached_property
    def why_closed(self) -> str:
        if not self.own and self.tournament.participants.count() >= MAX_PARTICIPANTS:
            return f"It is full: a tournament has {MAX_PARTICIPANTS} players at most."
        return handing_in.why_closed(self.tournament, self.own)

    @property
    def notice(self) -> str:
        own, lines = self.own, []
        if own and own.document:
            lines.append(f"You have handed in a list as {own.name}. Another one replaces it.")
        elif own:
            lines.append(f"You are registered as {own.name}, and have yet to hand in a list.")
        if self.tournament.deadline:
            lines.append(f"Deadline for lists: {self.tournament.deadline_text}.")
        return " ".join(lines)

    @property
    def version(self) -> str:
        return str(self.own and self.own.handed_in_at)

    @property
    def player_name(self) -> str:
        return self.own.name if self.own else ""

    @property
    def asks_name(self) -> bool:
        return self.own is None

    @property
    def register_url(self) -> str:
        return "" if self.own else reverse("tournament-register", args=[self.tournament.slug])

    def why_copied(self, warband: Warband, sheet: Sheet) -> str:
        if not sheet.document.campaign:
            return ""
        force = sheet.catalogue.edition.ruleset.words.force
        return f"It is in a campaign, so a copy of its {force} goes, without what the campaign gave it."

    def brought(self, warband: Warband, sheet: Sheet) -> Sheet:
        return for_one_game(sheet) if sheet.document.campaign else sheet

    def has_entered(self, sheet: Sheet, name: str) -> bool:
        return self.own is not None and _is_handed_in(sheet, self.own)

    def enter(self, player: Player, name: str, warband: Warband, details: Any) -> str:
        participant = handing_in.register(self.tournament, name, player)
        sheet = sheet_of(warband.latest, current_registry())
        handing_in.hand_in(self.tournament, participant, sheet, _FROM_THE_BUILDER, warband)
        return f"You have handed in {sheet.name}."


def _is_handed_in(sheet: Sheet, participant: Participant) -> bool:
    if (held := participant.frozen_document()) is None:
        return False
    own = for_one_game(sheet).document
    if (held.ruleset, held.layers) != (own.ruleset, own.layers):
        # A change of rules moves the warband, and leaves the frozen list on its own edition.
        return not handing_in.changes_since(row_of(participant.tournament, participant), sheet)
    return held.model_dump(exclude=_NOT_THE_LIST) == own.model_dump(exclude=_NOT_THE_LIST)
