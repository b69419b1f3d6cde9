"""A table from a spreadsheet or in Markdown, as the lines that a player would type."""

import csv

from armoury.names import fold

_SEPARATORS = "|\t;,"
_COLUMNS = {
    fold(heading): column
    for column, headings in {
        "entry": "Unit,Units,Model,Models,Entry,Type",
        "name": "Name",
        "count": "Qty,Quantity,Count,Number,Amount",
        "cost": "Cost,Ducats,Points,Pts,Price,Total",
        "glory": "Glory",
        "notes": "Note,Notes",
    }.items()
    for heading in headings.split(",")
}
_KIT_HEADINGS = ("equipment", "kit", "battlekit", "gear", "wargear", "weapons")


def without_tables(lines: list[str]) -> list[str]:
    """Only its headings tell a count from a price. A column with any other heading holds kit."""
    typed: list[str] = []
    separator, columns = "", list[str]()
    for line in lines:
        if heading := _heading(line):
            separator, columns = heading
        elif separator and separator in line:
            typed += _row(columns, _cells(line, separator))
        else:
            typed.append(line)
    return typed


def _cells(line: str, separator: str) -> list[str]:
    inner = line.strip().strip("|") if separator == "|" else line
    return [
        cell.strip(" *") for cell in next(csv.reader([inner], delimiter=separator, skipinitialspace=True), [])
    ]


def _heading(line: str) -> tuple[str, list[str]] | None:
    for separator in (each for each in _SEPARATORS if each in line and len(line) < 200):
        headings = [fold(cell) for cell in _cells(line, separator)]
        columns = [_COLUMNS.get(heading, "kit") for heading in headings]
        if "entry" not in columns:
            columns = ["entry" if column == "name" else column for column in columns]
        if "entry" in columns and sum(each in _COLUMNS or each in _KIT_HEADINGS for each in headings) > 1:
            return separator, columns
    return None


def _row(columns: list[str], cells: list[str]) -> list[str]:
    row: dict[str, list[str]] = {column: [] for column in (*_COLUMNS.values(), "kit")}
    for place, cell in enumerate(cells):
        if fold(cell):
            row[columns[place] if place < len(columns) else "kit"].append(cell)
    costs = row["cost"][-1:] + [f"{glory} glory" for glory in row["glory"]]
    if "total" in map(fold, row["entry"] + row["name"] + row["kit"]):
        return [f"Total: {', '.join(costs)}"]
    head = [
        *(f'"{name}"' for name in row["name"]),
        *(f"{count.strip('x×')}x" for count in row["count"]),
        *row["entry"][:1],
        *([f"[{', '.join(costs)}]"] if costs else []),
    ]
    kit = ", ".join(row["entry"][1:] + row["kit"])
    # A row without an entry goes on with the kit of the one above.
    line = (
        f"{' '.join(head)}: {kit}".removesuffix(": ")
        if row["entry"]
        else f"  {', '.join([*row['name'], kit])}"
    )
    return [line, *(f"Note: {note}" for note in row["notes"])]
