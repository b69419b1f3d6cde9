"""Uploading pictures, who may see them, and making room for more."""

from datetime import timedelta

import pytest
from django.core.files.base import ContentFile
from django.utils import timezone

from tests.campaigns.players import Organiser, words
from tests.helpers import CURRENT, model, roster
from tests.pictures import give, jpeg, opened, upload
from tournaments.models import Entrant
from warbands.encoding import limits
from warbands.models import HeldChange, Picture, PictureUse
from warbands.pictures import decoding, pictures_in
from warbands.subprocesses import BoundedLock

pytestmark = pytest.mark.django_db

JSON = "application/json"


def status(client, url, key):
    return client.get(f"{url}/pictures/{key}/small.jpg").status_code


def clear_out(tab):
    PictureUse.objects.update(added_at=timezone.now() - timedelta(minutes=2))
    tab.client.post(f"{tab.url}/pictures/unused")
    return set(Picture.objects.values_list("key", flat=True))


def test_without_scripts_an_upload_is_put_in_place_and_the_panel_stays_open(tab):
    tab.open("model=3")
    assert upload(tab, jpeg(), model=3).url.startswith(f"{tab.url}?model=3")
    response = tab.client.get(f"{tab.url}/pictures/{tab.sheet.document.models[1].photo}/large.jpg")
    assert (response["Content-Type"], response["Cache-Control"]) == ("image/jpeg", "private, max-age=3600")
    assert opened(response.content).size == (64, 48)


def test_a_script_gets_a_command_to_send(tab):
    command = upload(tab, jpeg(), JSON).json()["do"]
    assert tab.sheet.document.banner is None
    tab.do(command)
    assert tab.sheet.document.banner == Picture.objects.get().key


def test_a_file_that_is_too_large_or_empty_is_refused(tab, monkeypatch):
    monkeypatch.setattr(limits, "MAX_UPLOAD_MB", 1)
    response = upload(tab, bytes(1024 * 1024 + 1), JSON)
    assert (response.status_code, "limit of 1 MB" in response.json()["error"]) == (413, True)
    assert "That file is empty" in upload(tab, b"").text


def test_an_upload_is_refused_when_the_queue_is_full(tab, monkeypatch):
    monkeypatch.setattr(decoding, "_lock", BoundedLock(1, 0, decoding.BusyError))
    with decoding._lock():
        assert upload(tab, jpeg()).status_code == 503


def test_undo_brings_a_replaced_or_removed_picture_back(tab):
    first, second = give(tab, "photo 1", "red"), give(tab, "photo 1", "blue")
    tab.do("photo 1")
    for key in (second, first):
        tab.press("undo")
        assert (pictures_in(tab.sheet.document), status(tab.client, tab.url, key)) == ({key}, 200)


def test_a_link_shows_only_its_own_documents_pictures_until_it_is_revoked(tab, stranger):
    old = give(tab, "banner", "red")
    tab.client.post(f"{tab.url}/links", {"do": "freeze 2"})
    new, live = give(tab, "banner", "blue"), tab.share_url
    frozen = tab.warband.share_links.get(revision__number=2).get_absolute_url()
    assert [status(stranger, url, key) for url in (live, frozen) for key in (old, new)] == [
        404,
        200,
        200,
        404,
    ]
    tab.client.post(f"{tab.url}/links", {"do": "revoke"})
    assert status(stranger, live, new) == 404


def test_knowing_a_key_grants_nothing(tab, tab_of, stranger):
    key = give(tab, "banner", "red")
    file = tab.client.get(f"{tab.url}.json").text
    assert key in file
    theirs = tab_of(stranger, stranger.post("/import", {"text": file}).url)
    theirs.do(f"banner {key}")
    theirs.do(f"photo 1 {key}")
    assert stranger.post("/api/v1/warbands", file, JSON).status_code == 201
    stranger.post(
        "/tournament", {"edition": CURRENT, "ducats": 700, "files": ContentFile(file, name="a.json")}
    )
    assert '"lieutenant"' in (entered := Entrant.objects.get().document)
    assert key not in entered
    assert (pictures_in(theirs.sheet.document), status(stranger, theirs.url, key)) == (set(), 404)
    assert PictureUse.objects.get().warband == tab.warband


def test_every_copy_has_the_pictures_that_it_shows_and_no_others(tab, tab_of, stranger):
    give(tab, "photo 1", "red")
    key = give(tab, "photo 1", "blue")
    copies = [
        (tab.client, f"{tab.url}/copy", {}),
        (tab.client, "/import", {"text": tab.client.get(f"{tab.url}.json").text}),
        (stranger, f"{tab.share_url}/copy", {}),
        (type(stranger)(), "/import", {"text": tab.share_url}),
    ]
    for client, url, form in copies:
        copy = tab_of(client, client.post(url, form).url)
        assert pictures_in(copy.sheet.document) == {copy.warband.picture_uses.get().picture_id} == {key}


