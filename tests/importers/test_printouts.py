"""Trench Companion's print-out, as each kind of viewer gives its text."""

import pytest

from importers.loading import load, read_warband
from rosters.formats.decode import UnreadableError
from rosters.formats.roster_export import roster_fields
from tests.helpers import REGISTRY, model
from warbands.rules import evaluate

FIRST_PAGE = """Test band
☩ Heretic Legion ☩

Warband
Rating: 119 | 0
Fielded: Elite: 1, Troop: 1, Mercenary: 0, Total: 2

Arsenal
Strongbox: 581 | 0
No items in your arsenal

Campaign
Victory Points: 0
Campaign Round: 1 / 12
Failed Promotions
"""
PRIEST = """
Heretic Priest    84    0
Heretic Priest
Movement  Melee Ranged Armour Keywords
6"/Infantry  +2  +2  0  ELITE, HERETIC, TOUGH, LEADER
Sword / Axe   Range: Melee   Critical
"""
WRETCHED = """
Wretched    35    0
Wretched
Movement  Melee Ranged Armour Keywords
6"/Infantry  -1  -1  0  HERETIC
Bolt-Action Rifle   Range: 24"   Bayonet Lug
"""
BY_ROWS = FIRST_PAGE + PRIEST + WRETCHED
AS_DRAWN = FIRST_PAGE + (
    'Heretic Priest|Heretic Priest|84 0|Movement|6"/Infantry|Melee|\ue0882|Ranged|\ue0882|Armour|0|Keywords|'
    "ELITE, HERETIC,|TOUGH, LEADER|Sword / Axe Range: Melee Critical|✧ Puppet|Master|Experience|Battle Scars|"
    '\fWretched|Wretched|35 0|Movement|6"/Infantry|Melee|\ue09d1|Ranged|\ue09d1|Armour|0|Keywords|HERETIC|'
    'Bolt\ue09dAction Rifle Range: 24" Bayonet Lug|✧ Dark Blessing,|Chattel'
).replace("|", "\n")
BY_COLUMNS = FIRST_PAGE.replace(" | ", "\n\n|") + (
    '84|Heretic Priest|0|Heretic Priest|Movement|6"/Infantry|Melee Ranged Armour Keywords|ELITE, HERETIC|+2|'
    "+2|0|Sword / Axe|Range: Melee|Critical|Battle Scars|Experience|35|0|Bayonet Lug|Wretched|Wretched|"
    'Movement|6"/Infantry|Bolt-Action Rifle|Melee Ranged Armour Keywords|HERETIC|-1|-1|0|Range: 24"|-'
).replace("|", "\n")
MARGINS = "\n5/11/26 Test band - Warband Manager | Trench Companion\nhttps://example.org/warband/1 2/3\n"


def read(text):
    warband = read_warband(text.encode(), REGISTRY)
    return evaluate(warband.catalogue, warband.document)


def priest_with(rows, price=84):
    first_page = FIRST_PAGE.replace("119", str(price + 35)).replace("581", str(665 - price))
    return first_page + PRIEST.replace("84", str(price)) + rows + WRETCHED


def kit_of_first(text):
    draft = load(text.encode(), REGISTRY)
    return [item.names[0] for item in draft.models[0].kit], draft.unread


@pytest.mark.parametrize(
    "text",
    [BY_ROWS, AS_DRAWN, BY_COLUMNS, FIRST_PAGE + MARGINS + PRIEST + MARGINS + WRETCHED, f"```\n{BY_ROWS}```"],
    ids=["rows", "drawn", "columns", "margins", "fenced"],
)
def test_a_print_out_reads_the_same_from_any_viewer(text):
    sheet = read(text)
    fields = roster_fields(sheet)
    assert (sheet.legal, sheet.cost["ducats"], fields["budget"]["ducats"]) == (True, 119, 700)
    assert (fields["name"], fields["faction"], "campaign" in fields) == (
        "Test band",
        "Heretic Legions",
        False,
    )
    assert fields["models"] == [model("Heretic Priest", "Sword/Axe"), model("Wretched", "Bolt-Action Rifle")]


@pytest.mark.parametrize("name", ["Mute 7", "Fire", "47 11"])
def test_a_model_keeps_its_own_name(name):
    for text, head in ((BY_ROWS, "Wretched    35"), (AS_DRAWN, "Wretched\nWretched")):
        draft = load(text.replace(head, head.replace("Wretched", name, 1)).encode(), REGISTRY)
        assert (draft.models[1].name, draft.models[1].cost["Ducats"], draft.unread) == (name, 35, [])


