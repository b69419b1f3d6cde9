"""Experience Points: who gains how many."""

from collections import Counter

from armoury.names import joined, slug
from armoury.schema.battle import Deed
from armoury.schema.perks import Perk
from campaigns.sequence.play import about
from campaigns.sequence.questions import Option, Spread
from campaigns.systems.trench_crusade.limits import xp_cap
from campaigns.systems.trench_crusade.play import Play
from warbands.document import MAX_XP, DoneDeed
from warbands.rules import SheetModel
from warbands.rules.perks import held, is_elite


def room_for_xp(model: SheetModel) -> int:
    if not is_elite(model) or any(perk.no_xp for perk in model.loadout.effects_of(Perk)):
        return 0
    cap = xp_cap(model.loadout)
    return max(0, ((cap.max_xp or 0) if cap else MAX_XP) - model.career.xp)


def gain_xp(play: Play, model_id: int, reasons: dict[str, int], *, is_for_game: bool = False) -> None:
    model, earned = play.model(model_id), sum(reasons.values())
    earned, remark = play.multiplied("experience", earned) if is_for_game else (earned, "")
    gained = min(earned, room_for_xp(model))
    play.update_career(model_id, xp=model.career.xp + gained)
    words = (
        f"gains {gained} XP ({joined(reasons)}{remark}) and has {model.career.xp + gained}"
        if gained
        else f"gains no XP{remark * (not earned)}"
    )
    limits = [perk.rule for perk in model.loadout.effects_of(Perk) if perk.no_xp or perk.max_xp is not None]
    play.say(
        f"{play.name(model)} {words}{f', because of {joined(limits)}' if gained < earned and limits else ''}."
    )


def experience_step(play: Play, deeds: list[tuple[Deed, DoneDeed]]) -> None:
    play.begin("Experience", "experience")
    elites = [model for model in play.sheet.models if is_elite(model) and model.id in play.fielded]
    reasons = {model.id: Counter({"took part": 1}) for model in elites}
    for model_id in {done.model or 0 for deed, done in deeds if deed.by == "model"} & reasons.keys():
        reasons[model_id]["a Glorious Deed"] = 1
    leaders = [model for model in elites if play.figures.leader in model.loadout.traits]
    times = Counter[str]()
    for index, deed in enumerate(deed for deed, _ in deeds if deed.by == "leader"):
        times[deed.name] += 1
        key = f"leader {slug(deed.name)} {times[deed.name]}"
        hint = f"One {play.figures.leader} gains 1 Experience Point."
        if leader := play.choose_model(key, deed.name, hint, leaders, place=f"leader {index}"):
            reasons[leader.id][deed.name] += 1
    for each in held(play.sheet, Perk):
        if each.effect.xp_for_others and each.model and each.model.id in play.fielded:
            for model_id in reasons.keys() - {each.model.id}:
                reasons[model_id][each.effect.rule] = each.effect.xp_for_others
    for model in elites:
        gain_xp(play, model.id, reasons[model.id], is_for_game=True)


def share_out_spare_xp(play: Play) -> None:
    """A latecomer's. What is not shared out now is kept for later."""
    spare, elites = play.state.spare_xp, [model for model in play.sheet.models if room_for_xp(model)]
    if not spare or not elites:
        return

    def objection(numbers: list[int]) -> str:
        for model, number in zip(elites, numbers, strict=True):
            if number > room_for_xp(model):
                return f"{play.name(model)} can gain {room_for_xp(model)} at most."
        return (
            f"There are {spare} to share, and you have given {sum(numbers)}." if sum(numbers) > spare else ""
        )

    shares = [min(room_for_xp(m), (spare + len(elites) - 1 - i) // len(elites)) for i, m in enumerate(elites)]
    options = tuple(
        Option(str(share), play.name(m), about(m)) for m, share in zip(elites, shares, strict=True)
    )
    hint = play.explain("A latecomer divides them among its ELITE models.", play.rules.cite("victory"))
    title, ids = f"Share out {spare} Experience Points", tuple(str(model.id) for model in elites)
    values = play.ask(Spread("spare xp", title, hint, options, spare, objection, subjects=ids))
    for model, number in zip(elites, (int(value or 0) for value in values), strict=True):
        if number:
            gain_xp(play, model.id, {"as a latecomer": number})
            play.update_state(spare_xp=play.state.spare_xp - number)
