"""The roster file's JSON Schema, made from the models that read it."""

import json
from functools import cache
from typing import Any

from rosters.formats.roster_schema import RosterFile

# Lines that may be given by their bare name.
_NAMED = ("KitLine", "MarkLine", "DiscoveryLine")


def _without_titles(node: Any) -> Any:
    """pydantic titles everything with its own name. A field that is called "title" would be a table."""
    if isinstance(node, dict):
        return {
            key: _without_titles(value)
            for key, value in node.items()
            if not (key == "title" and isinstance(value, str))
        }
    return [_without_titles(each) for each in node] if isinstance(node, list) else node


# Building the schema is nearly all the work of a public request.
@cache
def roster_json_schema() -> str:
    schema = _without_titles(RosterFile.model_json_schema())
    for name in _NAMED:
        schema["$defs"][name] = {"anyOf": [{"type": "string", "minLength": 1}, schema["$defs"][name]]}
    heading = {
        "$schema": "https://json-schema.org/draft/2020-12/schema",
        "title": "Firestep roster file",
        "description": "One warband, by the names in the books. docs/formats.md explains each field.",
    }
    return json.dumps(heading | schema, indent=1, ensure_ascii=False) + "\n"
