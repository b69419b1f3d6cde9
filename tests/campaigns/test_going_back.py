"""Going back through the pages of the steps, on one device or on two."""

import html
import re

import pytest

from armoury.installed import current_registry
from tests.campaigns.players import LIEUTENANT, YEOMAN, Organiser, Player, hidden_fields, words
from tests.helpers import model
from warbands.document import Answer
from warbands.edits import Change
from warbands.revisions import save_edit

pytestmark = pytest.mark.django_db

SURVIVAL = "Survival Roll for Yeoman"


@pytest.fixture
def anna():
    player = Player()
    player.start()
    player.report("won", "Bobb", scenario="Relic Hunt")
    return player


@pytest.fixture
def wounded(anna):
    anna.tell(LIEUTENANT, YEOMAN, deed3=LIEUTENANT)
    return anna


@pytest.fixture
def trio():
    """Has three Yeomen, whose ids are 2, 3 and 4, and no casualties."""
    player = Player(models=[model("Lieutenant"), *[model("Yeoman")] * 3])
    player.start()
    player.report(scenario="Relic Hunt")
    return player


def follow(player, page, label):
    return player.get(html.unescape(re.search(rf'href="([^"]*)"[^>]*{re.escape(label)}', page.text)[1]))


def to_change(player, title):
    return follow(player, player.open("/steps"), f'aria-label="Change: {title}"')


def events_of(player):
    return player.campaign.unfinished.events


def test_correcting_an_opponents_name_keeps_everything_else(wounded):
    wounded.reach_summary()
    before = wounded.campaign.unfinished
    assert 'value="Bobb"' in to_change(wounded, "Result").text
    form = wounded.report("won", "Bob", scenario="Relic Hunt")
    summary = wounded.tell(LIEUTENANT, YEOMAN, deed3=LIEUTENANT, **hidden_fields(form))
    assert (events_of(wounded), wounded.campaign.unfinished.answers) == (before.events, before.answers)
    assert (summary.context["question"], "Won against Bob, Relic Hunt" in words(summary)) == (None, True)


def test_change_opens_the_question_filled_in_and_returns_to_the_summary(wounded):
    wounded.reach_summary()
    page = to_change(wounded, "Trauma for Lieutenant")
    assert page.text.count('value="5" checked') == 2
    summary = wounded.answer(3, 1, step=hidden_fields(page))
    assert summary.context["question"] is None
    assert "Leg Wound" in summary.context["news"][0]


def test_back_opens_each_earlier_question_and_drops_nothing(wounded):
    wounded.answer(6)
    page, before = wounded.answer(5, 5), wounded.revision
    for title in ("Trauma for Lieutenant", SURVIVAL):
        page = follow(wounded, page, ">‹ Back")
        assert page.context["question"].title == title
    assert "What happened?" in words(follow(wounded, page, ">‹ Back"))
    assert wounded.revision == before


def test_the_page_names_what_no_longer_applies(wounded):
    wounded.answer(4)
    wounded.report("won", "Bobb", scenario="Claim No Man’s Land")
    form = wounded.open("/events")
    page = wounded.tell(LIEUTENANT, **hidden_fields(form))
    stray = "Relic Hunter (Lieutenant) · not a deed of Claim No Man’s Land"
    assert stray in words(form)
    assert f"No longer apply {stray} {SURVIVAL} · 4" in words(page)


def test_a_league_logs_the_old_roll_and_the_new():
    organiser = Organiser()
    anna = organiser.seat("Anna")
    anna.report()
    anna.tell(YEOMAN)
    anna.answer(1)
    anna.answer(4, step=hidden_fields(to_change(anna, SURVIVAL)))
    anna.tap("roll", hidden_fields(to_change(anna, SURVIVAL)))
    assert organiser.log("roll")[1:] == [
        f"Anna: {SURVIVAL}: 4 (typed in), changed from 1 (typed in)",
        f"Anna: {SURVIVAL}: {anna.answers[0][0]} (rolled by Firestep), changed from 4 (typed in)",
    ]


@pytest.mark.parametrize(("keep", "answer"), [("saved", "6"), ("unsaved", "1")])
def test_two_answers_to_one_question_are_both_shown(wounded, keep, answer):
    other_device = wounded.step
    wounded.answer(6)
    clash = wounded.answer(1, step=other_device)
    assert (clash.status_code, wounded.answers) == (409, [("6",)])
    assert all(f"{SURVIVAL} {face} (typed in)" in words(clash) for face in (6, 1))
    wounded.send("/steps", **hidden_fields(clash), keep=keep)
    assert wounded.answers == [(answer,)]


def test_a_clash_is_asked_again_if_the_saved_answer_changes_once_more(wounded):
    other_device = wounded.step
    wounded.answer(6)
    clash = hidden_fields(wounded.answer(1, step=other_device))
    wounded.answer(3, step=hidden_fields(to_change(wounded, SURVIVAL)))
    assert f"{SURVIVAL} 3" in words(wounded.send("/steps", **clash, keep="unsaved"))
    assert wounded.answers == [("3",)]


def test_a_clash_does_not_give_away_the_apps_roll(wounded):
    other_device = wounded.step
    wounded.answer(6)
    assert [each.unsaved for each in wounded.tap("roll", other_device).context["clashes"]] == [
        "A roll by Firestep"
    ]


def test_an_answer_waits_if_another_device_has_put_a_question_before_it(anna):
    trauma = hidden_fields(anna.tell(LIEUTENANT))
    anna.tell(LIEUTENANT, YEOMAN)
    assert "1 later answer is kept" in words(anna.answer(3, 1, step=trauma))
    assert "Leg Wound" in words(anna.answer(6))


