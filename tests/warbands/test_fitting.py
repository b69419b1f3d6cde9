"""The starter that a player is handed at any budget, and under rules that it was not written for."""

import random

import pytest

from armoury.catalogue import catalogue_of
from armoury.packs.assemble import assemble
from armoury.packs.read import read_files
from tests.helpers import CURRENT, PACKS, REGISTRY, catalogue_id, every_catalogue, messages_of, sample
from warbands.fitting import fitted_starter, search
from warbands.fitting.filling import MOST_MODELS
from warbands.rules import evaluate
from warbands.starting import starter_warband
from warbands.suitability import is_armed

TRENCH_CRUSADE = [each for each in every_catalogue() if each.edition.ruleset.game == "Trench Crusade"]
OTHER_GAMES = [each for each in every_catalogue() if each not in TRENCH_CRUSADE]
ANTIOCH = REGISTRY.catalogue(CURRENT, [], "new-antioch")


def fitted(catalogue, amount):
    main = catalogue.edition.ruleset.currencies[0].key
    starter = fitted_starter(catalogue, catalogue.budget_for({main: amount}))
    return evaluate(catalogue, starter.document), starter.remark


def house_ruled(changes, shared=""):
    header = f'[pack]\nkey = "club"\nname = "Club"\nsummary = ""\nextends = "{CURRENT}"'
    files = {"pack.toml": f"{shared}\n{header}", "antioch.toml": f'faction = "New Antioch"\n{changes}'}
    base = next(pack for pack in PACKS if pack.header.key == CURRENT)
    return catalogue_of(assemble([base, read_files(files, is_added=True)]), "new-antioch")


def kit_of(sheet, entry):
    return [piece for model in sheet.models if model.entry.name == entry for piece in model.bought]


@pytest.mark.parametrize("catalogue", sample(TRENCH_CRUSADE), ids=catalogue_id)
def test_a_starter_is_legal_and_spends_any_budget(catalogue):
    rng = random.Random(catalogue_id(catalogue))
    written = evaluate(catalogue, starter_warband(catalogue, catalogue.budget))
    unarmed_by_design = {model.entry.name for model in written.models if not is_armed(model.loadout)}
    armed_by_design = {model.entry.name for model in written.models} - unarmed_by_design
    for ducats in (400, rng.randint(401, 998), rng.choice([999, 1000, 1001]), rng.randint(1002, 1500)):
        sheet, remark = fitted(catalogue, ducats)
        assert (messages_of(sheet), sheet.notes, remark) == ([], [], ""), ducats
        assert sheet.left["ducats"] <= 10, ducats
        assert sheet.models[0].entry is written.models[0].entry, ducats
        assert all(is_armed(each.loadout) for each in sheet.models if each.entry.name in armed_by_design)


@pytest.mark.parametrize("catalogue", sample(every_catalogue(), 1), ids=catalogue_id)
def test_at_the_usual_budget_it_is_the_starter_as_written(catalogue):
    assert fitted_starter(catalogue, catalogue.budget) == (starter_warband(catalogue, catalogue.budget), "")


def test_more_ducats_buy_troops_and_always_the_same_ones():
    small, usual, large = (fitted(ANTIOCH, ducats)[0] for ducats in (550, 700, 1200))
    assert len(small.models) < len(usual.models) < 15 <= len(large.models)
    assert max(len(model.bought) for model in large.models) <= 6
    assert fitted(ANTIOCH, 1200)[0].document == large.document


