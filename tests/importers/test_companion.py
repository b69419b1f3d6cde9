import copy
import json
from contextlib import suppress

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from importers.draft import Draft
from importers.formats.companion import read_json
from importers.formats.companion.fields import spellings
from importers.matching.search import best_match
from rosters.formats.decode import UnreadableError
from tests.helpers import CURRENT, REGISTRY, examples


def exported(entry, identifier, ducats, *equipment, ranged="0", name=None, **lists):
    def rows(row, pairs):
        return [{f"{row}-name": shown, f"{row}-id": key} for shown, key in pairs]

    return {
        "model-name": entry,
        "model-id": identifier,
        "name": name or entry,
        "stat-ranged": ranged,
        "cost": {"ducats": ducats, "glory": 0},
        "equipment": rows("equipment", equipment),
        "upgrades": rows("upgrade", lists.get("upgrades", ())),
        "advancements": rows("advancement", lists.get("skills", ())),
        "injuries": rows("injury", lists.get("injuries", ())),
        "keywords": rows("keyword", [("ELITE", "kw_elite")] * lists.get("is_elite", False)),
    }


def export(*models):
    spent = sum(model["cost"]["ducats"] for model in models)
    return {
        "warband-id": 7,
        "warband-url": "https://example.com/warband/7",
        "warband-name": "Ash Choir",
        "ducat-bank": 700 - spent,
        "glory-bank": 0,
        "ducat-rating": spent,
        "glory-rating": 0,
        "models": list(models),
    }


def held(identifier, *choices):
    return {"object_id": identifier, "selections": [{"selection_ID": each} for each in choices], "tags": []}


def gear(name, identifier, cost=0, **purchase):
    return {
        "purchase": {"cost_value": cost, "cost_type": 0, "modelpurch": not cost, **purchase},
        "equipment": {"name": name, "equipment_id": held(identifier)},
    }


def upgrade(identifier, cost, *choices):
    return {"purchase": {"cost_value": cost, "modelpurch": True}, "upgrade": held(identifier, *choices)}


def member(identifier, cost, *equipment, name="", cost_type=0, **fields):
    model = {"id": name, "model": identifier, "name": name, "active": "active", "equipment": list(equipment)}
    return {"purchase": {"cost_value": cost, "cost_type": cost_type}, "model": model | fields}


def record(faction, *models, rules=(), patron="pt_learnedsaint", context=(), exploration=(), **fields):
    return {
        "name": "Ash Choir",
        "tags": {"tc_version": "ver_default"},
        "ducat_bank": 700,
        "faction": {"faction_property": held(faction), "faction_rules": list(rules), "patron_id": patron},
        "context": {"campaign_round": 1, "victory_points": 0, **dict(context)},
        "exploration": {"explorationskills": [held("es_reroll")], **dict(exploration)},
        "models": list(models),
        **fields,
    }


def ratings(ducats, glory, spare_ducats, spare_glory):
    keys = ("rating_ducat", "rating_glory", "spare_ducat", "spare_glory")
    return {"stored_ratings": dict(zip(keys, (ducats, glory, spare_ducats, spare_glory), strict=True))}


def fit_of(fields):
    return best_match(read_json(fields), REGISTRY)


def kit_of(fit):
    return [
        [fit.sheet.catalogue.offer(each.offer).item.name for each in m.model.kit] for m in fit.sheet.models
    ]


def notes_of(fit):
    return [note.message for note in fit.imported.notes if note.code != "inferred"]


