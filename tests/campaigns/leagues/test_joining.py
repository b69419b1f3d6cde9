"""Founding a league, and taking a seat."""

import json

import pytest

from campaigns.dice import roll_dice
from campaigns.models import League
from tests.accounts.people import recovery_link
from tests.campaigns.leagues.games import OWES
from tests.campaigns.players import (
    YEOMAN,
    Browser,
    Organiser,
    Player,
    complains,
    rules_fields,
    words,
)
from tests.helpers import CURRENT, roster

pytestmark = pytest.mark.django_db


def test_founding_pins_the_rules_and_the_number_of_games():
    organiser = Organiser(edition=f"{CURRENT}+april-2026", length=6)
    assert (organiser.league.edition, organiser.league.length) == (f"{CURRENT}+april-2026", 6)
    assert f"/invite/{organiser.league.invite_token}" in organiser.board.text
    assert "The Salient" in words(organiser.get("/"))


def test_a_second_tap_founds_no_second_league(organiser):
    organiser.post("/leagues", name="The Salient", ruleset=CURRENT, length=12)
    assert League.objects.count() == 1


def test_a_league_needs_rules_that_have_a_campaign():
    assert complains(Browser().post("/leagues", name="Old", ruleset="trench-crusade-1.6.3", length=12))
    assert not League.objects.exists()


def test_replacing_the_invitation_shuts_out_only_those_without_a_seat(organiser, anna):
    guest, old = Browser(), f"/invite/{organiser.league.invite_token}"
    guest.get(old)
    assert "Anna" in words(guest.get(organiser.url))
    organiser.do("new-invitation")
    pages = [guest.get(old), guest.get(organiser.url), anna.get(organiser.url), organiser.board]
    assert [page.status_code for page in pages] == [404, 404, 200, 200]


def test_the_organisers_link_works_until_it_is_replaced(organiser):
    phone, old = Browser(), f"/organiser/{organiser.league.organiser_token}"
    phone.get(old)
    assert phone.get(f"{organiser.url}/organise").status_code == 200
    assert organiser.do("new-organiser-link").status_code == 200
    assert [phone.get(url).status_code for url in (f"{organiser.url}/organise", old)] == [403, 404]


def test_taking_a_seat_starts_the_campaign_once(organiser, anna):
    assert not complains(anna.join(organiser))
    assert (anna.campaign.game, anna.revision, organiser.league.seats.count()) == (1, 2, 1)


def test_a_warband_on_other_rules_sends_a_copy_that_is_on_the_leagues():
    organiser, anna = Organiser(edition=f"{CURRENT}+april-2026"), Player()
    anna.join(organiser, use="")
    seated = organiser.league.seats.get().warband.latest.document
    assert (anna.campaign, anna.revision, seated.layers) == (None, 1, ("april-2026",))


def test_a_warband_plays_in_one_league_at_a_time(anna):
    other = Organiser(name="The Other")
    anna.get(f"/invite/{other.league.invite_token}")
    assert "already plays in The Salient" in words(anna.get(f"{other.url}/join/{anna.warband.slug}"))
    anna.join(other)
    assert (other.league.seats.count(), anna.warband.seats.get().league.name) == (1, "The Salient")


def test_a_warband_that_moves_to_other_rules_is_marked_and_logged(organiser, anna):
    anna.post(f"{anna.url}/move?seen={anna.revision}", ruleset=CURRENT, layer="april-2026", confirm="1")
    assert organiser.column("force") == {"Anna": "On other rules"}
    assert "Moved to" in organiser.log("adjustment")[0]


def test_the_organiser_changes_the_rules_in_the_open(organiser, anna):
    for _ in range(2):
        organiser.publish(name="The Salient", length=12, **rules_fields(f"{CURRENT}+april-2026"))
    assert (len(organiser.log("adjustment")), anna.sheet.document.layers) == (1, ("april-2026",))


def test_games_from_before_the_seat_count(organiser):
    anna = Player()
    anna.start()
    anna.play("drawn")
    anna.edit("close-step")
    anna.join(organiser)
    assert (organiser.column("points"), organiser.column("state")) == (
        {"Anna": 10},
        {"Anna": "Ready for game 2"},
    )


def test_joining_in_the_middle_of_the_steps_counts_the_game_once(organiser):
    anna = Player()
    anna.start()
    anna.report()
    anna.join(organiser)
    assert organiser.column("state") == {"Anna": OWES}
    anna.finish()
    assert (organiser.column("points"), organiser.column("played")) == ({"Anna": 15}, {"Anna": 1})


def test_joining_in_the_middle_of_the_steps_redraws_no_roll(organiser, monkeypatch):
    asked = []
    monkeypatch.setattr(
        "campaigns.views.steps.roll_dice", lambda *args: asked.append(args) or roll_dice(*args)
    )
    anna = Player()
    anna.start()
    anna.report()
    anna.tell(YEOMAN)
    anna.tap("roll")
    anna.join(organiser)
    survival = {"question": f"survival {YEOMAN}"}
    anna.answer(int(anna.answers[0][0]) % 6 + 1, step=anna.step | survival)
    anna.tap("roll", anna.step | survival)
    assert asked[0] == asked[1]


def test_a_game_begun_before_joining_can_become_the_one_on_the_board(organiser, anna):
    ben = Player("Ben")
    ben.start()
    ben.report("lost", "Anna")
    ben.join(organiser)
    anna.play("won", ben)
    ben.take(organiser.games[0])
    ben.finish()
    assert organiser.column("points") == {"Anna": 15, "Ben": 7}


def test_a_latecomer_starts_level_with_whoever_has_played_most(organiser, anna):
    anna.play()
    anna.play()
    ben = Player("Ben")
    ben.get(f"/invite/{organiser.league.invite_token}")
    form = ben.get(f"{organiser.url}/join/{ben.warband.slug}").context["form"]
    ben.join(organiser, **form.initial)
    assert (ben.campaign.game, ben.campaign.state["spare_xp"], ben.sheet.budget["ducats"]) == (3, 8, 900)
    assert (organiser.column("state")["Ben"], organiser.column("points")["Ben"]) == ("Ready for game 3", 0)


def test_a_recovery_link_keeps_every_membership(organiser, anna):
    other = Organiser(name="The Other")
    organiser.post("/import", text=json.dumps(roster()))
    other.post(recovery_link(organiser.client))
    assert [other.get(f"{url}/organise").status_code for url in (organiser.url, other.url)] == [200, 200]
    phone = Browser()
    phone.get(f"/invite/{other.league.invite_token}")
    phone.post(recovery_link(anna.client))
    assert [phone.get(url).status_code for url in (organiser.url, other.url)] == [200, 200]
    assert phone.get(f"{other.url}/organise").status_code == 403
