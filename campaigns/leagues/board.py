"""The board: standings, who is ready, and the next game's scenario."""

from dataclasses import dataclass
from functools import partial

from armoury.campaign_rules import CampaignRules
from armoury.installed import current_registry
from campaigns.dice import roll_dice
from campaigns.leagues.membership import seats_in_play
from campaigns.leagues.warband_results import with_results
from campaigns.models import League, Seat, Side
from warbands.careers import open_step_of
from warbands.document import MAX_NAME, Campaign, Opponent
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
    rank: int = 0
    force: str = ""
    is_legal: bool = False
    state: str = ""

    @property
    def points(self) -> int:
        return self.tally.points

    @property
    def played(self) -> int:
        return self.tally.played

    @property
    def record(self) -> str:
        return self.tally.record

    @property
    def is_playing(self) -> bool:
        return self.seat.status == Seat.Status.PLAYING and not self.seat.warband.deleted_at


def _row(seat: Seat, sheet: Sheet, length: int, present: set[int]) -> Row:
    """`present` are the ids of the seats in play. Nobody waits for another to confirm."""
    stored, sides = sheet.document.campaign, list(seat.sides.all())
    # The service no longer writes to a warband that has left, though its games can still be corrected.
    campaign = with_results(stored or Campaign(), sides, length)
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
    registry = current_registry()
    present = set(seats_in_play(league).values_list("pk", flat=True))
    rows = [
        _row(seat, sheet_of(seat.left_as or seat.warband.latest, registry), league.length, present)
        for seat in seats
    ]
    rows.sort(key=lambda row: (not row.is_playing, -row.points))
    playing = [row for row in rows if row.is_playing]
    for row in playing:
        row.rank = 1 + sum(other.points > row.points for other in playing)
        row.is_legal, row.force = _force(row.sheet, league)
        row.state = _state(row, league, min(other.played for other in playing))
    return rows


def _force(sheet: Sheet, league: League) -> tuple[bool, str]:
    if sheet.catalogue.edition.path != league.edition:
        return False, "On other rules"
    if sheet.document.campaign is None:
        return False, "Not in a campaign"
    if needs_a_look(sheet):
        return False, "Force needs a look"
    return sheet.legal, "Force legal" if sheet.legal else f"Force has {verdict(sheet)}"


def _state(row: Row, league: League, fewest: int) -> str:
    if row.owes_steps:
        return "Owes post-game steps"
    if row.played >= league.length:
        return "Finished"
    if step := open_step_of(row.sheet):
        return step.doing
    if row.played == league.length - 1 > fewest:
        return "Waits for the others before the final game"
    return f"Ready for game {row.played + 1}"


def winners(rows: list[Row], league: League) -> list[Row]:
    """Nobody, until everyone has played every game and every result stands."""
    playing = [row for row in rows if row.is_playing]
    is_over = all(
        row.played >= league.length and not row.owes_steps and not row.is_provisional for row in playing
    )
    return [row for row in playing if is_over and row.rank == 1]


def rolled_scenario(rules: CampaignRules, game: int, length: int, owner: str, chooser: str) -> str:
    """The roll for a game's scenario, in words. The same `owner` always gets the same roll for a game."""
    return rules.roll_scenario(game, length, partial(roll_dice, owner, f"scenario {game}"), chooser)


def scenario_for(league: League, rules: CampaignRules, first: Row, second: Row) -> str:
    fewer, more = sorted((first, second), key=lambda row: (row.played, row.seat.pk))
    chooser = fewer.seat.player_name if fewer.played < more.played else "the winner of a roll-off"
    owner = f"{fewer.seat.key} {fewer.played} {more.seat.key}"
    rolled = rolled_scenario(rules, more.played + 1, league.length, owner, chooser)
    return f"{fewer.seat.player_name} and {more.seat.player_name}. {rolled}"


def opponents_in(league: League, besides: Seat | None = None) -> dict[str, Opponent]:
    """The warbands that can be played, by the words that offer them."""
    seats = seats_in_play(league).select_related("warband__head").order_by("pk")
    found: dict[str, Opponent] = {}
    for seat in seats.exclude(pk=besides.pk if besides else 0):
        name = sheet_of(seat.warband.latest, current_registry()).name[:MAX_NAME]
        label = f"{seat.player_name}: {name}"
        found[f"{label} ({len(found) + 1})" if label in found else label] = Opponent(name=name, seat=seat.key)
    return found
