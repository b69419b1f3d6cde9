"""Reading the lines of a roster file: models, their kit and their careers."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from itertools import count

from armoury.catalogue import Catalogue
from armoury.edition import Edition, by_any_name
from armoury.names import did_you_mean, fold, joined, slug
from armoury.schema.base import Cost
from armoury.schema.campaign import Injury, Skill
from rosters.formats.decode import UnreadableError
from rosters.formats.roster_schema import BenchLine, KitLine, MarkLine, ModelLine, RosterFile
from warbands.campaign_system import system_of
from warbands.document import (
    MAX_KIT,
    MAX_NAME,
    NO_CAREER,
    Career,
    Document,
    Events,
    Mark,
    Model,
    OwnedItem,
    Unfinished,
)
from warbands.offers import storage_offer


def unknown(kind: str, name: str, edition: Edition, known: list[str]) -> UnreadableError:
    return UnreadableError(f"no {kind} named '{name}' in {edition.name}{did_you_mean(name, known)}")


@contextmanager
def within(place: str) -> Iterator[None]:
    """Say where in the file an error is."""
    try:
        yield
    except UnreadableError as error:
        raise UnreadableError(f"{place}: {error}") from None


def amounts_of(edition: Edition, stated: Cost) -> Cost:
    currencies = [currency.key for currency in edition.ruleset.currencies]
    for name in stated:
        if fold(name) not in currencies:
            raise UnreadableError(f"no currency named '{name}'; {edition.name} has {joined(currencies)}")
    return {fold(name): amount for name, amount in stated.items()}


def usual_advancements(edition: Edition, xp: int, skills: tuple[Mark, ...]) -> int:
    """How many Advancement Rolls a model has made, where its line does not say."""
    rolled = sum(not mark.granted for mark in skills)
    return min(rolled, edition.campaign.advancements_at(xp)) if edition.campaign else 0


def _ids_in(unfinished: Unfinished) -> list[int]:
    events = unfinished.events or Events()
    subjects = [answer.asked.model or 0 for answer in unfinished.answers if answer.asked]
    return [*events.force, *events.out_of_action, *events.used_up, *events.struck_off, *subjects]


class LineReader:
    def __init__(self, catalogue: Catalogue, roster: RosterFile) -> None:
        self.catalogue = catalogue
        # A file with a ledger was kept by Firestep, and leaves nothing to be inferred.
        self._has_ledger = bool(roster.campaign and roster.campaign.ledger is not None)
        # For each copy's id: its offer if the file settles that, and its line.
        self.pinned: dict[int, str] = {}
        self.kit_lines: dict[int, KitLine] = {}
        # Only an unfinished sequence refers to ids, so any others are made afresh.
        unfinished = roster.campaign.unfinished if roster.campaign else None
        lines = roster.model_lines
        kit = [*(each for line in lines for each in line.kit), *roster.arsenal]
        parts: list[ModelLine | KitLine] = [*lines, *kit]
        self._given = {part.id for part in parts if part.id} if unfinished else set()
        # A recruit must not get the id of a dismissed model, and with it that model's rolls.
        mentioned = _ids_in(unfinished) if unfinished else []
        self._ids = count(max([0, *self._given, *mentioned]) + 1)

    def new_id(self, wanted: int | None = None) -> int:
        if wanted is not None and wanted in self._given:
            self._given.remove(wanted)
            return wanted
        return next(self._ids)

    def models(self, line: ModelLine, *, is_listed: bool = True) -> list[Model]:
        entry = self._entry(line) if is_listed else slug(line.entry) or "unknown"
        kit = [*line.kit, *(KitLine(name=key, retired=True) for key in line.unresolved)]
        if self.catalogue.edition.ruleset.levels:  # a skill is then an upgrade like any other
            kit += [
                KitLine(name=skill.name, found=skill.granted and self.catalogue.in_campaign)
                for skill in line.skills
            ]
            if self.catalogue.in_campaign and not self._has_ledger:
                system, names = system_of(self.catalogue.edition), [each.name for each in kit]
                implied = system.implied_upgrades(self.catalogue, names, promoted=line.promoted)
                kit += [KitLine(name=name) for name in implied]
                line = line.model_copy(update={"promoted": False})
            line = line.model_copy(update={"skills": []})
        if len(kit) > MAX_KIT:
            raise UnreadableError(f"'kit' has {len(kit)} items, over the limit of {MAX_KIT}")
        offers = [_offer(self.catalogue, each, self.catalogue.entry(entry)[0].name) for each in kit]
        # The format accepts either word under any rules.
        team, has_units = line.fireteam or line.joined, self.catalogue.edition.ruleset.units is not None
        career, stack = self._career(line), self.new_id() if line.count > 1 else None
        return [
            Model(
                id=self.new_id(line.id),
                entry=entry,
                name=line.name,
                notes=line.notes,
                photo=line.photo,
                benched=isinstance(line, BenchLine) or None,
                kit=tuple(self._copy(each, *offer) for each, offer in zip(kit, offers, strict=True)),
                fireteam=None if has_units else team,
                joined_unit=team if has_units else None,
                stack=stack,
                career=career,
                paid=None if line.paid is None else amounts_of(self.catalogue.edition, line.paid),
            )
            for _ in range(line.count)
        ]

    def stored(self, line: KitLine) -> OwnedItem:
        key, is_pinned = _offer(self.catalogue, line)
        return self._copy(line, key if is_pinned else storage_offer(self.catalogue, key), True)

    def _copy(self, line: KitLine, key: str, is_pinned: bool) -> OwnedItem:
        # What is found comes from no armoury, whichever others the list could borrow from.
        if line.found and not is_pinned:
            key, is_pinned = storage_offer(self.catalogue, key), True
        copy = OwnedItem(id=self.new_id(line.id), offer=key)
        self.kit_lines[copy.id] = line
        if is_pinned:
            self.pinned[copy.id] = key
        return copy

    def _entry(self, line: ModelLine) -> str:
        edition = self.catalogue.edition
        if entry := self.catalogue.entries_by_any_name.get(fold(line.entry)):
            return entry.key
        raise unknown("entry", line.entry, edition, [each.name for each in edition.entries.values()])

    def _career(self, line: ModelLine) -> Career | None:
        if not line.has_career:
            return None
        given = [("skill", mark) for mark in line.skills] + [("injury", mark) for mark in line.injuries]
        marks = [self._mark(kind, mark) for kind, mark in given]
        skills = tuple(mark for kind, mark in marks if kind == "skill")
        usual = usual_advancements(self.catalogue.edition, line.xp, skills)
        career = Career(
            benched=line.benched,
            promoted=line.promoted,
            xp=line.xp,
            scars=line.scars,
            advancements=usual if line.advancements is None else line.advancements,
            skills=skills,
            injuries=tuple(mark for kind, mark in marks if kind == "injury"),
            kept_on=line.kept_on,
            misses=line.misses,
        )
        return None if career == NO_CAREER else career

    def _mark(self, kind: str, line: MarkLine) -> tuple[str, Mark]:
        """A name is taken for what it is, whichever of the two lists it stands in."""
        edition, rules = self.catalogue.edition, self.catalogue.edition.campaign
        assert rules
        if line.retired:
            return _marked(kind, slug(line.name) or "unknown", line.note, line)
        tables: list[Skill | Injury] = [*rules.skills.values(), *rules.injuries.values()]
        known = by_any_name(tables)
        for name, _, note in (
            (line.name, "", ""),
            line.name.partition(":"),
            line.name.rstrip(")").partition("("),
        ):
            if found := known.get(fold(name)):
                kind = "skill" if isinstance(found, Skill) else "injury"
                return _marked(kind, found.key, line.note or note.strip()[:MAX_NAME], line)
        raise unknown(kind, line.name, edition, [table.name for table in tables])


def _marked(kind: str, key: str, note: str, line: MarkLine) -> tuple[str, Mark]:
    return kind, Mark(
        key=key, note=note, healed=line.healed, granted=(line.granted and kind == "skill") or None
    )


def _offer(catalogue: Catalogue, kit: KitLine, entry: str = "") -> tuple[str, bool]:
    """A copy's offer, and whether the file settles which offer of the item it is."""
    edition = catalogue.edition
    if kit.retired:
        return slug(kit.name) or "unknown", False
    item = edition.items_by_any_name.get(fold(kit.name))
    if item is None:
        raise unknown("item", kit.name, edition, list(edition.items))
    if fold(item.name) != fold(kit.name):  # what this list calls one of its own lines outranks an alias
        own = (
            each.item for each in catalogue.offers.values() if fold(kit.name) in map(fold, each.line.aliases)
        )
        item = next(own, item)
    offers = [each for each in catalogue.offers_by_item.get(item.key, ()) if each.line.entry in ("", entry)]
    if not kit.origin:
        named = [offer for offer in offers if fold(kit.name) in map(fold, offer.line.aliases)]
        return (named[0].key, True) if named else (item.key, False)

    # An upgrade of another entry is from that entry and its section, which together make the offer's key.
    if (moved := catalogue.offers.get(f"{item.key}@{slug(kit.origin)}")) and moved.line.entry:
        return moved.key, True

    origin = fold(kit.origin)
    armoury = edition.lists_by_any_name.get(origin)
    is_home = origin == "armoury" or (armoury is not None and armoury.faction == catalogue.list.faction)
    matching = [
        offer for offer in offers if offer.origin and origin in (fold(offer.origin), fold(offer.origin) + "s")
    ]
    matching += [offer for offer in offers if armoury and offer.lender == armoury.faction]
    matching += [offer for offer in offers if is_home and not offer.origin]
    if matching:
        return matching[0].key, True
    if origin in ("upgrade", "upgrades") or is_home or not offers:
        return item.key, False
    if armoury:
        return f"{item.key}@{slug(armoury.faction)}", True
    origins = joined(dict.fromkeys(f"'{offer.origin or catalogue.list.faction}'" for offer in offers), "or")
    raise UnreadableError(f"{item.name} is not sold by '{kit.origin}'; its \"from\" can be {origins}")


def with_each_copy(document: Document, change: Callable[[OwnedItem], OwnedItem]) -> Document:
    """With this change made to all of its kit, carried or stored."""
    models = tuple(each.model_copy(update={"kit": tuple(map(change, each.kit))}) for each in document.models)
    return document.model_copy(update={"models": models, "arsenal": tuple(map(change, document.arsenal))})
