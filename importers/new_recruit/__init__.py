"""New Recruit and BattleScribe: one tree, as JSON, as XML (.ros) or as zipped XML (.rosz).

`wrapping` opens the zip and the XML, `tree` makes `Selection`s of whatever they or the JSON hold, and
`warband` and `models` read those as a draft.
"""

from typing import Any

from importers.draft import Draft
from importers.new_recruit.tree import find_roster, read_roster
from importers.new_recruit.warband import draft_of
from importers.new_recruit.wrapping import parse_xml, unzip

__all__ = ["read_json", "read_xml", "unzip"]


def read_xml(text: str) -> Draft:
    return draft_of(read_roster(parse_xml(text)))


def read_json(fields: dict[str, Any]) -> Draft | None:
    """None if the JSON is in another format."""
    roster = find_roster(fields)
    return None if roster is None else draft_of(read_roster(roster))
