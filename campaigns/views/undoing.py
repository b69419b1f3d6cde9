"""Taking back a whole game."""

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.views.decorators.http import require_POST

from campaigns.views.opening import Page
from warbands.edits import Change, EditError
from warbands.revisions import Rewind, earlier_states, rewind
from warbands.rules import Sheet


def as_one_step(page: Page, change: Change, sheet: Sheet) -> Change:
    """Undo passes over the answers, to the warband as it was before the first."""
    if change.document == sheet.document:
        return change
    states = earlier_states(page.warband)
    before = next(
        (each for each in states if not (each.document.campaign and each.document.campaign.unfinished)), None
    )
    log = (("game", f"Applied: {change.summary}"),)
    return Rewind(
        change.document,
        change.summary,
        None,
        before.number if before else page.warband.latest.number,
        log=log,
    )


@require_POST
def undo_game(request: HttpRequest, slug: str) -> HttpResponse:
    """Back to just before the last game was reported, as one step."""
    page = Page.of(request, slug)

    def undo(sheet: Sheet) -> Change:
        campaign = sheet.document.campaign
        games = campaign.games if campaign and not campaign.unfinished else ()
        if not games or str(games[-1].number) != request.POST.get("game"):
            return Change(sheet.document, "")
        for revision in earlier_states(page.warband):
            earlier = revision.document.campaign
            if earlier and not earlier.unfinished and len(earlier.games) == len(games) - 1:
                summary = f"Undid game {games[-1].number} and all that followed it"
                return rewind(revision, sheet, summary, revision.undo_to, page.warband.latest.number)
        raise EditError(
            "This warband’s history does not go back to before that game. Adjust it by hand instead."
        )

    before = page.campaign
    if page.save(undo) and page.campaign != before:
        messages.info(
            request, "The warband is as it was before that game. Redo, in the builder, brings it back."
        )
    return page.go("campaign")
