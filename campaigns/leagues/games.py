"""Finding a seat's games, and the one that a report is about. Nothing here changes a row."""

from collections.abc import Iterable

from django.db.models import Prefetch

from campaigns.models import Game, League, Seat, Side
from warbands.document import Campaign, Opponent, Result

# The answer that a report is about none of the games on the board.
REMATCH = "rematch"


class MayBeRematchError(Exception):
    """A report could be one of these games or another, and only its sender knows which."""

    def __init__(self, sides: list[Side]) -> None:
        self.sides = sides


def played_keys(campaign: Campaign | None) -> set[str | None]:
    """The league games whose steps a warband has finished."""
    return {game.reference for game in campaign.games} if campaign else set()


def begun_key(campaign: Campaign | None) -> str | None:
    """The league game whose steps are under way."""
    result = campaign.unfinished.result if campaign and campaign.unfinished else None
    return result.reference if result else None


def sides_of(seat: Seat) -> list[Side]:
    """Oldest first."""
    everyone = Prefetch("game__sides", Side.objects.select_related("seat"))
    return list(seat.sides.select_related("game").prefetch_related(everyone).order_by("game"))


def begun_side(seat: Seat, campaign: Campaign) -> Side | None:
    return next((side for side in sides_of(seat) if side.game.key == begun_key(campaign)), None)


def owed_sides(seat: Seat, campaign: Campaign | None) -> list[Side]:
    """The seat's games for which its warband has not finished the steps, oldest first."""
    played = played_keys(campaign)
    return [side for side in sides_of(seat) if not side.game.is_void and side.game.key not in played]


def other_confirmations(side: Side) -> set[str]:
    """What the other seats say of a side's game."""
    return {other.confirmation for other in side.game.sides.all() if other.seat_id and other.pk != side.pk}


def is_unanswered(side: Side) -> bool:
    """Whether this side reported the game, and nobody has yet confirmed or disputed it."""
    return side.confirmation == Side.Confirmation.REPORTED and other_confirmations(side) <= {
        Side.Confirmation.AWAITED
    }


def may_withdraw(side: Side, campaign: Campaign | None) -> bool:
    return is_unanswered(side) and side.game.key not in {*played_keys(campaign), begun_key(campaign)}


def seats_among(opponents: Iterable[Opponent]) -> set[str]:
    return {each.seat for each in opponents if each.seat}


def _is_against(side: Side, result: Result) -> bool:
    # No two players need spell an outsider's name alike.
    if seats := seats_among(result.opponents):
        return seats == seats_among(side.opponents)
    return set(side.opponents) == set(result.opponents)


def _differ(scenario: str, other: str) -> bool:
    return bool(scenario and other and scenario != other)


def side_meant(seat: Seat, campaign: Campaign, result: Result) -> Side | None:
    """The game that a report is about, or None for a new one. Raises MayBeRematchError if that is unclear."""
    begun = begun_side(seat, campaign)
    if begun and seats_among(begun.opponents) == seats_among(result.opponents):
        return begun
    owed = [side for side in owed_sides(seat, campaign) if _is_against(side, result)]
    if not owed and begun and is_unanswered(begun):
        # With rolls already made, another opponent may well mean another game.
        if campaign.unfinished and campaign.unfinished.answers:
            raise MayBeRematchError([begun])
        return begun
    if not owed:
        return None
    alike = [side for side in owed if not _differ(side.game.scenario, result.scenario)]
    if agreeing := [side for side in alike if side.outcome == result.outcome]:
        return max(agreeing, key=lambda side: side.game.scenario == result.scenario)
    if len(alike) == len(owed) == 1:
        return alike[0]
    raise MayBeRematchError(owed)


def twins_of(league: League, parties: Iterable[Opponent], scenario: str) -> list[Game]:
    """The games on the board that an organiser's report might repeat.

    With no scenario to go by, the form's own list of unconfirmed games is the warning.
    """
    keys, found = seats_among(parties), {}
    for seat in league.seats.filter(key__in=keys).select_related("warband__head"):
        for side in owed_sides(seat, seat.warband.latest.document.campaign):
            is_open = bool(scenario) and side.confirmation != Side.Confirmation.CONFIRMED
            has_same_seats = keys == {seat.key, *seats_among(side.opponents)}
            if has_same_seats and (is_open or _differ(side.game.scenario, scenario)):
                found[side.game_id] = side.game
    return list(found.values())
