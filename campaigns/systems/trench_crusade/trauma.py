"""The Trauma Step: what becomes of those who were taken Out of Action."""

from armoury.names import joined
from armoury.schema.campaign import Injury
from armoury.schema.perks import Perk, Surgery
from armoury.schema.roll_tables import D66, roll_of
from campaigns.sequence.questions import ChooseOpponent, Option, opponent_subject
from campaigns.systems.trench_crusade.experience import gain_xp
from campaigns.systems.trench_crusade.limits import unfit_at
from campaigns.systems.trench_crusade.play import Play
from warbands.document import MAX_NAME, Events, Mark, RansomKey, Result
from warbands.rules import SheetModel
from warbands.rules.companions import with_training
from warbands.rules.conditions import holds
from warbands.rules.perks import binding, companions, held, is_elite, perks_of


def trauma_step(play: Play, result: Result, events: Events) -> None:
    play.begin("Trauma", "trauma")
    casualties = [m for m in play.sheet.models if m.id in events.out_of_action and m.id in play.fielded]
    # Read first: a skill helps in this step even if its owner dies in it.
    spared = [perk for perk in perks_of(play.sheet) if perk.always_survive]
    for model in play.sheet.models:
        _companions(play, model, events)
        if model.id not in events.out_of_action and not model.career.scars:  # or it may have surgery
            play.pass_over(model.id)
    for model in (model for model in casualties if not is_elite(model)):
        perk = next(
            (p for p in spared if p.always_survive and p.always_survive.matches(model.loadout.traits)), None
        )
        with play.concerning(model.id):
            if perk:
                play.say(f"{play.name(model)} recovers ({perk.rule}).")
            elif (roll := _survival_roll(play, model.id, play.name(model))) >= play.figures.survives_on:
                play.say(f"{play.name(model)} rolls {roll} and survives.")
            else:
                play.remove(model, "Dead", f"rolls {roll} and dies", is_killed=True)
    for model in filter(is_elite, casualties):
        with play.concerning(model.id):
            roll, injury = _trauma_roll(play, model, result)
            with play.following(injury.key):
                _suffer(play, model, roll, injury, result)
    for each in held(play.sheet, Perk):
        if (surgery := each.effect.surgery) and (not surgery.when or holds(surgery.when, play.sheet)):
            _operate(play, each.effect.rule, each.copy or 0, surgery)


def _survival_roll(play: Play, subject: int, name: str) -> int:
    hint = play.explain(f"It survives on {play.figures.survives_on} or more. If it dies, its kit is lost.")
    return play.roll(f"survival {subject}", f"Survival Roll for {name}", hint)[0]


def _companions(play: Play, model: SheetModel, events: Events) -> None:
    for piece, _ in companions(model):
        if (copy_id := model.copy_id(piece)) and copy_id in events.out_of_action:
            name = f"the {piece.name} of {play.name(model)}"
            roll = _survival_roll(play, copy_id, name)
            survives = roll >= play.figures.survives_on
            play.say(f"T{name[1:]} rolls {roll} and {'survives' if survives else 'dies'}.")
            if not survives:
                play.discard(copy.id for copy in with_training(play.catalogue, play.document, copy_id))


def _enemy(play: Play, model: SheetModel, injury: Injury, result: Result) -> str:
    if not injury.names_enemy or not result.opponents:
        return ""
    options = [Option(str(index), each.name) for index, each in enumerate(result.opponents)]
    title = f"Who took {play.name(model)} Out of Action?"
    choice = _choose_opponent(play, f"enemy {model.id}", title, injury.text, options, result)
    return result.opponents[int(choice)].name[:MAX_NAME]


def _choose_opponent(
    play: Play, key: str, title: str, hint: str, options: list[Option], result: Result
) -> str:
    subjects = tuple(map(opponent_subject, result.opponents))
    return play.decide(ChooseOpponent(key, title, hint, tuple(options), subjects=subjects))


def _has(model: SheetModel, injury: Injury, result: Result) -> bool:
    notes = {mark.note for mark in model.career.injuries if mark.key == injury.key}
    if injury.kind == "mark" and injury.names_enemy:  # it can be earned again, against another enemy
        return bool(notes) and notes.issuperset(each.name[:MAX_NAME] for each in result.opponents)
    return bool(notes)


def _trauma_roll(play: Play, model: SheetModel, result: Result) -> tuple[int, Injury]:
    name = play.name(model)
    rolled: list[str] = []
    reroll = next((perk for perk in model.loadout.effects_of(Perk) if perk.rerolls_trauma), None)
    while True:
        hint = play.explain("Roll D66 on the Trauma Table: one die for tens, then one for units.")
        key = f"trauma {model.id} {len(rolled) + 1}"
        with play.following(*rolled[-1:]):
            thrown = play.roll(key, f"Trauma for {name}", hint, 2, labels=("Tens", "Units"))
        roll = roll_of(D66, thrown)
        injury = play.rules.injury_at(roll)
        assert injury  # the pack check has tried every roll
        rolled.append(injury.key)
        if injury.twice == "re-roll" and _has(model, injury, result):
            play.say(f"{name} rolls {roll}, {injury.name}, which it already has: roll again.")
            continue
        if reroll and injury.kind != "recovery":
            options = [Option("keep", f"Keep {injury.name}", injury.text), Option("again", "Re-roll it")]
            title, hint = f"{name} rolls {roll}: {injury.name}", f"{reroll.rule} allows one re-roll."
            with play.following(injury.key):
                choice = play.choose(f"{key} re-roll", title, hint, options)
            if choice == "again":
                play.say(f"{name} rolls {roll}, {injury.name}, and re-rolls it ({reroll.rule}).")
                reroll = None
                continue
        return roll, injury


