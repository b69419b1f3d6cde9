"""What a table says of the warband as a whole: its title, and labels such as "Faction" or "Budget"."""

from armoury.names import fold
from importers.draft import Draft
from importers.formats.tables.cells import Row, without_cents
from importers.formats.tables.headings import is_label
from importers.formats.text.typed import TextReader
from importers.parsing.labels import OF_WARBAND
from importers.parsing.name_index import NameIndex


def statements(row: Row) -> list[str]:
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


def read_surroundings(lines: list[str], known: NameIndex) -> Draft:
    """They are free text, and mean what they would above the first model of a typed list."""
    any_model = next(iter(known.editions[0].entries.values())).name
    draft = TextReader(known).read([*lines, "Troops", f"1x {any_model}"])
    return draft.model_copy(update={"models": draft.models[:-1]})
