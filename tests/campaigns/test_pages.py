"""A warband that runs its campaign alone."""

import pytest

from tests.campaigns.players import (
    LIEUTENANT,
    MARKUP,
    NONSENSE,
    PISTOL,
    YEOMAN,
    Player,
    complains,
    hidden_fields,
    words,
)
from tests.helpers import sample

pytestmark = pytest.mark.django_db

PAGES = ["", "/chronicle", "/ledger", "/adjust", f"/models/{LIEUTENANT}", "/result", "/events", "/steps"]
# The page, the form and its fields.
ADJUSTMENTS = [
    ("/adjust", "money", {"sign": "1", "ducats": "30", "glory": "2", "points": "1"}),
    ("/adjust", "figures", {"game": "4", "patron": "temporal-lord", "extra_threshold": "−50"}),
    ("/adjust", "gain", {"item": "pistol"}),
    ("/adjust", "lose", {"item": PISTOL}),
    ("/adjust", "model", {"entry": "yeoman"}),
    ("/adjust", "discovery", {"discovery": None}),
    (f"/models/{LIEUTENANT}", "record", {"xp": "3", "scars": "1", "injury": "leg-wound", "note": "Left"}),
    (f"/models/{YEOMAN}", "strike", {}),
]
every_adjustment = pytest.mark.parametrize(
    ("page", "form", "fields"), ADJUSTMENTS, ids=[form for _, form, _ in ADJUSTMENTS]
)


@pytest.fixture
def anna():
    player = Player()
    player.start()
    return player


@pytest.fixture
def wounded(anna):
    """She is asked for the Yeoman's Survival Roll, and then for the Lieutenant's trauma."""
    anna.report()
    anna.tell(LIEUTENANT, YEOMAN)
    return anna


def filled_in(player, fields):
    if "discovery" not in fields:
        return fields
    _, (_, options), *_ = player.open("/adjust").context["forms"]["discovery"].fields["discovery"].choices
    return {"discovery": options[0][0]}


def test_starting_picks_a_patron_and_banks_what_is_unspent():
    anna = Player()
    unspent = 700 - anna.sheet.cost["ducats"]
    assert "Temporal Lord" in words(anna.start())
    assert (anna.campaign.game, anna.ducats) == (1, unspent)
    assert "Starting funds" in words(anna.open("/ledger"))


def test_a_second_tap_on_start_changes_nothing(anna):
    before = anna.revision
    assert anna.start(way="under way", played=5, ducats=900).status_code == 200
    assert anna.revision == before


def test_another_factions_patron_is_refused():
    anna = Player()
    assert complains(anna.start(patron="mammon"))
    assert anna.campaign is None


def test_a_campaign_under_way_brings_its_games_and_strongbox():
    anna = Player()
    anna.start(way="under way", played=5, ducats=35, glory=4)
    assert (anna.campaign.game, anna.sheet.purse) == (6, {"ducats": 35, "glory": 4})


def test_a_latecomer_joins_after_at_least_one_game():
    assert "after at least one game" in words(Player().start(way="latecomer"))


@pytest.mark.parametrize("page", [*PAGES[1:], "/undo"])
def test_a_warband_with_no_campaign_is_told_to_start_one(page):
    anna = Player()
    response = anna.send(page, game=1)
    response = anna.open(page) if response.status_code == 405 else response
    assert (response.status_code, anna.revision) == (404, 1)
    assert "not in a campaign" in words(response)


def test_the_playtest_rules_have_no_campaign():
    anna = Player(ruleset="trench-crusade-1.6.3")
    for response in [*map(anna.open, PAGES), anna.start()]:
        assert (response.status_code, "has no campaign rules" in words(response)) == (404, True)
    assert f"{anna.url}/campaign" not in anna.get(anna.url).text


def test_the_steps_resume_where_they_were_left_on_any_device(anna):
    anna.report()
    assert "What happened?" in words(anna.open("/steps"))
    anna.tell(LIEUTENANT, YEOMAN)
    anna.answer(1)
    assert all("are not finished" in words(page) for page in (anna.open(), anna.get(anna.url)))
    anna.client.cookies.clear()
    anna.get(f"/edit/{anna.warband.edit_token}")
    assert "Trauma for Lieutenant" in words(anna.open("/steps"))


