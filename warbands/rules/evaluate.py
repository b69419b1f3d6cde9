"""Pricing and judging a whole warband."""

from collections.abc import Callable, Iterable, Iterator

from armoury.catalogue import Catalogue, Offer, campaign_catalogue
from warbands.document import Career, Document, Model
from warbands.rules import costs
from warbands.rules.campaign_checks import is_found
from warbands.rules.caps import raise_caps
from warbands.rules.conditions import in_force
from warbands.rules.ending import check_scores
from warbands.rules.event_checks import check_event
from warbands.rules.fireteams import check_fireteams
from warbands.rules.joining import check_joining
from warbands.rules.loadout import UNMARKED, Loadout, loadout_of, marks_of
from warbands.rules.model_checks import Fault, faults_of
from warbands.rules.options import check_borrowing, check_options, choice_text
from warbands.rules.prices import Pricer
from warbands.rules.sheet import Problem, Sheet
from warbands.rules.warband_checks import (
    check_budget,
    check_constraints,
    check_entries,
    check_limit,
    check_limits,
)


def evaluate(catalogue: Catalogue, document: Document, like: Sheet | None = None) -> Sheet:
    """`like` is a sheet of a similar document. It changes no result, and saves repeated work."""
    catalogue = catalogue_for(catalogue, document)
    choices = frozenset(choice_text(catalogue, choice) for choice in document.choices)
    is_alike = like and like.catalogue is catalogue and like.document.choices == document.choices
    known = like.self_contained_models if like and is_alike else {}
    listed = [model for model in document.models if not model.benched]
    loadouts = [
        known[id(model)].loadout if id(model) in known else _loadout(catalogue, model, choices)
        for model in listed
    ]
    pricer = Pricer(catalogue, document, loadouts)
    models = [
        known.get(id(model)) or pricer.model(model, loadout)
        for model, loadout in zip(listed, loadouts, strict=True)
    ]
    force = [model for model in models if not model.career.benched] if catalogue.in_campaign else models
    nothing = {currency.key: 0 for currency in catalogue.edition.ruleset.currencies}
    cost = costs.total([nothing, *(model.cost for model in force)])
    arsenal = [*map(pricer.stored, document.arsenal)]
    # These are priced last, so that they take no first-copy price from a model of the list.
    bench = [
        known.get(id(model)) or pricer.model(model, _loadout(catalogue, model, choices))
        for model in document.models
        if model.benched
    ]
    sheet = Sheet(catalogue, document, models, force, cost, arsenal, bench, _judge)
    raise_caps(sheet)
    return sheet


def without_bench(sheet: Sheet) -> Sheet:
    """The list alone, for whatever goes to other people."""
    if not sheet.bench:
        return sheet
    document = sheet.document.model_copy(update={"models": tuple(model.model for model in sheet.models)})
    return evaluate(sheet.catalogue, document, like=sheet)


def _judge(sheet: Sheet) -> Iterator[Problem]:
    for check in _checks_of_list(sheet):
        yield from check(sheet)
    if sheet.catalogue.in_campaign:
        yield from sheet.system.check_campaign(sheet)
        yield from check_scores(sheet)


def _checks_of_list(sheet: Sheet) -> tuple[Callable[[Sheet], Iterable[Problem]], ...]:
    return (*_CHECKS, sheet.system.check_list, check_budget)


def problems_of_purchase(before: Sheet, after: Sheet, offer: Offer) -> list[Problem]:
    """All the problems that buying an offer, perhaps in place of other kit, can have added or made worse.

    The picker asks this for every row. As long as the warband's choices and caps stay as they were, kit
    cannot affect its options, its numbers of each entry, or the Limit of any other offer.
    """
    terms = [(each.document.choices, each.extra_limits, each.extra_maxima) for each in (before, after)]
    if after.catalogue.in_campaign or terms[0] != terms[1]:
        return after.problems
    found: list[Problem] = []
    for check in _checks_of_list(after):
        if check is check_limits:
            found += check_limit(after, offer)
        elif check not in (check_options, check_entries):
            found += check(after)
    return [problem for problem in found if not problem.advice]


def catalogue_for(catalogue: Catalogue, document: Document) -> Catalogue:
    """The list as this warband has it: with the campaign's rules, if it has any part of a campaign."""
    rules, campaign = catalogue.edition.campaign, document.campaign
    if rules is None or not (campaign or document.arsenal or _has_careers(catalogue, document)):
        return catalogue.plain if catalogue.in_campaign else catalogue
    finds = [
        (found.location, found.find)
        for found in (campaign.discoveries if campaign else ())
        if (find := rules.find(found.location, found.find))
        and find.changes_list
        and (find.lasts != "one game" or (campaign and found.game == campaign.game - 1))
    ]
    return campaign_catalogue(catalogue.edition, catalogue.list.key, tuple(sorted(set(finds))))


def _has_careers(catalogue: Catalogue, document: Document) -> bool:
    """In a ruleset with levels, any list may have experience."""
    careers = [model.career for model in document.models if model.career]
    if catalogue.edition.ruleset.levels:
        return any(career != Career(xp=career.xp) for career in careers)
    return bool(careers)


def _loadout(catalogue: Catalogue, model: Model, choices: frozenset[str]) -> Loadout:
    offers = tuple([copy.offer for copy in model.kit])
    marks = marks_of(model.career) if model.career else UNMARKED
    return loadout_of(catalogue, model.entry, offers, choices, model.fireteam is not None, marks)


def _check_models(sheet: Sheet) -> Iterator[Problem]:
    for model in sheet.models:
        for fault in faults_of(model.loadout):
            if fault.constraint is None or in_force(fault.constraint, sheet, model):
                kit = [
                    model.model.kit[piece.position] for piece in fault.pieces if piece.position is not None
                ]
                # A discovery may give what the list does not sell.
                if not (kit and all(map(is_found, kit)) and _is_excused_if_found(sheet, fault)):
                    yield fault.problem._replace(model=model.id, culprits=tuple(copy.id for copy in kit))


def _is_excused_if_found(sheet: Sheet, fault: Fault) -> bool:
    if fault.problem.code == "only-for" and sheet.system.frees_found_upgrades:
        return all(piece.offer.category.is_upgrade for piece in fault.pieces)
    return fault.problem.code == "not-in-list"


_CHECKS = (
    check_options,
    check_entries,
    _check_models,
    check_borrowing,
    check_limits,
    check_constraints,
    check_fireteams,
    check_joining,
    check_event,
)