def test_a_reissued_seat_takes_its_pictures_to_its_new_warband(tab_of, stranger):
    organiser = Organiser()
    anna = organiser.seat("Anna")
    key = give(tab_of(anna.client, anna.url), "banner", "red")
    stranger.post(organiser.reissue(anna))
    warband = organiser.league.seats.get().warband
    assert warband != anna.warband
    assert (warband.latest.document.banner, status(stranger, warband.get_absolute_url(), key)) == (key, 200)


@pytest.mark.parametrize("quota", ["MAX_PER_WARBAND", "MAX_PER_PLAYER"])
def test_a_player_at_the_quota_gets_room_back(tab, monkeypatch, quota):
    monkeypatch.setattr(limits, quota, 2)
    give(tab, "banner", "red")
    give(tab, "banner", "blue")
    assert "can hold 2 pictures" in upload(tab, jpeg("green")).text
    clear_out(tab)
    assert upload(tab, jpeg("green")).status_code == 302


def test_clearing_out_spares_what_is_shown_or_held(tab, tab_of, own):
    frozen = give(tab, "banner", "red")
    tab.client.post(f"{tab.url}/links", {"do": "freeze 2"})
    held = give(tab, "banner", "white")
    give(tab, "banner", "green")
    phone = tab_of(tab.client, tab.url, window="phone")
    shown = give(tab, "banner", "blue")
    assert phone.do(f"banner {held}").status_code == 409
    deleted = own(roster(model("Yeoman")))
    give(deleted, "banner", "black")
    tab.client.post(f"{deleted.url}/delete")
    assert clear_out(tab) == {frozen, held, shown}


def test_undoing_to_a_picture_that_was_cleared_out_shows_none(tab):
    give(tab, "banner", "red")
    key = give(tab, "banner", "blue")
    clear_out(tab)
    assert "left out a picture that is no longer kept" in tab.press("undo").text
    assert tab.sheet.document.banner is None
    tab.press("redo")
    assert tab.sheet.document.banner == key


def test_a_deleted_warband_is_named_before_clearing_out_and_comes_back_without_its_pictures(tab, own):
    deleted = own(roster(model("Yeoman"), name="Old Guard"))
    key = give(deleted, "banner", "black")
    tab.client.post(f"{deleted.url}/delete")
    PictureUse.objects.update(added_at=timezone.now() - timedelta(minutes=2))
    warning = "Old Guard is deleted, and would come back without 1 picture."
    assert warning in words(tab.client.get(f"{tab.url}/pictures/unused"))
    clear_out(tab)
    home = tab.client.post(f"{deleted.url}/undelete", follow=True).text
    assert ("without the pictures" in home, key in home) == (True, False)


def test_a_revision_that_is_frozen_after_clearing_out_shows_no_broken_picture(tab):
    key = give(tab, "banner", "red")
    tab.do("banner")
    clear_out(tab)
    tab.client.post(f"{tab.url}/links", {"do": "freeze 2"})
    page = tab.client.get(tab.warband.share_links.get(revision__number=2).get_absolute_url()).text
    assert ("Lantern" in page, key in page) == (True, False)


def test_clearing_out_spares_the_photo_of_a_model_whose_bringing_is_held(tab):
    key = give(tab, "photo 3", "red")
    tab.do("photo 3")
    HeldChange.objects.create(warband=tab.warband, command=f"do=bring+yeoman&photo={key}", rivals=[], tap=0)
    assert clear_out(tab) == {key}


def test_a_reader_does_not_see_the_photo_of_a_benched_model(tab, stranger):
    key = give(tab, "photo 3", "red")
    assert status(stranger, tab.share_url, key) == 200
    tab.do("bench 3")
    assert (status(stranger, tab.share_url, key), status(tab.client, tab.url, key)) == (404, 200)


def test_a_deleted_warband_keeps_a_picture_whose_clearing_would_make_no_room(tab, tab_of):
    key = give(tab, "banner", "red")
    copy = tab_of(tab.client, tab.client.post(f"{tab.url}/copy").url)
    tab.client.post(f"{copy.url}/delete")
    clear_out(tab)
    tab.client.post(f"{copy.url}/undelete")
    assert (copy.sheet.document.banner, status(tab.client, copy.url, key)) == (key, 200)
