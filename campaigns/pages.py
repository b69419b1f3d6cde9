"""What the pages of a warband's campaign, and those of a league, have in common."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Self

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from armoury.campaign_rules import CampaignRules
from armoury.edition import Edition
from armoury.installed import current_registry
from armoury.registry import NotInstalledError
from campaigns.earlier_steps import with_upgraded_answers
from campaigns.leagues.board import Row
from campaigns.leagues.membership import is_organiser, seat_of
from campaigns.leagues.rivals import rival_rows
from campaigns.leagues.service import catch_up
from campaigns.models import League, Seat
from campaigns.sequence.replaying import steps_of
from warbands.access import editable
from warbands.careers import length_of
from warbands.document import Campaign, Result
from warbands.edits import Change, EditError
from warbands.errors import NotFoundError
from warbands.event_rules import points_by_outcome
from warbands.models import Warband
from warbands.packs import lend_packs
from warbands.revisions import save_edit, sheet_of
from warbands.rules import Sheet
from warbands.stat_blocks import list_line
from warbands.text import whole_number


@dataclass
class CampaignPage:
    """A request, with the warband whose campaign it is about."""

    request: HttpRequest
    warband: Warband
    sheet: Sheet
    rules: CampaignRules
    seat: Seat | None

    @classmethod
    def load(cls, request: HttpRequest, slug: str, *, needs_campaign: bool = True) -> Self:
        warband = editable(request, slug)
        sheet = sheet_of(warband.latest, current_registry())
        if (rules := sheet.catalogue.edition.campaign) is None:
            raise NotFoundError(f"{sheet.catalogue.edition.name} has no campaign rules.")
        if needs_campaign and sheet.document.campaign is None:
            raise NotFoundError(
                "This warband is not in a campaign. Start one under Campaign, in its builder."
            )
        sheet = with_upgraded_answers(warband, sheet, warband.latest.number)
        return cls(request, warband, sheet, rules, seat_of(warband))

    @classmethod
    def load_caught_up(cls, request: HttpRequest, slug: str, *, needs_campaign: bool = True) -> Self:
        """Brings the warband's copy of its league's results into line first."""
        page = cls.load(request, slug, needs_campaign=needs_campaign)
        return cls.load(request, slug) if catch_up(page.warband) else page

    @property
    def campaign(self) -> Campaign:
        assert self.sheet.document.campaign
        return self.sheet.document.campaign

    @property
    def result(self) -> Result | None:
        """The result of the game whose steps are under way."""
        return self.campaign.unfinished.result if self.campaign.unfinished else None

    @property
    def posted_game(self) -> int:
        """The number of the game for which the posted form was rendered."""
        return whole_number(self.request.POST.get("game", "")) or 0

    @property
    def length(self) -> int:
        """How many games the campaign has, or 0 if that is open."""
        return (
            self.seat.league.ending.games
            if self.seat
            else length_of(self.rules, self.sheet.document.campaign)
        )

    @property
    def points(self) -> dict[str, int]:
        """What each outcome scores."""
        event = self.sheet.document.event
        return points_by_outcome(self.rules.figures, event.rules if event else None)

    @cached_property
    def rivals(self) -> list[Row]:
        """The league's other warbands as they stand now, each with its `points` and its `sheet`."""
        return rival_rows(self.seat) if self.seat else []

    @property
    def dice_owner(self) -> str:
        """A seat keeps its dice when it is reissued."""
        seat = self.seat
        return seat.key if seat and self.campaign.game >= seat.dice_from_game else self.warband.slug

    def save(self, edit: Callable[[Sheet], Change]) -> bool:
        """For edits that tell for themselves whether they are stale. A refusal becomes a message."""

        def on_upgraded_answers(sheet: Sheet) -> Change:
            upgraded = with_upgraded_answers(self.warband, sheet, self.warband.latest.number)
            change = edit(upgraded)
            is_unchanged = change.document == upgraded.document
            return replace(change, document=sheet.document) if is_unchanged else change

        try:
            self.sheet, _ = save_edit(self.warband, current_registry(), on_upgraded_answers, None)
        except EditError as error:
            messages.error(self.request, str(error))
            return False
        return True

    def render(self, template: str, status: int = 200, **context: Any) -> HttpResponse:
        context |= {
            "warband": self.warband,
            "sheet": self.sheet,
            "edition": self.sheet.catalogue.edition,
            "words": self.sheet.catalogue.edition.ruleset.words,
            "campaign": self.sheet.document.campaign,
            "list_line": list_line(self.sheet),
            "seat": self.seat,
            "length": self.length,
            "steps": [*steps_of(self.sheet).headings, "Summary"],
        }
        response = render(self.request, f"campaigns/{template}.html", context, status=status)
        # Going back must not offer a question that has been answered.
        response["Cache-Control"] = "no-store"
        return response

    def redirect(self, name: str, *args: Any) -> HttpResponse:
        return redirect(name, self.warband.slug, *args)


def rules_of(league: League) -> tuple[Edition, CampaignRules]:
    try:
        edition = current_registry().settled_edition(tuple(league.edition.split("+")))
    except NotInstalledError as error:
        raise NotFoundError(f"This league’s rules are no longer installed: {error}.") from None
    if edition.campaign is None:
        raise NotFoundError(f"{edition.name} has no campaign rules.")
    return edition, edition.campaign


def render_league(
    request: HttpRequest, league: League, template: str, status: int = 200, **context: Any
) -> HttpResponse:
    lend_packs(request, edition := rules_of(league)[0])
    context = {"edition": edition, "words": edition.ruleset.words} | context
    context |= {"league": league, "is_organiser": is_organiser(request, league)}
    return render(request, f"campaigns/league/{template}.html", context, status=status)
