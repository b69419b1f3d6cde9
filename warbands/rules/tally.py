"""A campaign's games and Victory Points. A league's board and the warband's own pages all count with this."""

from collections.abc import Iterator
from dataclasses import dataclass

from warbands.document import Campaign, PlayedGame


@dataclass(frozen=True)
class Score:
    game: PlayedGame
    # A league's game whose steps are not finished.
    is_owed: bool
    # The worse of two final games.
    is_dropped: bool

    @property
    def points(self) -> int:
        return 0 if self.is_dropped or self.game.status == "void" else self.game.points

    @property
    def outcome(self) -> str:
        return "void" if self.game.status == "void" else self.game.outcome

    @property
    def remarks(self) -> list[str]:
        remarks = {
            "disputed": self.game.status == "disputed",
            "steps owed": self.is_owed,
            "the better final counts": self.is_dropped,
        }
        return [remark for remark, applies in remarks.items() if applies]


@dataclass(frozen=True)
class Tally:
    scores: tuple[Score, ...]
    # It includes the games that a latecomer joined after, and a void game whose steps were done.
    played: int
    points: int

    @property
    def record(self) -> str:
        outcomes = [score.outcome for score in self.scores]
        return "–".join(str(outcomes.count(outcome)) for outcome in ("won", "drawn", "lost"))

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
    scores = tuple(
        Score(game, index >= len(campaign.games), game in finals and game is not best)
        for index, game in enumerate(games)
    )
    points = sum(score.points for score in scores) + sum(line.points for line in campaign.ledger)
    return Tally(scores, campaign.game - 1 + len(owed), points)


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
                **result.model_dump(include={"day", "scenario", "outcome", "points", "status", "reference"}),
            )
            number += 1