RIFLE = ("Bolt-Action Rifle", "eq_boltactionrifle")
LEGIONNAIRE = [("Heretic Legionnaire", "up_heretictrooper_hereticlegionnaire")]
EXPORT = export(
    exported("Heretic Priest", "md_hereticpriest", 81, ("Knife / Dagger", "eq_knifedagger"), name="Morn"),
    exported("Heretic Trooper", "md_heretictrooper", 50, RIFLE, upgrades=LEGIONNAIRE, ranged="+1"),
    exported("Heretic Trooper", "md_heretictrooper", 40, ("Unarmed", "eq_unarmed"), upgrades=LEGIONNAIRE),
    exported(
        "War Wolf Assault Beast",
        "md_warwolfassaultbeast",
        145,
        ("Chain Maw", "eq_warwolfchainmaw"),
        ("Shredding Claws", "eq_warwolfshreddingclaws"),
    ),
)
VETERANS = record(
    "fc_newantioch",
    member(
        "md_lieutenant",
        70,
        gear("Pistol / Revolver", "eq_pistolrevolver", 6),
        name="Aldous",
        elite=True,
        experience=7,
        scar_reserves=1,
        list_skills=[held("sk_closequartercombat"), held("sk_walkwithgod", "sk_dodge")],
        list_injury=[held("in_darkmemory", "fc_hereticlegion")],
        notes=[{"title": "lore", "text": "Held the bridge."}],
        subproperties=[held("ab_handler", "Biscuit")],
    ),
    member(
        "md_yeoman",
        30,
        gear(*RIFLE, 5),
        name="Wren",
        elite=True,
        experience=1,
        list_upgrades=[upgrade("up_infiltrator", 10)],
    ),
    member(
        "md_mechanisedheavyinfantry",
        85,
        gear("Machine Armour", "eq_machinearmour"),
        name="Brand",
        list_upgrades=[upgrade("up_machinearmour", 10)],
    ),
    member("md_shocktrooper", 45, name="Osric", active="reserved"),
    member("md_shocktrooper", 45, name="Piers", active="lost"),
    member("md_shocktrooper", 45, name="Hob", active="dead"),
    member("md_trenchdog_guarddog", 2, name="Biscuit", active="dog", cost_type=1),
    context={"campaign_round": 4, "victory_points": 31, "failed_promotions": 2, **ratings(216, 2, 55, 3)},
    exploration={
        "locations": [
            held("el_trenchmerchant", "el_trenchmerchant_trade"),
            held("el_snipersnest", "el_snipersnest_antiochpilgrim"),
            held("el_highrankingcaptain", "el_highrankingcaptain_ransom"),
        ],
        "explorationskills": [held("es_reroll"), held("es_duplicate")],
    },
    equipment=[gear("Sniper Rifle", "eq_sniperrifle", 35, discount=35), gear("Shovel", "eq_shovel", 5)],
    fireteams=[held("ft_antioch_0", None, None), held("ft_antioch_1", "Wren", "Brand")],
    notes=[{"title": "lore", "text": "Raised in spring."}],
    expansion_data=[{"expansion_id": "far_shore", "expansion_data": {"name": "Far Shore"}}],
)


def test_an_export_comes_to_the_totals_that_it_states():
    fit = fit_of(EXPORT)
    assert (fit.sheet.catalogue.edition.key, fit.sheet.catalogue.list.name) == (CURRENT, "Heretic Legions")
    assert (fit.sheet.cost["ducats"], fit.sheet.budget["ducats"]) == (316, 700)
    assert [model.model.name for model in fit.sheet.models] == ["Morn", "", "", ""]
    assert kit_of(fit) == [
        ["Trench Knife"],
        ["Bolt-Action Rifle", "Legionnaire (Ranged)"],
        ["Legionnaire (Melee)"],
        [],
    ]
    assert fit.imported.document.campaign is None
    assert notes_of(fit) == []


def test_alike_neighbours_become_one_stack_and_keep_their_names():
    squad = [member("md_shocktrooper", 45, name=name) for name in ("Osric", "Piers")]
    sheet = fit_of(record("fc_newantioch", member("md_lieutenant", 70, name="Aldous"), *squad)).sheet
    assert [[model.name for model in stack] for stack in sheet.stacks] == [["Aldous"], ["Osric", "Piers"]]


def test_an_export_has_skills_and_injuries_but_no_experience():
    lists = {"skills": [("War Luck", "sk_warluck")], "injuries": [("Facial Scar", "in_facialscar")]}
    fields = export(exported("Yeoman", "md_yeoman", 35, RIFLE, is_elite=True, **lists))
    (stated,) = read_json(fields).models
    assert (stated.xp, stated.scars, stated.is_elite) == (None, None, True)
    career = fit_of(fields).sheet.models[0].model.career
    assert (career.promoted, len(career.skills), len(career.injuries), career.scars) == (True, 1, 1, 0)


def test_an_export_whose_rating_leaves_out_reserves_says_so():
    assert "in reserve" in read_json(EXPORT | {"ducat-rating": 276}).remarks[0]


def test_an_entry_that_costs_the_same_as_its_base_still_points_to_its_variant():
    banshee = exported("Barbed Wire Banshee", "md_heretichorister_barbedwirebanshee", 65, is_elite=True)
    assert fit_of(export(banshee)).sheet.catalogue.list.name == "Trench Ghosts"


def test_an_id_suggests_its_variant_before_its_base():
    assert spellings("md_first_mv_second", "Shown") == ["Shown", "first second", "second", "first"]


