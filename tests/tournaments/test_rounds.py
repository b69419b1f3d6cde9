"""Pairing, the organiser's changes to a round and to the field, and the public pages."""

import csv

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from tests.campaigns.players import MARKUP, Browser, complains, words
from tests.events.helpers import as_shown
from tests.tournaments.running import Host, Phone, score_fields
from tournaments.running import rounds
from tournaments.standings import usual_rounds

pytestmark = pytest.mark.django_db


@pytest.fixture
def host():
    host = Host("Anna", "Ben", "Cai", "Dee", "Eve")
    host.pair()
    return host


def take_back(host, page=None):
    url = f"{host.url}/rounds/{host.board.latest.round.key}/take-back"
    return host.post(url, **as_shown((page or host.get(url)).text))


def test_nobody_meets_twice_or_has_two_byes_until_that_cannot_be_avoided():
    host = Host("Anna", "Ben", "Cai")
    for _ in range(3):
        host.play_round()
        assert not host.board.latest.repeats
    host.pair()
    page = words(Browser().get(host.url))
    assert "Table 1 is a rematch. It could not be avoided" in page
    assert "has had a bye before. It could not be avoided" in page


def test_a_round_needs_two_players_and_every_score(host):
    assert "at least two players" in words(Host("Anna").pair())
    host.score(host.matches[0], 1, 0)
    assert "Round 1 has no confirmed score from table 2." in words(host.pair())
    assert len(host.board.rounds) == 1


def test_pairing_twice_adds_one_round(host):
    assert "Round 1 was paired already" in words(host.pair(number=1))
    assert "cannot be paired" in words(host.pair(number=3))
    assert len(host.board.rounds) == 1


def test_a_draw_is_refused_if_the_field_changed_while_it_was_made(monkeypatch):
    host, draw = Host("Anna", "Ben", "Cai"), rounds.draw

    def draw_as_ben_leaves(board):
        host.tournament.participants.filter(name="Ben").update(is_dropped=True)
        return draw(board)

    monkeypatch.setattr(rounds, "draw", draw_as_ben_leaves)
    assert "Pair it again" in words(host.pair())
    assert not host.board.rounds


def test_a_scenario_is_chosen_typed_or_rolled_from_those_not_yet_played():
    host = Host("Anna", "Ben")
    names = rounds.scenario_names(host.board)
    host.pair(chosen="(roll)")
    rolled = host.board.latest.round.scenario
    assert rolled in names
    assert rolled not in {rounds.roll_scenario(host.board, number) for number in range(2, 60)}
    host.send("scenario", chosen=names[0], typed="Our own", seen=rolled)
    assert "changed to “Our own”" in words(host.send("scenario", chosen=names[1], seen=rolled))
    host.send("scenario", chosen=names[1], seen="Our own")
    link = host.phone_of("Anna").page.context["scenario_url"]
    assert names[1] in words(Browser().get(link))


def test_a_round_that_is_taken_back_leaves_its_scores_in_the_log_and_is_drawn_alike_again(host):
    tables, url = host.tables, f"{host.url}/rounds/{host.board.latest.round.key}/take-back"
    stale = host.get(url)
    host.score(host.matches[0], 7, 4)
    refusal = words(take_back(host, stale))
    assert "A result has changed" in refusal
    assert "7–4" in refusal
    take_back(host)
    assert f"Took back round 1. Its results: table 1, “{tables[0][0]}” 7–4" in host.log
    host.pair()
    host.post(url, **as_shown(stale.text))
    assert host.tables == tables


def test_an_earlier_score_can_be_corrected_and_cleared():
    host = Host("Anna", "Ben")
    host.play_round()
    first = host.matches[0]
    host.play_round()
    host.score(first, 0, 1)
    assert host.points == {"Anna": 3, "Ben": 3}
    assert "(it was 5–2)" in host.log
    host.score(first, "", "")
    assert "Round 1 has no confirmed score" in words(host.pair())


