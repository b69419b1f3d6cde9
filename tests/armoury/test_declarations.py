"""A new pack is refused for what it declares in vain, and one that was once accepted still opens."""

from dataclasses import replace

import pytest

from armoury.packs.assemble import assemble
from armoury.packs.declarations import check_declarations, declaration_faults
from armoury.packs.read import read_files
from armoury.packs.source import PackError, validate
from armoury.schema.lists import Option
from tests.helpers import CURRENT, PACKS, REGISTRY

WYRDWARS, GRIMDARK = "wyrdwars-2.2.1", "grimdark-future-3.5.0"
GAME_RULE = 'rules = [{ name = "R", text = "", %s }]'
LIST_RULE = 'lists = [{ faction = "New Antioch", rules = [{ name = "R", text = "", %s }] }]'
ABILITY = 'entries = [{ name = "E", abilities = [{ name = "A", text = "", %s }] }]'
ITEM_RULE = 'items = [{ name = "I", rules = [{ name = "R", text = "", %s }] }]'
SKILL = 'skills = [{ name = "S", %s }]'
FIND = 'locations = [{ name = "L", finds = [{ name = "F", %s }] }]'
STORM = GAME_RULE % "combat = [{ dice = 1000000 }]"


def layer(text, ruleset=CURRENT, **options):
    header = f'[pack]\nkey = "club"\nname = "Club"\nsummary = ""\nextends = "{ruleset}"'
    return read_files({"pack.toml": f"{text}\n{header}"}, is_added=True, **options)


def faults(text, ruleset=CURRENT):
    return [str(fault) for fault in declaration_faults(layer(text, ruleset), REGISTRY.edition(ruleset))]


@pytest.mark.parametrize(
    ("holder", "key", "place"),
    [
        (GAME_RULE, "rules[R]", "a rule of the game"),
        (LIST_RULE, "lists[New Antioch].rules[R]", "a list's rule"),
        (ABILITY, "entries[E].abilities[A]", "an ability"),
        (SKILL, "skills[S]", "a skill"),
        (FIND, "locations[L].finds[F]", "a discovery"),
    ],
)
def test_a_refusal_names_file_key_and_cause_and_where_it_could_stand(holder, key, place):
    assert faults(holder % "effects = [{ cancels_trauma = true }]") == [
        f"pack.toml: {key}.effects[1].cancels_trauma: does nothing on {place}; it can stand on an item"
    ]


def test_a_rule_of_an_item_stands_on_the_item():
    assert faults(ITEM_RULE % "effects = [{ cancels_trauma = true }]") == []


def test_constraints_on_an_option_are_told_where_they_can_stand():
    with pytest.raises(PackError, match=r"constraints: unknown key; they can stand on .* an entry"):
        validate(Option, {"name": "Sin", "text": "", "constraints": []})


@pytest.mark.parametrize(
    ("constraint", "cause"),
    [
        ('count = "ELITE"', "does nothing without 'min', 'max', 'max_of' or 'per_budget'"),
        ('count = "ELITE", max = 2, times = 2', "times: does nothing without 'max_of'"),
        ('count_kit = "HEAVY", min = 3, max = 2', "min: is more than 'max'"),
        ('carries = "HEAVY", min = 1, measure = "each"', "min: does nothing with measure"),
        ('forbids = "HEAVY", unless = {}', "unless: does nothing without 'has'"),
        ('forbids = "HEAVY", when = { is_new = true, besides = "ELITE" }', "besides: does nothing without"),
        (
            'count = "ELITE", max = 1, when = { spent = { ducats = 9 }, besides_bearer = true }',
            "when.besides_bearer: does nothing on a list's rule",
        ),
        ("count = { costs_over = { ducats = 50 } }, max = 1", "count.costs_over: matches nothing here"),
        ('forbids = "BLAST"', "forbids: 'BLAST' matches nothing without its value"),
    ],
)
def test_keys_of_a_constraint_that_would_be_ignored_are_refused(constraint, cause):
    (fault,) = faults(LIST_RULE % f"constraints = [{{ {constraint} }}]")
    assert cause in fault


