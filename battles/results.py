"""Where a tracked game's result is. One that was reported to a campaign has its result there alone."""

from dataclasses import dataclass

from django.urls import reverse

from armoury.names import joined
from battles.models import Battle
from campaigns.models import OUTCOMES
from warbands.document import Campaign, PlayedGame, Result

Report = PlayedGame | Result


@dataclass(frozen=True)
class Status:
    battle: Battle
    # The warband's, as it is now.
    campaign: Campaign | None
    # The campaign's game that this is or was to be, and what the campaign says of it.
    number: int | None
    report: Report | None = None
    # The result that has that number in its stead.
    other_report: Report | None = None
    # The league's result, if the game is still on the board though its steps were cancelled or undone.
    owed: Result | None = None

    @property
    def record(self) -> Report | None:
        return self.report or self.owed

    @property
    def outcome(self) -> str:
        """Empty for a game that is unfinished."""
        if self.record:
            return self.record.outcome
        # Version 0.1.0 left a copy of the outcome behind when a report was cancelled.
        return "" if self.battle.is_unlinked and self.can_report else self.battle.outcome

    @property
    def outcome_name(self) -> str:
        return OUTCOMES.get(self.outcome, "Unfinished")

    @property
    def opponent(self) -> str:
        return _opponent(self.record) or self.battle.setup.opponent

    @property
    def other_opponent(self) -> str:
        return _opponent(self.other_report)

    @property
    def scenario(self) -> str:
        tracked = self.battle.setup.scenario
        return self.record.scenario if self.record else tracked.name if tracked else ""

    @property
    def is_confirmed(self) -> bool:
        return isinstance(self.report, PlayedGame)

    @property
    def is_discarded(self) -> bool:
        """Undo can bring back the report of a game that was discarded after it was cancelled."""
        return self.battle.is_discarded and not self.record

    @property
    def can_report(self) -> bool:
        is_next = self.campaign is not None and self.campaign.game == self.number
        return is_next and not (self.report or self.other_report)

    @property
    def is_overtaken(self) -> bool:
        """It was to be a game of the campaign, which has gone on without it."""
        return bool(self.campaign and self.number and not (self.record or self.can_report))

    @property
    def campaign_url(self) -> str:
        is_under_way = isinstance(self.report or self.other_report, Result)
        return reverse("steps" if is_under_way else "chronicle", args=[self.battle.warband.slug])


def status_of(battle: Battle) -> Status:
    campaign, number = battle.warband.latest.document.campaign, battle.setup.game_number
    if campaign is None:
        return Status(battle, None, number)
    begun = campaign.unfinished.result if campaign.unfinished else None
    reports: list[tuple[int, Report]] = [(game.number, game) for game in campaign.games]
    if begun:
        reports.append((campaign.game, begun))
    for each, report in reports:
        if report.battle == battle.slug:
            return Status(battle, campaign, each, report)
    if owed := next((each for each in campaign.owed if each.battle == battle.slug), None):
        return Status(battle, campaign, campaign.game, other_report=begun, owed=owed)
    same = next((report for each, report in reversed(reports) if each == number), None)
    if same and battle.is_unlinked and _is_source(battle, same):
        return Status(battle, campaign, number, same)
    return Status(battle, campaign, number, other_report=same)


def _opponent(report: Report | None) -> str:
    opponents = report.opponents if report else ()
    return joined(each if isinstance(each, str) else each.name for each in opponents)


def _is_source(battle: Battle, report: Report) -> bool:
    """Whether this alone, of the games that 0.1.0 ended under its number, can have made the report."""
    if report.battle:
        return False
    unlinked = battle.warband.battles.filter(is_unlinked=True)
    rivals = [each for each in unlinked if each.setup.game_number == battle.setup.game_number]
    if len(rivals) > 1:
        rivals = [each for each in rivals if each.setup.opponent == _opponent(report)]
    return rivals == [battle]
