"""`firestep pair` adds the best next round to a file, and changes nothing else."""

import json
import random
from collections import Counter

import pytest

from rosters.formats.decode import UnreadableError
from tests.events.test_pairing import every_pairing
from tests.helpers import CURRENT
from tests.running import run, run_afresh
from tournaments.event_file.next_round import with_next_round

EXAMPLE = {
    "format": "firestep-tournament/1",
    "name": "Mud Cup",
    "ruleset": CURRENT,
    "players": [{"name": "A"}, {"name": "B"}],
    "rounds": [[{"players": ["A", "B"], "scores": [3, 1]}]],
}


def played_at_random(rng):
    """Players miss rounds, as late joiners do, and some have dropped."""
    names, rounds = list("ABCDEFGHI")[: rng.randint(3, 9)], []
    for _ in range(rng.randint(0, 7)):
        seated = rng.sample(names, rng.randint(len(names) - 1, len(names)))
        games = [{"players": seated[place : place + 2]} for place in range(0, len(seated), 2)]
        for game in games[: len(seated) // 2]:
            game["scores"] = [rng.randint(0, 2), rng.randint(0, 2)]
        rounds.append(games)
    players = [{"name": name, "dropped": name > "B" and rng.random() < 0.15} for name in names]
    return EXAMPLE | {"players": players, "rounds": rounds}


def judge_of(event):
    """How bad a round would be, worked out from the file alone."""
    games = [game for each in event["rounds"] for game in each]
    earlier, points = {frozenset(game["players"]) for game in games}, Counter()
    for game in games:
        scores = game.get("scores", [1, 0])
        for name, own, theirs in zip(game["players"], scores, scores[::-1], strict=False):
            points[name] += 3 if own > theirs else int(own == theirs)

    def figures(name):
        own = [
            (each, each["players"].index(name))
            for each in games
            if "scores" in each and name in each["players"]
        ]
        return (
            points[name],
            sum(points[game["players"][1 - side]] for game, side in own),
            sum(game["scores"][side] - game["scores"][1 - side] for game, side in own),
            sum(game["scores"][side] for game, side in own),
        )

    ranks = {player["name"]: figures(player["name"]) for player in event["players"]}
    return lambda tables: (
        sum(frozenset(table) in earlier for table in tables),
        [ranks[table[0]] for table in tables if len(table) == 1],
        sum((points[table[0]] - points[table[-1]]) ** 2 for table in tables),
    )


def test_the_added_round_equals_the_best_of_every_pairing():
    for seed in range(80):
        event = played_at_random(random.Random(seed))
        playing = [player["name"] for player in event["players"] if not player["dropped"]]
        tables, badness = [game["players"] for game in with_next_round(event)["rounds"][-1]], judge_of(event)
        assert sorted(name for table in tables for name in table) == playing
        every = ([*each.tables, *([[each.bye]] if each.bye else [])] for each in every_pairing(playing))
        assert badness(tables) == min(map(badness, every)), seed


@pytest.mark.parametrize("rounds", [{}, {"rounds": []}, {"rounds": None}])
def test_a_file_without_rounds_gets_its_first(rounds):
    event = {key: value for key, value in EXAMPLE.items() if key != "rounds"} | rounds
    [[game]] = with_next_round(event)["rounds"]
    assert (list(game), sorted(game["players"])) == (["players"], ["A", "B"])


@pytest.mark.parametrize("scores", [[], [0], [3], [0, 3], None])
def test_a_bye_is_a_bye_whatever_scores_it_is_written_with(scores):
    played = [{"players": ["A", "B"], "scores": [0, 0]}, {"players": ["C"], "scores": scores}]
    event = EXAMPLE | {"players": [{"name": name} for name in "ABC"], "rounds": [played]}
    first, (game, _) = with_next_round(event)["rounds"]
    assert (first, game["players"][0]) == (played, "C")


@pytest.mark.parametrize(
    ("fields", "cause"),
    [
        ({"rounds": [[{"players": ["A", "B"]}]]}, "'A' and 'B' in round 1 has no 'scores'"),
        ({"rounds": [[{"players": ["A", "Z"], "scores": [1, 0]}]]}, "round 1 has 'Z', who is not among"),
        ({"rounds": [[{"players": ["A"]}, {"players": ["A"]}]]}, "'A' plays twice in round 1"),
        (
            {"rounds": [[{"players": ["A", "B"], "scores": [1]}]]},
            "round 1: game 1: 'scores' should be 2 numbers",
        ),
        ({"rounds": [[{"players": ["A", "B"], "scores": [1, True]}]]}, "score 2 should be a whole number"),
        ({"players ": []}, "should be written 'players'"),
        ({"rounds": [[{"players": ["A"]}]] * 30}, "30 rounds at most"),
        ({"players": [{"name": "A"}, {"name": "B"}, {"name": "a"}]}, "two players are named 'A'"),
        ({"players": [{"name": "A"}, {"name": "B", "dropped": True}]}, "needs 2 players"),
        ({"players": [{"name": "A"}, {"name": "B", "Dropped": True}]}, "should be written 'dropped'"),
        ({"players": [{"name": str(number)} for number in range(129)]}, "the limit is 128"),
    ],
)
def test_a_fault_is_named(fields, cause):
    with pytest.raises(UnreadableError, match=cause):
        with_next_round(EXAMPLE | fields)


def test_the_command_keeps_every_field_repeats_itself_and_makes_no_data_folder(tmp_path):
    players = [{"name": "A", "list": "Antioch"}, {"name": "B"}, *({"name": f"Zoë  {n}"} for n in range(7))]
    event = {"venue": {"hall": None}} | EXAMPLE | {"players": players, "deadline": "soon"}
    (file := tmp_path / "event.json").write_text(json.dumps(event), encoding="utf-16")
    printed = run_afresh(tmp_path / "data", "pair", file).stdout
    assert run(tmp_path / "data", "pair", "-", typed=json.dumps(event)).stdout == printed
    paired = json.loads(printed)
    added = paired["rounds"].pop()
    assert {name for game in added for name in game["players"]} == {each["name"] for each in players}
    assert (paired, list(tmp_path.iterdir())) == (event, [file])


def test_the_command_refuses_another_format_in_one_line(tmp_path):
    result = run(tmp_path, "pair", "-", typed=json.dumps(EXAMPLE | {"format": "firestep/1"}))
    assert (result.returncode, result.stdout, result.stderr.count("\n")) == (2, "", 1)
    assert "firestep-tournament/1" in result.stderr
