"""A pack as it is written: plain tables, not yet merged with a parent list or a ruleset."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

from pydantic import BaseModel, ValidationError

from armoury.names import did_you_mean
from armoury.schema.placement import ANYWHERE, Place, place_names
from armoury.schema.ruleset import Listing

RawTable = dict[str, Any]

# The arrays of a pack and the keys of a list that only some campaign systems read.
CAMPAIGN_ARRAYS = ("patrons", "skills", "injuries", "locations")
CAMPAIGN_LIST_KEYS = ("glory_items", "only_patrons")
# The arrays of tables that belong to a whole pack, and those that belong to one list.
PACK_ARRAYS = (
    *("keywords", "items", "rulings", "starters", "spellings", "campaign_rules"),
    *CAMPAIGN_ARRAYS,
    *("scenarios", "reference", "roll_tables"),
)
OFFER_ARRAYS = ("armoury", "upgrades", "glory_items")
LIST_ARRAYS = ("rules", "options", "entries", *OFFER_ARRAYS)
_HOLDERS = {"constraints": ANYWHERE, "effects": ANYWHERE - {Place.ENTRY}}


class PackError(Exception):
    """A pack is refused. The message names the file, the key and the cause."""

    def __init__(self, file: str, key: str, cause: str) -> None:
        super().__init__(": ".join(filter(None, [file, key, cause])))
        self.key, self.cause = key, cause


@dataclass
class PackSource:
    header: Listing
    digest: str
    ruleset: RawTable = field(default_factory=dict)
    # Every array of PACK_ARRAYS and LIST_ARRAYS that stands outside a list.
    shared: dict[str, list[RawTable]] = field(default_factory=dict)
    lists: list[RawTable] = field(default_factory=list)
    # The file that gave each key of `ruleset`.
    ruleset_files: dict[str, str] = field(default_factory=dict, compare=False)
    # A pack that was once accepted, as every stored one was, still opens if it declares what does nothing.
    was_accepted: bool = field(default=True, compare=False)
    # The version that this one is to follow.
    earlier: "PackSource | None" = field(default=None, compare=False)


def title_of(table: RawTable) -> str:
    return str(table.get("name") or table.get("item") or "")


def validate(schema: type[BaseModel], table: RawTable, key: str = "", file: str = "") -> Any:
    try:
        return schema.model_validate(table)
    except ValidationError as refusal:
        # A misspelt key also leaves a required one missing; the misspelling is the cause.
        errors = sorted(refusal.errors(), key=lambda error: error["type"] != "extra_forbidden")
        error = errors[0]
        file, path = _locate(table, error["loc"], file)
        cause = error["msg"]
        if error["type"] == "extra_forbidden":
            missing = [str(other["loc"][-1]) for other in errors if other["type"] == "missing"]
            cause = "unknown key" + did_you_mean(str(error["loc"][-1]), missing)
            if places := _HOLDERS.get(str(error["loc"][-1])):
                cause += f"; they can stand on {place_names(places)}"
        raise PackError(file, key + path if key else path.lstrip("."), cause) from None


def _locate(table: RawTable, steps: Sequence[int | str], file: str) -> tuple[str, str]:
    """Follow pydantic's location through the raw tables, to name things as their author did."""
    node: Any = table
    file, path = str(table.get("file", file)), ""
    for position, step in enumerate(steps):
        if isinstance(node, list) and isinstance(step, int):
            # An array that is too short is faulted at the member that it lacks.
            node = node[step] if step < len(node) else None
            path += f"[{(isinstance(node, dict) and title_of(node)) or step + 1}]"
            file = node.get("file", file) if isinstance(node, dict) else file
        elif isinstance(node, dict) and not _is_union_tag(steps, position):
            node = node.get(step)
            path += f".{step}"
    return file, path


def _is_union_tag(steps: Sequence[int | str], position: int) -> bool:
    return position >= 2 and steps[position - 2] in ("effects", "constraints")
