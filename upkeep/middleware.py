"""Refusing an IP address that has used up a limit."""

import math
import time

from django.conf import settings
from django.db import DatabaseError
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import render
from django.utils.deprecation import MiddlewareMixin

from upkeep.counting import count
from upkeep.limits import Limit, limit_on


class RateLimits(MiddlewareMixin):
    """It goes after the CSRF check, so that another site's forms cannot use up a visitor's limits."""

    def process_view(self, request: HttpRequest, *_: object) -> HttpResponse | None:
        if not settings.HAS_RATE_LIMITS or not (limit := limit_on(request)):
            return None
        try:
            wait = count(limit, request.META.get("REMOTE_ADDR", ""), int(time.time()))
        except DatabaseError:
            # On a full disk players can still print and export. Guesses at a password must not go uncounted.
            if request.method in ("GET", "HEAD"):
                return None
            raise
        return _refusal(request, limit, wait) if wait else None


def _refusal(request: HttpRequest, limit: Limit, wait: int) -> HttpResponse:
    minutes = math.ceil(wait / 60)
    cause = (
        f"Your network has reached its limit of {limit.most:,} {limit.what} an hour, so nothing was done. "
        f"Try again in {minutes} minute{'s' * (minutes != 1)}."
    )
    response: HttpResponse
    if request.path.startswith("/api/"):
        response = JsonResponse({"error": cause}, status=429)
    else:
        context = {"heading": "Too many for now", "cause": f"{cause} You can still edit your warbands."}
        response = render(request, "error.html", context, status=429)
    response["Retry-After"] = wait
    return response
