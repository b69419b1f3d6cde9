"""Events that arrived after a game was reported, and how they can join the report."""

from dataclasses import dataclass

from armoury.installed import current_registry
from armoury.schema.campaign import Outcome
from battles.advice.score import likely_outcome
from battles.game import Game
from battles.models import Battle
from battles.recording import game_of
from battles.reporting import events_of
from battles.results import Status
from campaigns.leagues.locks import locked_warband
from warbands.document import DoneDeed, Events
from warbands.revisions import sheet_of

# A list of Events, with the id of a model or copy in it or the name of a deed.
Fact = tuple[str, int | str]
_LISTS = ("out_of_action", "used_up")


@dataclass(frozen=True)
class LateChange:
    fact: Fact
    # What the list should now hold for that id or name.
    entries: tuple[int | DoneDeed, ...]
    text: str
    # The player has given this fact another value in the steps, and that stands.
    is_overruled: bool


def _subject(entry: int | DoneDeed) -> int | str:
    return entry.name if isinstance(entry, DoneDeed) else entry


def _facts(events: Events) -> dict[Fact, tuple[int | DoneDeed, ...]]:
    facts: dict[Fact, tuple[int | DoneDeed, ...]] = {}
    for field in (*_LISTS, "deeds"):
        for entry in getattr(events, field):
            facts[field, _subject(entry)] = (*facts.get((field, _subject(entry)), ()), entry)
    return facts


def changes_since_report(status: Status, game: Game, count: int) -> list[LateChange]:
    """How the casualties, deeds and used kit of `game`, which has `count` events, have moved on."""
    battle, campaign, rules = status.battle, status.campaign, game.sheet.catalogue.edition.campaign
    if not (status.report and campaign and rules) or count <= battle.reported_events:
        return []
    # Once the steps are done, the roster no longer has the dead or what was used up.
    sheet = game.sheet if status.is_confirmed else sheet_of(battle.warband.latest, current_registry())
    then, now = (
        _facts(events_of(each, status.report.outcome, rules, sheet))
        for each in (game_of(battle, until=battle.reported_events)[0], game)
    )
    in_steps = None if status.is_confirmed or not campaign.unfinished else campaign.unfinished.events
    reported = _facts(in_steps) if in_steps else then
    return [
        LateChange(fact, entries, _text(game, fact, entries), reported.get(fact) != then.get(fact))
        for fact in then | now
        if (entries := now.get(fact, ())) not in (then.get(fact, ()), reported.get(fact, ()))
    ]


def outcome_since_report(status: Status, game: Game) -> Outcome | None:
    """The result that the score points to, if later events have moved it away from the report's."""
    if status.report is None:
        return None
    then = likely_outcome(game_of(status.battle, until=status.battle.reported_events)[0])
    now = likely_outcome(game)
    return None if now in (then, status.outcome) else now


def with_changes(events: Events, changes: list[LateChange]) -> Events:
    for change in changes:
        if not change.is_overruled:
            field, subject = change.fact
            kept = [entry for entry in getattr(events, field) if _subject(entry) != subject]
            events = events.model_copy(update={field: (*kept, *change.entries)})
    return events


def _text(game: Game, fact: Fact, entries: tuple[int | DoneDeed, ...]) -> str:
    (field, subject), units, negation = fact, game.sides[0].units, "" if entries else "not "
    names: dict[int | str | None, str] = {unit.id: unit.name for unit in units}
    if field == "out_of_action":
        return f"{names[subject]} was {negation}taken Out of Action."
    if field == "used_up":
        kit = [(unit, piece) for unit in units for copy, piece in unit.consumables if copy == subject]
        return f"{kit[0][0].name} {'used' if entries else 'did not use'} {kit[0][1].name}."
    doers = [names.get(each.model, "the warband") for each in entries if isinstance(each, DoneDeed)]
    return f"{subject} was done by {' and '.join(doers)}." if doers else f"{subject} was not done."


def _notice(battle: Battle) -> str:
    return (
        f"The tracked game against {battle.setup.opponent} has taps that are not in its report. "
        "To see them, open it under Play."
    )


def notify_of_late_events(battle: Battle) -> None:
    """The device that sent them may not be the one on which the steps are being done."""
    with locked_warband(battle.warband):
        if not battle.warband.notifications.filter(text=_notice(battle)).exists():
            battle.warband.notifications.create(text=_notice(battle))


def mark_reported(battle: Battle, count: int) -> None:
    """The first `count` events are in the report, or were left out of it on purpose."""
    Battle.objects.filter(pk=battle.pk).update(reported_events=count)
    if count >= battle.events.count():
        battle.warband.notifications.filter(text=_notice(battle)).delete()
