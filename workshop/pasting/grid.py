"""From pasted text to rows of cells, whatever separates them and whichever way the table runs."""

import re
from itertools import groupby, zip_longest
from typing import NamedTuple

from importers.formats.tables.cells import MOST_COLUMNS, Row, trimmed, without_cents
from importers.formats.tables.delimited import MARKDOWN_RULE, markdown_row, records
from rosters.formats.decode import UnreadableError
from warbands.text import clean_notes
from workshop.pasting.columns import Role, column_of, headings_in
from workshop.pasting.values import is_figure
from workshop.pasting.vocabulary import Vocabulary

MOST_LINES = 600
LONGEST_LINE = 3000

_INVISIBLE = re.compile("[\ufeff\u200b\u00ad]")
# A spreadsheet's note of its separator, and the fence around a chat message's code.
_NO_CONTENT = re.compile(r'(?i)\s*(?:"?sep=.?"?[\s,;]*|```\w*\s*)')
_MARKUP = re.compile(r"^(?:#+|[*•]) +|\*\*|__")
_GAP = re.compile(r"[^\S\n]{2,}")


class Grid(NamedTuple):
    rows: list[Row]
    # Only spaces divide the cells, so an empty one leaves no trace, and several may have run together.
    is_spaced: bool


def grid_of(text: str, vocabulary: Vocabulary) -> Grid:
    lines = [line for line in _INVISIBLE.sub("", text).splitlines() if not _NO_CONTENT.fullmatch(line)]
    if sum(bool(line.strip()) for line in lines) > MOST_LINES:
        raise UnreadableError(f"a table has {MOST_LINES} lines at most")
    if any(len(line) > LONGEST_LINE for line in lines):
        raise UnreadableError(f"a line has {LONGEST_LINE:,} characters at most")
    separator = _separator(lines, vocabulary)
    rows = [trimmed([_cleaned(cell) for cell in row]) for row in _split(lines, separator)]
    rows = [row for row in rows if row and not (len(row) > 1 and MARKDOWN_RULE.fullmatch("".join(row)))]
    if any(len(row) > MOST_COLUMNS for row in rows):
        raise UnreadableError(f"a table has {MOST_COLUMNS} columns at most")
    return Grid(_upright(_rejoined(rows, vocabulary), vocabulary), is_spaced=not separator)


def _cleaned(cell: str) -> str:
    text = _MARKUP.sub("", clean_notes(cell))
    return without_cents(text) if re.fullmatch(r"[\d.,]+", text) else text


def _separator(lines: list[str], vocabulary: Vocabulary) -> str:
    """The one that sets most figures and characteristics apart. Empty if spaces do."""

    def table_cells(separator: str) -> int:
        cells = (cell.strip(' "*') for line in lines if separator in line for cell in line.split(separator))
        return sum(bool(is_figure(cell) or vocabulary.characteristic(cell)) for cell in cells)

    separator = max("\t|;,", key=table_cells)
    if table_cells(separator) < len(vocabulary.characteristics) / 2:
        # Short tables have too few figures to go by, but nothing else uses a tab or a bar.
        return next((each for each in "\t|" if any(each in line for line in lines)), "")
    return separator


def _split(lines: list[str], separator: str) -> list[Row]:
    if separator == "|":
        return [markdown_row(line) for line in lines if not MARKDOWN_RULE.fullmatch(line)]
    if separator:
        return list(records(lines, separator))
    return [_GAP.split(line.strip()) for line in lines if len(line) < 3 or not MARKDOWN_RULE.fullmatch(line)]


def _rejoined(rows: list[Row], vocabulary: Vocabulary) -> list[Row]:
    """Some PDF readers copy each cell of a profile as a line of its own."""

    def sort_of(row: Row) -> str:
        if len(row) == 1 and is_figure(row[0]):
            return "figure"
        return "heading" if len(row) == 1 and vocabulary.characteristic(row[0]) else ""

    joined: list[Row] = []
    for sort, run in groupby(rows, sort_of):
        alike = list(run)
        joined += [[row[0] for row in alike]] if sort else alike
    return joined


def _upright(rows: list[Row], vocabulary: Vocabulary) -> list[Row]:
    """Turns a table that has a row for each characteristic, and a column for each entry."""
    split = [row if len(row) > 1 else _labelled_figures(row[0], vocabulary) for row in rows]
    keys = [
        key for row in split if row[1:] and is_figure(row[1]) and (key := vocabulary.characteristic(row[0]))
    ]
    if len(keys) != len(set(keys)) or len(keys) * 2 <= len(vocabulary.characteristics):
        return rows
    width = max(len(row) for row in split if vocabulary.characteristic(row[0]))
    above = next(at for at, row in enumerate(split) if column_of(row[0], vocabulary).role is not Role.UNREAD)
    if above and split[above][0] and column_of(split[above][0], vocabulary).role is not Role.NAME:
        # The names have no heading, and so the empty cell before them may have been lost.
        above -= 1
        names = split[above] if len(split[above]) > 1 or width == 2 else split[above][0].split()
        split[above] = ["", *names] if len(names) < width else names
    elif not split[0][0]:
        above = 0
    table = [row for row in split[above:] if len(row) > 1]
    others = [*rows[:above], *(row for row in split[above:] if len(row) == 1)]
    return [*others, *(trimmed(list(column)) for column in zip_longest(*table, fillvalue=""))]


def _labelled_figures(line: str, vocabulary: Vocabulary) -> Row:
    """Splits "Weapon Skill 4 3 3" after its heading, and then at every space."""
    heading = headings_in(line[:40], vocabulary)[0]
    if column_of(heading, vocabulary).role in (Role.UNREAD, Role.TICKS):
        return [line]
    return [heading, *re.findall(rf"{vocabulary.price_pattern}|\S+", line.removeprefix(heading))]
