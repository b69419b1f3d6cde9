"""Players with a browser each, who send what the campaign's pages would."""

import html
import json
import re

from django.test import Client

from armoury.installed import current_registry
from campaigns.models import League
from tests.helpers import CURRENT, model, roster
from warbands.models import Warband
from warbands.revisions import sheet_of

LIEUTENANT, PISTOL, YEOMAN = 1, 2, 3
MARKUP = "<script>alert(1)</script>"
# What no field should choke on.
NONSENSE = ["", " ", "-1", "9" * 30, "9" * 5000, "²", "٣", "1e9", "nan", "1.5", "a\x00b", "\x00", "no such"]


def words(response):
    return " ".join(html.unescape(re.sub(r"<[^>]*>", "", response.text)).split())


def complains(response):
    return bool(re.search(r'class="(banner )?error"', response.text)) or response.status_code == 404


def hidden_fields(response):
    found = re.findall(r'<input type="hidden" name="(\w+)" value="([^"]*)"', response.text)
    return {name: html.unescape(value) for name, value in found}


def rules_fields(edition=CURRENT):
    """The fields of the form of rules that choose an edition, given by its path."""
    ruleset, *layers = edition.split("+")
    return {"ruleset": ruleset} | {f"layer-{ref.partition('@')[0]}": ref for ref in layers}


class Browser:
    def __init__(self):
        self.client = Client()

    def get(self, url):
        return self.client.get(url, follow=True)

    def post(self, url, follow=True, **fields):
        # A real form is never empty: it has its token.
        return self.client.post(url, {"csrfmiddlewaretoken": "token", **fields}, follow=follow)


class Player(Browser):
    """Keeps a warband of a Lieutenant with a Pistol, and a Yeoman."""

    def __init__(self, name="Anna", **fields):
        super().__init__()
        self.name = name
        self.build(**fields)

    def build(self, **fields):
        fields = roster(model("Lieutenant", "Pistol"), model("Yeoman"), name=f"{self.name}’s band") | fields
        self.url = self.client.post("/import", {"text": json.dumps(fields)}).url
        return self

    @property
    def warband(self):
        return Warband.objects.get(slug=self.url.rpartition("/")[2])

    @property
    def revision(self):
        return self.warband.latest.number

    @property
    def sheet(self):
        return sheet_of(self.warband.latest, current_registry())

    @property
    def state(self):
        return self.warband.latest.document.model_dump(exclude={"next_id"})

    @property
    def campaign(self):
        return self.warband.latest.document.campaign

    @property
    def ducats(self):
        return self.sheet.purse["ducats"]

    @property
    def results(self):
        return [(game.outcome, game.points) for game in self.campaign.games]

    @property
    def answers(self):
        return [answer.values for answer in self.campaign.unfinished.answers]

    def open(self, page=""):
        return self.get(f"{self.url}/campaign{page}")

    def send(self, page, **fields):
        return self.post(f"{self.url}/campaign{page}", **fields)

    def edit(self, command, **fields):
        response = self.client.post(f"{self.url}?seen={self.revision}", {"do": command, **fields})
        assert response.status_code == 302, words(response)

    def start(self, **fields):
        return self.send("", **{"patron": "temporal-lord", "way": "new"} | fields)

    def report(self, outcome="won", *enemies, **fields):
        """An enemy is a player with a seat, or an outsider's name."""
        for number, enemy in enumerate(enemies or ["Foe"]):
            fields |= {f"name{number}": enemy} if isinstance(enemy, str) else {f"seat{number}": enemy.key}
        return self.send("/result", **{"game": self.campaign.game, "outcome": outcome} | fields)

    def tell(self, *out_of_action, **fields):
        return self.send("/events", **{"game": self.campaign.game, "out_of_action": out_of_action} | fields)

    @property
    def step(self):
        """The hidden fields of the step that is waiting."""
        return hidden_fields(self.open("/steps"))

    def tap(self, command, step=None):
        return self.send("/steps", **(step or self.step), do=command)

    def answer(self, *values, step=None):
        given = {f"value{index}": value for index, value in enumerate(values)}
        return self.send("/steps", **(step or self.step), **given)

    def reach_summary(self, times=1):
        """Gives the dullest answers, each so many times."""
        page = self.open("/steps")
        while question := page.context["question"]:
            if question.kind == "roll":
                values = (
                    [1] * question.dice if question.key.startswith("exploration") else [5] * question.dice
                )
            else:
                values = [each.value for each in question.options[: 1 if question.kind == "choose" else None]]
            step = hidden_fields(page)
            for _ in range(times):
                page = self.answer(*values, step=step)
            assert page.status_code == 200, words(page)
        return hidden_fields(page)

    def finish(self):
        if self.campaign.unfinished.result and self.campaign.unfinished.events is None:
            self.tell(follow=False)
        self.tap("confirm", self.reach_summary())
        assert self.campaign.unfinished is None

    def play(self, outcome="won", *enemies, **fields):
        self.report(outcome, *enemies, follow=False, **fields)
        self.finish()

    def undo_game(self):
        return self.send("/undo", game=self.campaign.games[-1].number)

    def adjust(self, form, page="/adjust", seen=None, **fields):
        named = {f"{form}-{name}": value for name, value in ({"reason": "House rule"} | fields).items()}
        return self.send(f"{page}?seen={seen or self.revision}", form=form, **named)

    def join(self, organiser, **fields):
        self.league = organiser.league
        self.client.get(f"/invite/{self.league.invite_token}")
        fields = {"player": self.name, "use": "own", "patron": "temporal-lord", "way": "new"} | fields
        return self.post(f"{organiser.url}/join/{self.warband.slug}", **fields)

    @property
    def key(self):
        return self.warband.seats.latest("pk").key

    def act(self, command, **fields):
        return self.post(f"{self.league.get_absolute_url()}/act", do=command, **fields)

    def say(self, verb, game):
        return self.act(f"{verb} {game.key} {self.key}")

    def take(self, game):
        """Accepts a game that is on the board, and begins its steps."""
        return self.send("/result", game=self.campaign.game, take=game.key)


