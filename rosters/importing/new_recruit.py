"""New Recruit and BattleScribe: one tree, as JSON, as XML (.ros) or as zipped XML (.rosz)."""

from typing import Any

from rosters.importing.draft import Draft


def unzip(data: bytes) -> bytes:
    raise NotImplementedError


def read_xml(text: str) -> Draft:
    raise NotImplementedError


def read_json(fields: dict[str, Any]) -> Draft | None:
    return None
