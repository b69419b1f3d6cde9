"""An organiser and players with a browser each, who send what a tournament's pages would."""

import re

from armoury.installed import current_registry
from tests.campaigns.players import Browser, Player, words
from tests.events.helpers import as_shown
from tests.helpers import CURRENT
from tournaments.board import Board
from tournaments.handing_in import hand_in
from tournaments.models import Tournament
from warbands.edits import Change
from warbands.event_rules import under_rules
from warbands.revisions import amend


class Host(Browser):
    """Organises a new tournament of players with these names."""

    def __init__(self, *names, **fields):
        super().__init__()
        fields = {"name": "Mud Cup", "time_zone": "UTC", "ruleset": CURRENT} | fields
        self.url = self.post("/tournaments", follow=False, **fields).url.removesuffix("/organise")
        for name in names:
            self.post(f"{self.url}/players", follow=False, do="add", name=name)

    @property
    def tournament(self):
        return Tournament.objects.get(slug=self.url.rpartition("/")[2])

    @property
    def board(self):
        return Board(self.tournament)

    @property
    def matches(self):
        return self.board.latest.matches

    @property
    def tables(self):
        return [[each.name for each in match.players] for match in self.matches]

    @property
    def points(self):
        return {player.name: row.points for player, row in self.board.standings}

    @property
    def log(self):
        return words(self.get(f"{self.url}/log"))

    def key(self, name):
        return self.tournament.participants.get(name=name).key

    def pair(self, **fields):
        return self.post(f"{self.url}/rounds/pair", **{"number": len(self.board.rounds) + 1} | fields)

    def desk(self, number=""):
        """The fields of the desk as it stands, to send now or later."""
        return as_shown(self.get(f"{self.url}/rounds?round={number}").text)

    def send(self, do, page=None, **fields):
        return self.post(f"{self.url}/rounds", **(page or self.desk()) | {"do": do} | fields)

    def score(self, match, first, second, page=None):
        return self.send("save", page or self.desk(match.round.number), **score_fields(match, first, second))

    def play_round(self):
        """The first player at each table wins."""
        self.pair()
        games = [match for match in self.matches if match.second]
        self.send("save", **{name: n for match in games for name, n in score_fields(match, 5, 2).items()})

    def change(self, do, player, **fields):
        return self.post(f"{self.url}/players", do=f"{do} {self.key(player)}", **fields)

    def place_link(self, name):
        self.change("offer-place", name)
        page = self.get(f"{self.url}/players?player={self.key(name)}")
        return re.search(r'value="http://testserver(/tournaments/place/\w+)"', page.text)[1]

    def phone_of(self, player, phone=None):
        phone = phone or Phone()
        phone.event_url = self.url
        phone.post(self.place_link(str(player)))
        return phone

    def enter(self, name):
        """A player whose warband is under the tournament's rules, and is handed in."""
        player, tournament, registry = self.phone_of(name, Player(name)), self.tournament, current_registry()
        entered = under_rules(player.sheet, tournament.event, registry)
        amend(player.warband, registry, lambda sheet: Change(entered.document, "Joined"))
        hand_in(tournament, tournament.participants.get(name=name), entered, "the builder", player.warband)
        return player

    def second_organiser(self):
        other = Host.__new__(Host)
        Browser.__init__(other)
        other.url = self.url
        other.get(f"/tournaments/organiser/{self.tournament.organiser_token}")
        return other


class Phone(Browser):
    @property
    def page(self):
        return self.get(self.event_url)

    def send(self, do, match, *scores, page=None):
        fields = as_shown((page or self.page).text) | (score_fields(match, *scores) if scores else {})
        return self.post(f"{self.event_url}/games/{match.key}", **fields | {"do": do})


def score_fields(match, first, second):
    return {f"{match.key}-first": first, f"{match.key}-second": second}