def test_mercenaries_go_when_there_is_no_glory_for_them():
    papal = REGISTRY.catalogue(CURRENT, [], "papal-states-intervention-force")
    sheet = evaluate(papal, fitted_starter(papal, {"ducats": 500, "glory": 0}).document)
    assert sheet.legal
    assert sheet.left["ducats"] <= 10


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ('entries = [{ name = "Yeoman", cost = { ducats = 55 } }]', ""),
        ('entries = [{ name = "Yeoman", cost = { ducats = 5 } }]', ""),
        ('entries = [{ name = "Shock Trooper", banned = true }]', "cannot recruit a Shock Trooper"),
        ('entries = [{ name = "Yeoman", max = 2 }]', "has 4 × Yeoman, and may have 2"),
        ('entries = [{ name = "Trench Cleric", min = 1 }]', "needs a Trench Cleric"),
        ('entries = [{ name = "Lieutenant", min = 0, banned = true }]', "cannot recruit a Lieutenant"),
        ('armoury = [{ item = "Submachine Gun", banned = true }]', "Submachine Gun"),
        ('armoury = [{ item = "Shotgun", limit = 1 }]', "Shotgun has Limit 1"),
        ('armoury = [{ item = "Sword/Axe", remove = true }]', "do not offer Sword/Axe"),
        (
            'rules = [{ name = "R", text = "", constraints = [{ costs_at_least = { ducats = 60 } }] }]',
            "must cost 60 ducats",
        ),
    ],
)
def test_under_house_rules_it_is_still_legal_and_says_what_was_ruled_out(changes, cause):
    sheet, remark = fitted(house_ruled(changes), 700)
    assert messages_of(sheet) == []
    assert sheet.left["ducats"] <= 10
    assert all(is_armed(model.loadout) for model in sheet.models)
    assert cause in remark if cause else remark == ""


@pytest.mark.parametrize("how", ["banned", "remove"])
def test_a_gun_that_is_ruled_out_gives_way_to_another(how):
    sheet, _ = fitted(house_ruled(f'armoury = [{{ item = "Shotgun", {how} = true }}]'), 700)
    assert "ranged" in [piece.offer.category.key for piece in kit_of(sheet, "Shock Trooper")]


def test_an_entry_that_the_list_lacks_is_left_out():
    models = '[{ entry = "Lieutenant", kit = ["Pistol"] }, { entry = "Azeb" }]'
    sheet, remark = fitted(
        house_ruled("", f'starters = [{{ name = "New Antioch", models = {models} }}]'), 700
    )
    assert sheet.legal
    assert sheet.left["ducats"] <= 10
    assert remark == "These rules do not offer Azeb, which the usual starter has."


def test_a_starter_too_large_to_hold_gives_the_required_models():
    models = '[{ entry = "Yeoman", count = 200 }, { entry = "Yeoman", count = 200 }]'
    sheet, remark = fitted(
        house_ruled("", f'starters = [{{ name = "New Antioch", models = {models} }}]'), 700
    )
    assert [model.entry.name for model in sheet.models] == ["Lieutenant"]
    assert remark == "The starter could not be used. A warband can hold 250 models at most."


def test_a_budget_that_no_legal_list_fits_gives_the_closest():
    sheet, remark = fitted(ANTIOCH, 50)
    assert [model.entry.name for model in sheet.models] == ["Lieutenant"]
    assert remark.startswith("No legal starter was found")
    assert "20 over the budget of 50" in remark


def test_a_huge_budget_is_not_all_spent():
    sheet, remark = fitted(ANTIOCH, 1_000_000)
    assert sheet.legal
    assert len(sheet.models) == MOST_MODELS
    assert remark.endswith("unspent, since a starter grows no larger than this.")


def test_the_search_stops_when_its_work_runs_out(monkeypatch):
    monkeypatch.setattr(search, "_MOST_WORK", 200)
    sheet, remark = fitted(ANTIOCH, 1500)
    assert sheet.legal
    assert "unspent" in remark


@pytest.mark.parametrize("catalogue", OTHER_GAMES, ids=catalogue_id)
@pytest.mark.parametrize("share", [0.5, 0.8, 1.5])
def test_in_other_games_it_is_legal_and_owns_up_to_what_it_leaves(catalogue, share):
    main = catalogue.edition.ruleset.currencies[0].key
    sheet, remark = fitted(catalogue, int(catalogue.budget[main] * share))
    assert messages_of(sheet) == []
    assert ("unspent" in remark) == (sheet.left[main] > 10)


@pytest.mark.django_db
def test_the_new_page_fits_the_starter(client, tab_of):
    tab = tab_of(client, client.post("/new", {"list": "new-antioch", "ducats": 550, "begin": "starter"}).url)
    assert tab.sheet.legal
    assert tab.sheet.cost["ducats"] >= 540
    assert tab.warband.latest.summary == "Began from the starter list"


@pytest.mark.django_db
def test_the_player_is_told_why_it_falls_short_and_history_keeps_the_reason(client, tab_of):
    page = client.post("/new", {"list": "new-antioch", "ducats": 50, "begin": "starter"}, follow=True)
    assert "No legal starter was found" in page.text
    assert "No legal starter was found" in tab_of(client, page.redirect_chain[-1][0]).warband.latest.summary
