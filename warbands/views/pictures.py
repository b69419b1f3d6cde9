"""A warband's pictures, for its editors: seeing them, uploading them and making room for more."""

from collections import Counter

from django.contrib import messages
from django.http import HttpRequest, HttpResponse, JsonResponse, QueryDict
from django.shortcuts import redirect, render
from django.template.defaultfilters import pluralize
from django.views.decorators.http import require_http_methods, require_POST, require_safe

from armoury.installed import current_registry
from warbands.access import editable, player_of
from warbands.builder.panels import Panel
from warbands.builder.submitting import submit
from warbands.edits import EditError
from warbands.encoding import limits
from warbands.models import Warband
from warbands.origins import origin_of
from warbands.pictures.clearing import clear_out, unused_by
from warbands.pictures.decoding import PictureError
from warbands.pictures.forms import UploadForm
from warbands.pictures.serving import picture_response
from warbands.pictures.store import count_for_player, store_picture


@require_safe
def picture(request: HttpRequest, slug: str, key: str, size: str) -> HttpResponse:
    return picture_response(request, editable(request, slug), key, size)


@require_POST
def upload_picture(request: HttpRequest, slug: str) -> HttpResponse:
    """A script gets back the command that puts the picture in place, to send in turn with its other edits."""
    warband, form = editable(request, slug), UploadForm(request.POST, request.FILES)
    is_script = request.get_preferred_type(["text/html", "application/json"]) == "application/json"
    try:
        command = form.command_for(store_picture(warband, form.content()))
        return JsonResponse({"do": command}) if is_script else _put_in_place(request, warband, command)
    except EditError as error:
        status = error.status if isinstance(error, PictureError) else 422
        if is_script:
            return JsonResponse({"error": str(error)}, status=status)
        return render(request, "error.html", {"heading": "Picture not saved", "cause": error}, status=status)


def _put_in_place(request: HttpRequest, warband: Warband, command: str) -> HttpResponse:
    posted = QueryDict(mutable=True)
    posted["do"] = command
    submit(warband, current_registry(), posted, origin_of(request, posted))
    return redirect(f"{warband.get_absolute_url()}?{Panel.asked_for(request.GET).query}".rstrip("?"))


@require_http_methods(["GET", "HEAD", "POST"])
def unused_pictures(request: HttpRequest, slug: str) -> HttpResponse:
    warband, player = editable(request, slug), player_of(request)
    if request.method == "POST":
        count = clear_out(player, warband)
        messages.info(request, f"Cleared out {count} picture{pluralize(count)}.")
        return redirect("unused-pictures", slug)
    unused = unused_by(player, warband)
    context = {
        "warband": warband,
        "limits": limits,
        "in_warband": warband.picture_uses.count(),
        "in_all": count_for_player(player),
        "unused": len({use.picture_id for use in unused}),
        "counts": Counter(use.warband for use in unused).items(),
    }
    return render(request, "warbands/unused_pictures.html", context)
