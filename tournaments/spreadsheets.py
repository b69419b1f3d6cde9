"""CSV files that are safe to open in a spreadsheet."""

import csv
import io
from collections.abc import Iterable

# A spreadsheet takes a cell that starts with one of these for a formula.
_FORMULA_SIGNS = ("=", "+", "-", "@", "\t", "\r")


def as_csv(rows: Iterable[Iterable[str | int]]) -> str:
    """With a byte order mark, without which Excel misreads accents."""
    output = io.StringIO()
    csv.writer(output).writerows(map(_defused, row) for row in rows)
    return "\ufeff" + output.getvalue()


def _defused(cell: str | int) -> str | int:
    return f"'{cell}" if isinstance(cell, str) and cell.lstrip().startswith(_FORMULA_SIGNS) else cell
