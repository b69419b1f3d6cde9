from itertools import count
from types import SimpleNamespace

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.test import Client

from tests.helpers import CURRENT
from warbands.models import PlayerPack


class Maker:
    """A player with a pack. It sends what the pack's pages would."""

    def __init__(self, ruleset=CURRENT, content=None):
        self.client = Client()
        fields = {"do": "make", "name": "Club rules", "ruleset": ruleset}
        if content:
            fields = {"do": "upload", "file": SimpleUploadedFile("pack", content)}
        self.response = self.client.post("/packs", fields)
        self.url, self.ruleset = self.response.get("Location"), ruleset

    @property
    def key(self):
        return self.url.rpartition("/")[2]

    @property
    def link(self):
        return f"/pack/{PlayerPack.objects.get(key=self.key).token}"

    def change(self, kind, **fields):
        return self.client.post(f"{self.url}/change/{kind}", fields)

    def build(self, client=None, **fields):
        """The address of a new warband on the newest version."""
        chosen = {"ruleset": self.ruleset, "layer": self.key, "begin": "empty", "list": "new-antioch"}
        return (client or self.client).post("/new", chosen | fields).url


@pytest.fixture
def maker_of(db, monkeypatch):
    """Keys end alike from test to test, so that the same pack is assembled only once."""
    endings = (f"{number:010x}" for number in count(0xA11CE))
    monkeypatch.setattr("rosters.packs.adding.secrets", SimpleNamespace(token_hex=lambda _: next(endings)))
    return Maker


@pytest.fixture
def maker(maker_of):
    """The Lieutenant costs 99 in version 2."""
    maker = maker_of()
    assert maker.change("terms", thing="entry:Lieutenant", **{"cost-ducats": 99}).status_code == 302
    return maker
