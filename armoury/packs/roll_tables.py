"""Checking that the rows of a roll table name what they link to."""

from armoury.edition import Edition
from armoury.names import did_you_mean
from armoury.packs.source import PackError


def check_row_links(edition: Edition) -> None:
    names = {"items": set(edition.items), "scenarios": {each.name for each in edition.scenarios.values()}}
    for table in edition.roll_tables.values():
        for row in table.rows:
            if table.links_to and row.name not in names[table.links_to]:
                hint = did_you_mean(row.name, names[table.links_to])
                cause = f"'{row.name}' is not among the {table.links_to}{hint}"
                raise PackError(table.file, f"roll_tables[{table.name}].rows", cause)