def test_nothing_changes_until_the_summary_is_confirmed(wounded):
    ducats = wounded.ducats
    wounded.answer(1)
    summary = wounded.reach_summary()
    assert (len(wounded.sheet.models), wounded.ducats, wounded.results) == (2, ducats, [])
    wounded.tap("confirm", summary)
    assert (len(wounded.sheet.models), wounded.ducats, wounded.results) == (1, ducats + 30, [("won", 15)])
    assert "Yeoman rolls 1 and dies" in words(wounded.open("/chronicle"))


def test_back_at_the_start_offers_what_was_reported_for_changing(wounded):
    wounded.answer(6)
    assert f'value="{YEOMAN}" checked' in wounded.open("/events").text
    assert 'value="Foe"' in wounded.open("/result").text
    wounded.play("lost", "Fiend")
    assert (wounded.results, wounded.campaign.games[0].opponents) == ([("lost", 7)], ("Fiend",))


def test_cancel_leaves_the_warband_as_it_was(anna):
    before = anna.state
    anna.report()
    anna.tell(YEOMAN)
    anna.answer(1)
    step = anna.step
    for _ in range(2):
        anna.tap("cancel", step)
    assert anna.state == before
    anna.edit("undo")
    assert anna.answers == [("1",)]


def test_every_form_and_answer_sent_twice_applies_once():
    ends = []
    for times in (1, 2):
        anna = Player()
        for _ in range(times):
            anna.start()
        for _ in range(times):
            anna.report()
        for _ in range(times):
            anna.tell(LIEUTENANT, YEOMAN, deed0=LIEUTENANT)
        summary = anna.reach_summary(times)
        for _ in range(times):
            assert not complains(anna.tap("confirm", summary))
        ends.append((anna.revision, anna.state))
    assert ends[0] == ends[1]


@pytest.mark.parametrize("command", ["roll", "roll-on"])
def test_a_second_tap_on_roll_rolls_nothing(wounded, command):
    step = wounded.step
    wounded.tap(command, step)
    before = wounded.revision
    wounded.tap(command, step)
    assert wounded.revision == before


def test_an_errand_sent_twice_is_run_once():
    anna = Player()
    anna.start(way="latecomer", played=1)
    for _ in range(2):
        anna.send("/steps", game=2, do="errand", errand="advance")
    anna.tap("confirm", anna.reach_summary(times=2))
    assert (anna.campaign.state["spare_xp"], anna.sheet.models[0].career.xp, anna.campaign.game) == (0, 4, 2)
    assert "no longer open" in words(anna.send("/steps", game=2, do="errand", errand="advance"))


def test_the_forms_of_an_earlier_game_change_nothing(wounded):
    question = wounded.step
    wounded.answer(6)
    later, summary = wounded.step, wounded.reach_summary()
    wounded.tap("confirm", summary)
    wounded.report()
    wounded.tell(YEOMAN)
    before = wounded.revision
    wounded.report("lost", game=1)
    assert not complains(wounded.tell(99, game=1))
    wounded.answer(1, step=question)
    for command, step in [("roll", question), ("cancel", later), ("confirm", summary)]:
        wounded.tap(command, step)
    assert wounded.revision == before


def test_another_tabs_result_or_casualties_do_not_wipe_the_answers(wounded):
    wounded.answer(6)
    wounded.report("lost")
    wounded.tell()
    assert wounded.answers == [("6",)]


def test_a_summary_that_has_changed_is_refused(wounded):
    summary = wounded.reach_summary()
    wounded.edit("recruit yeoman")
    assert "changed since you read that summary" in words(wounded.tap("confirm", summary))
    assert wounded.results == []
    wounded.finish()


def test_undo_and_redo_take_the_whole_sequence_as_one_step(anna):
    before = anna.state
    anna.report()
    anna.tell(LIEUTENANT, YEOMAN)
    anna.answer(1)
    anna.finish()
    after = anna.state
    for command, state in [("undo", before), ("redo", after)] * 2:
        anna.edit(command)
        assert anna.state == state


