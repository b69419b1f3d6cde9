"""Writing a game's rows. Only `reports` calls these, since it passes each change on to the warbands."""

from collections.abc import Sequence

from armoury.schema.campaign import CampaignFigures, Outcome
from campaigns.leagues.games import is_unanswered, other_confirmations, seats_among
from campaigns.leagues.outcomes import impossibility, outcomes_from
from campaigns.models import Game, Side
from warbands.document import Opponent, Result
from warbands.edits import EditError
from warbands.event_rules import points_by_outcome

GONE = "That game is no longer waiting: it has been withdrawn, voided or changed."


def write_sides(
    game: Game,
    parties: Sequence[Opponent],
    own: Outcome,
    score: Sequence[int] | None,
    figures: CampaignFigures,
    *,
    settled: bool = False,
) -> None:
    """The first party is the one whose outcome is given, and `score` is in the parties' order."""
    _save_score(game, list(score) if score else None)
    seats = {seat.key: seat for seat in game.league.seats.all()}
    outcomes = outcomes_from(figures, game.scenario, own, len(parties))
    rows = list(Side.objects.filter(game=game))
    if [row.seat_id for row in rows] != [seats[each.seat].pk if each.seat else None for each in parties]:
        Side.objects.filter(game=game).delete()
        rows = [Side(game=game, seat=seats.get(each.seat or "")) for each in parties]
    for index, (row, party, outcome) in enumerate(zip(rows, parties, outcomes, strict=True)):
        agrees = row.claim == outcome and not _differ(row.claimed_score, game.score)
        if agrees:
            _save_score(game, game.score or row.claimed_score)
        if settled or agrees or not row.seat_id:
            row.confirmation, row.claim = Side.Confirmation.CONFIRMED, ""
        elif row.confirmation != Side.Confirmation.DISPUTED or row.outcome != outcome:
            row.confirmation, row.claim = (
                Side.Confirmation.AWAITED if index else Side.Confirmation.REPORTED,
                "",
            )
        if not row.claim:
            row.claimed_score = None
        # A result that stands keeps what it scored, even if the league has changed its points since.
        if row.outcome != outcome:
            row.points = points_by_outcome(figures, game.league.rules)[outcome]
        row.name, row.outcome = party.name, outcome
        row.save()


def _save_score(game: Game, score: list[int] | None) -> None:
    if game.score != score:
        game.score = score
        game.save(update_fields=["score"])


def _differ(score: list[int] | None, other: list[int] | None) -> bool:
    """A report that leaves the score out agrees with any."""
    return bool(score and other and score != other)


def _score_in_order(side: Side, result: Result) -> list[int] | None:
    """The score of a side's report, in the order of the game's sides. It must name as many as played."""
    sides = list(side.game.sides.all())
    if not result.score or len(result.score) != len(sides):
        return None
    own, *theirs = result.score
    given = list(zip(result.opponents, theirs, strict=True))
    seated = {each.seat: number for each, number in given if each.seat}
    # No two players need spell an outsider's name alike, so those go by their order.
    outsiders = (number for each, number in given if not each.seat)
    ordered = [
        own if each.pk == side.pk else seated.get(each.seat.key) if each.seat else next(outsiders, None)
        for each in sides
    ]
    return None if None in ordered else [number for number in ordered if number is not None]


def set_confirmation(
    side: Side, confirmation: Side.Confirmation, claim: str = "", claimed_score: list[int] | None = None
) -> str:
    """Returns what was done, for the log, or nothing if it was so already."""
    if side.game.is_void:
        raise EditError(GONE)
    is_own_report = (
        side.confirmation == Side.Confirmation.REPORTED and confirmation == Side.Confirmation.CONFIRMED
    )
    is_same_claim = not claim or (claim, claimed_score) == (side.claim, side.claimed_score)
    if is_own_report or (side.confirmation == confirmation and is_same_claim):
        return ""
    Side.objects.filter(pk=side.pk).update(
        confirmation=confirmation, claim=claim, claimed_score=claimed_score
    )
    said = f", and says that {side.label} {Side.objects.get(pk=side.pk).claim_text}" if claim else ""
    return f"{confirmation.label}: {side.game}{said}"


def restate(side: Side, result: Result, figures: CampaignFigures, *, is_correction: bool) -> list[str]:
    """Take a player's report of a game that is on the board. Returns what was done, for the log."""
    assert side.seat
    game, before, done = side.game, (str(side.game), side.game.fingerprint), []
    # A second report fills in a scenario that was left out. Only a correction replaces one.
    may_replace = is_unanswered(side) or (is_correction and result.scenario)
    if may_replace or not game.scenario:
        game.scenario = result.scenario if is_correction else result.scenario or game.scenario
        game.save(update_fields=["scenario"])
    if _may_rewrite(side, result):
        parties = [Opponent(name=side.name, seat=side.seat.key), *result.opponents]
        is_same_game = (result.outcome, result.opponents) == (side.outcome, side.opponents)
        kept = side.own_score if is_same_game and not is_correction else None
        write_sides(game, parties, result.outcome, result.score or kept, figures)
    else:
        if is_correction:
            _rename_outsiders(side, result)
        if before[1] != game.fingerprint and not game.is_void:
            outcomes = [each.outcome for each in game.sides.all()]
            if cause := impossibility(figures, game.scenario, outcomes):
                raise EditError(f"{cause} The organiser can correct the game.")
        score = _score_in_order(side, result)
        if side.outcome != result.outcome or _differ(score, game.score):
            done.append(set_confirmation(side, Side.Confirmation.DISPUTED, result.outcome, score))
        else:
            # A second report fills in a score that was left out.
            _save_score(game, game.score or score)
            if side.claim or not is_correction:
                done.append(set_confirmation(side, Side.Confirmation.CONFIRMED))
    now = Game.objects.get(pk=game.pk)
    if (str(now), now.fingerprint) != before:
        done.insert(0, f"Changed a report to: {now}")
    return list(filter(None, done))


def _may_rewrite(side: Side, result: Result) -> bool:
    """A reporter may give way to an opponent who disputes the game, but not put another in their place."""
    is_unconfirmed = (
        side.confirmation == Side.Confirmation.REPORTED
        and Side.Confirmation.CONFIRMED not in other_confirmations(side)
    )
    is_same_game = seats_among(side.opponents) == seats_among(result.opponents)
    return is_unanswered(side) or (is_unconfirmed and is_same_game)


def _rename_outsiders(side: Side, result: Result) -> None:
    rows = [other for other in side.game.sides.all() if not other.seat_id]
    names = [each.name for each in result.opponents if not each.seat]
    if len(rows) != len(names) or seats_among(side.opponents) != seats_among(result.opponents):
        raise EditError(
            "Others have agreed on who played that game. The organiser can void it, and report it anew."
        )
    for row, name in zip(rows, names, strict=True):
        Side.objects.filter(pk=row.pk).update(name=name)