def test_the_name_and_the_list_are_read_without_their_crosses():
    draft = load(BY_ROWS.encode("cp1252", "replace"), REGISTRY)
    assert (draft.name, draft.faction, draft.unread) == ("Test band", ["Heretic Legion"], [])


def test_keywords_and_rules_are_not_taken_for_kit():
    rows = (
        'Flamethrower\nRange: 8"\n-1 Injury Dice\nFlamethrower\nIgnore Armour Fire\n'
        "Standard Armour -1 Injury Modifier\nSome Rule: It does nothing at all for a model with a\n"
        "Trench Shield.\nGas Mask even if it has one.\n"
    )
    assert kit_of_first(priest_with(rows, 124)) == (["Sword / Axe", "Flamethrower", "Standard Armour"], [])


@pytest.mark.parametrize(
    ("text", "quoted"),
    [
        (FIRST_PAGE + PRIEST, "Total: 2 (the pages show 1)"),
        (BY_ROWS + WRETCHED, "Total: 2 (the pages show 3)"),
        (FIRST_PAGE + PRIEST + PRIEST, "Rating: 119 | 0 (the models add up to 168 | 0)"),
        (AS_DRAWN.removeprefix(FIRST_PAGE), "The first page"),
        (BY_ROWS.rpartition("Bolt")[0], "Wretched, 35 ducats (with the kit that was read, 25 ducats)"),
        (BY_ROWS + "MHI w/ HMG", "MHI w/ HMG"),
        (BY_ROWS + "Wretched: a rifle and a club and a mask", "Wretched: a rifle"),
    ],
    ids=[
        "missing page",
        "repeated page",
        "wrong page",
        "no first page",
        "cut off",
        "stray line",
        "typed model",
    ],
)
def test_what_is_missing_or_unread_keeps_it_from_being_legal(text, quoted):
    sheet = read(text)
    assert (sheet.legal, any(quoted in line for line in sheet.document.unread)) == (False, True)


@pytest.mark.parametrize("row", ['Ray Gun Range: 12" Assault', "Lucky Hat -", "Tin Hat -1 Injury Modifier"])
def test_an_unknown_item_is_kept_and_is_not_legal(row):
    kit, _ = kit_of_first(priest_with(row))
    assert (kit[1], read(priest_with(row)).legal) == (" ".join(row.split()[:2]), False)


def test_an_overdrawn_strongbox_is_an_overspend():
    sheet = read(BY_ROWS.replace("581", "\ue09d1"))
    assert [problem.code for problem in sheet.problems] == ["over-budget"]


def test_a_choice_is_read_from_among_the_lists_rules():
    rules = "Seven Deadly Sins: Wrath\nOther Rule: It is not for those of\nEnvy.\nArsenal"
    assert load(BY_ROWS.replace("Arsenal", rules, 1).encode(), REGISTRY).options == ["Wrath"]


def test_a_campaign_keeps_its_round_arsenal_and_skills():
    text = priest_with("✧ Puppet Master, Leg Wound, Dodge\n").replace("1 / 12", "3 / 12")
    draft = load(text.replace("No items in your arsenal", "Gas Mask, Shotgun").encode(), REGISTRY)
    marks = [mark.names[0] for mark in (*draft.models[0].skills, *draft.models[0].injuries)]
    assert (draft.campaign.game, marks, draft.unread) == (3, ["Dodge", "Leg Wound"], [])
    assert [item.names[0] for item in draft.arsenal] == ["Gas Mask", "Shotgun"]


@pytest.mark.parametrize(("price", "kit"), [(30, []), (40, ["Trench Mole"])])
def test_an_upgrade_named_like_its_rule_is_bought_only_if_the_price_says_so(price, kit):
    text = (
        f'Yeoman {price} 0\nYeoman\nMovement Melee Ranged Armour Keywords\n6"/Infantry 0 0 0\n✧ Trench Mole'
    )
    assert kit_of_first(text)[0] == kit


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (BY_ROWS * 2, "holds 2 warbands"),
        (FIRST_PAGE + WRETCHED * 251, "limit of 250"),
        (BY_ROWS + "x\n" * 10_001, "limit of 10000"),
        (BY_ROWS + "x" * 1001, "limit of 1000"),
        (BY_ROWS + "x" * 500_000, "limit of 500000"),
    ],
    ids=["two warbands", "models", "lines", "line", "characters"],
)
def test_too_much_is_refused_with_its_cause(text, cause):
    with pytest.raises(UnreadableError, match=cause):
        load(text.encode(), REGISTRY)
