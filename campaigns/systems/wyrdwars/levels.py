"""Experience and Level Ups. What a Level Up gives is an upgrade, in a campaign and outside one."""

from collections.abc import Iterator

from armoury.catalogue import Offer
from warbands.document import MAX_KIT, OwnedItem
from warbands.rules.campaign_checks import is_found
from warbands.rules.loadout import Piece
from warbands.rules.model_checks import faults_of
from warbands.rules.sheet import Problem, Sheet, SheetModel


def experience_of(model: SheetModel) -> int:
    return max(model.career.xp, model.entry.xp)


def earns_experience(model: SheetModel) -> bool:
    rules = model.loadout.catalogue.edition.ruleset.levels
    return bool(rules and rules.earners.matches(model.loadout.traits))


def level_ups_earned(model: SheetModel) -> int:
    rules = model.loadout.catalogue.edition.ruleset.levels
    steps = rules.steps if rules and earns_experience(model) else ()
    return sum(model.entry.xp < step <= experience_of(model) for step in steps)


def earned_gains(model: SheetModel) -> list[tuple[OwnedItem, Piece]]:
    """The skills and advances that each took a Level Up. One that a location gave took none."""
    rules = model.loadout.catalogue.edition.ruleset.levels
    return [
        (c, piece)
        for c, piece in model.copies
        if rules and rules.gains.matches(piece.traits) and not is_found(c)
    ]


def level_ups_taken(model: SheetModel) -> int:
    """A Level Up that was rolled stays taken, even if the Hero has given up what it brought."""
    return max(len(earned_gains(model)), model.career.advancements)


def level_ups_due(model: SheetModel) -> int:
    return max(0, level_ups_earned(model) - level_ups_taken(model))


def knows(model: SheetModel, name: str) -> bool:
    return any(piece.name == name for piece in model.pieces)


def has_room(model: SheetModel) -> bool:
    return len(model.model.kit) < MAX_KIT


def may_take(model: SheetModel, offer: Offer) -> bool:
    """Whether the upgrade would break no rule, such as a racial maximum or its skill lists."""
    line = offer.line
    if not has_room(model) or (line.only and not line.only.matches(model.loadout.traits)):
        return False
    before = {fault.problem.identity: fault.problem.excess for fault in faults_of(model.loadout)}
    trial = model.loadout.with_kit((*(copy.offer for copy in model.model.kit), offer.key))
    problems = (fault.problem for fault in faults_of(trial))
    return all(each.advice or each.excess <= before.get(each.identity, 0) for each in problems)


def open_gains(model: SheetModel) -> list[Offer]:
    """The skills and advances that a Level Up could still give."""
    catalogue = model.loadout.catalogue
    rules = catalogue.edition.ruleset.levels
    offers = catalogue.offers.values()
    return [
        offer for offer in offers if rules and rules.gains.matches(offer.labels) and may_take(model, offer)
    ]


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
        earned, taken = level_ups_earned(model), tuple(copy.id for copy, _ in earned_gains(model))
        if len(taken) > earned:
            message = (
                f"{who} has taken {len(taken)} of its {rules.name}s, and its {xp} XP have earned {earned}"
            )
            brief = f"Needs another {rules.name}"
            yield Problem("experience", message, rules, brief, "", len(taken) - earned, model.id, taken)
        elif due := level_ups_due(model):
            message = f"{who} has {due} × {rules.name} to take"
            yield Problem("experience", message, rules, message, "unspent", model=model.id, advice=True)
