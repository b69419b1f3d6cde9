"""Pairing a round, changing who plays whom, and taking a round back."""

import random

from armoury.installed import current_registry
from events.pairing import Pairing, pair
from tournaments.board import Board, RoundSheet
from tournaments.models import Match, Participant, Round
from tournaments.standings import MAX_ROUNDS
from warbands.edits import EditError

_MOST_TABLES_NAMED = 8


def obstacle_to_pairing(board: Board) -> str:
    """Why there can be no next round yet, or nothing if there can."""
    for sheet in board.rounds:
        if waiting := [str(match.table) for match in sheet.unsettled]:
            if len(waiting) > _MOST_TABLES_NAMED:
                tables = f"{len(waiting)} tables"
            else:
                tables = f"table{'s' if len(waiting) > 1 else ''} {', '.join(waiting)}"
            return f"{sheet.round} has no confirmed score from {tables}."
    if sum(not each.is_dropped for each in board.participants) < 2:
        return "A round needs at least two players."
    if len(board.rounds) >= MAX_ROUNDS:
        return f"A tournament can have {MAX_ROUNDS} rounds at most."
    return ""


def draw(board: Board) -> Pairing:
    """This is slow in a large field, so it is done before the lock is taken."""
    if obstacle := obstacle_to_pairing(board):
        raise EditError(obstacle)
    return pair(board.contenders)


def add_round(board: Board, drawn_from: Board, pairing: Pairing, scenario: str) -> Round:
    if obstacle := obstacle_to_pairing(board):
        raise EditError(obstacle)
    if (board.seed, board.contenders) != (drawn_from.seed, drawn_from.contenders):
        raise EditError("A player or a score changed while the round was being paired. Pair it again.")
    added = board.tournament.rounds.create(number=len(board.rounds) + 1, scenario=scenario)
    players, past = board.by_key, {each.key: each for each in board.contenders}
    matches = [
        Match(
            round=added,
            table=table,
            first=players[first],
            second=players[second],
            is_unavoidable=second in past[first].meetings,
        )
        for table, (first, second) in enumerate(pairing.tables, start=1)
    ]
    if bye := pairing.bye:
        matches.append(Match(round=added, first=players[bye], is_unavoidable=bool(past[bye].byes)))
    Match.objects.bulk_create(matches)
    board.tournament.log.create(text=f"Paired round {added.number}{': ' if scenario else ''}{scenario}")
    return added


def scenario_names(board: Board) -> list[str]:
    edition = current_registry().settled_edition(board.tournament.rules.edition)
    return [each.name for each in edition.scenarios.values()]


def roll_scenario(board: Board, number: int) -> str:
    """One that no earlier round has used, while any is left. A round always rolls the same."""
    used = {sheet.round.scenario for sheet in board.rounds if sheet.round.number < number}
    if not (names := scenario_names(board)):
        raise EditError("These rules have no scenarios to roll from. Type one.")
    dice = random.Random(f"{board.tournament.slug}/{number}/scenario")
    return dice.choice([name for name in names if name not in used] or names)


def set_scenario(played: Round, scenario: str, seen: str) -> None:
    if played.scenario == scenario:
        return
    if played.scenario != seen:
        now = f"“{played.scenario}”" if played.scenario else "none"
        raise EditError(f"The scenario was changed to {now} while this page was open. Choose again.")
    played.scenario = scenario
    played.save(update_fields=["scenario"])
    played.tournament.log.create(text=f"{played}: the scenario is now {scenario or 'not given'}")


def swap(sheet: RoundSheet, one: Participant, other: Participant, seen: str) -> None:
    """Each takes the other's place. If one of them is not in the round, the other leaves it."""
    matches = [match for match in sheet.matches if one in match.players or other in match.players]
    if seen != sheet.seating:
        raise EditError("The pairings have changed since that page was opened. Check them before you swap.")
    if one == other or sheet.match_of(one) == sheet.match_of(other):
        raise EditError("Choose two players from different tables.")
    if scored := next((match for match in matches if match.scores), None):
        raise EditError(f"Table {scored.table} has a score. Clear it before you swap its players.")
    for player in (one, other):
        if not sheet.match_of(player):
            _require_playing(player)
    forfeiters = [player for match in matches for player in match.forfeiters]
    replacements = {one: other, other: one}
    for match in matches:
        match.first = replacements.get(match.first, match.first)
        match.second = match.second and replacements.get(match.second, match.second)
        match.first_forfeits, match.second_forfeits = match.first in forfeiters, match.second in forfeiters
        match.is_unavoidable = False
        match.save()
    sheet.round.tournament.log.create(text=f"{sheet.round}: swapped “{one}” and “{other}”")


def seat(board: Board, sheet: RoundSheet, latecomer: Participant) -> None:
    """Against whoever has the bye. If nobody has, the latecomer gets it."""
    if sheet.match_of(latecomer):
        return
    _require_latest(board, sheet)
    _require_playing(latecomer)
    if match := _open_bye(sheet):
        match.table = max((each.table or 0 for each in sheet.matches), default=0) + 1
        match.second, match.is_unavoidable = latecomer, False
        match.save()
    else:
        match = sheet.round.matches.create(first=latecomer)
    sheet.round.tournament.log.create(text=f"{sheet.round}: seated a latecomer, so {match}")


def unseat(board: Board, sheet: RoundSheet, player: Participant, seen: str) -> None:
    """The reverse of `seat`. Their opponent plays whoever has the bye, or else gets it."""
    if not (match := sheet.match_of(player)):
        return
    _require_latest(board, sheet)
    if seen != sheet.seating:
        raise EditError("The pairings have changed since that page was opened. Check them, and try again.")
    if match.scores:
        raise EditError(f"Table {match.table} has a score. Clear it before you take a player out.")
    if len(sheet.by_name) <= 2:
        raise EditError("A round needs at least two players. Take it back instead.")
    text = f"{sheet.round}: took out “{player}”"
    if opponent := next((each for each in match.players if each != player), None):
        match.first_forfeits, match.second_forfeits = opponent in match.forfeiters, False
        match.first, match.is_unavoidable = opponent, False
        if not match.first_forfeits and (bye := _open_bye(sheet)):
            match.second = bye.first
            bye.delete()
        else:
            match.second = match.table = None
        match.save()
        text += f", so {match}"
    else:
        match.delete()
    sheet.round.tournament.log.create(text=text)


def _open_bye(sheet: RoundSheet) -> Match | None:
    """One whose player is there to be given a game."""
    byes = (match for match in sheet.matches if not match.second)
    return next((match for match in byes if not (match.first.is_dropped or match.first_forfeits)), None)


def _require_latest(board: Board, sheet: RoundSheet) -> None:
    if sheet is not board.latest:
        raise EditError(f"{sheet.round} is no longer the latest round, so nothing was changed.")


def _require_playing(player: Participant) -> None:
    if player.is_dropped:
        raise EditError(f"{player} has been dropped. Bring them back first, under Players.")


def take_back(board: Board, sheet: RoundSheet, seen: str) -> None:
    """The log keeps its scores, so that they can be entered again."""
    if sheet is not board.latest:
        raise EditError("Only the latest round can be taken back.")
    if seen != sheet.version:
        raise EditError("A result has changed since that page was opened. Read the list again.")
    results = "; ".join(f"table {match.table}, {match}" for match in sheet.with_results)
    board.tournament.log.create(
        text=f"Took back round {sheet.round.number}. Its results: {results or 'none'}"
    )
    sheet.round.delete()
