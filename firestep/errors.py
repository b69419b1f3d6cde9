"""Error pages that say what happened and what to do."""

import sys

from django.core.exceptions import DisallowedHost, RequestDataTooBig, TooManyFilesSent
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import render
from django.template.loader import render_to_string
from django.views import defaults

from tournaments.lists.reading import MOST_LISTS
from upkeep.storage import fault_of, is_conflict, write_check
from warbands.access import NotYoursError
from warbands.edits import EditError
from warbands.errors import NotFoundError

_GONE_LINKS = {
    "/s/": "This share link is incomplete or was revoked, or its warband was deleted. Ask for a new one.",
    "/edit/": "This edit link is incomplete or was replaced, or its warband was deleted.",
    "/invite/": "This invitation is incomplete or was replaced. Ask the league’s organiser for a new one.",
    "/organiser/": "This organiser’s link is incomplete or was replaced.",
    "/seat/": "This link to a league seat is incomplete, or has been used. Ask the organiser for a new one.",
    "/tournaments/organiser/": "This organisers’ link is incomplete or was replaced.",
    "/tournaments/join/": "This link is incomplete or was replaced. Ask the organiser for a new one.",
    "/tournaments/place/": "This link is incomplete, or has been used. Ask an organiser for a new one.",
    "/recover/": "This recovery link is incomplete or was replaced.",
}


def _page(request: HttpRequest, status: int, heading: str, cause: str) -> HttpResponse:
    if request.path.startswith("/api/"):
        return JsonResponse({"error": cause}, status=status)
    return render(request, "error.html", {"heading": heading, "cause": cause}, status=status)


def server_error(request: HttpRequest) -> HttpResponse:
    """Django calls this while it handles the exception, whether a view or a middleware raised it."""
    error = sys.exception()
    if isinstance(error, EditError):  # Views that create a warband do not catch it.
        return _page(request, 422, "Not saved", str(error))
    if is_conflict(error):  # as when one tab makes a warband while another signs in
        cause = "Something that this depends on changed at the same moment. Reload the page and try again."
        return _page(request, 409, "Not saved", cause)
    if not fault_of(error):
        return defaults.server_error(request)
    write_check.note_failure()
    heading = "The server cannot save just now"
    cause = "Nothing was lost. Tell whoever runs the server, and then reload this page to try again."
    response: HttpResponse
    if request.path.startswith("/api/"):
        response = JsonResponse({"error": f"{heading}. Nothing was lost."}, status=503)
    else:
        # Rendered without the request, whose session may need the database.
        page = render_to_string("error.html", {"heading": heading, "cause": cause})
        response = HttpResponse(page, status=503)
    response["Retry-After"] = 30
    return response


def bad_request(request: HttpRequest, exception: Exception) -> HttpResponse:
    if isinstance(exception, DisallowedHost):
        cause = (
            "Firestep does not answer to this address. Start it with FIRESTEP_BASE_URL set to the address.\n"
        )
        return HttpResponse(cause, status=400, content_type="text/plain")
    if isinstance(exception, RequestDataTooBig):
        return _page(request, 413, "Too large", "That is larger than the limit of 5 MB.")
    if isinstance(exception, TooManyFilesSent):
        return _page(request, 413, "Too many files", f"A tournament can have {MOST_LISTS} lists at most.")
    return _page(request, 400, "Not understood", "That request was malformed, so nothing was changed.")


def forbidden(request: HttpRequest, exception: Exception) -> HttpResponse:
    return _page(request, 403, "Not allowed", str(exception) or "This browser may not do that.")


def csrf_failure(request: HttpRequest, reason: str = "") -> HttpResponse:
    cause = "Nothing was changed. Firestep needs cookies; allow them, reload the page and try again."
    return _page(request, 403, "That form has expired", cause)


def not_found(request: HttpRequest, exception: Exception) -> HttpResponse:
    if isinstance(exception, NotYoursError):
        cause = (
            "A builder's address works only in its owner's browser, and not once the warband is deleted. "
            "If a friend sent it, ask for the link under Share. If it is yours, sign in, or open its "
            "edit link or your recovery link here."
        )
        return _page(request, 404, "This is not one of your warbands", cause)
    for prefix, cause in _GONE_LINKS.items():
        if request.path.startswith(prefix):
            return _page(request, 404, "This link does not open", cause)
    cause = str(exception) if isinstance(exception, NotFoundError) else "No page has this address."
    return _page(request, 404, "Nothing here", cause)
