"""The two things that Firestep adds to Django's set-up of a PostgreSQL database."""

from collections.abc import Iterable
from typing import Any

from django.db import DEFAULT_DB_ALIAS, connections
from django.db.backends.base.base import BaseDatabaseWrapper

_COLUMNS_WITH_A_LENGTH = """
    SELECT table_name, column_name FROM information_schema.columns
    WHERE table_schema = current_schema() AND table_name = ANY(%s)
    AND data_type = 'character varying' AND character_maximum_length IS NOT NULL
"""


def limit_idle_transactions(connection: BaseDatabaseWrapper, **_: Any) -> None:
    """A process that hangs or drops off the network would otherwise hold its row locks for hours.

    This is a statement because connection poolers refuse the same setting as a connection option.
    """
    if connection.vendor == "postgresql":
        with connection.cursor() as cursor:
            cursor.execute("SET idle_in_transaction_session_timeout = '120s'")


def drop_length_limits(using: str = DEFAULT_DB_ALIAS, tables: Iterable[str] | None = None, **_: Any) -> None:
    """Leave `max_length` to forms, as SQLite does, so that whatever SQLite can store fits here too."""
    connection = connections[using]
    if connection.vendor != "postgresql":
        return
    quote = connection.ops.quote_name
    with connection.cursor() as cursor:
        cursor.execute(
            _COLUMNS_WITH_A_LENGTH, [list(tables or connection.introspection.django_table_names())]
        )
        for table, column in cursor.fetchall():
            cursor.execute(f"ALTER TABLE {quote(table)} ALTER COLUMN {quote(column)} TYPE varchar")
