"""Lists as tables. CSV, Markdown and workbooks all become rows of cells, which one reader takes by column."""

from armoury.names import fold
from importers.draft import Draft
from importers.formats.source import Text, Workbook, without_app_markup
from importers.formats.tables.cells import Row, quoted
from importers.formats.tables.delimited import rows_of
from importers.formats.tables.headings import header_rows
from importers.formats.tables.reader import TableReader
from importers.parsing.name_index import NameIndex, name_index_for
from rosters.formats.decode import UnreadableError


def read_delimited(text: Text) -> Draft | None:
    """None unless the text has a header row."""
    rows = rows_of(without_app_markup(text.lines_with_blanks), text.names)
    return None if rows is None else TableReader(text.names).read(rows)


def read_sheets(workbook: Workbook) -> Draft:
    """The list is the first sheet with a header row, or else the first that names a model."""
    sheets = workbook.sheets
    head = "\n".join(quoted(row) for rows in sheets.values() for row in rows[:20])
    known = name_index_for(workbook.registry, head)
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


def _first_purchase(rows: list[Row], known: NameIndex) -> Row | None:
    headers = set(header_rows(rows, known))
    for at, row in enumerate(rows):
        words = [cell for cell in row if not fold(cell).isdigit() and cell]
        if at not in headers and any(known.mentions_entry(c) or known.mentions_item(c) for c in words):
            return row
    return None
