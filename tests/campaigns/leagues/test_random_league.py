"""Players and an organiser do anything at all, and the board and the warbands never disagree."""

import random
from collections import Counter

import pytest

from campaigns.leagues.board import board_of
from campaigns.models import Side
from tests.campaigns.any_system import GRIMDARK, WYRDWARS, any_answer
from tests.campaigns.leagues import other_games
from tests.campaigns.leagues.games import do_steps, form_with, news, ransoms
from tests.campaigns.players import Organiser
from tests.helpers import CURRENT, examples
from warbands.rules.tally import tally_of

pytestmark = pytest.mark.django_db

SCENARIOS = {
    CURRENT: ["", "Relic Hunt", "Supply Raid"],
    WYRDWARS: ["", "Ambush", "The Brawl"],
    GRIMDARK: [""],
}
CASES = [(CURRENT, seed) for seed in range(examples(5))]
CASES += [pytest.param(ruleset, 0, marks=pytest.mark.ci_only) for ruleset in (WYRDWARS, GRIMDARK)]
RESULTS = [("won", "lost"), ("lost", "won"), ("drawn", "drawn"), ("won", "won")]


class Club:
    """Each move is made by one player, or by the organiser. No redirect is followed, for speed."""

    def __init__(self, ruleset, seed):
        self.pick, self.ruleset, self.scenarios = random.Random(seed), ruleset, SCENARIOS[ruleset]
        if ruleset == CURRENT:
            self.organiser = Organiser(length=2)
        else:
            self.organiser = other_games.Club(ruleset, ends="games", target=5)
        self.players = [self.organiser.seat(name) for name in ("Anna", "Ben", "Cleo")]
        self.league = self.organiser.league
        outcomes = self.players[0].sheet.catalogue.edition.campaign.figures.points
        self.results = [pair for pair in RESULTS if pair[0] in outcomes]

    def post(self, browser, url, **fields):
        response = browser.client.post(url, fields)
        assert response.status_code in (200, 302, 409, 422), url
        return response

    def send(self, player, page, **fields):
        return self.post(player, f"{player.url}/campaign/{page}", **{"game": player.campaign.game} | fields)

    def report(self, player):
        enemy = self.pick.choice([each for each in self.players if each is not player])
        fields = {"outcome": self.pick.choice(self.results)[0], "scenario": self.pick.choice(self.scenarios)}
        response = self.send(player, "result", seat0=enemy.key, **fields)
        if response.status_code == 200:
            meant = self.pick.choice(["rematch", *(side.game.key for side in response.context["sides"])])
            self.send(player, "result", **form_with("report", response), meant=meant)

    def take(self, player):
        if owed := player.campaign.owed:
            self.send(player, "result", take=self.pick.choice(owed).reference)

    def play(self, player):
        if not player.campaign.unfinished:
            self.take(player) if player.campaign.owed else self.report(player)
        if player.campaign.unfinished and self.ruleset == CURRENT:
            # Random answers would seldom come to a ransom, which changes another player's warband.
            do_steps(player, ransom=self.pick.choice([0, 10, 20]), reinforce=self.pick.random() < 0.4)
        elif player.campaign.unfinished:
            player.finish(lambda question: any_answer(question, self.pick))

    def cancel(self, player):
        self.send(player, "steps", do="cancel")

    def answer(self, player):
        if sides := list(Side.objects.filter(seat__key=player.key)):
            verb, game = self.pick.choice(["confirm", "dispute", "withdraw"]), self.pick.choice(sides).game
            self.post(player, f"{self.organiser.url}/act", do=f"{verb} {game.key} {player.key}")

    def go_back(self, player):
        for command in self.pick.choice([["undo"], ["undo", "redo"], ["redo"], ["restore"]]):
            number = f" {self.pick.randint(1, player.revision)}" * (command == "restore")
            self.post(player, f"{player.url}?seen={player.revision}", do=command + number)
        if player.campaign is None:
            player.start()

    def undo_game(self, player):
        self.send(player, "undo", game=player.campaign.game - 1)

    def correct(self, _player):
        if games := self.organiser.games:
            game, fields = self.pick.choice(games), {"scenario": self.pick.choice(self.scenarios)}
            for side, outcome in zip(game.sides.all(), self.pick.choice(self.results), strict=True):
                fields |= {f"outcome{side.pk}": outcome, f"points{side.pk}": self.pick.choice(["", "", 3])}
            fields |= {"is_void": "on"} if self.pick.random() < 0.3 else {}
            self.post(self.organiser, f"{self.organiser.url}/games/{game.key}", **fields)

    def set_length(self, _player):
        fields = {"name": "The Salient", "ruleset": self.league.edition, "length": self.pick.randint(1, 4)}
        fields |= other_games.ending_fields(self.ruleset, ends="games", target=fields["length"] + 4)
        self.post(self.organiser, f"{self.organiser.url}/organise", do="save", **fields)

    def leave_and_rejoin(self, player):
        self.post(self.organiser, f"{self.organiser.url}/organise", do=f"remove {player.key}")
        self.pick.choice([self.correct, self.undo_game])(player)
        player.join(self.organiser)

    def reissue(self, player):
        player.url = player.client.post(self.organiser.reissue(player)).url

    def move(self):
        moves = [self.play] * 6 + [self.report, self.go_back, self.correct, self.answer] * 2
        moves += [
            self.take,
            self.cancel,
            self.undo_game,
            self.set_length,
            self.leave_and_rejoin,
            self.reissue,
        ]
        player, move = self.pick.choice(self.players), self.pick.choice(moves)
        others = [(other, other.campaign, other.sheet.purse) for other in self.players if other is not player]
        move(player)
        for other, before, purse in others:
            told = news(other)
            assert told or other.campaign == before, f"{move.__name__} changed a warband without a word"
            assert other.sheet.purse == purse or before.open_step != "reinforcements"
        news(player)

    def check(self):
        league = self.organiser.league
        rows = {row.seat.key: row for row in board_of(league)}
        for player in self.players:
            campaign, row = player.campaign, rows[player.key]
            tally = tally_of(campaign)
            assert (tally, row.has_drifted) == (row.tally, False)
            # The league's rows alone give the same figures, with the games in the warband's order.
            sides = {side.game.key: side for side in row.seat.sides.all() if not side.game.is_void}
            counted = [score.game for score in tally.scores if score.game.status != "void"]
            assert sorted(game.reference for game in counted) == sorted(sides)
            assert all(game.outcome == sides[game.reference].outcome for game in counted)
            points = [
                (self.ruleset == CURRENT and game.number >= league.length, sides[game.reference].points)
                for game in counted
            ]
            best = max((each for is_final, each in points if is_final), default=0)
            total = best + sum(each for is_final, each in points if not is_final)
            total += sum(line.points for line in campaign.ledger)
            most = campaign.ending and campaign.ending.most_points
            assert tally.points == min(total, most or total)
            assert all(
                Counter(side.outcome for side in each.game.sides.all())["won"] < 2 for each in sides.values()
            )
        assert sum(sum(ransoms(player)) for player in self.players) == 0


@pytest.mark.parametrize(("ruleset", "seed"), CASES)
@pytest.mark.sqlite_only
def test_the_board_and_the_warbands_agree_whatever_anyone_does(ruleset, seed):
    club = Club(ruleset, seed)
    for _ in range(30):
        club.move()
        club.check()
