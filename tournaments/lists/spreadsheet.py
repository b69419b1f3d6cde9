"""A table of lists as CSV."""

from collections.abc import Sequence

from tournaments.lists.rows import Row
from tournaments.spreadsheets import as_csv


def table_as_csv(rows: Sequence[Row], *, names_players: bool = False) -> str:
    currencies = list(dict.fromkeys(key for row in rows if row.sheet for key in row.sheet.cost))
    figures = [*(key.capitalize() for key in currencies), *(f"Stated {key}" for key in currencies)]
    headings = ["File", "Warband", "List", "Verdict", *figures, "Models", "Problems", "Notes"]
    if names_players:
        return as_csv([["Player", *headings], *([row.player_name, *_cells(row, currencies)] for row in rows)])
    return as_csv([headings, *(_cells(row, currencies) for row in rows)])


def _cells(row: Row, currencies: list[str]) -> list[str | int]:
    sheet = row.sheet
    names = [row.stored.source, sheet.name if sheet else "", sheet.catalogue.list.name if sheet else ""]
    costs: list[str | int] = [
        cost.get(key, 0) if cost is not None else ""
        for cost in (sheet.cost if sheet else None, row.stored.stated_cost)
        for key in currencies
    ]
    remarks = [" ".join(row.problems), "; ".join(row.notes)]
    count: str | int = sheet.model_count if sheet else ""
    return [*names, row.verdict, *costs, count, *remarks]
