"""Databases for the servers and commands that tests start, on the server in FIRESTEP_TEST_DATABASE_URL."""

import atexit
import os
import secrets
import threading
from urllib.parse import urlsplit

SERVER = os.environ.get("FIRESTEP_TEST_DATABASE_URL", "")
_one_at_a_time = threading.Lock()
# The name and the secret key for each data folder.
_databases = {}


def variables_for(data_dir):
    """The same folder always gets the same database, as it would with SQLite."""
    if not SERVER:
        return {}
    with _one_at_a_time:
        if str(data_dir) not in _databases:
            _create(data_dir)
    url = urlsplit(SERVER)
    name, key = _databases[str(data_dir)]
    return {"DATABASE_URL": f"{url.scheme}://{url.netloc}/{name}?{url.query}", "FIRESTEP_SECRET_KEY": key}


def use_key(data_dir, key):
    """As an operator does for a backup from another site. With SQLite, restoring it does that."""
    if variables_for(data_dir):
        _databases[str(data_dir)] = _databases[str(data_dir)][0], key


def copy_database(from_dir, to_dir):
    with _one_at_a_time:
        _create(to_dir, template=_databases[str(from_dir)][0])


def _create(data_dir, template="DEFAULT"):
    name = f"test_firestep_{secrets.token_hex(6)}"
    _execute(f"CREATE DATABASE {name} TEMPLATE {template}")
    atexit.register(_execute, f"DROP DATABASE {name} WITH (FORCE)")
    _databases[str(data_dir)] = name, secrets.token_urlsafe(50)


def _execute(statement):
    import psycopg

    with psycopg.connect(SERVER, autocommit=True) as connection:
        connection.execute(statement)
