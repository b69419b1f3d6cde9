"""An army book that is added, and then added again."""

import html
import json
import re

import pytest
import tomli_w
from django.core.files.uploadedfile import SimpleUploadedFile
from django.template import Context, Template

from armoury.installed import current_registry
from armoury.packs.army_forge import army_book_pack
from armoury.packs.source import PackError
from armoury.registry import PackRegistry
from rosters.packs.adding import add_for_everyone
from rosters.packs.files import files_in
from tests.armoury.army_forge.books import (
    AXE,
    CORE,
    CORE_REGISTRY,
    RULESET,
    SLING,
    as_pack,
    book,
    option,
    replace,
    unit,
    weapon,
)
from tests.campaigns.players import words
from tests.helpers import CURRENT
from warbands import edits
from warbands.models import Warband
from warbands.revisions import save_edit, sheet_of

FIRST = book(replace(["Bow"], SLING))
LONGER_SLING = option('Sling (24", A2)', weapon("Sling", reach=24, attacks=2), cost=10)
SECOND = book(replace(["Bow"], AXE, LONGER_SLING))


def upload(maker, fields, url=None):
    file = SimpleUploadedFile("book.json", json.dumps(fields).encode())
    return words(maker.client.post(url or maker.url, {"do": "upload", "file": file}, follow=True))


def banner(maker, warband):
    context = {
        "request": maker.client.get("/packs").wsgi_request,
        "warband": warband,
        "sheet": sheet_of(warband.latest, current_registry()),
    }
    return Template("{% load pack_versions %}{% newer_packs request warband sheet %}").render(
        Context(context)
    )


def test_a_warband_on_a_first_conversion_is_offered_the_next_and_keeps_its_upgrades(maker_of):
    old = army_book_pack(FIRST, CORE_REGISTRY)
    del old["pack"]["conversion"], old["pack"]["warnings"]
    maker = maker_of(RULESET, tomli_w.dumps(old).encode())
    warband = Warband.objects.get(slug=maker.build(list="moss-wardens").rpartition("/")[2])
    for edit in (
        lambda sheet: edits.recruit(sheet, "rangers"),
        lambda sheet: edits.buy(sheet, sheet.models[0].id, next(iter(sheet.catalogue.offers))),
    ):
        save_edit(warband, current_registry(), edit, None)
    assert "uploaded again" in banner(maker, warband)

    page = upload(maker, SECOND)
    assert "now version 2" in page
    assert "An earlier Firestep" not in page
    assert sheet_of(warband.latest, current_registry()).cost == {"points": 105}
    link = html.unescape(re.search(r'href="(.*?)"', banner(maker, warband))[1])
    preview = maker.client.get(link)
    assert "105 points to 110 points" in words(preview)
    chosen = {"ruleset": RULESET, "faction": preview.context["faction"], "confirm": "yes"}
    maker.client.post(link.partition("?")[0], chosen)
    warband.refresh_from_db()
    sheet = sheet_of(warband.latest, current_registry())
    assert (sheet.legal, [piece.name for piece in sheet.models[0].bought]) == (True, [LONGER_SLING["label"]])
    assert banner(maker, warband).strip() == ""


def test_a_book_finds_its_own_pack_and_replaces_no_other(maker_of):
    maker = maker_of(RULESET, json.dumps(FIRST).encode())
    assert "same as version 1" in upload(maker, FIRST, "/packs")
    assert "now version 2" in upload(maker, SECOND, "/packs")
    assert "same as version 2" in upload(maker, SECOND)
    assert "this pack is Moss Wardens" in upload(maker, book(name="Fen Wardens"))


def test_a_package_that_the_book_lacks_is_reported(maker_of):
    fields = book(units=[unit("Rangers", 3, upgrades=["D1", "p"])])
    maker = maker_of(RULESET, json.dumps(fields).encode())
    assert re.search("Rangers may lack some upgrades: .*“D1”", words(maker.client.get(maker.url)))


def test_the_panel_subtracts_a_refund_from_the_units_price(maker_of):
    maker = maker_of(RULESET, json.dumps(book(replace(["Bow"], SLING | {"cost": -15}))).encode())
    url = maker.build(list="moss-wardens")
    warband = Warband.objects.get(slug=url.rpartition("/")[2])
    save_edit(warband, current_registry(), lambda sheet: edits.recruit(sheet, "rangers"), None)
    save_edit(warband, current_registry(), lambda s: edits.buy(s, 1, next(iter(s.catalogue.offers))), None)
    assert "100 − 15 kit" in words(maker.client.get(url, {"model": 1}))


def test_the_operator_adds_a_book_again_as_the_next_version(maker_of):
    for version, fields in enumerate((FIRST, SECOND), start=1):
        registry = current_registry()
        assert add_for_everyone(files_in(json.dumps(fields).encode(), registry), registry).version == version


def test_an_upgrade_that_returns_beside_its_successor_takes_its_key_back():
    registry = CORE_REGISTRY
    for fields in (FIRST, SECOND, book(replace(["Bow"], LONGER_SLING, SLING))):
        registry = PackRegistry.of([*CORE, as_pack(army_book_pack(fields, registry))])
        registry.check()
    assert registry.edition(RULESET, ["moss-wardens"]).items[SLING["label"]].key == "sling-18-a2-ap-1"


@pytest.mark.parametrize(("array", "cause"), [("upgrades", "has campaigns"), ("armoury", "greater than")])
def test_no_purchase_pays_into_a_strongbox(maker_of, array, cause):
    header = {"key": "club", "name": "Club", "summary": "Ours.", "extends": CURRENT, "books": {"A": "A"}}
    pack = {"pack": header, array: [{"item": "Shotgun", "section": "Ours", "cost": {"ducats": -5}}]}
    with pytest.raises(PackError, match=cause):
        add_for_everyone({"pack.toml": tomli_w.dumps(pack)}, current_registry())
