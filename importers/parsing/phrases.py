"""The small parts of a line: amounts, counts, brackets and lists of kit."""

import re
from collections.abc import Iterator

from importers.draft import Fields
from importers.parsing.lookup import look_up
from importers.parsing.name_index import NameIndex
from rosters.formats.decode import UnreadableError
from warbands.document import MAX_ARSENAL, MAX_KIT

_NUMBER = r"[-−]?(?:\d{1,3}(?:[,.]\d{3})+|\d{1,7})"
_UNIT = r"(?:ducats?|glory(?: points?)?|gold|gc|points?|pts?|gp|[dgp])\b\.?|👑|☼"
_AMOUNT = re.compile(rf"({_NUMBER}) ?({_UNIT})?", re.IGNORECASE)
_BETWEEN_AMOUNTS = re.compile(r"(?i)[\s,|/+&;]|\band\b|(?<![a-z])ea(?:ch)?\b|\btotal\b")
_WITH_UNIT = rf"{_NUMBER} ?(?:{_UNIT})\s*(?:[,|/+&]|and)?\s*"
_PRICE_AT_END = re.compile(
    rf"(?i)(?:^|[\s=@])((?:{_WITH_UNIT}){{1,2}}|(?<=\s)(?<!\s[x×] )\d{{1,4}})(?: ?ea(?:ch)?)?$"
)
_SYMBOLS = {"👑": "ducats", "☼": "glory", "gp": "glory", "gc": "gold"}
NUMBER_WORDS = ("zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten")
_TIMES_BEFORE = r"(\d{1,9}) ?[x×*](?:\s+|(?=[^\W\d]))|[x×](\d{1,9})\s+|[(\[](\d{1,2}) ?[x×]?[)\]]\s*"
_PAIR = re.compile(r"(?i)^(?:dual|twin|(?:an? )?(?:pair|brace) of)\s+")
_EACH = re.compile(r"(?i)^(?:each|all|both)(?:\s+|$)|\s+each$")
_COUNT_BEFORE = re.compile(rf"(?i)^(?:{_TIMES_BEFORE}|(\d{{1,9}}|{'|'.join(NUMBER_WORDS[1:])})\s+)")
_COUNT_AFTER = re.compile(r"(?i)(?:\s[x*]|\s?×) ?(\d{1,9})$|\s(\d{1,9}) ?[x×]$")
_BRACKETS = re.compile(r"\s*[(\[]([^()\[\]]*(?:[(\[][^()\[\]]*[)\]][^()\[\]]*)*)[)\]]\s*$")
_KIT_JOINT = re.compile(
    r"(?i)\s*[,;+•\t]\s*(?:and\s+)?|\s+(?:and|with|[&/])\s+|\s+w/(?!o\b)\s*|(?<=[a-z]{3})\.\s+"
)
_FIGURES = {
    "xp": re.compile(
        r"(?i)(\d{1,9}) ?x? ?(?:xp|exp|experience(?: points?)?)|(?:xp|exp|experience):? ?(\d{1,9})"
    ),
    "scars": re.compile(r"(?i)(\d{1,9}) ?x? ?(?:battle )?scar(?:s|\(s\))?|(?:battle )?scars?:? ?(\d{1,9})"),
    "misses": re.compile(r"(?i)misses (\d{1,2}) [a-z]+"),
}
_FIRETEAM = re.compile(r"(?i)fire ?team:? ?(.{0,40})")
_STATES: dict[str, Fields] = {
    "promoted": {"is_elite": True},
    "elite promotion": {"is_elite": True},
    "benched": {"status": "benched"},
    "reserve": {"status": "benched"},
    "dead": {"status": "dead"},
    "leader": {},
    "troop": {},
    "merc": {},
    "mercenary": {},
    "none": {},
    "nothing": {},
}
# More copies than any model may have are refused later, by name. This only bounds the list.
_MOST_COPIES = 300
_MOST_UNJOINED_WORDS = 12


