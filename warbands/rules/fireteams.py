"""Which models may pair up as fireteams."""

from collections.abc import Iterator

from armoury.names import joined
from armoury.schema.base import EVERYTHING
from armoury.schema.effects import Fireteams
from warbands.document import MAX_MODELS
from warbands.rules.sheet import Problem, Sheet, SheetModel


def teams_of(sheet: Sheet) -> dict[int, list[SheetModel]]:
    """The members of each Fireteam or joined unit, by its number."""
    teams: dict[int, list[SheetModel]] = {}
    for model in sheet.models:
        if model.model.team is not None:
            teams.setdefault(model.model.team, []).append(model)
    return dict(sorted(teams.items()))


def allowance(sheet: Sheet) -> int:
    """The most fireteams that this warband could have. Of joined units it can always have one more."""
    if sheet.catalogue.edition.ruleset.units:
        return min(len(teams_of(sheet)) + 1, MAX_MODELS)
    effects = [*_of_list(sheet), *(effect for model in sheet.models for effect in _of_model(model))]
    return min(sum(effect.fireteams for effect in effects), MAX_MODELS)


def _of_list(sheet: Sheet) -> list[Fireteams]:
    return [
        effect
        for rule in sheet.catalogue.rules
        for effect in rule.effects
        if type(effect) is Fireteams and sheet.has(rule.models or EVERYTHING)
    ]


def _of_model(model: SheetModel) -> list[Fireteams]:
    return [
        effect
        for effect in model.loadout.own_effects
        if type(effect) is Fireteams and effect.models.matches(model.loadout.traits)
    ]


def _admits(effect: Fireteams, members: list[SheetModel]) -> bool:
    return all(effect.members.matches(member.loadout.traits) for member in members)


def _forms_itself(team: list[SheetModel]) -> bool:
    """Whether a member brings a fireteam of its own that the others may join."""
    return any(
        _admits(effect, [other for other in team if other is not member])
        for member in team
        for effect in _of_model(member)
    )


def check_fireteams(sheet: Sheet) -> Iterator[Problem]:
    rules, teams = sheet.catalogue.edition.ruleset.fireteams, teams_of(sheet)
    if not teams or sheet.catalogue.edition.ruleset.units:
        return
    effects = _of_list(sheet)
    places = sum(effect.fireteams for effect in effects)
    cited = effects[0] if effects else rules or sheet.catalogue.list
    counted = 0
    for number, team in teams.items():
        names, ids = joined(member.entry.name for member in team), tuple(member.id for member in team)
        if rules and len(team) != rules.size:
            message = f"Fireteam {number} has {names}, and must be {rules.size} models"
            yield Problem(
                "fireteam", message, rules, f"A fireteam is {rules.size} models", str(number), culprits=ids
            )
        elif _forms_itself(team):
            continue
        elif not any(_admits(effect, team) for effect in effects):
            message = f"No rule of {sheet.catalogue.list.name} lets {names} form a Fireteam"
            yield Problem(
                "fireteam", message, cited, "These cannot form a fireteam", str(number), culprits=ids
            )
        elif (counted := counted + 1) > places:
            message = (
                f"Fireteam {number} ({names}) is over the {places} that {sheet.catalogue.list.name} may have"
            )
            yield Problem(
                "fireteam", message, cited, f"At most {places} fireteams", str(number), culprits=ids
            )
