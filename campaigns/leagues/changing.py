"""Changing a league's name, rules, ending and time zone. The `change_` functions need the league's lock."""

from collections.abc import Iterator

from armoury.installed import current_registry
from campaigns.leagues import ORGANISER
from campaigns.leagues.effects import waiting_steps
from campaigns.leagues.seats import told_ending
from campaigns.leagues.service import align_seats
from campaigns.leagues.settings import ending_line, ending_rules_of
from campaigns.models import League, Seat
from campaigns.sequence.edits import unfinished_of
from events.changes import EnteredList, Preview, preview, publication
from events.rewriting import Rewriting
from warbands.document import Ending, EventRules
from warbands.revisions import sheet_of
from warbands.rules import Sheet


def basis_of(league: League) -> object:
    """What a change was worked out from. If that differs once the league is locked, work it out again."""
    seats = league.seats.filter(status=Seat.Status.PLAYING).order_by("pk")
    return league.event, league.ending, league.time_zone, list(seats.values_list("warband", flat=True))


def preview_change(league: League, name: str, rules: EventRules) -> Preview:
    registry, event = current_registry(), league.event.model_copy(update={"name": name, "rules": rules})
    seats = league.seats.filter(status=Seat.Status.PLAYING).select_related("warband__head").order_by("pk")
    lists = [
        EnteredList(seat.player_name, sheet_of(seat.warband.latest, registry), seat.warband)
        for seat in (seats if event != league.event else ())
    ]

    def remarks(before: Sheet, after: Sheet) -> list[str]:
        return list(_remarks(league.rules, rules, before, after))

    return preview(league.event, event, lists, registry, remarks)


def _remarks(old: EventRules, new: EventRules, before: Sheet, after: Sheet) -> Iterator[str]:
    edition, steps = after.catalogue.edition, unfinished_of(before)
    if before.budget != after.budget:
        limits = [edition.price_text(each.budget) if each.budget else "none" for each in (before, after)]
        yield f"{after.system.budget_name}: {' → '.join(limits)}."
    if old.budget != new.budget:
        yield "It has begun its campaign, so it keeps the money that it has."
    if old.points != new.points:
        yield f"Each {edition.ruleset.words.game} already reported keeps the points that it scored."
    if old.multipliers != new.multipliers and steps and steps.result:
        yield "Its steps under way keep the loot and experience that they began with."
    yield from waiting_steps(before, after)


def rewriting_for(league: League, change: Preview) -> Rewriting | None:
    return publication(change, current_registry()) if league.event != change.event else None


def change_settings(
    league: League, change: Preview, rewriting: Rewriting | None, ending: Ending, *, was_rolled: bool = False
) -> None:
    is_new_event, is_new_ending = league.event != change.event, league.ending != ending
    is_renamed = league.name != change.event.name
    if not (is_new_event or is_new_ending):
        return
    league.name, league.rules, league.ending = change.event.name, change.event.rules, ending
    league.save(update_fields=["name", "edition", "stated_rules", "ends", "length", "began", "is_averaged"])
    if change.changes:
        text = f"Changed the rules. {'; '.join(change.changes)}"
        league.log.create(who=ORGANISER, kind="adjustment", text=text)
    if rewriting:
        rewriting.save()
    if is_new_ending or is_renamed:
        setting = f"the league to {_plays(league, was_rolled=was_rolled)}, as {league.name}"
        league.log.create(who=ORGANISER, kind="adjustment", text=f"Set {setting}")
        if is_new_ending:
            align_seats(league, league.seats.values_list("pk", flat=True), f"{ORGANISER} set {setting}.")


def change_time_zone(league: League, time_zone: str) -> None:
    """A game whose steps have begun keeps its day in the warband's chronicle."""
    if time_zone != league.time_zone:
        league.time_zone = time_zone
        league.save(update_fields=["time_zone"])
        league.log.create(who=ORGANISER, kind="adjustment", text=f"Set the time zone to {time_zone}")
        align_seats(league, league.seats.values_list("pk", flat=True), "")


def _plays(league: League, *, was_rolled: bool) -> str:
    rules = current_registry().settled_edition(league.rules.edition).name
    if ending_rules_of(league).is_stated:
        return f"{rules} ({told_ending(league, was_rolled=was_rolled)})"
    return f"{ending_line(league)} of {rules}"
