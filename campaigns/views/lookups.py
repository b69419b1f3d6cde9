"""What every campaign page of a warband starts from."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any

from django.contrib import messages
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from armoury.campaign_rules import CampaignRules
from armoury.installed import current_registry
from campaigns.earlier_steps import with_tied_answers
from campaigns.leagues.membership import seat_of
from campaigns.models import Seat
from warbands.access import editable
from warbands.document import Campaign
from warbands.edits import Change, EditError
from warbands.models import Warband
from warbands.revisions import save_edit, sheet_of
from warbands.rules import Sheet
from warbands.stat_blocks import list_line
from warbands.text import whole_number

# The headings of the steps, and the parts of the sequence that each covers.
STEPS = {
    "Result": ("Result",),
    "Trauma": ("Trauma",),
    "Experience": ("Promotions", "Experience"),
    "Explore": ("Reinforcements", "Exploration"),
    "Summary": (),
}


@dataclass
class Page:
    request: HttpRequest
    warband: Warband
    sheet: Sheet
    rules: CampaignRules
    seat: Seat | None

    @classmethod
    def of(cls, request: HttpRequest, slug: str, *, needs_campaign: bool = True) -> "Page":
        warband = editable(request, slug)
        sheet = sheet_of(warband.latest, current_registry())
        if (rules := sheet.catalogue.edition.campaign) is None:
            raise Http404(f"{sheet.catalogue.edition.name} has no campaign rules.")
        if needs_campaign and sheet.document.campaign is None:
            raise Http404("This warband is not in a campaign. Start one under Campaign, in its builder.")
        sheet = with_tied_answers(warband, sheet, warband.latest.number)
        return cls(request, warband, sheet, rules, seat_of(warband))

    @property
    def campaign(self) -> Campaign:
        assert self.sheet.document.campaign
        return self.sheet.document.campaign

    @property
    def game_meant(self) -> int:
        """The number of the game for which the posted form was drawn."""
        return whole_number(self.request.POST.get("game", "")) or 0

    @property
    def length(self) -> int:
        return self.seat.league.length if self.seat else self.rules.games

    @property
    def dice_owner(self) -> str:
        """A seat keeps its dice when it is reissued."""
        seat = self.seat
        return seat.key if seat and self.campaign.game >= seat.dice_from_game else self.warband.slug

    def save(self, edit: Callable[[Sheet], Change]) -> bool:
        """For edits that tell for themselves whether they are stale. A refusal becomes a message."""

        def on_tied_answers(sheet: Sheet) -> Change:
            tied = with_tied_answers(self.warband, sheet, self.warband.latest.number)
            change = edit(tied)
            return replace(change, document=sheet.document) if change.document == tied.document else change

        try:
            self.sheet, _ = save_edit(self.warband, current_registry(), on_tied_answers, None)
        except EditError as error:
            messages.error(self.request, str(error))
            return False
        return True

    def draw(self, template: str, status: int = 200, **context: Any) -> HttpResponse:
        context |= {
            "warband": self.warband,
            "address": self.warband.get_absolute_url(),
            "sheet": self.sheet,
            "edition": self.sheet.catalogue.edition,
            "campaign": self.sheet.document.campaign,
            "list_line": list_line(self.sheet),
            "seat": self.seat,
            "length": self.length,
        }
        response = render(self.request, f"campaigns/{template}.html", context, status=status)
        # Going back must not offer a question that has been answered.
        response["Cache-Control"] = "no-store"
        return response

    def go(self, name: str, *args: Any) -> HttpResponse:
        return redirect(name, self.warband.slug, *args)
