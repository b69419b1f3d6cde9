"""The editions and lists that a draft may be for, going by the names in it."""

from collections.abc import Mapping

from armoury.catalogue import Catalogue, catalogue_of
from armoury.edition import Edition, by_any_name
from armoury.names import did_you_mean, fold
from armoury.registry import PackRegistry
from armoury.schema.base import Named
from armoury.schema.lists import FactionList
from importers.draft import Draft, edition_at
from importers.matching.vocabulary import vocabulary_of
from importers.parsing.lookup import look_up
from rosters.formats.decode import UnreadableError


def candidate_lists(draft: Draft, registry: PackRegistry) -> list[Catalogue]:
    """The lists that know the most of the draft's entries."""
    editions = _editions(draft, registry)
    named = [(edition, _lists(draft, edition)) for edition in editions]
    if draft.variant:  # an edition that has the variant comes before one that has only its faction
        named = [(edition, lists) for edition, lists in named if lists and len(lists) == 1] or named
    pairs = [(edition, found) for edition, lists in named for found in lists or ()]
    is_named = bool(pairs and (draft.faction or draft.variant))
    pairs = pairs or [(edition, found) for edition in editions for found in edition.lists.values()]
    entries = {tuple(model.entry) for model in draft.models}
    scores = {}
    for catalogue in (catalogue_of(edition, found.key) for edition, found in pairs):
        vocabulary = vocabulary_of(catalogue)
        # One that a discovery gives is in no list yet, and must not count against the edition that has it.
        held = {*catalogue.entries, *(entry.key for entry in catalogue.edition.discovered_entries)}
        meanings = [m for m in map(vocabulary.entry, entries) if m and m.entry and m.entry.key in held]
        scores[catalogue] = len(meanings), -sum(meaning.is_guess for meaning in meanings)
    most = max(known for known, _ in scores.values())
    if not is_named and not most:
        known = [entry.name for entry in editions[0].entries.values()]
        hint = did_you_mean(draft.models[0].entry[0][:80], known) if draft.models else ""
        raise UnreadableError(
            f"this {draft.source} names no faction or model of {editions[0].ruleset.game}{hint}"
        )
    # Editions differ in their aliases, so a guess counts against a list only within its own.
    best = {edition: max(s for c, s in scores.items() if c.edition is edition) for edition, _ in pairs}
    return [each for each, score in scores.items() if score == best[each.edition] and score[0] == most]


def _editions(draft: Draft, registry: PackRegistry) -> list[Edition]:
    """House rules are never guessed, and another game only from the name of one of its factions."""
    if draft.edition:
        return [edition_at(draft.edition, registry)]
    named = {fold(name) for name in draft.faction}
    paths = [path for path, _ in registry.editions(registry.rulesets_of()) if "@" not in path]
    paths += [
        "+".join(filter(None, [pack.extends, pack.ref]))
        for pack in registry.headers.values()
        if (pack.is_army or not pack.extends) and named.intersection(map(fold, pack.factions))
    ]
    return [edition_at(path, registry) for path in dict.fromkeys(paths)]


def _lists(draft: Draft, edition: Edition) -> list[FactionList] | None:
    """Those that the draft's faction and variant leave open, or None if the edition lacks what it names."""
    variants = by_any_name(found for found in edition.lists.values() if found.is_variant)
    if variant := look_up(draft.variant or (), variants):
        return [variant]
    named = look_up(draft.faction, edition.lists_by_any_name | by_any_name(edition.factions.values()))
    if draft.faction and named is None:
        return None
    if named and named.is_variant:
        return [named]
    lists = [found for found in edition.lists.values() if named is None or found.faction == named.name]
    return [found for found in lists if not found.is_variant] if draft.variant == [] else lists


def with_other_names(draft: Draft, registry: PackRegistry) -> Draft:
    """Adds what each edition calls a thing, so that one alias does not decide between them."""

    def widened(names: list[str], indexes: list[Mapping[str, Named]]) -> list[str]:
        found = [thing.name for index in indexes if (thing := look_up(names, index))]
        return list(dict.fromkeys([*names, *found]))

    editions = [registry.edition(ruleset.key) for ruleset in registry.rulesets_of()]
    entries: list[Mapping[str, Named]] = [edition.entries_by_any_name for edition in editions]
    items: list[Mapping[str, Named]] = [edition.items_by_any_name for edition in editions]
    draft = draft.model_copy(deep=True)
    for model in draft.models:
        model.entry = widened(model.entry, entries)
    for item in draft.all_kit:
        item.names = widened(item.names, items)
    return draft
