import random

import pytest

from armoury.catalogue import catalogue_of
from tests.campaigns.table import Table
from tests.helpers import (
    CURRENT,
    REGISTRY,
    catalogue_id,
    every_catalogue,
    examples,
    messages_of,
    model,
    roster,
    sheet_of,
)
from tests.warbands.shoppers import WITH_STARTERS, shopped
from warbands.comparison import compare
from warbands.moving import move, nearest_list
from warbands.rules import evaluate
from warbands.starting import starter_warband

PLAYTEST = "trench-crusade-1.6.3"
PAPAL = "papal-states-intervention-force"
CATALOGUES = every_catalogue()


def moved(sheet, path):
    target = nearest_list(sheet.catalogue, REGISTRY.edition_at(path))
    return evaluate(target, move(sheet, target).document)


def test_names_are_matched_across_editions():
    sheet = moved(sheet_of(roster(model("Lieutenant"), model("Shock Trooper", "Frag Grenades"))), PLAYTEST)
    assert (sheet.catalogue.list.name, sheet.legal) == ("Principality of New Antioch", True)
    assert (sheet.models[1].name, sheet.models[1].pieces[0].name) == ("Shocktrooper", "Grenades")


def test_an_entry_that_one_edition_renames_moves_both_ways():
    sheet = sheet_of(roster(model("Jabirean Alchemist"), model("Azeb"), faction="House of Wisdom"))
    older = moved(sheet, PLAYTEST)
    assert older.models[1].name == "Kavass"
    assert {problem.code for problem in older.problems} == {"option"}
    assert moved(older, CURRENT).document == sheet.document


def test_what_the_other_edition_lacks_is_kept_and_comes_back():
    sheet = sheet_of(roster(model("Silahdar", "Anqā Guard"), faction="Defenders of the Iron Wall"))
    older = moved(sheet, PLAYTEST)
    assert older.catalogue.list.name == "Iron Sultanate"
    assert "Trench Crusade 1.6.3 has no Anqa Guard" in messages_of(older)
    assert move(older, sheet.catalogue).document.models[0].kit == sheet.document.models[0].kit


def test_a_layer_reprices():
    sheet = sheet_of(roster(model("Lieutenant", "Incendiary Grenades")))
    (difference,) = compare(sheet, moved(sheet, f"{CURRENT}+april-2026")).differences[1:]
    assert difference.details == ["Incendiary Grenades: 15 ducats → 10 ducats"]


@pytest.mark.parametrize(
    "catalogue", [c for c in every_catalogue() if not c.edition.layers], ids=catalogue_id
)
def test_no_move_drops_anything(catalogue):
    sheet = evaluate(catalogue, starter_warband(catalogue, catalogue.budget))
    for path, _ in REGISTRY.editions(REGISTRY.rulesets_of(catalogue.edition.ruleset.game)):
        assert [len(each.model.kit) for each in moved(sheet, path).models] == [
            len(m.kit) for m in sheet.document.models
        ]


def test_a_move_is_previewed_then_made_and_can_be_undone(own):
    tab = own(roster(model("Lieutenant", "Great Sword/Axe"), model("Sniper Priest", "Reinforced Armour")))
    before, fields = tab.sheet.document, {"ruleset": CURRENT, "list": "kingdom-of-alba-assault-detachment"}
    preview = tab.client.post(f"{tab.url}/move", fields).text
    assert "Great Sword/Axe: 12 ducats → 4 ducats" in preview
    assert "Reinforced Armour is for Lieutenant or Mechanized Heavy Infantry only" in preview
    assert tab.sheet.document == before

    tab.client.post(f"{tab.url}/move?seen=1", fields | {"confirm": "yes"})
    assert "Kingdom of Alba" in tab.open().text
    tab.do("undo")
    assert tab.sheet.document == before


def test_a_move_from_a_stale_page_keeps_what_was_edited_meanwhile(tab):
    tab.do("buy 3 pistol")
    for _ in range(2):
        response = tab.client.post(f"{tab.url}/move?seen=1", {"ruleset": PLAYTEST, "confirm": "yes"})
        assert response.status_code == 302
    assert (tab.kit["Yeoman"], tab.sheet.document.ruleset, tab.warband.latest.number) == (
        ["Pistol"],
        PLAYTEST,
        3,
    )


