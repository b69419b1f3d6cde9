"""A draft for pages that look up every row of a pack, which a plain draft would search once for each."""

from collections import defaultdict
from functools import cached_property

from armoury.edition import Edition
from armoury.packs.source import OFFER_ARRAYS, PackSource, RawTable, title_of
from rosters.packs.files import Files
from workshop.draft import Draft


class IndexedDraft(Draft):
    """It is only for reading, since its indexes do not follow a change."""

    def __init__(self, files: Files, edition: Edition, base: PackSource | None) -> None:
        super().__init__(files, edition, base)
        # For each array, by its identity, the positions of the rows of each name.
        self._indexes: dict[int, dict[str, list[int]]] = {}

    def _narrowed(self, rows: list[RawTable], name: str) -> list[RawTable]:
        if not (rows and name):
            return rows
        if id(rows) not in self._indexes:
            index = self._indexes[id(rows)] = {}
            for position, row in enumerate(rows):
                index.setdefault(title_of(row), []).append(position)
        index = self._indexes[id(rows)]
        positions = [position for each in self._with_originals(name) for position in index.get(each, ())]
        return [rows[position] for position in sorted(positions)]

    def _with_originals(self, name: str) -> list[str]:
        """The name, and those of the rows that it is copied from, at any remove."""
        names = [name]
        for each in names:
            names += self._originals[each].difference(names)
        return names

    @cached_property
    def _originals(self) -> defaultdict[str, set[str]]:
        tables = [*self.tables, self.base.shared, *self.base.lists] if self.base else self.tables
        originals = defaultdict(set)
        for array in ("entries", "items", *OFFER_ARRAYS):
            for row in (row for table in tables for row in table.get(array, ()) if "based_on" in row):
                originals[title_of(row)].add(row["based_on"])
        return originals
