"""From rows of cells to a draft. A row that is not read whole is listed as unread."""

import re

from armoury.names import fold, joined
from importers.draft import MOST_KIT_LINES, Draft, Fields, make_draft
from importers.formats.tables.cells import Row, price, quoted, says_nothing, trimmed, without_cents
from importers.formats.tables.columns import Column, columns_of, items_in
from importers.formats.tables.headings import Role, header_rows, is_label
from importers.formats.tables.rows import Cells, UnclearRowError
from importers.formats.text.typed import TextReader
from importers.parsing.labels import OF_WARBAND, SECTIONS, is_kit_label
from importers.parsing.model_line import read_model
from importers.parsing.name_index import NameIndex
from importers.parsing.phrases import as_kit
from importers.parsing.split_kit import one_line_per_kit
from rosters.formats.decode import UnreadableError
from warbands.document import MAX_ARSENAL, MAX_KIT, MAX_MODELS, MAX_UNREAD

_TOTAL = re.compile(r"(?:grand|warband)?(?:totals?|sum)(?:cost|ducats|points|spent)?")
_OTHER_SUM = re.compile(
    r"subtotals?|total(?:elites?|troops?|models|glory)|(?:elites?|troops?)(?:sub)?total"
    r"|(?:ducats|glory|points)(?:left|remaining|spent)|remaining(?:ducats|glory|points)"
)
_LETTER = re.compile(r"[^\W\d]")
_MOST_WORDS_IN_AN_ENTRY = 4
MOST_COMMENT_CHARACTERS = 100_000
_MOST_HEADERS = MAX_MODELS
_LISTS = ("kit", "skills", "injuries")


