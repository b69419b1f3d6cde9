"""What anyone with a share link can do: read, download, and take a copy."""

import hashlib
import secrets

from django.http import HttpRequest, HttpResponse
from django.middleware.csrf import get_token
from django.shortcuts import get_object_or_404, redirect, render
from django.templatetags.static import static
from django.utils.cache import get_conditional_response
from django.utils.text import capfirst
from django.views.decorators.http import require_POST, require_safe

from armoury.installed import current_registry
from rosters.downloads import file_response
from rosters.formats.decode import UnreadableError
from rosters.forms import usual_paper
from rosters.links import link_sheet, on_own_packs, open_links
from rosters.models import ShareLink
from rosters.printing.page import reading_context, without_links
from warbands.access import player_of
from warbands.links import link_to
from warbands.packs import registry_of
from warbands.pictures.serving import picture_response
from warbands.revisions import create_warband, sheet_of
from warbands.rules.evaluate import without_bench

# Templates can change only with a restart, so a restart outdates every ETag.
_THIS_RUN = secrets.token_hex(8)


@require_safe
def shared(request: HttpRequest, token: str) -> HttpResponse:
    showing = ShareLink.objects.filter(token=token).values_list("warband__head", "warband__deleted_at")
    registry = current_registry()
    get_token(request)  # the page holds a form, so it is only good for one CSRF secret
    state = (_THIS_RUN, *showing, *registry.headers, request.META["CSRF_COOKIE"])
    etag = f'W/"{hashlib.sha256(repr(state).encode()).hexdigest()[:32]}"'
    response = get_conditional_response(request, etag)
    if response is None:
        link = get_object_or_404(open_links(), token=token)
        sheet = link_sheet(link, registry)
        context = reading_context(sheet) | {"edition": sheet.catalogue.edition}
        context |= without_links(context) if sheet.catalogue.edition.is_private else {}
        context |= {
            "link": link,
            "url": link_to(request, link.get_absolute_url()).url,
            "image_url": link_to(request, static("img/preview.png")).url,
            "paper": usual_paper(request),
        }
        response = render(request, "rosters/shared.html", context)
    response["ETag"] = etag
    return response


@require_safe
def shared_file(request: HttpRequest, token: str, extension: str) -> HttpResponse:
    link = get_object_or_404(open_links(), token=token)
    sheet = link_sheet(link, current_registry())
    return file_response(request, sheet, extension, link_to(request, link.get_absolute_url()))


@require_safe
def shared_picture(request: HttpRequest, token: str, key: str, size: str) -> HttpResponse:
    link = get_object_or_404(open_links(), token=token)
    return picture_response(request, link.warband, key, size, (link.revision or link.warband.latest).document)


@require_POST
def copy_shared(request: HttpRequest, token: str) -> HttpResponse:
    link = get_object_or_404(open_links(), token=token)
    sheet = without_bench(sheet_of(link.revision or link.warband.latest, current_registry()))
    try:
        sheet = on_own_packs(sheet, registry_of(request))
    except UnreadableError as error:
        context = {"heading": "Cannot copy that", "cause": f"{capfirst(str(error))}."}
        return render(request, "error.html", context, status=403)
    return redirect(create_warband(sheet, "Copied from a shared link", player_of(request), link.warband))
