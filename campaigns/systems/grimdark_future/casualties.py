"""What becomes of the units that were destroyed or routed."""

from operator import attrgetter

from armoury.listings import roll_range
from armoury.schema.campaign import row_at
from campaigns.sequence.questions import Option
from campaigns.systems.grimdark_future.mission import Mission
from campaigns.systems.grimdark_future.play import Play, Unit
from campaigns.systems.grimdark_future.records import Record, is_hero
from campaigns.systems.grimdark_future.schema import Casualty
from campaigns.systems.grimdark_future.state import State
from warbands.document import Events, Mark
from warbands.rules import SheetModel

_FOR_A_HERO = {"dead": "an injury", "talent": "a talent"}


def casualties_step(play: Play, mission: Mission, events: Events) -> None:
    play.begin("Casualties", "injuries")
    for unit in mission.remaining:
        with play.concerning(unit[0].id):
            if unit[0].id in mission.casualties:
                _check(play, mission, unit)
            elif any(model.id in events.out_of_action for model in unit):
                play.say(f"{play.title(unit)} are one unit, which was not wholly destroyed.")


def _check(play: Play, mission: Mission, unit: Unit) -> None:
    first, name = unit[0], play.title(unit)
    if event := mission.fates.get(first.id):
        if event.fate == "dies":
            _die(play, mission, unit)
        else:
            play.say(f"{name}: back with the army ({event.name}).")
        return
    result = _roll(play, unit, "")
    if result.outcome == "dead" and _has_second_chance(play, mission, unit):
        result = _roll(play, unit, " again")
    if result.outcome == "recovered":
        play.say(f"{name}: {result.name}.")
    elif is_hero(first.loadout):
        (_injure if result.outcome == "dead" else _give_talent)(play, mission, first)
    elif result.outcome == "dead":
        _die(play, mission, unit)
    else:
        mission.xp[first.id] += result.xp
        play.say(f"{name}: {result.name}, for {result.xp} XP.")


def _roll(play: Play, unit: Unit, again: str) -> Casualty:
    rows, names = play.figures.casualties, _FOR_A_HERO if is_hero(unit[0].loadout) else {}
    table = "; ".join(f"{roll_range(row.rolls)} {names.get(row.outcome, row.name)}" for row in rows)
    title = f"Casualty roll{again} for {play.title(unit)}"
    (face,) = play.roll(f"casualty {unit[0].id}{again}", title, play.explain(f"{table}."))
    return row_at(rows, face)


def _has_second_chance(play: Play, mission: Mission, unit: Unit) -> bool:
    """It is offered at each death until the army pays, and is then free."""
    if (event := mission.second_chance) is None or mission.has_paid:
        return mission.has_paid
    price = event.second_chance or 0
    if play.purse < price:
        return False
    options = [Option("pay", f"Pay {play.main.amount(price)}"), Option("no", "Keep the roll")]
    hint = play.explain("One payment lets each unit roll again once.", event)
    title = f"{event.name}: roll again for {play.title(unit)}?"
    if play.choose(f"second chance {unit[0].id}", title, hint, options) == "pay":
        play.gain(event.name, {play.main.key: -price})
        mission.has_paid = True
    return mission.has_paid


def _die(play: Play, mission: Mission, unit: Unit) -> None:
    mission.lost.add(unit[0].id)
    if not State.of(play.document).no_permadeath:
        for model in unit:
            play.remove(model, "Dead", "is dead")
        return
    name, faces = play.title(unit), play.figures.rest_die
    hint = play.explain(f"No Permadeath: in place of dying, it misses D{faces} missions.")
    (misses,) = play.roll(f"rest {unit[0].id}", f"Missions that {name} must miss", hint, faces=faces)
    for model in unit:
        play.update_career(model.id, misses=misses, benched=True)
    play.say(f"{name}: no XP from this mission, and {misses} to sit out (No Permadeath).")


def _injure(play: Play, mission: Mission, hero: SheetModel) -> None:
    rows, held = list(play.rules.injuries.values()), Record.of(hero).injuries
    open_rows = [row for row in rows if row not in held or not row.is_recorded]
    if not open_rows:
        play.say(f"{play.name(hero)} has every injury, and recovers.")
        return
    injury = play.roll_on(
        f"injury {hero.id}", f"Injury of {play.name(hero)}", rows, open_rows, attrgetter("name")
    )
    if injury.kind == "dead":
        _die(play, mission, [hero])
        return
    if injury.is_recorded:
        play.update_career(hero.id, injuries=(*hero.career.injuries, Mark(key=injury.key)))
    play.say(f"{play.name(hero)}: {injury.name}. {injury.text}")


def _give_talent(play: Play, mission: Mission, hero: SheetModel) -> None:
    rows, held = play.rules.of_kind("talent"), Record.of(hero).talents
    if not (open_rows := [row for row in rows if row not in held]):
        play.say(f"{play.name(hero)} has every talent, and recovers.")
        return
    talent = play.roll_on(
        f"talent {hero.id}", f"Talent of {play.name(hero)}", rows, open_rows, attrgetter("name")
    )
    play.learn([hero], talent)
    mission.xp[hero.id] += talent.xp
