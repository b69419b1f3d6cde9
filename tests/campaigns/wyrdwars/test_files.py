"""Roster files with a WyrdWars past."""

import json

import pytest

from rosters.formats.decode import UnreadableError
from rosters.formats.roster_export import roster_file
from rosters.formats.text_export import roster_text
from tests.campaigns.wyrdwars.table import TALENT, Table, boss, diver, dredgers, lad
from tests.helpers import messages_of, sample, sheet_of
from tests.importers.texts import read


def without_campaign(*models):
    return {key: value for key, value in dredgers(*models).items() if key != "campaign"}


LEGAL = [
    dredgers(boss(xp=24, skills=["sentry", "+1 Weapon Skill"], injuries=["hand injury"] * 2), gold=83),
    dredgers(boss(injuries=["Madness (Immune to Fear)", "Hatred (Rats)", "Thrown to the Pits"])),
    dredgers(
        boss(),
        lad(xp=2, skills=["the lad's got talent!", "Speed Skill List", "Sprint"], injuries=["Madness"]),
    ),
    dredgers(boss(), lad(injuries=["Full Recovery"])),
    dredgers(boss("Sword of Might"), arsenal=["Asp Bow"], game=2),
    dredgers(boss(), diver(skills=["Acolyte", "Streetwise"])),
    dredgers(boss(xp=20, skills=["Streetwise", "Sentry"]), game=2),
    dredgers(boss(xp=20, skills=["Streetwise"]), diver(skills=["Acolyte"]), game=2),
    dredgers(boss(xp=99)),
    dredgers(boss(), lad(promoted=True, xp=6, skills=["Acolyte", "Sprint", "Sentry", "Stout"])),
    dredgers(boss(xp=17), game=1),
    dredgers(boss(injuries=["Eye Injury"] * 8), game=2),
    without_campaign(boss(xp=20, skills=["Sentry"], injuries=["Smashed Leg"])),
    without_campaign(boss("Sword of Might", xp=18, injuries=["Madness"]), diver(xp=1, skills=["Acolyte"])),
    dredgers(boss(xp=28, skills=["Streetwise (+1/-1)", 'Battle Tongue (6")', "Strike to Injure (+D3)"])),
    dredgers(boss(xp=24, skills=["Aim to Injure (+D3)", "Blackpowder Expert (+D3-1)"])),
    dredgers(arsenal=["Dueling Pistol"], campaign={"points": 4}),
]
ILLEGAL = [
    (dredgers(boss(), lad(xp=1)), "only a Hero gains experience"),
    (
        dredgers(boss(xp=23, skills=["Sentry", "+1 WS"])),
        "has taken 2 of its Level Ups, and its 23 XP have earned 1",
    ),
    (dredgers(boss(xp=20, skills=["+1 T"])), "would have T 5, and may reach 4"),
    (dredgers(boss(xp=20, skills=["+1 T"], injuries=["Chest Injury"])), "may reach 4"),
    (dredgers(boss(xp=20, skills=["Sprint"])), "a Hero with Speed skills only"),
    (dredgers(boss(xp=24, skills=["Sentry", "Sentry"])), "may have 1"),
    (dredgers(boss(), lad(injuries=["Hand Injury"])), "only a Hero can suffer"),
    (without_campaign(boss(), lad(injuries=["Hatred"])), "only a Hero can suffer"),
    (dredgers(boss(), lad(misses=1, benched=True)), "only a Hero can have"),
    (dredgers(boss(), lad(skills=["Streetwise"])), "Hero"),
    (dredgers(boss(), lad(promoted=True), campaign={"ledger": []}), "needs The Lad’s Got Talent!"),
    (dredgers(boss(), diver(promoted=True)), "Henchman only"),
    (
        dredgers(boss(), lad(promoted=True, xp=8, skills=["Sprint", "Sentry", "Stout", "Pistolier"])),
        "three skill lists",
    ),
    (dredgers(boss(injuries=["Dead"])), "must come off the roster"),
    (dredgers(boss(scars=1)), "these rules give none"),
    (dredgers(boss(misses=1)), "must sit out the next game"),
    (dredgers(boss("Sword of Might"), arsenal=["Sword of Might"]), "only 1 of each magic item"),
    (dredgers(gold=-1), "spent 1 gold more than it has"),
    (dredgers(arsenal=["Sentry"]), "cannot be stored"),
    (dredgers(boss(), diver(skills=["Acolyte", "Streetwise"]), game=2), "Academic skills only"),
    (dredgers(boss(skills=["Nurgle Spell"])), "Nurgle Spell"),
    (dredgers(boss(injuries=["Eye Injury"] * 9), game=2), "can have 8 at most"),
    (dredgers(boss(xp=16)), "less than its starting 17"),
    (dredgers(campaign={"points": 5}), "before game 3 can have 4 at most"),
    (dredgers(boss(xp=18), game=1), "only its starting 17"),
    (dredgers(boss("Sword of Might"), game=1), "found after a battle"),
    (dredgers(boss(), lad(skills=[TALENT]), game=1), "takes a battle"),
]


