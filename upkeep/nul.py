"""Keeping NUL characters out of the database, since PostgreSQL can neither store nor search for one.

They can arrive in a URL, a header, a form, a JSON escape or a file within a zip. So they are replaced in the
one place that all of those pass through: the parameters of a query.
"""

from collections.abc import Callable
from typing import Any

from django.db import connection
from django.http import HttpRequest, HttpResponse

GetResponse = Callable[[HttpRequest], HttpResponse]


def nul_middleware(get_response: GetResponse) -> GetResponse:
    """It runs on SQLite too, so that both databases give the same answers."""

    def middleware(request: HttpRequest) -> HttpResponse:
        with connection.execute_wrapper(replace_nul):
            return get_response(request)

    return middleware


def replace_nul(execute: Callable[..., Any], sql: str, params: Any, many: bool, context: Any) -> Any:
    """For `connection.execute_wrapper`. If NUL were dropped, a mangled token would still match."""
    return execute(sql, _replaced(params), many, context)


def _replaced(value: Any) -> Any:
    if isinstance(value, str) and "\0" in value:
        return value.replace("\0", "\N{REPLACEMENT CHARACTER}")
    if isinstance(value, list | tuple):
        # Skipping the commonest values shortens the write lock of a large pack.
        return [each if each is None or type(each) is int else _replaced(each) for each in value]
    return value
