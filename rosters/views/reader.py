"""What anyone with a share link can do: read, download, and take a copy."""

import hashlib
import secrets
from typing import Any

from django.http import HttpRequest, HttpResponse
from django.middleware.csrf import get_token
from django.shortcuts import get_object_or_404, redirect, render
from django.templatetags.static import static
from django.urls import reverse
from django.utils.cache import get_conditional_response
from django.utils.text import capfirst
from django.views.decorators.http import require_POST, require_safe

from armoury.installed import current_registry
from armoury.registry import PackRegistry
from rosters.downloads import file_response, picture_urls
from rosters.formats.decode import UnreadableError
from rosters.forms import usual_paper
from rosters.links import current_sheet, link_sheet, open_links, readers_copy
from rosters.models import ShareLink
from rosters.poster import can_render, picture_version, preview_of
from rosters.printing.queue import PrintError
from rosters.printing.renderer import NoPangoError
from rosters.showcase import showcase_context
from warbands.access import player_of
from warbands.links import link_to
from warbands.packs import registry_of
from warbands.pictures.serving import picture_response
from warbands.revisions import create_warband

# Templates can change only with a restart, so a restart outdates every ETag.
_THIS_RUN = secrets.token_hex(8)
_PLAIN_PREVIEW = "img/preview.png"


@require_safe
def shared(request: HttpRequest, token: str) -> HttpResponse:
    showing = ShareLink.objects.filter(token=token).values_list("warband__head", "warband__deleted_at")
    registry = current_registry()
    get_token(request)  # the page holds a form, so it is only good for one CSRF secret
    state = (_THIS_RUN, *showing, *registry.headers, usual_paper(request), request.META["CSRF_COOKIE"])
    etag = f'W/"{hashlib.sha256(repr(state).encode()).hexdigest()[:32]}"'
    response = get_conditional_response(request, etag)
    if response is None:
        link = get_object_or_404(open_links(), token=token)
        response = render(request, "rosters/shared.html", _page_context(request, link, registry))
    response["ETag"] = etag
    return response


def _page_context(request: HttpRequest, link: ShareLink, registry: PackRegistry) -> dict[str, Any]:
    sheet, has_poster = link_sheet(link, registry), can_render()
    context = showcase_context(sheet, picture_urls(request), has_links=not sheet.catalogue.edition.is_private)
    preview_url = reverse("shared-preview", args=[link.token], query={"v": picture_version(sheet)})
    summary = (context[key] for key in ("player_name", "list_line", "totals_line", "verdict"))
    return context | {
        "link": link,
        "url": link_to(request, link.get_absolute_url()).url,
        "description": " · ".join(filter(None, summary)),
        "has_poster": has_poster,
        "image_url": link_to(request, preview_url if has_poster else static(_PLAIN_PREVIEW)).url,
        "paper": usual_paper(request),
    }


@require_safe
def shared_preview(request: HttpRequest, token: str) -> HttpResponse:
    link = get_object_or_404(open_links(), token=token)
    try:
        return HttpResponse(preview_of(link_sheet(link, current_registry())), content_type="image/jpeg")
    except (NoPangoError, PrintError):
        return redirect(static(_PLAIN_PREVIEW))


@require_safe
def shared_file(request: HttpRequest, token: str, extension: str) -> HttpResponse:
    link = get_object_or_404(open_links(), token=token)
    sheet = link_sheet(link, current_registry())
    return file_response(request, sheet, extension, link_to(request, link.get_absolute_url()))


@require_safe
def shared_picture(request: HttpRequest, token: str, key: str, size: str) -> HttpResponse:
    link = get_object_or_404(open_links(), token=token)
    document = (link.revision or link.warband.latest).document
    listed = tuple(model for model in document.models if not model.benched)
    return picture_response(request, link.warband, key, size, document.model_copy(update={"models": listed}))


@require_POST
def copy_shared(request: HttpRequest, token: str) -> HttpResponse:
    link = get_object_or_404(open_links(), token=token)
    try:
        sheet = readers_copy(current_sheet(link, current_registry()), registry_of(request))
    except UnreadableError as error:
        context = {"heading": "Cannot copy that", "cause": f"{capfirst(str(error))}."}
        return render(request, "error.html", context, status=403)
    return redirect(create_warband(sheet, "Copied from a shared link", player_of(request), link.warband))
