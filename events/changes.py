"""A change of an event's rules: what it would do to each warband, and publishing it.

Both are worked out before the event is locked. The caller shows the preview again unless it is accepted,
and saves the `publication` under the lock if the event is still as it was.
"""

import hashlib
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from typing import Any

from armoury.registry import PackRegistry
from events.rewriting import Rewriting
from warbands.comparison import Comparison, compare
from warbands.document import Event
from warbands.edits import Change, EditError
from warbands.event_facts import event_changes
from warbands.event_rules import as_near_as_possible, is_for, list_at_event, under_rules
from warbands.models import Warband
from warbands.places import last_under
from warbands.rules import Sheet

__all__ = ["EnteredList", "Preview", "preview", "publication", "under_rules"]

_MOST_TOLD = 8

# What else a change does to a warband, in sentences, given its sheets before and after.
Remarks = Callable[[Sheet, Sheet], list[str]]


@dataclass(frozen=True)
class EnteredList:
    player_name: str
    # As it is judged today.
    sheet: Sheet
    # A frozen list has none, so it is shown in the preview and never rewritten.
    warband: Warband | None = None


@dataclass(frozen=True)
class Effect:
    entered: EnteredList
    after: Sheet
    comparison: Comparison
    remarks: list[str]

    @property
    def sentences(self) -> list[str]:
        found, lines = self.comparison, list(self.remarks)
        before, after = self.entered.sheet, self.after
        if before.catalogue.edition.path != after.catalogue.edition.path:
            lines.insert(0, f"It moves to {after.catalogue.edition.name}.")
        if found.old_cost != found.new_cost:
            lines.append(f"Its cost goes from {found.old_cost} to {found.new_cost}.")
        lines += [f"New problem: {line}" for line in found.new_problems]
        return lines + [f"No longer a problem: {line}" for line in found.mended_problems]


@dataclass(frozen=True)
class Preview:
    event: Event
    # How the rules differ, one line for each.
    changes: list[str]
    effects: list[Effect]

    @property
    def fingerprint(self) -> str:
        """It differs if anything that the organiser was shown does."""
        shown = [(each.entered.player_name, each.sentences) for each in self.effects if each.sentences]
        return hashlib.sha256(repr((self.event, self.changes, shown)).encode()).hexdigest()[:16]

    def is_accepted(self, posted: Mapping[str, Any]) -> bool:
        """Whether the organiser pressed Publish under this very preview, or there is nothing to show."""
        return not (self.changes and self.effects) or posted.get("previewed") == self.fingerprint


def preview(
    old: Event,
    new: Event,
    lists: Iterable[EnteredList],
    registry: PackRegistry,
    remarks: Remarks = lambda before, after: [],
) -> Preview:
    effects = []
    for entered in lists:
        after, refusal = _after(entered.sheet, entered.warband, new, registry)
        said = [*refusal, *remarks(entered.sheet, after)]
        effects.append(Effect(entered, after, compare(entered.sheet, after), said))
    return Preview(new, event_changes(old, new, registry), effects)


def _after(
    sheet: Sheet, warband: Warband | None, event: Event, registry: PackRegistry
) -> tuple[Sheet, list[str]]:
    try:
        target = list_at_event(sheet.catalogue, event.rules, registry)
        earlier = (
            last_under(warband, target.edition) if warband and target is not sheet.catalogue.plain else None
        )
        return under_rules(sheet, event, registry, earlier), []
    except EditError as error:
        refusal = f"{error} It stays on {sheet.catalogue.edition.name}."
        return as_near_as_possible(sheet, event, registry), [refusal]


def publication(change: Preview, registry: PackRegistry) -> Rewriting:
    """It rewrites each warband's copy of the rules, and tells its player. A new name alone tells nobody.

    That includes warbands which are being built for the event, and which the organiser has not been shown.
    """
    event, summary = change.event, "; ".join(change.changes)
    shown = {each.entered.warband: each.remarks for each in change.effects if each.entered.warband}
    seated = list(shown) if event.kind == "league" else []

    def rewrite(warband: Warband, sheet: Sheet) -> tuple[Change, str]:
        # Without a seat, its player is free to have taken it out of the rules.
        if not (warband in seated or is_for(sheet.document, event)):
            return Change(sheet.document, ""), ""
        if not change.changes:
            renamed = sheet.document.model_copy(update={"event": sheet.document.event and event})
            return Change(renamed, f"Now named {event.name}"), ""
        after, refusal = _after(sheet, warband, event, registry)
        effect = Effect(EnteredList("", sheet), after, compare(sheet, after), shown.get(warband) or refusal)
        cause = f"The organiser changed the rules of {event.name}. {summary}."
        return Change(after.document, summary), " ".join([cause, *_told(effect)])

    return Rewriting(event, registry, rewrite, seated)


def _told(effect: Effect) -> list[str]:
    told = effect.sentences or ["Its cost and its problems stay as they were."]
    if (more := len(told) - _MOST_TOLD) > 0:
        told[_MOST_TOLD:] = [f"The builder and its History show {more} more."]
    return told
