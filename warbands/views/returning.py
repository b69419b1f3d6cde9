from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils.http import url_has_allowed_host_and_scheme

from warbands.models import Warband


def return_to_next(request: HttpRequest, warband: Warband) -> HttpResponse:
    """Redirect to the page of this site that the form names as `next`, or else to the builder."""
    path = request.POST.get("next", "")
    is_ours = path.startswith("/") and url_has_allowed_host_and_scheme(path, allowed_hosts=None)
    return redirect(path if is_ours else warband)
