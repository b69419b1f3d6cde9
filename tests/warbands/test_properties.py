"""Seeded properties over random warbands of every list, legal or not."""

from django.http import QueryDict
from hypothesis import given, settings
from hypothesis import strategies as st

from rosters.formats.roster_export import roster_fields
from tests.helpers import every_catalogue, examples, sheet_of
from warbands import edits
from warbands.builder import picker
from warbands.builder.commands import BuilderCommand
from warbands.builder.recruiting import recruit_rows
from warbands.builder.remedies import notice
from warbands.builder.swaps import SUPPLY_PROBLEMS, try_purchase
from warbands.rules import evaluate
from warbands.rules.options import values_of
from warbands.starting import new_warband

CATALOGUES = every_catalogue()


@st.composite
def sheets(draw):
    rng = draw(st.randoms(use_true_random=False, note_method_calls=False))
    catalogue = rng.choice(CATALOGUES)
    budget = dict(zip(catalogue.budget, [rng.choice([300, 700, 1500]), rng.choice([0, 9])], strict=False))
    sheet = evaluate(catalogue, new_warband(catalogue, budget))
    for key, option in catalogue.options.items():
        if option.choices:
            sheet = after(sheet, edits.choose(sheet, key, rng.choice(list(values_of(catalogue, option)))))
    for _ in range(rng.randint(1, 5)):
        sheet = after(sheet, edits.recruit(sheet, rng.choice(list(catalogue.entries))))
    for _ in range(rng.randint(0, 14)):
        buyer = rng.choice(sheet.models)
        if offers := picker.all_offers(buyer):
            sheet = after(sheet, edits.buy(sheet, buyer.id, rng.choice(offers).key))
    if rng.random() < 0.3:
        sheet = after(sheet, edits.grow(sheet, rng.choice(sheet.models).id))
    return sheet


def after(sheet, change):
    return evaluate(sheet.catalogue, change.document)


def pressed(sheet, command):
    posted = QueryDict(mutable=True)
    posted["do"] = command
    return after(sheet, BuilderCommand(posted).apply(sheet))


def worsened(sheet, other):
    return [problem for problem in other.problems if problem.excess > sheet.excesses.get(problem.identity, 0)]


@given(sheets(), st.randoms(use_true_random=False))
@settings(max_examples=examples(120))
def test_the_picker_and_the_validator_agree(sheet, rng):
    buyer = rng.choice(sheet.models)
    for row in picker.rows_for(sheet, buyer, rng.choice(list(picker.tabs_of(buyer.loadout).values()))):
        if row.buy:
            bought = pressed(sheet, f"buy {buyer.id} {row.buy}")
            assert bool(row.barred) == bool(worsened(sheet, bought)), row
            if not row.is_owned:
                change = {key: bought.cost[key] - sheet.cost[key] for key in sheet.cost}
                assert row.price == picker.signed_price(sheet.catalogue.edition, change)


@given(sheets())
@settings(max_examples=examples(60))
def test_the_recruit_list_and_the_validator_agree(sheet):
    for row in (row for rows in recruit_rows(sheet).values() for row in rows):
        assert bool(row.barred or row.needs) == bool(worsened(sheet, pressed(sheet, f"recruit {row.key}"))), (
            row
        )


@given(sheets())
@settings(max_examples=examples(100))
def test_a_remedy_mends_its_problem(sheet):
    for problem in sheet.problems:
        for remedy in notice(sheet, problem).remedies:
            assert pressed(sheet, remedy.command).excesses.get(problem.identity, 0) < problem.excess, remedy


@given(sheets(), st.randoms(use_true_random=False))
@settings(max_examples=examples(200))
def test_order_changes_neither_cost_nor_legality(sheet, rng):
    fields = roster_fields(sheet)
    rng.shuffle(fields["models"])
    for line in fields["models"]:
        rng.shuffle(line.get("kit", []))
    shuffled = sheet_of(fields)
    assert (shuffled.cost, shuffled.legal) == (sheet.cost, sheet.legal)


@given(sheets())
@settings(max_examples=examples(200))
def test_a_roster_file_round_trips(sheet):
    def purchases(found):
        return [(each.entry.key, [piece.offer.key for piece in each.loadout.bought]) for each in found.models]

    again = sheet_of(roster_fields(sheet))
    assert roster_fields(again) == roster_fields(sheet)
    assert (purchases(again), again.cost, again.legal) == (purchases(sheet), sheet.cost, sheet.legal)


@given(sheets(), st.randoms(use_true_random=False))
@settings(max_examples=examples(120))
def test_the_checks_that_a_purchase_is_spared_would_find_nothing(sheet, rng):
    buyer = rng.choice(sheet.models)
    for offer in picker.all_offers(buyer):
        replaced = rng.sample(buyer.bought, rng.randint(0, min(2, len(buyer.bought))))
        trial = try_purchase(sheet, buyer, offer, replaced)
        assert trial.breaks == worsened(sheet, evaluate(sheet.catalogue, trial.after.document)), offer.key


@given(sheets(), st.randoms(use_true_random=False))
@settings(max_examples=examples(120))
def test_a_second_copy_that_is_not_offered_would_be_of_no_use(sheet, rng):
    buyer = rng.choice(sheet.models)
    for row in picker.rows_for(sheet, buyer, [piece.offer for piece in buyer.bought]):
        if not row.buy:
            bought = pressed(sheet, f"buy {buyer.id} {row.key}")
            misfits = [problem for problem in worsened(sheet, bought) if problem.code not in SUPPLY_PROBLEMS]
            is_barred = any(problem.subject == row.key for problem in sheet.problems)
            assert misfits or is_barred or any(note.code == "duplicate" for note in bought.notes), row
