"""The bench outside a campaign."""

import random

import pytest

from battles.sides import Side
from campaigns.systems.trench_crusade.starting import start_campaign
from rosters.formats.text_export import roster_text
from tests.helpers import CURRENT, REGISTRY, examples, model, roster, sheet_of
from tests.warbands.shoppers import WITH_STARTERS, after, shopped, state
from warbands import edits
from warbands.moving import move, nearest_list
from warbands.rules import costs, evaluate
from warbands.starting import starter_warband

GUNNER = model("Yeoman", "Machine Gun", name="Gunner")


def benched(sheet, model_id):
    return after(sheet, edits.bench, model_id, benched=True)


def judged(sheet):
    return sheet.cost, sheet.model_count, sheet.problems, sheet.notes


def test_in_every_list_a_benched_model_counts_as_little_as_a_removed_one():
    for seed, catalogue in enumerate(WITH_STARTERS):
        sheet = evaluate(catalogue, starter_warband(catalogue, catalogue.budget))
        one = random.Random(seed).choice(sheet.models)
        away, gone = benched(sheet, one.id), after(sheet, edits.remove, one.id)
        if gone.document.choices == sheet.document.choices:
            assert judged(away) == judged(gone), catalogue.list.key
        assert [each.model.kit for each in away.bench] == [each.model.kit for each in sheet.stack_of(one.id)]


def test_benching_and_fielding_give_the_earlier_warband():
    for seed in range(examples(100)):
        sheet, rng = shopped(seed, in_campaign=False)
        one = rng.choice(sheet.models).id
        assert state(after(benched(sheet, one), edits.bench, one, benched=False)) == state(sheet), seed


def test_it_keeps_its_price_and_stays_out_of_text_and_games():
    sheet = sheet_of(roster(model("Lieutenant"), GUNNER))
    away = benched(sheet, sheet.models[1].id)
    assert (away.bench[0].cost, away.cost["ducats"]) == (sheet.models[1].cost, 70)
    assert "Gunner" not in roster_text(away)
    assert [unit.name for unit in Side("us", "", away).units] == ["Lieutenant"]


@pytest.mark.parametrize("way", ["new", "latecomer", "under way"])
def test_a_new_campaign_hires_the_bench_and_refunds_it_in_full(way):
    sheet = sheet_of(roster(model("Lieutenant"), bench=[GUNNER]))
    begun, without = (
        after(each, start_campaign, "temporal-lord", way, 2, {"ducats": 200})
        for each in (sheet, sheet_of(roster(model("Lieutenant"))))
    )
    gunner = begun.models[-1]
    assert (begun.bench, gunner.name, gunner.career.benched) == ([], "Gunner", True)
    assert begun.purse == costs.difference(without.purse, sheet.bench[0].cost)
    assert after(begun, edits.remove, gunner.id).purse == without.purse


def test_a_move_takes_the_bench_along():
    sheet = sheet_of(roster(model("Lieutenant"), bench=[GUNNER]))
    edition = REGISTRY.edition_at("trench-crusade-1.6.3")
    target = nearest_list(sheet.catalogue, edition)
    (gunner,) = evaluate(target, move(sheet, target).document).bench
    assert (gunner.name, [piece.offer.standing for piece in gunner.bought]) == ("Gunner", ["listed"])


def test_a_benched_model_can_be_equipped_and_fielded_from_its_panel(tab):
    assert 'value="bench 3"' in tab.open("model=3&tab=Details").text
    tab.do("bench 3")
    assert 'value="field 3"' in tab.open("model=3&tab=Details").text
    assert "Shotgun" in tab.open("model=3&q=shotgun").text
    assert tab.open("model=3&tab=Affordable").status_code == 200
    cost = tab.sheet.cost
    tab.do("buy 3 shotgun")
    assert tab.sheet.cost == cost
    tab.do("field 3")
    assert "Shotgun" in tab.kit["Yeoman"]


def test_a_share_link_gives_nothing_of_the_bench(tab):
    tab.do("rename 3", name="Secret")
    tab.do("bench 3")
    tab.client.get(f"{tab.url}/share")
    assert "Secret" in tab.client.get(f"{tab.url}.json").text
    for ending in ("", ".json", ".txt", ".html"):
        assert "Secret" not in tab.client.get(tab.share_url + ending).text
    assert "Secret" not in tab.client.post(f"{tab.share_url}/copy", follow=True).text
    assert "Secret" not in tab.client.post("/import", {"text": tab.share_url}, follow=True).text
    terms = {"edition": CURRENT, "ducats": 700, "links": tab.share_url}
    checked = tab.client.post("/tournament", terms, follow=True).text
    assert ("Lantern" in checked, "Secret" in checked) == (True, False)


def test_undoing_an_old_step_cannot_bring_that_bench_into_a_campaign(tab):
    tab.do("bench 3")
    tab.do("field 3")
    step = tab.warband.latest.number
    assert "Yeoman" in tab.kit
    tab.client.post(f"{tab.url}/campaign", {"patron": "temporal-lord", "way": "new"})
    tab.open()
    assert tab.do(f"undo-step {step}").status_code == 422
    assert tab.sheet.document.campaign
    assert not tab.sheet.bench
