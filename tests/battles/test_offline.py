"""What the tracker's script relies on with no connection: the formulas, and ending a game by an event."""

import json
import math
from collections import defaultdict
from random import Random

import pytest

from battles.advice.initiative import initiative_formulas, initiative_of
from battles.advice.morale import _check
from battles.advice.morale_formulas import check_formulas, closings_of, memory_of, turn_end_formulas
from battles.results import status_of
from tests.battles.rosters import FIVE, PLAYTEST
from tests.campaigns.players import Organiser

IN_CAMPAIGN = FIVE | {"campaign": {"patron": "Temporal Lord"}}
OPERATIONS = {"sum": sum, "product": math.prod, "min": min, "below": lambda pair: int(pair[0] < pair[1])}


def evaluate(formula, values):
    if isinstance(formula, list | tuple):
        return OPERATIONS[formula[0]]([evaluate(each, values) for each in formula[1:]])
    return values[formula] if isinstance(formula, str) else formula


def assert_ended_turns_agree(game):
    closings = [defaultdict(int, counters) for counters in closings_of(game)]
    for side in game.sides:
        is_waiting = check_formulas(game, side)["is_waiting"]
        missed = [_check(game, side, number).is_waiting for number in range(1, game.turn)]
        assert [evaluate(is_waiting, counters) for counters in closings] == missed
    figures = {name: evaluate(each, closings[-1]) for name, each in initiative_formulas(game).items()}
    initiative = initiative_of(game)
    assert (figures["fewer"], figures["more"]) == initiative.counts
    holders = [initiative.holder is each for each in (*game.sides, None)]
    assert [figures["is_ours"], figures["is_theirs"], figures["is_tied"]] == holders


@pytest.mark.parametrize("fields", [FIVE, PLAYTEST])
def test_the_formulas_agree_with_the_advice_through_random_games(play, fields):
    table, random, seen = play(fields, opponent="Zed", models=4), Random(1), set()
    for _ in range(5):
        game = table.game
        formulas = json.loads(json.dumps({side.key: check_formulas(game, side) for side in game.sides}))
        names = [name for name in game.most if name.endswith(("down", "out", "reserve", "shaken", "morale"))]
        for command in random.choices([*names, *["end-turn"] * 4, "us.fled"], k=60):
            values = game.values | memory_of(game.turns)
            if command == "end-turn":
                foreseen = {name: evaluate(each, values) for name, each in turn_end_formulas(game).items()}
                game.apply(command)
                assert foreseen.items() <= (game.values | memory_of(game.turns)).items()
                assert_ended_turns_agree(game)
                continue
            for side in game.sides:
                check = _check(game, side, game.turn)
                figures = {name: evaluate(each, values) for name, each in formulas[side.key].items()}
                assert figures.pop("is_forced") == ("shaken:0" in check.to_pass)
                assert figures == {name: getattr(check, name) for name in figures}
                seen.add((check.is_waiting, check.is_last_chance))
            game.apply(f"{command}:{random.randint(0, min(game.most[command], 3))}")
    assert len(seen) == 4


def test_an_event_ends_a_game_and_a_later_one_does_not_change_its_result(play):
    table = play(FIVE)
    table.tap("result:3")
    table.tap("result:1")
    assert table.battle.outcome == "lost"


def test_an_ending_that_was_undone_before_it_was_sent_ends_nothing(play):
    table = play(FIVE)
    table.send(("a", "result:1"), ("b", "undo a"))
    assert table.battle.outcome == ""


def test_an_ending_reports_the_taps_that_came_with_it(play):
    table = play(IN_CAMPAIGN)
    table.tap("us-1.out:1", "result:1")
    status = status_of(table.battle)
    assert (status.report.outcome, status.campaign.unfinished.events.out_of_action) == ("won", (1,))


def test_an_ending_never_overwrites_a_report(play):
    table = play(IN_CAMPAIGN)
    table.end("lost")
    before = table.battle.warband.latest.number
    table.tap("result:1")
    assert (status_of(table.battle).outcome, table.battle.warband.latest.number) == ("lost", before)


def test_an_ending_leaves_a_discarded_game_alone(play):
    table = play(IN_CAMPAIGN)
    table.end(do="discard")
    table.tap("result:1")
    assert status_of(table.battle).outcome == ""


@pytest.mark.parametrize(("command", "outcome"), [("result:3", "lost"), ("result:1", "")])
def test_an_ending_joins_a_game_on_the_board_but_never_disputes_it(table_of, command, outcome):
    organiser = Organiser()
    anna, zed = organiser.seat("Anna"), organiser.seat("Zed")
    hers, his = table_of(anna.client, anna.url, seat=zed.key), table_of(zed.client, zed.url, seat=anna.key)
    hers.tap("result:1")
    his.tap(command)
    assert (status_of(his.battle).outcome, len(organiser.games)) == (outcome, 1)
