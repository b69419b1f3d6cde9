"""A large pack or backup must not slow its own page out of proportion, or hold the write lock for long."""

import json
from unittest.mock import patch

from django.db import connection
from django.test.utils import CaptureQueriesContext

from armoury.installed import current_registry
from armoury.models import Pack
from importers import restoring
from rosters.packs import adding
from tests.helpers import CURRENT, model, roster
from warbands.models import Warband
from workshop import draft
from workshop.contents import changes_in
from workshop.editing import draft_of
from workshop.indexed_draft import IndexedDraft

HEADER = f'[pack]\nkey = "relics"\nname = "Relics"\nsummary = ""\nextends = "{CURRENT}"\n'
COPIES = """
[[lists.entries]]
name = "Guard"
based_on = "Yeoman"
[[lists.entries]]
name = "Old Guard"
based_on = "Guard"
max = 2
[[lists.entries]]
name = "Lieutenant"
cost = { ducats = 99 }
"""


def relics(size):
    items = (f'[[items]]\nname = "Relic {n}"\ncategory = "equipment"\n' for n in range(size))
    offers = (f'[[lists.armoury]]\nitem = "Relic {n}"\ncost = {{ ducats = {n} }}\n' for n in range(size))
    return "".join([HEADER, *items, '[[lists]]\nfaction = "New Antioch"\n', *offers, COPIES]).encode()


def backup(size):
    warbands = [roster(model("Lieutenant"), name=f"Warband {n}") for n in range(size)]
    return {"text": json.dumps({"format": "firestep-backup/1", "warbands": warbands})}


def test_the_page_finds_each_row_without_searching_the_pack(maker_of):
    maker = maker_of(content=relics(60))
    plain = draft_of(current_registry([maker.key]), Pack.objects.get(key=maker.key))
    assert changes_in(IndexedDraft(plain.files, plain.edition, plain.base)) == changes_in(plain)
    with patch.object(draft, "title_of", wraps=draft.title_of) as title_of:
        assert "Relic 59" in maker.client.get(maker.url).text
    assert 0 < title_of.call_count < 10 * 60


def test_a_change_is_checked_outside_the_lock_and_made_again_if_it_is_overtaken(maker, monkeypatch):
    depths, checked_on = [], adding.checked_on

    def overtaken(*arguments):
        depths.append(len(connection.atomic_blocks))
        if len(depths) == 1:
            maker.change("terms", thing="entry:Yeoman", **{"cost-ducats": 77})
        return checked_on(*arguments)

    monkeypatch.setattr(adding, "checked_on", overtaken)
    maker.change("terms", thing="entry:Lieutenant", **{"cost-ducats": 88})
    saved = maker.client.get(f"{maker.url}/download").text
    assert ("ducats = 77" in saved, "ducats = 88" in saved) == (True, True)
    assert depths == [len(connection.atomic_blocks)] * 3


def test_a_larger_backup_needs_no_more_writes(tab):
    def writes(fields):
        with CaptureQueriesContext(connection) as queries:
            tab.client.post("/import", fields)
        return sum(query["sql"].startswith(("INSERT", "UPDATE")) for query in queries)

    assert writes(backup(2)) >= writes(backup(12))
    restored = Warband.objects.exclude(pk=tab.warband.pk).order_by("pk")
    assert [each.latest.document.name for each in restored] == [f"Warband {n}" for n in range(12)]
    for each in restored:
        assert (each.latest.warband, each.share_links.count(), each.access.get().is_owner) == (each, 1, True)


def test_a_backup_that_is_overtaken_by_its_repeat_doubles_nothing(tab, monkeypatch):
    prepare_warband = restoring.prepare_warband

    def overtaken(*arguments):
        monkeypatch.setattr(restoring, "prepare_warband", prepare_warband)
        tab.client.post("/import", backup(2))
        return prepare_warband(*arguments)

    monkeypatch.setattr(restoring, "prepare_warband", overtaken)
    tab.client.post("/import", backup(2))
    assert Warband.objects.count() == 1 + 2
