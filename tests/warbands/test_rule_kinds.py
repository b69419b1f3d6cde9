"""Each kind of constraint and effect, in each place, is either refused or does something."""

from dataclasses import replace
from functools import cache
from typing import get_args

import pytest
from pydantic import TypeAdapter

from armoury.catalogue import catalogue_of
from armoury.schema.base import BaseEffect, Selector
from armoury.schema.constraints import Constraint
from armoury.schema.effects import Effect
from armoury.schema.lists import Rule
from armoury.schema.perks import BuysLate, Income, Revival
from armoury.schema.placement import Place
from campaigns.sequence.result import ways_off_the_roster
from campaigns.systems.trench_crusade.duties import errands_of
from campaigns.systems.trench_crusade.limits import unfit_at
from tests.helpers import imported, messages_of, model, roster, sample
from warbands.document import Career, Discovery, Mark
from warbands.rules import evaluate, fireteams, model_checks, perks, warband_checks
from warbands.rules.campaign_checks import is_unlocked
from warbands.rules.loadout import loadout_of

CONSTRAINTS = [
    {"count": "Yeoman", "max": 1},
    {"count": "Yeoman", "min": 3, "of_each": True},
    {"count": "Yeoman", "max_of": "Lieutenant", "of_each": True},
    {"count": "Yeoman", "per_budget": {"ducats": 700}},
    {"count": "Yeoman", "max": 1, "when": {"has": "Lieutenant"}, "unless": {"lacks": "Yeoman"}},
    {"count": "Yeoman", "max": 1, "unless": {"spent": {"ducats": 150}, "besides_bearer": True}},
    {"count_kit": "Sniper Rifle", "max": 0},
    {"carries": "Sniper Rifle", "max": 0},
    {"carries": "Sniper Rifle", "max": 0, "max_of": "Gas Mask"},
    {"requires": "Shovel"},
    {"forbids": "Sniper Rifle"},
    {"takes_only": "Shovel"},
    {"costs_at_least": {"ducats": 500}},
    {"percent_of_budget": 5},
    {"advances_up_to": {"melee": 0}, "by": "Sniper Rifle"},
]
EFFECTS = [
    {"gain": "FEAR"},
    {"kit": "Sniper Rifle", "add_range": 6},
    {"kit": "Sniper Rifle", "price_times": 2},
    {"price": {"ducats": 1}, "copies": "first in warband"},
    {"kit": "Sniper Rifle", "limit_plus": 1},
    {"kit": "HEAVY", "limit_plus": 1},
    {"kit": "2-Handed", "limit_plus": -1, "when": {"has": "Yeoman"}},
    {"models": "Sniper Priest", "max_plus": 1},
    {"borrows": "Heretic Legions"},
    {"fireteams": 1},
    {"hands": [{"name": "Tail", "size": 0, "weapons": "Sniper Rifle"}]},
    {"waives": "Machine Armour"},
    {"extra_scars": 1},
    {"outside_field_strength": True},
    {"companion": "Gas Mask"},
    {"glory_items_up_to": {"glory": 99}},
    {"income": {"ducats": 10}},
    {"income": {"ducats": 10}, "needs": "nothing"},
    {"binds": "Sniper Rifle"},
    {"buys_late": "Upgrade"},
    {"discount": {"ducats": 5}, "kit": "Sniper Rifle"},
    {"strikes_off": "Yeoman"},
    {"revival": {"ducats": 10}},
    {"errand": "Forage", "rewards": [{"gain": {"ducats": 5}}]},
]
DECLARATIONS = [
    *TypeAdapter(list[Constraint]).validate_python(CONSTRAINTS),
    *TypeAdapter(list[Effect]).validate_python(EFFECTS),
]
ITEM_RULE = "a rule of an item"


def kinds_of(union):
    return {get_args(member)[0] for member in get_args(get_args(union)[0])}


def changed(table, **fields):
    return table.model_copy(update=fields)