@pytest.mark.parametrize(
    "wrap",
    [
        lambda fields: {"warband_id": 987654, "warband_data": json.dumps(fields)},
        lambda fields: {"warband_id": 987654, "warband_data": fields},
        lambda fields: {"exportJson": {"warband_user_id": "987654", "warband_data": json.dumps(fields)}},
        lambda fields: {"exportJson": fields},
    ],
)
@pytest.mark.parametrize("fields", [EXPORT, VETERANS], ids=["export", "record"])
def test_an_envelope_adds_nothing(wrap, fields):
    assert read_json(wrap(fields)) == read_json(fields)
    assert "example.com" not in read_json(fields).model_dump_json()


def test_a_veteran_warband_comes_across_whole():
    fit = fit_of(VETERANS)
    document = fit.imported.document
    campaign, careers = document.campaign, [model.career for model in document.models]
    assert (fit.unmatched, fit.mispriced, fit.has_other_total) == ([], [], False)
    assert (document.name, document.story, document.notes) == ("Ash Choir", "Raised in spring.", "")
    assert (campaign.game, campaign.state["patron"], campaign.state["failed_promotions"]) == (
        4,
        "learned-saint",
        2,
    )
    assert (read_json(VETERANS).campaign.points, read_json(VETERANS).unspent) == (
        31,
        {"Ducats": 55, "Glory": 3},
    )
    assert [(each.location, each.find) for each in campaign.discoveries] == [
        ("trench-merchant", "trade"),
        ("snipers-lair", "sniper-rifle"),
        ("high-ranking-captive", "ransom"),
        ("hidden-passages", "hidden-passages"),
    ]
    assert [each.receipt.found for each in document.arsenal] == [True, False]
    assert [each.model.name for each in campaign.fallen] == ["Hob"]
    assert [model.name for model in document.models] == ["Aldous", "Wren", "Brand", "Osric", "Piers"]
    assert [model.fireteam for model in document.models] == [None, 1, 1, None, None]
    assert [bool(career and career.benched) for career in careers] == [False, False, False, True, True]
    assert (careers[0].xp, careers[0].scars, len(careers[0].skills), len(careers[0].injuries)) == (7, 2, 3, 1)
    assert (careers[0].promoted, careers[1].promoted) == (False, True)
    assert document.models[0].notes == "Held the bridge.\nBiscuit"
    assert kit_of(fit)[:3] == [
        ["Pistol", "Trench Dog", "Guard Dog"],
        ["Bolt-Action Rifle", "Trench Mole"],
        ["Machine Armour"],
    ]
    assert notes_of(fit) == [
        "Piers is lost or captured, and was benched",
        "its progress in the Far Shore campaign was left out",
        "the Exploration Skill duplicate was read as Hidden Passages",
    ]


def test_a_new_record_is_in_no_campaign_and_an_unlimited_bank_is_no_budget():
    draft = read_json(record("fc_newantioch", context=ratings(0, 0, 10**15 - 70, 4)))
    assert (draft.campaign, draft.variant, draft.unspent) == (None, [], {"Glory": 4})


def test_a_dog_without_a_handler_goes_to_the_arsenal():
    draft = read_json(record("fc_newantioch", member("md_trenchdog", 1, name="Stray", active="dog")))
    assert (draft.models, [item.names for item in draft.arsenal]) == ([], [["trenchdog"]])
    assert draft.remarks == ["Stray has no handler in the file, and is in the Arsenal"]


@pytest.mark.parametrize(
    ("identifier", "name"),
    [
        ("fc_trenchpilgrim", "Trench Pilgrims"),
        ("fc_trenchpilgrim_fv_warpilgimageofsaintmethodius", "War Pilgrimage of Saint Methodius"),
        ("fc_trenchpilgrim_fv_processionofthesacredaffliction", "Procession of the Sacred Affliction"),
        ("fc_newantioch_fc_eirerangers", "Éire Rangers"),
        ("fc_newantioch_fc_stortruppenofthefreestateofprussia", "Stosstruppen of the Free State of Prussia"),
        ("fc_newantioch_fv_kingdomofalbaassaultdetatchment", "Kingdom of Alba Assault Detachment"),
        ("fc_newantioch_fv_expeditionaryforcedofabyssinia", "Expeditionary Forces of Abyssinia"),
        ("fc_hereticlegion_fv_hereticnavalraidingparty", "Heretic Naval Raiders"),
        ("fc_cf_hereticnavalraiders", "Heretic Naval Raiders (Carcass Front)"),
        ("fc_cf_processionofthesacredaffliction", "Procession of the Sacred Affliction (Carcass Front)"),
        ("fc_cf_processionofthesacredaffliction_fv_theknightsofsaintlazarus", "Knights of Saint Lazarus"),
    ],
)
def test_a_factions_id_finds_its_list(identifier, name):
    assert fit_of(record(identifier)).sheet.catalogue.list.name == name


