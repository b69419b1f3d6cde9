"""From an .xlsx or .ods file to the rows of its sheets."""

import io
import re
import zipfile
from collections.abc import Iterator
from xml.etree.ElementTree import Element

from defusedxml import DefusedXmlException
from defusedxml.ElementTree import ParseError, fromstring
from python_calamine import CalamineError, CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

from importers.formats.tables.cells import MOST_COLUMNS, Row
from rosters.formats.decode import UnreadableError

MOST_SHEETS = 20
MOST_ROWS = 5000
MOST_CELLS = 20_000
LONGEST_CELL = 5000
# Empty cells count too, if they have a colour or a border.
MOST_TAGS = 200_000
_DEEPEST = 24

_DAMAGED = "the spreadsheet is damaged; save it again, or as CSV"
_CELL_REFERENCE = re.compile(r"([A-Za-z]{1,3})([0-9]{1,7})")
# The library sets memory aside for as many cells and texts as these claim.
_CLAIMS = re.compile(rb"""<(?:\w+:)?dimension\s[^<>]*/>|\suniqueCount\s*=\s*["'][^"'<>]*["']""")
# The library gives a cell with an error, such as #REF!, as empty. As text, it is seen to be no count.
_ERROR_CELL = re.compile(rb'(<c [^<>]{0,100}\bt=)"e"')

# The last row and column that a filled cell reaches, and how many cells it stands for.
Reach = tuple[int, int, int]


def sheets_of(parts: dict[str, bytes]) -> dict[str, list[Row]]:
    """By name, the visible ones first. The library gets only the parts that were measured."""
    parts = {name: _ERROR_CELL.sub(rb'\1"str"', _CLAIMS.sub(b"", content)) for name, content in parts.items()}
    _check_size(parts)
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        for name, content in parts.items():
            archive.writestr(name, content)
    packed.seek(0)
    try:
        workbook = CalamineWorkbook.from_filelike(packed)
        sheets = [sheet for sheet in workbook.sheets_metadata if sheet.typ == SheetTypeEnum.WorkSheet]
        _at_most(MOST_SHEETS, len(sheets), "sheets")
        found: dict[str, list[Row]] = {}
        for sheet in sorted(sheets, key=lambda each: each.visible != SheetVisibleEnum.Visible):
            rows = workbook.get_sheet_by_name(sheet.name).to_python()
            found[sheet.name] = [list(map(_text, row)) for row in rows if row.count("") < len(row)]
            # Several sheets can be stored as one part.
            filled = sum(len(row) - row.count("") for rows in found.values() for row in rows)
            _at_most(MOST_CELLS, filled, "filled cells")
    except CalamineError:
        raise UnreadableError(_DAMAGED) from None
    return found


def _text(value: object) -> str:
    return str(int(value) if isinstance(value, float) and value.is_integer() else value).strip()


def _at_most(limit: int, amount: int, things: str) -> None:
    if amount > limit:
        raise UnreadableError(f"the spreadsheet has more than the limit of {limit} {things}")


def _check_size(parts: dict[str, bytes]) -> None:
    """The library fills in every cell up to the furthest, so a tiny file could ask for gigabytes."""
    _at_most(MOST_TAGS, sum(content.count(b"<") for content in parts.values()), "XML tags")
    cells = 0
    try:
        for root in (_parse(content) for name, content in parts.items() if name != "mimetype"):
            _at_most(MOST_SHEETS, len(_all(root, "table")), "sheets")
            for text in _all(root, "si", "c", "table-cell", "covered-table-cell"):
                _at_most(LONGEST_CELL, _length(text), "characters in a cell")
            for row, column, copies in (*_xlsx_cells(root), *_ods_cells(root)):
                cells += copies
                _at_most(MOST_ROWS, row, "rows")
                _at_most(MOST_COLUMNS, column, "columns")
                _at_most(MOST_CELLS, cells, "filled cells")
    except (ParseError, DefusedXmlException, LookupError, ValueError):
        raise UnreadableError(_DAMAGED) from None


def _parse(content: bytes) -> Element:
    """Measuring takes longer the deeper the elements are nested."""
    root: Element = fromstring(content, forbid_dtd=True)
    level = [root]
    for _ in range(_DEEPEST):
        level = [child for element in level for child in element]
    if level:
        raise UnreadableError(_DAMAGED)
    return root


def _name(tag: str) -> str:
    return tag.rpartition("}")[2]


def _all(parent: Element, *names: str) -> list[Element]:
    return [element for element in parent.iter() if _name(element.tag) in names]


def _values(element: Element, *names: str) -> list[str]:
    return [value for key, value in element.items() if _name(key) in names]


def _number(element: Element, attribute: str, default: int = 1) -> int:
    return max((abs(int(value)) for value in _values(element, attribute)), default=default)


def _length(cell: Element) -> int:
    stated = _values(cell, "string-value")
    return sum(map(len, (*cell.itertext(), *stated))) + sum(_number(run, "c") for run in _all(cell, "s"))


def _xlsx_cells(root: Element) -> Iterator[Reach]:
    """A row or a cell without a reference follows the one before."""
    row = column = 0
    for element in _all(root, "row", "c"):
        if _name(element.tag) == "row":
            row, column = _number(element, "r", row + 1), 0
            continue
        column += 1
        if references := _values(element, "r"):
            if len(references) > 1 or not (match := _CELL_REFERENCE.fullmatch(references[0])):
                raise UnreadableError(_DAMAGED)
            letters = reversed(match.group(1).upper())
            column = sum((ord(letter) - ord("@")) * 26**place for place, letter in enumerate(letters))
            row = max(row, int(match.group(2)))
        if len(element):
            yield row, column, 1


def _ods_cells(root: Element) -> Iterator[Reach]:
    """One element can stand for any number of like rows or cells."""
    for table in _all(root, "table"):
        row = column = height = 0
        for element in _all(table, "table-row", "table-cell", "covered-table-cell"):
            if _name(element.tag) == "table-row":
                height = _number(element, "number-rows-repeated")
                row, column = row + height, 0
                continue
            width = _number(element, "number-columns-repeated")
            column += width
            if len(element) or any("value" in key or "formula" in key for key in map(_name, element.attrib)):
                yield row, column, height * width
