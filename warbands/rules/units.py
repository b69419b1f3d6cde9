"""Units of several models: upgrade sections that replace their kit, and joining them to each other."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from armoury.catalogue import Catalogue, Offer
from armoury.names import joined
from armoury.schema.lists import Entry, Item, Section
from armoury.schema.size_limits import MOST_MODELS_IN_A_UNIT
from warbands.rules.characteristics import size_of

# Sections for all models multiply each other's kit, which a faulty pack could do without end.
_MOST_PIECES = 2000
# Its place among the purchases, what was bought, and from where.
_Purchase = tuple[int, Offer, Section]


@dataclass(eq=False)
class _Held:
    item: Item
    # The section that gave it, which cannot replace it again.
    source: Section | None
    # Which of the unit's models has it.
    bearer: int
    # The piece that it came with, and goes with.
    holder: "_Held | None" = None
    # The upgrades that are attached to it, each only once, with their sections.
    bears: dict[Offer, Section] = field(default_factory=dict)


@dataclass(frozen=True)
class Outfit:
    kit: list[str]
    # By place among the purchases, what an upgrade found nothing to replace.
    lacking: dict[int, str]


def models_in(catalogue: Catalogue, entry: Entry) -> int:
    rules = catalogue.edition.ruleset.units
    return min(max(1, size_of(entry.profile.get(rules.size, ""))), MOST_MODELS_IN_A_UNIT) if rules else 1


def section_of(entry: Entry, offer: Offer) -> Section | None:
    return entry.sections_by_name.get(offer.line.section) if offer.line.entry == entry.name else None


class _Kit:
    def __init__(self, catalogue: Catalogue, entry: Entry) -> None:
        self.items, self.models = catalogue.edition.items, models_in(catalogue, entry)
        self.held: list[_Held] = []
        # The purchases so far, by section, kit that they took, and model.
        self.picks = Counter[tuple[str, str, int]]()

    def give(
        self, names: Sequence[str], source: Section | None = None, times: int = 1, to: Sequence[int] = ()
    ) -> None:
        """The copies of each item are dealt in turn to these models, or else to all."""
        bearers, dealt = to or range(self.models), Counter[str]()
        for name in (name for _ in range(times) for name in names):
            if len(self.held) >= _MOST_PIECES:
                return
            self.held.append(piece := _Held(self.items[name], source, bearers[dealt[name] % len(bearers)]))
            self.held += [
                _Held(self.items[part], source, piece.bearer, piece) for part in piece.item.includes
            ]
            dealt[name] += 1

    def apply(self, offer: Offer, section: Section) -> bool:
        wanted = Counter(section.replaces or section.needs)
        pools = [(self._free(title, offer, section), count) for title, count in wanted.items()]
        times = min((len(pool) // count for pool, count in pools), default=self.models)
        if not (section.for_all and (section.replaces or section.per_piece)):
            times = min(times, self.models if section.for_all else 1)
        if not times:
            return False
        taken = [pool[: count * times] for pool, count in pools]
        found = {each for pieces in taken for each in pieces}
        if section.replaces:
            self.held = [each for each in self.held if each not in found and each.holder not in found]
        for each in found:
            each.bears[offer] = section
        self.picks.update((section.name, pieces[0].item.title, pieces[0].bearer) for pieces in taken)
        bearers = list(dict.fromkeys(each.bearer for each in taken[0])) if taken else self._next(section)
        self.give(_given_by(offer), section, times, bearers)
        return True

    def lack(self, section: Section) -> str:
        """What a purchase that cannot be made would need."""
        wanted = section.replaces or section.needs
        left = Counter(each.item.title for each in self.held if each.source is not section)
        if not Counter(wanted) <= left:
            return _counted(wanted)
        return f"{_counted(wanted)} on another model" if section.per_model else f"another {_counted(wanted)}"

    def _free(self, title: str, offer: Offer, section: Section) -> list[_Held]:
        """Those of the model that has most come first, which leaves as many models as can be with one."""

        def has_room(piece: _Held) -> bool:
            on_model = self.picks[section.name, title, piece.bearer]
            on_piece = sum(each is section for each in piece.bears.values())
            limits = ((on_model, section.per_model), (on_piece, section.per_piece))
            return offer not in piece.bears and all(most is None or used < most for used, most in limits)

        pool = [each for each in self.held if each.item.title == title and each.source is not section]
        pool = list(filter(has_room, pool))
        copies = Counter(each.bearer for each in pool)
        return sorted(pool, key=lambda each: (len(each.bears), -copies[each.bearer], each.bearer))

    def _next(self, section: Section) -> list[int]:
        """Who gets an upgrade that asks for no kit: every model, or the one that has least of its kind."""
        given = Counter(each.bearer for each in self.held if each.source is section)
        return [] if section.for_all else [min(range(self.models), key=lambda model: given[model])]


def _given_by(offer: Offer) -> tuple[str, ...]:
    return (*offer.line.gives, *offer.item.includes)


def outfit_of(catalogue: Catalogue, entry: Entry, offers: Sequence[Offer]) -> Outfit:
    """The order of buying never matters: the purchases are put in an order in which they can be made."""
    items, order = catalogue.edition.items, list(entry.sections_by_name)

    def rank(purchase: _Purchase) -> tuple[bool, bool, int, str]:
        _, offer, section = purchase
        # What one model swaps is gone before the rest all swap theirs, and an attachment needs what is left.
        return bool(section.needs), section.for_all, order.index(section.name), offer.key

    def gives_back(purchase: _Purchase) -> bool:
        return any(items[name].title in purchase[2].replaces for name in _given_by(purchase[1]))

    found = [
        (place, each, section) for place, each in enumerate(offers) if (section := section_of(entry, each))
    ]
    plain = sorted(found, key=rank)
    # A swap that returns one of its pieces goes before others take that piece, unless it starves them.
    eager = sorted(plain, key=lambda purchase: not gives_back(purchase))
    outfit = _outfit(catalogue, entry, offers, eager)
    if outfit.lacking and eager != plain:
        return min(outfit, _outfit(catalogue, entry, offers, plain), key=lambda each: len(each.lacking))
    return outfit


def _outfit(catalogue: Catalogue, entry: Entry, offers: Sequence[Offer], order: list[_Purchase]) -> Outfit:
    """An upgrade may replace what another gives, so each is applied as soon as it can be."""
    kit, waiting = _Kit(catalogue, entry), list(order)
    replaced = {name for offer in offers for name in offer.line.replaces}
    kit.give([name for name in entry.kit if name not in replaced])
    kit.give([name for offer in offers if not section_of(entry, offer) for name in _given_by(offer)])
    while done := next((each for each in waiting if kit.apply(each[1], each[2])), None):
        waiting.remove(done)
    lacking = {place: kit.lack(section) for place, _, section in waiting}
    return Outfit([each.item.name for each in kit.held], lacking)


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
