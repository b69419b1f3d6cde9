"""An edit followed by its reverse gives the earlier warband."""

from contextlib import suppress

import pytest

from tests.campaigns.any_system import GRIMDARK, SYSTEMS, WYRDWARS
from tests.campaigns.table import Table
from tests.helpers import REGISTRY, examples, model, roster, sheet_of
from tests.warbands.shoppers import after, any_edit, shopped, state
from warbands import edits
from warbands.builder import labels
from warbands.builder.picker import all_offers
from warbands.campaign_system import system_of
from warbands.comparison import compare
from warbands.edits import EditError
from warbands.edits.lookups import place_of
from warbands.edits.roster import neighbour_of
from warbands.quartermaster import edits as quartermaster
from warbands.rules.campaign_checks import is_new
from warbands.rules.options import values_of
from warbands.stacks import are_alike, has_stepped_out

both_ways = pytest.mark.parametrize("in_campaign", [False, *SYSTEMS], ids=["one game", *SYSTEMS])


def seeds(in_campaign):
    """A game with a single list needs fewer."""
    return range(examples(40 if in_campaign in (WYRDWARS, GRIMDARK) else 100))


def holder(sheet, copy_id):
    return next(each for each in sheet.models if any(copy.id == copy_id for copy in each.model.kit))


def grow_and_shrink(sheet, one, rng):
    if not one.model.career:
        return after(after(sheet, edits.grow, one.id), edits.shrink, one.id)
    return None


def duplicate_and_remove(sheet, one, rng):
    twin = edits.duplicate(sheet, one.id).opens
    return after(after(sheet, edits.duplicate, one.id), edits.remove, twin)


def split_and_join(sheet, one, rng):
    if len(stack := sheet.stack_of(one.id)) > 1:
        return after(after(sheet, edits.split, one.id), edits.join, stack[-1].id)
    return None


def down_and_up(sheet, one, rng):
    if neighbour_of(sheet, sheet.stack_of(one.id), 1):
        return after(after(sheet, edits.reorder, one.id, 1), edits.reorder, one.id, -1)
    return None


def fireteam(sheet, one, rng):
    return after(
        after(sheet, edits.join_fireteam, one.id, 2), edits.join_fireteam, one.id, one.model.fireteam
    )


def buy_and_remove(sheet, one, rng):
    if not (offers := list(all_offers(one))):
        return None
    offer = rng.choice([offer for offer in offers if offer.lender] * 3 + offers)
    bought = after(sheet, edits.buy, one.id, offer.key)
    (buyer,) = [each for each in bought.models if each.id == one.id]
    copy = next(each for each in buyer.model.kit if each not in one.model.kit and each.offer == offer.key)
    if labels.warning_once_taken(bought, one.id, offer.key):
        return None
    return after(bought, edits.drop, one.id, copy.id)


def move_and_move_back(sheet, one, rng):
    # Models that left one stack may join up, after which it does not matter which of them has which copy.
    parted = {each.entry.key for each in sheet.models if has_stepped_out(each.model)}
    others = [
        each for each in sheet.models if each not in sheet.stack_of(one.id) and each.entry.key not in parted
    ]
    if not (one.model.kit and others) or one.entry.key in parted:
        return None
    copy = rng.choice(one.model.kit)
    moved = after(sheet, edits.hand_over, one.id, [copy.id], rng.choice(others).id, keep=False)
    assert (moved.document.campaign, moved.arsenal) == (sheet.document.campaign, sheet.arsenal)
    return after(moved, edits.hand_over, holder(moved, copy.id).id, [copy.id], one.id, keep=False)


def clear_and_choose(sheet, one, rng):
    if not sheet.document.choices:
        return None
    choice = rng.choice(sheet.document.choices)
    other = rng.choice(["", *values_of(sheet.catalogue, sheet.catalogue.options[choice.option])])
    return after(after(sheet, edits.choose, choice.option, other), edits.choose, choice.option, choice.value)


def bench_and_field(sheet, one, rng):
    is_benched = one.career.benched
    changed = after(sheet, quartermaster.bench, one.id, benched=not is_benched)
    return after(changed, quartermaster.bench, one.id, benched=is_benched)


def take_and_put_back(sheet, one, rng):
    stored = [each for each in sheet.arsenal if not each.offer.category.is_upgrade]
    if not stored or has_stepped_out(one.model):  # it might step back into its stack with the copy
        return None
    copy = rng.choice(stored).copy
    issued = after(sheet, quartermaster.issue, one.id, copy.id)
    stack = issued.stack_of(holder(issued, copy.id).id)
    if labels.fate_of(issued, stack, place_of(stack, copy.id)):
        return None
    return after(issued, edits.drop, stack[0].id, copy.id)


