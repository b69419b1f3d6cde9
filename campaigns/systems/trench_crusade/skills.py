"""Advancement Rolls, and learning a skill."""

from collections.abc import Callable, Sequence
from itertools import combinations

from armoury.names import slug
from armoury.schema.campaign import Skill
from armoury.schema.rewards import ANY_PATRON, OWN_PATRON, Reward
from campaigns.sequence.answers import Pool
from campaigns.sequence.questions import Option, Text
from campaigns.systems.trench_crusade.duties import rolls_due
from campaigns.systems.trench_crusade.play import Play
from warbands.document import MAX_MARKS, Mark
from warbands.rules import SheetModel

# Applies one of a skill's rewards to its learner: the play, a key, the reward, its source and the model's id.
Rewarder = Callable[[Play, str, Reward, str, int], None]


def can_learn(play: Play, model: SheetModel, skill: Skill) -> bool:
    if len(model.career.skills) >= MAX_MARKS:
        return False
    if not (skill.roll or skill.table in play.rules.patrons_by_name):  # these can be held many times over
        return True
    holders = play.sheet.models if skill.one_per_warband else [model]
    return all(mark.key != skill.key for holder in holders for mark in holder.career.skills)


def skills_in(play: Play, model: SheetModel, tables: Sequence[str]) -> list[Skill]:
    """Those that the model could learn."""
    patrons = play.rules.patrons
    own = [patrons[play.state.patron].name] if play.state.patron in patrons else []
    meanings = {OWN_PATRON: own, ANY_PATRON: [patron.name for patron in patrons.values()]}
    names = [name for table in tables for name in meanings.get(table, [table])]
    return [skill for name in names for skill in play.rules.skills_of(name) if can_learn(play, model, skill)]


def rolled_skills(play: Play, model: SheetModel, table: str, roll: int) -> list[Skill]:
    """What a roll offers. For a skill that the model has, that is the next lower, or else the next higher."""
    if all(skill.roll != roll for skill in play.rules.skills_of(table)):
        return skills_in(play, model, [OWN_PATRON])
    free = sorted(skills_in(play, model, [table]), key=lambda skill: skill.roll or 0)
    return [skill for skill in free if (skill.roll or 0) <= roll][-1:] or free[:1]


def choose_skill(play: Play, key: str, model: SheetModel, hint: str, skills: list[Skill]) -> Skill | None:
    options = {skill.key: Option(skill.key, skill.name, f"{skill.table} · {skill.text}") for skill in skills}
    if not options:
        play.say(f"{play.name(model)} has no skill left to learn there.")
        return None
    return play.rules.skills[
        play.choose(key, f"A skill for {play.name(model)}", hint, list(options.values()))
    ]


def learn(play: Play, key: str, model_id: int, skill: Skill, reward: Rewarder, *, granted: bool) -> None:
    model = play.model(model_id)
    with play.following(skill.key):
        question = Text(f"{key} note", f"{skill.name}: {skill.asks}", skill.text)
        note = play.ask(question)[0] if skill.asks else ""
    mark = Mark(key=skill.key, note=note, granted=granted or None)
    play.update_career(model_id, skills=(*model.career.skills, mark))
    play.say(f"{play.name(model)} gains {skill.name}{f' ({note})' if note else ''}. {skill.text}")
    for index, each in enumerate(skill.rewards):
        reward(play, f"{key} {skill.key} {index}", each, skill.name, model_id)


def make_advancement_rolls(play: Play, reward: Rewarder) -> None:
    for model_id in [model.id for model in play.sheet.models]:
        with play.concerning(model_id):
            while rolls_due(model := play.model(model_id)):
                _advance(play, model, reward)


def _advance(play: Play, model: SheetModel, reward: Rewarder) -> None:
    name, number, cited = play.name(model), model.career.advancements + 1, play.rules.cite("experience")
    key, tables = f"advancement {model.id} {number}", play.figures.skill_tables
    pairs = list(combinations(tables, 2))
    options = [Option(str(index), f"{first} + {second}") for index, (first, second) in enumerate(pairs)]
    hint = play.explain(
        "Pick two Skill Tables. You roll 2D6 on each, and learn one of the two skills.", cited
    )
    offered: list[Skill] = []
    pair = pairs[int(play.choose(f"{key} tables", f"Advancement Roll for {name}", hint, options))]
    keys = [f"{key} roll on {slug(table)}" for table in pair]
    pool = Pool(play.answers, [f"{key} roll {turn}" for turn in range(len(pair))], keys)
    for table, roll_key in zip(pair, keys, strict=True):
        title, hint = f"{table} Skills for {name}", play.explain("Roll 2D6.", cited)
        roll = sum(play.roll(roll_key, title, hint, 2, place=pool.deal(roll_key)))
        skills = rolled_skills(play, model, table, roll)
        printed = next((skill for skill in play.rules.skills_of(table) if skill.roll == roll), None)
        if printed is None:
            outcome = "a Patron skill" + ("" if play.state.patron else ", but the warband has no Patron")
        else:
            outcome = printed.name + "".join(
                f" is taken, so {each.name}" for each in skills if each is not printed
            )
        play.say(f"{name} rolls {roll} on {table}: {outcome}.")
        offered += skills
    play.update_career(model.id, advancements=number)
    if skill := choose_skill(play, f"{key} skill", model, "It learns one of these.", offered):
        learn(play, key, model.id, skill, reward, granted=False)
