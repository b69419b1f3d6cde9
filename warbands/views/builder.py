"""The builder: one address that draws the page, takes its edits, and answers htmx with the page's body."""

import hashlib
from functools import partial
from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_http_methods

from armoury.library import current_shelf
from warbands.access import editable, is_signed_in
from warbands.blocks import totals_line, verdict
from warbands.builder.commands import carry_out
from warbands.builder.panels import Panel
from warbands.builder.roster import balances, heading_of, sections_of, warband_notices
from warbands.builder.stores import campaign_banner
from warbands.edits import EditError
from warbands.models import Warband
from warbands.packs import lend_packs
from warbands.revisions import Origin, StaleTabError, correction_notice, save_edit, sheet_of
from warbands.rules import Sheet
from warbands.rules.perks import force_size
from warbands.text import whole_number

# A warband of this many models is worth a recovery link.
WORTH_KEEPING = 3
# What these commands change may be off the screen, so it is said in words too.
_SAID_ON_SCREEN = ("undo", "redo", "move-kit", "copy-kit", "up", "down", "sell", "issue", "stock", "revive")


@require_http_methods(["GET", "HEAD", "POST"])
def builder(request: HttpRequest, slug: str) -> HttpResponse:
    warband, shelf, panel = editable(request, slug), current_shelf(), Panel.asked_for(request.GET)
    if request.method != "POST":
        if "target" in request.GET:
            request.session["target"] = request.GET["target"][:80]
        sheet = sheet_of(warband.latest, shelf)
        lend_packs(request, sheet.catalogue.edition)
        return _draw(request, warband, sheet, panel)
    try:
        sheet, change = save_edit(
            warband, shelf, partial(carry_out, warband, request.POST), origin_of(request)
        )
    except StaleTabError:
        return _draw(
            request, warband, sheet_of(warband.latest, shelf), panel, 409, held_back=_fields(request)
        )
    except EditError as error:
        return _draw(request, warband, sheet_of(warband.latest, shelf), panel, 422, refusal=str(error))
    if change and change.opens and panel.view != "spend":
        panel = Panel("model", change.opens)
    if not _wants_fragment(request):
        return redirect(f"{warband.get_absolute_url()}?{panel.settled(sheet).query}".rstrip("?"))
    has_toast = request.POST.get("do", "").partition(" ")[0] in _SAID_ON_SCREEN
    announcement = change.summary if change else ""
    # In a campaign, an edit's summary goes on to say where the kit and the money went.
    has_toast = has_toast or (sheet.document.campaign is not None and "; " in announcement)
    return _draw(request, warband, sheet, panel, announcement=announcement, has_toast=has_toast)


def origin_of(request: HttpRequest) -> Origin:
    seen = request.GET.get("seen", "")
    fingerprint = hashlib.sha256(repr((seen, _fields(request))).encode()).hexdigest()[:40]
    return Origin(whole_number(seen) or 0, request.headers.get("Firestep-Window", "")[:40], fingerprint)


def _fields(request: HttpRequest) -> list[tuple[str, str]]:
    return [
        (name, value)
        for name, values in request.POST.lists()
        for value in values
        if name != "csrfmiddlewaretoken"
    ]


def _wants_fragment(request: HttpRequest) -> bool:
    return bool(getattr(request, "htmx", False))


def _draw(
    request: HttpRequest, warband: Warband, sheet: Sheet, panel: Panel, status: int = 200, **extra: Any
) -> HttpResponse:
    panel, head = panel.settled(sheet), warband.latest
    address, sections = warband.get_absolute_url(), sections_of(sheet, panel.model)
    context = {
        "warband": warband,
        "address": address,
        "head": head,
        "sheet": sheet,
        "edition": sheet.catalogue.edition,
        "heading": heading_of(sheet, address),
        "totals_line": totals_line(sheet),
        "verdict": verdict(sheet),
        "balances": balances(sheet),
        "sections": sections,
        "model_notices": next((card.notices for part in sections for card in part.cards if card.is_open), ()),
        "notices": warband_notices(sheet),
        "correction": correction_notice(head, sheet),
        "offers_recovery": len(sheet.models) >= WORTH_KEEPING
        and not (request.session.get("has_recovery_link") or is_signed_in(request)),
        "panel": panel,
        "action": f"?{panel.query}&seen={head.number}",
        **(campaign_banner(sheet) | {"force_size": force_size(sheet)} if sheet.document.campaign else {}),
        **panel.context(sheet, request.session.get("target", "")),
        **extra,
    }
    template = "warbands/builder_body.html" if _wants_fragment(request) else "warbands/builder.html"
    response = render(request, template, context, status=status)
    # Going back must show the saved warband, and never a fragment kept under the page's address.
    response["Cache-Control"] = "no-store"
    return response
