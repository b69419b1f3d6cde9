"""The problems that need the whole warband in view: budgets, counts and Limits."""

from collections.abc import Callable, Iterator, Sequence
from typing import Any, NamedTuple

from armoury.catalogue import Offer
from armoury.names import with_article
from armoury.schema.base import EVERYTHING, Selector
from armoury.schema.constraints import (
    BaseConstraint,
    Bounded,
    BudgetShare,
    Constraint,
    CountKit,
    CountModels,
    PriceFloor,
)
from warbands.rules import costs
from warbands.rules.caps import stands_outside_maximum
from warbands.rules.conditions import in_force
from warbands.rules.joining import units_of
from warbands.rules.loadout import Piece, loadout_of
from warbands.rules.model_checks import breach
from warbands.rules.sheet import Problem, Sheet, SheetModel
from warbands.rules.unread import check_unread


def copy_ids(purchases: list[tuple[SheetModel, Piece]]) -> tuple[int, ...]:
    return tuple(copy for model, piece in purchases if (copy := model.copy_id(piece)) is not None)


def _whole(sheet: Sheet) -> str:
    return sheet.catalogue.edition.ruleset.words.warband


def check_budget(sheet: Sheet) -> Iterator[Problem]:
    currencies, caps = sheet.catalogue.edition.ruleset.currencies, sheet.document.budget
    if sheet.document.campaign:
        currencies = tuple(currency for currency in currencies[1:] if currency.key in caps)
    for currency in currencies:
        spent, budget = sheet.cost[currency.key], caps.get(currency.key, 0)
        if (over := spent - budget) > 0:
            message = f"{currency.amount(spent)} spent, {over} over the budget of {budget}"
            brief = f"{currency.amount(over)} over budget"
            yield Problem("over-budget", message, sheet.catalogue.list, brief, currency.key, over)


def check_entries(sheet: Sheet) -> Iterator[Problem]:
    """Who is in the warband, which is not known while a line is unread."""
    yield from check_unread(sheet)
    recruits = sheet.recruits
    for key, entry in sheet.catalogue.entries.items():
        if key not in recruits and not entry.min:
            continue
        models = recruits.get(key, [])
        count, most, name = len(models), sheet.maximum(entry), entry.name
        if count < entry.min:
            wanted = (
                with_article(name) if entry.min == 1 else f"at least {entry.min} × {name}, and has {count}"
            )
            message = f"The {_whole(sheet)} needs {wanted}"
            yield Problem(
                "too-few", message, entry.cite("min"), message, key, entry.min - count, unfinished=True
            )
        elif most is not None and count > most and not stands_outside_maximum(sheet, entry, models):
            if most:
                message, brief = (
                    f"The {_whole(sheet)} has {count} × {name}, and may have {most}",
                    f"At most {most}",
                )
            else:
                message = f"{sheet.catalogue.list.name} cannot recruit {with_article(name)}"
                brief = "Cannot be recruited in this list"
            culprits = tuple(model.id for model in models[most:])
            message += f": {entry.note}" if entry.note else ""
            yield Problem("too-many", message, entry.cite("max"), brief, key, count, culprits=culprits)


def check_limits(sheet: Sheet) -> Iterator[Problem]:
    for offer in sheet.rationed_offers:
        yield from check_limit(sheet, offer)


def check_limit(sheet: Sheet, offer: Offer) -> Iterator[Problem]:
    if offer.line.limit and (taken := sheet.taken(offer)) > (limit := sheet.limit(offer) or 0):
        unit = " models with it" if offer.line.limit_counts == "models" else ""
        message = f"{offer.item.name} has Limit {limit}, and the {_whole(sheet)} has {taken}{unit}"
        cited, brief = offer.line.cite("limit"), f"Over its Limit of {limit}"
        culprits = copy_ids(sheet.purchases.get(offer.key, [])) + sheet.stored_ids(offer)
        yield Problem("limit", message, cited, brief, offer.key, taken, culprits=culprits)


class Scope(NamedTuple):
    """Whom a constraint is for, going by where it stands."""

    # The `models` of its rule, if that is a rule of the game or the list.
    models: Selector = EVERYTHING
    # The models that bring it, if it stands on an entry, an ability, an item, a skill or an injury.
    bearers: Sequence[SheetModel] = ()


