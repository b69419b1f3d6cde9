"""New Recruit and BattleScribe: one tree, as JSON, as XML (.ros) or as zipped XML (.rosz).

`ros_xml` parses the XML, `tree` makes `Selection`s of whatever that or the JSON holds, and
`warband` and `models` read those as a draft.
"""

from typing import Any

from importers.draft import Draft
from importers.formats.new_recruit.ros_xml import parse_xml
from importers.formats.new_recruit.tree import find_roster, read_roster
from importers.formats.new_recruit.warband import draft_of


def read_xml(text: str) -> Draft:
    return draft_of(read_roster(parse_xml(text)))


def read_json(fields: dict[str, Any]) -> Draft | None:
    """None if the JSON is in another format."""
    roster = find_roster(fields)
    return None if roster is None else draft_of(read_roster(roster))
