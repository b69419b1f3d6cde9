"""Finding the entries among the rows of a pasted table, or among blocks of lines."""

import re
from dataclasses import dataclass
from itertools import groupby, zip_longest

from armoury.names import fold
from importers.formats.tables.cells import Row, quoted
from rosters.formats.decode import UnreadableError
from workshop.pasting.columns import Column, Role, column_of, header_of, headings_in
from workshop.pasting.grid import Grid, grid_of
from workshop.pasting.records import XP_PATTERN, Record, is_numeric
from workshop.pasting.values import RANGE, is_figure, is_name
from workshop.pasting.vocabulary import Vocabulary

MOST_ENTRIES = 40

_NUMERIC = (Role.CHARACTERISTIC, Role.COST, Role.NUMBER, Role.MIN, Role.MAX, Role.XP)
_LABELLED_FIGURE = re.compile(r"([^\W\d]{1,20}(?: [^\W\d]{1,20})?)[:=]? ?(\d{1,2}[\"”]?|[-–—])(?:[,;]? |$)")


@dataclass(frozen=True)
class Reading:
    # The text of each entry's fields, still to be checked.
    entries: list[dict[str, str]]
    # The lines that belong to no entry.
    unread: list[str]


def read_table(text: str, vocabulary: Vocabulary) -> Reading:
    grid = grid_of(text, vocabulary)
    reader = _Reader(vocabulary, grid)
    for row in grid.rows:
        reader.read(row)
        if len(reader.records) > MOST_ENTRIES:
            raise UnreadableError(
                f"a table has {MOST_ENTRIES} {vocabulary.edition.ruleset.words.model} types at most"
            )
    reader.finish()
    if not reader.records:
        profile = " ".join(vocabulary.characteristics.values())
        raise UnreadableError(f"no row has a name and the figures for {profile}")
    return Reading([record.fields() for record in reader.records], reader.unread)


