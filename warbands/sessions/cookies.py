"""What a browser holds: one cookie for each session that it has had.

With a single cookie, a late answer could overwrite a newer key. A browser also needs its older keys after
a restore, and on a restored copy of the site, whose cookies have the same names.
"""

import hashlib
import re
import time
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any

from django.conf import settings
from django.contrib.messages.storage.cookie import CookieStorage
from django.contrib.messages.storage.fallback import FallbackStorage
from django.contrib.messages.storage.session import SessionStorage
from django.core import signing
from django.http import HttpResponse
from django.utils.crypto import salted_hmac

# Release 0.1.0 kept the whole session in this cookie. It is only ever read, since it may be another site's.
SIGNED_SESSION_COOKIE = "firestep_session"
SIGNED_SESSION_SALT = "django.contrib.sessions.backends.signed_cookies"
_KEY = re.compile(r"[a-z0-9]{32}")


@dataclass(frozen=True)
class SessionCookie:
    key: str
    # The session, as far as the cookie's signature vouches for it. It counts only if the key has no row.
    data: dict[str, Any] = field(default_factory=dict)
    issued_at: float = 0
    is_from_first_release: bool = False


def session_cookies(cookies: dict[str, str]) -> list[SessionCookie]:
    """Newest first."""
    return sorted(_read(cookies), key=lambda cookie: -cookie.issued_at)


def _read(cookies: dict[str, str]) -> Iterator[SessionCookie]:
    for name, value in cookies.items():
        with suppress(signing.BadSignature):
            if name == SIGNED_SESSION_COOKIE:
                data = signing.loads(value, salt=SIGNED_SESSION_SALT, max_age=settings.SESSION_COOKIE_AGE)
                if "keeper" in data:  # That release's word for a player.
                    data["player"] = data.pop("keeper")
                # Every copy of the cookie leads to the same row, so ending that session ends them all.
                key = salted_hmac("firestep.session-key", value, algorithm="sha256").hexdigest()[:32]
                yield SessionCookie(key, data, is_from_first_release=True)
            elif name == settings.SESSION_COOKIE_NAME and _KEY.fullmatch(value):
                yield SessionCookie(value)  # Django's own form, which its test client writes.
            elif name.startswith(settings.SESSION_COOKIE_NAME):
                key, player, issued_at = _signer().unsign(value).split(":")
                if time.time() - float(issued_at) < settings.SESSION_COOKIE_AGE:
                    yield SessionCookie(key, {"player": player} if player else {}, float(issued_at))


def set_session_cookie(response: HttpResponse, key: str, player: str) -> None:
    value = _signer().sign(f"{key}:{player}:{time.time()}")
    set_private_cookie(response, cookie_name(key), value, settings.SESSION_COOKIE_AGE)


def cookie_name(key: str) -> str:
    return f"{settings.SESSION_COOKIE_NAME}_{short_hash(key)}"


def short_hash(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:8]


def set_private_cookie(response: HttpResponse, name: str, value: str, max_age: int) -> None:
    is_secure = settings.SESSION_COOKIE_SECURE
    response.set_cookie(name, value, max_age=max_age, secure=is_secure, httponly=True, samesite="Lax")


def _signer() -> signing.Signer:
    return signing.Signer(salt="firestep.session")


class _MessageCookie(CookieStorage):
    cookie_name = settings.MESSAGE_COOKIE_NAME


class MessageStorage(FallbackStorage):
    """Django's default, under this site's own cookie name."""

    storage_classes = (_MessageCookie, SessionStorage)