def test_a_stale_desk_saves_its_other_tables_and_overwrites_nothing(host):
    (one, two, _), stale = host.matches, host.desk()
    host.second_organiser().score(one, 3, 3)
    host.score(two, 1, 0, stale)
    assert [match.scores for match in host.matches[:2]] == [(3, 3), (1, 0)]
    response = host.send("save", stale, **score_fields(one, 9, 0), **score_fields(two, 1, 0))
    assert "Table 1 changed while this page was open" in words(response)
    assert "Table 2 changed" not in words(response)
    assert host.matches[0].scores == (3, 3)


@pytest.mark.parametrize("bad", ["", "-1", "1.5", "10000", "nan"])
def test_a_bad_score_is_refused_and_the_other_tables_are_saved(host, bad):
    one, two, _ = host.matches
    response = host.send("save", **score_fields(one, 1, bad), **score_fields(two, 0, 0))
    assert "Table 1 was not saved" in words(response)
    assert [match.scores for match in host.matches[:2]] == [None, (0, 0)]


def test_a_swap_is_made_once_and_never_moves_a_score(host):
    (a, b), (c, d), (e,) = host.tables
    fields = {"one": host.key(b), "other": host.key(e), "seen": host.board.latest.seating}
    for _ in range(2):
        host.send("swap", **fields)
    assert host.tables == [[a, e], [c, d], [b]]
    host.score(host.matches[1], 1, 0)
    response = host.send("swap", one=host.key(a), other=host.key(c), seen=host.board.latest.seating)
    assert "Table 2 has a score" in words(response)


def test_the_opponent_of_a_player_who_drops_wins_until_they_are_brought_back(host):
    leaver, opponent = host.tables[0]
    host.change("drop", leaver)
    assert (host.points[leaver], host.points[opponent]) == (0, 3)
    host.change("undo-drop", leaver)
    assert (host.points[opponent], host.matches[0].is_settled) == (0, False)


def test_a_player_who_drops_after_their_game_keeps_it_and_is_not_paired_again():
    host = Host("Anna", "Ben", "Cai", "Dee")
    host.play_round()
    host.change("drop", winner := host.tables[0][0])
    assert "can be dropped but not removed" in words(host.change("remove", winner))
    host.pair()
    assert host.points[winner] == 3
    assert winner not in [name for table in host.tables for name in table]


def test_a_forfeit_can_be_recorded_and_reopened(host):
    match = host.matches[0]
    host.send("forfeit", absent=f"{match.first.key} {match.fingerprint}")
    assert host.points[match.second.name] == 3
    host.send(f"reopen {match.key}")
    assert host.matches[0].fingerprint == match.fingerprint


def test_a_latecomer_plays_whoever_has_the_bye_and_the_next_one_gets_it(host):
    (waiting,) = host.tables[2]
    for name in ("Fay", "Fay", "Gus"):
        host.post(f"{host.url}/players", do="add", name=name)
        host.send(f"seat {host.key(name)}")
    assert host.tables[2:] == [[waiting, "Fay"], ["Gus"]]
    assert host.matches[2].table == 3


def test_taking_a_player_out_undoes_seating_them(host):
    seatings = [host.tables]
    for name in ("Fay", "Gus"):
        host.post(f"{host.url}/players", do="add", name=name)
        host.send(f"seat {host.key(name)}")
        seatings.append(host.tables)
    for name, earlier in (("Gus", seatings[1]), ("Fay", seatings[0])):
        page = host.desk() | {"seen": host.board.latest.seating, "leaver": host.key(name)}
        for _ in range(2):
            assert not complains(host.send("unseat", page))
        assert host.tables == earlier
    assert [match.table for match in host.matches] == [1, 2, None]


def unseat(host, name, seen=None):
    return host.send("unseat", leaver=host.key(name), seen=seen or host.board.latest.seating)


