"""Pairing an evening, and the life of a fixture."""

from datetime import UTC, date, datetime, timedelta

import pytest
from django.db.models import F

from accounts import exporting
from campaigns.leagues.fixture_list import fixture_list
from campaigns.models import Fixture
from tests.campaigns.leagues.games import form_with
from tests.campaigns.leagues.other_games import GRIMDARK, WYRDWARS, Club
from tests.campaigns.players import complains, words
from tests.events.helpers import as_shown

pytestmark = pytest.mark.django_db


def send(organiser, command, *players, seen=None, **fields):
    seen = seen or fixture_list(organiser.league).fingerprint
    came = [player.key for player in players]
    return organiser.post(f"{organiser.url}/evening", False, do=command, seen=seen, came=came, **fields)


def initials(fixtures):
    return sorted(
        "".join(sorted(each.first.player_name[0] + each.second.player_name[0])) for each in fixtures
    )


def tables(organiser):
    return initials(fixture_list(organiser.league).at_tables)


def waiting(organiser):
    return initials(fixture_list(organiser.league).waiting)


def bye(organiser):
    return str(fixture_list(organiser.league).bye)


def a_week_passes(organiser):
    organiser.league.evenings.update(began_at=F("began_at") - timedelta(days=7))


def enter(organiser, first, second):
    key = f"{len(organiser.games):012}"
    organiser.post(f"{organiser.url}/report", False, key=key, own=first, seat0=second, outcome="won")


def roll(monkeypatch, face):
    monkeypatch.setattr("campaigns.leagues.board.roll_dice", lambda _owner, _purpose, dice: [face] * dice)


def test_three_evenings_have_no_rematch_and_no_second_bye(organiser, anna, ben, cleo):
    met, byes = [], []
    for _ in range(3):
        send(organiser, "pair", anna, ben, cleo)
        met, byes = met + tables(organiser), [*byes, bye(organiser)]
        (fixture,) = fixture_list(organiser.league).at_tables
        enter(organiser, fixture.first.key, fixture.second.key)
        a_week_passes(organiser)
    assert (sorted(met), sorted(byes)) == (["AB", "AC", "BC"], ["Anna", "Ben", "Cleo"])


def test_players_come_and_go_while_others_play(organiser, anna, ben, cleo):
    dan = organiser.seat("Dan")
    send(organiser, "pair", anna, ben)
    first = organiser.league.fixtures.get()
    send(organiser, "pair", anna, ben, cleo)
    assert (tables(organiser), bye(organiser)) == (["AB"], "Cleo")
    send(organiser, "pair", anna, ben, cleo, dan)
    assert [each.table for each in fixture_list(organiser.league).at_tables] == [1, 2]
    assert (tables(organiser), bye(organiser)) == (["AB", "CD"], "None")
    anna.report("won", ben, follow=False)
    send(organiser, "afresh", cleo)
    now = fixture_list(organiser.league)
    assert (now.played, now.at_tables, now.waiting, str(now.bye)) == ([first], [], [], "Cleo")


def test_a_stale_or_repeated_pairing_changes_nothing(organiser, anna, ben, cleo):
    seen = fixture_list(organiser.league).fingerprint
    send(organiser, "pair", anna, ben, seen=seen)
    send(organiser, "new", anna, cleo, seen=seen)
    assert (tables(organiser), organiser.league.evenings.count()) == (["AB"], 1)
    assert "fixtures changed while that page was open" in words(organiser.board)


def test_a_swap_and_its_reverse_redraw_no_scenario(organiser, anna, ben, cleo):
    send(organiser, "pair", anna, ben)
    rolled = organiser.league.fixtures.values("scenario", "options", "table").get()
    send(organiser, "pair", anna, ben, cleo)
    send(organiser, "swap", one=ben.key, other=cleo.key)
    assert (tables(organiser), bye(organiser)) == (["AC"], "Ben")
    send(organiser, "swap", one=ben.key, other=cleo.key)
    assert organiser.league.fixtures.values("scenario", "options", "table").get() == rolled
    assert len(organiser.log("roll")) == 2
    assert complains(send(organiser, "swap", one=ben.key, other=ben.key))
    assert complains(send(organiser, "pair", seen="x"))


