"""Scores from the players' phones."""

import pytest

from tests.campaigns.players import complains, words
from tests.tournaments.running import Host

pytestmark = pytest.mark.django_db


class Table:
    def __init__(self):
        self.host = Host("Anna", "Ben", "Cai", "Dee")
        self.host.pair(typed="Raid")
        self.match = self.host.matches[0]
        self.one, self.two = map(self.host.phone_of, self.match.players)

    @property
    def state(self):
        match = self.host.matches[0]
        return match.scores, match.status


@pytest.fixture
def table():
    return Table()


def test_a_score_counts_once_the_opponent_confirms_it(table):
    match = table.match
    assert f"Table 1 against {match.second} Scenario: Raid" in words(table.one.page)
    table.one.send("report", match, 5, 3)
    assert "for your opponent to confirm" in words(table.one.send("confirm", match))
    assert table.host.points[match.first.name] == 0
    page = table.two.page
    for _ in range(2):
        assert not complains(table.two.send("confirm", match, page=page))
    assert table.host.points[match.first.name] == 3
    assert "Ask an organiser" in words(table.two.send("report", match, 0, 9, page=page))


def test_both_entering_the_same_score_confirms_it(table):
    for phone, page in [(phone, phone.page) for phone in (table.one, table.two)]:
        phone.send("report", table.match, 5, 3, page=page)
    assert table.state == ((5, 3), "confirmed")


def test_both_entering_different_scores_is_a_dispute_until_one_agrees(table):
    match, page = table.match, table.two.page
    table.one.send("report", match, 5, 3)
    assert "had just entered 5–3" in words(table.two.send("report", match, 3, 5, page=page))
    assert table.state == ((5, 3), "disputed")
    table.two.send("report", match, 4, 4)
    assert table.state == ((4, 4), "disputed")
    table.one.send("confirm", match)
    assert table.state == ((4, 4), "confirmed")


def test_nobody_confirms_a_score_that_they_have_not_seen(table):
    table.one.send("report", table.match, 5, 3)
    page, desk = table.two.page, table.host.desk()
    table.one.send("report", table.match, 9, 0)
    assert complains(table.two.send("confirm", table.match, page=page))
    assert complains(table.host.send("accept-all", desk))
    assert table.state == ((9, 0), "reported")


def test_one_tap_accepts_unconfirmed_scores_but_no_disputed_one(table):
    host, other = table.host, table.host.matches[1]
    host.phone_of(other.first).send("report", other, 1, 0)
    table.one.send("report", table.match, 5, 3)
    table.two.send("dispute", table.match)
    host.send("accept-all")
    assert [match.status for match in host.matches] == ["disputed", "confirmed"]
    assert "no confirmed score from table 1" in words(host.pair())
    host.send(f"accept {table.match.key}")
    assert table.state == ((5, 3), "confirmed")


def test_a_score_goes_to_no_other_game_than_the_one_on_show(table):
    host, other, page = table.host, table.host.matches[1], table.one.page
    forged = {f"{other.key}-{name}": value for name, value in [("first", 1), ("second", 0)]}
    forged[f"{other.key}-seen"] = other.fingerprint
    assert complains(table.one.post(f"{host.url}/games/{other.key}", do="report", **forged))
    host.send("swap", one=table.match.second.key, other=other.first.key, seen=host.board.latest.seating)
    assert "pairings have changed" in words(table.one.send("report", table.match, 5, 3, page=page))
    assert [match.scores for match in host.matches] == [None, None]


def test_a_score_that_the_organiser_began_to_correct_is_not_accepted(table):
    match = table.match
    table.one.send("report", match, 5, 3)
    for button in ("accept-all", f"accept {match.key}"):
        assert "was not saved" in words(table.host.send(button, **{f"{match.key}-first": ""}))
        assert table.state == ((5, 3), "reported")


def test_a_page_is_refreshed_when_only_who_must_confirm_has_changed(table):
    match = table.match
    table.one.send("report", match, 5, 3)
    table.two.send("dispute", match)
    shown = table.one.page.context["version"]
    for scores in ((4, 3), (5, 3)):
        table.two.send("report", match, *scores)
    assert table.one.page.context["version"] != shown
