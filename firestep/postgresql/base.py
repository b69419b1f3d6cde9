"""Django's PostgreSQL backend, made to agree with SQLite wherever the apps could tell them apart."""

from typing import Any

from django.db.backends.postgresql import base
from psycopg.abc import Buffer
from psycopg.types.string import StrDumperUnknown

from armoury.transactions import shares_its_turn

# Keys of advisory locks, which are per database.
WRITING, STARTING = 0x46697265_0001, 0x46697265_0002


class _WithoutNul(StrDumperUnknown):
    """PostgreSQL's text cannot hold NUL. Replaced, one in an address finds nothing instead of failing."""

    def dump(self, obj: str) -> Buffer | None:
        return super().dump(obj.replace("\0", "\ufffd"))


class DatabaseWrapper(base.DatabaseWrapper):
    # Lengths are for forms to check. Whatever SQLite has stored must fit here too.
    data_types = {**base.DatabaseWrapper.data_types, "CharField": "varchar"}

    def get_new_connection(self, conn_params: dict[str, Any]) -> Any:
        connection = super().get_new_connection(conn_params)
        connection.adapters.register_dumper(str, _WithoutNul)
        return connection

    def _set_autocommit(self, autocommit: bool) -> None:
        """A transaction waits for its turn, as with SQLite's BEGIN IMMEDIATE. Readers never wait."""
        with self.wrap_database_errors:
            self.connection.autocommit = autocommit
            if not autocommit:
                lock = "pg_advisory_xact_lock_shared" if shares_its_turn.get() else "pg_advisory_xact_lock"
                # The timeout frees the others from a process that hangs, or drops off the network.
                self.connection.execute(
                    f"SET LOCAL idle_in_transaction_session_timeout = '120s'; SELECT {lock}({WRITING})"
                )
