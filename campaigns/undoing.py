"""Finding, in a warband's history, the steps that its campaign pages offer to undo."""

from warbands.document import Campaign, Unfinished
from warbands.models import Revision, Warband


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
    """The step that dropped the answers for the next game, unless others have been given since."""
    revision = _last_work_on_steps(warband)
    return revision if revision and revision.is_step and revision.kind == Revision.Kind.ANSWER else None


def undone_answers(warband: Warband) -> Unfinished | None:
    """The answers of a game that has been undone, with which its steps can be opened again."""
    revision = _last_work_on_steps(warband)
    if not (revision and revision.kind == Revision.Kind.CONFIRMATION and revision.undone_by):
        return None
    before = _campaign_at(warband, revision.base)
    return before.unfinished if before and before.unfinished and before.unfinished.result else None


def _last_work_on_steps(warband: Warband) -> Revision | None:
    """The latest answer or confirmation, if it was for the next game and no steps are under way."""
    campaign = warband.latest.document.campaign
    if campaign is None or campaign.unfinished:
        return None
    kinds = (Revision.Kind.ANSWER, Revision.Kind.CONFIRMATION)
    revision = warband.revisions.filter(kind__in=kinds).order_by("number").last()
    before = _campaign_at(warband, revision.base) if revision else None
    return revision if before and before.unfinished and before.game == campaign.game else None


def _campaign_at(warband: Warband, number: int) -> Campaign | None:
    revision = warband.revisions.filter(number=number).first()
    return revision.document.campaign if revision else None
