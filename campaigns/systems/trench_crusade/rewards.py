"""Applying what a discovery, a skill or an item gives."""

from armoury.names import slug, with_article
from armoury.schema.campaign import Find, Location
from armoury.schema.rewards import Reward
from campaigns.sequence.questions import Choose, Option
from campaigns.systems.trench_crusade import finds
from campaigns.systems.trench_crusade.experience import gain_xp, room_for_xp
from campaigns.systems.trench_crusade.play import Play
from campaigns.systems.trench_crusade.skills import choose_skill, learn, make_advancement_rolls, skills_in
from warbands.careers import mark_name
from warbands.document import Discovery, Model


def discover(play: Play, location: Location, find: Find) -> None:
    found = Discovery(location=location.key, find=find.key, game=play.campaign.game - 1)
    play.update_campaign(discoveries=(*play.campaign.discoveries, found))
    play.say(f"{location.name}{f', {find.name}' if len(location.finds) > 1 else ''}: {find.text}")
    with play.following(find.key):
        for index, reward in enumerate(find.rewards):
            apply_reward(play, f"{location.key} {index}", reward, location.name)


def apply_reward(play: Play, key: str, reward: Reward, source: str, learner: int = 0) -> None:
    """`learner` is the id of the model whose skill this is."""
    if reward.on_roll:
        roll = play.roll(f"{key} chance", source, f"There is more to find on {reward.on_roll} or more.")[0]
        play.say(f"A roll of {roll} finds {'more' if roll >= reward.on_roll else 'nothing more'}.")
        if roll < reward.on_roll:
            return
    _strike_off(play, key, reward, source)
    _money(play, key, reward, source)
    finds.take_items(play, key, reward, source)
    # No location is discovered twice, which also ends a pack's circle of discoveries.
    if reward.discovers and all(
        found.location != slug(reward.discovers) for found in play.campaign.discoveries
    ):
        location = play.rules.locations[slug(reward.discovers)]
        discover(play, location, location.finds[0])
    if reward.recruit:
        _recruit(play, key, reward, source)
    elif reward.pick:
        finds.pick(play, key, reward.pick, source)
    _experience(play, key, reward, source)
    _skills(play, key, reward, source, learner)
    if reward.heals:
        _heal(play, key, reward, source)


def _strike_off(play: Play, key: str, reward: Reward, source: str) -> None:
    for left in range(reward.how_many if reward.strikes_off else 0, 0, -1):
        models = [
            m
            for m in play.sheet.models
            if reward.strikes_off and reward.strikes_off.matches(m.loadout.traits)
        ]
        hint = f"{left} more must go, with their kit."
        if model := play.choose_model(
            f"{key} strike {left}", source, hint, models if len(models) > left else models[:1]
        ):
            play.remove(model, source, "is struck off")


def _money(play: Play, key: str, reward: Reward, source: str) -> None:
    amounts = {
        currency: play.amount(f"{key} {currency}", source, dice) for currency, dice in reward.gain.items()
    }
    points = play.amount(f"{key} points", f"{source}: Victory Points", reward.points) if reward.points else 0
    for currency, most in (reward.exchange or {}).items():
        hint = f"Each {currency} that you give up is a Campaign Victory Point."
        given = play.number(f"{key} exchange", source, hint, min(most, play.sheet.purse[currency]), currency)
        amounts[currency], points = amounts.get(currency, 0) - given, points + given
    if any(amounts.values()) or points:
        play.gain(source, amounts, points)


def _recruit(play: Play, key: str, reward: Reward, source: str) -> None:
    entry = next((each for each in play.catalogue.list.entries if each.name == reward.recruit), None)
    before, problems = play.document, play.sheet.excesses
    if entry:
        model_id = play.new_id()
        play.update(models=(*play.document.models, Model(id=model_id, entry=entry.key)))
    if entry is None or any(
        (problem.code, problem.subject) == ("too-many", entry.key)
        and problem.excess > problems.get(problem.identity, 0)
        for problem in play.sheet.problems
    ):
        play.document = before
        play.say(f"The warband cannot take on {with_article(reward.recruit)}.")
        return
    play.say(f"The warband is joined by {with_article(entry.name)}.")
    for name in reward.kit:
        finds.give(play, model_id, next(o for o in finds.offers_for(play, model_id) if o.item.name == name))
    if reward.pick:
        finds.pick(play, key, reward.pick, source, model_id)


def _experience(play: Play, key: str, reward: Reward, source: str) -> None:
    chosen: list[int] = []
    for left in range(reward.xp_for, 0, -1):
        models = [model for model in play.sheet.models if room_for_xp(model) and model.id not in chosen]
        hint = f"Choose a model to gain 1 Experience Point ({left} to go)."
        if model := play.choose_model(
            f"{key} xp {left}", source, hint, models if len(models) > left else models[:1]
        ):
            chosen.append(model.id)
            gain_xp(play, model.id, {source: 1})
    if chosen:
        make_advancement_rolls(play, apply_reward)


def _skills(play: Play, key: str, reward: Reward, source: str, learner: int) -> None:
    if reward.mark:
        gift = next(skill for skill in play.rules.skills.values() if skill.name == reward.mark)
        if (model := play.choose_model(f"{key} whom", source, gift.text, play.sheet.models)) is None:
            return
        with play.concerning(model.id), play.following(model.id):
            learn(play, f"{key} mark", model.id, gift, apply_reward, granted=True)
            _further_skill(play, key, reward, source, model.id)
    elif learner:
        _further_skill(play, key, reward, source, learner)


def _further_skill(play: Play, key: str, reward: Reward, source: str, learner: int) -> None:
    if reward.skill_from:
        model = play.model(learner)
        skills = skills_in(play, model, reward.skill_from)
        if skill := choose_skill(play, f"{key} skill", model, f"{source} gives it one of these.", skills):
            learn(play, key, learner, skill, apply_reward, granted=True)


def _heal(play: Play, key: str, reward: Reward, source: str) -> None:
    scarred = [model for model in play.sheet.models if model.career.scars]
    if (model := play.choose_model(f"{key} whom", source, "It loses one Battle Scar.", scarred)) is None:
        return
    injuries, cured = list(model.career.injuries), ""
    known = [(index, play.rules.injuries.get(mark.key)) for index, mark in enumerate(injuries)]
    options = [
        Option(str(index), mark_name(play.rules, injuries[index]), injury.text)
        for index, injury in known
        if injury and injury.kind == "injury"
    ]
    if options and reward.heals == "scar and injury":
        title, marks = f"Cure {play.name(model)} of what?", tuple(f"{m.key}:{m.note}" for m in injuries)
        with play.concerning(model.id), play.following(model.id):
            index = int(play.decide(Choose(f"{key} injury", title, "", tuple(options), subjects=marks)))
        cured = f" and {mark_name(play.rules, injuries.pop(index))}"
    play.update_career(model.id, scars=model.career.scars - 1, injuries=tuple(injuries))
    play.say(f"{play.name(model)} loses a Battle Scar{cured}.")
