"""A Grimdark Future league: the four kinds of campaign, parallel play and late joiners (p. 59)."""

import json
from datetime import timedelta

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from armoury.installed import current_registry
from campaigns.models import League
from tests.armoury.army_forge.books import book
from tests.campaigns.leagues.games import form_with, news
from tests.campaigns.leagues.other_games import GRIMDARK, Club, Entrant, ending_fields
from tests.campaigns.players import NONSENSE, Browser, complains, words
from tests.helpers import CURRENT, roster
from warbands.models import PlayerPack
from warbands.quartermaster.ledger_editor import today

pytestmark = pytest.mark.django_db


def league_of(*names, **ending):
    club = Club(GRIMDARK, **ending)
    return club, *map(club.seat, names)


def found(browser, **ending):
    return browser.post("/leagues", name="The Hulk", ruleset=GRIMDARK, **ending_fields(GRIMDARK, **ending))


def test_three_armies_play_through_the_pages():
    club, anna, ben, cleo = league_of("Anna", "Ben", "Cleo", ends="games", target=2)
    board = words(anna.get(club.url))
    assert all(each in board for each in ("2 missions", "Ready for mission 1", "My army"))
    assert "Roll the scenario" not in board
    assert complains(anna.act("scenario", first=anna.key, second=ben.key))
    assert complains(anna.report("drawn", ben))
    anna.play("lost", ben, cleo)
    (game,) = club.games
    assert club.column("points") == {"Ben": 2, "Anna": 0, "Cleo": 0}
    ben.say("confirm", game)
    cleo.say("dispute", game)
    assert "has one winner" in words(club.correct(game, "lost", "won", "won"))
    club.correct(game, "lost", "lost", "won")
    assert "Victory Points: 2 → 0" in news(ben)
    # Nobody waits before a last mission.
    assert "Waits" not in club.column("state")["Anna"]
    anna.undo_game()
    club.enter(cleo, anna, ben)
    for player in (anna, ben, cleo):
        for game in club.games:
            player.take(game)
            player.finish()
    assert (club.winners, set(club.column("state").values())) == (["Cleo"], {"Finished"})
    # Nor is an extra mission a second final.
    extra = club.enter(cleo, anna)
    assert (cleo.tally.points, cleo.campaign.final_game) == (6, None)
    club.correct(extra, "won", "lost", is_void="on")
    club.do(f"remove {cleo.key}")
    assert club.winners == ["Anna", "Ben"]
    for page in ("", "/log", "/organise", "/join", "/report", f"/games/{extra.key}"):
        assert "warband" not in club.get(club.url + page).text.partition("<main")[2].partition("</main")[0]


def test_the_reward_follows_a_result_that_is_corrected_after_its_steps():
    club, anna, ben = league_of("Anna", "Ben", ends="endless")
    anna.play("won", ben)
    (game,) = club.games
    club.correct(game, "lost", "won")
    assert "Mission 1 was lost, which earns 300 in place of 150 (+150 points)" in news(anna)
    assert anna.sheet.purse == {"points": 200 + 300}
    anna.undo_game()
    anna.edit("redo")
    club.correct(game, "lost", "won", is_void="on")
    assert anna.sheet.purse == {"points": 200 + 300}
    club.correct(game, "won", "lost")
    ben.take(game)
    ben.finish()
    assert (anna.sheet.purse, ben.sheet.purse) == ({"points": 200 + 150}, {"points": 200 + 300})


@pytest.mark.parametrize("kind", ["games", "points", "weeks"])
def test_only_the_organiser_reports_a_mission_after_the_end(kind):
    club, anna, ben = league_of("Anna", "Ben", ends="endless")
    game = club.enter(anna, ben)
    club.save(ends=kind, target=1, began=today() - timedelta(days=7))
    ben.take(game)
    ben.finish()
    assert "The campaign is over" in words(ben.report("won", anna, follow=True))
    assert club.games == [game]
    club.enter(ben, anna)
    assert club.column("points") == {"Anna": 2, "Ben": 2}