def test_an_old_tab_cannot_undo_a_game_once_the_next_is_reported(anna):
    anna.play()
    anna.report()
    for _ in ("under way", "finished"):
        before = anna.revision
        assert "as it was before" not in words(anna.send("/undo", game=1))
        assert anna.revision == before
        if anna.campaign.unfinished:
            anna.finish()


def test_a_copy_cannot_undo_a_game_from_before_it_was_made(anna):
    anna.play()
    anna.url = anna.client.post(f"{anna.url}/copy").url
    assert "does not go back" in words(anna.undo_game())


@pytest.mark.parametrize("way_back", ["change", "cancel", "undo", "undo the game"])
def test_the_app_rolls_the_same_after_going_back(anna, way_back):
    def roll():
        if not anna.campaign.unfinished:
            anna.report()
            anna.tell(YEOMAN)
        anna.tap("roll")
        while not anna.step["question"].startswith("exploration"):
            question = anna.open("/steps").context["question"]
            if question.kind == "roll":
                anna.tap("roll")
            else:
                anna.answer(*(o.value for o in question.options[: 1 if question.kind == "choose" else None]))
        anna.tap("roll")
        return anna.answers

    first = roll()
    if way_back == "cancel":
        anna.tap("cancel")
    elif way_back == "undo the game":
        anna.finish()
        anna.undo_game()
    elif way_back == "change":
        key = anna.campaign.unfinished.answers[-1].question
        anna.answer(*(int(face) % 6 + 1 for face in first[-1]), step=anna.step | {"question": key})
        anna.tap("roll", anna.step | {"question": key})
        assert anna.answers == first
        return
    else:
        for _ in first:
            anna.edit("undo")
    assert roll() == first


def test_the_scenario_is_rolled_once(anna):
    (scenario,) = {anna.open("?roll").context["scenario"] for _ in range(5)}
    assert scenario.startswith("Game 1, Early Campaign table")


def test_an_edit_in_the_middle_of_the_steps_is_kept(wounded):
    wounded.answer(1)
    wounded.edit(f"rename {LIEUTENANT}", name="Wojtek")
    assert "Trauma for Wojtek" in words(wounded.open("/steps"))
    wounded.finish()
    assert [model.name for model in wounded.sheet.models] == ["Wojtek"]


@pytest.mark.parametrize(
    "command", [f"remove {YEOMAN}", f"remove {LIEUTENANT}", f"bench {YEOMAN}", f"grow {YEOMAN}"]
)
def test_the_steps_can_be_finished_whatever_the_builder_does_to_their_models(anna, command):
    anna.report()
    anna.tell(LIEUTENANT, YEOMAN, deed0=LIEUTENANT, deed1=YEOMAN)
    anna.reach_summary()
    anna.edit(command)
    assert [anna.open(page).status_code for page in PAGES] == [200] * len(PAGES)
    anna.finish()
    assert anna.results == [("won", 15)]


def test_casualties_that_have_left_the_roster_must_be_ticked_again(anna):
    anna.report()
    anna.edit(f"remove {YEOMAN}")
    assert "Tick these again" in words(anna.tell(YEOMAN))


@every_adjustment
def test_an_adjustment_needs_a_reason(anna, page, form, fields):
    before = anna.revision
    for reason in ("", " \x00 "):
        response = anna.adjust(form, page, **filled_in(anna, fields), reason=reason)
        assert "Reason: This field is required" in words(response)
    assert anna.revision == before


@every_adjustment
def test_an_adjustment_sent_twice_is_one_line_of_the_ledger(anna, page, form, fields):
    seen, fields = anna.revision, filled_in(anna, fields)
    for _ in range(2):
        assert not complains(anna.adjust(form, page, seen, **fields))
    assert anna.revision == seen + 1
    assert anna.open("/ledger").text.partition("<main")[2].count("House rule") == 1


def test_the_same_adjustment_can_be_made_again_on_purpose(anna):
    before = anna.ducats
    for _ in range(2):
        anna.adjust("money", sign=-1, ducats=10)
    assert anna.ducats == before - 20


def test_an_adjustment_that_changes_nothing_says_so(anna):
    assert "Give an amount" in words(anna.adjust("money", sign=1))
    assert "Nothing was changed" in words(anna.adjust("figures", game=1, patron="temporal-lord"))
    assert complains(anna.adjust("no such form"))