def test_a_move_is_previewed_again_if_another_device_has_moved_the_warband(tab):
    move_to(tab, PAPAL)
    fields = {"ruleset": PLAYTEST, "list": "new-antioch", "confirm": "yes"}
    page = tab.client.post(f"{tab.url}/move?seen=1", fields).text
    assert "it is now on Papal States Intervention Force" in page
    assert ('action="?seen=2"' in page, tab.sheet.document.ruleset) == (True, CURRENT)


def move_to(tab, list_key):
    fields = {"ruleset": CURRENT, "list": list_key, "confirm": "yes"}
    assert tab.client.post(f"{tab.url}/move?seen={tab.warband.latest.number}", fields).status_code == 302


@pytest.mark.parametrize(
    ("faction", "away", "budget"),
    [
        (PAPAL, "new-antioch", {"ducats": 700, "glory": 4}),
        ("new-antioch", PAPAL, {"ducats": 150, "glory": 0}),
    ],
)
def test_a_budget_that_stops_at_zero_comes_back(own, faction, away, budget):
    tab = own(roster(model("Yeoman"), faction=faction, budget=budget))
    for _ in range(2):
        move_to(tab, away)
        tab.do("recruit yeoman")
        move_to(tab, faction)
        assert tab.sheet.document.budget == budget


def test_a_budget_that_was_edited_since_the_move_is_not_put_back():
    home = sheet_of(roster(faction=PAPAL, budget={"ducats": 700, "glory": 4}))
    away = catalogue_of(home.catalogue.edition, "new-antioch")
    edited = move(home, away).document.model_copy(update={"budget": {"ducats": 1000, "glory": 0}})
    assert move(evaluate(away, edited), home.catalogue, home.document).document.budget == {
        "ducats": 800,
        "glory": 4,
    }


def test_entries_that_only_share_a_nickname_are_not_taken_for_each_other():
    shoal = next(each for each in CATALOGUES if each.list.name == "Leviathan Shoal")
    sheet = evaluate(shoal, starter_warband(shoal, shoal.budget))
    legions = catalogue_of(REGISTRY.edition_at(CURRENT), "heretic-legions")
    assert move(evaluate(legions, move(sheet, legions).document), shoal).document == sheet.document


def test_stored_kit_takes_the_terms_of_the_new_list():
    sheet = Table(faction="Heretic Legions", variant="Knights of Avarice", arsenal=["Machine Armour"]).sheet
    antioch = catalogue_of(sheet.catalogue.edition, "new-antioch")
    assert "@" in sheet.document.arsenal[0].offer
    assert move(sheet, antioch).document.arsenal[0].offer == "machine-armour"


def comes_back(sheet, rng, *, remembered):
    game, is_bound = sheet.catalogue.edition.ruleset.game, sheet.document.campaign
    targets = [
        c for c in CATALOGUES if c.edition.ruleset.game == game and (c.edition.campaign or not is_bound)
    ]
    near = [each for each in targets if each.list.faction == sheet.catalogue.list.faction]
    for target in (rng.choice(near), rng.choice(targets)):
        away = evaluate(target, move(sheet, target).document)
        back = move(away, sheet.catalogue.plain, sheet.document if remembered else None).document
        assert back == sheet.document, (catalogue_id(sheet.catalogue), catalogue_id(target))


def test_a_starter_comes_back_from_any_list_with_no_help_from_history():
    for seed, catalogue in enumerate(WITH_STARTERS):
        sheet = evaluate(catalogue, starter_warband(catalogue, catalogue.budget))
        comes_back(sheet, random.Random(seed), remembered=False)


@pytest.mark.parametrize("in_campaign", [False, CURRENT])
def test_any_warband_comes_back_from_any_list(in_campaign):
    for seed in range(examples(100)):
        comes_back(*shopped(seed, in_campaign=in_campaign), remembered=True)