@cache
def warband():
    """A Lieutenant with an item, a skill and an injury, in a warband that has made a discovery."""
    kit = ("Gas Mask", "Sniper Rifle", "Machine Armour")
    found = imported(roster(model("Lieutenant", *kit), model("Yeoman", count=2), campaign={"game": 1}))
    edition, document = found.catalogue.edition, found.document
    location, find = next(
        (location, find)
        for location in edition.campaign.locations.values()
        for find in location.finds
        if not find.changes_list
    )
    skill = next(key for key, each in edition.campaign.skills.items() if not each.effects)
    injury = next(key for key, each in edition.campaign.injuries.items() if each.is_recorded)
    leader = document.models[0]
    leader = changed(
        leader,
        career=Career(skills=(Mark(key=skill),), injuries=(Mark(key=injury),)),
        # Without receipts, prices follow the rules.
        kit=tuple(changed(copy, receipt=None) for copy in leader.kit),
    )
    campaign = changed(
        document.campaign, discoveries=(Discovery(location=location.key, find=find.key, game=0),)
    )
    # So that `advances_up_to` has an advance to bind, and `waives` a bar to lift.
    advance = TypeAdapter(Effect).validate_python({"add": {"melee": 1}})
    items = edition.items | {"Sniper Rifle": changed(edition.items["Sniper Rifle"], effects=(advance,))}
    own = edition.lists["new-antioch"]
    only = Selector(any=("Yeoman",))
    lines = tuple(changed(line, only=only) if line.item == "Machine Armour" else line for line in own.armoury)
    edition = replace(edition, items=items, lists=edition.lists | {own.key: changed(own, armoury=lines)})
    return edition, changed(document, models=(leader, *document.models[1:]), campaign=campaign)


def sheet_with(place, *declarations, models=None):
    edition, document = warband()
    own, rules, career = edition.lists["new-antioch"], edition.campaign, document.models[0].career

    def given(table):
        array = "effects" if declarations and isinstance(declarations[0], BaseEffect) else "constraints"
        return changed(table, **{array: (*getattr(table, array), *declarations)})

    def at(tables, key, change=given):
        return tables | {key: change(tables[key])}

    def rules_at(array, key, change=given):
        return replace(rules, arrays={**rules.arrays, array: at(rules.arrays[array], key, change)})

    def with_leader(change):
        return changed(own, entries=tuple(change(e) if e.name == "Lieutenant" else e for e in own.entries))

    rule = given(Rule(name="House rule", text="", models=models))
    match place:
        case Place.GAME_RULE:
            edition = replace(edition, rules=(*edition.rules, rule))
        case Place.LIST_RULE:
            own = changed(own, rules=(*own.rules, rule))
        case Place.ENTRY:
            own = with_leader(given)
        case Place.ABILITY:
            own = with_leader(lambda entry: changed(entry, abilities=(*entry.abilities, rule)))
        case Place.ITEM:
            edition = replace(edition, items=at(edition.items, "Gas Mask"))
        case Place.SKILL:
            rules = rules_at("skills", career.skills[0].key)
        case Place.INJURY:
            rules = rules_at("injuries", career.injuries[0].key)
        case Place.DISCOVERY:
            key = document.campaign.discoveries[0].location
            rules = rules_at("locations", key, lambda old: changed(old, finds=tuple(map(given, old.finds))))
        case _:
            items = at(edition.items, "Gas Mask", lambda item: changed(item, rules=(rule,)))
            edition = replace(edition, items=items)
    edition = replace(edition, campaign=rules, lists=edition.lists | {own.key: own})
    return evaluate(catalogue_of(edition, own.key), document)


def outcome(sheet):
    """What the pages and the steps after a game read."""
    catalogue, leader = sheet.catalogue, sheet.models[0]
    return (
        messages_of(sheet),
        sheet.cost,
        leader.loadout.keywords,
        [(piece.range, bool(perks.binding(leader.loadout, piece))) for piece in leader.pieces],
        {key: (sheet.limit(offer), is_unlocked(sheet, offer)) for key, offer in catalogue.offers.items()},
        [sheet.maximum(entry) for entry in catalogue.list.entries],
        (fireteams.allowance(sheet), unfit_at(leader.loadout), perks.force_size(sheet)),
        [each.effect for each in perks.held(sheet, Income) if each.model or each.effect.needs == "nothing"],
        leader.loadout.effects_of(BuysLate),
        loadout_of(catalogue, leader.entry.key).effects_of(Revival),
        [each.id for each, _ in ways_off_the_roster(sheet, sheet.force)],
        list(errands_of(sheet)),
    )


