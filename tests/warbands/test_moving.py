import pytest

from tests.helpers import CURRENT, SHELF, catalogue_id, every_catalogue, messages_of, model, roster, sheet_of
from warbands.comparison import compare
from warbands.moving import move, nearest_list
from warbands.rules import evaluate
from warbands.starting import starter_warband

PLAYTEST = "trench-crusade-1.6.3"


def moved(sheet, path):
    target = nearest_list(sheet.catalogue, SHELF.edition_at(path))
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
    for path, _ in SHELF.editions(SHELF.rulesets_of(catalogue.edition.ruleset.game)):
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


def test_a_move_from_a_stale_page_is_not_made(tab):
    tab.do("buy 3 pistol")
    response = tab.client.post(f"{tab.url}/move?seen=1", {"ruleset": PLAYTEST, "confirm": "yes"})
    assert ("was changed elsewhere" in response.text, tab.sheet.document.ruleset) == (True, CURRENT)
