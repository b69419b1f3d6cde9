"""Which units may be combined, and which heroes may join them."""

from collections import Counter
from collections.abc import Iterator

from armoury.names import joined
from armoury.schema.ruleset import UnitRules
from warbands.rules.characteristics import size_of
from warbands.rules.fireteams import teams_of
from warbands.rules.sheet import Problem, Sheet, SheetModel
from warbands.rules.units import models_in, section_of


def units_of(sheet: Sheet) -> list[list[SheetModel]]:
    """The models as the army's limits count them: combined units are one, and a hero is one of its own."""
    rules = sheet.catalogue.edition.ruleset.units
    units: dict[object, list[SheetModel]] = {}
    for model in sheet.models:
        is_combined = rules and model.model.joined_unit and not rules.heroes.matches(model.loadout.traits)
        units.setdefault((model.model.joined_unit, model.entry.key) if is_combined else model.id, []).append(
            model
        )
    return list(units.values())


def check_joining(sheet: Sheet) -> Iterator[Problem]:
    if (rules := sheet.catalogue.edition.ruleset.units) is None:
        return
    for number, team in teams_of(sheet).items():
        if cause := _objection(sheet, rules, team):
            message = f"{rules.name} {number} ({joined(member.entry.name for member in team)}): {cause}"
            ids = tuple(member.id for member in team)
            yield Problem("joining", message, rules, cause[0].upper() + cause[1:], str(number), culprits=ids)


def _objection(sheet: Sheet, rules: UnitRules, team: list[SheetModel]) -> str:
    heroes = [member for member in team if rules.heroes.matches(member.loadout.traits)]
    units = [member for member in team if member not in heroes]
    if len(team) == 1:
        return "nothing else is in it"
    if len(heroes) > 1:
        return f"only one {rules.heroes} can join a unit"
    if any(models_in(sheet.catalogue, unit.entry) == 1 for unit in units):
        return "only a unit of several models can be combined or joined"
    if len(units) > rules.most_combined or len({unit.entry.key for unit in units}) > 1:
        return f"only {rules.most_combined} copies of one unit can be combined"
    shared = [_upgrades_for_all(unit) for unit in units]
    if odd := [
        name for each in shared for name in each if any(other[name] != each[name] for other in shared)
    ]:
        return f"{odd[0]} is for all models, so each copy must have it"
    if heroes and (total := _total(heroes[0], rules.hero_keyword)) > rules.hero_keyword_at_most:
        most = rules.hero_keyword_at_most
        return f"a {rules.heroes} with {rules.hero_keyword} {total} cannot join a unit; {most} is the most"
    return ""


def _upgrades_for_all(unit: SheetModel) -> Counter[str]:
    sections = [(piece, section_of(unit.entry, piece.offer)) for piece in unit.bought]
    return Counter(piece.name for piece, section in sections if section and section.for_all)


def _total(model: SheetModel, name: str) -> int:
    """Of a keyword's values, on the model and on its kit."""
    edition = model.loadout.catalogue.edition
    if values := [each.value for each in model.loadout.ratings if each.keyword.name == name]:
        return sum(values)
    # The model's own keywords list a repeated one only once, and here each counts.
    printed = [*model.entry.keywords, *(each for piece in model.pieces for each in piece.keywords)]
    printed += [each for each in model.loadout.keywords if each not in printed]
    found = [each for each in printed if (known := edition.keyword(each)) and known.name == name]
    return sum(size_of(edition.value_of(each)) for each in found)
