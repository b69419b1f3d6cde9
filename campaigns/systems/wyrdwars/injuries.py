"""What becomes of those who were taken out of action."""

from collections.abc import Collection

from armoury.schema.base import EVERYTHING
from armoury.schema.campaign import row_at
from armoury.schema.roll_tables import D66, roll_of, rolls_of
from campaigns.sequence.questions import Option
from campaigns.systems.wyrdwars.play import Play
from campaigns.systems.wyrdwars.schema import Fight, Injury
from campaigns.systems.wyrdwars.wording import battles
from warbands.document import MAX_MARKS, MAX_NAME, Mark
from warbands.rules import SheetModel

# After this many results that must be rolled again, the Hero is unharmed.
_MOST_ROLLS = 30
_ROLLS = rolls_of(D66)


def injury_step(play: Play) -> None:
    play.begin("Injuries", "injuries")
    casualties = [model for model in play.sheet.models if model.id in play.casualties]
    for model in sorted(casualties, key=play.is_hero):
        with play.concerning(model.id):
            if play.is_hero(model):
                _roll_on_chart(play, f"injury {model.id}", model)
            else:
                _henchman_injury(play, model)
        if play.is_alive(model):
            play.lose_kit(model, play.figures.knacks.shifts_injury)


def _henchman_injury(play: Play, model: SheetModel) -> None:
    name = play.name(model)
    (face,) = play.roll(f"injury {model.id}", f"Injury: {name}", play.explain("Roll a D6."))
    row = row_at(play.figures.henchman_injuries, face)
    if row.dies:
        play.kill(model, "Killed", keeps_kit=row.keeps_kit)
    else:
        play.say(f"{name} survives.")


def _roll_on_chart(play: Play, key: str, hero: SheetModel, rerolls: Collection[str] = ()) -> None:
    name, hint = play.name(hero), play.explain("Roll D66.", play.rules.cite("injuries"))
    for attempt in range(_MOST_ROLLS):
        title = f"{'Further injury' if rerolls else 'Injury'}: {name}{', rolled again' if attempt else ''}"
        thrown = play.roll(f"{key} roll {attempt}", title, hint, 2, labels=("Tens", "Units"))
        roll = _shifted(play, f"{key} shift {attempt}", hero, roll_of(D66, thrown))
        injury, *others = play.rules.injuries_at(roll)
        if injury.name in rerolls:
            play.say(f"{name} rolls {roll}: {injury.name}, which is rolled again.")
            continue
        with play.following(injury.key):
            if others:
                (face,) = play.roll(f"{key} kind", f"{injury.name}: {name}", "Roll a D6.")
                injury = next(i for i in (injury, *others) if i.second_roll[0] <= face <= i.second_roll[1])
            play.say(f"{name} rolls {roll}: {injury.name}.")
            suffer(play, key, hero, injury, rerolls)
        return


def _shifted(play: Play, key: str, hero: SheetModel, roll: int) -> int:
    """A charm acts on its owner's next roll, and is gone whether or not it changes that roll."""
    charm = play.figures.knacks.shifts_injury
    if not (name := play.take_kit(hero, charm)):
        return roll
    place, options = _ROLLS.index(roll), dict[str, Option]()
    for each in (roll, *_ROLLS[max(0, place - 1) : place + 2]):
        injury = play.rules.injuries_at(each)[0]
        label = f"{'Keep' if each == roll else 'Make it'} {each}: {injury.name}"
        options.setdefault(injury.key, Option(str(each), label, injury.text))
    with play.following(roll):
        title, hint = f"{name}: {play.name(hero)}", "It may shift this roll by 1, and is lost either way."
        chosen = int(play.choose(key, title, hint, list(options.values())))
    play.say(f"{play.name(hero)} loses {name}{f', which turns {roll} into {chosen}' * (chosen != roll)}.")
    return chosen


def suffer(play: Play, key: str, hero: SheetModel, injury: Injury, rerolls: Collection[str] = ()) -> bool:
    """Apply a result of the chart, and say whether it was a fight that the Hero won.

    `rerolls` are the results that an earlier one has ruled out.
    """
    rerolls = {injury.name, *rerolls, *injury.rerolls}
    if injury.kind == "dead":
        play.kill(hero, "Killed", keeps_kit=False)
        return False
    if injury.fight:
        return _fight(play, key, hero, injury, injury.fight, rerolls)
    if injury.xp:
        play.gain_xp(hero, play.amount(f"{key} xp", injury.name, injury.xp), injury.name)
    if injury.robbed_by == "others":
        play.lose_kit(hero, EVERYTHING)
    elif injury.robbed_by and (kit := play.take_kit(hero, EVERYTHING)):
        enemy = _enemy(play, key, f"Who robbed {play.name(hero)}?")
        seat = next((each.seat for each in play.opponents if each.name == enemy), None)
        play.tell_rival(seat, f"{enemy} takes {kit} from {play.name(hero)}.")
    if injury.is_recorded:
        _record(play, key, hero, injury)
    if injury.more_rolls:
        title = f"{injury.name}: how many for {play.name(hero)}?"
        for number in range(play.amount(f"{key} count", title, injury.more_rolls)):
            if play.is_alive(hero):
                _roll_on_chart(play, f"{key} further {number}", hero, rerolls)
    return False


def _record(play: Play, key: str, hero: SheetModel, injury: Injury) -> None:
    name = play.name(hero)
    if injury.or_misses:
        options = [
            Option("rest", f"Miss {battles(injury.or_misses)}"),
            Option("keep", "Keep it", injury.text),
        ]
        if play.choose(f"{key} rest", f"{injury.name}: {name}", "Choose one.", options) == "rest":
            play.rest(hero, injury.or_misses)
            return
    note = _enemy(play, key, f"Whom does {name} hate?")[:MAX_NAME] if injury.names_enemy else ""
    mark, marks = Mark(key=injury.key, note=note), play.model(hero.id).career.injuries
    if len(marks) >= MAX_MARKS:
        play.say(f"{name}’s record holds {MAX_MARKS} injuries, and has no room for this one.")
    elif not (note and mark in marks):
        play.update_career(hero.id, injuries=(*marks, mark))


def _enemy(play: Play, key: str, title: str) -> str:
    names = [each.name for each in play.opponents] or ["The enemy warband"]
    options = [Option(name, name) for name in names]
    return play.choose(f"{key} enemy", title, "The warband that took it out of action.", options)


def _fight(play: Play, key: str, hero: SheetModel, injury: Injury, fight: Fight, rerolls: set[str]) -> bool:
    name, options = play.name(hero), [Option("won", "It won"), Option("lost", "It lost")]
    hint = play.explain(injury.text, injury)
    if play.choose(f"{key} fight", f"{injury.name}: how did {name} fare?", hint, options) == "won":
        title = f"{injury.name}: how much {play.main.one}?"
        play.gain_gold(f"{name} won the fight", play.amount(f"{key} purse", title, fight.purse))
        play.gain_xp(hero, fight.xp, injury.name)
        return True
    play.say(f"{name} lost the fight.")
    play.lose_kit(hero, EVERYTHING)
    _roll_on_chart(play, f"{key} beaten", hero, rerolls)
    return False