def has_times(text: str) -> bool:
    """A count with its sign, which a name does not have."""
    return bool(re.match(f"(?i){_TIMES_BEFORE}", text) or _COUNT_AFTER.search(text))


def amounts_of(text: str) -> dict[str, int] | None:
    """From "90 Ducats | 2 Glory", or None if the text holds anything else."""
    found = _AMOUNT.findall(text) if len(text) < 80 else []
    if not found or _BETWEEN_AMOUNTS.sub("", _AMOUNT.sub("", text)):
        return None
    return {
        _SYMBOLS.get(unit.lower(), unit): int(re.sub("[,.]", "", figure.replace("−", "-")))
        for figure, unit in found
    }


def without_price(text: str) -> tuple[str, dict[str, int] | None]:
    """Takes a price that is not in brackets from the end."""
    if (match := _PRICE_AT_END.search(text[-80:])) is None:
        return text, None
    return text[: len(text) - len(match.group(0))].rstrip(" -–—=@,:.|"), amounts_of(match.group(1))


def without_count(text: str) -> tuple[str, int | None]:
    for pattern in (_COUNT_BEFORE, _COUNT_AFTER):
        if match := pattern.search(text):
            number = next(filter(None, match.groups())).lower()
            count = NUMBER_WORDS.index(number) if number in NUMBER_WORDS else int(number)
            return (text[: match.start()] + text[match.end() :]).strip(), count
    return text, None


def without_brackets(text: str) -> tuple[str, str | None]:
    """Takes what is in brackets from the end."""
    match = _BRACKETS.search(text[-400:]) if text.endswith((")", "]")) else None
    return (text[: len(text) - len(match.group(0))], match.group(1).strip()) if match else (text, None)


def without_terms(text: str) -> tuple[str, Fields]:
    """Takes what Firestep's own text puts in square brackets after an item."""
    terms: Fields = {}
    name, bracketed = without_brackets(text) if text.endswith("]") else (text, None)
    return (name, terms) if bracketed and not _read_brackets(bracketed, terms) else (text, {})


def split_outside_brackets(text: str, joint: re.Pattern[str]) -> list[tuple[str, str]]:
    """Each part, with what joined it to the one before."""
    depths, depth = [], 0
    for character in text:
        depth = max(0, depth + (character in "([") - (character in ")]"))
        depths.append(depth)
    parts, start, before = [], 0, ""
    for match in joint.finditer(text):
        if match.group() and not depths[match.start()]:
            parts.append((before, text[start : match.start()]))
            start, before = match.end(), match.group()
    return [*parts, (before, text[start:])]


def kit_names(text: str, known: NameIndex) -> Iterator[str]:
    """Splits a list, and keeps whole the names that have a comma or an "and" in them."""
    parts = split_outside_brackets(text.strip().rstrip("."), _KIT_JOINT)
    start = 0
    while start < len(parts):
        runs = {
            end: parts[start][1] + "".join(joint + part for joint, part in parts[start + 1 : end])
            for end in range(min(start + 3, len(parts)), start, -1)
        }
        end = next((end for end, run in runs.items() if _is_one_name(run, known)), start + 1)
        if name := runs[end].strip():
            yield from _unjoined(name, known)
        start = end


def _unjoined(text: str, known: NameIndex) -> list[str]:
    """Names with only spaces between them are taken apart, if there is just one way to do it."""
    words = text.split()
    if not 1 < len(words) <= _MOST_UNJOINED_WORDS or re.search(r"[\d(\[]", text):
        return [text]
    if known.may_be_item(text) or known.is_mark(text) or known.is_entry(text) or known.is_list(text):
        return [text]
    # The ways to read the first so many words. Two are enough to show that there is a doubt.
    ways: list[list[list[str]]] = [[[]]]
    for end in range(1, len(words) + 1):
        names = {start: " ".join(words[start:end]) for start in range(end) if ways[start]}
        found = [[*way, name] for start, name in names.items() if known.is_item(name) for way in ways[start]]
        # What is one item's whole name is not also two items.
        fewest = min(map(len, found), default=0)
        ways.append([way for way in found if len(way) == fewest][:2])
    return ways[-1][0] if len(ways[-1]) == 1 else [text]