class TableReader:
    def __init__(self, known: NameIndex) -> None:
        self.known = known
        self.models: list[Fields] = []
        self.arsenal: Fields = {}
        self.total: dict[str, int] = {}
        self.unread: list[str] = []
        self.remarks: list[str] = []
        self.footnotes: list[str] = []
        # The entries with a quantity of 0, of which a template may have a whole faction's.
        self.left_out: list[str] = []
        # The title and the labelled values, from above the header or among the rows.
        self.surroundings: list[str] = []
        self.section = "active"
        # The model that a row of kit alone belongs to.
        self.current: Fields | None = None
        self.comment_length = 0

    def read(self, rows: list[Row]) -> Draft:
        rows = [trimmed(row) for row in rows if any(map(fold, row))]
        starts = header_rows(rows, self.known)
        if len(starts) > _MOST_HEADERS:
            raise UnreadableError(f"the table has more than the limit of {_MOST_HEADERS} header rows")
        if starts:
            self._above(rows[: starts[0]])
            for start, end in zip(starts, [*starts[1:], len(rows)], strict=True):
                self._table(rows[start], rows[start + 1 : end])
        else:
            start = next((at for at, row in enumerate(rows) if self._is_like_a_record(row)), len(rows))
            self._above(rows[:start])
            self._table([], rows[start:])
        return self._draft()

    def _is_like_a_record(self, row: Row) -> bool:
        if sum(map(bool, row)) < 2 or is_label(quoted(row).partition(",")[0]):
            return False
        return any(read_model(cell, self.known, self.known.is_entry) for cell in row if cell)

    def _above(self, rows: list[Row]) -> None:
        for row in rows:
            self._is_section(row)
            self.surroundings += _as_lines(row)

    def _table(self, header: Row, rows: list[Row]) -> None:
        records = [row for row in rows if not self._is_warband_row(row)]
        columns = columns_of(header, records, self.known, self.remarks.append)
        self.current = None
        for column in columns:
            if column.role is Role.WARBAND and column.cells:
                self.surroundings += _as_lines([column.heading, column.cells[0]])
        for row in rows:
            is_last = bool(records) and row is records[-1]
            try:
                self._row(row, Cells(columns, row, self.known), is_last=is_last)
            except UnclearRowError:
                self.unread.append(quoted(row))
                self.current = None
            self._check_limits()
        self._remark_on_ignored(columns)

    def _check_limits(self) -> None:
        """After each row, so that a table far past one is refused quickly."""
        if len(self.models) > MAX_MODELS:
            raise UnreadableError(f"the warband has more than the limit of {MAX_MODELS} models")
        if len(self.unread) > MAX_UNREAD or len(self.footnotes) > MAX_UNREAD:
            raise UnreadableError(f"more than {MAX_UNREAD} rows of this table are not part of a list")
        if max(map(len, ((self.current or {}).get(field, ()) for field in _LISTS))) > MOST_KIT_LINES:
            raise UnreadableError(f"a model's kit is over the limit of {MOST_KIT_LINES} lines")
        if len(self.arsenal.get("kit", ())) > MAX_ARSENAL:
            raise UnreadableError(f"the Arsenal is over the limit of {MAX_ARSENAL} items")

    def _remark_on_ignored(self, columns: list[Column]) -> None:
        if ignored := [column for column in columns if column.role is Role.OTHER and column.cells]:
            names = [column.heading or f"column {column.number}" for column in ignored]
            self.remarks.append(f"{'columns were' if names[1:] else 'a column was'} ignored: {_a_few(names)}")

    def _is_warband_row(self, row: Row) -> bool:
        first, *others = list(filter(_LETTER.search, row)) or [""]
        label = fold(first.partition(":")[0])
        is_labelled = is_label(first) or _TOTAL.fullmatch(label) or _OTHER_SUM.fullmatch(label)
        # A model may be called "Glory" or "Total".
        return bool(is_labelled) and (
            OF_WARBAND.get(label) in ("faction", "variant")
            or not any(self.known.may_be_entry(cell) or any(items_in(cell, self.known)) for cell in others)
        )

    def _is_section(self, row: Row) -> bool:
        words = [cell for cell in row if cell and price(cell) is None]
        section = SECTIONS.get(fold(words[0])) if len(words) == 1 else None
        if section not in ("elites", "active", "benched", "dead", "arsenal"):
            return False
        self.section, self.current = section, None
        return True

    def _row(self, row: Row, cells: Cells, *, is_last: bool) -> None:
        if (len(cells.filled) == 1 or not cells.text(Role.COUNT)) and self._is_section(row):
            return
        if self._is_warband_row(row):
            self._read_warband_row(row, cells)
        elif cells.are_figures():
            self._figures_alone(cells, is_last=is_last)
        elif cell := cells.lone():
            self._lone(cell)
        else:
            self._record(cells)
            self._add_comments(cells)

    def _add_comments(self, cells: Cells) -> None:
        """Whether a note or an ignored cell names a purchase shows once the whole warband is known."""
        is_arsenal = "arsenal" in (self.section, SECTIONS.get(fold(cells.text(Role.ENTRY))))
        owner = None if is_arsenal else self.current
        for column, cell in cells.under(Role.NOTES, Role.OTHER):
            self.comment_length += len(cell)
            field = "comments" if column.role is Role.NOTES or owner is None else "ignored_cells"
            (self.arsenal if owner is None else owner).setdefault(field, []).append(cell)
        if self.comment_length > MOST_COMMENT_CHARACTERS:
            raise UnreadableError(
                f"the notes and ignored columns are over the limit of {MOST_COMMENT_CHARACTERS} characters"
            )

    def _read_warband_row(self, row: Row, cells: Cells) -> None:
        words, _, value = next(filter(_LETTER.search, row)).partition(":")
        if _TOTAL.fullmatch(label := fold(words)):
            figures = [amounts for cell in (*row, value) if (amounts := price(cell))]
            counted = any(cells.under(Role.COUNT))
            self.total = cells.cost() or (figures[0] if len(figures) == 1 and not counted else self.total)
        elif not _OTHER_SUM.fullmatch(label):
            self.surroundings += _as_lines(row)
        self.current = None

    def _figures_alone(self, cells: Cells, *, is_last: bool) -> None:
        """They are a total without its label, or a row that waits to be filled in."""
        if cells.count() not in (None, 0, sum(model.get("count", 1) for model in self.models)):
            raise UnclearRowError
        if is_last and any(cells.cost().values()):
            self.total = self.total or cells.cost()

    def _lone(self, cell: str) -> None:
        """It may be a model with nothing else said of it, an item, or a footnote."""
        known, text = self.known, " ".join(cell.split())
        if all(items_in(cell, known) or [False]) and not known.is_entry(text):
            self._more_kit(as_kit(text, known), None)
        elif model := read_model(text, known, known.is_entry):
            self._add(model)
        elif not fold(text).isdigit():
            is_prose = len(text.split()) > _MOST_WORDS_IN_AN_ENTRY or re.search(r"\d{4}|https?:", text)
            if not is_prose or known.mentions_entry(text) or known.mentions_item(text):
                raise UnclearRowError
            self.remarks.append(f"the row '{text[:100]}' names no model or kit, and is kept in the notes")
            self.footnotes.append(text)

    def _record(self, cells: Cells) -> None:
        known, count = self.known, cells.count()
        entry, name = cells.text(Role.ENTRY), cells.text(Role.NAME)
        if SECTIONS.get(fold(entry)) == "arsenal":
            cells.add_to(self.arsenal)
            return
        if says_nothing(entry) or is_kit_label(entry):
            is_same = self.current is not None and name == self.current.get("name")
            if name and not is_same and not known.is_item(name) and not known.is_entry(name):
                raise UnclearRowError
            entry, name = "" if is_same else name, ""
        self.unread += cells.strays()
        if not entry or (not name and known.is_item(entry) and not known.is_entry(entry)):
            more = as_kit(entry, known)
            cells.add_to(more)
            if more or count:
                self._more_kit(more, count)
            return
        model = read_model(entry, known, known.is_entry) or read_model(entry, known, known.may_be_entry)
        model = model or {"entry": [entry]}
        if count is not None and model.setdefault("count", count) != count:
            raise UnclearRowError
        if name:
            model["name"] = name
        elif cells.has_count_column and "count" not in model:
            self.remarks.append(f"'{entry[:100]}' has no quantity, and was read as one model")
        above = self.current or {}
        if name and (name, model["entry"]) == (above.get("name"), above.get("entry")):
            self.remarks.append(f"each row for '{name[:100]}' was read as a model of its own")
        if cost := cells.cost():
            model["cost"] = cost
        cells.add_to(model)
        self._add(model)

    def _add(self, model: Fields) -> None:
        self.current = model
        if model.get("count") == 0:
            self.left_out.append(model["entry"][0])
            return
        if self.section in ("benched", "dead"):
            model.setdefault("status", self.section)
        elif self.section == "arsenal":
            raise UnclearRowError
        self.models.append(model)

    def _more_kit(self, more: Fields, count: int | None) -> None:
        """A quantity beside kit is for all the models of the row above together."""
        owner = self.arsenal if self.section == "arsenal" else self.current
        if owner is None or (count and "kit" not in more):
            raise UnclearRowError
        copies, rest = (1, 0) if count is None else divmod(count, owner.get("count") or 1)
        if rest or copies > MAX_KIT:
            raise UnclearRowError
        for field in _LISTS:
            owner[field] = [*owner.get(field, ()), *more.pop(field, []) * copies]
        if "notes" in more:
            owner["notes"] = owner.get("notes", "") + more.pop("notes")
        owner |= more

    def _draft(self) -> Draft:
        around = _read_surroundings(self.surroundings, self.known)
        if not self.models and not around.models:
            cause = f"; the row '{self.unread[0][:100]}' is unclear" if self.unread else ""
            raise UnreadableError(f"no model was found in this table{cause}")
        if self.left_out:
            self.remarks.append(f"left out for a quantity of 0: {_a_few(self.left_out)}")
        models = [line for model in self.models for line in one_line_per_kit(model, self.remarks.append)]
        fields = dict(around) | {
            "source": "table",
            "models": [*around.models, *models],
            "arsenal": [*around.arsenal, *self.arsenal.get("kit", ())],
            "total": self.total or around.total,
            "notes": "\n".join([around.notes, *self.footnotes]),
            "unread": [*around.unread, *self.unread],
            "comments": [*around.comments, *self.arsenal.get("comments", ())],
            "remarks": [*around.remarks, *self.remarks],
        }
        return make_draft(**fields)


def _a_few(names: list[str]) -> str:
    """Short enough for one remark."""
    shown = [f"'{name[:24]}'" for name in names]
    return joined([*shown[:4], f"{len(shown) - 4} more"] if len(shown) > 5 else shown)


def _as_lines(row: Row) -> list[str]:
    """A label's value may be in the cells after it, and a row may hold several labels."""
    found: list[list[str]] = []
    for cell in filter(None, row):
        if not found or is_label(cell):
            found.append([])
        found[-1].append(" ".join(without_cents(cell).split()))
    return [
        f"{first.rstrip(':')}: {', '.join(rest)}"
        if rest and (first.endswith(":") or fold(first) in OF_WARBAND)
        else ", ".join([first, *rest])
        for first, *rest in found
    ]


def _read_surroundings(lines: list[str], known: NameIndex) -> Draft:
    """A title and labelled values mean what they would above the first model of a typed list."""
    any_model = next(iter(known.editions[0].entries.values())).name
    draft = TextReader(known).read([*lines, "Troops", f"1x {any_model}"])
    return draft.model_copy(update={"models": draft.models[:-1]})
