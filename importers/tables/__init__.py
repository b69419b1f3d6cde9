"""Lists as tables. CSV, Markdown and workbooks all become rows of cells, which one reader takes by column."""

from armoury.names import fold
from armoury.registry import PackRegistry
from importers.draft import Draft
from importers.tables.cells import Row, quoted
from importers.tables.delimited import rows_of
from importers.tables.headings import header_rows
from importers.tables.reader import TableReader
from importers.text.known import Known, known_names
from rosters.formats.decode import UnreadableError


def read_delimited(lines: list[str], known: Known) -> Draft | None:
    """None unless the text has a header row."""
    rows = rows_of(lines, known)
    return None if rows is None else TableReader(known).read(rows)


def read_sheets(sheets: dict[str, list[Row]], registry: PackRegistry) -> Draft:
    """The list is the first sheet with a header row, or else the first that names a model."""
    known = known_names(registry, "\n".join(quoted(row) for rows in sheets.values() for row in rows[:20]))
    headed = [name for name, rows in sheets.items() if header_rows(rows, known)]
    chosen = next((name for name in (*headed, *sheets) if _first_purchase(sheets[name], known)), None)
    if chosen is None and not headed:
        raise UnreadableError("no model was found in this spreadsheet")
    chosen = headed[0] if chosen is None else chosen
    reader = TableReader(known)
    for name, rows in sheets.items():
        if name == chosen or not rows:
            continue
        if row := _first_purchase(rows, known) or (rows[-1] if name in headed and len(rows) > 1 else None):
            reader.unread.append(f"Sheet '{name}': {quoted(row)}")
        else:
            reader.remarks.append(f"the sheet '{name}' names no model or kit, and was left out")
    return reader.read(sheets[chosen])


def _first_purchase(rows: list[Row], known: Known) -> Row | None:
    headers = set(header_rows(rows, known))
    for at, row in enumerate(rows):
        words = [cell for cell in row if not fold(cell).isdigit() and cell]
        if at not in headers and any(known.mentions_entry(c) or known.mentions_item(c) for c in words):
            return row
    return None
