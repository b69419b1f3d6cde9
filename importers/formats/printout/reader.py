"""Trench Companion's print-out: a page about the warband, and then a box for each model."""

import re
from dataclasses import dataclass
from itertools import filterfalse, pairwise, takewhile

from armoury.names import fold
from importers.draft import Draft, Fields, make_draft
from importers.formats.companion.fields import CURRENCIES
from importers.formats.pdf_contents import MOST_CHARACTERS
from importers.formats.printout.kit import ABILITIES, KitReader, RuleNames, rule_names_of
from importers.formats.source import Text
from importers.parsing.name_index import name_index_for
from rosters.formats.decode import UnreadableError
from warbands.document import MAX_MODELS, MAX_UNREAD

MOST_LINES = 10_000
LONGEST_LINE = 1000

# Its font shows these signs with glyphs of its own, which some viewers give as private characters.
_SIGNS = str.maketrans({"\ue088": "+", "\ue09d": "-", "−": "-"})
_PRIVATE = re.compile("[\ue000-\uf8ff]")
# What a browser prints in the margins, and what a chat app puts around a paste.
_MARGIN = re.compile(r"Warband Manager \| Trench Companion|^https?://\S+(?: \d+/\d+)?$|^\d+/\d+$|^```\w*$")
_FIELDED = re.compile(r"(?i)Fielded:\s*Elite:\s*\d+[^:]{0,9}Troop:[^\n]{0,40}?Total:\s*(\d{1,6})")
_PROFILE = re.compile(
    r"Movement\s(?>.{0,80}?Melee\s)(?>.{0,80}?Ranged\s)(?>.{0,80}?Armour\s).{0,80}?Keywords"
)
_PROFILE_WORDS = re.compile(r"\b(?:Movement|Melee|Ranged|Armour|Keywords)\b|/ ?[A-Z][a-z]+")
_MOST_PROFILE_LINES = 16
_FIGURES = re.compile(r"\d{1,6}(?: \d{1,6})?")
_NAME_AND_PRICE = re.compile(r"(.+) (\d{1,6}) (\d{1,6})")
_AMOUNT = r"(-?\d{1,6}|∞|Unlimited|Infinity)"
_RATING, _STRONGBOX = (
    re.compile(rf"(?i){label}:\s*{_AMOUNT}\s*\|\s*{_AMOUNT}") for label in ("Rating", "Strongbox")
)
_POINTS = re.compile(r"(?i)Victory Points:\s*(-?\d{1,6})")
_ROUND = re.compile(r"(?i)Campaign Round:\s*(\d{1,6})(?:\s*/\s*\d+)?")
_PATRON = re.compile(r"(?im)^Patron:\s*(.+)")
_LIST = re.compile(r"☩\s*([^☩]{1,200}?)\s*☩")
# Where a viewer or an encoding has lost the crosses around it.
_BARE_LIST = re.compile(r"(?m)^[^\w\n]*(\w[^\n]{0,200}?)[^\w\n]*\n(?=Warband\n)")
_FIXED_LABELS = {"noitemsinyourarsenal", "failedpromotions"}


def _is_printout(text: str) -> bool:
    """With its first page or without."""
    has_boxes = ABILITIES in text or "Battle Scars" in text
    return bool(_FIELDED.search(text) or (has_boxes and _PROFILE.search(" ".join(text.split()))))


def read_printout(text: Text) -> Draft | None:
    if not _is_printout(text.raw):
        return None
    lines = _lines(text.raw)
    if (count := len(_FIELDED.findall("\n".join(lines)))) > 1:
        raise UnreadableError(f"this print-out holds {count} warbands; import one at a time")
    return _Reader(rule_names_of(name_index_for(text.registry, ""))).read(lines)


