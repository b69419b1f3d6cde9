from tests.helpers import model, roster, sheet_of
from warbands import edits
from warbands.builder import picker
from warbands.builder.recruiting import recruit_rows
from warbands.builder.remedies import notice
from warbands.rules import evaluate


def rows(*models, **fields):
    """The whole armoury, for the last model."""
    sheet = sheet_of(roster(*models, **fields))
    return {
        row.item: row for row in picker.rows_for(sheet, sheet.models[-1], picker.all_offers(sheet.models[-1]))
    }


def remedies(*models, **fields):
    sheet = sheet_of(roster(*models, **fields))
    return [remedy.label for remedy in notice(sheet, sheet.problems[0]).remedies]


def test_a_row_shows_profile_price_and_use_of_the_limit():
    row = rows(model("Lieutenant", "Sniper Rifle"), model("Yeoman"))["Sniper Rifle"]
    assert (row.price, row.remarks, row.barred) == ("+35", "1 of 3 taken", "")
    assert row.profile == '48" · 2-Handed · +1 DICE, CRITICAL, RISKY'


def test_a_barred_row_gives_reason_and_page_and_can_still_be_bought():
    row = rows(model("Lieutenant"), model("Yeoman"))["Automatic Pistol"]
    assert (row.barred, row.buy) == ("ELITE only (p. 24)", "automatic-pistol")


def test_the_price_is_the_one_that_this_model_pays():
    assert rows(model("Yeoman"))["Bolt-Action Rifle"].price == "+5"
    assert rows(model("Lieutenant"), variant="Alba")["Great Sword/Axe"].price == "+4"
    assert rows(model("Mechanized Heavy Infantry"))["Machine Armour"].price == "+10"
    assert rows(model("Lieutenant"))["Troop Flag"].price == "+1 glory"


def test_a_stack_pays_for_each_of_its_models():
    row = rows(model("Lieutenant"), model("Yeoman", count=3))["Machine Gun"]
    assert (row.price, row.remarks) == ("+150", "50 each · 0 of 2 taken")
    assert "Limit of 2" in row.barred


def test_a_swap_is_offered_between_what_a_layer_changes_and_what_it_leaves():
    # The ruleset's own list comes first, so that the layer shares the offers that it leaves alone.
    for layers in ([], ["april-2026"]):
        found = rows(model("Lieutenant", "Satchel Charge"), layers=layers)
        assert found["Frag Grenades"].swaps == "Satchel Charge"


def test_with_hands_full_a_weapon_is_offered_as_a_swap():
    found = rows(model("Lieutenant", "Submachine Gun", "Sword/Axe", "Standard Armour"))
    assert (found["Shotgun"].swaps, found["Shotgun"].price) == ("Submachine Gun", "−20")
    assert (found["Reinforced Armour"].swaps, found["Reinforced Armour"].price) == ("Standard Armour", "+25")
    assert found["Trench Club"].swaps == ""
    assert rows(model("Lieutenant", "Pistol", "Pistol"))["Shotgun"].buy == "shotgun pistol pistol"


def test_a_shield_that_is_in_the_way_is_offered_as_a_swap():
    found = rows(model("Lieutenant", "Trench Shield"))
    assert (found["Sniper Rifle"].buy, found["Sniper Rifle"].barred) == ("sniper-rifle trench-shield", "")
    assert found["Shotgun"].swaps == "", "it has Shield Combo"
    assert rows(model("Lieutenant", "Sniper Rifle"))["Trench Shield"].swaps == "Sniper Rifle"


def test_a_swap_gives_up_all_that_is_in_the_way_and_no_more():
    found = rows(model("Lieutenant", "Pistol", "Trench Shield", "Gas Mask"))
    assert (found["Sniper Rifle"].swaps, found["Shotgun"].swaps) == ("Pistol and Trench Shield", "Pistol")
    found = rows(model("Lieutenant", "Shotgun", "Bayonet"))
    assert (found["Flamethrower"].swaps, found["Flamethrower"].barred) == ("Shotgun and Bayonet", "")


def test_other_kit_is_not_given_up_for_an_item_that_would_still_be_barred():
    row = rows(model("Lieutenant"), model("Yeoman", "Trench Shield"))["Automatic Pistol"]
    assert (row.swaps, row.barred) == ("", "ELITE only (p. 24)")


def test_a_second_copy_is_offered_only_where_it_could_be_used():
    found = rows(model("Lieutenant", "Pistol", "Gas Mask", "Frag Grenades"))
    assert [bool(found[name].buy) for name in ("Pistol", "Gas Mask", "Frag Grenades")] == [True, False, False]


