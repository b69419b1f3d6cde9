"""Keeping the keys of links out of the log. It is loaded with the settings, so it imports no models."""

import logging
import re

from django.http import HttpRequest
from django.urls import Resolver404, resolve

_MASK = "[token]"
# A link's key, or enough of one to matter, and the secret half of a password reset's.
_HEX_KEY = re.compile(r"[0-9a-f]{20,}", re.IGNORECASE)
# Anything shorter is no key, and masking it would garble the traceback.
_SHORTEST = 16


class MaskTokens(logging.Filter):
    """For a handler, since a logger's filters do not see the records of the loggers below it."""

    def filter(self, record: logging.LogRecord) -> bool:
        token = _token_of(getattr(record, "request", None))
        try:
            message = record.getMessage()
        except (TypeError, ValueError, KeyError):  # a faulty logging call must not fail its caller
            message = f"{record.msg} {record.args}"
        record.msg, record.args = _masked(message, token), None
        if record.exc_info:
            record.exc_text = _masked(logging.Formatter().formatException(record.exc_info), token)
        return True


def _token_of(request: object) -> str:
    """Every URL pattern that has a secret calls it `token`, whatever its form."""
    if not isinstance(request, HttpRequest):
        return ""
    try:
        return str((request.resolver_match or resolve(request.path_info)).kwargs.get("token", ""))
    except Resolver404:
        return ""


def _masked(text: str, token: str) -> str:
    return _HEX_KEY.sub(_MASK, text.replace(token, _MASK) if len(token) >= _SHORTEST else text)
