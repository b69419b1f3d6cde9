"""Henchmen who become Heroes."""

from collections.abc import Mapping
from itertools import combinations, islice

from armoury.names import joined
from campaigns.sequence.questions import Option
from campaigns.systems.wyrdwars.levels import may_take
from campaigns.systems.wyrdwars.play import Play
from warbands.rules import SheetModel

# With more sets of skill lists than this, they are chosen one at a time.
_MOST_SETS = 20


def promotion_step(play: Play, kills: Mapping[int, int]) -> None:
    play.begin("Promotions", "experience")
    promotion = play.figures.promotion
    offer = play.catalogue.offer(play.offer_key(promotion.upgrade))
    for model in play.sheet.models:
        if play.is_hero(model) or not kills.get(model.id) or not may_take(model, offer):
            continue
        name = play.name(model)
        with play.concerning(model.id):
            hint = play.explain(
                f"Roll a D6 for each enemy Hero that it took out. It needs a {promotion.needs}."
            )
            rolled = play.roll(f"talent {model.id}", f"Promotion roll: {name}", hint, kills[model.id])
            if max(rolled) < promotion.needs:
                play.say(f"{name} is not promoted.")
            elif _is_accepted(play, model):
                play.learn(model, offer.key)
                _choose_skill_lists(play, model)
            else:
                play.say(f"{name} stays a henchman, and the promotion is lost.")


def _is_accepted(play: Play, model: SheetModel) -> bool:
    """A warband with all the Heroes that it may have must fire one."""
    name, heroes = play.name(model), [each for each in play.sheet.models if play.is_hero(each)]
    title = f"{play.figures.promotion.upgrade} Promote {name}?"
    if len(heroes) < play.figures.max_heroes:
        options = [Option("yes", "Promote it"), Option("no", "Leave it a henchman")]
        return (
            play.choose(f"promote {model.id}", title, "A promotion that is not used is lost.", options)
            == "yes"
        )
    hint = f"The warband has {len(heroes)} Heroes. Choose one to fire, whose equipment you keep."
    if fired := play.choose_model(f"fire for {model.id}", title, hint, heroes, "Nobody: leave it a henchman"):
        play.remove(fired, "Sacked", f"is fired to make room for {name}", keeps_kit=True)
    return fired is not None


def _choose_skill_lists(play: Play, model: SheetModel) -> None:
    promotion, left = play.figures.promotion, play.figures.promotion.picks
    while left:
        hero = play.model(model.id)
        offers = play.catalogue.offers.values()
        lists = [
            each for each in offers if promotion.skill_lists.matches(each.labels) and may_take(hero, each)
        ]
        if not lists:
            return
        size = min(left, len(lists))
        size = 1 if next(islice(combinations(lists, size), _MOST_SETS, None), None) else size
        sets = {" ".join(each.key for each in chosen): chosen for chosen in combinations(lists, size)}
        options = [
            Option(value, joined(each.item.name.removesuffix(f" {promotion.skill_lists}") for each in chosen))
            for value, chosen in sets.items()
        ]
        title, hint = f"Skill lists for {play.name(model)}", "Its new skills come from these."
        for offer in sets[play.choose(f"skill lists {model.id} {left}", title, hint, options)]:
            play.learn(model, offer.key)
        left -= size
