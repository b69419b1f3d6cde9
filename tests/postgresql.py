"""Databases for the servers and commands that tests start, on the server in FIRESTEP_TEST_DATABASE_URL."""

import atexit
import os
import secrets
import threading
from functools import cache
from urllib.parse import urlsplit

SERVER = os.environ.get("FIRESTEP_TEST_DATABASE_URL", "")
_one_at_a_time = threading.Lock()


def variables_for(data_dir):
    """The same folder always gets the same database, as it would with SQLite."""
    with _one_at_a_time:
        return _variables(str(data_dir)) if SERVER else {}


@cache
def _variables(data_dir):
    name = f"test_firestep_{secrets.token_hex(6)}"
    _execute(f"CREATE DATABASE {name}")
    atexit.register(_execute, f"DROP DATABASE {name} WITH (FORCE)")
    url = urlsplit(SERVER)
    return {
        "DATABASE_URL": f"{url.scheme}://{url.netloc}/{name}?{url.query}",
        "FIRESTEP_SECRET_KEY": secrets.token_urlsafe(50),
    }


def _execute(statement):
    import psycopg

    with psycopg.connect(SERVER, autocommit=True) as connection:
        connection.execute(statement)
