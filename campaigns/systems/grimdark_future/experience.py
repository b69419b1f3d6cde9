"""The experience that a mission earns."""

from campaigns.sequence.questions import Option, Spread
from campaigns.systems.grimdark_future.mission import Mission
from campaigns.systems.grimdark_future.play import Play, Unit
from warbands.document import MAX_XP


def experience_step(play: Play, mission: Mission) -> None:
    play.begin("Experience", "experience")
    figures, kills = play.figures, _kill_xp(play, mission)
    for unit in mission.remaining:
        key = unit[0].id
        earned = mission.xp[key] + kills[key] + figures.survivor_xp * (key not in mission.casualties)
        earned, remark = play.multiplied("experience", earned)
        for model in unit if earned or remark else ():
            had = model.career.xp
            xp = max(had, min(had + earned, figures.most_xp))
            play.update_career(model.id, xp=xp)
            limit = ", the most that a unit can" * (xp < had + earned)
            play.say(f"{play.name(model)} earns {earned} XP{remark}, and has {xp}{limit}.")


def _kill_xp(play: Play, mission: Mission) -> dict[int, int]:
    """A hero and the unit that it joined share a row. The dead keep theirs, in case their roll is changed."""
    if not mission.remaining:
        return {}
    teams: dict[int, list[Unit]] = {}
    for unit in mission.units:
        teams.setdefault(unit[0].model.joined_unit or -unit[0].id, []).append(unit)
    worth = play.figures.kill_xp
    hint = (
        f"{worth.unit} for each unit killed, {worth.hero} for a hero, and {worth.both} for a hero with its "
        "unit. The XP for surviving is added for you."
    )
    question = Spread(
        "kills",
        "How much XP did each earn for kills?",
        play.explain(hint),
        tuple(_row(play, mission, team) for team in teams.values()),
        MAX_XP,
        lambda numbers: f"Give each unit {MAX_XP} at most." if max(numbers) > MAX_XP else "",
        subjects=tuple(str(team[0][0].id) for team in teams.values()),
    )
    answers = zip(teams.values(), play.ask(question), strict=True)
    return {unit[0].id: int(xp) for team, xp in answers for unit in team}


def _row(play: Play, mission: Mission, team: list[Unit]) -> Option:
    models = [model for unit in team for model in unit]
    if all(unit[0].id in mission.lost for unit in team):
        return Option("0", play.title(models), "Earns nothing from this mission")
    return Option("0", play.title(models), "Joined, so each earns this" if len(models) > 1 else "")
