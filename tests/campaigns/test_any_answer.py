"""What holds for any answer after a game, in every campaign system."""

import random
from contextlib import suppress

import pytest

from campaigns.dice import roll_dice
from campaigns.sequence import edits
from campaigns.sequence.clashes import ClashError
from tests.campaigns.any_system import GRIMDARK, WYRDWARS, any_answer, every_system
from tests.campaigns.campaigner import check_possible, check_round_trip
from tests.campaigns.grimdark_future.army import BOSS, DOWSER, GANG, RIGS, army_file
from tests.campaigns.table import Table, veterans
from tests.campaigns.test_changing_answers import ADA, BEN, rewrite
from tests.campaigns.wyrdwars.table import boss, diver, dredgers, lad
from tests.helpers import CURRENT, examples, model
from warbands.document import DoneDeed

ROSTERS = {
    CURRENT: lambda pick: veterans(
        model("Lieutenant", "Pistol", xp=pick.randint(0, 3), injuries=["Leg Wound"], scars=1),
        model("Trench Cleric", xp=1, skills=["Friends in High Places", "’Tis But a Scratch"]),
        ADA,
        BEN,
        model("Yeoman", count=2),
        game=pick.choice([1, 4, 7, 11]),
        ducats=40,
        campaign={"failed_promotions": pick.randint(0, 5)},
    ),
    WYRDWARS: lambda pick: dredgers(
        boss("Sword", "Lucky Charm", xp=pick.randint(17, 19)),
        diver("Spear", xp=pick.randint(0, 1)),
        model("Winch Hand", "Heavy Armour"),
        lad("Axe"),
        model("Dredger", "Halberd", count=2),
        gold=40,
        campaign={"extra_dice": pick.randint(0, 6)},
    ),
    GRIMDARK: lambda pick: army_file(
        model(BOSS, "Tow Sled Fitting", xp=pick.randint(0, 4), joined=1),
        model(DOWSER, xp=pick.randint(0, 4)),
        model(GANG, xp=pick.randint(0, 4), joined=1),
        model(GANG, count=2),
        model(RIGS, xp=4),
        campaign={"no_permadeath": pick.random() < 0.3},
    ),
}


def after_a_game(ruleset, seed):
    """Up to the first question."""
    pick = random.Random(seed)
    table = Table.of(ROSTERS[ruleset](pick))
    ids, rules = [each.id for each in table.sheet.models], table.rules
    scenario = pick.choice([*rules.scenarios_by_name, ""])
    table.play(pick.choice(["won", "lost"]), scenario, enemies=["Bob", "Cleo"])
    known = rules.scenarios_by_name[scenario].deeds if scenario and rules.figures.renown else ()
    deeds = tuple(DoneDeed(name=deed.name, model=pick.choice(ids)) for deed in known[: pick.randint(0, 2)])
    return table.correct(out_of_action=tuple(pick.sample(ids, 4)), deeds=deeds), pick


def answer_the_rest(table, pick, dice=None):
    while question := table.question:
        if dice and question.kind == "roll":
            table.do(edits.roll, question.key, dice, keep_going=True)
        else:
            table.do(edits.answer, question.key, any_answer(question, pick))
    return table


def owners(progress):
    """Whom each answer in use is about: the model that rolled, and those that got a share."""
    found = {}
    for each in progress.used:
        rows = zip(each.question.subjects, each.values, strict=True) if each.question.kind == "spread" else ()
        found[each.position, each.answer] = each.question.model, {row for row in rows if row[1] != "0"}
    return found


def assert_none_moved(before, after):
    """A share goes with its model, if that has left."""
    for key in before.keys() & after.keys():
        assert before[key][0] == after[key][0]
        assert before[key][1] >= after[key][1]


@pytest.mark.parametrize(
    ("ruleset", "seed"),
    [(ruleset, seed) for ruleset in ROSTERS for seed in range(examples(40 if ruleset == CURRENT else 10))],
)
def test_any_change_and_its_reverse_give_the_same_summary(ruleset, seed):
    table, pick = after_a_game(ruleset, seed)
    first = answer_the_rest(table, pick).progress
    check_possible(table.sheet, first.sheet)
    for each in pick.sample(first.used, 3):
        key = each.question.key
        table.do(edits.answer, key, any_answer(each.question, pick), table.sheet)
        assert_none_moved(owners(first), owners(answer_the_rest(table, pick).progress))
        table.do(edits.answer, key, each.values, table.sheet)
        assert (table.question, table.now.document) == (None, first.sheet.document)
    check_round_trip(table.sheet)

    models = table.sheet.document.models
    rewrite(table, models=tuple(pick.sample(models, len(models) - 1)))
    assert_none_moved(owners(first), owners(answer_the_rest(table, pick).progress))
    assert rewrite(table, models=models).now.document == first.sheet.document


@pytest.mark.ci_only
@every_system
@pytest.mark.parametrize("seed", range(2))
def test_each_answer_can_be_repeated_or_exported_and_is_never_overwritten_unseen(ruleset, seed):
    table, pick = after_a_game(ruleset, seed)
    while question := table.question:
        shown, values = table.sheet, any_answer(question, pick)
        table.do(edits.answer, question.key, values, shown)
        for sent in (values, any_answer(question, pick)):
            with suppress(*[ClashError] * (sent != values)):
                assert edits.answer(table.sheet, question.key, sent, shown).document == table.sheet.document
        check_round_trip(table.sheet)


@every_system
@pytest.mark.parametrize("seed", range(examples(3)))
def test_the_apps_dice_are_never_redrawn_and_no_die_counts_twice(ruleset, seed):
    def dice(roll):
        return roll_dice(str(seed), roll.draw, roll.dice, roll.faces)

    def rolls_of(progress):
        rolls = [each for each in progress.used if each.question.kind == "roll"]
        assert len({each.question.draw for each in rolls}) == len(rolls)
        assert all(each.values == tuple(map(str, dice(each.question))) for each in rolls)
        return rolls

    table, pick = after_a_game(ruleset, seed)
    first = answer_the_rest(table, pick, dice).progress
    for each in rolls_of(first):
        again = edits.roll(table.sheet, each.question.key, None, keep_going=True, shown=table.sheet)
        assert again.document == table.sheet.document
    choices = [each for each in first.used if each.question.kind != "roll"]
    for each in pick.sample(choices, min(len(choices), 3)):
        table.do(edits.answer, each.question.key, any_answer(each.question, pick), table.sheet)
        rolls_of(answer_the_rest(table, pick, dice).progress)
        table.do(edits.answer, each.question.key, each.values, table.sheet)
        assert (table.question, table.now.document) == (None, first.sheet.document)
