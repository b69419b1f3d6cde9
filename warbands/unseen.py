"""What has happened to a warband since a page of it was rendered."""

from dataclasses import dataclass

from warbands.document import Document
from warbands.merging import merge
from warbands.models import Revision, Warband
from warbands.origins import Origin


@dataclass(frozen=True)
class UnseenRevisions:
    """The revisions that a tab had not been shown when it sent a request, oldest first."""

    warband: Warband
    seen: int
    # Made by the tab's own earlier commands, so the player knows of them.
    own: list[Revision]
    # Made in another tab, or on another device.
    others: list[Revision]
    from_league: list[Revision]

    @classmethod
    def of(cls, warband: Warband, origin: Origin) -> "UnseenRevisions":
        unseen, latest = cls(warband, origin.seen, [], [], []), warband.latest.number
        if origin.seen == latest:
            return unseen
        since = warband.revisions.filter(number__gt=origin.seen, number__lte=latest)
        for revision in since.order_by("number").defer("content"):
            if revision.kind == Revision.Kind.LEAGUE:
                unseen.from_league.append(revision)
            elif origin.window and revision.window == origin.window:
                unseen.own.append(revision)
            else:
                unseen.others.append(revision)
        return unseen

    @property
    def is_stale(self) -> bool:
        """A page can be ahead of its warband, too, once the site has been restored from a backup."""
        return bool(self.others or self.from_league) or self.seen > self.warband.latest.number

    def document_seen(self) -> Document | None:
        """The warband as the player believes it to be, unless that revision is no longer kept."""
        numbers = [self.seen, *(each.number - back for each in self.own for back in (0, 1))]
        states = {each.number: each.document for each in self.warband.revisions.filter(number__in=numbers)}
        if not states.keys() >= set(numbers):
            return None
        document = states[self.seen]
        for each in self.own:
            document = merge(states[each.number - 1], document, states[each.number])
        return document.model_copy(update={"next_id": self.warband.latest.document.next_id})
