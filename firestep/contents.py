"""What the database holds, in plain SQL, since its tables may be older than the models."""

from collections.abc import Iterable

from django.db import connection

_SYSTEM_TABLES = ("armoury_", "auth_permission", "django_content_type", "django_migrations", "upkeep_")


def holds_user_data(table: str) -> bool:
    """False for the tables that a site fills by itself."""
    return not table.startswith(_SYSTEM_TABLES)


def has_data(tables: list[str]) -> bool:
    sources = [connection.ops.quote_name(name) for name in tables if holds_user_data(name)]
    if "armoury_pack" in tables:
        sources.append("armoury_pack WHERE version > 0")
    return _has_rows(sources)


def has_players(tables: list[str]) -> bool:
    # Release 0.1.0 calls the table of players `warbands_keeper`.
    return _has_rows({"warbands_player", "warbands_keeper", "warbands_warband"}.intersection(tables))


def has_packs(tables: list[str]) -> bool:
    return _has_rows({"armoury_pack"}.intersection(tables))


def _has_rows(sources: Iterable[str]) -> bool:
    with connection.cursor() as cursor:
        for source in sources:
            cursor.execute(f"SELECT 1 FROM {source} LIMIT 1")
            if cursor.fetchone():
                return True
    return False