class _Reader:
    def __init__(self, vocabulary: Vocabulary, grid: Grid) -> None:
        self.vocabulary = vocabulary
        self.records: list[Record] = []
        self.unread: list[str] = []
        self._is_spaced = grid.is_spaced
        self._has_ranges = any(RANGE.fullmatch(word) for row in grid.rows for word in " ".join(row).split())
        self._columns: list[Column] = []
        self._kind = ""
        # The lines since the last figures. Some may follow that entry, and some may introduce the next.
        self._waiting: list[str] = []
        # The entry that such lines follow, and whether entries here are blocks of lines and not single rows.
        self._last: Record | None = None
        self._has_blocks = False

    def read(self, row: Row) -> None:
        vocabulary, line = self.vocabulary, quoted(row)
        if kind := vocabulary.kind(line.partition("(")[0]):
            self._settle(self._waiting)
            self._kind, self._waiting, self._last = kind, [], None
            self.unread += [line] * ("(" in line)
        elif record := self._by_labels(row):
            self._keep(record)
        elif columns := self._header(row):
            self._begin_table(columns)
        elif record := self._by_position(row) or self._by_figures(row):
            self._keep(record)
        else:
            self._waiting.append(line)

    def finish(self) -> None:
        if len(self.records) > 1 and not self._has_blocks:
            self._last = None  # A line under a whole table is not about its last row.
        self._settle(self._waiting)

    def _header(self, row: Row) -> list[Column] | None:
        columns = header_of(row, self.vocabulary)
        if columns and any(column.characteristic for column in columns):
            return columns
        # Wide gaps may divide some of the headings, and single spaces the characteristics.
        spaced = header_of(headings_in(" ".join(row), self.vocabulary), self.vocabulary)
        return spaced if spaced and sum(bool(each.characteristic) for each in spaced) > 2 else columns

    def _begin_table(self, columns: list[Column]) -> None:
        if self._has_ranges and not any(column.role is Role.MIN for column in columns):
            # Beside "0-2", a limit of "1" means exactly one.
            columns = [
                Column(Role.NUMBER, each.heading) if fold(each.heading) == "limit" else each
                for each in columns
            ]
        self._columns = columns
        title = next((each.heading for each in columns if each.role is Role.NAME), "")
        if kind := self.vocabulary.kind(title):
            self._kind = kind
        elif title and column_of(title, self.vocabulary).role is Role.UNREAD:
            self._waiting.append(title)

    @property
    def _keys(self) -> list[str]:
        """The characteristics, in the header's order."""
        return [each.characteristic for each in self._columns if each.characteristic] or list(
            self.vocabulary.characteristics
        )

    def _by_position(self, row: Row) -> Record | None:
        """A row whose cells stand under the header's."""
        columns, filled = self._columns, [cell for cell in row if cell]
        headed = [column for column in columns if column.heading or column.role is Role.NAME]
        if len(filled) == len(headed) and len(row) > len(columns):
            columns, row = headed, filled  # Extra tabs line the columns up.
        if len(filled) < 2 or not columns or (all(map(is_figure, filled)) and len(filled) == len(self._keys)):
            return None
        pairs = list(zip_longest(columns, row))
        figures = [cell or "" for column, cell in pairs if column and column.characteristic]
        is_ragged = any(len(cell.split()) > 1 and all(map(is_figure, cell.split())) for cell in filled)
        if figures and (sum(map(is_figure, figures)) * 2 < len(figures) or is_ragged):
            return None
        # A short row may lack any of its cells, unless separators mark the empty ones.
        lacks_figures = any(column.characteristic for column in columns[len(row) :])
        if len(row) < len(columns) and (self._is_spaced or (lacks_figures and "" not in row)):
            return None
        record = Record(self.vocabulary, self._kind)
        for column, cell in pairs:
            record.add(column or Column(Role.UNREAD), cell or "")
        return record

    def _by_labels(self, row: Row) -> Record | None:
        """A line such as "Captain M4 WS4 BS4"."""
        line, record = " ".join(" ".join(row).split()), Record(self.vocabulary, self._kind)
        found = []
        for match in _LABELLED_FIGURE.finditer(line):
            for label in (match[1], match[1].rpartition(" ")[2]):
                if key := self.vocabulary.characteristic(label):
                    found.append((match.end(1) - len(label), match.end(), key, match[2]))
                    break
        if len({key for _, _, key, _ in found}) * 2 <= len(self.vocabulary.characteristics):
            return None
        record.add_title(line[: found[0][0]])
        for (_, end, key, figure), following in zip_longest(found, found[1:]):
            record.add(Column(Role.CHARACTERISTIC, self.vocabulary.characteristics[key], key), figure)
            record.add_unlabelled(line[end : following[0] if following else None])
        return record

    def _by_figures(self, row: Row) -> Record | None:
        """A row that has to be found by its run of figures, since no header fits it."""
        vocabulary = self.vocabulary
        pattern = re.compile(rf"{vocabulary.price_pattern}|{XP_PATTERN}|\S+")
        tokens = [(at, token) for at, cell in enumerate(row) for token in pattern.findall(cell)]
        runs = [list(run) for _, run in groupby(tokens, lambda each: is_numeric(each[1], vocabulary))]
        counts = [sum(is_figure(token) for _, token in run) for run in runs]
        if max(counts) * 2 <= len(self._keys):
            return None
        at = counts.index(max(counts))
        before, after = (
            _cells([each for run in part for each in run]) for part in (runs[:at], runs[at + 1 :])
        )
        record, numbers = Record(vocabulary, self._kind), [token for _, token in runs[at]]
        leading, numeric, trailing = self._around_figures()
        self._add_leading(record, before, leading)
        if len(numbers) == len(numeric):
            for column, token in zip(numeric, numbers, strict=True):
                record.add(column, token)
        else:
            record.add_numbers(numbers, self._keys)
        if len(after) != len(trailing):
            trailing = [Column(Role.UNREAD)] * len(after)
        for column, cell in zip(trailing, after, strict=True):
            record.add(column, cell)
        return record

    def _around_figures(self) -> tuple[list[Column], list[Column], list[Column]]:
        """The header's columns: before the run of figures that holds the profile, in it, and after it."""
        runs = [list(run) for _, run in groupby(self._columns, lambda each: each.role in _NUMERIC)]
        for at, run in enumerate(runs):
            if any(column.characteristic for column in run):
                before, after = (
                    [each for run in part for each in run] for part in (runs[:at], runs[at + 1 :])
                )
                return before, run, after
        return [], [], []

    def _add_leading(self, record: Record, cells: Row, columns: list[Column]) -> None:
        if len(cells) == len(columns):
            for column, cell in zip(columns, cells, strict=True):
                record.add(column, cell)
            return
        if len(cells) == 1:
            # Where single spaces divide the columns, the keywords after the name are its last words.
            words = cells[0].split()
            cells = []
            for _ in (each for each in columns if each.role is Role.KEYWORDS):
                if len(words) > 1 and self.vocabulary.keyword(words[-1]):
                    cells.insert(0, words.pop())
            cells.insert(0, " ".join(words))
        names = [
            cell for cell in cells if not (self.vocabulary.kind(cell) or is_numeric(cell, self.vocabulary))
        ]
        for cell in cells:
            if names and cell is names[0]:
                record.add_title(cell)
            else:
                record.add_unlabelled(cell)

    def _keep(self, record: Record) -> None:
        lines, self._waiting = self._waiting, []
        at = None if record.name else self._title_among(lines)
        if at is not None:
            self._has_blocks = True
            record.add_title(re.sub(r"(?i)^name: *", "", lines[at]))
            self._add_lines(record, lines[at + 1 :])
        self._settle(lines[:at])
        earlier = (each for each in self.records if fold(each.name) == fold(record.name))
        if not record.figures and Role.PROFILE not in record.cells and (same := next(earlier, None)):
            # A second table, such as one of skill lists, says more about the same entries.
            for role in [role for role in record.cells if role is not Role.NAME]:
                same.cells[role] += record.cells[role]
            self._last = None
        else:
            self.records.append(record)
            self._last = record

    def _title_among(self, lines: list[str]) -> int | None:
        """The line that names a block: the last with a number or a price, or else the last short one."""
        titles = {}
        for at, line in enumerate(lines):
            trial = Record(self.vocabulary)
            trial.add_title(re.sub(r"(?i)^name: *", "", line))
            is_label = column_of(trial.name, self.vocabulary).role not in (Role.UNREAD, Role.TICKS, Role.NAME)
            is_prose = (
                ":" in trial.name or line.endswith((".", ",")) or (line[0].islower() and len(lines) > 1)
            )
            if is_name(trial.name) and not is_label and not is_prose:
                titles[at] = Role.COST in trial.cells or Role.NUMBER in trial.cells
        return max(titles, key=lambda at: (titles[at], at), default=None)

    def _settle(self, lines: list[str]) -> None:
        """The lines that introduce no entry go to the one above them, if they can be its own."""
        if lines and self._last and (self._has_blocks or self._is_labelled(lines[0])):
            self._has_blocks = True
            self._add_lines(self._last, lines)
        else:
            self.unread += lines

    def _is_labelled(self, line: str) -> bool:
        label, colon, _ = line.partition(":")
        return bool(colon) and column_of(label, self.vocabulary).role not in (Role.UNREAD, Role.TICKS)

    def _add_lines(self, record: Record, lines: list[str]) -> None:
        paragraphs: list[str] = []
        for line in lines:
            if paragraphs and (paragraphs[-1].endswith(",") or (line[0].islower() and ":" not in line)):
                paragraphs[-1] += f" {line}"
            else:
                paragraphs.append(line)
        under = Column(Role.UNREAD)
        for paragraph in paragraphs:
            column = column_of(paragraph, self.vocabulary)
            if column.role in (Role.RULES, Role.EQUIPMENT, Role.KEYWORDS, Role.PROFILE):
                under = column if column.role is not Role.PROFILE else Column(Role.UNREAD)
            elif self._is_labelled(paragraph):
                record.add_unlabelled(paragraph)
            else:
                record.add(under, paragraph)


def _cells(tokens: list[tuple[int, str]]) -> Row:
    """Puts words back into the cells that they came from."""
    return [" ".join(token for _, token in run) for _, run in groupby(tokens, lambda each: each[0])]
