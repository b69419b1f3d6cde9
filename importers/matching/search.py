"""Finding the edition and the list that a draft fits best."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from armoury.catalogue import Catalogue, catalogue_of
from armoury.edition import Edition, by_any_name, option_trait
from armoury.names import did_you_mean, fold, joined
from armoury.registry import PackRegistry
from armoury.schema.base import Cost, Named
from armoury.schema.lists import FactionList
from importers.draft import Draft, amounts_in, edition_at, quotable
from importers.matching.campaign import has_campaign
from importers.matching.missed_purchases import is_total_too_high, lines_with_purchases
from importers.matching.resolver import DraftResolver
from importers.matching.result import ImportMatch, in_stated_currencies, is_same
from importers.matching.vocabulary import vocabulary_of
from importers.parsing.lookup import look_up
from rosters.formats.decode import UnreadableError
from rosters.formats.roster_import import Imported, Note, import_roster
from warbands.document import MAX_UNREAD
from warbands.rules import Sheet, costs, evaluate
from warbands.rules.perks import force_size

# Pricing every list that has the same entries is the slow part. A large warband tries fewer.
_MOST_MODELS_TRIED = 1500


def best_match(draft: Draft, registry: PackRegistry) -> ImportMatch:
    if draft.lists_fixed_kit:
        draft = _with_other_names(
            draft, [registry.edition(ruleset.key) for ruleset in registry.rulesets_of()]
        )
    candidates = _candidates(draft, registry)
    default = registry.rulesets[0].key

    def plainness(catalogue: Catalogue) -> tuple[Any, ...]:
        edition = catalogue.edition
        return (edition.key == default) == draft.is_dated, len(edition.layers), catalogue.list.is_variant

    candidates.sort(key=plainness)
    matches = []
    for catalogue in candidates[: max(2, _MOST_MODELS_TRIED // max(1, sum(m.count for m in draft.models)))]:
        matches.append(_match_to(draft, catalogue, registry))
        # Nothing can beat a perfect fit, and the rest are tried only to see whether it is the only one.
        if not any(matches[-1].faults) and (draft.variant is not None or not catalogue.list.is_variant):
            break
    best = min(matches, key=lambda match: _rank(match, draft))
    others = [match for match in matches if match is not best]
    if missed_lines := _missed_lines(best, draft)[: max(0, MAX_UNREAD - len(draft.unread))]:
        draft = draft.model_copy(update={"unread": [*draft.unread, *missed_lines]})
        best = replace(_match_to(draft, candidates[matches.index(best)], registry), missed_lines=missed_lines)
    return _explained(best, others, draft)


def _missed_lines(match: ImportMatch, draft: Draft) -> list[str]:
    catalogue = match.sheet.catalogue
    lines = [quotable(line) for line in lines_with_purchases(draft, match.sheet, match.imported.lines)]
    if not draft.lists_fixed_kit and (last := len(draft.models) - 1) in match.mispriced:
        # Firestep's own text gives a price before the kit, so a line that lost its end costs too little.
        ours, theirs = match.prices[last]
        if theirs and draft.models[last].typed_line and any(theirs[key] > ours.get(key, 0) for key in theirs):
            lines.append(draft.models[last].typed_line)
    has_other_cause = (
        lines or draft.unread or draft.noted or any(not each.assumed for each in match.unmatched)
    )
    mispricing = {
        currency: sum(
            theirs[currency] - ours.get(currency, 0)
            for ours, theirs in match.prices.values()
            if theirs and currency in theirs
        )
        for currency in match.stated or ()
    }
    if (
        match.stated
        and not has_other_cause
        and is_total_too_high(draft, match.sheet, match.stated, mispricing)
    ):
        lines.append(f"Total: {catalogue.edition.price_text(match.stated)}")
    is_faction = look_up(draft.faction, catalogue.edition.lists_by_any_name) is catalogue.faction
    if draft.is_list_typed and draft.variant is None and is_faction and catalogue.list.is_variant:
        lines.append(f"{catalogue.faction.name} (read as its variant {catalogue.list.name})")
    return [line for line in dict.fromkeys(lines) if line not in (*draft.unread, *draft.noted)]


def _with_other_names(draft: Draft, editions: list[Edition]) -> Draft:
    """Adds what each edition calls a thing, so that one alias does not decide between them."""

    def widened(names: list[str], indexes: list[Mapping[str, Named]]) -> list[str]:
        found = [thing.name for index in indexes if (thing := look_up(names, index))]
        return list(dict.fromkeys([*names, *found]))

    entries: list[Mapping[str, Named]] = [edition.entries_by_any_name for edition in editions]
    items: list[Mapping[str, Named]] = [edition.items_by_any_name for edition in editions]
    draft = draft.model_copy(deep=True)
    for model in draft.models:
        model.entry = widened(model.entry, entries)
    for item in (*draft.arsenal, *(item for model in draft.models for item in model.kit)):
        item.names = widened(item.names, items)
    return draft


def _rank(match: ImportMatch, draft: Draft) -> tuple[int, ...]:
    """Lower is better. A broken rule is taken as the player's mistake, and not as a sign of other rules."""
    catalogue, (unmatched, mispriced, _) = match.sheet.catalogue, match.faults
    edition = catalogue.edition
    strangers = sum(
        p.code in ("not-in-list", "banned", "retired") or "cannot recruit" in p.message
        for p in match.sheet.problems
    )
    has_no_campaign = edition.campaign is None and has_campaign(draft, catalogue)
    is_usual = edition.packs[0].default != draft.is_dated and not edition.layers
    return unmatched + has_no_campaign, mispriced, not is_usual and bool(strangers), strangers, not is_usual


