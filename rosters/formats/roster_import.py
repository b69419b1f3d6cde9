"""Reading a roster file into a warband."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from armoury.catalogue import Catalogue, catalogue_of
from armoury.edition import Edition, by_any_name
from armoury.names import fold, slug
from armoury.registry import NotInstalledError, PackRegistry
from armoury.schema.base import Cost
from armoury.schema.lists import FactionList
from rosters.formats.campaign_import import campaign_notes, finish_campaign, open_campaign
from rosters.formats.decode import UnreadableError
from rosters.formats.event_fields import read_event, unusual_size
from rosters.formats.extra_fields import extra_fields
from rosters.formats.line_import import LineReader, amounts_of, unknown, within
from rosters.formats.roster_schema import BenchLine, RosterFile, parse_roster
from warbands.document import MAX_MODELS, MAX_UNREAD, Choice, Document, Model
from warbands.event_rules import with_event
from warbands.offers import settle_terms
from warbands.rules import Sheet, evaluate
from warbands.stacks import likeness, numbered


@dataclass(frozen=True)
class Note:
    """Something that the player should know about how a file was read."""

    code: str
    message: str
    # An index into the file's models.
    model: int | None = None


@dataclass(frozen=True)
class Imported:
    catalogue: Catalogue
    document: Document
    # For each model's id, its index in the file's `models`.
    lines: dict[int, int]
    notes: list[Note]

    @cached_property
    def sheet(self) -> Sheet:
        return evaluate(self.catalogue, self.document)


def import_roster(fields: Any, registry: PackRegistry) -> Imported:
    """Under the packs that it names. A file from elsewhere goes through an `Unpacker`, which heeds hashes."""
    roster = parse_roster(fields)
    try:
        edition = registry.edition(roster.ruleset, roster.layers)
        # A faction from an army book needs no naming of its layer.
        is_lacking = fold(roster.faction) not in edition.lists_by_any_name
        if is_lacking and (layer := registry.layer_with(edition.key, roster.faction)):
            edition = registry.edition(edition.key, [*edition.layers, layer.ref])
    except NotInstalledError as error:
        raise UnreadableError(str(error)) from None
    return read_under(roster, edition)


def read_under(roster: RosterFile, edition: Edition) -> Imported:
    catalogue = catalogue_of(edition, _list(edition, roster).key)
    if (total := sum(line.count for line in roster.model_lines)) > MAX_MODELS:
        raise UnreadableError(f"the warband has {total} models, over the limit of {MAX_MODELS}")
    if roster.bench and roster.campaign:
        raise UnreadableError("a campaign has no 'bench'; list those models under 'models', as 'benched'")
    if stray := sorted(roster.earlier_options.keys() - set(roster.options)):
        raise UnreadableError(f"'earlier_options' has '{stray[0]}', which is not among the 'options'")
    choices = [_choice(catalogue, text, roster.earlier_options.get(text)) for text in roster.options]
    choices += [Choice(option=option, value=value) for option, value in roster.unresolved.options]
    skipped, remarks = extra_fields(roster, edition)
    if len(unread := tuple(dict.fromkeys([*roster.unread, *skipped]))) > MAX_UNREAD:
        raise UnreadableError(f"more than {MAX_UNREAD} parts of this file could not be read")
    document = Document(
        ruleset=edition.key,
        layers=edition.layers,
        list=catalogue.list.key,
        name=roster.name,
        notes=roster.notes,
        player_name=roster.player_name,
        colour=roster.colour,
        banner=roster.banner,
        story=roster.story,
        budget=_budget(catalogue, roster),
        choices=tuple(choices),
        unread=unread,
    )
    catalogue, document = open_campaign(catalogue, document, roster)
    if roster.event:
        size = {} if document.campaign or roster.event.edition else unusual_size(catalogue, document.budget)
        event, unmatched = read_event(roster.event, edition, size)
        document, remarks = with_event(catalogue, document, event), remarks + unmatched

    reader, models = LineReader(catalogue, roster), list[Model]()
    lines: dict[int, int] = {}
    # The ids of the models that are to join the stack before them.
    fellows: set[int] = set()
    for index, line in enumerate(roster.model_lines):
        is_listed, benched = index < len(roster.models), line if isinstance(line, BenchLine) else None
        with within(f"model {index + 1}"):
            made = reader.models(line, is_listed=not benched.retired if benched else is_listed)
        lines |= {model.id: index for model in made if is_listed}
        fellows |= {model.id for model in made if line.stacked}
        place = _place_behind(models, benched.after if benched else None)
        models[place:place] = made
    with within("arsenal"):
        arsenal = tuple(reader.stored(line) for line in roster.arsenal)
    document = document.model_copy(update={"models": tuple(models), "arsenal": arsenal})
    document = finish_campaign(catalogue, settle_terms(catalogue, document, reader.pinned), roster, reader)
    stacked = _stacked(document.models, fellows, reader)
    document = document.model_copy(update={"models": stacked, "next_id": reader.new_id()})
    notes = [*campaign_notes(catalogue, document, roster), *remarks]
    return Imported(catalogue, document, lines, [Note("unread", text) for text in notes])


def _place_behind(models: list[Model], count: int | None) -> int:
    """The place behind so many models that are not benched, and behind any benched ones already there."""
    places = [place for place, model in enumerate(models) if not model.benched]
    if count is None or count >= len(places):
        return len(models)
    # A line with a count is one stack, which must stay together.
    stack = models[places[count]].stack
    return next(
        place for place in places if place == places[count] or (stack and models[place].stack == stack)
    )


def _stacked(models: Sequence[Model], fellows: Collection[int], reader: LineReader) -> tuple[Model, ...]:
    """A model that differs from the one before it in more than name and photo stays apart."""
    found: list[Model] = []
    for model in models:
        if found and model.id in fellows and likeness(model) == likeness(found[-1]):
            found[-1:] = numbered([found[-1], model], found[-1].stack or reader.new_id())
        else:
            found.append(model)
    return tuple(found)


def _list(edition: Edition, roster: RosterFile) -> FactionList:
    faction = (edition.lists_by_any_name | by_any_name(edition.factions.values())).get(fold(roster.faction))
    if faction is None:
        raise unknown("faction", roster.faction, edition, list(edition.factions))
    if not roster.variant or fold(roster.variant) == fold(roster.faction):
        return faction
    variant = edition.lists_by_any_name.get(fold(roster.variant))
    if variant is None:
        raise unknown("variant", roster.variant, edition, [found.name for found in edition.lists.values()])
    if variant.faction != faction.faction:
        raise UnreadableError(f"{variant.name} is a list of {variant.faction}, not of {faction.name}")
    return variant


def _budget(catalogue: Catalogue, roster: RosterFile) -> Cost:
    with within("budget"):
        stated = amounts_of(catalogue.edition, roster.budget)
    if roster.campaign is None:
        return catalogue.budget | stated
    main = catalogue.edition.ruleset.currencies[0].key
    return {currency: amount for currency, amount in stated.items() if currency != main}


def _choice(catalogue: Catalogue, text: str, earlier: str | None) -> Choice:
    edition = catalogue.edition
    kind, colon, value = (part.strip() for part in text.partition(":"))
    if not colon:
        raise UnreadableError(f"option '{text}' should read \"Kind: Choice\"")
    options = [option for found in (catalogue.list, *edition.lists.values()) for option in found.options]
    option = by_any_name(options).get(fold(kind))
    if option is None:
        raise unknown("option", kind, edition, [option.name for option in options])
    if option.borrows:
        earlier = earlier and _item_key(edition, earlier)
        return Choice(option=option.key, value=_item_key(edition, value), earlier=earlier)
    for choice in option.choices:
        if fold(choice) == fold(value):
            return Choice(option=option.key, value=slug(choice))
    raise unknown(option.name, value, edition, list(option.choices))


def _item_key(edition: Edition, name: str) -> str:
    if item := edition.items_by_any_name.get(fold(name)):
        return item.key
    raise unknown("item", name, edition, list(edition.items))
