"""The problems that a warband has only under the rules of its league or tournament."""

from collections.abc import Iterator

from armoury.schema.base import Cited
from warbands.document import Event
from warbands.rules.perks import force_size
from warbands.rules.sheet import Problem, Sheet


def check_event(sheet: Sheet) -> Iterator[Problem]:
    if (event := sheet.document.event) is None:
        return
    cited = Cited(book=event.name)
    yield from _edition(sheet, event, cited)
    yield from _size(sheet, event, cited)
    yield from _bans(sheet, frozenset(event.rules.banned), cited)


def _edition(sheet: Sheet, event: Event, cited: Cited) -> Iterator[Problem]:
    edition = sheet.catalogue.edition
    if {edition.key, *edition.layers} != set(event.rules.edition):
        message = f"The event is not played under {edition.name}"
        yield Problem("event-rules", message, cited, "Not the event’s rules")


def _size(sheet: Sheet, event: Event, cited: Cited) -> Iterator[Problem]:
    most, words = event.rules.most_models, sheet.catalogue.edition.ruleset.words
    if most is not None and (size := force_size(sheet)) > most:
        message = f"It fields {size} {words.models}, and the event allows {most}"
        yield Problem("event-size", message, cited, f"At most {most} {words.models}", excess=size - most)


def _bans(sheet: Sheet, banned: frozenset[str], cited: Cited) -> Iterator[Problem]:
    def problem(name: str, traits: frozenset[str], key: str) -> Problem:
        cause = "" if name in banned else f" ({min(banned & traits)})"
        return Problem("event-ban", f"The event bans {name}{cause}", cited, "Banned at this event", key)

    for model in sheet.force if banned else ():
        entry = model.entry
        # What kit confers is blamed on the kit, which can be taken off.
        traits = frozenset([entry.name, *entry.keywords, *entry.tags, *entry.counts_as])
        if banned & traits:
            yield problem(entry.name, traits, entry.key)._replace(model=model.id)
        for copy, piece in model.copies:
            if banned & piece.traits:
                found = problem(piece.name, piece.traits, piece.offer.key)
                yield found._replace(model=model.id, culprits=(copy.id,))
