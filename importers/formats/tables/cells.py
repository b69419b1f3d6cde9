"""What a table's cells say, as spreadsheets write it: figures, ticks and blanks."""

import re

from armoury.names import fold
from importers.parsing.labels import SECTIONS
from importers.parsing.phrases import NUMBER_WORDS, amounts_of

Row = list[str]

MOST_COLUMNS = 100

_FIGURE = re.compile(r"(?i)['+x×]? ?(\d{1,9}(?:[.,]\d{0,15})?(?:e[-+]\d\d?)?) ?(?:[x×]|models?)?")
_NO_CENTS = re.compile(r"(?<![\d.])(\d+)[.,]00?(?!\.?\d)")
_TICKS = frozenset(("x", "y", "yes", "true", "✓", "✔", "✔️", "☑", "✅"))
_NOTHING = frozenset(("", "na", "none", "null", "nan", "no", "false", "0", "00"))


def whole_number(cell: str) -> int | None:
    # "1.000" is one in some countries and a thousand in others.
    if (match := _FIGURE.fullmatch(cell)) and not match.group(1).endswith((".000", ",000")):
        figure = float(match.group(1).replace(",", "."))
        return int(figure) if figure.is_integer() else None
    return NUMBER_WORDS.index(cell.lower()) if cell.lower() in NUMBER_WORDS else None


def without_cents(cell: str) -> str:
    return _NO_CENTS.sub(r"\1", cell)


def price(cell: str, currency: str = "") -> dict[str, int] | None:
    """By currency. A bare figure is in that of its column."""
    figure = whole_number(cell) if "e+" in cell.lower() else None
    amounts = amounts_of(without_cents(cell.strip("$£€ "))) if figure is None else {"": figure}
    return amounts and {unit or currency: amount for unit, amount in amounts.items()}


def says_nothing(cell: str) -> bool:
    return fold(cell) in _NOTHING


def is_tick(cell: str) -> bool:
    return cell.lower() in _TICKS


def status_in(cell: str) -> str:
    """Empty for a model that takes the field."""
    section = SECTIONS.get(fold(cell)) or SECTIONS.get(f"{fold(cell)}s")
    return section if section in ("benched", "dead") else ""


def trimmed(row: Row) -> Row:
    """Without the empty cells at its end."""
    return row[: max((at + 1 for at, cell in enumerate(row) if cell), default=0)]


def quoted(row: Row) -> str:
    """A row as a message shows it."""
    return ", ".join(" ".join(cell.split()) for cell in row if cell)
