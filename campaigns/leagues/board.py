"""The board: standings, who is ready, and the next game's scenario."""

from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import partial

from armoury.campaign_rules import CampaignRules, RollDice
from armoury.installed import current_registry
from armoury.schema.campaign import EndingRules
from campaigns.dice import roll_dice
from campaigns.leagues.membership import seats_in_play
from campaigns.leagues.settings import ending_rules_of, is_on_rules_of
from campaigns.leagues.standings import eliminations, is_over
from campaigns.leagues.warband_results import with_results
from campaigns.models import League, Seat, Side
from warbands.careers import open_step_of
from warbands.document import MAX_NAME, Campaign, Ending, Opponent
from warbands.revisions import sheet_of
from warbands.rules import Sheet
from warbands.rules.tally import Tally, tally_of
from warbands.rules.unread import needs_a_look
from warbands.stat_blocks import verdict


@dataclass(eq=False)
class Row:
    seat: Seat
    sheet: Sheet
    tally: Tally
    owes_steps: bool
    # Counts a game that its other side has not yet confirmed.
    is_provisional: bool
    # The warband's copy of its results is not the league's, as version 0.1.0 could leave it.
    has_drifted: bool
    # The name of the warband that put it out of the campaign.
    eliminated_by: str = ""
    rank: int = 0
    force: str = ""
    is_legal: bool = False
    state: str = ""

    @property
    def name(self) -> str:
        return self.sheet.name

    @property
    def points(self) -> int:
        return self.tally.points

    @property
    def played(self) -> int:
        return self.tally.played

    @property
    def progress(self) -> int:
        """How many of the league's games are behind it."""
        return self.played + self.seat.missed_games

    @property
    def has_draws(self) -> bool:
        rules = self.sheet.catalogue.edition.campaign
        return rules is None or "drawn" in rules.figures.points

    @property
    def record(self) -> str:
        outcomes = [score.outcome for score in self.tally.scores]
        shown = ("won", "drawn", "lost") if self.has_draws else ("won", "lost")
        return "–".join(str(outcomes.count(outcome)) for outcome in shown)

    @property
    def merit(self) -> tuple[bool, Fraction]:
        """What it is ranked by, with the best greatest."""
        return not self.eliminated_by, self.tally.rating

    @property
    def is_playing(self) -> bool:
        return self.seat.status == Seat.Status.PLAYING and not self.seat.warband.deleted_at

    @property
    def is_contending(self) -> bool:
        return self.is_playing and not self.eliminated_by


def _row(seat: Seat, sheet: Sheet, ending: Ending, rules: EndingRules, present: set[int]) -> Row:
    """`present` are the ids of the seats in play. Nobody waits for another to confirm."""
    stored, sides = sheet.document.campaign, list(seat.sides.all())
    # The service no longer writes to a warband that has left, though its games can still be corrected.
    campaign = with_results(stored or Campaign(), sides, ending, rules)
    return Row(
        seat,
        sheet,
        tally_of(campaign),
        owes_steps=bool(campaign.owed or campaign.unfinished),
        is_provisional=any(
            other.confirmation == Side.Confirmation.DISPUTED
            or (other.confirmation == Side.Confirmation.AWAITED and other.seat_id in present)
            for side in sides
            if not side.game.is_void
            for other in side.game.sides.all()
        ),
        has_drifted=bool(stored and stored != campaign and seat.status == Seat.Status.PLAYING),
    )


def board_of(league: League) -> list[Row]:
    """Best first, and those who have left last."""
    seats = (
        league.seats.select_related("warband__head", "left_as")
        .prefetch_related("sides__game__sides__seat")
        .order_by("pk")
    )
    registry, ending, rules = current_registry(), league.ending, ending_rules_of(league)
    present = set(seats_in_play(league).values_list("pk", flat=True))
    rows = [
        _row(seat, sheet_of(seat.left_as or seat.warband.latest, registry), ending, rules, present)
        for seat in seats
    ]
    eliminated = eliminations(rows, league)
    for row in rows:
        row.eliminated_by = eliminated.get(row.seat.pk, "")
    rows.sort(key=lambda row: (row.is_playing, row.merit), reverse=True)
    has_ended = is_over(rows, league)
    playing = [row for row in rows if row.is_playing]
    for row in playing:
        row.rank = 1 + sum(other.merit > row.merit for other in playing)
        row.is_legal, row.force = _force(row.sheet, league)
        row.state = _state(
            row, ending.games, rules, min(other.played for other in playing), has_ended=has_ended
        )
    return rows