@cache
def usual():
    return outcome(sheet_with(Place.LIST_RULE))


def new_problems(place, table, models=None):
    sheet = sheet_with(place, TypeAdapter(Constraint).validate_python(table), models=models)
    return [message for message in messages_of(sheet) if message not in usual()[0]]


def test_every_kind_has_an_example_here():
    assert set(map(type, DECLARATIONS)) == kinds_of(Constraint) | kinds_of(Effect)


def test_every_kind_of_constraint_has_one_handler():
    of_warband = {kind for kind in kinds_of(Constraint) if kind.sees_warband}
    assert warband_checks.HANDLERS.keys() == of_warband
    assert model_checks.HANDLERS.keys() == kinds_of(Constraint) - of_warband


@pytest.mark.parametrize(
    "declaration", sample(DECLARATIONS), ids=sample(map(" ".join, CONSTRAINTS + EFFECTS))
)
def test_a_kind_is_refused_in_just_the_places_where_it_would_not_work(declaration):
    # An entry has no `effects`: its abilities have them.
    places = [each for each in Place if each is not Place.ENTRY or not isinstance(declaration, BaseEffect)]
    works = {place: outcome(sheet_with(place, declaration)) != usual() for place in (*places, ITEM_RULE)}
    allowed = {place: not any(declaration.faults(place)) for place in places}
    assert works == allowed | {ITEM_RULE: allowed[Place.ITEM]}


@pytest.mark.parametrize("place", [Place.ENTRY, Place.ABILITY, Place.ITEM])
def test_a_share_of_the_budget_binds_only_its_bearer(place):
    (message,) = new_problems(place, {"percent_of_budget": 1})
    assert message.startswith("Lieutenant costs")


def test_a_minimum_of_each_is_for_every_matching_entry_and_sets_no_maximum():
    assert new_problems(
        Place.LIST_RULE, {"count": ["Yeoman", "Sniper Priest"], "min": 2, "of_each": True}
    ) == ["The warband needs at least 2 × Sniper Priest, and has 0"]


def test_a_ratio_of_each_is_for_each_entry_on_its_own():
    ratio = {"count": ["Yeoman", "Lieutenant"], "max_of": "Lieutenant", "of_each": True}
    assert new_problems(Place.LIST_RULE, ratio) == [
        "The warband has 2 × Yeoman beside 1 × Lieutenant, and may have 1"
    ]
    assert new_problems(Place.LIST_RULE, ratio | {"times": 2}) == []


def test_a_limit_is_raised_for_the_kit_with_a_keyword_and_no_other():
    sheet = sheet_with(
        Place.LIST_RULE, TypeAdapter(Effect).validate_python({"kit": "HEAVY", "limit_plus": 1})
    )
    heavy = {key for key, offer in sheet.catalogue.offers.items() if "HEAVY" in offer.item.keywords}
    assert heavy
    assert sheet.extra_limits == dict.fromkeys(heavy, 1)


def test_a_limit_that_is_lowered_to_nothing_still_binds():
    lowered = TypeAdapter(Effect).validate_python({"kit": "Sniper Rifle", "limit_plus": -9})
    assert "Sniper Rifle has Limit 0, and the warband has 1" in messages_of(
        sheet_with(Place.LIST_RULE, lowered)
    )


@pytest.mark.parametrize("place", [Place.LIST_RULE, Place.ABILITY, ITEM_RULE])
def test_a_rule_for_models_that_the_warband_lacks_does_nothing(place):
    absent = Selector(any=("Combat Medic",))
    for declaration in DECLARATIONS:
        # Another armoury is listed for the whole list, and opened to each model apart.
        if not hasattr(declaration, "borrows"):
            assert outcome(sheet_with(place, declaration, models=absent)) == usual(), declaration


def test_a_maximum_on_a_rule_for_certain_models_is_raised_for_those_alone():
    raised = TypeAdapter(Effect).validate_python({"max_plus": 1})
    sheet = sheet_with(Place.LIST_RULE, raised, models=Selector(any=("Sniper Priest",)))
    assert sheet.extra_maxima == {"sniper-priest": 1}
