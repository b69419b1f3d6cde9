"""Lists posted by a program."""

from collections.abc import Callable
from functools import wraps
from typing import Any

from django.db import transaction
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.urls import reverse
from django.views.decorators.csrf import csrf_exempt
from django.views.decorators.http import require_safe

from armoury.installed import current_registry
from importers.loading import read_to_keep, read_warband
from rosters.formats.decode import MAX_FILE_BYTES, UnreadableError
from rosters.formats.json_schema import roster_json_schema
from rosters.formats.report import check_report
from rosters.packs.carried import Unpacker
from warbands.links import link_to
from warbands.revisions import create_warband


def _json(fields: dict[str, Any], status: int = 200) -> JsonResponse:
    return JsonResponse(fields, status=status, json_dumps_params={"ensure_ascii": False})


def _takes_a_file(
    view: Callable[[HttpRequest, bytes], HttpResponse],
) -> Callable[[HttpRequest], HttpResponse]:
    """The API uses no cookies, so it has no need of CSRF tokens."""

    @csrf_exempt
    @wraps(view)
    def endpoint(request: HttpRequest) -> HttpResponse:
        if request.method != "POST":
            response = _json({"error": "send the list as the body of a POST"}, 405)
            response["Allow"] = "POST"
            return response
        is_form = request.content_type == "multipart/form-data"
        body = next(iter(request.FILES.values()), request) if is_form else request
        try:
            return view(request, body.read(MAX_FILE_BYTES + 1))  # type: ignore[union-attr]
        except UnreadableError as error:
            return _json({"error": str(error)}, error.status)

    return endpoint


@_takes_a_file
def api_check(request: HttpRequest, data: bytes) -> HttpResponse:
    imported = read_warband(data, current_registry())
    return _json({"file": None} | check_report(imported, imported.sheet))


@_takes_a_file
def api_warbands(request: HttpRequest, data: bytes) -> HttpResponse:
    unpacker = Unpacker(current_registry())
    sheet = read_to_keep(data, unpacker).sheet
    with transaction.atomic():
        unpacker.store(sheet.catalogue.edition.digests, owner=None)
        warband = create_warband(sheet, "Imported through the API", owner=None)
    paths = {
        "share_url": warband.share_links.get().get_absolute_url(),
        "edit_url": reverse("edit-link", args=[warband.edit_token]),
    }
    return _json({name: link_to(request, path).url for name, path in paths.items()}, 201)


@require_safe
def json_schema(request: HttpRequest) -> HttpResponse:
    return HttpResponse(roster_json_schema(), content_type="application/schema+json")