def _editions(draft: Draft, registry: PackRegistry) -> list[Edition]:
    """House rules are never guessed, and another game only from the name of one of its factions."""
    named = {fold(name) for name in draft.faction}
    paths = [path for path, _ in registry.editions(registry.rulesets_of()) if "@" not in path]
    paths += [
        "+".join(filter(None, [pack.extends, pack.ref]))
        for pack in registry.headers.values()
        if (pack.is_army or not pack.extends) and named.intersection(map(fold, pack.factions))
    ]
    return [
        edition_at(path, registry) for path in ([draft.edition] if draft.edition else dict.fromkeys(paths))
    ]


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


def _candidates(draft: Draft, registry: PackRegistry) -> list[Catalogue]:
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
    return [
        catalogue
        for catalogue, score in scores.items()
        if score == best[catalogue.edition] and score[0] == most
    ]


def _match_to(draft: Draft, catalogue: Catalogue, registry: PackRegistry) -> ImportMatch:
    resolver = DraftResolver(draft, catalogue)
    roster, to_confirm = resolver.roster(), set()

    def sheet_of(fields: dict[str, Any]) -> tuple[Imported, Sheet]:
        imported = import_roster(fields, registry)
        return imported, evaluate(imported.catalogue, imported.document)

    if "campaign" in roster:
        roster["budget"].pop(catalogue.edition.ruleset.currencies[0].key, None)
    imported, sheet = sheet_of(roster)
    if "campaign" in roster and _complete_campaign(draft, roster, sheet, resolver):
        to_confirm.add("game")
        imported, sheet = sheet_of(roster)
    for problem in sheet.problems if draft.lists_fixed_kit else ():
        if (
            problem.code == "option"
            and problem.unfinished
            and (option := catalogue.options[problem.subject]).choices
        ):
            tried = {
                c: sheet_of(roster | {"options": [*roster["options"], option_trait(option.name, c)]})
                for c in option.choices
            }
            fewest = min(len(each.problems) for _, each in tried.values())
            if len(best := [c for c, (_, each) in tried.items() if len(each.problems) == fewest]) == 1:
                resolver.log.guessed(
                    f"the file has no {option.name}, and its models' kit points to {best[0]}"
                )
                imported, sheet = tried[best[0]]

    # Unmatched models come last, and have no line in a roster file's report.
    lines = dict(
        zip(
            (m.id for m in sheet.models),
            (i for i in resolver.order for _ in range(draft.models[i].count)),
            strict=True,
        )
    )
    prices: dict[int, tuple[Cost, Cost | None]] = {}
    for index in resolver.order:
        models, stated = (
            [model for model in sheet.models if lines[model.id] == index],
            draft.models[index].cost,
        )
        ours, theirs = costs.total(model.cost for model in models), None
        if stated is not None:
            theirs = amounts_in(catalogue.edition, stated)
            theirs = (
                ours
                if is_same(models[0].cost, theirs)
                or (draft.may_price_without_kit and is_same(models[0].entry.cost, theirs))
                or (
                    is_same(in_stated_currencies(ours, theirs), theirs)
                    and len(theirs) == 1
                    and any(theirs.values())
                )
                else theirs
            )
        prices[index] = (ours, theirs)
    total = None if draft.total is None else amounts_in(catalogue.edition, draft.total)
    return ImportMatch(
        replace(imported, lines=lines, notes=resolver.log.notes),
        sheet,
        resolver.log.unmatched,
        prices,
        total,
        to_confirm,
    )


