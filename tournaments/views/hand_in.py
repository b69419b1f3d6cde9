"""A player's own list: what they handed in, and how their warband has changed since.

They hand in, and replace a list, by the joining sequence in events/views/.
"""

from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, HttpResponse
from django.views.decorators.http import require_safe

from tournaments import access
from tournaments.handing_in import changes_since, why_closed
from tournaments.lists.rows import row_of
from tournaments.pages import render_tournament
from warbands.access import warbands_of
from warbands.revisions import sheet_of


@require_safe
def own_list(request: HttpRequest, slug: str) -> HttpResponse:
    tournament = access.public(slug)
    if (own := access.own_participant(request, tournament)) is None:
        raise PermissionDenied("This browser is not among the players. Ask the organiser for the link.")
    row = row_of(tournament, own)
    warband = warbands_of(request).filter(deleted_at=None, pk=own.warband_id or 0).first()
    differences = changes_since(row, sheet_of(warband.latest, row.registry)) if warband else []
    closed = why_closed(tournament, own)
    return render_tournament(
        request, tournament, "hand_in", row=row, closed=closed, warband=warband, differences=differences
    )
