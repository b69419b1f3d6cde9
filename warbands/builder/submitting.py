"""Saving a builder's command, or holding it for the player to decide on where it clashes."""

from dataclasses import dataclass
from typing import Any

from django.db import transaction
from django.db.models import QuerySet
from django.http import QueryDict

from armoury.registry import PackRegistry
from warbands.builder.clashes import CommandClashError, merged
from warbands.builder.commands import COMMANDS, HISTORY_COMMANDS, BuilderCommand
from warbands.builder.forms import AnswerForm
from warbands.builder.held import with_both_texts
from warbands.commands import Command
from warbands.edits import Change, EditError
from warbands.models import HeldChange, Revision, Warband
from warbands.origins import Origin
from warbands.revisions import lock_warband, save_edit, sheet_beside, sheet_of
from warbands.rules import Sheet
from warbands.unseen import UnseenRevisions

_ANSWERED = "That clash has already been answered. This is how the warband now stands."


@dataclass(frozen=True)
class Outcome:
    sheet: Sheet
    change: Change | None = None
    is_held: bool = False
    # What other devices had changed, which the page now shows for the first time.
    news: tuple[Revision, ...] = ()


def submit(warband: Warband, registry: PackRegistry, posted: QueryDict, origin: Origin) -> Outcome:
    command = BuilderCommand(posted, _TABLE)
    submission = _Submission(warband, registry, command, origin)
    outcome: Outcome = command.run(submission) if command.name == "held" else submission.save()
    return outcome


@dataclass
class _Submission:
    warband: Warband
    registry: PackRegistry
    command: BuilderCommand
    origin: Origin
    # The held change that this request answers.
    answered: HeldChange | None = None
    news: tuple[Revision, ...] = ()

    def answer(self, key: int, answer: str) -> Outcome:
        """The held change is checked afresh, since the page that answers may be out of date too."""
        warband, origin = self.warband, self.origin
        self.answered = warband.held_changes.filter(pk=key).first()
        warband.refresh_from_db(fields=["head"])
        sheet = sheet_of(warband.latest, self.registry)
        if self.answered is None:
            if warband.revisions.filter(window=origin.window, fingerprint=origin.fingerprint).exists():
                return Outcome(sheet)
            raise EditError(_ANSWERED)
        if answer == "drop":
            self._delete_answered()
            return Outcome(sheet)
        self.command = BuilderCommand(QueryDict(self.answered.command))
        if answer == "both":
            self.command = with_both_texts(sheet, self.command)
        outcome = self.save()
        # It is still there if it turned out to change nothing.
        warband.held_changes.filter(pk=key).delete()
        return outcome

    def save(self) -> Outcome:
        warband, origin = self.warband, self.origin
        try:
            sheet, change = save_edit(warband, self.registry, self._edit, origin, self._delete_answered)
        except CommandClashError as clash:
            self._hold(clash)
            return Outcome(sheet_of(warband.latest, self.registry), is_held=True)
        if origin.typing:
            self._held_alike().filter(tap__lt=origin.tap).delete()
        return Outcome(sheet, change, news=self.news)

    def _edit(self, latest: Sheet) -> Change:
        unseen = UnseenRevisions.of(self.warband, self.origin)
        # The response to the tab's last command has shown it whatever came before that.
        shown = unseen.own[-1].number if unseen.own else 0
        self.news = tuple(each for each in unseen.others if each.number > shown and not each.part_of)
        if self.command.name in HISTORY_COMMANDS:
            change: Change = self.command.run(self.warband, latest, unseen)
            return change
        if not unseen.is_stale:
            return self.command.apply(latest)
        if (document := unseen.document_seen()) is None:
            raise CommandClashError(self.command.apply(latest).summary, [])
        seen = sheet_beside(self.warband.latest, document, self.registry)
        self.command = self.command.as_meant(seen)
        return merged(self.command.apply, seen, latest, unseen)

    def _delete_answered(self) -> None:
        """Of two devices that answer at once, only the one that deletes the row goes on."""
        if self.answered and not HeldChange.objects.filter(pk=self.answered.pk).delete()[0]:
            raise EditError(_ANSWERED)

    def _held_alike(self) -> QuerySet[HeldChange]:
        return self.warband.held_changes.filter(window=self.origin.window, key=self.origin.key)

    @transaction.atomic
    def _hold(self, clash: CommandClashError) -> None:
        lock_warband(self.warband)
        self._delete_answered()
        self.warband.may_have_held_changes = True
        origin, posted = self.origin, self.command.posted.copy()
        for name in ("csrfmiddlewaretoken", "typing", "tap"):
            posted.pop(name, None)
        if not self._held_alike().filter(tap__gt=origin.tap).exists():
            held = {"command": posted.urlencode(), "summary": clash.summary, "rivals": clash.rivals}
            self.warband.held_changes.update_or_create(
                defaults=held | {"tap": origin.tap}, window=origin.window, key=origin.key
            )


# A `held` command is the player's answer to a clash. It runs the command that was held.
_TABLE: dict[str, Command[Any]] = COMMANDS | {"held": Command(AnswerForm, _Submission.answer)}
