"""In place of Django's, which knows of one session cookie, and deletes it if it cannot be used."""

import time
from contextlib import suppress

from django.conf import settings
from django.contrib.sessions import middleware
from django.contrib.sessions.backends.base import UpdateError
from django.db import DatabaseError
from django.http import HttpRequest, HttpResponse
from django.utils.cache import patch_vary_headers

from warbands.sessions.cookies import cookie_name, session_cookies, set_session_cookie
from warbands.sessions.store import SessionStore, session_of

_DAY = 24 * 60 * 60
_FIRST_CSRF_COOKIE = "firestep_csrf"


class SessionMiddleware(middleware.SessionMiddleware):
    def process_request(self, request: HttpRequest) -> None:
        request.session = SessionStore(cookies=session_cookies(request.COOKIES))
        # Forms and unsent taps that were left open under 0.1.0 go with the secret in its cookie.
        if secret := request.COOKIES.get(_FIRST_CSRF_COOKIE):
            request.COOKIES.setdefault(settings.CSRF_COOKIE_NAME, secret)

    def process_response(self, request: HttpRequest, response: HttpResponse) -> HttpResponse:
        session = session_of(request)
        if not session.accessed:
            return response
        patch_vary_headers(response, ["Cookie"])
        if response.status_code >= 500 or not session.keys():
            return response
        if session.modified:
            _save(session, response)
        elif request.method == "GET" and _is_due_for_renewal(session):
            # A page can still be read when the database cannot be written to.
            with suppress(DatabaseError):
                _save(session, response)
        return response


def _is_due_for_renewal(session: SessionStore) -> bool:
    """Once a day, the expiry moves to a year from this visit."""
    issued = [cookie.issued_at for cookie in session.cookies if cookie.key == session.session_key]
    return time.time() - max(issued, default=0) > _DAY


def _save(session: SessionStore, response: HttpResponse) -> None:
    # If another request has ended the session meanwhile, this one has nothing to tell the browser.
    with suppress(UpdateError):
        session.save()
        assert session.session_key
        set_session_cookie(response, session.session_key, session.get("player", ""))
        for key in session.spare_keys():
            response.delete_cookie(cookie_name(key))
