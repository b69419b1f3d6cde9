"""Gathering the cells of one entry into the text of the review's fields."""

import re
from collections import defaultdict
from itertools import groupby

from importers.formats.tables.cells import Row, is_tick, says_nothing
from workshop.pasting.columns import Column, Role, column_of
from workshop.pasting.values import DASHES, RANGE, bounds, is_blank, is_figure, names_in
from workshop.pasting.vocabulary import Vocabulary

# It stands in a profile for a characteristic that the table does not give.
MISSING = "?"

XP_PATTERN = r"(?i:\d{1,3} ?(?:xp|exp|experience)\b)"
_NUMBER_BEFORE = re.compile(rf"(\d{{1,3}} ?[{DASHES}] ?\d{{1,3}}|\d{{1,3}}\+?) +(?=[^\W\d])")
_ORDINAL = re.compile(rf"^(?:\d{{1,2}}[.)]|[{DASHES}]) +")
_BRACKETS = re.compile(r"[(\[]([^()\[\]]*)[)\]]")
_BETWEEN_PARTS = f" ,:.|{DASHES}"


class Record:
    def __init__(self, vocabulary: Vocabulary, kind: str = "") -> None:
        """`kind` is that of the subheading above it."""
        self.vocabulary, self.kind = vocabulary, kind
        self.cells: defaultdict[Role, list[str]] = defaultdict(list)
        self.figures: dict[str, str] = {}

    @property
    def name(self) -> str:
        return " ".join(self.cells.get(Role.NAME, ()))

    def add(self, column: Column, cell: str) -> None:
        """An empty cell is noted too, since its column then overrules an earlier version of the list."""
        role = column.role
        if role is Role.CHARACTERISTIC and column.characteristic not in self.figures:
            self.figures[column.characteristic] = "".join(cell.split())
        elif role is Role.NAME and not self.name:
            self.add_title(cell)
        elif role is Role.TICKS and (is_tick(cell) or cell == "1"):
            self.add_unlabelled(column.heading)
        elif role is Role.TICKS and says_nothing(cell):
            return
        elif role is Role.UNREAD and not column.heading:
            self.add_unlabelled(cell)
        elif role in (Role.CHARACTERISTIC, Role.NAME, Role.TICKS, Role.UNREAD):
            if not is_blank(cell):
                self.cells[Role.UNREAD].append(f"{column.heading}: {' '.join(cell.split())}")
        else:
            self.cells[role].append(cell)

    def add_title(self, text: str) -> None:
        """A name, perhaps with more around it: "0-2 Champion (Hero) - 35 gc"."""
        text = _ORDINAL.sub("", " ".join(text.split()))
        if (match := _NUMBER_BEFORE.match(text)) and not re.match(self.vocabulary.price_pattern, text):
            self.cells[Role.NUMBER].append(match[1])
            text = text[match.end() :]
        for match in list(_BRACKETS.finditer(text)):
            if all(self._role_of(part) for part in names_in(match[1])):
                self.add_unlabelled(match[1])
                text = text.replace(match[0], "")
        if match := re.search(rf"{self.vocabulary.price_pattern}(?i: to hire| each)?", text):
            self.cells[Role.COST].append(match[0])
            self.add_unlabelled(text[match.end() :].strip(_BETWEEN_PARTS))
            text = text[: match.start()]
        self.cells[Role.NAME] = [" ".join(text.split()).strip(_BETWEEN_PARTS)]

    def add_unlabelled(self, cell: str) -> None:
        """Text under no heading goes where its own words show that it belongs, or else is left unread."""
        label, colon, value = cell.partition(":")
        if colon and (column := column_of(label, self.vocabulary)).role not in (Role.UNREAD, Role.TICKS):
            self.add(column, value.strip())
            return
        if value.strip():
            self.cells[Role.RULES].append(cell)
            return
        roles = {name: self._role_of(name) for name in names_in(cell)}
        if not any(roles.values()):
            self.cells[Role.UNREAD] += [" ".join(cell.split())] * bool(roles)
            return
        # An unknown name is asked about as equipment if it stands among equipment.
        other = Role.EQUIPMENT if Role.EQUIPMENT in roles.values() else Role.UNREAD
        for name, role in roles.items():
            self.cells[role or other].append(name)

    def _role_of(self, text: str) -> Role | None:
        vocabulary = self.vocabulary
        if vocabulary.keywords(text):
            return Role.KEYWORDS
        if vocabulary.kit(text):
            return Role.EQUIPMENT
        if re.match(vocabulary.price_pattern, text) and vocabulary.cost(text):
            return Role.COST
        if re.fullmatch(XP_PATTERN, text):
            return Role.XP
        return Role.NUMBER if bounds(text) and (text != "1" or Role.NUMBER not in self.cells) else None

    def add_numbers(self, numbers: Row, keys: list[str]) -> None:
        """Figures, prices and ranges with no headings. `keys` is the order of the characteristics."""
        runs = [list(run) for _, run in groupby(numbers, lambda each: is_figure(each) or each.isdecimal())]
        figures = max(runs, key=lambda run: sum(map(is_figure, run)))
        for number in (each for run in runs if run is not figures for each in run):
            self.add_unlabelled(number)
        if len(figures) > len(keys) and Role.COST not in self.cells:
            # Only a price is this large. Whatever comes before it is no part of the profile either.
            large = [at for at, each in enumerate(figures) if each.isdecimal() and int(each[:9]) > 10]
            if large == [len(keys)] == [len(figures) - 1]:
                self.cells[Role.COST].append(figures.pop())
            elif large == [len(figures) - len(keys) - 1]:
                *before, price = figures[: -len(keys)]
                self.cells[Role.COST].append(price)
                figures = figures[-len(keys) :]
                for each in before:
                    self.add_unlabelled(each)
        if len(figures) == len(keys) and not self.figures:
            self.figures = dict(zip(keys, figures, strict=True))
        else:
            self.cells[Role.PROFILE].append(" ".join(figures))

    def fields(self) -> dict[str, str]:
        """Only those of which the table says something."""
        cells = {role: [cell for cell in found if cell] for role, found in self.cells.items()}
        fields = {
            role.value: " ".join(" / ".join(dict.fromkeys(found)).split()) for role, found in cells.items()
        }
        for role in cells.keys() & {Role.RULES, Role.UNREAD}:
            fields[role] = "\n".join(cell for cell in cells[role] if not is_blank(cell))
        if kit := cells.get(Role.EQUIPMENT):
            fields[Role.EQUIPMENT] = ", ".join(names_in("\n".join(kit))) or "None"
        if self.figures:
            profile = [self.figures.get(key) or MISSING for key in self.vocabulary.characteristics]
            fields[Role.PROFILE] = " ".join([*profile, *cells.get(Role.PROFILE, ())])
        if Role.MIN in fields or Role.MAX in fields:
            number = _range(fields.pop(Role.MIN, ""), fields.pop(Role.MAX, ""))
            fields[Role.NUMBER] = " / ".join(filter(None, [fields.get(Role.NUMBER), number]))
        names = names_in("\n".join(cells.get(Role.KEYWORDS, ())))
        names = [each for name in names for each in self.vocabulary.keywords(name) or [name]]
        kind = next(filter(self.vocabulary.table.kinds.__contains__, names), self.kind)
        if others := [name for name in names if name != kind]:
            fields[Role.KEYWORDS] = ", ".join(others)
        else:
            fields.pop(Role.KEYWORDS, None)
        return fields | ({"kind": kind} if kind else {})


def _range(least: str, most: str) -> str:
    least = "0" if is_blank(least) else least
    if bounds(most) == (0, None):
        return "" if least == "0" else f"{least}+"
    return most if least == "0" and not most.isdecimal() else f"{least}-{most}"


def is_numeric(token: str, vocabulary: Vocabulary) -> bool:
    """Whether it can stand in a column of figures, prices or ranges."""
    is_marked = re.fullmatch(f"{vocabulary.price_pattern}|{XP_PATTERN}", token) or RANGE.fullmatch(token)
    return bool(is_figure(token) or token.isdecimal() or is_marked or token.lower() in ("any", "unlimited"))
