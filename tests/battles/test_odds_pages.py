import re

import pytest

from armoury.odds import OUTCOMES
from tests.armoury.test_odds import counted
from tests.campaigns.players import NONSENSE, words
from tests.helpers import REGISTRY, catalogue_id, every_catalogue, model, roster
from warbands.combat.attacks import Engagement, Situation
from warbands.combat.fighters import fighter_of, typical_fighter
from warbands.rules.loadout import loadout_of

RIFLEMAN = roster(model("Yeoman", "Bolt-Action Rifle"))


def chances(page):
    return dict(re.findall(r'>([^<>]+)</a>(?:(?!<li ).)*?class="chance">([^<]+)<', page.text, re.DOTALL))


def test_the_page_shows_the_five_chances_and_their_reasons(own):
    tab = own(RIFLEMAN)
    page = words(tab.client.get(f"{tab.url}/odds/1", {"target": "armour-2", "when": "Cover"}))
    expected = counted(-1, modifier=-2)
    assert " ".join(f"{name} {float(expected[key]):.0%}" for key, name in OUTCOMES.items()) in page
    assert "To hit −1 DICE (Cover −1) Injury 2D6−2 (Armour −2)" in page


def test_a_rule_that_is_left_out_is_named(own):
    tab = own(roster(model("Combat Engineer", "Satchel Charge")))
    assert "Not counted: SCATTER." in words(tab.client.get(f"{tab.url}/odds/1"))


@pytest.mark.parametrize("field", ["target", "armour", "when", "has", "dice", "markers"])
def test_nonsense_is_refused_or_ignored(tab, field):
    statuses = {tab.client.get(f"{tab.url}/odds/1", {field: value}).status_code for value in NONSENSE}
    assert 422 in statuses <= {200, 422}


def test_an_enemy_is_aimed_at_as_it_stands(play, own, client):
    table = play(RIFLEMAN, opponent=own(roster(model("Lieutenant"))).share_url)
    assert "Out of Action 0%" in words(client.get(f"{table.url}/odds/us-1"))
    table.tap("them-1.survived:1", "us-1.down:1")
    assert "Out of Action 17%" in words(client.get(f"{table.url}/odds/us-1"))
    table.tap("them-1.reserve:1")
    assert "On the table" not in client.get(f"{table.url}/odds/us-1").text


def test_a_model_that_is_down_stands_up_before_it_attacks_unless_the_player_says_not(play, client):
    table = play(RIFLEMAN)
    table.tap("us-1.down:1")
    standing, lying = (
        words(client.get(f"{table.url}/odds/us-1", query)) for query in ({}, {"when": "Attacker Down"})
    )
    assert ("(Attacker Down −1)" in standing, "(Attacker Down −1)" in lying) == (False, True)
    assert "taken to stand up first" in standing


def test_the_picker_shows_each_weapons_chance_against_the_chosen_target(own):
    tab = own(RIFLEMAN)
    bare, armoured = (chances(tab.open(f"model=1&tab=Ranged{query}")) for query in ("", "&target=armour-2"))
    assert (bare["Bolt-Action Rifle"], armoured["Bolt-Action Rifle"]) == ("17%", "5%")
    assert chances(tab.open("model=1&tab=Ranged")) == armoured
    assert chances(tab.open("model=1&tab=Armour")) == {}


@pytest.mark.parametrize("catalogue", every_catalogue(REGISTRY.rulesets_of())[::3], ids=catalogue_id)
def test_every_weapon_and_every_defence_has_odds_that_add_up(catalogue):
    figures = catalogue.edition.ruleset.battle
    situation = Situation(frozenset(each.name for each in figures.circumstances[::2]), marker_dice=1)
    entries = [fighter_of(loadout_of(catalogue, key)) for key in catalogue.entries]
    armed = fighter_of(loadout_of(catalogue, next(iter(catalogue.entries)), tuple(catalogue.offers)))
    pairs = [
        (armed, typical_fighter(catalogue.edition, "")),
        (armed, armed),
        *zip(entries, entries[::-1], strict=True),
    ]
    for attacker, target in pairs:
        assert all(sum(Engagement(attacker, each, target, situation).odds) == 1 for each in attacker.weapons)