def test_an_army_brings_its_own_army_book():
    club, anna = Club(GRIMDARK, ends="endless"), Entrant("Anna", GRIMDARK)
    file = SimpleUploadedFile("book.json", json.dumps(book()).encode())
    anna.post("/packs", do="upload", file=file)
    layer = current_registry([key := PlayerPack.objects.get().key]).newest(key)
    fields = roster(ruleset=GRIMDARK, layers=[layer.ref], faction=layer.factions[0])
    anna.url = anna.client.post("/import", {"text": json.dumps(fields)}).url
    assert layer.ref not in anna.get("/leagues").text
    anna.get(f"/invite/{club.league.invite_token}")
    assert anna.open().context["leagues"] == [club.league]
    anna.join(club)
    assert anna.sheet.catalogue.edition.layers == (layer.ref,)
    assert "other rules" not in club.column("force")["Anna"]


def test_the_first_to_the_points_wins_though_another_overtakes():
    club, anna, ben = league_of("Anna", "Ben", ends="points", target=4)
    club.enter(anna, ben)
    assert club.winners == []
    second = club.enter(anna, ben)
    for _ in range(3):
        club.enter(ben, anna)
    assert club.winners == ["Anna"]
    club.correct(second, "won", "lost", is_void="on")
    assert club.winners == ["Ben"]


def test_a_campaign_of_weeks_ends_after_its_last_day():
    club, anna, ben = league_of("Anna", "Ben", ends="weeks", target=2)
    club.enter(ben, anna)
    assert club.league.began == today()
    club.save(ends="weeks", target=2, began=today() - timedelta(days=13))
    assert club.winners == []
    club.save(ends="weeks", target=2, began=today() - timedelta(days=14))
    assert club.winners == ["Ben"]
    assert anna.campaign.ending == club.league.ending


def test_an_endless_campaign_has_no_winner():
    club, anna, ben = league_of("Anna", "Ben", ends="endless")
    club.enter(anna, ben)
    assert (club.winners, club.column("rank")) == ([], {"Anna": 1, "Ben": 2})
    assert "Endless" in words(anna.open())


def test_a_late_joiner_brings_parallel_play_and_finishes_with_the_rest():
    club, anna, ben = league_of("Anna", "Ben", ends="games", target=3)
    club.enter(anna, ben)
    club.enter(anna, ben)
    assert "points=1000" in club.get(f"{club.url}/join").text
    assert not club.league.is_averaged
    cleo = club.seat("Cleo")
    assert "Cleo joined late" in news(anna)
    club.enter(cleo, anna, ben)
    ratings = {name: tally.rating_text for name, tally in club.column("tally").items()}
    assert list(ratings.items()) == [("Cleo", "2.00"), ("Anna", "1.33"), ("Ben", "0.00")]
    assert set(club.column("progress").values()) == {3}
    assert "1.33 (Victory Points divided by 3 missions)" in words(anna.open())
    club.save(ends="games", target=3)
    assert (club.column("rank")["Anna"], anna.tally.divisor) == (1, None)


def test_firestep_rolls_the_number_once_though_the_request_is_repeated():
    browser = Browser()
    for _ in range(3):
        found(browser, ends="points")
    league = League.objects.get()
    assert 5 <= league.length <= 10
    assert f"First to {league.length} Victory Points, rolled by Firestep" in league.log.get().text


def test_saving_the_organisers_form_untouched_changes_nothing():
    club = Club(GRIMDARK, ends="weeks", is_averaged="on")
    before, fields = club.league.ending, form_with("ruleset", club.get(f"{club.url}/organise"))
    assert "Saved." in words(club.do("save", **fields))
    assert (club.league.ending, len(club.log())) == (before, 1)
    assert complains(club.do("save", **fields | {"ruleset": CURRENT, "length": 12}))


def test_a_bad_ending_is_refused_only_if_its_game_is_chosen():
    browser = Browser()
    for fields in (
        {"ends": "elimination"},
        {"ends": ""},
        {"target": 0},
        {"target": 98},
        {"began": "9999-12-31"},
    ):
        assert complains(found(browser, **{"ends": "weeks"} | fields))
    for value in NONSENSE[2:5]:
        assert complains(found(browser, ends="weeks", target=value, began=value))
    assert not League.objects.exists()
    fields = form_with("ruleset", browser.get("/leagues")) | ending_fields(GRIMDARK, target=0)
    browser.post("/leagues", **fields | {"name": "The Salient"})
    assert (League.objects.get().edition, League.objects.get().ending.games) == (CURRENT, 12)
