"""The builder's header, cards, Recruit panel and hints, and what an answer leaves out."""

import re

import pytest

from tests.campaigns.table import veterans
from tests.helpers import model, roster, sheet_of
from warbands.builder.readiness import readiness_of
from warbands.builder.roster import is_leader


def words(response):
    return " ".join(re.sub(r"<[^>]*>", " ", response.text).split())


def stacks(tab):
    return [(stack[0].name, len(stack), len(stack[0].bought)) for stack in tab.sheet.stacks]


def hints(*models, **fields):
    return [hint.text for hint in readiness_of(sheet_of(roster(*models, **fields))).hints]


def test_a_box_is_recruited_in_one_panel_and_bare_recruits_stack(own):
    tab = own(roster(model("Lieutenant", "Pistol"), model("Yeoman", "Shotgun")))
    for entry in ("yeoman", "sniper-priest", "yeoman", "yeoman"):
        page = tab.do(f"add-one {entry}")
        assert 'data-query="view=recruit"' in page.text
    assert stacks(tab) == [("Lieutenant", 1, 1), ("Sniper Priest", 1, 0), ("Yeoman", 1, 1), ("Yeoman", 3, 0)]
    assert 'id="count-yeoman">4<' in page.text
    assert "Equip, starting with Sniper Priest" in page.text


def test_minus_takes_bare_recruits_then_thins_a_stack_and_leaves_the_players_work(own):
    tab = own(roster(model("Yeoman"), model("Yeoman", "Shotgun", count=2), model("Yeoman", name="Piet")))
    tab.do("remove-one yeoman")
    assert stacks(tab) == [("Yeoman", 2, 1), ("Piet", 1, 0)]
    assert re.search(r'id="remove-one-yeoman"[^>]*disabled', tab.do("remove-one yeoman").text)
    assert "removed from its own panel" in tab.do("remove-one yeoman").text
    assert stacks(tab) == [("Yeoman", 1, 1), ("Piet", 1, 0)]
    assert tab.do("remove-one lieutenant").status_code == 422


def test_minus_spares_a_named_member_and_a_recruit_that_another_device_has_equipped(own, tab_of):
    tab = own(roster(model("Sniper Priest"), model("Yeoman", count=2)))
    other = tab_of(tab.client, tab.url, window="second")
    tab.do("rename-member 3", name="Piet")
    tab.do("remove-one yeoman")
    tab.do("buy 1 sniper-rifle")
    assert other.do("remove-one sniper-priest").status_code == 409
    assert sorted(stacks(tab)) == [("Piet", 1, 0), ("Sniper Priest", 1, 1)]


def test_in_a_campaign_minus_refunds_recruits_and_never_dismisses_a_veteran(own):
    tab = own(veterans(model("Lieutenant"), model("Yeoman"), ducats=100))
    before = stacks(tab)
    tab.do("add-one yeoman")
    tab.do("add-one yeoman")
    assert tab.sheet.left["ducats"] == 40
    assert [tab.do("remove-one yeoman").status_code for _ in range(3)] == [200, 200, 422]
    assert (stacks(tab), tab.sheet.left["ducats"]) == (before, 100)


def test_recruit_has_its_foot_before_there_is_anyone_to_equip(own):
    tab = own(roster(model("Lieutenant", "Pistol")))
    assert "Spend the rest" in tab.open("view=recruit").text.partition('id="next-step"')[2]


def test_two_devices_that_each_add_one_get_both(tab, tab_of):
    other = tab_of(tab.client, tab.url, window="second")
    assert [each.do("add-one yeoman").status_code for each in (tab, other)] == [200, 200]
    assert len(tab.sheet.recruits["yeoman"]) == 3


def test_a_lone_unarmed_leader_is_legal_but_not_ready(own):
    assert hints(model("Lieutenant")) == ["Still to spend: 630 ducats.", "No weapon yet: Lieutenant."]
    tab = own(roster(model("Lieutenant")))
    assert ">Legal so far<" in tab.open().text
    assert "Legal so far" in tab.client.get("/").text


def test_an_armed_list_that_has_spent_its_budget_has_no_hints():
    assert hints(model("Lieutenant", "Pistol"), model("Yeoman", "Shotgun", count=14)) == []


def test_a_model_that_may_take_no_weapon_is_not_told_to():
    found = hints(model("Lord of Tumours"), model("Grail Thrall"), faction="Black Grail")
    assert found[1] == "No weapon yet: Lord of Tumours."


