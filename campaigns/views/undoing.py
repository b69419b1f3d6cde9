"""Taking back a whole game, and opening its steps again."""

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.views.decorators.http import require_POST

from armoury.installed import current_registry
from campaigns.pages import CampaignPage
from campaigns.undoing import confirmation_of_last_game, undone_answers
from warbands.edits import Change, EditError
from warbands.quartermaster.ledger_editor import LedgerEditor
from warbands.revisions import save_edit
from warbands.rules import Sheet
from warbands.text import whole_number
from warbands.undoing import DependentStepsError, undo_step


@require_POST
def undo_game(request: HttpRequest, slug: str) -> HttpResponse:
    page = CampaignPage.load(request, slug)
    agreed = {whole_number(number) or 0 for number in request.POST.getlist("with")}

    def undo(sheet: Sheet) -> Change:
        campaign = sheet.document.campaign
        games = campaign.games if campaign and not campaign.unfinished else ()
        if not games or games[-1].number != page.posted_game:
            return Change(sheet.document, "")
        if (confirmation := confirmation_of_last_game(page.warband)) is None:
            raise EditError("This warband’s history does not go back to before that game. Adjust it by hand.")
        return undo_step(page.warband, sheet, confirmation.number, agreed)

    try:
        _, change = save_edit(page.warband, current_registry(), undo, None)
    except DependentStepsError as question:
        return page.render("undo", question=question, game=page.posted_game)
    except EditError as error:
        messages.error(request, str(error))
    else:
        if change:
            messages.info(request, "Redo, in the builder, brings the game back just as it was.")
    return page.redirect("campaign")


@require_POST
def reopen_game(request: HttpRequest, slug: str) -> HttpResponse:
    """So one answer of a confirmed game can be corrected without giving all the others again."""
    page = CampaignPage.load(request, slug)

    def reopen(sheet: Sheet) -> Change:
        editor, answers = LedgerEditor(sheet), undone_answers(page.warband)
        if answers and editor.campaign.game == page.posted_game:
            editor.update_campaign(unfinished=answers)
        summary = f"Reopened the steps after {sheet.words.game} {page.posted_game}"
        return Change(editor.document, summary, is_settled=True, log=(("undo", summary),))

    page.save(reopen)
    return page.redirect("steps")
