"""The problems that need the whole warband in view: budgets, counts and Limits."""

from collections.abc import Iterator
from dataclasses import replace

from armoury.names import with_article
from armoury.schema.base import EVERYTHING, Selector
from armoury.schema.constraints import BudgetShare, CountKit, CountModels, PriceFloor
from warbands.rules import costs
from warbands.rules.caps import stands_outside_maximum
from warbands.rules.conditions import in_force
from warbands.rules.joining import units_of
from warbands.rules.loadout import Piece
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
        if offer.line.limit and (limit := sheet.limit(offer)) and (taken := sheet.taken(offer)) > limit:
            unit = " models with it" if offer.line.limit_counts == "models" else ""
            message = f"{offer.item.name} has Limit {limit}, and the {_whole(sheet)} has {taken}{unit}"
            cited, brief = offer.line.cite("limit"), f"Over its Limit of {limit}"
            culprits = copy_ids(sheet.purchases.get(offer.key, [])) + sheet.stored_ids(offer)
            yield Problem("limit", message, cited, brief, offer.key, taken, culprits=culprits)


def check_constraints(sheet: Sheet) -> Iterator[Problem]:
    counts = list(sheet.catalogue.counts)
    for model in sheet.models:
        for own in model.loadout.counts:
            if own not in counts:
                counts.append(own)
        for floor in model.loadout.price_floors:
            yield from _floor(sheet, model, floor)
    for of_stored in (each for stored in sheet.arsenal for each in stored.offer.item.constraints):
        if type(of_stored) is CountKit and of_stored not in counts:
            counts.append(of_stored)
    for constraint in counts:
        if not in_force(constraint, sheet):
            continue
        if isinstance(constraint, BudgetShare):
            yield from _share(sheet, constraint)
        elif isinstance(constraint, CountModels) and (constraint.of_each or constraint.per_budget):
            yield from _count_units(sheet, constraint)
        else:
            yield from _count(sheet, constraint)


def _share(sheet: Sheet, constraint: BudgetShare) -> Iterator[Problem]:
    main = sheet.catalogue.edition.ruleset.currencies[0]
    most = sheet.budget.get(main.key, 0) * constraint.percent_of_budget // 100
    for unit in units_of(sheet):
        cost = sum(model.cost.get(main.key, 0) for model in unit)
        if cost > most and constraint.models.matches(unit[0].loadout.traits):
            allowed = f"{main.amount(most)}, {constraint.percent_of_budget}% of the budget"
            message = f"{unit[0].entry.name} costs {main.amount(cost)}, and may cost {allowed}"
            problem = breach(constraint, "price-ceiling", message, f"Costs more than {allowed}", "")
            yield replace(problem, excess=cost - most, model=unit[0].id)


def _count_units(sheet: Sheet, constraint: CountModels) -> Iterator[Problem]:
    steps = [
        sheet.budget.get(key, 0) // max(1, amount) for key, amount in (constraint.per_budget or {}).items()
    ]
    scaled = constraint.model_copy(update={"max": (constraint.max or 0) + min(steps, default=0)})
    kinds: dict[str, list[int]] = {}
    # Combining eases only the limits that come from the size of the game.
    for first, *_ in units_of(sheet) if constraint.per_budget else ([model] for model in sheet.models):
        if constraint.count.matches(first.loadout.traits):
            kinds.setdefault(first.entry.name if constraint.of_each else str(constraint.count), []).append(
                first.id
            )
    for kind, ids in kinds.items():
        yield from _bounds(sheet, scaled, kind, ids)


def _floor(sheet: Sheet, model: SheetModel, floor: PriceFloor) -> Iterator[Problem]:
    if not costs.reaches(model.cost, floor.costs_at_least) and in_force(floor, sheet, model):
        price_text = sheet.catalogue.edition.price_text
        least = price_text(floor.costs_at_least)
        message = f"{model.entry.name} costs {price_text(model.cost)} with its kit, and must cost {least}"
        problem = breach(floor, "price-floor", message, f"Must cost {least} with its kit", least)
        yield replace(problem, model=model.id, unfinished=True)


def _count(sheet: Sheet, constraint: CountModels | CountKit) -> Iterator[Problem]:
    counted = constraint.count if isinstance(constraint, CountModels) else constraint.count_kit
    ids = _matching(sheet, constraint, counted)
    yield from _bounds(sheet, constraint, str(counted), ids)
    if constraint.max_of:
        others = len(_matching(sheet, constraint, constraint.max_of))
        if len(ids) > (most := constraint.most_beside(others)):
            found = f"{len(ids)} × {counted} beside {others} × {constraint.max_of}"
            message = f"The {_whole(sheet)} has {found}, and may have {most}"
            problem = breach(constraint, "ratio", message, f"Needs another {constraint.max_of}", str(counted))
            yield replace(problem, excess=len(ids) - most, culprits=tuple(ids[most:]))


def _matching(sheet: Sheet, constraint: CountModels | CountKit, selector: Selector) -> list[int]:
    """The ids of the models, or the copies, that match. Fixed kit stands for its bearer."""
    if isinstance(constraint, CountModels):
        return [model.id for model in sheet.models if selector.matches(model.loadout.traits)]
    is_a_limit = constraint.models is EVERYTHING and not (constraint.min or constraint.max_of)
    stored = [
        each.copy.id
        for each in sheet.arsenal
        if is_a_limit and selector.matches(each.offer.labels, each.cost)
    ]
    return stored + [
        model.copy_id(piece) or model.id
        for model in sheet.models
        if constraint.models.matches(model.loadout.traits)
        for piece in (model.pieces if constraint.with_fixed else model.loadout.bought)
        if selector.matches(piece.traits, piece.cost)
    ]


def _bounds(sheet: Sheet, constraint: CountModels | CountKit, kind: str, ids: list[int]) -> Iterator[Problem]:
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
        yield replace(problem, excess=constraint.min - count, unfinished=True)
    elif constraint.max is not None and count > constraint.max:
        message = f"The {_whole(sheet)} has {count} × {kind}, and may have {constraint.max or 'none'}"
        brief = f"At most {constraint.max} × {kind}" if constraint.max else f"No {kind} in this list"
        problem = breach(constraint, "too-many", message, brief, kind)
        yield replace(problem, excess=count, culprits=tuple(ids[constraint.max :]))
