"""The problems of a unit whose past the rules cannot give."""

from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from armoury.names import joined
from campaigns.systems.grimdark_future.records import Record
from warbands.document import Career
from warbands.rules import Sheet
from warbands.rules.sheet import Problem


class Fault(NamedTuple):
    code: str
    # It follows the unit's name.
    message: str
    brief: str
    part: str = "experience"


def counted(number: int, one: str, several: str = "") -> str:
    return f"{number} {one if number == 1 else several or f'{one}s'}"


def check_records(sheet: Sheet) -> Iterator[Problem]:
    campaign = sheet.document.campaign
    for model in (model for model in sheet.models if model.model.career):
        record, career = Record.of(model), model.career
        faults = [*_levels(record, career), *_marks(record, career), *_sets(record)]
        faults += _missions(record, career, campaign.game - 1) if campaign else []
        for code, message, brief, part in faults:
            cited = record.tables.cite(part)
            yield Problem(code, f"{model.entry.name} {message}", cited, brief, brief, model=model.id)
        if due := record.traits_due + record.skills_due:
            message = f"{model.entry.name} has {counted(due, 'roll')} to make for its levels"
            cited = record.tables.cite("experience")
            yield Problem("rolls-due", message, cited, "Has levelled up", model=model.id, advice=True)


def _levels(record: Record, career: Career) -> Iterator[Fault]:
    figures = record.tables.figures
    if career.xp > figures.most_xp:
        message = f"has {career.xp} XP, and no unit can earn more than {figures.most_xp}"
        yield Fault("experience", message, f"At most {figures.most_xp} XP")
    traits = len(record.counted_traits) or len(record.traits)
    for kind, count in (("trait", traits), ("skill", len(record.skills) * record.is_hero)):
        if count > record.levels:
            allowed = f"{career.xp} XP allows {record.levels}: one for each {figures.level_xp} XP"
            yield Fault("skills", f"has {counted(count, kind)}, and {allowed}", f"Too many {kind}s")


def _marks(record: Record, career: Career) -> Iterator[Fault]:
    for_heroes = [mark.name for mark in (*record.skills, *record.talents, *record.injuries)]
    if for_heroes and not record.is_hero:
        yield Fault("heroes-only", f"has {joined(for_heroes)}, which only a hero can gain", "Only for heroes")
    once = [skill for skill in (*record.traits, *record.talents, *record.skills) if not skill.repeats]
    for name, times in Counter(mark.name for mark in (*once, *record.injuries)).items():
        if times > 1:
            yield Fault("twice", f"has {name} {times} times, and can gain it only once", f"{name} only once")
    for injury in record.injuries:
        if not injury.is_recorded:
            message = f"has the injury {injury.name}, which no unit in an army can have"
            yield Fault("injuries", message, f"Cannot be {injury.name}", "injuries")
    if career.misses > (most := record.tables.figures.rest_die):
        message = f"has {career.misses} missions to miss, and a unit misses {most} at most"
        yield Fault("injuries", message, "Misses too many missions", "injuries")
    foreign = {
        "scars": career.scars,
        "a promotion": career.promoted,
        "a healed injury": any(mark.healed for mark in career.injuries),
    }
    if names := [name for name, has in foreign.items() if has]:
        message = f"has {joined(names)}, which this game’s campaign never gives"
        yield Fault("record", message, "Not in this game", "injuries")


def _sets(record: Record) -> Iterator[Fault]:
    if len(record.sets) > (most := record.tables.figures.most_skill_sets):
        message = f"has skills of {len(record.sets)} sets ({joined(record.sets)}), and can have {most}"
        yield Fault("skill-sets", message, f"At most {most} skill sets")
    elif len(names := record.open_sets) > 1:
        whole = len(record.tables.skill_set(names[0]))
        # A record may leave out skills, so long as its levels have room for the rest of the first set.
        if whole - record.sets[names[0]] > record.skills_due:
            message = f"has skills of {joined(names)}, and needs all {whole} of one set before a second"
            yield Fault("skill-sets", message, "One skill set at a time")


def _missions(record: Record, career: Career, played: int) -> Iterator[Fault]:
    if not played and (career.xp or career.misses):
        past = f"{career.xp} XP" if career.xp else "missions to miss"
        yield Fault("too-early", f"has {past} before the first mission, when a unit has 0", "No mission yet")
    if record.is_hero and (count := len(record.injuries) + len(record.talents)) > played:
        has = counted(count, "injury or talent", "injuries and talents")
        message = f"has {has} after {counted(played, 'mission')}, and gains at most 1 in each"
        yield Fault("too-early", message, "Too few missions", "injuries")
