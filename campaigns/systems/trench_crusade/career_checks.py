"""The problems of promotions, experience, skills and injuries."""

from collections import Counter
from collections.abc import Iterator

from armoury.names import joined, with_article
from armoury.schema.perks import Perk
from armoury.schema.rewards import ANY_PATRON
from campaigns.systems.trench_crusade.limits import unfit_at, xp_cap
from campaigns.systems.trench_crusade.skill_sources import rolls_allowed, unearned_skills
from campaigns.systems.trench_crusade.state import State
from campaigns.systems.trench_crusade.tables import Tables, tables_of
from warbands.document import Career
from warbands.rules.loadout import Loadout
from warbands.rules.sheet import Problem, Sheet, SheetModel


def check_careers(sheet: Sheet) -> Iterator[Problem]:
    rules = tables_of(sheet.catalogue.edition)
    veterans = [model for model in sheet.models if model.model.career]
    for model in veterans:
        for problem in _of_career(model.loadout, model.career, sheet.document.campaign is not None):
            yield problem._replace(model=model.id)
    yield from _skills_beyond_experience(sheet, rules, veterans)
    yield from _sole_skills(rules, veterans)
    yield from _patron_skills(sheet, rules, veterans)


def _of_career(loadout: Loadout, career: Career, has_next_game: bool) -> tuple[Problem, ...]:
    rules = tables_of(loadout.catalogue.edition)
    return (
        *_record(rules, loadout, career),
        *_marks(rules, loadout, career),
        *_perks(loadout, career, has_next_game),
    )


def _record(rules: Tables, loadout: Loadout, career: Career) -> Iterator[Problem]:
    who, elite = loadout.entry.name, rules.figures.elite
    if career.xp and elite not in loadout.traits:
        message = f"{who} has Experience Points, which only {elite} models gain"
        yield Problem("experience", message, rules.cite("experience"), f"Experience needs {elite}")
    elif (cap := xp_cap(loadout)) and career.xp > (cap.max_xp or 0):
        message = f"{who} has {career.xp} Experience Points, and may have {cap.max_xp} ({cap.rule})"
        yield Problem("experience", message, cap, f"At most {cap.max_xp} Experience Points", excess=career.xp)
    if career.scars >= (most := unfit_at(loadout)):
        message = f"{who} has {career.scars} Battle Scars, and is Unfit for Duty with {most}"
        yield Problem("unfit", message, rules.cite("trauma"), "Unfit for Duty")


def _marks(rules: Tables, loadout: Loadout, career: Career) -> Iterator[Problem]:
    who = loadout.entry.name
    for key, count in Counter(mark.key for mark in career.skills).items():
        skill = rules.skills.get(key)
        if skill and count > 1 and (skill.roll or skill.table in rules.patrons_by_name):
            message = f"{who} has {skill.name} {count} times, and may have it once"
            yield Problem("skill", message, rules.cite("experience"), f"{skill.name} only once", key)
    injuries = [(rules.injuries.get(mark.key), mark) for mark in career.injuries]
    # A mark against one enemy can be earned again against another.
    kinds = Counter(
        (injury.key, mark.note if injury.kind == "mark" and injury.names_enemy else "")
        for injury, mark in injuries
        if injury and injury.is_recorded
    )
    for (key, _), count in kinds.items():
        injury = rules.injuries[key]
        if count > 1:
            cause = (
                "a second takes it off the roster" if injury.twice == "removed" else "a second is re-rolled"
            )
            cited = injury if injury.twice == "removed" else rules.cite("trauma")
            yield Problem("injury", f"{who} has {injury.name} twice: {cause}", cited, "Only once", key)
    for injury in (injury for injury, _ in injuries if injury):
        if injury.kind == "dead":
            yield Problem("injury", f"{who} is {injury.name}", injury, injury.name, injury.key)
        elif injury.spares and injury.spares.matches(loadout.traits):
            message = f"{injury.name} counts as a Full Recovery for {with_article(who)}"
            yield Problem("injury", message, injury, "Does not apply", injury.key, advice=True)


def _perks(loadout: Loadout, career: Career, has_next_game: bool) -> Iterator[Problem]:
    who = loadout.entry.name
    for perk in loadout.effects_of(Perk):
        if perk.never_promoted and career.promoted:
            yield Problem("promotion", f"{who} cannot be promoted", perk, "Cannot be promoted")
        if perk.misses_game and not career.benched and has_next_game:
            message = f"{who} must sit this game out ({perk.rule})"
            yield Problem("must-rest", message, perk, "Must sit this game out")


def _skills_beyond_experience(sheet: Sheet, rules: Tables, veterans: list[SheetModel]) -> Iterator[Problem]:
    unearned = unearned_skills(sheet)
    for model in (model for model in veterans if model.id in unearned):
        career, over = model.career, len(unearned[model.id])
        message = (
            f"{model.entry.name} has {_counted(over, 'skill')} too many for "
            f"{_counted(career.xp, 'Experience Point')} and "
            f"{_counted(rolls_allowed(rules, career), 'Advancement Roll')}: "
            f"{joined(skill.name for skill in unearned[model.id])}"
        )
        brief = "More skills than its experience gives"
        yield Problem("skill", message, rules.cite("experience"), brief, "unearned", over, model.id)


def _counted(number: int, noun: str) -> str:
    return f"{number or 'no'} {noun}{'s' * (number != 1)}"


def _sole_skills(rules: Tables, veterans: list[SheetModel]) -> Iterator[Problem]:
    holders: dict[str, list[int]] = {}
    for model in veterans:
        for key in dict.fromkeys(mark.key for mark in model.career.skills):
            holders.setdefault(key, []).append(model.id)
    for key, ids in holders.items():
        if len(ids) > 1 and (skill := rules.skills.get(key)) and skill.one_per_warband:
            message = f"{len(ids)} models have {skill.name}, and only one in a warband may"
            yield Problem("skill", message, skill, "One per warband", key, len(ids), culprits=tuple(ids[1:]))


def _patron_skills(sheet: Sheet, rules: Tables, veterans: list[SheetModel]) -> Iterator[Problem]:
    patron = rules.patrons.get(State.of(sheet.document).patron)
    if patron is None:
        return
    free = sum(ANY_PATRON in reward.skill_from for find in sheet.finds for reward in find.rewards)
    for model in veterans:
        for skill in filter(None, (rules.skills.get(mark.key) for mark in model.career.skills)):
            if skill.table in rules.patrons_by_name and skill.table != patron.name and (free := free - 1) < 0:
                message = f"{skill.name} is a skill of {skill.table}, and the Patron is {patron.name}"
                yield Problem("skill", message, skill, f"{skill.table} only", skill.key, model=model.id)