def _lines(text: str) -> list[str]:
    if len(text) > MOST_CHARACTERS:
        raise UnreadableError(f"the print-out is over the limit of {MOST_CHARACTERS} characters")
    plain = _PRIVATE.sub(" ", text.translate(_SIGNS))
    lines = [tidy for line in plain.splitlines() if (tidy := " ".join(line.removeprefix(">").split()))]
    if len(lines) > MOST_LINES:
        raise UnreadableError(f"the print-out has {len(lines)} lines, over the limit of {MOST_LINES}")
    if any(len(line) > LONGEST_LINE for line in lines):
        raise UnreadableError(f"a line of the print-out is over the limit of {LONGEST_LINE} characters")
    return [line for line in lines if not _MARGIN.search(line)]


@dataclass
class _ModelHeading:
    name: str
    entry: str
    cost: dict[str, int] | None


class _Reader:
    def __init__(self, names: RuleNames) -> None:
        self.names = names
        self.unread: list[str] = []
        self.remarks: list[str] = []

    def read(self, lines: list[str]) -> Draft:
        starts = [
            at
            for at, line in enumerate(lines)
            if line.startswith("Movement") and _PROFILE.match(" ".join(lines[at : at + _MOST_PROFILE_LINES]))
        ]
        if len(starts) > MAX_MODELS:
            raise UnreadableError(f"the warband has {len(starts)} models, over the limit of {MAX_MODELS}")
        # Each part but the last ends in the head of the next model.
        parts = [lines[start:end] for start, end in pairwise([0, *starts, len(lines)])]
        heads = [self._take_head(part) for part in parts[:-1]]
        fields = self._overview(parts[0])
        models = [self._model(head, part) for head, part in zip(heads, parts[1:], strict=True)]
        self._check_totals("\n".join(parts[0]), fields, models)
        return make_draft(
            source="Trench Companion print-out",
            models=models,
            unread=self.unread[:MAX_UNREAD],
            remarks=self.remarks,
            needs_price_check=True,
            **fields,
        )

    def _take_head(self, lines: list[str]) -> _ModelHeading:
        """Removes the name, the entry and the price from the end. Viewers differ in where the price goes."""
        if len(lines) > 2 and re.fullmatch(r"\d{1,6} \d{1,6}", lines[-1]):
            price, entry = lines.pop(), lines.pop()
            return _ModelHeading(lines.pop(), entry, _amounts(price.split()))
        words: list[str] = []
        figures: list[str] = []
        while lines and (len(words) < 2 or len(figures) < 2):
            line = lines[-1]
            if len(figures) < 2 and _FIGURES.fullmatch(line):
                figures[:0] = line.split()
            elif len(words) < 2 and not figures and (found := _NAME_AND_PRICE.fullmatch(line)):
                words, figures = [found[1], *words], [found[2], found[3]]
            elif len(words) < 2 and not line.startswith(ABILITIES):
                words.insert(0, line)
            elif not self.names.is_keywords(line):
                break
            lines.pop()
        name, entry = (words[0], words[-1]) if words else ("", "unnamed")
        return _ModelHeading(name, entry, _amounts(figures) if len(figures) == len(CURRENCIES) else None)

    def _model(self, head: _ModelHeading, lines: list[str]) -> Fields:
        # A viewer that reads by columns may put the first weapon among the profile's labels.
        last_label = next((at for at, line in enumerate(lines) if "Keywords" in line), 0)
        end = last_label + len(list(takewhile(_is_profile, lines[last_label:])))
        profile = list(filter(_is_profile, lines[:end]))
        kit = self._kit([*filterfalse(_is_profile, lines[:end]), *lines[end:]], head.entry)
        if head.cost is None:
            self.unread.append(f"{head.name or head.entry}: its price was not found")
        return {
            "entry": [head.entry],
            "name": head.name,
            "cost": head.cost,
            "kit": kit.kit,
            "possible_kit": list(dict.fromkeys(kit.possible)),
            "is_elite": "ELITE" in re.findall(r"\w+", " ".join(profile)),
            **kit.marks,
        }

    def _kit(self, lines: list[str], entry: str = "") -> KitReader:
        kit = KitReader(self.names, entry)
        kit.read(lines)
        self.unread += kit.unread
        self.remarks += [f"'{name}' was taken for an ability" for name in kit.unknown_abilities]
        return kit

    def _overview(self, lines: list[str]) -> Fields:
        text = "\n".join(lines)
        if not _FIELDED.search(text):
            self.unread += ["The first page, with the warband's totals, is missing", *lines]
            return {}
        listed, patron = _LIST.search(text) or _BARE_LIST.search(text), _PATRON.search(text)
        fields: Fields = {
            "name": " ".join(text[: listed.start()].split()) if listed else "",
            "faction": [" ".join(listed[1].split())] if listed else [],
            "total": _stated(_RATING, text),
            "unspent": _stated(_STRONGBOX, text),
            "patron": [patron[1]] if patron else [],
            "campaign": self._campaign(text),
        }
        rest = text[listed.end() :] if listed else text
        for pattern in (_RATING, _FIELDED, _STRONGBOX, _POINTS, _ROUND, _PATRON):
            rest = pattern.sub("", rest, count=1)
        sections = _sections(rest)
        fields["options"] = self._options(sections["warband"])
        stored = [part for line in sections["arsenal"] for part in self._listed(line)]
        self.unread += sections["campaign"]
        arsenal = self._kit(stored)
        # In a bare list of names, one that is also a keyword can only be the item.
        is_bare = not any("Range:" in line for line in stored)
        return fields | {"arsenal": arsenal.kit + [{"names": [name]} for name in arsenal.possible if is_bare]}

    def _options(self, rules: list[str]) -> list[str]:
        """Among the list's rules, a line may say no more than what was chosen for one."""
        known, options = self.names.known, []
        for line in rules:
            label, _, value = line.rpartition(": ")
            if fold(label) in known.options and known.is_item(value):
                options.append(line)
            elif not value.endswith(".") and any(fold(value) in each for each in known.choices.values()):
                options.append(value)
        return list(dict.fromkeys(options))

    def _listed(self, line: str) -> list[str]:
        names = [name.strip() for name in line.strip(",").split(",")]
        return names if all(map(self.names.known.is_item, names)) else [line]

    def _campaign(self, text: str) -> Fields | None:
        """Every print-out has the heading, and a new warband is in round 1."""
        points, game = (int(found[1]) if (found := each.search(text)) else 0 for each in (_POINTS, _ROUND))
        if game <= 1 and not points:
            return None
        self.remarks.append("experience, scars and failed promotions are printed as boxes, and were not read")
        return {"game": max(1, game), "points": points}

    def _check_totals(self, overview: str, fields: Fields, models: list[Fields]) -> None:
        """A page may be missing or repeated, or a model may be in reserve."""
        if (fielded := _FIELDED.search(overview)) is None:
            return
        rating = _RATING.search(overview)
        paid = {key: sum((model["cost"] or {}).get(key, 0) for model in models) for key in CURRENCIES}
        if int(fielded[1]) != len(models):
            self.unread.append(f"{fielded[0]} (the pages show {len(models)})")
        elif rating and fields["total"] != paid:
            self.unread.append(f"{rating[0]} (the models add up to {' | '.join(map(str, paid.values()))})")


def _is_profile(line: str) -> bool:
    """Its labels and figures, and its keywords, which alone are in capitals."""
    return not any(map(str.islower, _PROFILE_WORDS.sub("", line))) and not line.startswith(ABILITIES)


def _amounts(figures: list[str]) -> dict[str, int]:
    pairs = zip(CURRENCIES, figures, strict=True)
    return {currency: int(figure) for currency, figure in pairs if figure.lstrip("-").isdecimal()}


def _stated(pattern: re.Pattern[str], text: str) -> dict[str, int] | None:
    return _amounts(list(found.groups())) if (found := pattern.search(text)) else None


def _sections(text: str) -> dict[str, list[str]]:
    sections: dict[str, list[str]] = {"warband": [], "arsenal": [], "campaign": []}
    current = sections["warband"]
    for line in filter(None, map(str.strip, text.splitlines())):
        if line.lower() in sections:
            current = sections[line.lower()]
        elif fold(line) not in _FIXED_LABELS:
            current.append(line)
    return sections
