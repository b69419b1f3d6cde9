"""A line that may be a model: `3x Yeoman: rifle, bayonet`, `Anselm (Lieutenant) - 90 ducats` and the like."""

import re
from collections.abc import Callable

from importers.draft import Fields
from importers.parsing.labels import is_kit_label
from importers.parsing.name_index import NameIndex
from importers.parsing.phrases import (
    amounts_of,
    as_kit,
    has_times,
    item_names,
    read_kit,
    read_remark,
    split_outside_brackets,
    without_brackets,
    without_count,
    without_price,
)
from importers.parsing.short_forms import looks_short

_JOINT = re.compile(
    r"(?i)\s*(?::|[-=]>|→)\s*|\s+[-–—=|]+\s+|\s*[–—\t]\s*|\s+(?:armed with|with|w)\s+|\s+w/(?!o\b)\s*"
    r"|\s*[,;+]\s*|\s+-(?=[^\W\d])|(?<=\w)-\s+"
)
# No model is this cheap, so a bare number below it tells like models apart.
_NUMBERED = re.compile(r"(.*[^\W\dx×]|.*\w[x×])\s+#?(1?\d)")
_QUOTED = re.compile(r"""["“„«]([^"“”«»]{1,200})["”“»]|(?<!\w)['‘]([^'‘’]{1,200})['’](?!\w)""")


def _head(text: str, known: NameIndex, is_entry: Callable[[str], bool]) -> Fields | None:
    """An entry, with any count, own name, price and brackets."""
    model: Fields = {}
    brackets = []
    if quoted := _QUOTED.search(text):
        model["name"] = quoted.group(1) or quoted.group(2)
        text = (text[: quoted.start()] + text[quoted.end() :]).strip(" ,")
    if (numbered := _NUMBERED.fullmatch(text)) and known.is_entry(numbered.group(1)):
        return {"name": text} | model | {"entry": [numbered.group(1)]}
    for _ in range(6):
        is_plain_entry = known.is_entry(text) and not text.endswith((")", "]"))
        bare, count = (text, None) if is_plain_entry else without_count(text)
        bare, bracketed = without_brackets(bare)
        bare, price = without_price(bare)
        model |= ({"count": count} if count is not None else {}) | ({"cost": price} if price else {})
        brackets += [bracketed] if bracketed else []
        if bare == text:
            break
        text = bare
    for index, bracketed in enumerate(brackets):
        first, _, others = bracketed.partition(",")
        if known.is_entry(first) and not (is_entry(text) and known.is_item(first)):
            model["name"], text, brackets[index] = model.get("name") or text, first, others
    if not is_entry(text):
        return None
    for bracketed in filter(None, reversed(brackets)):
        if not read_remark(bracketed.strip(), model):
            if "name" in model or _holds_kit(bracketed, known) or _is_no_name(bracketed, text, known):
                read_kit(bracketed, known, model)
            else:
                model["name"] = bracketed
    return model | {"entry": [text]}


def is_quoted(name: str, line: str) -> bool:
    return any(name in match.groups() for match in _QUOTED.finditer(line))


def _holds_kit(text: str, known: NameIndex) -> bool:
    found = as_kit(text, known)
    return bool(found.keys() - {"kit"}) or any(map(known.may_be_item, item_names(found)))


def _is_no_name(text: str, entry: str, known: NameIndex) -> bool:
    """A purchase that became a name would be lost without a word, so small letters count against a name."""
    is_plain = any(word.islower() for word in text.split() if word not in ("the", "of"))
    is_initials = looks_short(text) and text.isupper() and not entry.isupper()
    return is_initials or (text.islower() and not entry.islower()) or (is_plain and known.mentions_item(text))


def has_some_kit(line: str, known: NameIndex) -> bool:
    return any(known.is_item(name) or known.resembles_item(name) for name in item_names(as_kit(line, known)))


def is_all_kit(line: str, known: NameIndex) -> bool:
    found = as_kit(line, known)
    return bool(found) and all(map(known.may_be_item, item_names(found)))


