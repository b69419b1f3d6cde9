"""Leagues and a tournament, each in the middle of play."""

from campaigns.leagues.fixture_list import fixture_list
from tests.campaigns.any_system import GRIMDARK, WYRDWARS
from tests.campaigns.leagues.games import do_steps, form_with, pay_ransom
from tests.campaigns.leagues.other_games import Club
from tests.campaigns.players import Organiser, Player
from tests.tournaments.running import Host
from tests.tournaments.test_lists import add_lists, join


def add_league(recorder):
    """It has its own rules, an evening with a bye, a ransom, a battle report and a dispute."""
    figures = {"trench-crusade-steps": "750 900", "trench-crusade-loot": 150, "trench-crusade-won": 20}
    rules = {"most_models": 12, "banned": "Shotgun", "text": "Painted models only.", **figures}
    organiser = recorder.browser("organiser", Organiser(name="The Bulge", time_zone="Asia/Tokyo", **rules))
    players = {each.key: each for each in map(organiser.seat, ("Ida", "Jon", "Kit"))}
    seen = fixture_list(organiser.league).fingerprint
    organiser.post(f"{organiser.url}/evening", do="pair", seen=seen, came=list(players))
    fixture = organiser.league.fixtures.get()
    winner, loser = players.pop(fixture.first.key), players.pop(fixture.second.key)
    (third,) = players.values()

    winner.report("won", loser, score=12, score0=7)
    do_steps(winner)
    loser.report("lost", winner)
    pay_ransom(loser, 40)
    page = f"/reports/{organiser.games[0].key}"
    winner.send(page, **form_with("seen", winner.open(page)), text="We held the mill.")
    third.report("won", loser)
    loser.say("dispute", organiser.games[1])

    recorder.browser("winner", winner)
    recorder.page("organiser", organiser.url, "The Bulge", "12–7", "750, 900", "Painted models only.")
    recorder.page("organiser", f"{organiser.url}/evening", "Ida", "Jon", "Kit")
    recorder.page("organiser", f"{organiser.url}/log", winner.name, third.name)
    recorder.page("winner", f"{winner.url}/campaign/chronicle", "We held the mill.")
    recorder.page("winner", f"{winner.url}/campaign/ledger", f"{loser.name}’s band", "40")


def add_other_leagues(recorder):
    """In each, one player has done the steps after a game, and the other has begun them."""
    for ruleset, ending in ((WYRDWARS, {}), (GRIMDARK, {"ends": "endless"})):
        club = recorder.browser(ruleset, Club(ruleset, **ending))
        first, second = club.seat("Lou"), club.seat("Max")
        first.report("won", second, score=5, score0=3)
        first.finish()
        second.report("lost", first)
        recorder.page(ruleset, club.url, "Lou", "Max", "5–3")


def add_tournament(recorder):
    """Its second round has a score to confirm, a forfeit, a draw and a bye."""
    rules = {"most_models": 14, "banned": "Shotgun", "text": "Painted.", "time_zone": "Europe/London"}
    host = Host("Cy", "Di", "Ed", "Flo", "Gil", "Hal", deadline="2199-05-31T18:00", planned_rounds=3, **rules)
    join(host, entrant := Player("Noor"))
    add_lists(host, {"cy.txt": "New Antioch\nLieutenant: lucky hat\nZorblax"})
    host.play_round()
    host.pair(typed="Relic Hunt")
    first, second, third, _ = host.matches
    # The draw is random, and the entrant must keep their place.
    reporter, leaver = (
        next(each.name for each in match.players if each.name != entrant.name) for match in (first, second)
    )
    host.phone_of(reporter).send("report", first, 0, 4)
    host.change("drop", leaver)
    host.score(third, 0, 0)

    recorder.browser("referee", host)
    recorder.browser("entrant", entrant)
    recorder.page("referee", host.url, "Mud Cup", "Relic Hunt", "Noor", "Hal")
    recorder.page("referee", f"{host.url}/lists", "Cy", "Noor")
    recorder.page("entrant", f"{host.url}/hand-in", "Noor’s band")
    recorder.download("referee", f"{host.url}.json", "tournament.json")
