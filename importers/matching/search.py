"""Finding the edition and the list that a draft matches best."""

from dataclasses import replace
from typing import Any

from armoury.catalogue import Catalogue
from armoury.edition import Edition, by_any_name, option_trait
from armoury.names import joined
from armoury.registry import PackRegistry
from armoury.schema.base import Cost
from armoury.schema.lists import Option
from importers.draft import Draft, amounts_in
from importers.matching.campaign import has_campaign
from importers.matching.candidates import candidate_lists, with_other_names
from importers.matching.missed_purchases import find_missed_lines
from importers.matching.resolver import DraftResolver
from importers.matching.result import ImportMatch, MatchLog, in_stated_currencies, is_same
from importers.parsing.lookup import look_up
from rosters.formats.roster_import import Imported, Note, import_roster
from warbands.document import MAX_UNREAD
from warbands.rules import Problem, Sheet, SheetModel, costs

# Pricing every list that has the same entries is the slow part. A large warband tries fewer.
_MOST_MODELS_TRIED = 1500


def best_match(draft: Draft, registry: PackRegistry) -> ImportMatch:
    draft = with_other_names(draft, registry) if draft.is_foreign else draft
    candidates = candidate_lists(draft, registry)
    default = registry.rulesets[0].key

    def plainness(catalogue: Catalogue) -> tuple[Any, ...]:
        edition = catalogue.edition
        return (edition.key == default) == draft.is_dated, len(edition.layers), catalogue.list.is_variant

    candidates.sort(key=plainness)
    matches = []
    for catalogue in candidates[: max(2, _MOST_MODELS_TRIED // max(1, sum(m.count for m in draft.models)))]:
        matches.append(_match_to(draft, catalogue, registry))
        # Nothing can beat a perfect match, and the rest are tried only to see whether it is the only one.
        if not any(matches[-1].faults) and (draft.variant is not None or not catalogue.list.is_variant):
            break
    best = min(matches, key=lambda match: _rank(match, draft))
    others = [match for match in matches if match is not best]
    if missed_lines := find_missed_lines(draft, best)[: max(0, MAX_UNREAD - len(draft.unread))]:
        draft = draft.model_copy(update={"unread": [*draft.unread, *missed_lines]})
        best = replace(_match_to(draft, candidates[matches.index(best)], registry), missed_lines=missed_lines)
    return _explained(best, others, draft)


def _rank(match: ImportMatch, draft: Draft) -> tuple[int, ...]:
    """Lower is better. A broken rule is taken as the player's mistake, and not as a sign of other rules."""
    catalogue, (unmatched, mispriced, _) = match.sheet.catalogue, match.faults
    edition = catalogue.edition
    strangers = sum(_is_outside_list(problem, catalogue) for problem in match.sheet.problems)
    has_no_campaign = edition.campaign is None and has_campaign(draft, catalogue)
    is_usual = edition.packs[0].default != draft.is_dated and not edition.layers
    return unmatched + has_no_campaign, mispriced, not is_usual and bool(strangers), strangers, not is_usual


def _is_outside_list(problem: Problem, catalogue: Catalogue) -> bool:
    """Whether it is about something that this list cannot have at all."""
    if problem.code == "too-many" and problem.subject in catalogue.entries:
        return len(problem.culprits) == problem.excess  # Every one of them is too many.
    return problem.code in ("not-in-list", "banned", "retired")


def _match_to(draft: Draft, catalogue: Catalogue, registry: PackRegistry) -> ImportMatch:
    resolver, edition = DraftResolver(draft, catalogue), catalogue.edition
    roster, log, to_confirm = resolver.roster(), resolver.log, set()
    if "campaign" in roster:
        roster["budget"].pop(edition.ruleset.currencies[0].key, None)
    imported = import_roster(roster, registry)
    if "campaign" in roster and _complete_campaign(draft, roster, imported.sheet, log):
        to_confirm.add("game")
        imported = import_roster(roster, registry)
    for problem in imported.sheet.problems if draft.is_foreign else ():
        if problem.code == "option" and problem.unfinished:
            option = catalogue.options[problem.subject]
            imported = _with_likely_choice(roster, option, registry, log) or imported
    sheet = imported.sheet
    # Unmatched models come last, and have no line in a roster file's report.
    indexes = [index for index in resolver.order for _ in range(draft.models[index].count)]
    lines = dict(zip((model.id for model in sheet.models), indexes, strict=True))
    prices = {
        index: _prices(draft, index, [model for model in sheet.models if lines[model.id] == index], edition)
        for index in resolver.order
    }
    total = None if draft.total is None else amounts_in(edition, draft.total)
    imported = replace(imported, lines=lines, notes=log.notes)
    return ImportMatch(imported, sheet, log.unmatched, prices, total, to_confirm)


def _with_likely_choice(
    roster: dict[str, Any], option: Option, registry: PackRegistry, log: MatchLog
) -> Imported | None:
    """With the choice that breaks the fewest rules, if there is just one such."""
    tried = {}
    for choice in option.choices:
        options = [*roster["options"], option_trait(option.name, choice)]
        tried[choice] = import_roster(roster | {"options": options}, registry)
    fewest = min((len(each.sheet.problems) for each in tried.values()), default=0)
    best = [choice for choice, each in tried.items() if len(each.sheet.problems) == fewest]
    if len(best) != 1:
        return None
    log.guessed(f"the file has no {option.name}, and its models' kit points to {best[0]}")
    return tried[best[0]]


def _prices(draft: Draft, index: int, models: list[SheetModel], edition: Edition) -> tuple[Cost, Cost | None]:
    """What a line costs here and in the file, which may price one model, its entry or one currency alone."""
    ours, stated = costs.total(model.cost for model in models), draft.models[index].cost
    if stated is None:
        return ours, None
    theirs = amounts_in(edition, stated)
    agrees = (
        is_same(models[0].cost, theirs)
        or (draft.may_price_without_kit and is_same(models[0].entry.cost, theirs))
        or (is_same(in_stated_currencies(ours, theirs), theirs) and len(theirs) == 1 and any(theirs.values()))
    )
    return ours, ours if agrees else theirs


def _complete_campaign(draft: Draft, roster: dict[str, Any], sheet: Sheet, log: MatchLog) -> bool:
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
            log.guessed(
                f"the file lacks discoveries, so it is taken that {joined(sorted(names))} came from one"
            )
    if stated is None or stated.game is None:
        roster["campaign"]["game"] = game = sheet.system.earliest_game(sheet)
        log.guessed(f"the file has no game number, and game {game} is the first that this Force fits")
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
        text = f"the file does not state its {joined(unstated)}; it was read as {own.name}, {edition.name}"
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
        text = f"{draft.models[index].title} costs {price(ours)}, and the file says {price(theirs or {})}"
        notes.append(Note("price", text, index))
    if best.has_other_total:
        text = f"the warband costs {price(best.sheet.cost)}, and the file says {price(best.stated or {})}"
        notes.append(Note("price", text))
    notes += [*(each.note for each in best.unmatched), *best.imported.notes]
    return replace(best, imported=replace(best.imported, notes=list(dict.fromkeys(notes))))
