"""Pictures in a player's backup and an account's export."""

import hashlib
import io
import json
from zipfile import ZIP_DEFLATED, ZipFile

import pytest
from django.core.files.base import ContentFile
from PIL import Image

from tests.accounts.people import delete_account, sign_up
from tests.helpers import model, roster
from tests.pictures import give, saved
from warbands.encoding import limits
from warbands.models import Picture, Warband
from warbands.pictures import pictures_in
from warbands.pictures.clearing import delete_orphaned_pictures

pytestmark = pytest.mark.django_db


def files_of(data):
    with ZipFile(io.BytesIO(data)) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def zipped(files):
    with ZipFile(output := io.BytesIO(), "w", ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return output.getvalue()


def restore(client, data):
    return client.post("/import", {"file": ContentFile(data, name="backup.zip")}, follow=True)


def empty_the_server():
    Warband.objects.all().delete()
    delete_orphaned_pictures()
    assert not Picture.objects.exists()


def stored():
    return {each.key: bytes(each.large) for each in Picture.objects.all()}


def shown():
    return [pictures_in(each.latest.document) for each in Warband.objects.order_by("pk")]


@pytest.fixture
def keys(tab):
    return give(tab, "banner", "red"), give(tab, "photo 3", "blue")


def test_a_backup_without_pictures_is_json(tab):
    assert tab.client.get("/backup").json()["warbands"][0]["name"] == "Lantern"


@pytest.mark.parametrize("url", ["/backup", "/account/export"])
def test_pictures_come_back_byte_for_byte_on_an_empty_server(tab, keys, stranger, url):
    sign_up(tab.client)
    data, before = tab.client.get(url).getvalue(), stored()
    empty_the_server()
    assert "Warbands restored: 1" in restore(stranger, data).text
    assert (stored(), shown()) == (before, [set(keys)])


def test_a_backup_that_was_unpacked_and_zipped_again_is_read_and_not_doubled(tab, keys):
    files = {f"Backup/{name}": data for name, data in files_of(tab.client.get("/backup").content).items()}
    assert "Here already: 1" in restore(tab.client, zipped(files | {"__MACOSX/._warbands.json": ""})).text


def test_each_part_has_the_pictures_of_its_warbands(tab, keys, own, monkeypatch):
    monkeypatch.setattr("rosters.formats.backup_export.MOST_PICTURES", 2)
    third = give(own(roster(model("Yeoman"))), "banner", "green")
    assert "Part 2" in tab.client.get("/backup").text
    assert set(files_of(tab.client.get("/backup?part=2").content)) == {
        "warbands.json",
        f"pictures/{third}.jpg",
    }


def test_a_forged_or_missing_picture_is_named_and_the_rest_restored(tab, keys, stranger):
    files = files_of(tab.client.get("/backup").content)
    tagged = saved(Image.new("RGB", (8, 8)), comment=b"location")
    forged = hashlib.sha256(tagged).hexdigest()
    files["warbands.json"] = files["warbands.json"].replace(keys[0].encode(), forged.encode())
    files |= {f"pictures/{forged}.jpg": tagged, f"pictures/{keys[1]}.jpg": b"Not the picture of that name."}
    assert "“Lantern” lacks 2 pictures" in restore(stranger, zipped(files)).text
    assert "Here already: 1" in restore(stranger, zipped(files)).text
    assert (shown(), set(stored())) == ([set(keys), set()], set(keys))


def test_a_backup_cannot_pass_the_quota(tab, keys, stranger, monkeypatch):
    monkeypatch.setattr(limits, "MAX_PER_PLAYER", 1)
    response = restore(stranger, tab.client.get("/backup").content)
    assert (response.status_code, "can hold 1 pictures" in response.text, len(shown())) == (422, True, 1)


@pytest.mark.parametrize("is_in_export", [False, True])
def test_a_zip_that_unpacks_past_the_limit_is_refused(client, monkeypatch, is_in_export):
    monkeypatch.setattr("importers.formats.archives.MAX_ZIP_BYTES", 10_000)
    empty = json.dumps({"format": "firestep-backup/1", "warbands": []})
    data = zipped({"warbands.json": empty, f"pictures/{'0' * 64}.jpg": bytes(10_000)})
    data = zipped({"account.json": "{}", "warbands.zip": data}) if is_in_export else data
    assert "the backup unpacks to more than the limit" in restore(client, data).text


def test_deleting_an_account_deletes_the_pictures_that_nobody_else_has(tab, keys, stranger):
    tab.do("banner")
    stranger.post(f"{tab.share_url}/copy")
    sign_up(tab.client)
    delete_account(tab.client)
    assert set(stored()) == {keys[1]}


def test_an_export_is_streamed_and_its_parts_can_be_restored_in_turn(tab, keys, own, stranger, monkeypatch):
    monkeypatch.setattr("rosters.formats.backup_export.MOST_PICTURES", 2)
    third = give(own(roster(model("Yeoman"))), "banner", "green")
    sign_up(tab.client)
    response = tab.client.get("/account/export")
    files = files_of(response.getvalue())
    assert response.streaming
    assert b"Import takes 55 MB at once" in files["README.txt"]
    empty_the_server()
    restore(stranger, files["warbands.zip"])
    restore(stranger, files["warbands-part-2.zip"])
    assert shown() == [set(keys), {third}]
