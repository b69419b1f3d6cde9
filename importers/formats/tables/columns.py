"""What each column holds: what its heading says, and where that leaves doubt, what its cells say."""

from collections.abc import Callable
from dataclasses import dataclass
from itertools import pairwise

from armoury.names import fold
from importers.formats.tables.cells import MOST_COLUMNS, Row, is_tick, says_nothing, status_in, whole_number
from importers.formats.tables.headings import Role, role_of
from importers.parsing.labels import SECTIONS
from importers.parsing.model_line import read_model
from importers.parsing.name_index import NameIndex
from importers.parsing.phrases import as_kit, item_names
from rosters.formats.decode import UnreadableError

# So many different cells show what a column holds.
_SAMPLE = 30
_SMALLEST_BASE = 25


@dataclass
class Column:
    heading: str
    role: Role
    # Those that are not empty.
    cells: list[str]
    number: int

    def __str__(self) -> str:
        return f"the column '{self.heading[:60]}'" if self.heading else f"column {self.number}"

    def share(self, test: Callable[[str], object]) -> float:
        sample = [cell for cell in dict.fromkeys(self.cells) if not says_nothing(cell)][:_SAMPLE]
        return sum(bool(test(cell)) for cell in sample) / len(sample) if sample else 0


def items_in(cell: str, known: NameIndex) -> list[bool]:
    """For each name in the cell, whether it is an item's. Empty if the cell mentions none."""
    if not known.is_item(cell) and not known.mentions_item(cell):
        return []
    names = item_names(as_kit(cell[:500].replace("\n", "; "), known))
    # Other builders list "Leader" as kit, but in a table it is a role or a keyword.
    return [known.is_item(name) for name in names if fold(name) not in SECTIONS]


def columns_of(header: Row, rows: list[Row], known: NameIndex, remark: Callable[[str], None]) -> list[Column]:
    # A row with one cell is a section's heading or a footnote, and says nothing of its column.
    full = [row for row in rows if sum(map(bool, row)) > 1] or rows
    width = max(map(len, [header, *rows]))
    if width > MOST_COLUMNS:
        raise UnreadableError(f"the table has more than the limit of {MOST_COLUMNS} columns")
    columns = [
        Column(heading, role_of(heading), [row[at] for row in full if at < len(row) and row[at]], at + 1)
        for at, heading in enumerate([*header, *[""] * (width - len(header))])
    ]
    _settle_entry(columns, known)
    for column in columns:
        if column.role is Role.NUMBER:
            column.role = _count_or_row_number(column, columns, remark)
        elif _is_size_of_group(column, columns):
            column.role = Role.COUNT
            remark(f"{column} was read as how many there are of each model")
        elif _is_misnamed(column):
            column.role = Role.OTHER
        elif column.role is Role.OTHER and column.cells:
            _settle_other(column, known, remark)
            if not header and column.share(lambda cell: whole_number(cell) is not None) > 0.5:
                raise UnreadableError(
                    f"{column} holds numbers, and no heading says of what; add a row such as Model, Qty, Cost"
                )
    return columns


def _is_size_of_group(column: Column, columns: list[Column]) -> bool:
    """A "Size" may also be that of the base."""
    if fold(column.heading) != "size" or any(each.role is Role.COUNT for each in columns):
        return False
    return column.share(lambda cell: 0 < (whole_number(cell) or 0) < _SMALLEST_BASE) >= 0.5


def _is_misnamed(column: Column) -> bool:
    """A "Status" may be that of the painting, and a "Faction" may differ from row to row."""
    if column.role is Role.STATUS:
        return not any(map(status_in, column.cells))
    return column.role is Role.WARBAND and len(set(column.cells)) > 1


def _settle_entry(columns: list[Column], known: NameIndex) -> None:
    """Players put entries under "Name", names under "Model", and "Elite" under "Type"."""
    order = (Role.ENTRY, Role.NAME, Role.OTHER)
    candidates = [column for role in order for column in columns if column.role is role]
    if not candidates:
        return

    def fitness(column: Column) -> float:
        like_entries = column.share(lambda cell: fold(cell) not in SECTIONS and known.may_be_entry(cell))
        entries = column.share(lambda cell: read_model(cell[:300], known, known.is_entry))
        return like_entries + (entries + (0.5 if column.role is Role.ENTRY and column.cells else 0))

    entry = max(candidates, key=fitness)
    for column in columns:
        if column.role is not Role.ENTRY or column is entry:
            continue
        if fold(column.heading) == "models" and column.share(whole_number) > 0.5:
            column.role = Role.COUNT
        elif (
            column.number < entry.number
            and all(each.role is not Role.NAME for each in columns)
            and not column.share(lambda cell: fold(cell) in SECTIONS or whole_number(cell))
        ):
            column.role = Role.NAME
        else:
            column.role = Role.OTHER
    entry.role = Role.ENTRY


def _count_or_row_number(column: Column, columns: list[Column], remark: Callable[[str], None]) -> Role:
    numbers = [number for number in map(whole_number, column.cells) if number is not None]
    if any(each.role is Role.COUNT for each in columns):
        return Role.ROW_NUMBER
    if set(numbers) <= {1} and len(numbers) == len(column.cells):
        return Role.COUNT
    is_spelt_out = fold(column.heading) == "number"
    is_series = any(sorted(numbers) == list(range(first, first + len(numbers))) for first in (0, 1))
    if is_series and (len(numbers) > 3 or not is_spelt_out):
        if len(numbers) <= 3 and all(each.role is not Role.NAME for each in columns):
            remark(f"{column} was read as row numbers; if it counts models, head it 'Qty'")
        return Role.ROW_NUMBER
    if is_spelt_out:
        return Role.COUNT
    # Row numbers may have gaps, or start again in each section.
    steps = list(pairwise(numbers))
    if sum(b == a + 1 for a, b in steps) > 1 or (len(steps) > 1 and all(a < b for a, b in steps)):
        raise UnreadableError(f"{column} may count models or number the rows; head it 'Qty' or 'Row'")
    remark(f"{column} was read as how many there are of each model")
    return Role.COUNT


def _settle_other(column: Column, known: NameIndex, remark: Callable[[str], None]) -> None:
    if column.share(lambda cell: any(items_in(cell, known))) >= 0.5:
        column.role = Role.KIT
        if column.heading:
            remark(f"{column} names kit, and was read as kit")
    elif known.is_item(column.heading) or (
        known.may_be_item(column.heading) and any(map(is_tick, column.cells))
    ):
        column.role = Role.ITEM
