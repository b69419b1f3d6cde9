"""A WyrdWars league: 2 points for a win and 1 for a loss, 25 at most, and then elimination (p. 43)."""

import pytest

from rosters.formats.roster_export import roster_file
from tests.campaigns.leagues.other_games import WYRDWARS, Club, Entrant
from tests.campaigns.players import Player, complains, words
from tests.workshop.test_pasting import FULL, paste
from warbands.careers import standing_of

pytestmark = pytest.mark.django_db


@pytest.fixture
def club():
    return Club(WYRDWARS)


def veteran(club, name, points, **fields):
    return club.seat(name, campaign={"game": 15, "points": points}, **fields)


def test_three_warbands_play_through_the_pages(club):
    anna, ben, cleo = map(club.seat, ("Anna", "Ben", "Cleo"))
    assert "Last warband standing, with 25 Victory Points at most" in words(club.board)
    assert "Game 1, a roll of" in words(anna.act("scenario", first=anna.key, second=ben.key))
    anna.play("won", ben, scenario="Skirmish")
    (game,) = club.games
    ben.say("dispute", game)
    assert "Ben disputes this result" in words(club.get(f"{club.url}/games/{game.key}"))
    club.correct(game, "lost", "won", scenario="Skirmish")
    ben.take(game)
    ben.finish()
    cleo.play("won", anna)
    anna.say("confirm", club.games[1])
    assert club.column("points") == {"Anna": 2, "Ben": 2, "Cleo": 2}
    assert club.column("record") == {"Anna": "0–2", "Ben": "1–0", "Cleo": "1–0"}
    club.correct(club.games[1], "won", "lost", is_void="on")
    ben.undo_game()
    assert (ben.campaign.game, len(ben.campaign.owed), ben.tally.points) == (1, 1, 2)
    club.do(f"remove {cleo.key}")
    assert club.column("rank") == {"Ben": 1, "Anna": 2, "Cleo": 0}
    late = words(club.get(f"{club.url}/join"))
    assert ("joins as a latecomer." in late, "gold=500" in club.get(f"{club.url}/join").text) == (True, True)
    assert "Lockmaster" in words(anna.get(f"{club.url}/seats/{ben.key}"))


def test_a_pasted_warband_takes_a_seat_on_its_own_pack(club):
    anna, ben = Entrant("Anna", WYRDWARS), club.seat("Ben")
    anna.url = paste(anna.client, FULL).url.partition("?")[0]
    anna.join(club)
    assert anna.sheet.catalogue.edition.layers
    assert "other rules" not in club.column("force")["Anna"]
    assert "Night Watch" in words(ben.get(f"{club.url}/seats/{anna.key}"))


def test_a_warband_of_another_game_is_neither_offered_nor_seated(club):
    anna = Player()
    assert "which is another game" in words(anna.join(club))
    assert anna.get(f"{club.url}/join").context["candidates"] == []


def test_nobody_draws_and_only_two_warbands_fight(club):
    anna, ben = club.seat("Anna"), club.seat("Ben")
    page = words(anna.open("/result"))
    assert not [each for each in ("Drew", "a draw", "More than two sides") if each in page]
    assert complains(anna.report("drawn", ben))
    game = club.enter(anna, ben)
    assert complains(club.correct(game, "drawn", "drawn"))
    assert "Say who won." in words(club.correct(game, "lost", "lost"))


def test_steps_keep_the_rivals_as_they_stood_until_the_game_is_corrected(club):
    anna, ben, cleo = veteran(club, "Anna", 3), veteran(club, "Ben", 5), veteran(club, "Cleo", 9)
    anna.report("won", ben)
    assert anna.rivals == {"B": (6, True), "C": (9, False)}
    ben.take(game := club.games[0])
    assert ben.rivals == {"A": (5, True), "C": (9, False)}
    cleo.report("won", "Zed")
    anna.tell()
    ben.say("dispute", game)
    assert anna.rivals == {"B": (6, True), "C": (9, False)}
    club.correct(game, "won", "lost", points=(2, 0))
    assert anna.rivals == {"B": (5, True), "C": (11, False)}
    club.correct(game, "lost", "won")
    assert (anna.rivals["B"], ben.rivals["A"]) == ((7, True), (4, True))


def test_a_players_own_correction_changes_the_rivals(club):
    anna, ben, cleo = map(club.seat, ("Anna", "Ben", "Cleo"))
    anna.report("won", ben)
    anna.report("lost", cleo)
    assert anna.rivals == {"B": (0, False), "C": (2, True)}