def test_an_unplayed_fixture_waits_until_both_players_come(organiser, anna, ben, cleo):
    send(organiser, "pair", anna, ben)
    fixture = organiser.league.fixtures.get()
    a_week_passes(organiser)
    send(organiser, "pair", anna, cleo)
    assert (tables(organiser), waiting(organiser)) == (["AC"], ["AB"])
    send(organiser, "afresh", anna, ben, cleo)
    assert (fixture_list(organiser.league).at_tables, bye(organiser)) == ([fixture], "Cleo")
    send(organiser, "pair", ben, cleo)
    assert (tables(organiser), waiting(organiser)) == (["BC"], ["AB"])


def test_a_report_closes_its_fixture_once_and_withdrawing_it_reopens_it(organiser, anna, ben):
    send(organiser, "pair", anna, ben)
    anna.report("won", ben, follow=False)
    assert tables(organiser) == []
    anna.tap("cancel")
    anna.say("withdraw", organiser.games[0])
    assert tables(organiser) == ["AB"]
    ben.report("won", anna, follow=False)
    send(organiser, "pair", anna, ben)
    anna.report("lost", ben, follow=False)
    assert (tables(organiser), len(fixture_list(organiser.league).played)) == (["AB"], 1)


def test_a_corrected_opponent_reopens_the_fixture(organiser, anna, ben, cleo):
    send(organiser, "pair", anna, ben)
    anna.act("scenario", first=anna.key, second=cleo.key)
    anna.report("won", ben, follow=False)
    assert (tables(organiser), waiting(organiser)) == ([], ["AC"])
    anna.report("won", cleo, follow=False)
    assert (tables(organiser), waiting(organiser)) == (["AB"], [])


def test_play_and_report_start_from_the_fixture(organiser, anna, ben, monkeypatch):
    roll(monkeypatch, 1)
    send(organiser, "pair", anna, ben)
    fixture = organiser.league.fixtures.get()
    for page in (anna.get(organiser.url), anna.open()):
        assert f"Table 1: you against Ben {fixture.scenario}" in words(page)
    tracker = anna.get(f"{anna.url}/play?fixture={fixture.key}")
    anna.post(f"{anna.url}/play", False, **form_with("seat", tracker))
    setup = anna.warband.battles.get().setup
    assert (setup.their_seat, setup.scenario.name) == (ben.key, fixture.scenario)
    form = form_with("seat0", anna.open(f"/result?fixture={fixture.key}"))
    anna.send("/result", **form, outcome="won")
    assert (
        str(organiser.league.fixtures.get().game) == f"Anna’s band won, Ben’s band lost ({fixture.scenario})"
    )


def test_whoever_has_played_fewer_games_chooses_on_a_six(organiser, anna, ben, cleo, monkeypatch):
    roll(monkeypatch, 6)
    anna.report("won", follow=False)
    send(organiser, "pair", anna, ben)
    fixture = organiser.league.fixtures.get()
    url, wanted = fixture.get_absolute_url(), fixture.options[1]
    assert "Ben chooses the scenario" in words(anna.get(organiser.url))
    anna.post(url, False, scenario=wanted)
    assert organiser.league.fixtures.get().scenario == ""
    assert [cleo.post(url, scenario=wanted).status_code, ben.post(url, do="cancel").status_code] == [403, 403]
    assert complains(ben.post(url, scenario="No such"))
    ben.post(url, False, scenario=wanted)
    send(organiser, "afresh", anna, ben)
    assert organiser.league.fixtures.get().scenario == wanted
    organiser.post(url, False, do="cancel")
    assert "played or cancelled" in words(organiser.post(url, do="cancel"))


def test_an_export_has_the_fixtures_and_a_deletion_removes_them(organiser, anna, ben):
    send(organiser, "pair", anna, ben)
    anna.report("lost", ben, score=7, score0=12, follow=False)
    exported = exporting._seat(ben.warband.seats.get())
    assert (exported["games"][0]["score"], exported["fixtures"][0]["is_played"]) == ((12, 7), True)
    organiser.league.delete()
    assert not Fixture.objects.exists()


def test_a_fixture_lapses_when_a_player_leaves_the_league(organiser, anna, ben):
    send(organiser, "pair", anna, ben)
    organiser.do(f"remove {ben.key}")
    assert tables(organiser) == []


