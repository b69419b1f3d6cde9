"""How a campaign ends and is scored outside a league, and in a roster file."""

from datetime import date

import pytest

from rosters.formats.decode import UnreadableError
from rosters.formats.roster_export import roster_fields
from rosters.printing.embedded import printed_roster
from tests.campaigns.leagues.games import form_with
from tests.campaigns.leagues.other_games import GRIMDARK, WYRDWARS, Club, Entrant, list_of
from tests.campaigns.players import Player, complains, words
from tests.helpers import roster, sheet_of
from warbands.careers import standing_of
from warbands.document import Ending


def standing(ruleset, **campaign):
    return standing_of(sheet_of(list_of(ruleset, campaign=campaign)))


def wins(count):
    return [{"number": number + 1, "outcome": "won", "points": 2} for number in range(count)]


def test_points_over_25_are_discarded_as_they_come():
    loss = {"game": 14, "text": "Moneylender’s House", "points": -1}
    tally = standing(WYRDWARS, game=15, games=wins(14), ledger=[loss]).tally
    assert (tally.points, [score.points for score in tally.scores[-3:]]) == (24, [2, 1, 0])
    assert tally.scores[-1].remarks == ["2 over the maximum"]
    tally = standing(WYRDWARS, game=15, games=wins(14), ledger=[loss | {"game": 13}]).tally
    assert (tally.points, tally.scores[-1].points) == (25, 1)


@pytest.mark.parametrize(("points", "is_illegal"), [(25, False), (26, True)])
def test_a_file_with_more_than_25_points_is_illegal(points, is_illegal):
    sheet = sheet_of(list_of(WYRDWARS, campaign={"game": 20, "points": points}))
    for each in (sheet, sheet_of(roster_fields(sheet))):
        assert any("can have 25 at most" in problem.message for problem in each.problems) == is_illegal


@pytest.mark.parametrize("ruleset", [WYRDWARS, GRIMDARK])
def test_a_file_cannot_bring_a_draw(ruleset):
    drawn = {"outcome": "drawn", "points": 1}
    sheet = sheet_of(list_of(ruleset, campaign={"game": 2, "games": [drawn | {"number": 1}]}))
    assert any("can only be won or lost" in problem.message for problem in sheet.problems)
    result = drawn | {"opponents": [{"name": "Foe"}], "scenario": "", "day": "2026-03-02"}
    with pytest.raises(UnreadableError, match="has no draws"):
        sheet_of(list_of(ruleset, campaign={"unfinished": {"result": result}}))


def test_parallel_play_leaves_out_void_games_and_counts_those_brought_forward():
    games = [*wins(1), {"number": 2, "outcome": "won", "points": 2, "status": "void"}]
    ending = {"kind": "endless", "is_averaged": True}
    assert standing(GRIMDARK, game=5, games=games, ending=ending).tally.rating_text == "0.67"
    assert standing(GRIMDARK, ending=ending).tally.rating_text == "0.00"


@pytest.mark.parametrize(
    ("ruleset", "ending", "numbers"),
    [
        (GRIMDARK, {"kind": "games", "target": 5}, [4, 5]),
        (GRIMDARK, {"kind": "points", "target": 5}, [4, 5, 6, 7]),
        (WYRDWARS, {"kind": "elimination", "target": 25, "is_eliminated": True}, []),
    ],
)
def test_the_printed_table_has_room_for_the_games_to_come(ruleset, ending, numbers):
    assert list(standing(ruleset, game=4, ending=ending).to_play) == numbers


def test_an_ending_survives_the_roster_file():
    ending = {"kind": "weeks", "target": 6, "began": "2026-03-02", "is_averaged": True}
    fields = roster_fields(sheet_of(list_of(GRIMDARK, campaign={"ending": ending})))
    assert fields["campaign"]["ending"] == ending
    assert printed_roster(sheet_of(fields), [1])["campaign"]["ending"] == ending
    assert "6 weeks, to 12 Apr 2026" in [fact.value for fact in standing_of(sheet_of(fields)).records]


@pytest.mark.parametrize(
    ("ruleset", "ending", "cause"),
    [
        (None, {"kind": "games", "target": 5}, "has no 'ending'"),
        (WYRDWARS, {"kind": "endless"}, "only by: elimination"),
        (WYRDWARS, {"kind": "elimination", "target": 25, "is_averaged": True}, "no parallel play"),
        (GRIMDARK, {"kind": "games"}, "needs a 'target'"),
        (GRIMDARK, {"kind": "weeks", "target": 5}, "'began'"),
        (GRIMDARK, {"kind": "weeks", "target": 5, "began": "9999-12-31"}, "began"),
        (GRIMDARK, {"kind": "endless", "is_eliminated": True}, "nobody is eliminated"),
    ],
)
def test_an_ending_that_the_game_lacks_is_refused(ruleset, ending, cause):
    campaign = {"ending": ending}
    with pytest.raises(UnreadableError, match=cause):
        sheet_of(list_of(ruleset, campaign=campaign) if ruleset else roster(campaign=campaign))


@pytest.mark.django_db
def test_the_kind_is_stated_at_the_start_and_changed_under_adjust():
    anna = Entrant("Anna", GRIMDARK)
    assert complains(anna.start(ends="points", target=0))
    assert "First to 2 Victory Points" in words(anna.start(ends="points", target=2))
    anna.start(ends="endless")
    anna.play("won")
    assert "The campaign has reached its end: First to 2 Victory Points" in words(anna.open())
    assert "rolled by Firestep" in words(anna.adjust("ending", ends="weeks", began="2026-03-02"))
    assert (anna.campaign.ending.began, 5 <= anna.campaign.ending.target <= 10) == (date(2026, 3, 2), True)
    untouched = form_with("ending-ends", anna.open("/adjust")) | {"ending-reason": "None"}
    assert "Nothing was changed" in words(anna.send(f"/adjust?seen={anna.revision}", **untouched))
    anna.edit("undo")
    assert anna.campaign.ending == Ending(kind="points", target=2)


@pytest.mark.django_db
def test_a_lone_warband_records_its_own_elimination():
    anna = Entrant("Anna", WYRDWARS)
    anna.start()
    anna.adjust("ending", is_eliminated="on")
    assert anna.campaign.ending == Ending(kind="elimination", target=25, is_eliminated=True)
    assert "This warband has been eliminated" in words(anna.open())


@pytest.mark.django_db
def test_adjust_has_no_ending_in_a_league_or_where_the_system_sets_it():
    (anna := Player()).start()
    for player in (anna, Club(WYRDWARS).seat("Ben")):
        before = player.campaign
        assert complains(player.adjust("ending", target=3))
        assert player.campaign == before
