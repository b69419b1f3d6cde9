"""Where a model's skills can have come from, for those that are not marked as granted.

Other builders' files have no such mark, and neither has anything that version 0.1.0 stored or exported.
"""

from collections import Counter
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from armoury.schema.campaign import Skill
from armoury.schema.lists import Rule
from armoury.schema.perks import Perk
from armoury.schema.rewards import ANY_PATRON, OWN_PATRON, Reward
from campaigns.systems.trench_crusade.tables import Tables, tables_of
from warbands.document import Campaign, Career
from warbands.rules.sheet import Sheet, SheetModel


def rolls_allowed(rules: Tables, career: Career) -> int:
    """A roll that was made stays made if the experience is lowered afterwards."""
    return max(rules.advancements_at(career.xp), career.advancements)


def unearned_skills(sheet: Sheet) -> dict[int, list[Skill]]:
    """By model id, the skills that are left over once every roll and every grant has been given one."""
    return {model.id: account.unearned for model, account in _accounts(sheet) if account.unearned}


def careers_with_recorded_grants(sheet: Sheet) -> dict[int, Career]:
    """By model id, with a mark on each skill that only the ledger or the chronicle accounts for.

    A print-out has neither of those, so an export must say it on the skill.
    """
    return {model.id: with_granted(model.career, account.recorded) for model, account in _accounts(sheet)}


def with_granted(career: Career, skills: Iterable[Skill]) -> Career:
    marks = list(career.skills)
    for skill in skills:
        place = max(i for i, mark in enumerate(marks) if mark.key == skill.key and not mark.granted)
        marks[place] = marks[place].model_copy(update={"granted": True})
    return career.model_copy(update={"skills": tuple(marks)})


class _Account(NamedTuple):
    recorded: list[Skill]
    unearned: list[Skill]


def _accounts(sheet: Sheet) -> list[tuple[SheetModel, _Account]]:
    """For the models that have more skills than rolls."""
    rules = tables_of(sheet.catalogue.edition)
    suspects = [
        model
        for model in sheet.models
        if model.career.skills and len(model.career.skills) > rolls_allowed(rules, model.career)
    ]
    if not suspects:
        return []
    sources = _Sources(sheet, rules)
    return [(model, sources.account_for(model)) for model in suspects]


class _Sources:
    """What a warband has that can account for one skill each, on any of its models."""

    def __init__(self, sheet: Sheet, rules: Tables) -> None:
        self.rules, self.campaign = rules, sheet.document.campaign or Campaign()
        self.explorations = Counter(name for find in sheet.finds for name in _explorations(find))
        # Other builders may show the skill that a discovery gave, and not the gift that came with it.
        gifts = {skill.name for model in sheet.models for skill in self._held(model)}
        rewards = [reward for find in sheet.finds for reward in find.rewards]
        self.unclaimed = [reward for reward in rewards if reward.mark and reward.mark not in gifts]
        self.adjustments = [line.text for line in self.campaign.ledger if line.kind == "adjustment"]
        self.taken_by_hand = Counter[str]()

    def account_for(self, model: SheetModel) -> _Account:
        rolls = rolls_allowed(self.rules, model.career)
        marks = (self.rules.skills.get(mark.key) for mark in model.career.skills if not mark.granted)
        # A skill with no table is a gift, which takes no roll.
        skills = [skill for skill in marks if skill and skill.table]
        recorded = []
        for skill in list(skills):
            if len(skills) > rolls and self._take_exploration(skill):
                skills.remove(skill)
            elif len(skills) > rolls and self._take_adjustment(skill):
                skills.remove(skill)
                recorded.append(skill)
        for giver, reward in sorted(self._own_grants(model), key=lambda pair: len(pair[1].skill_from)):
            if given := self._given_by(reward, (skill for skill in skills if skill is not giver)):
                skills.remove(given)
        for reward in list(self.unclaimed):
            if len(skills) > rolls and (given := self._given_by(reward, skills)):
                skills.remove(given)
                self.unclaimed.remove(reward)
        if (over := len(skills) - rolls) <= 0:
            return _Account(recorded, [])
        # Version 0.1.0 forgot the rolls made when experience was lowered, but its chronicle has them.
        journal = [line for game in self.campaign.games for line in game.journal]
        unearned = [skill for skill in skills if not _times_gained(skill, journal)][-over:]
        rolled = [skill for skill in skills if _times_gained(skill, journal)]
        return _Account(recorded + rolled[: over - len(unearned)], unearned)

    def _held(self, model: SheetModel) -> list[Skill]:
        return [skill for mark in model.career.skills if (skill := self.rules.skills.get(mark.key))]

    def _own_grants(self, model: SheetModel) -> Iterator[tuple[Skill, Reward]]:
        for skill in self._held(model):
            yield from ((skill, reward) for reward in skill.rewards)
            if not skill.table:
                rewards = (reward for find in self.rules.every_find() for reward in find.rewards)
                yield from ((skill, reward) for reward in rewards if reward.mark == skill.name)

    def _given_by(self, reward: Reward, skills: Iterable[Skill]) -> Skill | None:
        tables = set(reward.skill_from)
        if tables & {OWN_PATRON, ANY_PATRON}:  # whether it is the right Patron's is checked elsewhere
            tables.update(self.rules.patrons_by_name)
        return next((skill for skill in skills if skill.table in tables), None)

    def _take_exploration(self, skill: Skill) -> bool:
        """Other builders put on a model the Exploration Skill that a discovery gave to the warband."""
        name = next((name for name in _explorations(skill) if self.explorations[name]), None)
        if name:
            self.explorations[name] -= 1
        return name is not None

    def _take_adjustment(self, skill: Skill) -> bool:
        is_left = self.taken_by_hand[skill.key] < _times_gained(skill, self.adjustments)
        self.taken_by_hand[skill.key] += is_left
        return is_left


def _explorations(rule: Rule) -> list[str]:
    return [effect.exploration for effect in rule.effects if type(effect) is Perk and effect.exploration]


def _times_gained(skill: Skill, lines: Iterable[str]) -> int:
    """These words are the only record that version 0.1.0 kept, so they must not follow later wording."""
    words = f"gains {skill.name}"
    return sum(words in line for line in lines)