def check_constraints(sheet: Sheet) -> Iterator[Problem]:
    found = [(constraint, Scope(models)) for constraint, models in sheet.catalogue.warband_constraints]
    found += _brought(sheet)
    # A model's own price is said before the counts of the warband.
    for constraint, scope in sorted(found, key=lambda pair: type(pair[0]) is not PriceFloor):
        yield from HANDLERS[type(constraint)](sheet, constraint, scope)


def _brought(sheet: Sheet) -> list[tuple[Constraint, Scope]]:
    """Each constraint once, however many models or stored copies bring it."""
    brought: list[tuple[Constraint, list[SheetModel]]] = []

    def bearers_of(constraint: Constraint) -> list[SheetModel]:
        for known, bearers in brought:
            if known is constraint or known == constraint:
                return bearers
        brought.append((constraint, []))
        return brought[-1][1]

    for model in sheet.models:
        for own in model.loadout.warband_constraints:
            bearers_of(own).append(model)
    for item in (stored.offer.item for stored in sheet.arsenal):
        for each in (*item.constraints, *(each for rule in item.rules for each in rule.constraints)):
            if type(each) is CountKit:
                bearers_of(each)
    return [(constraint, Scope(bearers=bearers)) for constraint, bearers in brought]


def _binds(sheet: Sheet, constraint: BaseConstraint, scope: Scope, model: SheetModel) -> bool:
    traits = model.loadout.traits
    is_concerned = not scope.bearers or any(model is bearer for bearer in scope.bearers)
    is_meant = is_concerned and scope.models.matches(traits) and constraint.models.matches(traits)
    return is_meant and in_force(constraint, sheet, model)


def _holds_for_any(sheet: Sheet, constraint: BaseConstraint, bearers: Sequence[SheetModel]) -> bool:
    conditions = filter(None, (constraint.when, constraint.unless))
    if bearers and any(condition.besides_bearer for condition in conditions):
        return any(in_force(constraint, sheet, bearer) for bearer in bearers)
    return in_force(constraint, sheet)


def _share(sheet: Sheet, constraint: BudgetShare, scope: Scope) -> Iterator[Problem]:
    main = sheet.catalogue.edition.ruleset.currencies[0]
    most = sheet.budget.get(main.key, 0) * constraint.percent_of_budget // 100
    for unit in units_of(sheet):
        cost = sum(model.cost.get(main.key, 0) for model in unit)
        if cost > most and any(_binds(sheet, constraint, scope, model) for model in unit):
            allowed = f"{main.amount(most)}, {constraint.percent_of_budget}% of the budget"
            message = f"{unit[0].entry.name} costs {main.amount(cost)}, and may cost {allowed}"
            problem = breach(constraint, "price-ceiling", message, f"Costs more than {allowed}", "")
            yield problem._replace(excess=cost - most, model=unit[0].id)


def _floor(sheet: Sheet, floor: PriceFloor, scope: Scope) -> Iterator[Problem]:
    for model in scope.bearers or [
        each for each in sheet.models if floor.models.matches(each.loadout.traits)
    ]:
        if not costs.reaches(model.cost, floor.costs_at_least) and _binds(sheet, floor, scope, model):
            price_text = sheet.catalogue.edition.price_text
            least = price_text(floor.costs_at_least)
            message = f"{model.entry.name} costs {price_text(model.cost)} with its kit, and must cost {least}"
            problem = breach(floor, "price-floor", message, f"Must cost {least} with its kit", least)
            yield problem._replace(model=model.id, unfinished=True)


