"""Units of several models: upgrade sections that replace their kit, and joining them to each other."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from armoury.catalogue import Catalogue, Offer
from armoury.names import joined
from armoury.schema.lists import Entry, Section
from warbands.rules.characteristics import size_of


@dataclass(eq=False)
class _Held:
    name: str
    # The piece that it came with, and goes with.
    holder: "_Held | None" = None


@dataclass(frozen=True)
class Outfit:
    kit: list[str]
    # By place among the purchases, what an upgrade found nothing to replace.
    lacking: dict[int, str]


def models_in(catalogue: Catalogue, entry: Entry) -> int:
    rules = catalogue.edition.ruleset.units
    return max(1, size_of(entry.profile.get(rules.size, ""))) if rules else 1


def section_of(entry: Entry, offer: Offer) -> Section | None:
    return entry.sections_by_name.get(offer.line.section) if offer.line.entry == entry.name else None


def outfit_of(catalogue: Catalogue, entry: Entry, offers: Sequence[Offer]) -> Outfit:
    """An upgrade may replace what another gives, so each is applied as soon as it can be."""
    items, held = catalogue.edition.items, list[_Held]()

    def give(names: Sequence[str]) -> None:
        for name in names:
            held.append(piece := _Held(name))
            held.extend(_Held(part, piece) for part in items[name].includes)

    def take(titles: Sequence[str], *, keeps: bool) -> bool:
        found: list[_Held] = []
        for title in titles:
            found += [each for each in held if items[each.name].title == title and each not in found][:1]
        if len(found) == len(titles) and not keeps:
            held[:] = [each for each in held if each not in found and each.holder not in found]
        return len(found) == len(titles)

    def apply(offer: Offer, section: Section) -> bool:
        times = 0
        while times < (models_in(catalogue, entry) if section.for_all else 1) or (
            section.for_all and section.replaces
        ):
            if not take(section.replaces or section.needs, keeps=not section.replaces):
                break
            times += 1
        give(offer.line.gives * times)
        return times > 0

    give(entry.kit)
    order = list(entry.sections_by_name)
    waiting = [
        (place, offer, section) for place, offer in enumerate(offers) if (section := section_of(entry, offer))
    ]
    # What one model swaps is gone before the rest all swap theirs.
    waiting.sort(key=lambda each: (each[2].for_all, order.index(each[2].name), each[1].key))
    while done := next((each for each in waiting if apply(each[1], each[2])), None):
        waiting.remove(done)
    lacking = {place: _counted(section.replaces or section.needs) for place, _, section in waiting}
    return Outfit([each.name for each in held], lacking)


def _counted(names: Sequence[str]) -> str:
    return joined(name if count == 1 else f"{count} × {name}" for name, count in Counter(names).items())


def excesses(entry: Entry, offers: Sequence[Offer]) -> Iterator[tuple[Section, list[int], str]]:
    """Each section that is overdrawn, with the places of its purchases and what it allows."""
    for section in entry.sections:
        places = [place for place, offer in enumerate(offers) if section_of(entry, offer) is section]
        if section.picks is not None and len(places) > section.picks:
            yield section, places, f"{section.picks} {'pick' if section.picks == 1 else 'picks'}"
            continue
        for key, count in Counter(offers[place].key for place in places).items():
            if section.each is not None and count > section.each:
                yield (
                    section,
                    [place for place in places if offers[place].key == key],
                    f"{section.each} of each",
                )