def test_the_opponent_of_a_player_who_is_taken_out_plays_whoever_had_the_bye(host):
    (leaver, opponent), second, (bye,) = host.tables
    host.score(host.matches[1], 5, 2)
    assert "has a score" in words(unseat(host, second[0]))
    assert "pairings have changed" in words(unseat(host, leaver, "stale"))
    unseat(host, leaver)
    assert (host.tables, host.points[leaver], host.points[bye]) == ([[opponent, bye], second], 0, 0)


def test_a_round_keeps_two_players():
    (host := Host("Anna", "Ben")).pair()
    assert "Take it back instead" in words(unseat(host, "Anna"))


def test_a_stale_desk_seats_nobody_who_has_dropped_and_nobody_in_a_finished_round():
    (host := Host("Anna", "Ben", "Cai")).play_round()
    host.post(f"{host.url}/players", do="add", name="Dee")
    page, before, dee = host.desk(), host.tables, host.key("Dee")
    host.change("drop", "Dee")
    swap = {"one": dee, "other": host.key(before[1][0]), "seen": host.board.latest.seating}
    for response in (host.send(f"seat {dee}", page), host.send("swap", page, **swap)):
        assert "Dee has been dropped" in words(response)
    host.change("bring-back", "Dee")
    host.pair()
    assert "no longer the latest" in words(host.send(f"seat {dee}", page))
    assert "Seat Dee" not in words(host.get(f"{host.url}/rounds?round=1"))
    assert [[each.name for each in match.players] for match in host.board.rounds[0].matches] == before


def test_a_player_who_missed_a_game_can_come_back_without_reopening_it(host):
    absent, opponent = host.tables[0]
    host.change("drop", absent)
    page = words(host.get(f"{host.url}/players?player={host.key(absent)}"))
    assert "Bring back, and undo the forfeit Bring back for the next round" in page
    host.change("bring-back", absent)
    assert (host.points[opponent], len(host.board.contenders)) == (3, 5)


@pytest.mark.parametrize("way", ["undo-drop", "reopen"])
def test_a_forfeit_that_was_swapped_to_the_bye_can_be_undone(host, way):
    (leaver, _), _, (bye,) = host.tables
    phone = host.phone_of(leaver)
    host.change("drop", leaver)
    host.send("swap", one=host.key(leaver), other=host.key(bye), seen=host.board.latest.seating)
    if way == "reopen":
        host.change("bring-back", leaver)
        assert "You have forfeited this round" in words(phone.page)
        host.send(f"reopen {host.matches[-1].key}")
    else:
        host.change(way, leaver)
    assert (host.points[leaver], "You have the bye" in words(phone.page)) == (3, True)
    assert "None" not in host.log


def test_a_score_for_a_game_that_has_become_a_bye_is_refused_by_name():
    (host := Host("Anna", "Ben", "Cai", "Dee")).pair()
    page, match = host.desk(), host.matches[0]
    unseat(host, match.second.name)
    assert f"now “{match.first}” has the bye" in words(host.score(match, 5, 2, page))
    assert host.matches[-1].scores is None


def test_renaming_needs_a_free_name_and_a_current_page(host):
    assert "already a player" in words(host.change("rename", "Anna", name="ben", seen="Anna"))
    assert complains(host.change("rename", "Anna", name=" ", seen="Anna"))
    host.change("rename", "Anna", name="Ann", seen="Anna")
    assert complains(host.change("rename", "Ann", name="Annie", seen="Anna"))
    assert "Ann" in host.points


def test_an_entry_by_mistake_is_dropped_and_then_removed():
    host = Host("Anna", "Oops")
    assert complains(host.change("remove", "Oops"))
    host.change("drop", "Oops")
    host.change("remove", "Oops")
    assert list(host.points) == ["Anna"]


def test_a_link_moves_a_place_once_and_not_to_a_browser_that_has_one(host):
    old, ben, link = host.phone_of("Anna"), host.phone_of("Ben"), host.place_link("Anna")
    assert "already plays as Ben" in words(ben.post(link))
    assert Phone().post(link).context["own"].name == "Anna"
    assert old.page.context["own"] is None
    assert "has been used" in words(old.post(link))


