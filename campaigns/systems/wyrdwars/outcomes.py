"""Carrying out what a location gives or does.

A question's key is its path through the outcome, and never the Hero, so that sending another Hero or taking
another location does not draw the app's dice again.
"""

from armoury.names import slug
from armoury.schema.campaign import row_at
from campaigns.systems.wyrdwars import wording
from campaigns.systems.wyrdwars.hiring import discount_text
from campaigns.systems.wyrdwars.injuries import suffer
from campaigns.systems.wyrdwars.levels import has_room, knows
from campaigns.systems.wyrdwars.magic_items import find_magic_items
from campaigns.systems.wyrdwars.play import Play
from campaigns.systems.wyrdwars.schema import HeroPick, Outcome
from warbands.rules import SheetModel
from warbands.rules.characteristics import size_of


def resolve(play: Play, key: str, source: str, outcome: Outcome, hero: SheetModel | None = None) -> None:
    if outcome.hero is None:
        _apply(play, key, source, outcome, hero)
    elif hero := _pick_hero(play, key, source, outcome, outcome.hero):
        with play.following(hero.id):
            _apply(play, key, source, outcome, hero)
    else:
        play.say(f"{source}: no Hero takes part.")
        if outcome.failed and not outcome.hero.optional:  # a test that nobody can take is failed
            _give(play, f"{key} failed", source, outcome.failed)
    if outcome.then:
        resolve(play, f"{key} then", source, outcome.then)


def _pick_hero(play: Play, key: str, source: str, outcome: Outcome, pick: HeroPick) -> SheetModel | None:
    heroes = [
        model
        for model in play.sheet.models
        if play.is_hero(model)
        and pick.models.matches(model.loadout.traits)
        and (play.is_standing(model) or not pick.standing)
        and not (outcome.learns and knows(model, outcome.learns))
    ]
    hint = (
        f"It learns {outcome.learns}."
        if outcome.learns
        else f"It gains {outcome.xp} XP."
        if outcome.xp
        else ""
    )
    if column := next((c for c in play.edition.ruleset.characteristics if c.key == outcome.test), None):
        values = (f"{play.name(model)} {model.loadout.profile[column.key]}" for model in heroes)
        hint = f"It takes a test on its {column.name}: {', '.join(values)}."
    return play.choose_model(f"{key} hero", f"{source}: which Hero?", hint, heroes, "Nobody" * pick.optional)


def _apply(play: Play, key: str, source: str, outcome: Outcome, hero: SheetModel | None) -> None:
    _give(play, key, source, outcome)
    if hero and play.is_alive(hero):
        _affect(play, key, source, outcome, hero)
    if outcome.table:
        (face,) = play.roll(f"{key} table", source, "Roll a D6.")
        row = row_at(outcome.table, face)
        with play.following(row.rolls[0]):
            resolve(play, f"{key} row", source, row, hero)
    if chances := outcome.chances:
        labels = tuple(f"{chance.name} ({chance.needs}+)" for chance in chances)
        faces = play.roll(f"{key} chances", source, "Roll a D6 for each.", len(chances), labels=labels)
        for chance, face in zip(chances, faces, strict=True):
            if face >= chance.needs:
                resolve(play, f"{key} {slug(chance.name)}", source, chance, hero)


def _give(play: Play, key: str, source: str, outcome: Outcome) -> None:
    if outcome.purse:
        play.gain_gold(
            source, play.amount(f"{key} purse", f"{source}: how much {play.main.one}?", outcome.purse)
        )
    found = []
    for number, (name, amount) in enumerate(outcome.finds.items()):
        found += [name] * play.amount(f"{key} find {number}", f"{source}: how many × {name}?", amount)
    play.find(source, found)
    if outcome.shards:
        shards = play.amount(f"{key} shards", f"{source}: how much wyrdstone?", outcome.shards)
        play.shards += shards
        play.say(f"{source}: found {wording.shards(shards)} of wyrdstone.")
    is_behind = outcome.magic_items_if_behind and play.standings.against_leader < 0
    if magic := outcome.magic_items_if_behind if is_behind else outcome.magic_items:
        count = play.amount(f"{key} magic items", f"{source}: how many magic items?", magic)
        find_magic_items(play, key, source, count)
    if outcome.extra_dice:
        play.update_state(extra_dice=play.state.extra_dice + outcome.extra_dice)
    if outcome.hire_discount:
        play.update_state(hire_discount=source)
        play.say(f"Until the next battle: {discount_text(play.edition, outcome.hire_discount)}.")
    if outcome.leader_loses:
        _penalise_leader(play, source, outcome.leader_loses)


def _penalise_leader(play: Play, source: str, points: int) -> None:
    standing, leader = play.standings.against_leader, play.standings.sole_leader()
    if standing > 0:
        play.gain(source, {}, -points)
        play.standings.points -= points
    elif standing == 0 or (play.rivals is not None and not leader):
        play.say("The lead is shared, so no warband loses Victory Points.")
    else:
        who = leader.name if leader else "the warband that leads the campaign, unless the lead is shared,"
        loss = f"{points} Victory Point{'s' * (points > 1)}"
        play.tell_rival(leader.seat if leader else None, f"{source}: {who} loses {loss}.")


def _affect(play: Play, key: str, source: str, outcome: Outcome, hero: SheetModel) -> None:
    if outcome.xp:
        play.gain_xp(hero, play.amount(f"{key} xp", f"{source}: how much XP?", outcome.xp), source)
    if outcome.learns and has_room(play.model(hero.id)):
        play.learn(hero, play.offer_key(outcome.learns), is_gift=True)
    if outcome.misses:
        play.rest(hero, outcome.misses)
    if outcome.dies:
        play.kill(hero, source, keeps_kit=True)
        return
    if outcome.suffers:
        passed = suffer(play, f"{key} injury", hero, play.rules.injuries_by_name[outcome.suffers])
    elif outcome.test:
        passed = _passes(play, f"{key} test", source, play.model(hero.id), outcome.test)
    else:
        return
    if branch := outcome.passed if passed else outcome.failed:
        resolve(play, f"{key} {'passed' if passed else 'failed'}", source, branch, hero)


def _passes(play: Play, key: str, source: str, hero: SheetModel, characteristic: str) -> bool:
    knacks, name = play.figures.knacks, play.name(hero)
    if play.has(hero, knacks.passes_tests) and characteristic not in knacks.except_tests:
        play.say(f"{name} passes the test ({knacks.passes_tests}).")
        return True
    test = play.figures.special_tests.get(characteristic, play.figures.usual_test)
    needed = max(1, min(size_of(hero.loadout.profile[characteristic]), test.highest_pass))
    total = sum(play.roll(key, f"{source}: {name}’s test", f"It passes on {needed} or less.", test.dice))
    play.say(f"{name} rolls {total}, and {'passes' if total <= needed else 'fails'}.")
    return total <= needed
