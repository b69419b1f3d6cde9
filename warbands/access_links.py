"""Links that let someone in at one tap, and that a chat app's preview cannot use.

A preview keeps no cookies. So a visitor who has no session is only given a cookie that names the link, and
is let in by the request that brings it back, which in a browser is the redirect.
"""

from collections.abc import Callable
from contextlib import suppress
from functools import wraps
from typing import Any

from django.conf import settings
from django.core import signing
from django.db import transaction
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils.deprecation import MiddlewareMixin
from django.views.decorators.http import require_safe

from warbands.access import player_id
from warbands.players import lock_players
from warbands.sessions.cookies import set_private_cookie, short_hash

_SECONDS_TO_COME_BACK = 60 * 60
_SALT = "firestep.link"

Find = Callable[[str], Any]
Grant = Callable[[HttpRequest, Any], None]
Landing = Callable[[HttpRequest, Any], str]
_kinds: dict[str, tuple[Find, Grant]] = {}


def one_tap_link(
    grant: Grant, landing: Landing = lambda request, found: found.get_absolute_url()
) -> Callable[[Find], Callable[..., HttpResponse]]:
    """Makes a view of a function that finds what a token opens, or raises Http404.

    `landing` gives the URL that the link leads to.
    """

    def decorate(find: Find) -> Callable[..., HttpResponse]:
        _kinds[kind := find.__name__] = (find, grant)

        @wraps(find)
        def view(request: HttpRequest, token: str) -> HttpResponse:
            if "player" in request.session:
                return redirect(landing(request, _redeem(request, kind, token)))
            response = redirect(landing(request, find(token)))
            # Each link has its own cookie, since several may be opened at once.
            name = f"{settings.LINK_COOKIE_NAME}_{short_hash(token)}"
            value = signing.dumps([kind, token], salt=_SALT)
            set_private_cookie(response, name, value, _SECONDS_TO_COME_BACK)
            return response

        return require_safe(view)

    return decorate


@transaction.atomic
def _redeem(request: HttpRequest, kind: str, token: str) -> Any:
    find, grant = _kinds[kind]
    lock_players(player_id(request))
    found = find(token)
    # The link is looked up again under the lock, since it may have been replaced while this waited.
    type(found).objects.select_for_update().filter(pk=found.pk).first()
    grant(request, opened := find(token))
    return opened


class RedeemLinks(MiddlewareMixin):
    def process_view(self, request: HttpRequest, view: Callable[..., HttpResponse], *_: Any) -> None:
        if getattr(view, "csrf_exempt", False):  # The API takes no notice of cookies.
            return
        request.META["firestep.links"] = names = [
            name for name in request.COOKIES if name.startswith(settings.LINK_COOKIE_NAME)
        ]
        for name in names:
            with suppress(signing.BadSignature, Http404):
                kind, token = signing.loads(request.COOKIES[name], salt=_SALT, max_age=_SECONDS_TO_COME_BACK)
                _redeem(request, kind, token)

    def process_response(self, request: HttpRequest, response: HttpResponse) -> HttpResponse:
        # After a server error the new session is not sent, so the link is needed once more.
        if response.status_code < 500:
            for name in set(request.META.get("firestep.links", ())) - set(response.cookies):
                response.delete_cookie(name)
        return response