class Organiser(Browser):
    def __init__(self, edition=CURRENT, **fields):
        super().__init__()
        fields = {"name": "The Salient", "length": 12} | rules_fields(edition) | fields
        self.url = self.post("/leagues", follow=False, **fields).url

    @property
    def league(self):
        return League.objects.get(slug=self.url.rpartition("/")[2])

    def seat(self, name, **fields):
        player = Player(name)
        player.join(self, follow=False, **fields)
        return player

    def publish(self, **fields):
        """Saves the league's settings, and accepts any preview."""
        page = self.do("save", **fields)
        found = re.search(r'name="previewed"\s+value="(\w+)"', page.text)
        return self.do("save", **fields, previewed=found[1]) if found else page

    @property
    def games(self):
        return list(self.league.games.order_by("pk"))

    @property
    def board(self):
        return self.get(self.url)

    def column(self, name):
        return {row.seat.player_name: getattr(row, name) for row in self.board.context["rows"]}

    def log(self, kind=""):
        return [str(line) for line in self.get(f"{self.url}/log?kind={kind}").context["page"]][::-1]

    def do(self, command, **fields):
        return self.post(f"{self.url}/organise", do=command, **fields)

    def correct(self, game, *outcomes, points=(), **fields):
        sides = list(game.sides.all())
        fields |= {f"outcome{side.pk}": outcome for side, outcome in zip(sides, outcomes, strict=True)}
        fields |= {f"points{side.pk}": each for side, each in zip(sides, points, strict=False)}
        return self.post(f"{self.url}/games/{game.key}", **fields)

    def reissue(self, player):
        return re.search(r'value="http://testserver(/seat/\w+)"', self.do(f"reissue {player.key}").text)[1]