def _suffer(play: Play, model: SheetModel, roll: int, injury: Injury, result: Result) -> None:
    name, rolled = play.name(model), f"rolls {roll}, {injury.name}"
    if injury.spares and injury.spares.matches(model.loadout.traits):
        play.say(f"{name} {rolled}, which for it is a full recovery.")
    elif injury.kind == "recovery":
        play.say(f"{name} {rolled}.")
    elif _is_saved(play, model, injury):
        return
    elif injury.kind == "dead":
        play.remove(model, injury.name, rolled, is_killed=True)
    elif injury.kind == "captured":
        play.say(f"{name} {rolled}.")
        _ransom(play, model, injury, result)
    elif injury.twice == "removed" and _has(model, injury, result):
        play.remove(model, f"{injury.name} twice", f"{rolled} for the second time, and leaves the roster")
    else:
        _wound(play, model, injury, rolled, result)


def _is_saved(play: Play, model: SheetModel, injury: Injury) -> bool:
    source = next((each for each in held(play.sheet, Perk) if each.effect.cancels_trauma and each.copy), None)
    if source is None or injury.kind == "mark" or injury.xp:
        return False
    rule = source.effect.rule
    options = [Option("use", "Use it: a full recovery"), Option("keep", f"Accept {injury.name}", injury.text)]
    title, hint = f"{play.name(model)}: {injury.name}", f"{rule} can cancel one result, and is then used up."
    if play.choose(f"saved {model.id}", title, hint, options) == "keep":
        return False
    play.discard([source.copy or 0])
    play.say(f"{play.name(model)} would be {injury.name}, and recovers instead. {rule} is used up.")
    return True


def _ransom(play: Play, model: SheetModel, injury: Injury, result: Result) -> None:
    name, strongbox = play.name(model), max(0, play.sheet.purse[play.main.key])
    options = [Option(str(index), f"Pay {each.name} a ransom") for index, each in enumerate(result.opponents)]
    options.append(Option("none", "No ransom is agreed", "The model is executed, and its kit is lost."))
    hint = play.explain(
        f"Agree on a ransom with your opponent. You have {play.main.amount(strongbox)}.", injury
    )
    choice = _choose_opponent(play, f"captor {model.id}", f"{name} is captured", hint, options, result)
    if choice == "none":
        play.remove(model, "Executed", "is executed", is_killed=True)
        return
    captor = result.opponents[int(choice)]
    amount = play.number(f"ransom {model.id}", f"The ransom for {name}", hint, strongbox, play.main.key)
    key = (
        RansomKey(game=result.reference, captor=captor.seat, model=model.id)
        if captor.seat and result.reference
        else None
    )
    play.post(f"Ransom for {name}, to {captor.name}", {play.main.key: -amount}, kind="ransom", ransom=key)
    play.say(f"{name} is ransomed for {play.main.amount(amount)}, and recovers.")


def _wound(play: Play, model: SheetModel, injury: Injury, rolled: str, result: Result) -> None:
    name, career, note = play.name(model), model.career, _enemy(play, model, injury, result)
    if injury.random:
        share = 6 // len(injury.random)
        ranges = [f"{i * share + 1}-{(i + 1) * share}: {each}" for i, each in enumerate(injury.random)]
        roll = play.roll(f"where {model.id}", f"{injury.name} for {name}", "; ".join(ranges) + ".")[0]
        note = injury.random[min((roll - 1) // share, len(injury.random) - 1)]
    scars = career.scars + (injury.kind == "injury")
    if injury.is_recorded:
        play.update_career(
            model.id, scars=scars, injuries=(*career.injuries, Mark(key=injury.key, note=note))
        )
    scar = f" Battle Scars: {scars}." if scars > career.scars else ""
    play.say(f"{name} {rolled}{f' ({note})' if note else ''}. {injury.text}{scar}")
    if injury.loses_kit:
        matching = [
            (c, p) for c, p in play.model(model.id).copies if injury.loses_kit.matches(p.traits, p.cost)
        ]
        lost = [(c, p) for c, p in matching if not (tie := binding(model.loadout, p)) or tie.can_be_lost]
        if lost:
            play.discard(copy.id for copy, _ in lost)
            play.say(f"{name} loses {joined(piece.name for _, piece in lost)}.")
    if injury.xp:
        gain_xp(
            play,
            model.id,
            {injury.name: play.amount(f"lessons {model.id}", f"{injury.name} for {name}", injury.xp)},
        )
    if any(type(effect) is Perk and effect.misses_game for effect in injury.effects):
        play.update_career(model.id, benched=True)
    if scars > career.scars:
        _send_home_if_unfit(play, play.model(model.id))


def _send_home_if_unfit(play: Play, model: SheetModel) -> None:
    if model.career.scars >= unfit_at(model.loadout):
        play.remove(model, "Unfit for Duty", "is Unfit for Duty and goes home", keeps_kit=True)


def _operate(play: Play, rule: str, source: int, surgery: Surgery) -> None:
    hint = f"Roll 2D6: {surgery.heals} or more removes a Battle Scar, and {surgery.harms} adds one."
    scarred = [model for model in play.sheet.models if model.career.scars]
    if model := play.choose_model(
        f"surgery {source} whom", f"{rule}: treat a model?", hint, scarred, "Treat nobody"
    ):
        with play.concerning(model.id), play.following(model.id):
            roll = sum(play.roll(f"surgery {source}", f"{rule} for {play.name(model)}", hint, 2))
        scars = model.career.scars - (roll >= surgery.heals) + (roll <= surgery.harms)
        play.update_career(model.id, scars=scars)
        play.say(f"{rule} for {play.name(model)} rolls {roll}. Battle Scars: {model.career.scars} → {scars}.")
        _send_home_if_unfit(play, play.model(model.id))
