"""A line that may be a model: `3x Yeoman: rifle, bayonet`, `Anselm (Lieutenant) - 90 ducats` and the like."""

import re
from collections.abc import Callable

from rosters.importing.text.known import Known
from rosters.importing.text.pieces import (
    Fields,
    amounts_of,
    read_kit,
    read_remark,
    split_outside_brackets,
    without_aside,
    without_count,
    without_price,
)

_JOINT = re.compile(r"(?i)\s*:\s*|\s+[-–—=|]+\s+|\s*[–—\t]\s*|\s+(?:armed with|with|w/)\s+|\s*[,;+]\s*")
_QUOTED = re.compile(r"""["“„«]([^"“”«»]{1,200})["”“»]|(?<!\w)['‘]([^'‘’]{1,200})['’](?!\w)""")


def _head(text: str, known: Known, is_entry: Callable[[str], bool]) -> Fields | None:
    """An entry, with any count, own name, price and asides."""
    model: Fields = {}
    asides = []
    if quoted := _QUOTED.search(text):
        model["name"] = quoted.group(1) or quoted.group(2)
        text = (text[: quoted.start()] + text[quoted.end() :]).strip(" ,")
    for _ in range(6):
        bare, count = (
            (text, None) if known.is_entry(text) and not text.endswith((")", "]")) else without_count(text)
        )
        bare, aside = without_aside(bare)
        bare, price = without_price(bare)
        model |= ({"count": count} if count is not None else {}) | ({"cost": price} if price else {})
        asides += [aside] if aside else []
        if bare == text:
            break
        text = bare
    for index, aside in enumerate(asides):
        first, _, others = aside.partition(",")
        if known.is_entry(first) and not (is_entry(text) and known.is_item(first)):
            model["name"], text, asides[index] = model.get("name") or text, first, others
    if not is_entry(text):
        return None
    for aside in filter(None, reversed(asides)):
        if not read_remark(aside.strip(), model):
            if "name" in model or _holds_kit(aside, known):
                read_kit(aside, known, model)
            else:
                model["name"] = aside
    return model | {"entry": [text]}


def _holds_kit(text: str, known: Known) -> bool:
    probe: Fields = {}
    read_kit(text, known, probe)
    return bool(probe.keys() - {"kit"}) or any(
        known.may_be_item(item["names"][0]) for item in probe.get("kit", ())
    )


def is_all_kit(line: str, known: Known) -> bool:
    probe: Fields = {}
    read_kit(line, known, probe)
    return bool(probe) and all(known.may_be_item(item["names"][0]) for item in probe.get("kit", ()))


def read_model(line: str, known: Known, is_entry: Callable[[str], bool]) -> Fields | None:
    parts = split_outside_brackets(line, _JOINT)
    heads = [_head(part, known, is_entry) for _, part in parts[:2]]
    # Where a name and an entry are both entries, the name comes first.
    is_second = (
        len(heads) > 1
        and heads[1]
        and not (heads[0] and (parts[1][0].strip() not in "-–—" or known.is_item(parts[1][1])))
    )
    if (model := heads[1] if is_second else heads[0]) is None:
        return None
    if is_second:
        name, count = without_count(parts[0][1])
        if known.is_item(name):
            return None
        model = {"name": name} | ({"count": count} if count else {}) | model
    rest = parts[1 + bool(is_second) :]
    if rest and "name" not in model and rest[0][0].strip() in ("-", "–", "—") and _is_own_name(rest, known):
        (_, name), *rest = rest
        model["name"], aside = without_aside(name)
        read_kit(aside or "", known, model)
    # Only a joint that can stand inside a name, such as a comma, is kept as it was.
    tail = "".join((joint if "," in joint else "; ") + part for joint, part in rest)
    read_kit(tail, known, model)
    return model


def _is_own_name(rest: list[tuple[str, str]], known: Known) -> bool:
    """After a dash comes a name, unless it begins a list or says something of the model."""
    text = without_aside(rest[0][1])[0]
    starts_list = len(rest) > 1 and rest[1][0].strip() in (",", "+", ";")
    return (
        not starts_list
        and amounts_of(text) is None
        and not _holds_kit(text, known)
        and not known.resembles_item(text)
    )
