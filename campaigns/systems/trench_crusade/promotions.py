"""Promotions: the pool of dice, how it must be spread, and the rolls."""

from armoury.schema.perks import Perk
from campaigns.sequence.answers import Pool
from campaigns.sequence.play import about
from campaigns.sequence.questions import MOST_DICE, Option, Spread
from campaigns.systems.trench_crusade.play import Play
from campaigns.systems.trench_crusade.schema import Figures
from warbands.rules import SheetModel
from warbands.rules.perks import is_elite, perks_of


def spreading_objection(figures: Figures, pool: int, dice: list[int], is_troop: list[bool]) -> str:
    """An ELITE that needs a die to gain experience again may take dice, and need not."""
    troops = [count for count, troop in zip(dice, is_troop, strict=True) if troop]
    if sum(dice) > pool or (troops and sum(dice) < pool):
        return f"The pool has {pool} {'die' if pool == 1 else 'dice'}, and you have assigned {sum(dice)}."
    if troops and max(dice) > max(figures.spread_after, min(troops) + 1):
        return f"No model may have {max(dice)} dice until every Troop has {max(dice) - 1}."
    return ""


def _free_places(play: Play) -> int:
    elites = filter(is_elite, play.sheet.models)
    counted = [m for m in elites if not any(perk.outside_elite_count for perk in m.loadout.effects_of(Perk))]
    return play.figures.max_elites - len(counted)


def _takes_dice(model: SheetModel) -> bool:
    perks = model.loadout.effects_of(Perk)
    if is_elite(model):
        return any(perk.no_xp for perk in perks)
    return model.entry.is_model and not any(perk.never_promoted for perk in perks)


def promotion_step(play: Play, deeds: int) -> None:
    play.begin("Promotions", "promotions")
    candidates = list(filter(_takes_dice, play.sheet.models))
    if _free_places(play) <= 0:
        play.say(
            f"The warband has {play.figures.max_elites} {play.figures.elite} models, so nobody is promoted."
        )
    elif not candidates:
        play.say("Nobody can be promoted.")
    else:
        pool = play.figures.promotion_dice + deeds + sum(perk.promotion_dice for perk in perks_of(play.sheet))
        _roll(play, candidates, _assign(play, candidates, min(pool, MOST_DICE)))


def _assign(play: Play, candidates: list[SheetModel], pool: int) -> dict[int, int]:
    figures, is_troop = play.figures, [not is_elite(model) for model in candidates]
    if is_troop == [True] and pool > 1:
        return {candidates[0].id: pool}
    if pool == 1:
        hint = play.explain(f"The pool has one die. A {figures.promotes_on} makes the model {figures.elite}.")
        decline = "" if any(is_troop) else "Nobody"
        chosen = play.choose_model("promotion die", "Who gets the Promotion Die?", hint, candidates, decline)
        return {chosen.id: 1} if chosen else {}
    # To start from: as few models as the rule allows.
    dice, order = [0] * len(candidates), [i for i, troop in enumerate(is_troop) if troop] or [0]
    rounds = [i for i in order for _ in range(figures.spread_after)] + order * pool
    for index in rounds[:pool]:
        dice[index] += 1
    question = Spread(
        "promotion dice",
        f"Assign {pool} Promotion Dice",
        play.explain(
            f"No model gets more than {figures.spread_after} until every Troop has that many, and so on."
        ),
        tuple(Option(str(count), play.name(m), about(m)) for m, count in zip(candidates, dice, strict=True)),
        pool,
        lambda numbers: spreading_objection(figures, pool, numbers, is_troop),
        subjects=tuple(str(model.id) for model in candidates),
    )
    counts = [int(value or 0) for value in play.ask(question)]
    return {model.id: count for model, count in zip(candidates, counts, strict=True) if count}


def _key(model_id: int, die: int) -> str:
    return f"promotion for {model_id} {die + 1}"


def _roll(play: Play, candidates: list[SheetModel], dice: dict[int, int]) -> None:
    figures, stored = play.figures, play.answers
    keys = [_key(model_id, die) for model_id, count in dice.items() for die in range(count)]
    pool = Pool(stored, [f"promotion {number + 1}" for number in range(len(keys))], keys)
    # Those who have rolled keep the order that they rolled in, however the roster is arranged since.
    waiting = sorted(
        (model for model in candidates if model.id in dice),
        key=lambda model: min(stored.positions(_key(model.id, 0)), default=len(stored.stored)),
    )
    while waiting and (places := _free_places(play)) > 0:
        left = sum(dice[model.id] for model in waiting)
        # The order matters only if a sure promotion or the last place is within reach.
        matters = play.state.failed_promotions + left > figures.sure_after or places < len(waiting)
        done = sorted(dice.keys() - {model.id for model in waiting})
        model = play.choose_model(
            f"promotion order after {' '.join(map(str, done)) or 'nobody'}",
            "Who rolls next?",
            play.explain(f"{_run_of_failures(play)} {places} more can be {figures.elite}."),
            [model for model in candidates if model in waiting] if matters else waiting[:1],
            place=f"promotion order {len(waiting)}",
        )
        assert model
        waiting.remove(model)
        with play.concerning(model.id):
            _roll_for(play, model, dice[model.id], pool)


def _roll_for(play: Play, model: SheetModel, dice: int, pool: Pool) -> None:
    figures, name = play.figures, play.name(model)
    for die in range(dice):
        if play.state.failed_promotions >= figures.sure_after:
            roll, shown = figures.promotes_on, f"gets a sure {figures.promotes_on}"
        else:
            key = _key(model.id, die)
            hint = play.explain(f"It needs a {figures.promotes_on}. {_run_of_failures(play)}")
            roll = play.roll(key, f"Promotion Die for {name}", hint, place=pool.deal(key))[0]
            shown = f"rolls {roll}"
        succeeds = roll >= figures.promotes_on
        play.update_state(failed_promotions=0 if succeeds else play.state.failed_promotions + 1)
        if succeeds:
            play.say(f"{name} {shown} and {_promote(play, model)}.")
            return
        play.say(f"{name} {shown} and is not promoted.")


def _run_of_failures(play: Play) -> str:
    failed, sure_after = play.state.failed_promotions, play.figures.sure_after
    return f"Failed in a row so far: {failed}. After {sure_after}, the next die succeeds."


def _promote(play: Play, model: SheetModel) -> str:
    if is_elite(model):
        play.heal(model, lambda perk: perk.no_xp)
        return "can gain experience again"
    play.update_career(model.id, promoted=True)
    ranked = sorted(zip(play.sheet.ranks, play.document.models, strict=True), key=lambda pair: pair[0])
    play.update(models=tuple(each for _, each in ranked))
    return f"is promoted to {play.figures.elite}"
