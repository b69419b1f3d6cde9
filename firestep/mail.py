"""The settings for sending email, from FIRESTEP_EMAIL_URL and FIRESTEP_EMAIL_FROM."""

import os
from dataclasses import dataclass
from email.utils import parseaddr
from urllib.parse import unquote, urlsplit

from django.core.exceptions import ImproperlyConfigured

_PORTS = {"smtp": 25, "smtp+tls": 587, "smtps": 465}
_LOOPBACK = ("localhost", "127.0.0.1", "::1")


@dataclass(frozen=True, repr=False)
class Mail:
    # The name of one of Django's backends.
    backend: str = "dummy"
    host: str = "localhost"
    port: int = 25
    user: str = ""
    password: str = ""
    uses_starttls: bool = False
    uses_tls: bool = False


def mail() -> Mail:
    url = os.environ.get("FIRESTEP_EMAIL_URL", "").strip()
    if not url:
        return Mail()
    if url in ("console:", "console://"):
        return Mail("console")
    try:
        return _smtp(url)
    except ValueError:
        raise ImproperlyConfigured(
            "FIRESTEP_EMAIL_URL should look like smtp+tls://user:password@host:587 (or smtps:// or smtp://), "
            "with any punctuation in the password percent-encoded"
        ) from None


def _smtp(url: str) -> Mail:
    parts = urlsplit(url)
    has_extras = parts.path.strip("/") or parts.query or parts.fragment
    if parts.scheme not in _PORTS or not parts.hostname or parts.port == 0 or has_extras:
        raise ValueError
    # A password never crosses a network in the clear.
    must_upgrade = parts.scheme == "smtp" and bool(parts.password) and parts.hostname not in _LOOPBACK
    return Mail(
        "smtp",
        parts.hostname,
        parts.port or _PORTS[parts.scheme],
        unquote(parts.username or ""),
        unquote(parts.password or ""),
        uses_starttls=parts.scheme == "smtp+tls" or must_upgrade,
        uses_tls=parts.scheme == "smtps",
    )


def sender(mail: Mail) -> str:
    named = os.environ.get("FIRESTEP_EMAIL_FROM", "").strip()
    if not named and mail.backend != "smtp":
        return "Firestep <firestep@localhost>"
    mailbox, _, domain = parseaddr(named)[1].partition("@")
    if not (mailbox and domain and named.isprintable()):
        raise ImproperlyConfigured(
            "FIRESTEP_EMAIL_FROM should be the sender's address, such as Firestep <firestep@example.org>"
        )
    return named
