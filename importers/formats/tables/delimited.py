"""From CSV, TSV or a Markdown table to rows of cells."""

import csv
import re
from collections.abc import Iterator

from importers.formats.tables.cells import Row
from importers.formats.tables.headings import Role, header_rows, role_of
from importers.parsing.name_index import NameIndex
from rosters.formats.decode import UnreadableError

_SEPARATORS = "|\t;,"
_LONGEST_HEADER = 2000
_STATED_SEPARATOR = re.compile(r'(?i)"?sep=(.?)"?[\s,;]*')
MARKDOWN_RULE = re.compile(r"[\s|:]*-[\s|:-]*")
_EMPHASIS = re.compile(r"\*\*|__|`")
_LINE_BREAK = re.compile(r"(?i)<br ?/?>")


def rows_of(lines: list[str], known: NameIndex) -> list[Row] | None:
    """None unless a line is a header row. The one with the most headings shows the separator."""
    stated = _STATED_SEPARATOR.fullmatch(lines[0]) if lines else None
    lines = lines[bool(stated) :]
    headers = []
    for separator in _SEPARATORS + (stated.group(1).strip('" ') if stated else ""):
        rows = [
            _first_row(line, separator) if separator in line and len(line) <= _LONGEST_HEADER else []
            for line in lines
        ]
        for at in header_rows(rows, known)[:1]:
            headers.append((sum(role_of(cell) is not Role.OTHER for cell in rows[at]), at, separator))
    if not headers:
        return None
    _, at, separator = max(headers, key=lambda header: (header[0], -header[1]))
    if separator == "|" and any(map(MARKDOWN_RULE.fullmatch, lines[at + 1 : at + 3])):
        return [markdown_row(line) for line in lines]
    return list(records(lines, separator))


def _first_row(line: str, separator: str) -> Row:
    return [cell.strip() for cell in next(csv.reader([line], delimiter=separator, skipinitialspace=True), [])]


def markdown_row(line: str) -> Row:
    """Quotes mean nothing here, and the outer bars are optional."""
    inner = line.strip().removeprefix(">").strip().removeprefix("|")
    cells = next(csv.reader([inner], delimiter="|", quoting=csv.QUOTE_NONE, escapechar="\\"), [])
    return [_LINE_BREAK.sub("\n", _EMPHASIS.sub("", cell)).strip(" \t*") for cell in cells]


def records(lines: list[str], separator: str) -> Iterator[Row]:
    # The blank line at the end makes a quote that is never closed span two lines.
    ended = [f"{line}\n" for line in (*lines, "")]
    reader, start = csv.reader(ended, delimiter=separator, skipinitialspace=True), 0
    try:
        for row in reader:
            if reader.line_num > start + 1:
                # A stray quote would take the rows below into its cell, and their models would vanish.
                list(csv.reader(ended[start : reader.line_num], reader.dialect, strict=True))
            start = reader.line_num
            yield [cell.strip() for cell in row]
    except csv.Error:
        raise UnreadableError(
            f"a quote in the row '{lines[start][:80]}' is not closed; the file may be cut off"
        ) from None
