"""Gaining experience, and rolling for Level Ups."""

from collections.abc import Mapping, Sequence

from armoury.catalogue import Offer
from armoury.schema.campaign import row_at
from campaigns.sequence.questions import Option
from campaigns.systems.wyrdwars.levels import level_ups_due, level_ups_taken, open_gains
from campaigns.systems.wyrdwars.play import Play
from campaigns.systems.wyrdwars.schema import LevelUp
from warbands.rules import SheetModel

# After this many results that must be rolled again, the player takes whatever is still open.
_MOST_ROLLS = 20


def experience_step(play: Play, kills: Mapping[int, int]) -> None:
    play.begin("Experience", "experience")
    for model in play.sheet.models:
        if play.is_hero(model) and model.id in play.fielded:
            earned = kills.get(model.id, 0)
            cause = f"surviving, and {earned} from the battle" if earned else "surviving"
            xp, remark = play.multiplied("experience", play.figures.survival_xp + earned)
            play.gain_xp(model, xp, cause + remark)
    take_level_ups(play)


def take_level_ups(play: Play) -> None:
    for model_id in [model.id for model in play.sheet.models]:
        with play.concerning(model_id):
            while level_ups_due(hero := play.model(model_id)) and (offers := open_gains(hero)):
                number = level_ups_taken(hero) + 1
                _level_up(play, f"level {model_id} {number}", hero, offers)
                play.update_career(model_id, advancements=number)


def _level_up(play: Play, key: str, hero: SheetModel, offers: list[Offer]) -> None:
    figures, title = play.figures, f"Level Up: {play.name(hero)}"
    knacks = figures.knacks
    skills = [offer for offer in offers if figures.skills.matches(offer.labels)]
    is_student = play.has(hero, knacks.picks_skills)
    ways = [Option("roll", "Roll on the chart"), Option("skill", "Take a new skill")]
    hint = f"{knacks.picks_skills} gives it the choice."
    picks_skill = is_student and skills and play.choose(f"{key} way", title, hint, ways) == "skill"
    choices = skills if picks_skill else _roll(play, key, hero, offers, skills)

    profile = " · ".join(
        f"{column.name} {hero.loadout.profile[column.key]}" for column in play.edition.ruleset.characteristics
    )
    options = [Option(offer.key, offer.item.name, offer.item.text) for offer in choices]
    chosen = play.choose(f"{key} choice", f"{title} takes…", profile, options)
    play.learn(hero, chosen)
    if is_student and any(offer.key == chosen for offer in skills):
        hint = f"On {knacks.study_needs}+ it gains {knacks.study_xp} XP."
        (face,) = play.roll(f"{key} study", f"{knacks.picks_skills}: {play.name(hero)}", hint)
        if face >= knacks.study_needs:
            play.gain_xp(hero, knacks.study_xp, str(knacks.picks_skills))


def _roll(
    play: Play, key: str, hero: SheetModel, offers: list[Offer], skills: list[Offer]
) -> Sequence[Offer]:
    """What the chart lets the Hero choose from."""

    def open_in(row: LevelUp) -> list[Offer]:
        return [offer for offer in offers if offer.item.name in row.advances] if row.advances else skills

    name = play.name(hero)
    for attempt in range(_MOST_ROLLS):
        title = f"Level Up: {name}{', rolled again' if attempt else ''}"
        total = sum(play.roll(f"{key} roll {attempt}", title, play.explain("Roll 2D6."), 2))
        if choices := open_in(row_at(play.figures.level_ups, total)):
            play.say(f"{name} rolls {total} for a Level Up.")
            return choices
        play.say(f"{name} rolls {total} for a Level Up, and can take nothing that it gives.")
    return offers