def _count_models(sheet: Sheet, constraint: CountModels, scope: Scope) -> Iterator[Problem]:
    """A count that is for certain `models` holds while the warband has one, or if it counts just them."""
    bearers = [each for each in scope.bearers if constraint.models.matches(each.loadout.traits)]
    named = [each for each in (scope.models, constraint.models) if each is not EVERYTHING]
    is_present = (
        bearers if scope.bearers else sheet.has(*(each for each in named if each != constraint.count))
    )
    if not (is_present and _holds_for_any(sheet, constraint, bearers)):
        return
    if constraint.per_budget:
        steps = min(sheet.budget.get(key, 0) // max(1, each) for key, each in constraint.per_budget.items())
        constraint = constraint.model_copy(update={"max": (constraint.max or 0) + steps})
    # Combining eases only the limits that come from the size of the game.
    models = [unit[0] for unit in units_of(sheet)] if constraint.per_budget else sheet.models
    counted = [model for model in models if constraint.count.matches(model.loadout.traits)]
    kinds = _by_entry(sheet, constraint, counted) if constraint.of_each else {str(constraint.count): counted}
    beside = constraint.max_of
    others = sum(beside.matches(model.loadout.traits) for model in models) if beside else 0
    for kind, members in kinds.items():
        yield from _check_count(sheet, constraint, kind, [model.id for model in members], others)


def _by_entry(
    sheet: Sheet, constraint: CountModels, counted: list[SheetModel]
) -> dict[str, list[SheetModel]]:
    """A minimum is also for each matching entry that the list can recruit, and has not."""
    kinds: dict[str, list[SheetModel]] = {}
    for model in counted:
        kinds.setdefault(model.entry.name, []).append(model)
    for key, entry in sheet.catalogue.entries.items() if constraint.min else ():
        if entry.max != 0 and constraint.count.matches(loadout_of(sheet.catalogue, key).traits):
            kinds.setdefault(entry.name, [])
    return kinds


def _count_kit(sheet: Sheet, constraint: CountKit, scope: Scope) -> Iterator[Problem]:
    if _holds_for_any(sheet, constraint, scope.bearers):
        ids = _matching_kit(sheet, constraint, scope, constraint.count_kit)
        others = len(_matching_kit(sheet, constraint, scope, constraint.max_of)) if constraint.max_of else 0
        yield from _check_count(sheet, constraint, str(constraint.count_kit), ids, others)


def _matching_kit(sheet: Sheet, constraint: CountKit, scope: Scope, selector: Selector) -> list[int]:
    """The ids of the copies that match. Fixed kit stands for its bearer."""
    named = [each for each in (scope.models, constraint.models) if each is not EVERYTHING]
    is_a_limit = not (named or constraint.min or constraint.max_of)
    stored = [
        each.copy.id
        for each in sheet.arsenal
        if is_a_limit and selector.matches(each.offer.traits, each.cost)
    ]
    return stored + [
        model.copy_id(piece) or model.id
        for model in sheet.models
        if not named or all(each.matches(model.loadout.traits) for each in named)
        for piece in (model.pieces if constraint.with_fixed else model.loadout.bought)
        if selector.matches(piece.traits, piece.cost)
    ]


def _check_count(
    sheet: Sheet, constraint: Bounded, kind: str, ids: list[int], others: int
) -> Iterator[Problem]:
    """`others` is how many there are of its `max_of`."""
    count = len(ids)
    if count < constraint.min:
        wanted = (
            with_article(kind)
            if constraint.min == 1
            else f"at least {constraint.min} × {kind}, and has {count}"
        )
        problem = breach(
            constraint, "too-few", f"The {_whole(sheet)} needs {wanted}", f"Needs {wanted}", kind
        )
        yield problem._replace(excess=constraint.min - count, unfinished=True)
    elif constraint.max is not None and count > constraint.max:
        message = f"The {_whole(sheet)} has {count} × {kind}, and may have {constraint.max or 'none'}"
        brief = f"At most {constraint.max} × {kind}" if constraint.max else f"No {kind} in this list"
        problem = breach(constraint, "too-many", message, brief, kind)
        yield problem._replace(excess=count, culprits=tuple(ids[constraint.max :]))
    if constraint.max_of and count > (most := constraint.most_beside(others)):
        found = f"{count} × {kind} beside {others} × {constraint.max_of}"
        message = f"The {_whole(sheet)} has {found}, and may have {most}"
        problem = breach(constraint, "ratio", message, f"Needs another {constraint.max_of}", kind)
        yield problem._replace(excess=count - most, culprits=tuple(ids[most:]))


# One for each kind that `sees_warband`. model_checks.py has the others.
HANDLERS: dict[type[BaseConstraint], Callable[[Sheet, Any, Scope], Iterator[Problem]]] = {
    CountModels: _count_models,
    CountKit: _count_kit,
    PriceFloor: _floor,
    BudgetShare: _share,
}
