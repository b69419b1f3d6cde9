"""Saving a builder's command, or keeping it for the player to decide on where it clashes."""

from dataclasses import dataclass
from typing import Any

from django.db import transaction
from django.http import QueryDict

from armoury.registry import PackRegistry
from warbands.builder import commands
from warbands.builder.clashes import ClashError, merged
from warbands.builder.held import with_both_texts
from warbands.edits import Change, EditError
from warbands.models import HeldChange, Revision, Warband
from warbands.origins import Origin
from warbands.revisions import save_edit, sheet_beside, sheet_of
from warbands.rules import Sheet
from warbands.text import whole_number
from warbands.unseen import Unseen


@dataclass(frozen=True)
class Outcome:
    sheet: Sheet
    change: Change | None = None
    is_held: bool = False
    # What other devices had changed, which the page now shows for the first time.
    news: tuple[Revision, ...] = ()


def submit(warband: Warband, registry: PackRegistry, posted: QueryDict, origin: Origin) -> Outcome:
    match posted.get("do", "").split():
        case ["held", key, "make" | "drop" | "both" as answer]:
            return _answer(warband, registry, whole_number(key) or 0, answer, origin)
    return _Submission(warband, registry, posted, origin).save()


@transaction.atomic
def _answer(warband: Warband, registry: PackRegistry, key: int, answer: str, origin: Origin) -> Outcome:
    """The change is checked afresh, since the page that answers may be out of date too."""
    held = warband.held_changes.select_for_update().filter(pk=key).first()
    warband.refresh_from_db(fields=["head"])
    sheet = sheet_of(warband.latest, registry)
    if held is None:
        if warband.revisions.filter(window=origin.window, fingerprint=origin.fingerprint).exists():
            return Outcome(sheet)
        raise EditError("That clash has already been answered. This is how the warband now stands.")
    held.delete()
    if answer == "drop":
        return Outcome(sheet)
    fields = QueryDict(held.command)
    return _Submission(
        warband, registry, with_both_texts(sheet, fields) if answer == "both" else fields, origin
    ).save()


@dataclass
class _Submission:
    warband: Warband
    registry: PackRegistry
    fields: QueryDict
    origin: Origin
    news: tuple[Revision, ...] = ()

    def save(self) -> Outcome:
        try:
            sheet, change = save_edit(self.warband, self.registry, self._edit, self.origin)
        except ClashError as clash:
            self._hold(clash)
            return Outcome(sheet_of(self.warband.latest, self.registry), is_held=True)
        if self.origin.typing:
            self.warband.held_changes.filter(**self._key, tap__lt=self.origin.tap).delete()
        return Outcome(sheet, change, news=self.news)

    def _edit(self, latest: Sheet) -> Change:
        warband, unseen = self.warband, Unseen.of(self.warband, self.origin)
        # The answer to the tab's last tap has shown it whatever came before that.
        shown = unseen.own[-1].number if unseen.own else 0
        self.news = tuple(each for each in unseen.others if each.number > shown and not each.part_of)
        if change := commands.on_history(warband, self.fields, latest, unseen):
            return change
        if not unseen.is_stale:
            return commands.carry_out(self.fields, latest)
        if (document := unseen.document_seen()) is None:
            raise ClashError(commands.carry_out(self.fields, latest).summary, [])
        seen = sheet_beside(warband.latest, document, self.registry)
        self.fields = commands.as_meant(self.fields, seen)
        return merged(lambda sheet: commands.carry_out(self.fields, sheet), seen, latest, unseen)

    @property
    def _key(self) -> dict[str, Any]:
        return {"window": self.origin.window, "key": self.origin.typing or self.origin.fingerprint}

    @transaction.atomic
    def _hold(self, clash: ClashError) -> None:
        fields = self.fields.copy()
        for name in ("csrfmiddlewaretoken", "typing", "tap"):
            fields.pop(name, None)
        if not self.warband.held_changes.filter(**self._key, tap__gt=self.origin.tap).exists():
            held = {"command": fields.urlencode(), "summary": clash.summary, "rivals": clash.rivals}
            HeldChange.objects.update_or_create(
                held | {"tap": self.origin.tap}, warband=self.warband, **self._key
            )