def test_upgrades_are_shown_only_to_those_they_are_meant_for():
    assert ["Trench Mole" in rows(model(entry)) for entry in ("Yeoman", "Lieutenant")] == [True, False]


def test_an_upgrade_opens_other_armouries():
    def tabs(*kit):
        return list(
            picker.tabs_of(
                sheet_of(roster(model("Plague Knight", *kit), faction="Black Grail")).models[0].loadout
            )
        )

    assert tabs("Knight of the Rotten Cross") == [*tabs(), "New Antioch", "Heretic Legions"]


def test_buying_a_borrowed_item_makes_the_choice():
    sheet = sheet_of(roster(model("Jabirean Alchemist"), model("Azeb"), faction="House of Wisdom"))
    sheet = evaluate(sheet.catalogue, edits.buy(sheet, 2, "grenade-launcher@new-antioch").document)
    assert sheet.legal
    second = evaluate(sheet.catalogue, edits.buy(sheet, 1, "automatic-pistol@new-antioch").document)
    assert [problem.code for problem in second.problems] == ["borrowed"]
    swapped = edits.buy(sheet, 2, "automatic-rifle@new-antioch", sheet.models[1].model.kit[0].id)
    assert evaluate(sheet.catalogue, swapped.document).legal


def test_the_picker_opens_on_a_tab_that_the_model_can_use():
    sheet = sheet_of(
        roster(model("Azeb"), model("Takwin Homunculus"), model("Lion of Jabir"), faction="House of Wisdom")
    )
    assert [picker.first_useful_tab(m.loadout) for m in sheet.models] == ["Ranged", "Upgrades", "Armour"]


def test_the_picker_opens_on_what_a_model_must_buy():
    knight = sheet_of(roster(model("Plague Knight"), faction="Black Grail")).models[0]
    assert picker.first_useful_tab(knight.loadout) == "Armour"


def test_search_forgives_misspellings_and_finds_keywords():
    lieutenant = sheet_of(roster(model("Lieutenant"))).models[0]
    assert "Bayonet" in [offer.item.name for offer in picker.search(lieutenant, "baynet")]
    assert "Gas Mask" in [offer.item.name for offer in picker.search(lieutenant, "negate gas")]


def test_spending_the_rest_shows_only_what_is_legal_and_affordable():
    sheet = sheet_of(roster(model("Lieutenant", "Gas Mask"), budget={"ducats": 80}))
    found = [(row.item, row.price) for row in picker.affordable_rows(sheet, sheet.models[0])]
    assert {name for name, _ in found} == {
        "Combat Helmet", "Medi-kit", "Shovel", "Sword/Axe", "Trench Club", "Mountaineer Kit", "Trench Knife",
    }  # fmt: skip
    assert (found[0][1], found[-1][1]) == ("+5", "+1")


def test_a_recruit_that_still_needs_kit_is_not_barred():
    found = recruit_rows(sheet_of(roster(model("Lord of Tumours"), faction="Black Grail")))
    lord, knight = found["Elites"][:2]
    assert (lord.limit, lord.barred) == ("1 of 1", "At most 1 (p. 134)")
    assert (knight.barred, knight.needs) == ("", "Needs a suit of Armour (p. 135)")


def test_a_remedy_does_not_depend_on_the_wording_of_its_problem():
    sheet = sheet_of(roster(model("Yeoman")))
    reworded = sheet.problems[0]._replace(message="Somebody must lead")
    assert [remedy.label for remedy in notice(sheet, reworded).remedies] == ["Recruit a Lieutenant"]


def test_a_problem_offers_its_remedies():
    assert remedies(model("Lieutenant"), model("Yeoman", "Binoculars")) == ["Remove Binoculars"]
    assert remedies(model("Yeoman")) == ["Recruit a Lieutenant"]
    assert remedies(model("Plague Knight"), faction="Black Grail") == [
        "Buy Standard Armour",
        "Buy Reinforced Armour",
    ]
    assert (
        remedies(model("Heretic Priest"), model("Wretched"), faction="Heretic Legions")[0]
        == "Buy Trench Knife"
    )
    assert remedies(model("Praetor"), faction="The Court")[:2] == ["Wrath", "Envy"]
    assert remedies(model("Trench Cleric"), variant="Papal States") == [
        "Buy Supreme Pontiff's Crucifix for Trench Cleric"
    ]
