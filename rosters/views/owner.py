"""Printing and sharing, for those who can edit a warband."""

from django.contrib import messages
from django.core.exceptions import PermissionDenied
from django.db import transaction
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.views.decorators.http import require_POST, require_safe

from armoury.installed import current_registry
from rosters.downloads import file_response, picture_urls
from rosters.formats.chat_export import chat_messages
from rosters.formats.roster_export import added_packs
from rosters.forms import FreezeForm, PrintForm, RevokeForm, usual_paper
from rosters.links import freeze
from rosters.models import ShareLink
from rosters.poster import can_render
from rosters.printing.page import LAYOUTS, MAX_BLANKS, PAPERS, print_page
from rosters.printing.worker import render_ahead
from warbands import access
from warbands.access import editable
from warbands.commands import Command, CommandForm, parse_command
from warbands.links import Link, link_to
from warbands.models import Warband
from warbands.revisions import lock_warband, sheet_of


def _live_link(request: HttpRequest, warband: Warband) -> Link | None:
    found = ShareLink.objects.filter(warband=warband, revision=None).first()
    return link_to(request, found.get_absolute_url()) if found else None


@require_safe
def download(request: HttpRequest, slug: str, extension: str) -> HttpResponse:
    warband = editable(request, slug)
    sheet = sheet_of(warband.latest, current_registry())
    return file_response(request, sheet, extension, _live_link(request, warband), is_editor=True)


@require_safe
def print_options(request: HttpRequest, slug: str) -> HttpResponse:
    warband = editable(request, slug)
    sheet = sheet_of(warband.latest, current_registry())
    form = PrintForm(request, sheet)
    form.is_valid()  # a choice that no longer fits the warband just falls back to the usual one
    options = form.options(usual_paper(request))
    context = {
        "warband": warband,
        "sheet": sheet,
        "options": options,
        "layouts": LAYOUTS.items(),
        "papers": PAPERS.items(),
        "blank_counts": range(MAX_BLANKS + 1),
        "has_photos": any(model.model.photo for model in sheet.models),
        "stacks": [
            (key, title, options.models is None or key in options.models) for key, title in form.stacks
        ],
        "preview": print_page(sheet, options, _live_link(request, warband), "preview", picture_urls(request)),
    }
    return render(request, "rosters/print.html", context)


@require_safe
def print_ahead(request: HttpRequest, slug: str) -> HttpResponse:
    """The Print page's script asks for this, with the query that Download PDF would send."""
    warband = editable(request, slug)
    sheet = sheet_of(warband.latest, current_registry())
    if (form := PrintForm(request, sheet)).is_valid():
        render_ahead(sheet, form.options(), _live_link(request, warband))
    return HttpResponse(status=204)


@require_safe
def share(request: HttpRequest, slug: str) -> HttpResponse:
    warband = editable(request, slug)
    frozen = ShareLink.objects.filter(warband=warband).exclude(revision=None).select_related("revision")
    edit_link = link_to(request, reverse("edit-link", args=[warband.edit_token]))
    context = {
        "warband": warband,
        "sheet": (sheet := sheet_of(warband.latest, current_registry())),
        "chat_messages": chat_messages(sheet),
        "needs_packs": bool(added_packs(sheet)),
        "has_poster": can_render(),
        "unfolded": request.GET.get("open"),
        "link": _live_link(request, warband),
        "frozen": [(found, link_to(request, found.get_absolute_url())) for found in frozen.order_by("-pk")],
        "edit_link": edit_link,
        "paper": usual_paper(request),
        "reach": (edit_link.on_network or edit_link).reach,
        "may_replace": access.may_replace_edit_link(request, warband),
    }
    return render(request, "rosters/share.html", context)


def _create(request: HttpRequest, warband: Warband) -> None:
    warband.share_links.get_or_create(revision=None)


def _revoke(request: HttpRequest, warband: Warband, token: str) -> None:
    if token:
        warband.share_links.filter(token=token).delete()
        messages.info(request, "Revoked. That frozen link no longer opens.")
    else:
        warband.share_links.filter(revision=None).delete()
        messages.info(request, "Revoked. The link and any printed QR code no longer open.")


def _freeze(request: HttpRequest, warband: Warband, number: int) -> None:
    freeze(warband, get_object_or_404(warband.revisions, number=number), current_registry())


@transaction.atomic
def _replace_edit_link(request: HttpRequest, warband: Warband) -> None:
    # Of two editors of a warband that has no owner, only the first may become its owner.
    lock_warband(warband)
    if not access.may_replace_edit_link(request, warband):
        raise PermissionDenied("Only the browser that made this warband can replace its edit link.")
    access.replace_edit_link(request, warband)
    messages.info(request, "Replaced. Devices that used the old edit link are shut out.")


_LINK_COMMANDS = {
    "create": Command(CommandForm, _create),
    "revoke": Command(RevokeForm, _revoke),
    "freeze": Command(FreezeForm, _freeze),
    "replace-edit-link": Command(CommandForm, _replace_edit_link),
}


@require_POST
def change_links(request: HttpRequest, slug: str) -> HttpResponse:
    warband = editable(request, slug)
    command = parse_command(_LINK_COMMANDS, request.POST)
    command.run(request, warband)
    if command.name == "freeze":
        return redirect(reverse("share", args=[slug], query={"open": "frozen"}, fragment="frozen"))
    return redirect("share", slug)