def store_and_take_back(sheet, one, rng):
    stack = sheet.stack_of(one.id)
    places = [place for place in range(len(one.bought)) if not labels.fate_of(sheet, stack, place)]
    if not places:
        return None
    copy = one.model.kit[place := rng.choice(places)]
    if any(is_new(each.model.kit[place]) for each in stack) or sheet.stored_ids(one.bought[place].offer):
        return None
    if (ids := [each.model.kit[place].id for each in stack]) != sorted(ids):
        return None  # identical models would exchange identical copies
    stored = after(sheet, edits.drop, one.id, copy.id)
    if len(stack) == 1:
        return after(stored, quartermaster.issue, one.id, copy.id)
    return after(stored, edits.buy, one.id, copy.offer)


PAIRS = [
    grow_and_shrink,
    duplicate_and_remove,
    split_and_join,
    down_and_up,
    fireteam,
    buy_and_remove,
    move_and_move_back,
    clear_and_choose,
]
ARSENAL_PAIRS = [take_and_put_back, store_and_take_back]


@both_ways
def test_an_edit_and_its_reverse_give_the_earlier_warband(in_campaign):
    pairs, tried = list(PAIRS), set()
    if in_campaign:
        edition = REGISTRY.edition(in_campaign)
        pairs += [bench_and_field, *ARSENAL_PAIRS * system_of(edition).has_arsenal]
    if in_campaign == WYRDWARS:  # Its list has no options.
        pairs.remove(clear_and_choose)
    for seed in seeds(in_campaign):
        sheet, rng = shopped(seed, in_campaign=in_campaign)
        for pair in pairs:
            if back := pair(sheet, rng.choice(sheet.models), rng):
                assert state(back) == state(sheet), (seed, pair.__name__)
                assert compare(sheet, back).all_differences == []
                tried.add(pair)
    assert tried == set(pairs)


@both_ways
def test_every_edit_shows_in_compare_and_leaves_each_stack_alike(in_campaign):
    for seed in seeds(in_campaign):
        sheet, rng = shopped(seed, in_campaign=in_campaign, steps=0)
        for _ in range(15):
            with suppress(EditError):
                sheet, old = after(sheet, *any_edit(sheet, rng)), sheet
                assert bool(compare(old, sheet).all_differences) == (state(old) != state(sheet)), seed
                for first, *rest in sheet.stacks:
                    assert all(are_alike(first.model, each.model) for each in rest), seed
                    assert all(first.loadout is each.loadout for each in rest), seed


def test_a_stack_that_shrinks_to_one_is_no_stack():
    sheet = sheet_of(roster(model("Yeoman")))
    assert after(after(sheet, edits.grow, 1), edits.shrink, 1).document.models == sheet.document.models


def test_one_fewer_never_removes_the_last_model(tab):
    assert "Only one Yeoman is left" in tab.do("shrink 3").text
    assert list(tab.kit) == ["Lieutenant", "Yeoman"]


@pytest.mark.parametrize("order", [(0, 1, 2), (2, 0, 1), (1, 2, 0)])
def test_a_stack_is_whole_again_when_all_of_it_is_back_from_the_bench(order):
    before = sheet = Table(model("Yeoman", "Pistol", count=3)).sheet
    for benched, places in ((True, order), (False, range(3))):
        for place in places:
            sheet = after(sheet, quartermaster.bench, before.models[place].id, benched=benched)
    assert state(sheet) == state(before)


def test_a_model_that_was_split_off_stays_apart_after_the_bench():
    sheet = Table(model("Yeoman", count=3)).sheet
    sheet = after(sheet, edits.split, sheet.models[0].id)
    assert not has_stepped_out(sheet.models[-1].model)
    assert state(bench_and_field(sheet, sheet.models[-1], None)) == state(sheet)


def test_taking_back_a_borrowed_item_clears_the_choice_that_it_made():
    sheet = sheet_of(roster(model("Heretic Priest"), faction="Knights of Avarice"))
    offer = next(offer for offer in all_offers(sheet.models[0]) if offer.lender)
    bought = after(sheet, edits.buy, 1, offer.key)
    change = edits.drop(bought, 1, bought.models[0].model.kit[0].id)
    assert (len(bought.document.choices), change.document.choices) == (1, ())
    assert "; cleared" in change.summary
