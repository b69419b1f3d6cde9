"""An organiser's changes to the field, and a player taking their place by a link."""

from tournaments.board import Board
from tournaments.models import Match, Participant
from tournaments.running.scores import set_forfeit
from warbands.edits import EditError
from warbands.models import Player, new_token


def rename(board: Board, participant: Participant, name: str, seen: str) -> None:
    if participant.name == name:
        return
    if participant.name != seen:
        raise EditError(f"{seen} was renamed {participant} while this page was open.")
    if any(each != participant and each.name.casefold() == name.casefold() for each in board.participants):
        raise EditError(f"There is already a player named {name}.")
    participant.name = name
    participant.save(update_fields=["name"])
    board.tournament.log.create(text=f"Renamed “{seen}” to “{name}”")


def drop(board: Board, participant: Participant) -> str:
    """Their results stay. A game that they have yet to score is forfeited. Returns what was done."""
    match, text = _current_game(board, participant), f"Dropped “{participant}”"
    if not participant.is_dropped:
        if match and not match.scores:
            set_forfeit(match, participant, forfeits=True)
            text += f", who forfeits at table {match.table}"
        _set_dropped(board, participant, text, is_dropped=True)
    return text


def bring_back(board: Board, participant: Participant, *, reopens: bool) -> str:
    """With `reopens` it is the reverse of `drop`: a forfeit in the latest round is undone.

    Without, the forfeit stands, as for a player who did miss that game. Returns what was done.
    """
    match, text = latest_forfeit(board, participant), f"Brought back “{participant}”"
    if participant.is_dropped:
        if match and reopens:
            set_forfeit(match, participant, forfeits=False)
            text += f", who no longer forfeits {f'at table {match.table}' if match.second else 'the bye'}"
        _set_dropped(board, participant, text, is_dropped=False)
    return text


def latest_forfeit(board: Board, participant: Participant) -> Match | None:
    match = board.latest and board.latest.match_of(participant)
    return match if match and participant in match.forfeiters else None


def _current_game(board: Board, participant: Participant) -> Match | None:
    match = board.latest and board.latest.match_of(participant)
    return match if match and match.second else None


def _set_dropped(board: Board, participant: Participant, text: str, *, is_dropped: bool) -> None:
    participant.is_dropped = is_dropped
    participant.save(update_fields=["is_dropped"])
    board.tournament.log.create(text=text)


def remove(board: Board, participant: Participant) -> None:
    """For an entry that was a mistake. It takes two steps, since a list goes with it."""
    if participant in board.paired:
        raise EditError(f"{participant} has been paired, so they can be dropped but not removed.")
    if not participant.is_dropped:
        raise EditError(f"Drop {participant} before you remove them.")
    board.tournament.log.create(text=f"Removed “{participant}”")
    participant.delete()


def offer_place(board: Board, participant: Participant) -> None:
    """A link that has not been used stays as it is, since it may have been sent."""
    if board.tournament.participants.filter(pk=participant.pk, claim_token="").update(
        claim_token=new_token()
    ):
        board.tournament.log.create(text=f"Made a link to the place of “{participant}”")


def withdraw_offer(board: Board, participant: Participant) -> None:
    board.tournament.participants.filter(pk=participant.pk).update(claim_token="")


def take_place(participant: Participant, player: Player) -> None:
    """Whichever browser had the place loses it."""
    others = participant.tournament.participants.filter(player=player).exclude(pk=participant.pk)
    if held := others.values_list("name", flat=True).first():
        raise EditError(f"This browser already plays as {held}. Open the link on {participant}’s own device.")
    participant.player, participant.claim_token = player, ""
    participant.save(update_fields=["player", "claim_token"])
