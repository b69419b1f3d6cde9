"""One row's cells as the fields of a model."""

import re
from collections.abc import Iterator

from armoury.names import fold
from importers.draft import Fields
from importers.formats.tables.cells import Row, is_tick, price, says_nothing, status_in, whole_number
from importers.formats.tables.columns import Column, items_in
from importers.formats.tables.headings import Role, role_of
from importers.parsing.labels import SECTIONS
from importers.parsing.name_index import NameIndex
from importers.parsing.phrases import read_kit
from importers.parsing.split_kit import add_shares
from warbands.document import MAX_KIT

_LISTS = {Role.KIT: "kit", Role.SKILLS: "skills", Role.INJURIES: "injuries"}
_FIGURES = {Role.XP: "xp", Role.SCARS: "scars"}
_BETWEEN_ITEMS = re.compile(r"\n|\|")
# "Ranged", "Melee" and "Armour" also head a profile's characteristics.
_PROFILE_HEADINGS = frozenset(("ranged", "melee", "armour", "armor"))
_CHARACTERISTIC = re.compile(r"(?i)[-+−–]? ?\d(?:[.,]0+)? ?(?:dice|d)?")


class UnclearRowError(Exception):
    """The row cannot be read without a guess."""


class Cells:
    def __init__(self, columns: list[Column], row: Row, known: NameIndex) -> None:
        self.known = known
        self.has_count_column = any(column.role is Role.COUNT and column.cells for column in columns)
        self.filled = [(column, cell) for column, cell in zip(columns, row, strict=False) if cell]

    def under(self, *roles: Role) -> Iterator[tuple[Column, str]]:
        return ((column, cell) for column, cell in self.filled if column.role in roles)

    def text(self, role: Role) -> str:
        return " ".join(word for _, cell in self.under(role) for word in cell.split())

    def are_figures(self) -> bool:
        figures = self.under(Role.COUNT, Role.COST, Role.GLORY, Role.ROW_NUMBER, Role.WARBAND)
        found = [cell for column, cell in figures if column.role is Role.WARBAND or price(cell)]
        return len(found) == len(self.filled)

    def lone(self) -> str:
        """The row's only cell, unless its column says what it adds to the model above."""
        (column, cell), *others = self.filled
        return "" if others or column.role in (*_LISTS, *_FIGURES, Role.ITEM, Role.NOTES) else cell

    def count(self) -> int | None:
        counts = {whole_number(cell) for _, cell in self.under(Role.COUNT)}
        if None in counts or len(counts) > 1:
            raise UnclearRowError
        return counts.pop() if counts else None

    def cost(self) -> dict[str, int]:
        """Of several prices the last counts, since a total stands to the right of its parts."""
        costs = {
            column.role: price(cell, "glory" if column.role is Role.GLORY else "")
            for column, cell in self.under(Role.COST, Role.GLORY)
        }
        return (costs.get(Role.COST) or {}) | (costs.get(Role.GLORY) or {})

    def add_to(self, model: Fields) -> None:
        """Everything but who the model is, how many there are and what it costs."""
        for column, cell in self.filled:
            if column.role is Role.NOTES:
                model["notes"] = f"{model.get('notes', '')}\n{cell}"
            elif column.role is Role.ITEM and is_tick(cell):
                self._add_copies(column.heading, 1, model)
            elif says_nothing(cell):
                continue
            elif column.role is Role.ITEM:
                self._add_copies(column.heading, whole_number(cell), model)
            elif column.role in _LISTS:
                self._add_list(column, cell, model)
            elif column.role in _FIGURES:
                if (figure := whole_number(cell)) is None:
                    raise UnclearRowError
                model[_FIGURES[column.role]] = figure
            elif column.role is Role.FIRETEAM:
                model["fireteam"] = str(whole_number(cell) or cell)
            elif column.role is Role.STATUS and (status := status_in(cell)):
                model["status"] = status

    def strays(self) -> list[str]:
        """The cells that name a model or kit in a column that is not read for them."""
        unread = self.under(Role.OTHER, Role.COST, Role.GLORY, Role.ROW_NUMBER, Role.STATUS)
        return [
            cell for column, cell in unread if self._names_kit(cell) or self._is_another_model(column, cell)
        ]

    def _names_kit(self, cell: str) -> bool:
        """Two letters are the initials of too many other things, and a short word resembles too many."""
        known = self.known
        is_short = len(cell) > 2 and known.is_short_item(cell)
        is_misspelt = len(fold(cell)) > 7 and not known.is_entry(cell) and known.resembles_item(cell)
        return is_short or is_misspelt or any(items_in(cell, known))

    def _is_another_model(self, column: Column, cell: str) -> bool:
        """Under a heading such as "Role", an entry's name only describes the row's own model."""
        may_describe = column.heading and role_of(column.heading) is Role.OTHER
        is_own = fold(cell) in SECTIONS or fold(cell) in fold(self.text(Role.ENTRY))
        return not may_describe and not is_own and self.known.is_entry(cell)

    def _add_copies(self, item: str, copies: int | None, model: Fields) -> None:
        if copies is None or copies > MAX_KIT:
            raise UnclearRowError
        model.setdefault("kit", []).extend([{"names": [item]}] * copies)

    def _add_list(self, column: Column, cell: str, model: Fields) -> None:
        known = self.known
        if fold(column.heading) in _PROFILE_HEADINGS and _CHARACTERISTIC.fullmatch(cell):
            return
        if fold(cell).isdigit():
            raise UnclearRowError
        whole = " ".join(cell.split())
        if not known.is_item(whole) and known.is_item(f"{whole} {column.heading}"):
            whole = f"{whole} {column.heading}"  # "Standard" under "Armour"
        for part in [whole] if known.is_item(whole) else _BETWEEN_ITEMS.split(cell):
            if (names := part.strip(" \t-–*•·")) and not add_shares(names, known, model):
                read_kit(names, known, model, _LISTS[column.role])
