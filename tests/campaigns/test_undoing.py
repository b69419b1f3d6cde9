"""Undo in a campaign takes back a game, and leaves the player's other work."""

import re

import pytest

from tests.campaigns.players import LIEUTENANT, YEOMAN, Organiser, Player, hidden_fields, words

pytestmark = pytest.mark.django_db


@pytest.fixture
def anna():
    player = Player()
    player.start()
    return player


def dependents(page):
    return dict(re.findall(r'<li>\s*([^<]*)<input type="hidden" name="with" value="(\d+)"', page.text))


def agree(player, page, game):
    return player.send("/undo", game=game, **{"with": list(dependents(page).values())})


@pytest.mark.parametrize("way_back", ["undo", "undo game"])
def test_edits_made_during_the_steps_outlast_their_undo(anna, way_back):
    ducats = anna.ducats
    anna.report()
    anna.tell(YEOMAN)
    anna.answer(5)
    anna.edit(f"rename {LIEUTENANT}", name="Wojtek")
    anna.adjust("money", sign=1, ducats=25)
    anna.finish()
    after = anna.state
    anna.edit("undo") if way_back == "undo" else anna.undo_game()
    assert (anna.results, anna.campaign.unfinished) == ([], None)
    assert (anna.sheet.models[0].name, anna.ducats) == ("Wojtek", ducats + 25)
    anna.edit("redo")
    assert (anna.state, anna.warband.latest.summary) == (after, "Redid: The steps after game 1")
    for _ in range(2):
        anna.edit("undo")
    assert (anna.sheet.models[0].name, anna.ducats) == ("Wojtek", ducats)


def test_edits_made_after_a_game_that_do_not_depend_on_it_stay(anna):
    ducats = anna.ducats
    anna.play()
    anna.edit(f"rename {LIEUTENANT}", name="Wojtek")
    anna.adjust("money", sign=1, ducats=25)
    assert "Game 1 was undone" in words(anna.undo_game())
    leader = anna.sheet.models[0]
    assert (anna.results, leader.name, leader.career.xp, anna.ducats) == ([], "Wojtek", 0, ducats + 25)


def test_undoing_a_game_asks_about_the_purchases_since_and_acts_once(anna):
    anna.play()
    anna.edit(f"rename {LIEUTENANT}", name="Wojtek")
    before = anna.state
    anna.play()
    anna.edit("recruit yeoman")
    anna.edit(f"rename {anna.sheet.models[-1].id}", name="Piet")
    after, page = anna.state, anna.undo_game()
    assert (list(dependents(page)), anna.state) == (["Recruited a Yeoman", "Named a Yeoman Piet"], after)
    for _ in range(2):
        agree(anna, page, game=2)
    assert anna.state == before
    anna.edit("redo")
    assert anna.state == after
    assert anna.warband.latest.summary == "Redid: The steps after game 2, with 2 later changes"
    assert dependents(anna.undo_game()) == dependents(page)


def test_undoing_a_game_after_a_look_at_an_old_revision_undoes_only_that_game(anna):
    anna.play()
    before = anna.state
    anna.play()
    latest = anna.revision
    anna.edit("restore 2")
    anna.edit(f"restore {latest}")
    agree(anna, anna.undo_game(), game=2)
    assert anna.state == before


def test_undoing_money_that_has_been_spent_names_the_purchase(anna):
    anna.adjust("money", sign=-1, ducats=anna.ducats)
    anna.adjust("money", sign=1, ducats=40)
    step = anna.revision
    anna.edit("recruit yeoman")
    page = anna.client.post(f"{anna.url}?seen={anna.revision}", {"do": f"undo-step {step}"})
    assert list(dependents(page)) == ["Recruited a Yeoman"]


def test_each_of_two_like_ledger_lines_is_undone_by_its_own_step(anna):
    ducats, steps = anna.ducats, []
    for _ in range(2):
        anna.adjust("money", sign=1, ducats=25)
        steps.append(anna.revision)
    for step, left in zip(steps, (25, 0), strict=True):
        anna.edit(f"undo-step {step}")
        assert anna.ducats == ducats + left


def test_cancelling_the_steps_offers_to_undo_it(anna):
    anna.report()
    anna.tell(YEOMAN)
    anna.answer(1)
    before, page = anna.state, anna.tap("cancel")
    command = re.search(r'id="cancelled".*?value="(undo-step \d+)"', page.text, re.DOTALL)[1]
    page = anna.post(f"{anna.url}?seen={anna.revision}", do=command, next=hidden_fields(page)["next"])
    assert (anna.state, page.request["PATH_INFO"]) == (before, f"{anna.url}/campaign/steps")
    assert 'id="cancelled"' not in anna.open().text


def test_an_undone_game_can_be_reopened_with_its_answers(anna):
    anna.report()
    anna.tell(YEOMAN)
    anna.reach_summary()
    answered = anna.campaign
    anna.finish()
    assert "Reopen its steps" not in anna.open().text
    anna.undo_game()
    anna.edit(f"rename {LIEUTENANT}", name="Wojtek")
    assert "Reopen its steps" in anna.open().text
    for _ in range(2):
        assert "Summary" in anna.send("/reopen", game=1).text
    assert (anna.campaign, "Reopen its steps" in anna.open().text) == (answered, False)


def test_a_reissued_seat_does_not_offer_to_undo_a_game_from_before_it():
    organiser = Organiser()
    ben, heir = organiser.seat("Ben"), Player("Heir")
    ben.play()
    assert "Undo game 1" in ben.open().text
    heir.post(organiser.reissue(ben))
    heir.url = organiser.league.seats.get().warband.get_absolute_url()
    assert (heir.results, "Undo game" in heir.open().text) == ([("won", 15)], False)


def test_a_notification_stays_until_it_is_dismissed(anna):
    anna.warband.notifications.create(text="Ben paid a ransom.")
    form = hidden_fields(anna.open())
    anna.warband.notifications.create(text="The organiser voided game 1.")
    assert all("Ben paid a ransom." in page.text for page in (anna.get(anna.url), anna.open("/ledger")))
    page = anna.post(f"{anna.url}/dismiss", last=form["last"], next="//elsewhere.example/")
    assert (page.request["PATH_INFO"], "Ben paid" in page.text, "voided" in page.text) == (
        anna.url,
        False,
        True,
    )
