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
        return self.answer["values"]

    def tap(self, *commands):
        return self.send(*((f"k{next(self.keys)}", command) for command in commands))

    def advice(self, name):
        self.send()
        return " ".join(html.unescape(re.sub(r"<[^>]*>", "", self.answer["advice"][name])).split())

    def check(self, result):
        """Taps Passed or Failed for the first side that is due a Morale Check."""
        self.send()
        return self.tap(
            re.search(rf'value="([^"]*)" aria-label="{result}', self.answer["advice"]["morale"])[1]
        )

    @property
    def game(self):
        return game_of(Battle.objects.get(slug=self.url.rpartition("/")[2]))[0]


@pytest.fixture
def table_of(db):
    return Table


@pytest.fixture
def play(own, client):
    return lambda fields, **setup: Table(client, own(fields).url, **setup)