def test_choices_of_the_warband_and_of_its_models_come_across():
    faris = member(
        "md_mamlukfaris",
        4,
        gear("Jezzail", "eq_jezzail"),
        cost_type=1,
        list_modelequipment=[held("rel_md_eq_mamlukfarisbase", "rel_md_eq_mamlukpackage_1")],
    )
    azeb = member("md_azeb_mv_kavass", 25)
    kavass = member("md_azeb_mv_kavass", 25, list_upgrades=[upgrade("up_meleemight", 5)])
    rules = [held("rl_weaponcollections", "rel_fc_eq_antitankhammer", "rel_fc_eq_machinearmour_alba")]
    fit = fit_of(record("fc_ironsultanate_fv_houseofwisdom", faris, azeb, kavass, rules=rules))
    assert kit_of(fit) == [["Loadout (Polearm and Trench Shield)"], [], ["Kavass"]]
    no_patron = "the file shows no campaign, so its Patron 'learnedsaint' was left out"
    assert (len(fit.imported.document.choices), notes_of(fit)) == (2, [no_patron])
    court = fit_of(record("fc_courtofthesevenheadedserpent", rules=[held("rl_sins", "rl_sin_wrath")]))
    assert (len(court.imported.document.choices), notes_of(court)) == (1, [no_patron])


@pytest.mark.parametrize("fields", [{}, {"roster": {}}, {"faction": "x", "models": []}, {"exportJson": {}}])
def test_other_json_is_left_to_other_readers(fields):
    assert read_json(fields) is None


@pytest.mark.parametrize(
    ("fields", "cause"),
    [
        (export(*EXPORT["models"][:1] * 251), "251 models, over the limit of 250"),
        (record("fc_newantioch", *[member("md_yeoman", 30)] * 251), "251 models, over the limit of 250"),
        (export(exported("Yeoman", "md_yeoman", 30, *[RIFLE] * 81)), "kit: is over the limit of 80"),
        (record("fc_newantioch", member("md_yeoman", 30, experience=100)), "xp: is over the limit of 99"),
        (record("fc_newantioch", context={"campaign_round": "soon"}), "should be a whole number"),
        (EXPORT | {"models": [3]}, "'models' should be a list of objects"),
        ({"warband_data": "{ broken"}, "the JSON breaks"),
        ({"warband_data": None}, "holds no warband"),
    ],
)
def test_a_refusal_names_its_cause(fields, cause):
    with pytest.raises(UnreadableError, match=cause):
        read_json(fields)


def places_in(value, path=()):
    steps = value if isinstance(value, dict) else range(len(value)) if isinstance(value, list) else ()
    return [place for step in steps for place in ((*path, step), *places_in(value[step], (*path, step)))]


JUNK = st.recursive(
    st.one_of(
        st.none(),
        st.booleans(),
        st.integers(),
        st.floats(),
        st.text(max_size=8),
        st.sampled_from(["dog", "dead", "Wren", "md_", "_", "up_x_", "el_", "fc__fv_", "\ud800", "x_" * 300]),
    ),
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(st.text(max_size=2), inner, max_size=2),
    max_leaves=3,
)


@pytest.mark.parametrize("original", [EXPORT, VETERANS], ids=["export", "record"])
@settings(max_examples=examples(150))
@given(data=st.data())
def test_a_mangled_file_gives_a_draft_or_a_clear_error(original, data):
    fields = copy.deepcopy(original)
    for _ in range(data.draw(st.integers(1, 3))):
        *path, last = data.draw(st.sampled_from(places_in(fields)))
        parent = fields
        for step in path:
            parent = parent[step]
        if data.draw(st.booleans()):
            parent[last] = data.draw(JUNK)
        else:
            del parent[last]
    with suppress(UnreadableError):
        assert isinstance(read_json(fields), Draft | None)


def test_a_model_from_a_discovery_does_not_count_against_the_rules_that_have_it():
    skills = [("Far Shot", "sk_farshot")]
    fit = fit_of(
        export(
            exported("Jabirean Alchemist", "md_jabireanalchemist", 55, skills=skills, is_elite=True),
            exported("Golem", "md_takwincreation_golem", 40),
            exported("Takwin Homunculus", "md_takwincreation", 40),
        )
    )
    assert (fit.sheet.catalogue.in_campaign, fit.unmatched) == (True, [])
