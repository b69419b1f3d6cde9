"""On PostgreSQL, a repeated upload, import or freeze stores its pack or link once."""

import json
from functools import partial

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from armoury.models import Pack
from rosters.packs import adding
from tests.campaigns.players import Player
from tests.concurrency.racing import another_tab, races
from tests.helpers import CURRENT
from tests.workshop.test_army_books import FIRST
from warbands.models import PlayerPack

pytestmark = pytest.mark.database


def twice(player, url, **fields):
    return [partial(another_tab(player).client.post, url, fields) for _ in range(2)]


def test_a_revision_that_is_frozen_twice_has_one_link():
    for race in races(are_alike=True):
        anna = Player()
        race(*twice(anna, f"{anna.url}/links", do="freeze 1"))
        assert anna.warband.share_links.exclude(revision=None).count() == 1


def test_an_army_book_that_is_uploaded_twice_is_one_pack():
    for race in races(are_alike=True):
        anna, before = Player(), PlayerPack.objects.count()
        files = [SimpleUploadedFile("book.json", json.dumps(FIRST).encode()) for _ in range(2)]
        race(*(twice(anna, "/packs", do="upload", file=file)[0] for file in files))
        assert PlayerPack.objects.count() == before + 1


def test_two_new_packs_cannot_both_take_the_last_place(monkeypatch):
    monkeypatch.setattr(adding, "MOST_PACKS", 1)
    for race in races(are_alike=True):
        anna, before = Player(), PlayerPack.objects.count()
        race(*twice(anna, "/packs", do="make", name="Club", ruleset=CURRENT))
        assert PlayerPack.objects.count() == before + 1


def test_a_backup_that_is_sent_twice_restores_its_pack_once():
    ben = Player("Ben")
    ben.post("/packs", do="make", name="Club", ruleset=CURRENT)
    backup = ben.get("/backup").text
    for race in races(are_alike=True):
        anna, before = Player(), Pack.objects.count()
        race(*twice(anna, "/import", text=backup))
        assert Pack.objects.count() == before + 1
