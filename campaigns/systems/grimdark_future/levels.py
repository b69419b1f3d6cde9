"""Rolling the traits and skills that levels bring."""

from collections.abc import Iterator
from operator import attrgetter

from armoury.names import joined
from campaigns.sequence.questions import Option
from campaigns.systems.grimdark_future.play import Play, Unit
from campaigns.systems.grimdark_future.records import Record
from campaigns.systems.grimdark_future.schema import Skill
from warbands.rules import Sheet, SheetModel
from warbands.rules.joining import units_of


def level_up(play: Play) -> None:
    for unit in list(_rolling_together(play.sheet)):
        record = Record.of(unit[0])
        with play.concerning(unit[0].id):
            for _ in range(record.traits_due):
                gain_trait(play, unit)
            for _ in range(record.skills_due):
                _gain_skill(play, play.model(unit[0].id))


def _rolling_together(sheet: Sheet) -> Iterator[Unit]:
    """The copies of a combined unit share their rolls if they have the same levels and traits."""
    for unit in units_of(sheet):
        if len({(Record.of(model).levels, model.career.skills) for model in unit}) == 1:
            yield unit
        else:
            yield from ([model] for model in unit)


def gain_trait(play: Play, unit: Unit, place: str = "") -> None:
    """`place` names the app's dice, where they must not depend on the unit."""
    record, rows = Record.of(play.model(unit[0].id)), play.rules.of_kind("trait")
    level, name = len(record.counted_traits) + 1, play.title(unit)
    key, title = f"trait {unit[0].id} {level}", f"Level {level} trait of {name}"
    open_rows = [row for row in rows if row.repeats or row not in record.traits]
    if not (picks := {row.key: row for row in open_rows if not row.picks_another}):
        play.say(f"{name} has every trait.")
        return
    # A file may record the roll that gave a pick, and not yet the pick.
    if not (record.traits and record.traits[-1].picks_another and len(record.traits) == level):
        trait = play.roll_on(key, title, rows, open_rows, attrgetter("name"), place)
        _learn(play, key, unit, trait)
        if not trait.picks_another:
            return
    options = [Option(each.key, each.name, each.text) for each in picks.values()]
    hint = play.explain("It can have any trait that is open to it.")
    _learn(play, key, unit, picks[play.choose(f"{key} pick", f"{title}: pick one", hint, options)])


def _learn(play: Play, key: str, unit: Unit, skill: Skill) -> None:
    note = ""
    if skill.choices:
        title = f"{skill.name} for {play.title(unit)}: {joined(skill.choices, 'or')}?"
        options = [Option(choice, choice) for choice in skill.choices]
        note = play.choose(f"{key} {skill.key}", title, play.explain(skill.text), options)
    play.learn(unit, skill, note)


def _gain_skill(play: Play, hero: SheetModel) -> None:
    record = Record.of(hero)
    if not (name := next(iter(record.open_sets), "") or _new_set(play, hero, record)):
        return
    rows, level = play.rules.skill_set(name), len(record.skills) + 1
    open_rows = [row for row in rows if row not in record.skills]
    key, title = f"skill {hero.id} {level}", f"Level {level} skill of {play.name(hero)}"
    # The app's die is the same whichever set was picked, so that trying both draws no new one.
    _learn(play, key, [hero], play.roll_on(key, title, rows, open_rows, attrgetter("name")))


def _new_set(play: Play, hero: SheetModel, record: Record) -> str:
    rows, name = play.figures.skill_sets, play.name(hero)
    open_rows = [row for row in rows if set(row.either) - record.sets.keys()]
    if not open_rows or len(record.sets) >= play.figures.most_skill_sets:
        return ""
    key = f"skill set {hero.id} {len(record.sets) + 1}"
    title = f"{'Next skill' if record.sets else 'Skill'} set of {name}"
    row = play.roll_on(key, title, rows, open_rows, lambda row: joined(row.either, "or"))
    options = [
        Option(each, each, " ".join(f"{skill.name}: {skill.text}" for skill in play.rules.skill_set(each)))
        for each in row.either
        if each not in record.sets
    ]
    hint = play.explain("Its skills are rolled from this set until it has them all.")
    return play.choose(f"{key} pick", f"{title}: pick one", hint, options)
