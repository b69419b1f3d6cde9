"""Pricing and judging a whole warband."""

from collections.abc import Iterator
from dataclasses import replace

from armoury.catalogue import Catalogue
from armoury.schema.effects import RaiseLimit
from warbands.document import Document, Model
from warbands.rules import costs
from warbands.rules.conditions import holds, in_force
from warbands.rules.fireteams import check_fireteams
from warbands.rules.loadout import Loadout, loadout_of
from warbands.rules.model_checks import faults_of
from warbands.rules.options import check_borrowing, check_options, choice_text
from warbands.rules.sheet import Problem, Sheet, SheetModel
from warbands.rules.warband_checks import check_budget, check_constraints, check_entries, check_limits


def evaluate(catalogue: Catalogue, document: Document, like: Sheet | None = None) -> Sheet:
    """`like` is a sheet of a similar document. It changes no result, and saves repeated work."""
    choices = frozenset(choice_text(catalogue, choice) for choice in document.choices)
    is_alike = like and like.catalogue is catalogue and like.document.choices == document.choices
    known = like.self_contained_models if like and is_alike else {}
    repriced: set[str] = set()
    models = [
        known.get(id(model)) or _priced(model, _loadout(catalogue, model, choices), repriced)
        for model in document.models
    ]
    nothing = {currency.key: 0 for currency in catalogue.edition.ruleset.currencies}
    sheet = Sheet(catalogue, document, models, costs.total([nothing, *(model.cost for model in models)]))
    _raise_caps(sheet)
    for check in _CHECKS:
        for problem in check(sheet):
            (sheet.notes if problem.advice else sheet.problems).append(problem)
    return sheet


def _loadout(catalogue: Catalogue, model: Model, choices: frozenset[str]) -> Loadout:
    offers = tuple([copy.offer for copy in model.kit])
    return loadout_of(catalogue, model.entry, offers, choices, model.fireteam is not None)


def _priced(model: Model, loadout: Loadout, repriced: set[str]) -> SheetModel:
    """Apply the prices for a warband's first copy. `repriced` collects the names that have had theirs."""
    if not loadout.first_copy_prices:
        return SheetModel(model, loadout, loadout.entry_cost, loadout.pieces, loadout.cost)
    entry_cost, pieces = loadout.entry_cost, list(loadout.pieces)
    for effect in loadout.first_copy_prices:
        if effect.kit is None:
            if loadout.entry.name not in repriced:
                repriced.add(loadout.entry.name)
                entry_cost = costs.repriced(entry_cost, effect)
            continue
        for index, piece in enumerate(pieces):
            if (
                not piece.is_fixed
                and piece.name not in repriced
                and effect.kit.matches(piece.traits, piece.cost)
            ):
                repriced.add(piece.name)
                pieces[index] = replace(piece, cost=costs.repriced(piece.cost, effect), repriced_by=effect)
    cost = costs.total([entry_cost, *(piece.cost for piece in pieces)])
    return SheetModel(model, loadout, entry_cost, tuple(pieces), cost)


def _raise_caps(sheet: Sheet) -> None:
    """Each effect counts once, however many models have the ability that carries it."""
    catalogue = sheet.catalogue
    effects = list(catalogue.cap_raises)
    for model in sheet.models:
        for effect in model.loadout.cap_raises:
            if effect not in effects:
                effects.append(effect)
    for effect in effects:
        if effect.when and not holds(effect.when, sheet):
            continue
        if isinstance(effect, RaiseLimit):
            for key, offer in catalogue.offers.items():
                if effect.kit.matches(offer.labels, offer.line.cost):
                    sheet.extra_limits[key] += effect.limit_plus
        else:
            for key in catalogue.entries:
                if effect.models.matches(loadout_of(catalogue, key).traits):
                    sheet.extra_maxima[key] += effect.max_plus


def _check_models(sheet: Sheet) -> Iterator[Problem]:
    for model in sheet.models:
        for fault in faults_of(model.loadout):
            if fault.constraint is None or in_force(fault.constraint, sheet, model):
                copies = tuple(copy for piece in fault.pieces if (copy := model.copy_id(piece)) is not None)
                yield replace(fault.problem, model=model.id, culprits=copies)


_CHECKS = (
    check_options,
    check_entries,
    _check_models,
    check_borrowing,
    check_limits,
    check_constraints,
    check_fireteams,
    check_budget,
)
