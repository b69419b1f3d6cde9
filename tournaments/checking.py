"""Checking many lists against one edition and budget. A list that cannot be read does not stop the rest."""

import csv
import io
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from time import monotonic

from django.core.files.uploadedfile import UploadedFile

from armoury.edition import Edition
from armoury.names import joined
from armoury.registry import PackRegistry
from armoury.schema.base import Cost
from importers.draft import Draft
from importers.loading import import_roster_file, load
from importers.matching.search import best_match
from rosters.formats.decode import MAX_FILE_BYTES, UnreadableError
from rosters.formats.line_import import with_each_copy
from rosters.links import shared_sheet, token_in
from tournaments.models import Entrant
from warbands.comparison import problem_lines
from warbands.document import Document
from warbands.edits import EditError, discard_unread, drop, keep_as_note, remove
from warbands.edits.lookups import place_of, stack_with
from warbands.edits.unread import unread_line
from warbands.moving import move, nearest_list
from warbands.pictures.keys import pictures_in, without_pictures
from warbands.revisions import sheet_under
from warbands.rules import Sheet, evaluate
from warbands.rules.evaluate import without_bench
from warbands.rules.sheet import Problem
from warbands.rules.unread import UNKNOWNS, line_key, verdict_word
from warbands.storing import checked_json, load_document
from warbands.text import clean_line

MOST_LISTS = 128
_MOST_SECONDS = 180
# A spreadsheet takes a cell that starts with one of these for a formula.
_FORMULA_SIGNS = ("=", "+", "-", "@", "\t", "\r")


@dataclass(frozen=True)
class Terms:
    edition: Edition
    # The agreed size of the game. A list may start with less of one currency and more of another.
    size: Cost

    def __str__(self) -> str:
        return f"{self.edition.name} · {self.edition.price_text(self.size)}"


def check_lists(
    files: "list[UploadedFile[bytes]]", links: list[str], terms: Terms, registry: PackRegistry
) -> Iterator[Entrant]:
    # Each PDF has a time limit of its own, and many slow ones must not hold the request for long either.
    deadline = monotonic() + _MOST_SECONDS
    for file in files:
        source = clean_line(file.name or "")
        if monotonic() < deadline:
            yield _entrant(source, file.read(MAX_FILE_BYTES + 1), terms, registry)
        else:
            cause = f"the files before it took the limit of {_MOST_SECONDS} seconds to read"
            yield Entrant(source=source, error=f"{cause}; check it again in a smaller batch")
    for link in links:
        yield _entrant(clean_line(link[:200]), link, terms, registry)


def _entrant(source: str, content: bytes | str, terms: Terms, registry: PackRegistry) -> Entrant:
    """`content` is a file, or a line that should be a share link."""
    try:
        sheet, stated, notes = _read(content, terms, registry)
        sheet = _under(terms, sheet, notes)
        # Anyone can write a picture's key into a file, and the printed sheets would show that picture.
        document = checked_json(without_pictures(sheet.document, pictures_in(sheet.document)))
    except (UnreadableError, EditError) as error:
        return Entrant(source=source, error=str(error))
    return Entrant(
        source=source,
        document=document,
        pack_versions=list(sheet.catalogue.edition.digests),
        stated_cost=stated,
        notes=notes,
    )


def _read(content: bytes | str, terms: Terms, registry: PackRegistry) -> tuple[Sheet, Cost | None, list[str]]:
    if isinstance(content, str):
        if (token := token_in(content)) is None:
            raise UnreadableError(
                "this is not a share link of this server, and Firestep fetches nothing from others"
            )
        sheet = shared_sheet(token, registry)
        return sheet, sheet.cost, []
    found = load(content, registry)
    if isinstance(found, Draft):
        draft = found.model_copy(update={"edition": found.edition or terms.edition.path})
        match = best_match(draft, registry)
        return match.sheet, match.stated, [note.message for note in match.imported.notes]
    imported = import_roster_file(found, registry)
    return imported.sheet, None, [note.message for note in imported.notes]


def _under(terms: Terms, sheet: Sheet, notes: list[str]) -> Sheet:
    """The game is a one-off, so nothing that a campaign gives is allowed for."""
    document, catalogue = sheet.document, sheet.catalogue
    if (game := catalogue.edition.ruleset.game) != terms.edition.ruleset.game:
        raise UnreadableError(f"this is a list for {game}")
    if catalogue.in_campaign:
        notes.append(
            "it is a campaign warband; its Force was checked without experience, promotions or finds"
        )
    if benched := [model.name for model in sheet.all_models if model.is_benched]:
        notes.append(f"its benched models take no part: {joined(benched)}")
    if catalogue.in_campaign:
        models = tuple(each.model.model_copy(update={"career": None, "paid": None}) for each in sheet.force)
        force = document.model_copy(update={"campaign": None, "arsenal": (), "models": models})
        force = with_each_copy(force, lambda copy: copy.model_copy(update={"receipt": None}))
        sheet = evaluate(catalogue, force)
    sheet = without_bench(sheet)
    if (target := nearest_list(sheet.catalogue, terms.edition)) is None:
        raise UnreadableError(f"{terms.edition.name} has no list for {catalogue.list.faction}")
    document = sheet.document
    if catalogue.edition is not terms.edition:
        notes.append(f"it was written for {catalogue.edition.name}")
        document = move(sheet, target).document
    return evaluate(target, document.model_copy(update={"budget": target.budget_for(terms.size)}))