@pytest.mark.parametrize(
    ("holder", "effect", "cause"),
    [
        (LIST_RULE, 'models = "ELITE"', "does nothing without 'gain'"),
        (LIST_RULE, 'kit = "HEAVY"', "does nothing without 'gain'"),
        (LIST_RULE, 'price_times = 2, copies = "later on model"', "copies: does nothing without 'kit'"),
        (LIST_RULE, 'kit = "HEAVY", limit_plus = 0', "limit_plus: does nothing when it is 0"),
        (LIST_RULE, 'kit = "HEAVY", limit_plus = 1, chosen = "for good"', "only on an item or a skill"),
        (LIST_RULE, "income = { ducats = 10 }", "without needs = 'nothing'"),
        (LIST_RULE, "no_xp = false", "each of its keys is 0, false or empty"),
        (LIST_RULE, 'errand = "Go", rewards = [{ xp_for = 1, or_cost = true }]', "rewards[1].or_cost: does"),
        (ABILITY, "max_plus = 1", "needs 'models' on an ability"),
        (ABILITY, "fireteams = 2", "can only be 1 on an ability"),
        (SKILL, 'errand = "Go", rewards = [{ on_roll = 4 }]', "rewards[1]: does nothing without"),
        ('injuries = [{ name = "Dead", %s }]', "no_xp = true", "a result that is not written down"),
    ],
)
def test_keys_of_an_effect_that_would_be_ignored_are_refused(holder, effect, cause):
    (fault,) = faults(holder % f"effects = [{{ {effect} }}]")
    assert cause in fault


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (ABILITY % 'combat = [{ dice = "*" }]', "combat[1].dice: can be '*' only on a keyword"),
        (ABILITY % 'combat = [{ of = "weapon", dice = 1 }]', "cannot be 'weapon' on an ability"),
        (ABILITY % "building = true, morale = { dice = 1 }", "morale: does nothing on a rule with building"),
        ('options = [{ name = "O", choices = ["A"], copies = 2 }]', "copies: does nothing without 'borrows'"),
        ('upgrades = [{ item = "I", gives = "Shovel" }]', "gives: does nothing in Trench Crusade"),
    ],
)
def test_other_keys_that_would_be_ignored_are_refused(text, cause):
    (fault,) = faults(text)
    assert cause in fault


def test_a_campaign_effect_is_refused_in_a_game_without_campaigns():
    (fault,) = faults(GAME_RULE % "effects = [{ extra_loot = 5 }]", "trench-crusade-1.6.3")
    assert fault.endswith("which has no campaign")


@pytest.mark.parametrize(
    ("ruleset", "text", "key"),
    [
        (WYRDWARS, 'patrons = [{ name = "P" }]', "patrons"),
        (WYRDWARS, SKILL % 'text = ""', "skills"),
        (WYRDWARS, 'injuries = [{ name = "I", random = ["Left"] }]', "injuries[I].random"),
        (WYRDWARS, 'lists = [{ faction = "F", only_patrons = ["P"] }]', "lists[F].only_patrons"),
        (GRIMDARK, FIND % 'text = ""', "locations"),
        (GRIMDARK, 'glory_items = [{ item = "I" }]', "glory_items"),
        (GRIMDARK, SKILL % "rewards = [{ points = 1 }]", "skills[S].rewards"),
        ("trench-crusade-1.6.3", 'injuries = [{ name = "I" }]', "injuries"),
    ],
)
def test_campaign_tables_are_refused_where_the_system_would_ignore_them(ruleset, text, key):
    (fault,) = faults(text, ruleset)
    assert f": {key}: does nothing in " in fault


@pytest.mark.parametrize("part", ["campaign", "battle"])
def test_a_part_of_the_ruleset_that_is_no_table_is_refused(part):
    with pytest.raises(PackError, match=f"ruleset.{part}: must be a table"):
        layer(f"ruleset = {{ {part} = 5 }}\n{part} = {{ page = 1 }}")


def test_a_campaign_effect_is_refused_in_a_campaign_that_would_ignore_it():
    (fault,) = faults(GAME_RULE % "effects = [{ extra_loot = 5 }]", WYRDWARS)
    assert fault.endswith("whose campaign has no such rule")


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (STORM, "rules[R].combat[1].dice: is over the limit of 20"),
        (GAME_RULE % f"combat = [{'{ dice = 1 },' * 21}]", "combat: is over the limit of 20 members"),
        ('items = [{ name = "I", hands = 1000 }]', "items[I].hands: is over the limit of 20"),
        ('starters = [{ name = "S", models = [{ count = 251 }] }]', "count: is over the limit of 250"),
        ("campaign = { xp_track = 100 }", "pack.toml: campaign.xp_track: is over the limit of 99"),
    ],
)
def test_what_drives_a_loop_is_bounded(text, cause):
    (fault,) = faults(text)
    assert fault.endswith(cause)


def test_a_unit_of_a_million_models_is_refused():
    size = REGISTRY.edition(GRIMDARK).ruleset.units.size
    (fault,) = faults(f'entries = [{{ name = "E", profile = {{ {size} = "1000000" }} }}]', GRIMDARK)
    assert fault.endswith("is over the limit of 200")


def test_a_million_dice_are_refused_in_a_new_pack_and_open_in_one_that_was_accepted():
    base = next(pack for pack in PACKS if pack.header.key == WYRDWARS)
    with pytest.raises(PackError, match=r"rules\[R].combat\[1].dice: is over the limit of 20"):
        assemble([base, layer(STORM, WYRDWARS)])
    edition = assemble([base, layer(STORM, WYRDWARS, was_accepted=True)])
    assert edition.rules[-1].combat[0].dice == 20


def test_a_new_version_may_keep_an_old_fault_even_renamed_but_not_add_one():
    edition, earlier = REGISTRY.edition(CURRENT), layer(STORM)
    check_declarations(replace(layer(STORM.replace('"R"', '"Gale"')), earlier=earlier), edition)
    another = f'keywords = [{{ name = "K", combat = [{{ dice = 99 }}] }}]\n{STORM}'
    with pytest.raises(PackError, match=r"keywords\[K]"):
        check_declarations(replace(layer(another), earlier=earlier), edition)
