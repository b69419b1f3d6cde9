"""Whether a rule's condition holds for a warband."""

from armoury.schema.constraints import BaseConstraint, Condition
from warbands.rules import costs
from warbands.rules.sheet import Sheet, SheetModel


def holds(condition: Condition, sheet: Sheet, bearer: SheetModel | None = None) -> bool:
    if condition.has and not any(condition.has.matches(model.loadout.traits) for model in sheet.models):
        return False
    if condition.lacks and any(condition.lacks.matches(model.loadout.traits) for model in sheet.models):
        return False
    if condition.is_new and sheet.document.campaign and sheet.document.campaign.game > 1:
        return False
    if condition.spent is None:
        return True
    if not costs.reaches(sheet.worth, condition.spent):
        return False
    left_out = [bearer] if bearer and condition.besides_bearer else []
    if condition.besides:
        left_out += [model for model in sheet.models if condition.besides.matches(model.loadout.traits)]
    if condition.besides_cheapest:
        matching = [
            model for model in sheet.models if condition.besides_cheapest.matches(model.loadout.traits)
        ]
        currency = next(iter(condition.spent))
        left_out += sorted(matching, key=lambda model: model.cost.get(currency, 0))[:1]
    spent = costs.difference(sheet.worth, costs.total({model.id: model.cost for model in left_out}.values()))
    return costs.reaches(spent, condition.spent)


def in_force(constraint: BaseConstraint, sheet: Sheet, bearer: SheetModel | None = None) -> bool:
    if constraint.when and not holds(constraint.when, sheet, bearer):
        return False
    return not (constraint.unless and holds(constraint.unless, sheet, bearer))
