"""Seeded random warbands, in and out of a campaign, for tests that try edits on them."""

import random
from contextlib import suppress

from campaigns import adjustments
from tests.helpers import every_catalogue
from warbands import edits
from warbands.builder.picker import all_offers
from warbands.document import Campaign
from warbands.edits import EditError
from warbands.quartermaster import edits as quartermaster
from warbands.quartermaster.ledger_editor import with_receipts
from warbands.quartermaster.settling import settle
from warbands.rules import evaluate
from warbands.starting import starter_warband

WITH_STARTERS = [each for each in every_catalogue() if each.list.name in each.edition.starters]


def after(sheet, edit, *args, **options):
    return evaluate(sheet.catalogue, settle(sheet, edit(sheet, *args, **options)).document)


def as_veterans(sheet):
    """In a campaign, with everything past its refund."""
    document = with_receipts(sheet, refundable=False).model_copy(update={"campaign": Campaign(game=3)})
    loot = {sheet.catalogue.edition.ruleset.currencies[0].key: 300}
    return after(evaluate(sheet.catalogue, document), adjustments.post_amounts, loot, 0, "Loot")


def any_edit(sheet, rng):
    """An edit and its arguments. It may well be refused, or change nothing."""
    model, other = rng.choice(sheet.models), rng.choice(sheet.models)
    offer = rng.choice([each.key for each in all_offers(model)] or [""])
    copy = rng.choice([each.id for each in model.model.kit] or [0])
    stored = rng.choice([each.id for each in sheet.document.arsenal] or [0])
    join_team = edits.join_unit if sheet.catalogue.edition.ruleset.units else edits.join_fireteam
    choices = [
        (edits.recruit, rng.choice(list(sheet.catalogue.entries))),
        *[(edit, model.id) for edit in (edits.grow, edits.grow, edits.shrink, edits.split, edits.join)],
        (edits.duplicate, model.id),
        (edits.rename_member, model.id, rng.choice(["", "Hans", "Otto"])),
        (edits.split_member, model.id),
        (edits.reorder, model.id, rng.choice([-1, 1])),
        (edits.annotate, model.id, rng.choice(["", "Limps"])),
        (join_team, model.id, rng.choice([None, 1])),
        (edits.buy, model.id, offer),
        (edits.buy, model.id, offer),
        (edits.drop, model.id, copy),
        (lambda sheet: edits.hand_over(sheet, model.id, [copy], other.id, keep=False),),
    ]
    if len(sheet.stack_of(model.id)) > 1:
        choices.append((edits.remove_member, model.id))
    if not sheet.document.campaign and len(sheet.stacks) > 3:
        anyone = rng.choice(sheet.all_models)
        choices += [(lambda sheet: edits.bench(sheet, anyone.id, benched=not anyone.is_benched),)] * 2
    if sheet.document.campaign:
        figure = next(name for name, value in sheet.system.state() if type(value) is int)
        choices += [
            (edits.drop, model.id, copy),
            (quartermaster.stock, offer),
            (quartermaster.issue, model.id, stored),
            (quartermaster.sell_carried, model.id, copy),
            (lambda sheet: quartermaster.bench(sheet, model.id, benched=not model.career.benched),),
            (adjustments.set_figures, {figure: rng.randint(0, 3)}, "House rule"),
        ]
    return rng.choice([*choices, *[(edits.remove, model.id)] * (len(sheet.models) > 3)])


def shopped(seed, *, in_campaign, steps=12):
    """A starter warband after some edits, and the generator that chose them.

    `in_campaign` is the ruleset of a warband that is in one, or else False.
    """
    rng = random.Random(seed)
    catalogue = rng.choice([c for c in WITH_STARTERS if not in_campaign or c.edition.key == in_campaign])
    sheet = evaluate(catalogue, starter_warband(catalogue, catalogue.budget))
    sheet = as_veterans(sheet) if in_campaign else sheet
    for _ in range(steps):
        with suppress(EditError):
            sheet = after(sheet, *any_edit(sheet, rng))
    return sheet, rng


def state(sheet):
    """The document, with its stacks as the models that stand together and not as numbers."""
    fields = sheet.document.model_dump(exclude={"next_id": True, "models": {"__all__": {"stack"}}})
    return fields | {"stacks": [[model.id for model in stack] for stack in sheet.stacks]}