def test_the_csv_is_safe_in_a_spreadsheet_and_keeps_its_numbers():
    host = Host("=1+1", "@Ben")
    host.play_round()
    rows = list(csv.reader(Browser().get(f"{host.url}/standings.csv").text.splitlines()))
    assert sorted(row[1] for row in rows[1:]) == ["'=1+1", "'@Ben"]
    assert rows[2][2:6] == ["0", "3", "-3", "2"]


def test_names_stay_text_on_every_page():
    host = Host(MARKUP, f"{MARKUP}2", name=MARKUP)
    host.pair(typed=MARKUP)
    host.score(host.matches[0], 1, 0)
    host.phone_of(MARKUP, host)
    pages = ["", "/screen", "/screen?show=pairings", "/pairings/1", "/pairings/1?by=name", "/rounds", "/log"]
    pages += [f"/players?player={host.key(MARKUP)}", "/organise", "/poster", "/delete"]
    for page in pages:
        text = host.get(host.url + page).text
        assert ("alert(1)" in text, MARKUP in text) == (True, False), page


def test_the_projector_shows_pairings_until_the_scores_are_in_and_is_sent_only_when_changed(host):
    url = f"{host.url}/screen"
    page = Browser().get(url)
    shown = {"Firestep-Shown": page.context["version"]}
    assert "2 tables still to confirm" in words(page)
    assert Browser().client.get(url, headers=shown).status_code == 204
    for match in host.matches[:2]:
        host.score(match, 1, 0)
    assert "Standings after round 1" in words(Browser().client.get(url, headers=shown))


@pytest.mark.parametrize("page", ["", "/screen", "/rounds", "/players"])
def test_a_larger_field_takes_no_more_queries(page):
    def queries(size):
        host = Host()
        for number in range(size):
            host.tournament.participants.create(name=f"Player {number}")
        host.pair()
        with CaptureQueriesContext(connection) as captured:
            host.get(host.url + page)
        return len(captured)

    assert queries(3) == queries(21)


def test_a_list_by_name_ignores_accents_and_case():
    (host := Host("Zoe", "Łukasz", "mia", "Élodie")).pair()
    assert list(host.points) == ["Élodie", "Łukasz", "mia", "Zoe"]
    assert [side[0].name for side in host.board.latest.by_name] == list(host.points)


def test_the_last_planned_round_ends_the_event_but_another_can_be_paired():
    host = Host("A", "B", "C", "D", planned_rounds=2)
    assert "Round 1 of 2" in words(host.get(f"{host.url}/rounds"))
    host.play_round()
    for page in ("", "/rounds", "/screen?show=pairings", "/pairings/1"):
        assert "Round 1 of 2" in words(host.get(host.url + page))
    assert not host.board.winners
    host.play_round()
    winner, last = host.board.standings[0][0], host.board.standings[-1][0]
    assert f"{winner} wins the tournament" in words(host.get(f"{host.url}/rounds"))
    assert "You finished 4th of 4" in words(host.phone_of(last).page)
    assert "Final standings" in words(host.get(f"{host.url}/screen"))

    host.pair()
    page = words(host.get(host.url))
    assert ("Round 3" in page, "Round 3 of" in page, "Final standings" in page) == (True, False, False)


def test_level_leaders_share_first_place():
    host = Host("A", "B", planned_rounds=1)
    host.pair()
    desk = words(host.score(host.matches[0], 3, 3))
    assert "Saved table 1." in desk
    assert "A and B share first place" in desk


def test_the_desk_suggests_the_usual_number_of_rounds_and_counts_missing_lists():
    host = Host(*"ABCDE")
    host.enter("A")
    desk = words(host.get(f"{host.url}/rounds"))
    assert "5 players usually play 3 rounds" in desk
    assert "4 players have no list yet" in desk
    assert [usual_rounds(players) for players in (2, 4, 8, 9, 128)] == [1, 2, 3, 4, 7]
