"""Reading a roster file into a warband."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import count

from armoury.catalogue import Catalogue, catalogue_of
from armoury.edition import Edition, by_any_name
from armoury.names import did_you_mean, fold, joined, slug
from armoury.schema.base import Cost
from armoury.schema.lists import FactionList
from armoury.shelf import NotInstalledError, Shelf
from rosters.formats.decode import UnreadableError, decode_text, parse_json
from rosters.formats.roster_schema import Fields, KitLine, ModelLine, RosterFile, parse_roster
from warbands.document import MAX_KIT, MAX_MODELS, Choice, Copy, Document, Model
from warbands.terms import settle_terms


@dataclass(frozen=True)
class Imported:
    catalogue: Catalogue
    document: Document
    # For each model's id, its index in the file's `models`.
    lines: dict[int, int]
    notes: list[str]


def read_warband(data: bytes, shelf: Shelf) -> Imported:
    roster = parse_roster(parse_json(decode_text(data)))
    try:
        edition = shelf.edition(roster.ruleset, roster.layers)
    except NotInstalledError as error:
        raise UnreadableError(str(error)) from None
    catalogue = catalogue_of(edition, _list(edition, roster).key)
    if (total := sum(line.count for line in (*roster.models, *roster.unresolved.models))) > MAX_MODELS:
        raise UnreadableError(f"the warband has {total} models, over the limit of {MAX_MODELS}")

    ids, models = count(1), []
    lines: dict[int, int] = {}
    pinned: dict[int, str] = {}
    for index, line in enumerate([*roster.models, *roster.unresolved.models]):
        try:
            is_listed = index < len(roster.models)
            entry = _entry(catalogue, line) if is_listed else slug(line.entry) or "unknown"
            offers = _kit(catalogue, line)
        except UnreadableError as error:
            raise UnreadableError(f"model {index + 1}: {error}") from None
        stack = next(ids) if line.count > 1 else None
        for _ in range(line.count):
            model_id, kit = next(ids), tuple(Copy(id=next(ids), offer=key) for key, _ in offers)
            pinned |= {
                copy.id: copy.offer for copy, (_, is_pinned) in zip(kit, offers, strict=True) if is_pinned
            }
            lines |= {model_id: index} if is_listed else {}
            models.append(
                Model(
                    id=model_id,
                    entry=entry,
                    name=line.name,
                    notes=line.notes,
                    kit=kit,
                    fireteam=line.fireteam,
                    stack=stack,
                )
            )

    choices = [_choice(catalogue, text) for text in roster.options]
    choices += [Choice(option=option, value=value) for option, value in roster.unresolved.options]
    document = Document(
        ruleset=edition.key,
        layers=edition.layers,
        list=catalogue.list.key,
        name=roster.name,
        notes=roster.notes,
        budget=_budget(catalogue, roster.budget),
        choices=tuple(choices),
        models=tuple(models),
        next_id=next(ids),
    )
    return Imported(catalogue, settle_terms(catalogue, document, pinned), lines, list(_unread_fields(roster)))


def _unknown(kind: str, name: str, edition: Edition, known: list[str]) -> UnreadableError:
    return UnreadableError(f"no {kind} named '{name}' in {edition.name}{did_you_mean(name, known)}")


def _list(edition: Edition, roster: RosterFile) -> FactionList:
    faction = (edition.lists_by_any_name | by_any_name(edition.factions.values())).get(fold(roster.faction))
    if faction is None:
        raise _unknown("faction", roster.faction, edition, list(edition.factions))
    if not roster.variant or fold(roster.variant) == fold(roster.faction):
        return faction
    variant = edition.lists_by_any_name.get(fold(roster.variant))
    if variant is None:
        raise _unknown("variant", roster.variant, edition, [found.name for found in edition.lists.values()])
    if variant.faction != faction.faction:
        raise UnreadableError(f"{variant.name} is a list of {variant.faction}, not of {faction.name}")
    return variant


def _budget(catalogue: Catalogue, stated: Cost) -> Cost:
    budget = dict(catalogue.budget)
    for name, amount in stated.items():
        if fold(name) not in budget:
            raise UnreadableError(
                f"budget: no currency named '{name}'; {catalogue.edition.name} has {joined(budget)}"
            )
        budget[fold(name)] = amount
    return budget


def _entry(catalogue: Catalogue, line: ModelLine) -> str:
    entry = catalogue.entries_by_any_name.get(fold(line.entry))
    if entry is None:
        raise _unknown(
            "entry", line.entry, catalogue.edition, [e.name for e in catalogue.edition.entries.values()]
        )
    return entry.key


def _kit(catalogue: Catalogue, line: ModelLine) -> list[tuple[str, bool]]:
    """Each copy's offer, and whether the file settles which offer of the item it is."""
    offers = [_offer(catalogue, kit) for kit in line.kit] + [(key, False) for key in line.unresolved]
    if len(offers) > MAX_KIT:
        raise UnreadableError(f"'kit' has {len(offers)} items, over the limit of {MAX_KIT}")
    return offers


def _offer(catalogue: Catalogue, kit: KitLine) -> tuple[str, bool]:
    edition = catalogue.edition
    item = edition.items_by_any_name.get(fold(kit.name))
    if item is None:
        raise _unknown("item", kit.name, edition, list(edition.items))
    offers = catalogue.offers_by_item.get(item.key, ())
    if not kit.origin:
        named = [offer for offer in offers if fold(kit.name) in map(fold, offer.line.aliases)]
        return (named[0].key, True) if named else (item.key, False)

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


def _choice(catalogue: Catalogue, text: str) -> Choice:
    edition = catalogue.edition
    kind, colon, value = (part.strip() for part in text.partition(":"))
    if not colon:
        raise UnreadableError(f"option '{text}' should read \"Kind: Choice\"")
    options = [option for found in (catalogue.list, *edition.lists.values()) for option in found.options]
    option = by_any_name(options).get(fold(kind))
    if option is None:
        raise _unknown("option", kind, edition, [option.name for option in options])
    if option.borrows:
        if item := edition.items_by_any_name.get(fold(value)):
            return Choice(option=option.key, value=item.key)
        raise _unknown("item", value, edition, list(edition.items))
    for choice in option.choices:
        if fold(choice) == fold(value):
            return Choice(option=option.key, value=slug(choice))
    raise _unknown(option.name, value, edition, list(option.choices))


def _unread_fields(roster: RosterFile) -> Iterator[str]:
    places: list[tuple[str, Fields]] = [("", roster)]
    for index, line in enumerate(roster.models, start=1):
        places += [(f"model {index}: ", fields) for fields in (line, *line.kit)]
    for place, fields in places:
        for key in list(fields.model_extra or ())[:10]:
            if not key.startswith(("$", "_")):
                yield f"{place}the field '{key[:80]}' means nothing to Firestep and was left out"
