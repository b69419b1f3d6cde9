"""A player's account of one game."""

from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import reverse
from django.views.decorators.http import require_http_methods

from armoury.installed import current_registry
from campaigns.battle_reports import ReportClashError, digest_of, find_report, write_report
from campaigns.forms.battle_report import BattleReportForm
from campaigns.pages import CampaignPage
from warbands.document import BattleReport
from warbands.edits import EditError
from warbands.errors import NotFoundError
from warbands.revisions import save_edit

_GONE = "That game is not in this warband’s chronicle."


@require_http_methods(["GET", "HEAD", "POST"])
def write(request: HttpRequest, slug: str, key: str) -> HttpResponse:
    page = CampaignPage.load(request, slug)
    report = find_report(page.campaign, key)
    if report is None and request.method != "POST":
        raise NotFoundError(_GONE)
    form = BattleReportForm(request.POST or None, initial={"text": report.text if report else ""})
    seen = request.POST.get("seen", "") if form.is_bound else digest_of(form.initial["text"])
    context: dict[str, Any] = {"form": form, "report": report, "seen": seen}
    if form.is_valid():
        try:
            return _save(page, report, form.cleaned_data["text"], seen)
        except ReportClashError:
            theirs = find_report(CampaignPage.load(request, slug).campaign, key)
            text = theirs.text if theirs else ""
            context |= {"has_clashed": True, "theirs": text, "seen": digest_of(text)}
            return page.render("battle_report", 409, **context)
        except EditError as error:
            form.add_error(None, str(error))
    return page.render("battle_report", 422 if form.errors else 200, **context)


def _save(page: CampaignPage, report: BattleReport | None, text: str, seen: str) -> HttpResponse:
    if report is None:
        raise EditError(f"{_GONE} Copy your text, and paste it once the game is recorded again.")
    written = report.model_copy(update={"text": text})
    save_edit(page.warband, current_registry(), lambda sheet: write_report(sheet, written, seen), None)
    return redirect(reverse("chronicle", args=[page.warband.slug], fragment=f"report-{report.key}"))
