"""One change to every warband that is for an event, saved all together or not at all.

On SQLite the event's lock holds up every writer, so the change is worked out before that is taken.
"""

from collections.abc import Callable, Iterable
from dataclasses import dataclass

from django.db.models import Q, QuerySet

from armoury.registry import PackRegistry
from warbands.document import Event
from warbands.edits import Change
from warbands.models import Warband
from warbands.revisions import PreparedEdit, as_amendment, prepare_edit, save_prepared, sheet_of
from warbands.rules import Sheet

# Given a warband and its sheet: the change to make, and what to tell its player, if anything.
Rewrite = Callable[[Warband, Sheet], tuple[Change, str]]


@dataclass(frozen=True)
class _Plan:
    head_id: int | None
    edit: PreparedEdit | None
    notice: str


class Rewriting:
    """Make it before taking the event's lock, and `save` it under that lock.

    `seated` are any warbands that must be included even if they carry no copy of the event's rules.
    """

    def __init__(
        self, event: Event, registry: PackRegistry, rewrite: Rewrite, seated: Iterable[Warband] = ()
    ) -> None:
        self.event, self.registry, self.rewrite = event, registry, rewrite
        self.seated = [each.pk for each in seated]
        self.plans = {each.pk: self._plan(each) for each in self._warbands().select_related("head")}

    def _warbands(self) -> QuerySet[Warband]:
        assert self.event.slug
        return Warband.objects.filter(Q(event_slug=self.event.slug) | Q(pk__in=self.seated)).order_by("pk")

    def _plan(self, warband: Warband) -> _Plan:
        sheet = sheet_of(warband.latest, self.registry)
        change, notice = self.rewrite(warband, sheet)
        edit = prepare_edit(warband, sheet, as_amendment(change, self.event.kind or "event"), self.registry)
        return _Plan(warband.head_id, edit, notice)

    def save(self) -> None:
        """Only a warband that has been edited or has entered meanwhile is worked out now."""
        for warband in self._warbands():
            plan = self.plans.get(warband.pk)
            if plan is None or plan.head_id != warband.head_id:
                plan = self._plan(warband)
            while plan.edit and not save_prepared(warband, plan.edit):
                plan = self._plan(warband)
            if plan.notice:
                warband.notifications.create(text=plan.notice)
