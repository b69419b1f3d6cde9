"""Pairings are as good as the best that a search of every pairing finds."""

import random
from itertools import combinations

import pytest

from events.pairing import Contender, Pairing, pair


def field_of(seed):
    rng = random.Random(seed)
    keys = [str(number) for number in range(rng.randint(2, 9))]
    density = rng.choice([0, 0.3, 0.6, 0.9])
    met = {frozenset(two) for two in combinations(keys, 2) if rng.random() < density}
    scores = {key: (rng.choice([0, 1, 3, 4, 6, 9]), rng.randint(0, 2)) for key in keys}
    return [
        Contender(
            key,
            scores[key][0],
            place=1 + sum(other > scores[key] for other in scores.values()),
            meetings={other: 1 for other in keys if frozenset((key, other)) in met},
            byes=int(rng.random() < density),
        )
        for key in keys
    ]


def every_pairing(keys):
    if len(keys) % 2:
        for bye in keys:
            for rest in every_pairing([key for key in keys if key != bye]):
                yield Pairing(rest.tables, bye)
    elif not keys:
        yield Pairing([], None)
    else:
        for other in keys[1:]:
            for rest in every_pairing([key for key in keys[1:] if key != other]):
                yield Pairing([(keys[0], other), *rest.tables], None)


def badness(contenders, pairing):
    by_key = {each.key: each for each in contenders}
    bye = by_key.get(pairing.bye)
    return (
        sum(by_key[a].meetings.get(b, 0) for a, b in pairing.tables) + (bye.byes if bye else 0),
        -bye.place if bye else 0,
        sum((by_key[a].points - by_key[b].points) ** 2 for a, b in pairing.tables),
    )


@pytest.mark.parametrize("batch", range(4))
def test_a_pairing_seats_everyone_and_equals_the_best_of_all(batch):
    for seed in range(batch * 50, batch * 50 + 50):
        contenders = field_of(seed)
        keys, found = [each.key for each in contenders], pair(contenders)
        assert sorted([*(key for table in found.tables for key in table), *filter(None, [found.bye])]) == keys
        assert badness(contenders, found) == min(badness(contenders, each) for each in every_pairing(keys))


def test_the_leaders_have_the_first_table():
    contenders = [Contender("d", 0, 4), Contender("c", 1, 3), Contender("b", 6, 2), Contender("a", 7, 1)]
    assert pair(contenders) == Pairing([("a", "b"), ("c", "d")], None)


def test_nobody_and_one_player_can_be_paired():
    assert (pair([]), pair([Contender("a")])) == (Pairing([], None), Pairing([], "a"))