@dataclass(frozen=True)
class Row:
    entrant: Entrant
    sheet: Sheet | None

    @classmethod
    def of(cls, found: Entrant) -> "Row":
        document = load_document(found.document, found.pack_versions) if found.document else None
        return cls(found, sheet_under(document, found.pack_versions) if document else None)

    @property
    def verdict(self) -> str:
        return "Unreadable" if self.sheet is None else verdict_word(self.sheet)

    @property
    def problems(self) -> list[str]:
        return problem_lines(self.sheet, self.sheet.problems) if self.sheet else [self.entrant.error]

    @property
    def findings(self) -> list[tuple[str, str]]:
        """Each problem, with a key if it is an unread line or a name that matches nothing."""
        sheet = self.sheet
        unknowns = [problem for problem in sheet.problems if problem.code in UNKNOWNS] if sheet else []
        keys = {problem_lines(sheet, [problem])[0]: _key(sheet, problem) for problem in unknowns if sheet}
        return [(line, keys.get(line, "")) for line in self.problems]

    @property
    def cost(self) -> str:
        return self.sheet.catalogue.edition.short_price(self.sheet.cost) if self.sheet else ""

    @property
    def stated_cost(self) -> str:
        stated = self.entrant.stated_cost
        return self.sheet.catalogue.edition.short_price(stated) if self.sheet and stated is not None else ""


def _key(sheet: Sheet, problem: Problem) -> str:
    """Problems that share a line of the table share a key, so one tap settles them all."""
    return problem.subject if problem.code == "unread" else line_key(problem_lines(sheet, [problem])[0])


def _unknown_name(sheet: Sheet, key: str) -> Problem | None:
    retired = (each for each in sheet.problems if each.code == "retired")
    return next((each for each in retired if _key(sheet, each) == key), None)


def _without_name(sheet: Sheet, key: str) -> tuple[Document, str]:
    """The list without a model or item that matches nothing, and its name."""
    name = ""
    while (problem := _unknown_name(sheet, key)) and problem.model:
        stack = stack_with(sheet, problem.model)
        if problem.culprits:
            name = stack[0].loadout.bought[place_of(stack, problem.culprits[0])].name
            change = drop(sheet, problem.model, problem.culprits[0])
        else:
            name, change = stack[0].entry.name, remove(sheet, problem.model)
        sheet = evaluate(sheet.catalogue, change.document)
    return sheet.document, name


def _without_line(sheet: Sheet, key: str) -> tuple[Document, str]:
    line = unread_line(sheet, key)
    try:
        return keep_as_note(sheet, key).document, line
    except EditError:  # the notes are full, and the table quotes the line
        return discard_unread(sheet, key).document, line


def mark_as_note(found: Entrant, key: str) -> None:
    """The organiser rules that a line or a name is no purchase. The table keeps a record of that."""
    if (sheet := Row.of(found).sheet) is None:
        raise EditError("That list could not be read.")
    document, words = (_without_name if _unknown_name(sheet, key) else _without_line)(sheet, key)
    found.notes = [*found.notes, f"the organiser marked '{words}' as only a note"]
    found.document = checked_json(document)
    # Its printed sheet shows the old verdict.
    found.pdf, found.paper = None, ""
    found.save()


def _as_text(text: str) -> str:
    return f"'{text}" if text.lstrip().startswith(_FORMULA_SIGNS) else text


def table_as_csv(rows: Iterable[Row]) -> str:
    """With a byte order mark, without which Excel misreads accents."""
    rows, output = list(rows), io.StringIO()
    currencies = list(dict.fromkeys(key for row in rows if row.sheet for key in row.sheet.cost))
    writer = csv.writer(output)
    figures = [*(key.capitalize() for key in currencies), *(f"Stated {key}" for key in currencies)]
    writer.writerow(["File", "Warband", "List", "Verdict", *figures, "Models", "Problems", "Notes"])
    for row in rows:
        sheet, stated = row.sheet, row.entrant.stated_cost
        names = [row.entrant.source, sheet.name if sheet else "", sheet.catalogue.list.name if sheet else ""]
        costs = [
            cost.get(key, 0) if cost is not None else ""
            for cost in (sheet.cost if sheet else None, stated)
            for key in currencies
        ]
        remarks = [" ".join(row.problems), "; ".join(row.entrant.notes)]
        count = sheet.model_count if sheet else ""
        writer.writerow([*map(_as_text, names), row.verdict, *costs, count, *map(_as_text, remarks)])
    return "\ufeff" + output.getvalue()