def read_model(line: str, known: NameIndex, is_entry: Callable[[str], bool]) -> Fields | None:
    parts = split_outside_brackets(line, _JOINT)
    heads = [_head(part, known, is_entry) for _, part in parts[:2]]
    # Where a name and an entry are both entries, the name comes first.
    is_second = len(heads) > 1 and bool(heads[1])
    if is_second and heads[0]:
        is_second = parts[1][0].strip() in "-–—" and not known.is_item(parts[1][1])
    if (model := heads[1] if is_second else heads[0]) is None:
        return None
    if is_second:
        name, count = without_count(parts[0][1]) if has_times(parts[0][1]) else (parts[0][1], None)
        if known.is_item(name):
            return None
        price = None if _NUMBERED.fullmatch(f"no {name}") else amounts_of(name)
        model = ({"cost": price} if price else {"name": name}) | ({"count": count} if count else {}) | model
    rest = parts[1 + bool(is_second) :]
    has_dash = rest and rest[0][0].strip() in ("-", "–", "—")
    if has_dash and "name" not in model and _is_own_name(rest, model["entry"][0], known):
        (_, name), *rest = rest
        model["name"], bracketed = without_brackets(name)
        read_kit(bracketed or "", known, model)
    labels = {at - 1 for at, (joint, _) in enumerate(rest) if ":" in joint and is_kit_label(rest[at - 1][1])}
    rest = [part for at, part in enumerate(rest) if at not in labels]
    # Only a joint that can stand inside a name, such as a comma, is kept as it was.
    tail = "".join((joint if "," in joint else "; ") + part for joint, part in rest)
    read_kit(tail, known, model)
    return model


def _is_own_name(rest: list[tuple[str, str]], entry: str, known: NameIndex) -> bool:
    """After a dash comes a name, unless it begins a list or says something of the model."""
    text = without_brackets(rest[0][1])[0]
    starts_list = len(rest) > 1 and rest[1][0].strip() in (",", "+", ";")
    return (
        not starts_list
        and amounts_of(text) is None
        and not _holds_kit(text, known)
        and not known.may_be_misspelt_item(text)
        and not _is_no_name(text, entry, known)
        and not is_kit_label(text)
    )


def read_run_on(line: str, known: NameIndex) -> Fields | None:
    """An entry with no sign between it and its name or kit: `Entry Anselm: item`, `Anselm the Entry`."""

    def is_entry(text: str) -> bool:
        return known.is_entry(text) or known.is_short_entry(text)

    (_, head), *rest = split_outside_brackets(line, _JOINT)
    tail = "".join(joint + part for joint, part in rest)
    bare, bracketed = without_brackets(head)
    words, tail = bare.split()[:12], f" ({bracketed}){tail}" if bracketed else tail
    if len(words) < len(bare.split()):
        return None
    for cut in range(len(words) - 1, 0, -1):
        before, after = " ".join(words[:cut]), " ".join(words[cut:])
        if is_entry(without_count(before)[0]):
            is_name = all(word[0].isupper() for word in words[cut:]) and not (
                known.may_be_entry(after)
                or known.mentions_item(after)
                or _holds_kit(after, known)
                or known.may_be_misspelt_item(after)
            )
            if is_name or is_all_kit(after, known):
                joined = f'"{after}" {before}' if is_name else f"{before}: {after}"
                return read_model(joined + tail, known, is_entry)
        elif words[cut].lower() == "the" and known.is_entry(after):
            return read_model(f'"{before}" {after}{tail}', known, known.is_entry)
    return None


def read_exported_name(line: str, known: NameIndex) -> Fields | None:
    """A builder writes `Name - Entry` with any name at all."""
    name, _, entry = line.rpartition(" - ")
    is_entry = name and known.is_entry(entry) and not entry.endswith((")", "]"))
    return {"name": name, "entry": [entry]} if is_entry else None