def is_eliminated(seat: Seat) -> bool:
    """It depends on the others' points, so it takes the whole board, which is read only if need be."""
    if seat.league.ending.most_points is None or not seat.sides.filter(outcome="lost").exists():
        return False
    return any(row.eliminated_by for row in board_of(seat.league) if row.seat.pk == seat.pk)


def _force(sheet: Sheet, league: League) -> tuple[bool, str]:
    if not is_on_rules_of(league, sheet.catalogue):
        return False, "On other rules"
    if sheet.document.campaign is None:
        return False, "Not in a campaign"
    force = sheet.catalogue.edition.ruleset.words.force.capitalize()
    if needs_a_look(sheet):
        return False, f"{force} needs a look"
    return sheet.legal, f"{force} legal" if sheet.legal else f"{force} has {verdict(sheet)}"


def _state(row: Row, games: int, rules: EndingRules, fewest: int, *, has_ended: bool) -> str:
    game = row.sheet.catalogue.edition.ruleset.words.game
    if row.eliminated_by:
        return f"Eliminated by {row.eliminated_by}"
    if row.owes_steps:
        return "Owes post-game steps"
    if has_ended or 0 < games <= row.progress:
        return "Finished"
    if step := open_step_of(row.sheet):
        return step.doing
    if rules.has_final_game and row.played == games - 1 > fewest:
        return f"Waits for the others before the final {game}"
    return f"Ready for {game} {row.played + 1}"


def _scenario_dice(owner: str, game: int) -> RollDice:
    return partial(roll_dice, owner, f"scenario {game}")


def rolled_scenario(rules: CampaignRules, game: int, length: int, owner: str, chooser: str) -> str:
    """The roll for a game's scenario, in words. The same `owner` always gets the same roll for a game."""
    return rules.roll_scenario(game, length, _scenario_dice(owner, game), chooser)


@dataclass(frozen=True)
class PairRoll:
    """The roll for the scenario of two warbands' next game."""

    text: str
    # One scenario, several to choose from, or none in a game that has no table.
    scenarios: Sequence[str]
    # Whoever has played fewer games.
    chooser: Seat | None


def scenario_for(league: League, rules: CampaignRules, first: Row, second: Row) -> PairRoll:
    """It is the same however often it is rolled, until one of the two has played again."""
    fewer, more = sorted((first, second), key=lambda row: (row.played, row.seat.pk))
    chooser = fewer.seat if fewer.played < more.played else None
    owner, game, length = (
        f"{fewer.seat.key} {fewer.played} {more.seat.key}",
        more.played + 1,
        league.ending.games,
    )
    told = rolled_scenario(
        rules, game, length, owner, chooser.player_name if chooser else "the winner of a roll-off"
    )
    scenarios = rules.scenarios_rolled(
        game, length, _scenario_dice(owner, game), abs(first.points - second.points)
    )
    return PairRoll(f"{fewer.seat.player_name} and {more.seat.player_name}. {told}", scenarios, chooser)


def opponents_in(league: League, besides: Seat | None = None) -> dict[str, Opponent]:
    """The warbands that can be played, by the words that offer them."""
    seats = seats_in_play(league).select_related("warband__head").order_by("pk")
    found: dict[str, Opponent] = {}
    for seat in seats.exclude(pk=besides.pk if besides else 0):
        name = sheet_of(seat.warband.latest, current_registry()).name[:MAX_NAME]
        label = f"{seat.player_name}: {name}"
        found[f"{label} ({len(found) + 1})" if label in found else label] = Opponent(name=name, seat=seat.key)
    return found
