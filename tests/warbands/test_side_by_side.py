from fractions import Fraction

import pytest

from armoury.odds import OUT
from tests.campaigns.players import MARKUP, NONSENSE, words
from tests.helpers import REGISTRY, model, roster, sheet_of
from warbands.combat.attacks import Engagement, Situation
from warbands.combat.fighters import fighter_of, typical_fighter
from warbands.side_by_side import compare_lists, compare_models, compare_odds

RIFLE = "Bolt-Action Rifle"
RIFLEMAN = model("Yeoman", RIFLE)
WYRDWARS = next(each for each in REGISTRY.rulesets if each.game == "WyrdWars")


def shown(row):
    return [
        [(line.count, line.build.entry, *sorted(line.distinctive)) for line in cell] for cell in row.cells
    ]


def compared(client, *tabs, **query):
    return client.get("/compare", {"w": [tab.warband.slug for tab in tabs], **query})


def test_what_is_the_same_is_set_apart_and_the_rest_is_aligned_by_entry():
    models = compare_models(
        [
            sheet_of(roster(model("Lieutenant", "Pistol", "Trench Club"), RIFLEMAN, RIFLEMAN)),
            sheet_of(roster(RIFLEMAN, model("Lieutenant", "Trench Club", "Shotgun"), model("Sniper Priest"))),
        ]
    )
    assert [(line.count, line.build.parts) for line in models.same] == [(1, (RIFLE,))]
    assert {row.entry: shown(row) for row in models.differing} == {
        "Lieutenant": [[(1, "Lieutenant", "Pistol")], [(1, "Lieutenant", "Shotgun")]],
        "Yeoman": [[(1, "Yeoman")], []],
        "": [[], [(1, "Sniper Priest")]],
    }


def test_names_and_the_order_of_kit_are_no_difference():
    first = sheet_of(roster(model("Lieutenant", "Pistol", "Trench Club", name="Ada")))
    second = sheet_of(roster(model("Lieutenant", "Trench Club", "Pistol")))
    assert (compare_models([first, second]).differing, compare_lists([first, second])) == ([], [])


def test_models_are_matched_across_editions():
    sheets = [sheet_of(roster(RIFLEMAN)), sheet_of(roster(RIFLEMAN, ruleset="trench-crusade-1.6.3"))]
    models = compare_models(sheets)
    assert (models.same_count, models.differing) == (1, [])
    assert "Rules" in [row.title for row in compare_lists(sheets)]


def test_the_odds_add_up_each_models_best_weapon():
    one = sheet_of(roster(RIFLEMAN))
    two = sheet_of(roster(RIFLEMAN, model("Yeoman", RIFLE, "Trench Club"), model("Yeoman")))
    rifleman, target = fighter_of(one.models[0].loadout), typical_fighter(one.catalogue.edition, "armour-1")
    chance = Engagement(rifleman, rifleman.weapons[0], target, Situation()).odds[OUT]
    cells = compare_odds([one, two], "armour-1")["Ranged"]
    assert chance > Fraction()
    assert [(cell.firepower.attackers, cell.firepower.casualties) for cell in cells] == [
        (1, chance),
        (2, 2 * chance),
    ]
    assert [cell.is_best for cell in cells] == [False, True]


def test_too_many_weapons_are_not_worked_out(monkeypatch):
    monkeypatch.setattr("warbands.combat.firepower.MOST_WEAPONS", 2)
    sheets = [sheet_of(roster(*[RIFLEMAN] * 9)), sheet_of(roster(RIFLEMAN, model("Lieutenant", "Pistol")))]
    alike, varied = compare_odds(sheets, "no-armour")["Ranged"]
    assert (alike.firepower.attackers, varied.firepower) == (9, None)
    assert "weapons to work out" in varied.reason


def test_the_page_takes_a_target_and_names_a_wrong_one(client, own):
    tabs = [
        own(roster(RIFLEMAN, name=MARKUP)),
        own(roster(model("Heretic Priest"), faction="Heretic Legions")),
    ]
    pages = [compared(client, *tabs, target=key) for key in ("no-armour", "armour-3")]
    easy, hard = (page.context["odds"]["Ranged"][0].firepower.casualties for page in pages)
    assert easy > hard
    assert MARKUP not in pages[0].text
    assert "no such target" in words(compared(client, *tabs, target="tank"))


def test_a_game_without_odds_shows_none(client, tab, tab_of):
    others = [
        tab_of(client, client.post("/new", {"ruleset": WYRDWARS.key, "begin": "empty"}).url) for _ in "ab"
    ]
    assert "Odds against" not in compared(client, *others).text
    assert "No odds for this game" in compared(client, tab, *others).text


def test_one_warband_of_someone_elses_refuses_the_whole_page(client, stranger, tab, tab_of):
    theirs = tab_of(stranger, stranger.post("/new", {"begin": "empty"}).url)
    page = compared(stranger, theirs, tab)
    assert (page.status_code, "Lantern" in page.text) == (404, False)


@pytest.mark.parametrize("slug", NONSENSE, ids=range(len(NONSENSE)))
def test_a_nonsensical_slug_is_refused(client, tab, slug):
    assert client.get("/compare", {"w": [tab.warband.slug, slug]}).status_code in (400, 404)


def test_the_player_is_asked_to_choose_until_there_are_two_or_three(client, own):
    tabs = [own(roster(RIFLEMAN))]
    assert "Try a variation of" in words(compared(client, *tabs))
    tabs += [own(roster(RIFLEMAN)) for _ in range(3)]
    assert compared(client, tabs[0], tabs[0]).text.count(" checked") == 1
    assert "at least two" in words(compared(client, tabs[0], chosen="yes"))
    assert "That is 4 warbands" in words(compared(client, *tabs))
    client.post(f"{tabs[1].url}/delete")
    assert "One of those warbands is deleted" in words(compared(client, *tabs[:3]))


def test_a_bench_outside_a_campaign_is_a_difference():
    rows = compare_lists([sheet_of(roster(RIFLEMAN)), sheet_of(roster(RIFLEMAN, bench=[RIFLEMAN, RIFLEMAN]))])
    assert [(row.title, row.cells) for row in rows] == [("Bench", [[], ["2 × Yeoman"]])]
