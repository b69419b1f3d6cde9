"""Recognising a header row, and what each of its columns holds."""

import re
from enum import StrEnum, auto
from typing import NamedTuple

from armoury.names import fold
from importers.formats.tables.cells import Row
from workshop.pasting.values import is_figure
from workshop.pasting.vocabulary import Vocabulary


class Role(StrEnum):
    """Most are also the names of the review's fields."""

    NAME = auto()
    COST = auto()
    NUMBER = auto()
    MIN = auto()
    MAX = auto()
    XP = auto()
    PROFILE = auto()
    CHARACTERISTIC = auto()
    KEYWORDS = auto()
    RULES = auto()
    EQUIPMENT = auto()
    # The heading is itself a keyword or an item, and the cells are ticks.
    TICKS = auto()
    UNREAD = auto()


class Column(NamedTuple):
    role: Role
    heading: str = ""
    characteristic: str = ""


_HEADINGS = {
    Role.NAME: "name, unit, unit name, model, fighter, entry, character",
    Role.COST: "cost, price, points, pts, hire, hire cost, hire fee, hiring cost, base cost",
    Role.NUMBER: "number, no, qty, quantity, count, amount, allowed, number allowed, availability, min-max",
    Role.MIN: "min, minimum, at least",
    Role.MAX: "max, maximum, at most, limit, max number",
    Role.XP: "xp, exp, experience, starting xp, starting exp, starting experience, start xp",
    Role.PROFILE: "profile, stats, statline, characteristics",
    Role.KEYWORDS: "type, unit type, kind, role, rank, class, category, race, species, keywords, skills, "
    "skill lists, skill list, skill access",
    Role.RULES: "rules, special rules, special rule, special, abilities, ability, traits, notes",
    Role.EQUIPMENT: "equipment, equipment list, equipment options, weapons, armour, armor, weapons/armour, "
    "weapons/armor, weapons and armour, weapons and armor, gear, wargear, kit",
}
_ROLES = {fold(heading): role for role, headings in _HEADINGS.items() for heading in headings.split(", ")}
# Each of these heads the names in a table that has no better column for them.
_MAY_HEAD_NAMES = ("", "type", "unittype", "class", "profile")
_BRACKETS = re.compile(r"\([^()]*\)")
_LONGEST_HEADING = 3  # in words


def column_of(heading: str, vocabulary: Vocabulary) -> Column:
    plain, words = _BRACKETS.sub("", heading), vocabulary.edition.ruleset.words
    if key := vocabulary.characteristic(plain):
        return Column(Role.CHARACTERISTIC, heading, key)
    names = (words.model, words.models, f"{words.model} type", f"{words.model} name")
    if fold(plain) in map(fold, names):
        return Column(Role.NAME, heading)
    if role := _ROLES.get("number" if heading == "#" else fold(plain)):
        return Column(role, heading)
    if vocabulary.currency(plain):
        return Column(Role.COST, heading)
    if all(map(vocabulary.kind, re.split("/| or ", plain))) and not vocabulary.kind(plain):
        return Column(Role.KEYWORDS, heading)
    return Column(Role.TICKS if vocabulary.keyword(plain) or vocabulary.kit(plain) else Role.UNREAD, heading)


def headings_in(line: str, vocabulary: Vocabulary) -> Row:
    """Splits a line at its spaces, except within a known heading. Unknown words stay together."""
    words, headings, was_known = re.findall(r"\S+(?: \([^()]*\))?", line), [], True
    while words:
        phrases = (words[:length] for length in range(_LONGEST_HEADING, 0, -1))
        known = next((each for each in phrases if _is_one_heading(each, vocabulary)), None)
        if known or was_known:
            headings.append(" ".join(known or words[:1]))
        else:
            headings[-1] += f" {words[0]}"
        words, was_known = words[len(known or words[:1]) :], bool(known)
    return headings


def _is_one_heading(words: list[str], vocabulary: Vocabulary) -> bool:
    # Without their space, "W S" would pass for "WS", and "Min Max" for "Min-Max".
    if len(words) > 1 and (fold("".join(words)) == "minmax" or any(len(word) == 1 for word in words)):
        return False
    return column_of(" ".join(words), vocabulary).role is not Role.UNREAD


def header_of(row: Row, vocabulary: Vocabulary) -> list[Column] | None:
    """None unless the row is a header."""
    if len(row) < 2 or sum(map(is_figure, row)) > 1:
        return None
    columns = [column_of(cell, vocabulary) for cell in row]
    roles = [column.role for column in columns if column.heading]
    known = [role for role in roles if role not in (Role.UNREAD, Role.TICKS)]
    is_of_ticks = roles.count(Role.TICKS) > 2 and (not row[0] or columns[0].role is Role.NAME)
    if not is_of_ticks and (len(known) < 2 or roles.count(Role.UNREAD) * 2 > len(roles)):
        return None
    return _with_names(_without_repeats(columns, vocabulary), vocabulary)


def _without_repeats(columns: list[Column], vocabulary: Vocabulary) -> list[Column]:
    """A word such as "Strength" can be a characteristic and a keyword. Among ticks, it is the keyword."""
    found: list[Column] = []
    for at, column in enumerate(columns):
        if column.characteristic:
            neighbours = {each.role for each in columns[max(at - 1, 0) : at] + columns[at + 1 : at + 2]}
            is_among_ticks = Role.TICKS in neighbours and Role.CHARACTERISTIC not in neighbours
            is_repeat = any(each.characteristic == column.characteristic for each in found)
            if vocabulary.keyword(column.heading) and (is_among_ticks or is_repeat):
                found.append(Column(Role.TICKS, column.heading))
                continue
        found.append(column)
    return found


def _with_names(columns: list[Column], vocabulary: Vocabulary) -> list[Column]:
    if any(column.role is Role.NAME for column in columns):
        return columns
    for at, (role, heading, _) in enumerate(columns):
        is_title = at == 0 and (role is Role.UNREAD or vocabulary.kind(heading))
        if is_title or (fold(heading) in _MAY_HEAD_NAMES and heading != "#"):
            return [*columns[:at], Column(Role.NAME, heading), *columns[at + 1 :]]
    return columns
