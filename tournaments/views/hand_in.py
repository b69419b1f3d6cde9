"""A player's own list: what they handed in, how their warband has changed since, and handing in again."""

from dataclasses import dataclass

from django.contrib import messages
from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.views.decorators.http import require_http_methods

from armoury.installed import current_registry
from tournaments import access
from tournaments.handing_in import edition_of, hand_in, why_closed
from tournaments.lists.freezing import freeze
from tournaments.lists.rows import Row, row_of
from tournaments.models import Participant, Tournament
from tournaments.pages import render_tournament
from warbands.access import editable, warbands_of
from warbands.comparison import compare, problem_lines
from warbands.edits import EditError
from warbands.models import Warband
from warbands.revisions import sheet_of
from warbands.rules import Sheet
from warbands.rules.unread import verdict_word
from warbands.stat_blocks import totals_line

# Each is judged on every visit, so a player with very many is offered those that they changed last.
_MOST_OFFERED = 30


@dataclass(frozen=True)
class Candidate:
    """One of the player's warbands, as it would be judged if it were handed in now."""

    warband: Warband
    sheet: Sheet

    @property
    def verdict(self) -> str:
        return verdict_word(self.sheet)

    @property
    def totals(self) -> str:
        return totals_line(self.sheet)

    @property
    def problems(self) -> list[str]:
        return problem_lines(self.sheet, self.sheet.problems)


@require_http_methods(["GET", "HEAD", "POST"])
def own_list(request: HttpRequest, slug: str) -> HttpResponse:
    tournament = access.public(slug)
    if (own := access.own_participant(request, tournament)) is None:
        raise PermissionDenied("Only the tournament’s players can hand in. Ask the organiser for the link.")
    if request.method == "POST":
        try:
            _hand_in(request, tournament, own)
        except EditError as error:
            messages.error(request, str(error))
        return redirect("tournament-hand-in", slug)
    row = row_of(tournament, own)
    others = _candidates(request, tournament, own, row)
    original = others.pop(own.warband_id, None) if own.warband_id and row.sheet else None
    return render_tournament(
        request,
        tournament,
        "hand_in",
        row=row,
        closed=why_closed(tournament, own),
        original=original,
        differences=compare(row.sheet, original.sheet).all_differences if original and row.sheet else [],
        others=others.values(),
    )


def _hand_in(request: HttpRequest, tournament: Tournament, own: Participant) -> None:
    slug, _, revision = request.POST.get("warband", "").partition(" ")
    warband = editable(request, slug)
    sheet = sheet_of(warband.latest, current_registry())
    if revision != str(warband.latest.number):
        raise EditError(f"{sheet.name} changed while this page was open. Check its verdict, and try again.")
    hand_in(tournament, own, sheet, sheet.name, warband, seen=request.POST.get("seen", ""))
    messages.success(request, f"You have handed in {sheet.name}.")


def _candidates(
    request: HttpRequest, tournament: Tournament, own: Participant, row: Row
) -> dict[int, Candidate]:
    """By the warband's id."""
    warbands, edition, found = warbands_of(request).filter(deleted_at=None), edition_of(tournament), {}
    for warband in {*warbands.filter(pk=own.warband_id or 0), *warbands.order_by("-head_id")[:_MOST_OFFERED]}:
        try:
            frozen = freeze(sheet_of(warband.latest, row.registry), edition)
        except EditError:  # It is for another game, or for a faction that only its house rules have.
            continue
        found[warband.pk] = Candidate(warband, row.judge(frozen.sheet))
    return dict(sorted(found.items(), key=lambda each: -each[1].warband.latest.pk))