@pytest.mark.parametrize(("ruleset", "ending"), [(WYRDWARS, {}), (GRIMDARK, {"ends": "endless"})])
def test_the_other_games_have_evenings(ruleset, ending):
    club = Club(ruleset, **ending)
    anna, ben = club.seat("Anna"), club.seat("Ben")
    send(club, "pair", anna, ben)
    fixture = club.league.fixtures.get()
    assert bool(fixture.scenario) == (ruleset == WYRDWARS)
    assert "Play it" not in words(anna.get(club.url))
    form = form_with("seat0", anna.open(f"/result?fixture={fixture.key}"))
    anna.send("/result", follow=False, **form | {"outcome": "won", "score": 3, "score0": 1})
    assert tables(club) == []
    assert "Anna beat Ben 3–1" in ben.get(f"{club.url}/board.txt").text


def test_a_scenario_that_needs_a_gap_in_points_gives_way_without_one():
    rules = Club(WYRDWARS).seat("Anna").sheet.catalogue.edition.campaign

    def dice(count):
        return [1, 1, *[3, 4] * count][:count]

    (needs_gap,), (other,) = (rules.scenarios_rolled(2, 0, dice, gap) for gap in (25, 0))
    assert rules.spoils_of(needs_gap).needs_gap
    assert other != needs_gap


def play_out(organiser):
    for fixture in fixture_list(organiser.league).at_tables:
        enter(organiser, fixture.first.key, fixture.second.key)


@pytest.mark.parametrize("is_one_evening", [False, True])
def test_five_players_meet_once_each_and_the_bye_goes_round(organiser, anna, ben, cleo, is_one_evening):
    players, met, byes = [anna, ben, cleo, organiser.seat("Dan"), organiser.seat("Eve")], [], []
    for _ in range(3):
        send(organiser, "pair", *players)
        drawn = tables(organiser), bye(organiser)
        send(organiser, "afresh", *players)
        assert (tables(organiser), bye(organiser)) == drawn
        met, byes = met + tables(organiser), [*byes, bye(organiser)]
        play_out(organiser)
        if not is_one_evening:
            a_week_passes(organiser)
    assert (len(set(met)), len(set(byes))) == (6, 3)


def test_a_bye_is_remembered_when_the_others_play_again(organiser, anna, ben, cleo):
    send(organiser, "pair", anna, ben)
    send(organiser, "pair", anna, ben, cleo)
    play_out(organiser)
    send(organiser, "pair", anna, ben)
    evening = organiser.league.evenings.get()
    assert (evening.bye, evening.earlier_byes) == (None, [cleo.key])


def test_a_removed_player_no_longer_has_the_bye(organiser, anna, ben, cleo):
    send(organiser, "pair", anna, ben)
    send(organiser, "pair", anna, ben, cleo)
    organiser.do(f"remove {cleo.key}")
    assert "has the bye" not in words(organiser.board)


def test_an_onlookers_roll_pairs_nobody(organiser, anna, ben, cleo):
    cleo.act("scenario", first=anna.key, second=ben.key)
    assert waiting(organiser) == []
    ben.act("scenario", first=anna.key, second=ben.key)
    assert (waiting(organiser), len(organiser.log("roll"))) == (["AB"], 1)


@pytest.mark.parametrize("reporter", ["player", "organiser"])
def test_a_report_that_names_no_scenario_takes_its_fixtures(organiser, anna, ben, cleo, reporter):
    send(organiser, "pair", anna, ben)
    organiser.league.fixtures.update(scenario="Relic Hunt")
    enter(organiser, cleo.key, ben.key)
    if reporter == "player":
        form = form_with("seat0", anna.open("/result")) | {"seat0": ben.key, "outcome": "won"}
        for _ in range(2):
            anna.send("/result", follow=False, **form)
        assert anna.sheet.document.campaign.unfinished.result.scenario == "Relic Hunt"
    else:
        enter(organiser, anna.key, ben.key)
    assert [game.scenario for game in organiser.league.games.order_by("pk")] == ["", "Relic Hunt"]


def test_games_are_dated_in_the_leagues_time_zone(organiser, anna, ben):
    enter(organiser, anna.key, ben.key)
    organiser.league.games.update(reported_at=datetime(2030, 6, 1, 2, tzinfo=UTC))
    url = f"{organiser.url}/organise"
    stale = as_shown(organiser.get(url).text) | {"do": "save"}
    assert organiser.post(url, **stale | {"time_zone": "Mars/Olympus"}).status_code == 422
    organiser.post(url, False, **stale | {"time_zone": "America/Chicago"})
    organiser.post(url, False, **stale)
    assert [game.day for game in anna.sheet.document.campaign.owed] == [date(2030, 5, 31)]
    assert "Results, 31 May 2030" in anna.get(f"{organiser.url}/board.txt").text
    assert "31 May 2030" in words(anna.get(organiser.url))
