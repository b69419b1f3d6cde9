"""Starting a game, and the list of those that a warband has tracked."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_http_methods

from armoury.installed import current_registry
from battles.forms import StartForm
from battles.lookups import playable
from battles.results import status_of
from campaigns.leagues import fixtures
from campaigns.leagues.membership import seat_of
from warbands.edits import EditError
from warbands.stat_blocks import totals_line
from warbands.storing import checked_json

_RECENT_GAMES = 30


@require_http_methods(["GET", "HEAD", "POST"])
def start(request: HttpRequest, slug: str) -> HttpResponse:
    warband, sheet = playable(request, slug)
    seat = seat_of(warband)
    form = StartForm(sheet, seat, current_registry(), request.POST or None)
    if seat and (fixture := fixtures.named_by(request, seat)):
        form.start_from(fixture, seat)
    # Until its steps are done, a new game would have the last one's number, and the roster of before it.
    campaign = sheet.document.campaign
    owes_steps = bool(campaign and campaign.unfinished and campaign.unfinished.result)
    if form.is_valid() and sheet.force and not owes_steps:
        try:
            return redirect(warband.battles.create(content=checked_json(form.setup)))
        except EditError as error:
            form.add_error(None, str(error))
    games = [status_of(battle) for battle in warband.battles.order_by("-pk")[:_RECENT_GAMES]]
    kept = [each for each in games if not each.is_discarded]
    discarded = [each for each in games if each.is_discarded]
    under_way = [each for each in kept[:1] if not (each.outcome or each.is_overtaken)]
    named = request.GET.get("discarded")
    context = {
        "warband": warband,
        "sheet": sheet,
        "totals_line": totals_line(sheet),
        "form": form,
        "owes_steps": owes_steps,
        "under_way": under_way,
        "earlier": kept[len(under_way) :],
        "discarded": discarded,
        "just_discarded": next((each.battle for each in discarded if each.battle.slug == named), None),
    }
    return render(request, "battles/start.html", context, status=422 if form.errors else 200)
