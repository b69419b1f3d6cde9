from events.pairing import pair
from tournaments.standings import Result, contenders, standings


def game(players, *scores, **more):
    return Result(tuple(players), scores or None, **more)


def table(players, *results):
    return [(row.key, row.place, *row.figures) for row in standings(players, results)]


def test_a_win_is_three_points_a_draw_one_and_a_bye_three_with_no_score():
    assert table("ABCDE", game("AB", 5, 2), game("CD", 4, 4), game("E")) == [
        ("A", 1, 3, 0, 3, 5),
        ("E", 2, 3, 0, 0, 0),
        ("C", 3, 1, 1, 0, 4),
        ("D", 3, 1, 1, 0, 4),
        ("B", 5, 0, 3, -3, 2),
    ]


def test_opponents_points_go_before_the_difference_and_that_before_the_total():
    rows = table("ABCDE", game("AB", 1, 0), game("CD", 9, 0), game("BE", 1, 0))
    assert [row[0] for row in rows[:3]] == ["A", "B", "C"]
    rows = table("ABCDEF", game("AB", 9, 8), game("CD", 2, 0), game("EF", 3, 1))
    assert [row[0] for row in rows[:3]] == ["E", "C", "A"]


def test_a_forfeit_is_a_win_with_no_score_and_an_unplayed_game_is_nothing():
    results = game("AB", forfeiters=("A",)), game("CD", forfeiters=("C", "D")), game("EF")
    points = {row[0]: row[2] for row in table("ABCDEF", *results)}
    assert points == dict.fromkeys("ACDEF", 0) | {"B": 3}


def test_the_seed_decides_the_draw_and_dropped_players_are_left_out():
    def draw(seed):
        return pair(contenders("ABCDEFGHI", [], seed, dropped="I"))

    assert draw("one") == draw("one") != draw("two")
    assert sorted(key for keys in draw("one").tables for key in keys) == list("ABCDEFGH")
