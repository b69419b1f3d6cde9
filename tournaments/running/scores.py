"""A game's score: a player enters it, their opponent confirms or disputes it, and organisers overrule."""

from tournaments.models import Match, Participant
from warbands.edits import EditError

Scores = tuple[int, int]
_CHANGED = "The score has changed since you saw it. Read it again."


def _store(match: Match, scores: Scores | None, status: Match.Status, by: Participant | None = None) -> None:
    match.first_score, match.second_score = scores or (None, None)
    match.status, match.reported_by = status, by
    match.first_forfeits = match.second_forfeits = False
    match.save()


def _set_status(match: Match, status: Match.Status) -> None:
    match.status = status
    match.save(update_fields=["status"])


def _require_open(match: Match) -> None:
    if match.is_settled:
        raise EditError("That game is settled. Ask an organiser to correct it.")


def report(match: Match, player: Participant, scores: Scores, seen: str) -> None:
    """If both players enter a score, the same one confirms it and a different one disputes it."""
    is_opponents = match.scores is not None and match.reported_by_id != player.pk
    if scores == match.scores:
        if is_opponents:
            _set_status(match, Match.Status.CONFIRMED)
        return
    _require_open(match)
    if match.scores and seen != match.fingerprint:
        if not is_opponents:
            raise EditError(_CHANGED)
        # The player has not seen their opponent's score, so that one stays for them to read.
        _set_status(match, Match.Status.DISPUTED)
    elif is_opponents or match.status == Match.Status.DISPUTED:
        _store(match, scores, Match.Status.DISPUTED, player)
    else:
        _store(match, scores, Match.Status.REPORTED, player)


def answer(match: Match, player: Participant, status: Match.Status, seen: str) -> None:
    """Confirm or dispute the opponent's score."""
    if match.scores is None or seen != match.fingerprint:
        raise EditError(_CHANGED)
    if match.reported_by_id == player.pk and not match.is_settled:
        raise EditError("You entered that score, so it is for your opponent to confirm.")
    if match.status != status:
        _require_open(match)
        _set_status(match, status)


def correct(match: Match, scores: Scores | None, seen: str) -> None:
    """An organiser's score needs no confirming. Without one, the game is open again."""
    if scores == match.scores and (
        match.status == Match.Status.CONFIRMED or not (scores or match.forfeiters)
    ):
        return
    if not match.second and (scores or seen != match.fingerprint):
        raise EditError(f"That game changed while this page was open, and now {match}.")
    if seen != match.fingerprint and not (scores == match.scores and match.has_players_of(seen)):
        given = f"You gave {scores[0]}–{scores[1]}" if scores else "You cleared it"
        raise EditError(
            f"Table {match.table} changed while this page was open, and is now {match}. "
            f"{given}; do that again to overrule it."
        )
    earlier = _earlier_result(match)
    _store(match, scores, Match.Status.CONFIRMED if scores else Match.Status.UNSCORED)
    _log(match, f"{match}{earlier}")


def accept(match: Match, seen: str) -> None:
    """Confirm the score that a player entered, on their opponent's behalf."""
    if seen != match.fingerprint:
        raise EditError(f"Table {match.table} changed while this page was open, and is now {match}.")
    if match.scores and not match.is_settled:
        _set_status(match, Match.Status.CONFIRMED)
        _log(match, f"accepted {match}")


def forfeit(match: Match, player: Participant, seen: str) -> None:
    if player in match.forfeiters:
        return
    if seen != match.fingerprint:
        raise EditError(f"That game changed while this page was open, and is now {match}.")
    if not match.second:
        raise EditError(f"{player} has the bye, so there is no game to forfeit.")
    earlier = _earlier_result(match) if match.scores else ""
    if match.scores:
        _store(match, None, Match.Status.UNSCORED)
    set_forfeit(match, player, forfeits=True)
    _log(match, f"{match}{earlier}")


def set_forfeit(match: Match, player: Participant, *, forfeits: bool) -> None:
    if player == match.first:
        match.first_forfeits = forfeits
    else:
        match.second_forfeits = forfeits
    match.save()


def _earlier_result(match: Match) -> str:
    was = match.score_text or ("a forfeit" if match.forfeiters else "")
    return f" (it was {was})" if was else ""


def _log(match: Match, text: str) -> None:
    table = f", table {match.table}" if match.second else ""
    match.round.tournament.log.create(text=f"{match.round}{table}: {text}")
