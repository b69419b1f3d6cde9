"""Experience and Level Ups. What a Level Up gives is an upgrade, in a campaign and outside one."""

from collections.abc import Iterator

from warbands.rules.sheet import Problem, Sheet, SheetModel


def experience_of(model: SheetModel) -> int:
    return max(model.career.xp, model.entry.xp)


def earns_experience(model: SheetModel) -> bool:
    rules = model.loadout.catalogue.edition.ruleset.levels
    return bool(rules and rules.earners.matches(model.loadout.traits))


def check_levels(sheet: Sheet) -> Iterator[Problem]:
    if (rules := sheet.catalogue.edition.ruleset.levels) is None:
        return
    for model in sheet.models:
        who, xp = model.entry.name, experience_of(model)
        if not earns_experience(model):
            if model.career.xp:
                message = f"{who} has {xp} XP, and only a {rules.earners} gains experience"
                yield Problem("experience", message, rules, "Gains no experience", "xp", model=model.id)
            continue
        earned = sum(model.entry.xp < step <= xp for step in rules.steps)
        taken = tuple(copy.id for copy, piece in model.copies if rules.gains.matches(piece.traits))
        if len(taken) > earned:
            message = (
                f"{who} has taken {len(taken)} of its {rules.name}s, and its {xp} XP have earned {earned}"
            )
            brief = f"Needs another {rules.name}"
            yield Problem("experience", message, rules, brief, "", len(taken) - earned, model.id, taken)
        elif len(taken) < earned:
            message = f"{who} has {earned - len(taken)} × {rules.name} to take"
            yield Problem("experience", message, rules, message, "unspent", model=model.id, advice=True)
