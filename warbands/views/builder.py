"""The builder: one URL that renders the page, takes its edits, and answers htmx with the page's body."""

from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_http_methods

from armoury.installed import current_registry
from warbands.access import MODELS_WORTH_RECOVERING, editable, is_signed_in, other_warbands
from warbands.builder.campaign_panels import campaign_banner
from warbands.builder.faction_rules import faction_rules_of
from warbands.builder.header import Story, header_of
from warbands.builder.held import clashes_of
from warbands.builder.model_panel import Preferences
from warbands.builder.other_warbands import admit_source, other_warbands_panel
from warbands.builder.panels import Panel
from warbands.builder.readiness import readiness_of
from warbands.builder.roster import balances, cards_of, sections_of, warband_notices
from warbands.builder.submitting import Outcome, submit
from warbands.edits import EditError
from warbands.heraldry import heraldry_for
from warbands.links import redirect_to_next
from warbands.models import Warband
from warbands.origins import origin_of
from warbands.packs import lend_packs
from warbands.revisions import HistoryChange, correction_notice, sheet_of
from warbands.rules import Sheet
from warbands.rules.perks import force_size
from warbands.stat_blocks import totals_line, verdict
from warbands.undoing import next_redo, next_undo, undone_summary


@require_http_methods(["GET", "HEAD", "POST"])
def builder(request: HttpRequest, slug: str) -> HttpResponse:
    warband, registry, panel = editable(request, slug), current_registry(), Panel.asked_for(request.GET)
    if request.method != "POST":
        for name in request.GET.keys() & Preferences._fields:
            request.session[name] = request.GET[name][:80]
        sheet = sheet_of(warband.latest, registry)
        lend_packs(request, sheet.catalogue.edition)
        return _render(request, warband, sheet, panel)
    try:
        admit_source(request, warband)
        outcome = submit(warband, registry, request.POST, origin_of(request))
    except EditError as error:
        return _render(request, warband, sheet_of(warband.latest, registry), panel, 422, refusal=error)
    sheet, change = outcome.sheet, outcome.change
    if outcome.is_held:
        return _render(request, warband, sheet, panel, 409)
    panel = panel.after(request.POST["do"], change)
    if getattr(request, "htmx", False):
        return _render(
            request, warband, sheet, panel, announcement=change and change.summary, toast=_toast(outcome)
        )
    if "next" in request.POST:
        return redirect_to_next(request, warband.get_absolute_url())
    return redirect(f"{warband.get_absolute_url()}?{panel.valid_for(sheet).query}".rstrip("?"))


def _toast(outcome: Outcome) -> list[str]:
    """What has changed and may be off the screen is said in words too."""
    change, lines = outcome.change, []
    if change and (change.is_noteworthy or isinstance(change, HistoryChange)):
        lines.append(change.summary)
    if news := outcome.news:
        more = f", and {len(news) - 1} more in History" if len(news) > 1 else ""
        lines.append(f"On another device: {news[-1].summary}{more}")
    return lines


def _render(
    request: HttpRequest, warband: Warband, sheet: Sheet, panel: Panel, status: int = 200, **extra: Any
) -> HttpResponse:
    panel, head = panel.valid_for(sheet), warband.latest
    cards, redo = cards_of(warband.slug, sheet, panel.model), next_redo(warband)
    visible_panel = panel.or_idle(sheet)
    preferences = Preferences(*(request.session.get(name, "") for name in Preferences._fields))
    context = {
        "warband": warband,
        "head": head,
        "sheet": sheet,
        "edition": sheet.catalogue.edition,
        "heraldry": heraldry_for(sheet),
        "header": header_of(warband.slug, sheet),
        "story": Story(sheet.document.story),
        "faction_rules": faction_rules_of(sheet),
        "readiness": readiness_of(sheet),
        "shown_versions": frozenset(request.headers.get("Firestep-Shown", "").split()),
        "totals_line": totals_line(sheet),
        "verdict": verdict(sheet),
        "balances": balances(sheet),
        "sections": sections_of(sheet, cards),
        "bench": [card for card in cards.values() if card.is_benched],
        "model_notices": cards[panel.model].notices if panel.model else (),
        "notices": warband_notices(sheet),
        "correction": correction_notice(head, sheet),
        "offers_recovery": len(sheet.models) >= MODELS_WORTH_RECOVERING
        and not (request.session.get("has_recovery_link") or is_signed_in(request)),
        "undo": next_undo(warband),
        "redo": redo,
        "redo_summary": redo and undone_summary(warband, redo),
        "clashes": clashes_of(warband, sheet),
        "panel": panel,
        "panel_template": visible_panel.template,
        "action": f"?{panel.query}&seen={head.number}",
        # A template takes far longer to miss a name than to find it empty.
        **dict.fromkeys(("announcement", "campaign", "refusal", "toast")),
        **(campaign_banner(sheet) if sheet.document.campaign else {}),
        **({"force_size": force_size(sheet)} if sheet.document.campaign or sheet.document.event else {}),
        **visible_panel.context(sheet, preferences),
        **extra,
    }
    if panel.view == "bring":
        context |= other_warbands_panel(
            sheet, other_warbands(request, warband), current_registry(), panel.tab
        )
    partial = "#response" if getattr(request, "htmx", False) else ""
    response = render(request, f"warbands/builder.html{partial}", context, status=status)
    # Going back must show the saved warband, and never a fragment kept under the page's URL.
    response["Cache-Control"] = "no-store"
    return response
