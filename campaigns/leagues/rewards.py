"""Making a game's reward follow its result, when that is corrected after the steps were confirmed."""

from warbands.document import Campaign, LedgerLine, Multipliers
from warbands.quartermaster.ledger_editor import today
from warbands.rules import Sheet


def with_corrected_rewards(campaign: Campaign, stored: Sheet) -> Campaign:
    """`campaign` is that of the `stored` sheet, with the league's results.

    A line is saved together with its new outcome, so Undo takes back both and neither is entered twice.
    """
    assert stored.document.campaign
    event, main = stored.document.event, stored.catalogue.edition.ruleset.currencies[0].key
    multipliers = event.rules.multipliers if event else Multipliers()
    lines = []
    for was, now in zip(stored.document.campaign.games, campaign.games, strict=True):
        paid, due = (multipliers.applied("loot", stored.system.reward(each.outcome)) for each in (was, now))
        if due != paid:
            game = f"{stored.words.game.capitalize()} {now.number}"
            text = f"{game} was {now.outcome}, which earns {due} in place of {paid}"
            lines.append(
                LedgerLine(game=campaign.game - 1, day=today(), text=text, amounts={main: due - paid})
            )
    return campaign.model_copy(update={"ledger": (*campaign.ledger, *lines)})
