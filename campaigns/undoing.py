"""Finding, in a warband's history, the steps that its campaign pages offer to undo."""

from warbands.document import Campaign
from warbands.models import Revision, Warband
from warbands.undoing import next_undo


def confirmation_of_last_game(warband: Warband) -> Revision | None:
    """None for a game from before the warband was copied, imported or given a reissued seat."""
    campaign = warband.latest.document.campaign
    if campaign is None or campaign.unfinished or not campaign.games:
        return None
    for revision in (
        warband.revisions.steps().filter(kind=Revision.Kind.CONFIRMATION).order_by("-number").iterator()
    ):
        before, after = _campaign_at(warband, revision.base), revision.document.campaign
        if before and after and len(before.games) < len(after.games) == len(campaign.games):
            return revision
    return None


def cancellation_of_steps(warband: Warband) -> Revision | None:
    """The latest step, if all that it did was to drop the answers given after a game."""
    campaign, step = warband.latest.document.campaign, next_undo(warband)
    is_cancellation = campaign and not campaign.unfinished and step and step.kind == Revision.Kind.ANSWER
    return step if is_cancellation else None


def _campaign_at(warband: Warband, number: int) -> Campaign | None:
    revision = warband.revisions.filter(number=number).first()
    return revision.document.campaign if revision else None
