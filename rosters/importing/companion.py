"""Trench Companion's two JSON forms: the export for Tabletop Simulator, and the full record."""

from typing import Any

from rosters.importing.draft import Draft


def read_json(fields: dict[str, Any]) -> Draft | None:
    return None
