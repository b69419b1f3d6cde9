"""The site's tables, as the migrations describe them and as the database has them."""

from collections.abc import Iterable
from typing import Any

from django.apps import apps
from django.db import connection, models
from django.db.migrations.loader import MigrationLoader
from django.db.migrations.recorder import MigrationRecorder

# Few, since a row may hold a PDF or a whole pack.
ROWS_AT_ONCE = 100


def models_at(
    loader: MigrationLoader, migrations: Iterable[tuple[str, str]]
) -> dict[str, type[models.Model]]:
    """By table, as they were after these migrations."""
    state = loader.project_state([key for key in migrations if key in loader.graph.nodes])
    found = state.apps.get_models(include_auto_created=True)
    return {each._meta.db_table: each for each in found if each._meta.managed and not each._meta.proxy}


def fields_of(model: type[models.Model]) -> "dict[str, models.Field[Any, Any]]":
    """By column."""
    return {field.column: field for field in model._meta.local_fields if field.column}


def own_tables() -> list[str]:
    """Whichever version made them. Another program's tables may share a PostgreSQL database."""
    labels = {
        "django",
        *apps.app_configs,
        *(app for app, _ in MigrationRecorder(connection).applied_migrations()),
    }
    prefixes = tuple(f"{label}_" for label in labels)
    return [name for name in connection.introspection.table_names() if name.startswith(prefixes)]


def quoted(names: Iterable[str]) -> str:
    return ", ".join(map(connection.ops.quote_name, names))