def test_a_campaign_may_save_its_ducats():
    assert readiness_of(sheet_of(veterans(model("Lieutenant", "Pistol"), ducats=600))).hints == ()


def test_cards_show_the_leader_the_abilities_and_the_members_names(own):
    tab = own(roster(model("Lieutenant"), model("Yeoman", count=2)))
    page = tab.do("rename-member 3", name="Piet")
    assert page.text.count('class="leader"') == 1
    assert "<summary>Hold Your Fire! ACTION</summary>" in page.text
    assert '<p class="members">Piet</p>' in page.text


@pytest.mark.parametrize(
    ("ruleset", "faction", "entries"),
    [
        ("trench-crusade-1.6.3", "New Antioch", ("Lieutenant", "Yeoman")),
        ("wyrdwars-2.2.1", "Canal Dredgers", ("Lockmaster", "Dredger")),
    ],
)
def test_a_ruleset_without_a_campaign_marks_its_leader(ruleset, faction, entries):
    sheet = sheet_of(roster(*map(model, entries), faction=faction, ruleset=ruleset))
    assert [is_leader(each.loadout) for each in sheet.models] == [True, False]


@pytest.mark.parametrize("make", [roster, veterans])
def test_a_benched_model_stands_under_bench_with_a_button_that_fields_it(own, make):
    tab = own(make(model("Lieutenant"), model("Yeoman")))
    assert 'value="field 2"' in tab.do("bench 2").text.partition('id="bench-cards"')[2]
    assert 'id="bench-cards"' not in tab.do("field 2").text


def test_a_required_choice_is_made_on_the_roster(own):
    tab = own(roster(model("Praetor"), faction="The Court"))
    assert "The warband must choose its Sin" in words(tab.open())
    page = tab.do("choose sin envy")
    assert re.search(r'value="choose sin envy"\s+aria-pressed="true"', page.text)
    assert "must choose" not in page.text


def test_the_idle_panel_recruits_until_the_list_is_nearly_full(own):
    assert 'id="body-recruit"' in own(roster(model("Lieutenant"))).open().text
    full = own(roster(model("Lieutenant", "Sniper Rifle"), model("Yeoman", "Shotgun", count=14)))
    assert "Models 490 Ranged 175 Limited kit Sniper Rifle 1 of 3" in words(full.open())


def parts_sent(tab, page, command):
    """The ids of the versioned parts that a browser which shows `page` is sent again."""
    shown = " ".join(re.findall(r'data-version="(\w+)"', page.text))
    headers = {"HX-Request": "true", "Firestep-Window": tab.window, "Firestep-Shown": shown}
    answer = tab.client.post(tab.url + tab.action, {"do": command}, headers=headers)
    return re.findall(r'id="([\w-]+)" data-version', answer.text)


def test_a_purchase_sends_only_the_parts_that_it_changed(tab):
    tab.do("look", story="Once upon a trench.")
    assert parts_sent(tab, tab.open(), "buy 1 gas-mask") == ["section-Elites", "model-1", "readiness"]


def test_a_purchase_sends_only_the_rows_that_it_changed(tab):
    page = tab.client.get(f"{tab.url}?model=1&tab=Gear")
    tab.action = "?model=1&tab=Gear&seen=1"
    sent = parts_sent(tab, page, "buy 1 gas-mask")
    assert sent[sent.index("readiness") + 1 :] == ["row-gas-mask"]


def test_undo_another_device_and_a_choice_send_what_they_changed(own, tab, tab_of):
    tab.do("describe", name="Ninth")
    assert parts_sent(tab, tab.open(), "undo") == ["builder-head"]
    page = tab.open()
    tab_of(tab.client, tab.url, window="second").do("look", story="Elsewhere.", player_name="Ada")
    assert parts_sent(tab, page, "buy 1 gas-mask")[:2] == ["builder-head", "warband-story"]
    court = own(roster(model("Praetor"), faction="The Court", options=["Sin: Wrath"]))
    assert {"builder-head", "faction-rules"} <= set(parts_sent(court, court.open(), "choose sin envy"))


def test_a_tab_with_nothing_left_to_take_still_begins_with_its_own_kit(own):
    kit = ("Sword", "Pistol")
    fields = roster(model("Lockmaster", *kit), faction="Canal Dredgers", ruleset="wyrdwars-2.2.1")
    tab = own(fields | {"budget": {"gold": 80}})
    page = tab.client.get(f"{tab.url}?model=1&tab=Melee").text
    assert page.index('id="rows-barred"') < page.index('id="rows-usual"')
