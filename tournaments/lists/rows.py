"""Stored lists as they are judged today: the rows of a table of lists."""

from dataclasses import dataclass
from functools import cached_property

from armoury.installed import current_registry
from armoury.registry import PackRegistry
from tournaments.lists.freezing import written_for
from tournaments.lists.marking import markable_lines
from tournaments.lists.reading import player_named_by
from tournaments.models import HandedInList, ListCheck, Participant, Tournament
from warbands.comparison import problem_lines
from warbands.document import Event
from warbands.event_rules import as_near_as_possible
from warbands.revisions import sheet_under
from warbands.rules import Sheet, evaluate
from warbands.rules.unread import verdict_word
from warbands.stat_blocks import totals_line


@dataclass(frozen=True)
class Row:
    """Its list is read and judged only when something asks about it."""

    stored: HandedInList
    # A check from 0.1.0 has none. Its lists hold the budget that they were checked against.
    event: Event | None
    registry: PackRegistry

    @cached_property
    def player_name(self) -> str:
        if isinstance(self.stored, Participant):
            return self.stored.name
        return player_named_by(self.stored.source, self.stored.frozen_document())

    @cached_property
    def frozen(self) -> Sheet | None:
        """As it was handed in, under the game data of that day."""
        document = self.stored.frozen_document()
        return sheet_under(document, self.stored.pack_versions) if document else None

    @cached_property
    def sheet(self) -> Sheet | None:
        return self.frozen and self.judge(self.frozen)

    def judge(self, sheet: Sheet) -> Sheet:
        """Under the event's present rules, and with its player's name."""
        named = sheet.document.model_copy(update={"player_name": self.player_name})
        sheet = evaluate(sheet.catalogue, named, like=sheet)
        return as_near_as_possible(sheet, self.event, self.registry) if self.event else sheet

    @property
    def verdict(self) -> str:
        if self.sheet:
            return verdict_word(self.sheet)
        return "Unreadable" if self.stored.error else "No list"

    @property
    def problems(self) -> list[str]:
        if self.sheet:
            return problem_lines(self.sheet, self.sheet.problems)
        return [self.stored.error] if self.stored.error else []

    @property
    def findings(self) -> list[tuple[str, str]]:
        """Each problem, with a key if the organiser can mark it as only a note."""
        keys = markable_lines(self.frozen) if self.frozen else {}
        return [(line, keys.get(line, "")) for line in self.problems]

    @property
    def notes(self) -> list[str]:
        notes: list[str] = self.stored.notes
        if self.frozen and self.sheet and self.frozen.catalogue.edition is not self.sheet.catalogue.edition:
            return [*notes, written_for(self.frozen.catalogue.edition)]
        return notes

    @property
    def totals(self) -> str:
        return totals_line(self.sheet) if self.sheet else ""

    @property
    def cost(self) -> str:
        return self.sheet.catalogue.edition.short_price(self.sheet.cost) if self.sheet else ""

    @property
    def stated_cost(self) -> str:
        stated = self.stored.stated_cost
        return self.sheet.catalogue.edition.short_price(stated) if self.sheet and stated is not None else ""


def rows_of(holder: ListCheck | Tournament) -> list[Row]:
    """A tournament has a row for every player, with a list or without."""
    lists = (
        holder.entrants.defer("pdf") if isinstance(holder, ListCheck) else holder.participants.defer("pdf")
    )
    event, registry = holder.event, current_registry()
    return [Row(each, event, registry) for each in lists]


def row_of(holder: ListCheck | Tournament, stored: HandedInList) -> Row:
    return Row(stored, holder.event, current_registry())
