"""All the sheets as one PDF. Each request prints one more, so the work needs no thread."""

import hashlib
from collections.abc import Iterable
from dataclasses import dataclass

from rosters.printing.page import PrintOptions
from rosters.printing.queue import PrintError
from rosters.printing.renderer import NoPangoError
from rosters.printing.worker import bound_pdf, pdf_of
from tournaments.lists.rows import Row
from tournaments.models import Participant


@dataclass(frozen=True)
class Progress:
    done: int
    total: int
    error: str = ""


class PrintRun:
    def __init__(self, rows: Iterable[Row], paper: str) -> None:
        self.rows, self.paper = [row for row in rows if row.stored.document], paper
        self.waiting = [row for row in self.rows if row.stored.printed_from != self._fingerprint(row)]

    @property
    def is_ready(self) -> bool:
        return bool(self.rows) and not self.waiting

    def print_next(self) -> Progress:
        error = ""
        if self.waiting and (sheet := (row := self.waiting[0]).sheet):
            try:
                pdf = pdf_of(sheet, PrintOptions(paper=self.paper), None)
            except (NoPangoError, PrintError) as failure:
                error = f"{row.stored}: {failure}"
            else:
                # An update, because the row may have been deleted while its sheet was printed.
                same_row = type(row.stored)._default_manager.filter(pk=row.stored.pk)
                same_row.update(pdf=pdf, printed_from=self._fingerprint(row))
                self.waiting.pop(0)
        return Progress(len(self.rows) - len(self.waiting), len(self.rows), error)

    def bound(self) -> bytes:
        """Raises PrintError if the worker is busy or fails."""
        return bound_pdf((_bookmark(row), bytes(row.stored.pdf or b"")) for row in self.rows)

    def _fingerprint(self, row: Row) -> str:
        """A sheet is printed again once its list, its player's name, the rules or the paper has changed."""
        stored = row.stored
        made_from = (stored.document, stored.pack_versions, str(stored), row.event, self.paper)
        return hashlib.sha256(repr(made_from).encode()).hexdigest()


def _bookmark(row: Row) -> str:
    title = row.sheet.name if row.sheet else ""
    return f"{row.player_name}: {title}" if isinstance(row.stored, Participant) else title