def _complete_campaign(draft: Draft, roster: dict[str, Any], sheet: Sheet, resolver: DraftResolver) -> bool:
    """Fill in what the format has no place for, and say whether anything was."""
    rules, stated = sheet.catalogue.edition.campaign, draft.campaign
    assert rules
    is_changed = False
    if stated is None or stated.discoveries is None or not stated.has_every_discovery:
        origins = {problem.subject for problem in sheet.problems if problem.code in ("locked", "forbidden")}
        offers = [sheet.catalogue.offer(key) for key in origins if key in sheet.catalogue.offers]
        names = {
            o.item.name for o in offers if o.is_glory_item or rules.figures.not_for_sale.matches(o.labels)
        }
        for line in (*roster["arsenal"], *(kit for model in roster["models"] for kit in model["kit"])):
            line["found"] = line.get("found") or line["name"] in names
        if is_changed := bool(names):
            resolver.log.guessed(
                f"the file lacks discoveries, so it is taken that {joined(sorted(names))} came from one",
            )
    if stated is None or stated.game is None:
        main = sheet.catalogue.edition.ruleset.currencies[0].key
        shortfall = sheet.cost[main] - sheet.budget[main] + rules.threshold(1).value
        has_played = sheet.finds or any(m.model.career or m.entry.max == 0 for m in sheet.models)
        fitting = (
            game
            for game in range(2 if has_played else 1, rules.games)
            if rules.threshold(game).value >= shortfall
            and rules.threshold(game).field_strength >= force_size(sheet)
        )
        roster["campaign"]["game"] = game = next(fitting, rules.games)
        resolver.log.guessed(
            f"the file has no game number, and game {game} is the first that this Force fits"
        )
        return True
    return is_changed


def _explained(best: ImportMatch, others: list[ImportMatch], draft: Draft) -> ImportMatch:
    catalogue, edition = best.sheet.catalogue, best.sheet.catalogue.edition
    rivals = [match.sheet.catalogue for match in others if _rank(match, draft)[:4] == _rank(best, draft)[:4]]
    is_unpriced = draft.total is None and all(model.cost is None for model in draft.models)
    notes = [Note("unread", remark) for remark in draft.remarks]
    stated, own = [*(draft.variant or ()), *draft.faction], catalogue.list
    named = look_up(stated, by_any_name([own, catalogue.faction]))
    unstated = ["edition"] * (not draft.edition)
    if named is None or (own.is_variant and named is not own):
        unstated.append("list")
    if draft.variant and look_up(draft.variant, edition.lists_by_any_name) is None:
        notes.append(Note("unmatched", f"{edition.name} has no variant named '{draft.variant[0]}'"))
        best.to_confirm.add("list")
    elif draft.faction and look_up(stated, edition.lists_by_any_name) is None:
        notes.append(Note("unmatched", f"{edition.name} has no faction named '{draft.faction[0]}'"))
    if any("@" in ref and ref not in edition.path.split("+") for ref in draft.edition.split("+")):
        text = f"this server lacks the version of a pack that the file names; it was read as {edition.name}"
        notes.append(Note("guess", text))
        best.to_confirm.add("edition")
    if unstated:
        interpretation = f"{catalogue.list.name}, {edition.name}"
        text = f"the file does not state its {joined(unstated)}; it was read as {interpretation}"
        notes.append(Note("inferred", text))
    if "list" in unstated and any(each.list.name != catalogue.list.name for each in rivals):
        best.to_confirm.add("list")
    if "edition" in unstated and (
        is_unpriced or best.faults[1] or any(each.edition is not edition for each in rivals)
    ):
        best.to_confirm.add("edition")

    price = edition.price_text
    for index in best.mispriced:
        ours, theirs = best.prices[index]
        who = draft.models[index].name or draft.models[index].entry[0]
        notes.append(
            Note("price", f"{who} costs {price(ours)}, and the file says {price(theirs or {})}", index)
        )
    if best.has_other_total:
        notes.append(
            Note(
                "price",
                f"the warband costs {price(best.sheet.cost)}, and the file says {price(best.stated or {})}",
            )
        )
    notes += [*(each.note for each in best.unmatched), *best.imported.notes]
    return replace(best, imported=replace(best.imported, notes=list(dict.fromkeys(notes))))
