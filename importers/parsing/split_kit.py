"""Models that share a line and not their kit: `3x Entry (2 with item, 1 with item)`."""

import re
from collections import Counter
from collections.abc import Callable

from armoury.names import joined
from importers.draft import Fields
from importers.parsing.model_line import read_model
from importers.parsing.name_index import NameIndex
from importers.parsing.phrases import as_kit, item_names, without_count

_SHARE = re.compile(
    r"(?i)(?:^|[(:,;–—-]|\band )\s?((?:\d{1,2}|one|two|three|four|five) ?[x×]?) (?:with|w/|has|have)\s+"
)


def read_group(line: str, known: NameIndex) -> Fields | None:
    if (first := _SHARE.search(line)) is None:
        return None
    model = read_model(line[: first.start()].rstrip(" ,"), known, known.is_entry)
    shares = line[first.start() :].removesuffix(")" if first.group().startswith("(") else "")
    return model if model and add_shares(shares, known, model) else None


def add_shares(text: str, known: NameIndex, model: Fields) -> bool:
    """Says whether the text gives kit to some of the model's copies, and to no more than there are."""
    before, *parts = _SHARE.split(text)
    counts = [without_count(f"{count} of them")[1] or 0 for count in parts[::2]]
    taken = sum(counts) + sum(share["count"] for share in model.get("shares", ()))
    if before or not counts or not all(counts) or taken > model.get("count", 1):
        return False
    for count, kit in zip(counts, parts[1::2], strict=True):
        model.setdefault("shares", []).append(as_kit(kit, known) | {"count": count})
    return True


def one_line_per_kit(model: Fields, remark: Callable[[str], None]) -> list[Fields]:
    """A line for each kit. The stated price is for none of them alone."""
    if not (shares := model.pop("shares", None)):
        return [_with_kit_for_one(model, remark)]
    rest = model.get("count", 1) - sum(share["count"] for share in shares)
    return [
        model | {"cost": None} | share | {"kit": [*model.get("kit", ()), *share.get("kit", ())]}
        for share in [*shares, *[{"count": rest}] * bool(rest)]
    ]


def _with_kit_for_one(model: Fields, remark: Callable[[str], None]) -> Fields:
    """`3x Entry: 3x item` is one each. Two of an item is a usual kit, so there it stays two each."""
    count, kit = model.get("count", 1), model.get("kit", [])
    copies = Counter(item_names(model))
    if count < 2 or not (names := [name for name, number in copies.items() if number == count]):
        return model
    each = 2 if count == 2 else 1
    given = joined(f"{each} × {name}" for name in names)
    remark(f"in '{count} × {model['entry'][0]}', each model was given {given}")
    shared = {item["names"][0]: item for item in kit if item["names"][0] in names and each == 1}
    return model | {"kit": [*shared.values(), *(item for item in kit if item["names"][0] not in shared)]}
