"""Setting how a campaign ends, outside a league."""

from dataclasses import replace

from campaigns.adjustments import adjusted
from warbands.document import Ending
from warbands.edits import Change, EditError
from warbands.quartermaster.ledger_editor import LedgerEditor
from warbands.rules import Sheet
from warbands.rules.ending import ending_text


def begun_with(start: Change, sheet: Sheet, ending: Ending | None) -> Change:
    """`start` takes `sheet` into a campaign. If that has begun meanwhile, it keeps the ending that it has."""
    campaign = start.document.campaign
    if ending is None or campaign is None or sheet.document.campaign:
        return start
    campaign = campaign.model_copy(update={"ending": ending})
    return replace(start, document=start.document.model_copy(update={"campaign": campaign}))


def set_ending(sheet: Sheet, ending: Ending | None, reason: str, *, was_rolled: bool = False) -> Change:
    editor, words = LedgerEditor(sheet), sheet.catalogue.edition.ruleset.words
    if ending == editor.campaign.ending:
        raise EditError("Nothing was changed.")
    editor.update_campaign(ending=ending)
    if ending is None:
        return adjusted(editor, "Left the campaign’s end undecided", reason)
    remarks = [
        ending_text(ending, words),
        "rolled by Firestep" * was_rolled,
        "parallel play" * ending.is_averaged,
        "eliminated" * ending.is_eliminated,
    ]
    return adjusted(editor, f"Set the campaign’s end ({'; '.join(filter(None, remarks))})", reason)