def refuses_or_accepts_nonsense(player, send, fields):
    """Each field in turn is left out or spoiled. That is either understood, or refused in words."""
    start = player.revision
    for turn, name in enumerate(fields):
        others = {key: value for key, value in fields.items() if key != name}
        for spoiled in [others, *(others | {name: value} for value in sample(NONSENSE, turn))]:
            before = player.revision
            response = send(**spoiled)
            if player.revision == before:
                assert complains(response), spoiled
            else:
                assert response.status_code == 200, spoiled
                player.edit(f"restore {start}")


def test_nonsense_does_not_start_a_campaign():
    anna = Player()
    fields = {"patron": "temporal-lord", "way": "under way", "played": 2, "ducats": 5}
    refuses_or_accepts_nonsense(anna, lambda **fields: anna.send("", **fields), fields)


def test_nonsense_is_no_result(anna):
    fields = {"name0": "Foe", "outcome": "won", "scenario": "Relic Hunt", "points": 3}
    refuses_or_accepts_nonsense(anna, lambda **fields: anna.send("/result", game=1, **fields), fields)


def test_nonsense_is_no_casualty_or_deed(anna):
    anna.report()
    fields = {"out_of_action": YEOMAN, "used_up": [], "struck_off": [], "deed0": YEOMAN}
    refuses_or_accepts_nonsense(anna, lambda **fields: anna.send("/events", game=1, **fields), fields)


@every_adjustment
def test_nonsense_is_no_adjustment(anna, page, form, fields):
    refuses_or_accepts_nonsense(anna, lambda **sent: anna.adjust(form, page, **sent), filled_in(anna, fields))


def test_nonsense_answers_no_kind_of_question(anna):
    anna.edit(f"grow {YEOMAN}")
    anna.report()
    anna.tell(LIEUTENANT, deed0=LIEUTENANT)
    kinds = []
    for right in [(1, 2), (0,), (10,), ()]:
        page, before = anna.open("/steps"), anna.revision
        kinds.append(page.context["question"].kind)
        for values in [(), (1, 1, 1), *((value,) for value in NONSENSE if value.strip(" \x00"))]:
            response = anna.answer(*values, step=hidden_fields(page))
            assert (response.status_code, complains(response)) == (422, True), values
        assert anna.revision == before
        anna.answer(*right)
    assert kinds == ["roll", "choose", "number", "spread"]


def test_nonsense_in_a_hidden_field_changes_nothing(wounded):
    step, before = wounded.step, wounded.revision
    for value in sample(NONSENSE):
        responses = [
            wounded.answer(1, step=step | {"game": value}),
            wounded.answer(1, step=step | {"question": value}),
            wounded.answer(1, step=step | {"revision": value}),
            wounded.tap("cancel", step | {"revision": value}),
            wounded.tap("confirm", step | {"seal": value}),
            wounded.client.get(f"{wounded.url}/campaign/steps", {"change": value}, follow=True),
            wounded.report("lost", game=value),
            wounded.tell(game=value),
            wounded.send("/undo", game=value),
        ]
        assert {response.status_code for response in responses} == {200}
    assert wounded.revision == before


def test_a_model_that_is_not_there_leads_back_to_the_list(anna):
    assert anna.open(f"/models/{'9' * 30}").request["PATH_INFO"].endswith("/adjust")


def test_players_text_stays_text():
    anna = Player(MARKUP)
    anna.edit(f"rename {LIEUTENANT}", name=MARKUP)
    pages = [anna.open(), anna.start(), anna.report("won", MARKUP), anna.open("/result")]
    pages += [anna.tell(LIEUTENANT, deed0=LIEUTENANT), anna.answer(1, 2), anna.answer(0), anna.answer(MARKUP)]
    anna.answer(10)
    anna.reach_summary()
    pages.append(anna.open("/steps"))
    anna.finish()
    pages += [anna.adjust("money", sign=1, ducats=1, reason=MARKUP), *map(anna.open, PAGES)]
    pages.append(anna.adjust("strike", f"/models/{LIEUTENANT}", reason=MARKUP))
    for page in [*pages, anna.open("/chronicle")]:
        assert MARKUP not in page.text
        assert MARKUP in words(page)
