"""Taking a warband into a campaign."""

from typing import Literal

from armoury.names import joined
from armoury.schema.base import Cost
from warbands.document import Campaign, Document, SystemState
from warbands.edits import Change, EditError
from warbands.edits.titles import title_of
from warbands.quartermaster.ledger_editor import LedgerEditor, with_receipts
from warbands.quartermaster.settling import settle
from warbands.rules import Sheet, costs, evaluate
from warbands.rules.ending import usual_ending

Way = Literal["new", "latecomer", "under way"]


def begin_campaign(
    sheet: Sheet,
    state: SystemState,
    way: Way = "new",
    played: int = 0,
    strongbox: Cost | None = None,
    *,
    funds: Cost | None = None,
    summary: str = "Began a campaign",
) -> Change:
    """`played` is the games of a campaign under way, or for a latecomer the most that anyone has played.

    One under way has its `strongbox`. Any other pays for its models out of `funds`, or else its budget.
    """
    document = sheet.document
    if document.campaign:
        return Change(document, "")
    if (rules := sheet.catalogue.edition.campaign) is None:
        raise EditError(f"{sheet.catalogue.edition.name} has no campaign rules.")
    campaign = Campaign(
        state=state.model_dump(),
        game=1 if way == "new" else played + 1,
        ending=usual_ending(rules.figures.ending),
    )
    update = {"campaign": campaign, "budget": {}, "models": tuple(model.model for model in sheet.models)}
    begun = evaluate(sheet.catalogue, document.model_copy(update=update))
    # Until its first game, a new warband can still be rebuilt at full price.
    editor = LedgerEditor(begun, with_receipts(begun, refundable=way != "under way"))
    if way == "under way":
        editor.post(f"Brought forward after {played} {sheet.words.game}s", strongbox or {}, kind="adjustment")
    else:
        funds = funds or (document.budget if way == "new" else _latecomers_funds(sheet, begun))
        editor.post(
            "Starting funds" if way == "new" else f"A latecomer’s funds for game {campaign.game}", funds
        )
        editor.post(
            f"Recruited the {sheet.words.warband}",
            costs.negated(
                costs.total([*(m.purchase_cost for m in begun.models), *(s.cost for s in begun.arsenal)])
            ),
        )
    if not sheet.bench:
        return Change(editor.document, summary, is_settled=True)
    summary += f"; hired {joined(map(title_of, sheet.bench_stacks))} from the bench"
    return settle(editor.sheet, Change(_with_bench(sheet, editor.document), summary, is_noteworthy=True))


def _latecomers_funds(sheet: Sheet, begun: Sheet) -> Cost:
    """The starting size, or as much as the Force may cost by now."""
    event = sheet.document.event
    size = sheet.catalogue.edition.ruleset.budget | (event.rules.budget if event else {})
    return sheet.catalogue.budget_for(size) | begun.budget


def _with_bench(before: Sheet, begun: Document) -> Document:
    """A campaign owns all its models, so the benched join it as recruits that sit out the next game."""
    models = {model.id: model for model in begun.models}
    for each in before.bench:
        career = each.career.model_copy(update={"benched": True})
        models[each.id] = each.model.model_copy(update={"benched": None, "career": career})
    return begun.model_copy(update={"models": tuple(models[model.id] for model in before.document.models)})