@pytest.mark.parametrize("fields", sample(LEGAL))
def test_a_past_that_the_rules_can_give_is_legal_and_survives_export(fields):
    sheet = sheet_of(fields)
    again = sheet_of(json.loads(roster_file(sheet)))
    assert messages_of(sheet) == messages_of(again) == []
    assert roster_file(again) == roster_file(sheet)


@pytest.mark.parametrize(("fields", "bound"), sample(ILLEGAL))
def test_an_impossible_past_is_illegal_and_names_its_bound(fields, bound):
    assert bound in " ".join(messages_of(sheet_of(fields)))


@pytest.mark.parametrize(
    ("fields", "message"),
    [
        (dredgers(boss(injuries=["Hand Injry"])), "no injury named 'Hand Injry'.*Hand Injury"),
        (dredgers(campaign={"hire_discount": "Prisoner"}), "no location with a discount named.*Prisoners"),
        (dredgers(campaign={"patron": "Mammon"}), "WyrdWars has no 'patron'"),
    ],
)
def test_an_unknown_name_is_refused(fields, message):
    with pytest.raises(UnreadableError, match=message):
        sheet_of(fields)


def test_a_record_changes_the_profile_and_not_the_price():
    table = Table(boss("Sword", xp=24, skills=["+1 BS", "Sentry"], injuries=["Hand Injury"] * 2))
    assert (table.sheet.cost, table.stat("Boss", "ws"), table.stat("Boss", "bs")) == ({"gold": 70}, 2, 4)


def test_a_used_discount_and_extra_dice_survive_export():
    table = Table(gold=50, campaign={"hire_discount": "prisoners", "extra_dice": 1}).hire("Dredger")
    again = Table.of(json.loads(roster_file(table.sheet)))
    assert again.hire("Dredger").gold == 20
    assert again.battle().question.dice == 1


@pytest.mark.ci_only
def test_half_finished_steps_resume_at_each_question():
    table = Table(boss("Lucky Charm"), diver(), lad()).fight(
        "won", "The Brawl", {"Diver": 1, "Lad": 1}, out=["Boss"]
    )
    while question := table.question:
        again = Table.of(json.loads(roster_file(table.sheet)))
        assert (again.question, again.journal) == (question, table.journal)
        if question.kind == "roll":
            table.answer(*[6] * question.dice)
        else:
            table.answer(
                *(each.value for each in question.options[: None if question.kind == "spread" else 1])
            )
    assert TALENT in table.finish().kit("Lad")


def test_the_text_export_reads_back():
    hero = boss(
        "Sword of Might", xp=24, skills=["+1 BS", "Sentry"], injuries=["Hand Injury", "Hatred (Rats)"]
    )
    table = Table(
        hero, diver(skills=["Acolyte"], injuries=["Madness (Immune to Fear)"]), gold=83, arsenal=["Axe"]
    )
    _, sheet, _ = read(roster_text(table.sheet))
    assert [each.career for each in sheet.models] == [each.career for each in table.sheet.models]
    assert (roster_text(sheet), messages_of(sheet)) == (roster_text(table.sheet), [])


def test_the_text_export_has_the_stash_extra_dice_and_discount():
    table = Table(arsenal=["Axe"], campaign={"hire_discount": "Returning a Favor", "extra_dice": 1})
    text = roster_text(table.sheet)
    assert "Extra Exploration Dice: 1 · Discount: Returning a Favor (30 gold off the next" in text
    assert "\nStash: Axe\n" in text
    _, sheet, _ = read(text)
    assert (sheet.document.campaign.state, roster_text(sheet)) == (table.campaign.state, text)


def test_experience_alone_is_no_campaign():
    _, sheet, _ = read(roster_text(sheet_of(without_campaign(boss(xp=20, skills=["Sentry"])))))
    assert (sheet.catalogue.in_campaign, sheet.legal) == (False, True)