def _is_one_name(text: str, known: NameIndex) -> bool:
    bare = without_count(without_price(without_brackets(text)[0])[0])[0]
    return known.is_item(bare) or known.is_mark(bare)


def read_remark(text: str, model: Fields) -> bool:
    """Applies a remark such as "3 XP" to a model, and says whether it was one."""
    if (state := _STATES.get(text.lower())) is not None:
        model |= state
    elif re.fullmatch(r"(?i)no \w+", text):
        pass
    elif team := _FIRETEAM.fullmatch(text):
        model["fireteam"] = team.group(1) or "Fireteam"
    elif (amounts := amounts_of(text)) is not None:
        model["cost"] = model.get("cost", {}) | amounts
    elif count := re.fullmatch(r"(?i)[x×] ?(\d{1,9})|(\d{1,9}) ?[x×]", text):
        model["count"] = int(count.group(1) or count.group(2))
    else:
        for field, pattern in _FIGURES.items():
            if match := pattern.fullmatch(text):
                model[field] = int(next(filter(None, match.groups())))
                return True
        return False
    return True


def read_kit(text: str, known: NameIndex, model: Fields, field: str = "kit") -> None:
    """Adds a list of names to a model's kit, skills or injuries."""
    for name in kit_names(text, known):
        name = name if known.is_item(name) else _PAIR.sub("2x ", _EACH.sub("", name))
        if not re.search(r"\w", name) or (not known.is_item(name) and read_remark(name, model)):
            continue
        item: Fields = {}
        extras = []
        while not known.is_item_with_brackets(name):
            name, bracketed = without_brackets(name) if field == "kit" else (name, None)
            if bracketed is None:
                break
            if re.fullmatch(r"[^\W\d][\w -]+", bracketed) and known.is_item(f"{bracketed} {name}"):
                name = f"{bracketed} {name}"  # the kind, written after the thing
            else:
                extras += _read_brackets(bracketed, item)
        if not known.is_item(name) and field == "kit":
            name, price = without_price(name)
            item |= {"cost": price} if price else {}
        name, count = (name, None) if known.is_item(name) or known.is_mark(name) else without_count(name)
        kind = field if field != "kit" or known.is_item(name) else look_up([name], known.marks) or field
        count = item.pop("count", count)
        if name:
            copies = min(1 if count is None else count, _MOST_COPIES)
            model.setdefault(kind, []).extend([item | {"names": [name]}] * copies)
        if len(model.get(kind, ())) > _MOST_COPIES:
            raise UnreadableError(
                f"a list of kit is over the limit of {MAX_KIT}, or the Arsenal's of {MAX_ARSENAL}"
            )
        for extra in extras if kind == "kit" else ():
            read_kit(re.sub(r"[()\[\]]", ",", extra), known, model)


def as_kit(text: str, known: NameIndex) -> Fields:
    """What the text would add to a model, if it were read as kit."""
    found: Fields = {}
    read_kit(text, known, found)
    return found


def item_names(model: Fields) -> list[str]:
    return [item["names"][0] for item in model.get("kit", ())]


def _read_brackets(bracketed: str, item: Fields) -> list[str]:
    """Returns what is no remark on the item, and so may be more kit."""
    if (amounts := amounts_of(bracketed)) is not None:
        item["cost"] = amounts
        return []
    others = []
    for part in (part.strip() for part in bracketed.split(";")):
        origin, (_, count) = re.fullmatch(r"(?i)from (.+)", part), without_count(f"- {part}")
        if origin:
            item["origin"] = origin.group(1)
        elif part.lower() in ("found", "free", "fixed"):
            item["is_found" if part.lower() == "found" else "is_free"] = True
        elif part.lower() == "unsold":
            item["is_unsold"] = True
        elif (amounts := amounts_of(part)) is not None:
            item["cost"] = amounts
        elif count is not None and len(part) < 5:
            item["count"] = count
        else:
            others.append(part)
    return others
