"""A campaign's games and Victory Points. A league's board and the warband's own pages all count with this."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction

from warbands.document import Campaign, LedgerLine, PlayedGame

# The ledger's line for the points that a roster file states beyond those of its games.
BROUGHT_FORWARD = "Campaign Victory Points brought forward"

# What a result and the record of its game have alike.
_SHARED_FIELDS = {"day", "scenario", "outcome", "points", "score", "status", "reference"}


def score_text(score: Sequence[int] | None) -> str:
    return "–".join(map(str, score or ()))


@dataclass(frozen=True)
class Score:
    game: PlayedGame
    # A league's game whose steps are not finished.
    is_owed: bool
    # The worse of two final games.
    is_dropped: bool
    # The warband's points before this game, and how many of the game's were over the most that it can have.
    before: int = 0
    discarded: int = 0

    @property
    def points(self) -> int:
        return 0 if self.is_dropped or self.game.status == "void" else self.game.points - self.discarded

    @property
    def outcome(self) -> str:
        return "void" if self.game.status == "void" else self.game.outcome

    @property
    def final_score(self) -> str:
        return score_text(self.game.score)

    @property
    def remarks(self) -> list[str]:
        remarks = {
            "disputed": self.game.status == "disputed",
            "steps owed": self.is_owed,
            "the better final counts": self.is_dropped,
            f"{self.discarded} over the maximum": self.discarded > 0,
        }
        return [remark for remark, applies in remarks.items() if applies]


@dataclass(frozen=True)
class Tally:
    scores: tuple[Score, ...]
    # It includes the games that a latecomer joined after, and a void game whose steps were done.
    played: int
    points: int
    # In parallel play, the number of games by which the points are divided.
    divisor: int | None = None

    @property
    def rating(self) -> Fraction:
        """What a warband is ranked by."""
        return Fraction(self.points, self.divisor or 1)

    @property
    def rating_text(self) -> str:
        return str(self.points) if self.divisor is None else f"{float(self.rating):.2f}"

    @property
    def has_remarks(self) -> bool:
        return any(score.remarks for score in self.scores)

    @property
    def disputed(self) -> list[PlayedGame]:
        return [score.game for score in self.scores if score.game.status == "disputed"]


def tally_of(campaign: Campaign) -> Tally:
    owed = list(_owed_games(campaign))
    games = [*campaign.games, *owed]
    finals = [
        game
        for game in games
        if campaign.final_game and game.number >= campaign.final_game and game.status != "void"
    ]
    best = max(finals, key=lambda game: game.points, default=None)
    scores = [
        Score(game, index >= len(campaign.games), game in finals and game is not best)
        for index, game in enumerate(games)
    ]
    ending, played = campaign.ending, campaign.game - 1 + len(owed)
    counted, points = _count(scores, campaign.ledger, ending.most_points if ending else None)
    if not (ending and ending.is_averaged):
        return Tally(counted, played, points)
    void = sum(game.status == "void" for game in games)
    return Tally(counted, played, points, max(played, len(games)) - void)


def _count(
    scores: list[Score], ledger: tuple[LedgerLine, ...], most: int | None
) -> tuple[tuple[Score, ...], int]:
    """Add up the points in the order in which they came, since any over the `most` are discarded at once."""
    lines = sorted((line for line in ledger if line.points), key=lambda line: line.game)
    total, counted = 0, []

    def kept(points: int) -> int:
        return points if most is None else min(points, max(most - total, 0))

    for score in (*scores, None):
        while lines and (score is None or lines[0].game < score.game.number):
            line = lines.pop(0)
            # A file that states too many points is reported as illegal, and not put right in silence.
            total += line.points if line.text == BROUGHT_FORWARD else kept(line.points)
        if score:
            counted.append(replace(score, before=total, discarded=score.points - kept(score.points)))
            total += counted[-1].points
    return tuple(counted), total


def _owed_games(campaign: Campaign) -> Iterator[PlayedGame]:
    """A league's game scores as soon as it is reported. Any other waits until its steps are confirmed."""
    begun = campaign.unfinished.result if campaign.unfinished else None
    counted, number = {None, *(game.reference for game in campaign.games)}, campaign.game
    for result in (begun, *campaign.owed):
        if result and result.reference not in counted:
            counted.add(result.reference)
            yield PlayedGame(
                number=number,
                opponents=tuple(opponent.name for opponent in result.opponents),
                **result.model_dump(include=_SHARED_FIELDS),
            )
            number += 1