def test_a_stale_spread_is_read_by_its_models(trio):
    spread = hidden_fields(trio.tell(deed3=LIEUTENANT))
    trio.edit("remove 2")
    page = trio.answer(0, 2, 0, step=spread)
    assert (page.context["question"].model, page.context["answers"][0].wording) == ("3", "2 to Yeoman 1")


def test_two_casualty_forms_merge(wounded):
    form = hidden_fields(wounded.open("/events"))
    wounded.tell(LIEUTENANT, deed3=LIEUTENANT, deed5=YEOMAN, **form)
    wounded.tell(YEOMAN, deed0=YEOMAN, deed3=LIEUTENANT, **form)
    events = events_of(wounded)
    assert events.out_of_action == ()
    assert {deed.name for deed in events.deeds} == {"Blood Sacrifice", "Relic Hunter", "Sniper"}


@pytest.mark.parametrize(("keep", "doer"), [("saved", LIEUTENANT), ("unsaved", YEOMAN)])
def test_two_doers_of_one_deed_are_both_shown(anna, keep, doer):
    form = hidden_fields(anna.open("/events"))
    anna.tell(deed5=LIEUTENANT, **form)
    clash = anna.tell(YEOMAN, deed5=YEOMAN, **form)
    assert all(f"Sniper {name}" in words(clash) for name in ("Lieutenant", "Yeoman"))
    anna.send("/events", **hidden_fields(clash), keep=keep)
    assert ([deed.model for deed in events_of(anna).deeds], events_of(anna).out_of_action) == (
        [doer],
        (YEOMAN,),
    )


@pytest.mark.parametrize("command", [f"bench {YEOMAN}", f"remove {YEOMAN}", "recruit yeoman"])
def test_an_untouched_casualty_form_changes_nothing_after_a_roster_edit(anna, command):
    anna.tell(YEOMAN, deed5=YEOMAN)
    anna.edit(command)
    before, page = anna.revision, anna.open("/events")
    fields = {field.name: field.value() or [] for field in page.context["form"]}
    assert anna.send("/events", **fields, **hidden_fields(page)).status_code == 200
    assert anna.revision == before


def test_the_force_that_fought_can_be_corrected(anna):
    anna.tell()
    anna.edit(f"bench {LIEUTENANT}")
    assert "Lieutenant did not take part" in words(anna.open("/events"))
    anna.tell(new_force="on")
    anna.finish()
    assert anna.sheet.models[0].career.xp == 0


def test_an_unrelated_edit_does_not_placeholder_the_way_of_confirm(wounded):
    summary = wounded.reach_summary()
    wounded.edit(f"rename {LIEUTENANT}", name="Wojtek")
    wounded.edit(f"buy {YEOMAN} shotgun")
    wounded.adjust("money", sign=1, ducats=25)
    wounded.tap("confirm", summary)
    assert (wounded.results, wounded.sheet.models[0].name) == ([("won", 15)], "Wojtek")


def test_confirm_refuses_a_summary_whose_answer_was_changed_elsewhere(wounded):
    summary = wounded.reach_summary()
    wounded.answer(1, step=hidden_fields(to_change(wounded, SURVIVAL)))
    assert "changed since you read that summary" in words(wounded.tap("confirm", summary))
    wounded.tap("cancel")
    assert "cancelled elsewhere" in words(wounded.tap("confirm", summary))
    assert wounded.results == []


def test_a_stale_page_leaves_the_steps_of_another_game_alone(wounded):
    page = wounded.open("/steps")
    assert "Cancel all drops the result and every answer" in words(page)
    wounded.tap("cancel")
    wounded.report("lost", "Cleo")
    wounded.tell(YEOMAN)
    before, stale = wounded.revision, hidden_fields(page)
    for response in (wounded.tap("cancel", stale), wounded.answer(1, step=stale)):
        assert "changed nothing" in words(response)
    assert wounded.revision == before


def test_a_stale_cancel_does_not_drop_answers_that_its_page_never_showed(wounded):
    stale = wounded.step
    wounded.answer(6)
    assert "nothing was cancelled" in words(wounded.tap("cancel", stale))
    assert wounded.answers == [("6",)]


def test_models_have_the_same_names_in_the_steps_the_summary_and_the_chronicle(trio):
    assert "Survival Roll for Yeoman 2" in words(trio.tell(3))
    trio.answer(1)
    trio.answer(4)
    trio.answer(6)
    trio.reach_summary()
    differences = trio.open("/steps").context["comparison"].differences
    assert {each.subject for each in differences if "Yeoman" in each.subject} == {"Yeoman 2", "Yeoman 3"}
    trio.finish()
    chronicle = words(trio.open("/chronicle"))
    assert "Yeoman 2: left the roster" in chronicle
    assert "Yeoman 3: Experience: 0 → 1; + Promoted" in chronicle


def test_answers_that_the_first_release_stored_survive_a_dismissal(trio):
    def as_released(sheet):
        given = {"promotion dice": ("0", "1", "1"), "promotion 1": ("6",), "promotion 2": ("2",)}
        answers = tuple(Answer(question=key, values=values) for key, values in given.items())
        campaign = sheet.document.campaign
        unfinished = campaign.unfinished.model_copy(update={"answers": answers})
        campaign = campaign.model_copy(update={"unfinished": unfinished})
        return Change(sheet.document.model_copy(update={"campaign": campaign}), "Answered")

    trio.tell(deed3=LIEUTENANT)
    save_edit(trio.warband, current_registry(), as_released, None)
    trio.edit("remove 2")
    trio.finish()
    assert [each.id for each in trio.sheet.models if each.career.promoted] == [3]
