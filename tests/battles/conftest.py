import html
import re
from itertools import count

import pytest

from battles.models import Battle
from battles.recording import game_of


class Table:
    """A game in the tracker. It sends what the page's script would."""

    def __init__(self, client, builder, **setup):
        self.client, self.keys = client, count()
        self.url = client.post(f"{builder}/play", {"csrfmiddlewaretoken": "token", **setup}).url

    def send(self, *taps):
        fields = {"key": [key for key, _ in taps], "do": [command for _, command in taps]}
        self.answer = self.client.post(self.url, fields, headers={"Accept": "application/json"}).json()
        self.parts = self.answer["advice"] | {"recount": self.answer["recount"]}
        return self.answer["values"]

    def tap(self, *commands):
        return self.send(*((f"k{next(self.keys)}", command) for command in commands))

    def advice(self, name):
        self.send()
        return " ".join(html.unescape(re.sub(r"<[^>]*>", "", self.parts[name])).split())

    def button(self, label):
        """The command of the first button in the advice whose label starts so."""
        self.send()
        return re.search(rf'value="([^"]*)" aria-label="{label}', "".join(self.parts.values()))[1]

    def press(self, label):
        return self.tap(self.button(label))

    def end(self, outcome="", **fields):
        return self.client.post(f"{self.url}/end", {"outcome": outcome, **fields}, follow=True)

    @property
    def end_page(self):
        return self.client.get(f"{self.url}/end")

    @property
    def battle(self):
        return Battle.objects.get(slug=self.url.rpartition("/")[2])

    @property
    def game(self):
        return game_of(self.battle)[0]


@pytest.fixture
def table_of(db):
    return Table


@pytest.fixture
def play(own, client):
    return lambda fields, **setup: Table(client, own(fields).url, **setup)
