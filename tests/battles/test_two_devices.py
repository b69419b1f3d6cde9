"""Seeded games on two devices, which tap, resend, undo, end the game and correct its report in any order."""

import re
from itertools import count
from random import Random

import pytest

from battles.advice.initiative import initiative_of
from battles.advice.morale import morale_of
from battles.advice.score import likely_outcome, stage_of
from battles.game import Game
from tests.battles.rosters import CLAIM, FIVE, PLAYTEST
from tests.campaigns.players import Player, hidden_fields, words
from tests.helpers import examples

MODELS = (1, 3, 4, 5, 6)
FLAGS = [f"us-{each}.{name}" for each in MODELS for name in ("out", "down", "reserve", "activated")]
FLAGS += ["us.shaken", "them.shaken"] * 3
COUNTS = ["us.points", "them.points", "us-1.blood", "them.out", "them.down", "them.reserve"]


def state_of(game):
    advice = initiative_of(game), [morale_of(game, side) for side in game.sides]
    return dict(game.values), game.turns, advice, stage_of(game), likely_outcome(game)


def any_tap(random, game):
    """A command that the page offers, and the one that reverses it, if there is one."""
    checks = [check for side in game.sides if (check := morale_of(game, side)).is_waiting]
    offered = [each for check in checks for each in (check.to_pass, check.to_fail, check.to_waive)]
    offered += [each.to_move for each in initiative_of(game).recounts]
    if random.random() < 0.3:
        return random.choice([f"end-turn {game.turn}"] * 2 + offered), None
    name = random.choice(FLAGS + COUNTS * 2)
    value = game.values[name]
    if name in FLAGS:
        return f"{name}:{1 - value}", f"{name}:{value}"
    steps = [f"{name}:+1", f"{name}:-1"]
    return steps[::-1] if value and (value == game.most[name] or random.random() < 0.4) else steps


@pytest.mark.parametrize("fields", [FIVE, PLAYTEST], ids=["current", "playtest"])
def test_a_tap_and_its_reverse_or_its_undo_leave_the_same_state_and_advice(play, fields):
    first, keys = play(fields, models=5, scenario=CLAIM).game, map(str, count())
    for seed in range(examples(15)):
        random, game = Random(seed), Game(first.setup, first.sheet, None)
        for _ in range(40):
            before, (command, reverse) = state_of(game), any_tap(random, game)
            game.apply(command, key := next(keys))
            game.apply(f"undo {key}")
            assert state_of(game) == before, (seed, command)
            if reverse:
                game.apply(command, next(keys))
                game.apply(reverse, next(keys))
                assert state_of(game) == before, (seed, command)
            game.apply(command, next(keys))
            for side in game.sides:
                has_failed = any(turn.closing.get(f"{side.key}.shaken") for turn in game.turns)
                assert has_failed or not morale_of(game, side).is_last_chance, seed


class Device:
    """As the page's script: taps wait until an answer arrives, and are sent again if none does."""

    def __init__(self, name):
        self.keys = (f"{name}{number}" for number in count())
        self.waiting, self.shown, self.values = [], [], {"turn": 1}


class Evening:
    """One tracked game of a campaign, beside a plain record of what its players were told was saved."""

    def __init__(self, random, table_of):
        self.random = random
        self.player = Player(models=FIVE["models"], campaign={"patron": "Temporal Lord"})
        self.table = table_of(self.player.client, self.player.url, opponent="Zed", scenario=CLAIM)
        self.devices = [Device("a"), Device("b")]
        # The taps that arrived, in order, and the keys of those that were undone.
        self.arrived, self.undone = {}, set()
        # What the report should say, and who was Out of Action in the tracker when it was last made.
        self.outcome, self.out, self.tracked_out = None, set(), set()

    def tap(self, device):
        model = self.random.choice(MODELS)
        toggle = f"us-{model}.out:{1 - device.values.get(f'us-{model}.out', 0)}"
        command = self.random.choice([toggle, toggle, "us.points:+1", f"end-turn {device.values['turn']}"])
        device.waiting.append((key := next(device.keys), command))
        device.shown.append(key)

    def undo(self, device):
        if device.shown:
            device.waiting.append((next(device.keys), f"undo {device.shown.pop()}"))

    def send(self, device):
        values = self.table.send(*device.waiting)
        for key, command in device.waiting:
            if key not in self.arrived and command.startswith("undo"):
                self.undone.add(command.split()[1])
            self.arrived.setdefault(key, command)
        standing = [(key, command) for key, command in self.arrived.items() if key not in self.undone]
        assert values["us.points"] == sum(command == "us.points:+1" for _, command in standing)
        assert list(self.table.battle.events.order_by("pk").values_list("key", "command")) == list(
            self.arrived.items()
        )
        # The game is what the steps that still stand make of it, as if no other had been tapped.
        game = self.table.game
        afresh = Game(game.setup, game.sheet, None)
        for step in game.history:
            afresh.apply(step.command, step.key, step.at)
        assert (afresh.values, afresh.turns) == (values, game.turns)
        assert not self.undone & {step.key for step in game.history}
        if self.random.random() < 0.7:  # Otherwise the answer is lost on its way back.
            device.waiting, device.values = [], values
            device.shown = [step["key"] for step in self.table.answer["history"]]

    def out_in_tracker(self):
        values = self.table.game.values
        return {each for each in MODELS if values[f"us-{each}.out"]}

    def end(self, _):
        self.table.end(outcome := self.random.choice(["won", "lost"]))
        if not self.outcome:
            self.outcome, self.out, self.tracked_out = outcome, self.out_in_tracker(), self.out_in_tracker()

    def correct(self, _):
        if self.outcome:
            self.out ^= {self.random.choice(MODELS)}
            self.player.tell(*self.out)

    def bring_over(self, _):
        if self.outcome:
            self.table.end(do="bring-over", taps=hidden_fields(self.table.end_page)["taps"])
            now = self.out_in_tracker()
            self.out = (self.out | (now - self.tracked_out)) - (self.tracked_out - now)
            self.tracked_out = now

    def cancel(self, _):
        if self.outcome:
            self.player.tap("cancel", {"game": 1})
            self.outcome = None

    def check_report(self):
        steps = self.player.campaign.unfinished
        found = steps and (steps.result.outcome, set(steps.events.out_of_action))
        assert found == (self.outcome and (self.outcome, self.out))


@pytest.mark.parametrize("seed", range(examples(6)))
def test_no_acknowledged_tap_or_correction_is_lost(table_of, seed):
    random = Random(seed)
    evening = Evening(random, table_of)
    weights = {"tap": 14, "undo": 4, "send": 8, "end": 2, "correct": 2, "bring_over": 2, "cancel": 0.5}
    for action in random.choices(list(weights), list(weights.values()), k=70):
        getattr(evening, action)(random.choice(evening.devices))
        evening.check_report()
    listed = words(evening.player.get(f"{evening.player.url}/play"))
    assert re.findall(r"(Won|Lost) against Zed \d", listed) == (
        [evening.outcome.title()] if evening.outcome else []
    )