def test_reopened_steps_have_their_rivals_unless_the_game_was_corrected(club):
    anna, ben = club.seat("Anna"), club.seat("Ben")
    anna.play("won", ben)
    club.enter(ben, club.seat("Cleo"))
    anna.undo_game()
    anna.send("/reopen", game=1)
    assert anna.rivals == {"B": (1, True)}
    anna.finish()
    club.correct(club.games[0], "lost", "won")
    anna.undo_game()
    anna.send("/reopen", game=1)
    assert anna.rivals == {"B": (4, True), "C": (1, False)}


def test_undo_takes_back_a_result_with_its_rivals(club):
    anna, ben = club.seat("Anna"), club.seat("Ben")
    anna.report("won", ben)
    anna.edit("undo")
    assert (anna.campaign.unfinished, len(anna.campaign.owed)) == (None, 1)
    anna.edit("redo")
    assert anna.rivals == {"B": (1, True)}


def test_rivals_name_their_magic_items(club):
    anna, ben = club.seat("Anna"), veteran(club, "Ben", 0, arsenal=["Sword of Battle"])
    anna.report("won", ben)
    assert [each.rarities for each in anna.campaign.unfinished.rivals] == [("sword-of-battle",)]


def test_trench_crusade_records_neither_rivals_nor_an_ending(anna, game):
    assert (anna.campaign.unfinished.rivals, anna.campaign.ending) == (None, None)


def test_only_a_loss_to_a_warband_that_had_25_points_eliminates(club):
    anna, ben, cleo = veteran(club, "Anna", 24), veteran(club, "Ben", 20), veteran(club, "Cleo", 3)
    first = club.enter(anna, ben)
    assert club.column("points") == {"Anna": 25, "Ben": 21, "Cleo": 3}
    assert not any(club.column("eliminated_by").values())
    club.enter(anna, ben)
    assert club.column("rank") == {"Anna": 1, "Cleo": 2, "Ben": 3}
    assert club.column("state")["Ben"] == "Eliminated by Anna’s band"
    assert "was eliminated by Anna’s band" in words(ben.open())
    assert ". Eliminated" in standing_of(ben.sheet).records[-1].value
    assert "Ben’s band has been eliminated" in words(cleo.report("won", ben))
    assert club.winners == []
    club.enter(anna, cleo)
    assert club.winners == ["Anna"]
    assert "The campaign is over, and was won by Anna’s band" in words(cleo.open())
    # Without the first game, Anna had 24 points when she next beat Ben.
    club.correct(first, "won", "lost", is_void="on")
    assert (club.winners, club.column("eliminated_by")["Ben"], anna.tally.points) == ([], "", 25)
    ben.open()
    assert not ben.campaign.ending.is_eliminated


def test_nobody_wins_on_a_result_that_is_not_confirmed(club):
    anna, ben = veteran(club, "Anna", 25), veteran(club, "Ben", 25)
    ben.report("won", anna)
    assert (club.winners, ben.rivals) == ([], {"A": (25, True)})
    anna.take(club.games[0])
    anna.finish()
    assert club.winners == ["Ben"]


def notices_of(player):
    return [each.text for each in player.warband.notifications.order_by("pk") if "Adjust" in each.text]


def test_a_robber_is_told_what_to_enter_and_told_again_if_that_is_undone(club):
    anna, ben = club.seat("Anna", models=[{"entry": "Lockmaster", "kit": ["Sword"]}]), club.seat("Ben")
    anna.report("lost", ben)
    anna.tell(anna.sheet.models[0].id, follow=False)
    # No kills and no feats, and then Robbed by Enemy Warband.
    for values in ([0], [0, 0, 0], [3, 5]):
        anna.answer(*values)
    assert notices_of(ben) == []
    anna.tap("confirm", anna.reach_summary())
    robbery = "Ben’s band takes Sword from Lockmaster."
    assert notices_of(ben) == [f"Anna confirmed their steps. {robbery} Enter that under Adjust."]
    assert ben.key not in roster_file(anna.sheet)
    anna.undo_game()
    assert notices_of(ben)[1].startswith(f"Anna went back on the steps that gave this: {robbery}")


def test_the_leader_is_told_of_the_point_that_a_moneylender_takes(club):
    anna, ben, cleo = club.seat("Anna"), club.seat("Ben"), veteran(club, "Cleo", 9)
    anna.report("lost", ben)
    anna.tell(follow=False)
    for values in ([0], [6, 0, 0], [4] * 6):
        anna.answer(*values)
    assert cleo.key not in roster_file(anna.sheet)
    anna.tap("confirm", anna.reach_summary())
    assert notices_of(ben) == []
    assert "Moneylender’s House: Cleo’s band loses 1 Victory Point. Enter" in notices_of(cleo)[0]
