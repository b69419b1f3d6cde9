"""The shared page, its preview and the poster."""

import io
import re
import threading

import pytest
from PIL import Image

from campaigns.models import Seat
from rosters import poster
from rosters.printing.renderer import NoPangoError, lay_out
from tests.campaigns.players import Organiser
from tests.helpers import ROOT, model, roster, sheet_of
from tests.pictures import give
from warbands.pictures import store_picture

pytestmark = pytest.mark.django_db
KIT = ["Shotgun", "Bayonet", "Frag Grenades", "Standard Armour", "Gas Mask", "Combat Helmet", "Medi-kit"]
NAMES = ["W" * 80, "Святослав Щербаков " * 4, "山田太郎" * 10, "Sir Reginald Fotheringay-Smythe the Third"]
CROWD = roster(*(model("Yeoman", *KIT[:n], name=NAMES[n % 4].strip()) for n in range(11)))


@pytest.fixture
def jobs(monkeypatch):
    """What is sent to the worker, which does not run."""
    sent = []
    monkeypatch.setattr(poster, "image_of", lambda job, size: sent.append(job) or b"JFIF")
    monkeypatch.setattr(poster, "_probe_for_pango", lambda: True)
    return sent


def preview_url(client, url):
    return re.search(r'property="og:image" content="([^"]*)"', client.get(url).text)[1]


def links(tab, command):
    return tab.client.post(f"{tab.url}/links", {"do": command}, follow=True)


def test_the_page_names_the_player_and_members_and_keeps_their_text_as_text(own, stranger, jobs):
    stack = [model("Yeoman", name="<i>Ada"), model("Yeoman", name="Bo", stacked=True)]
    fields = {"player_name": "<i>Kasia", "story": "**Bold** <i>x", "bench": [model("Sniper Priest")]}
    url = own(roster(*stack, name="<i>Lantern", colour="wine", **fields)).share_url
    page = stranger.get(url).text
    stranger.get(preview_url(stranger, url))
    assert "<strong>Bold</strong>" in page
    assert re.findall(r'href="#(model-\d+)"', page) == re.findall(r'id="(model-\d+)"', page) == ["model-1"]
    for html in (page, jobs[0].html):
        assert all(text in html for text in ("&lt;i&gt;Kasia", "&lt;i&gt;Ada, Bo", 'data-colour="wine"'))
        assert ("<i>" in html, "Sniper Priest" in html) == (False, False)


def test_a_reader_can_fetch_every_picture_and_the_poster_has_them(own, tab, stranger, jobs):
    Image.new("RGB", (40, 30), "red").save(file := io.BytesIO(), "PNG")
    key = store_picture(tab.warband, file.getvalue())
    url = own(roster(model("Yeoman", photo=key), banner=key)).share_url
    sources = re.findall(r'<img [^>]*src="([^"]*)"', stranger.get(url).text)
    assert [stranger.get(source).status_code for source in sources] == [200, 200, 200]
    stranger.get(f"{url}.jpg")
    assert set(jobs[0].pictures) == {f"{key}-large.jpg", f"{key}-small.jpg"}


def test_a_benched_models_photo_is_for_editors_alone(tab, stranger):
    path = f"/pictures/{give(tab, 'photo 3', 'red')}/small.jpg"
    assert stranger.get(tab.share_url + path).status_code == 200
    tab.do("bench 3")
    assert stranger.get(tab.share_url + path).status_code == 404
    assert tab.client.get(tab.url + path).status_code == 200


def test_a_league_shows_a_members_banner_by_its_own_urls():
    organiser = Organiser()
    anna, ben = organiser.seat("Anna"), organiser.seat("Ben")
    warband = Seat.objects.get(key=anna.key).warband
    Image.new("RGB", (40, 30), "red").save(file := io.BytesIO(), "PNG")
    banner = {"banner": store_picture(warband, file.getvalue())}
    warband.revisions.update(content=warband.latest.document.model_copy(update=banner).model_dump_json())
    url = f"{organiser.url}/seats/{anna.key}"
    [source] = re.findall(r'<img [^>]*src="([^"]*)"', ben.get(url).text)
    assert (source.startswith(url), ben.get(source).status_code) == (True, 200)


def test_the_preview_follows_a_live_link_and_not_a_frozen_one(tab, stranger, jobs):
    links(tab, "freeze 1")
    urls = [tab.share_url, tab.warband.share_links.get(revision__number=1).get_absolute_url()]
    live, frozen = (preview_url(stranger, url) for url in urls)
    tab.do("remove 3")
    assert (preview_url(stranger, urls[0]) == live, preview_url(stranger, urls[1]) == frozen) == (False, True)
    stranger.get(live), stranger.get(frozen)
    assert ["Yeoman" in job.html for job in jobs] == [False, True]


def test_revoking_ends_the_readers_pictures_and_not_the_owners(tab, stranger, jobs):
    urls = [preview_url(stranger, tab.share_url), f"{tab.share_url}.jpg"]
    links(tab, "revoke")
    assert [stranger.get(url).status_code for url in urls] == [404, 404]
    assert tab.client.get(f"{tab.url}.jpg")["Content-Disposition"] == 'attachment; filename="lantern.jpg"'


def test_the_preview_has_the_size_that_the_page_states(tab, stranger, pango):
    assert '<meta property="og:image:height" content="630">' in stranger.get(tab.share_url).text
    response = stranger.get(preview_url(stranger, tab.share_url))
    assert Image.open(io.BytesIO(response.content)).size == (1200, 630)


def test_a_long_roster_is_shortened_in_the_preview_and_whole_in_the_poster(pango):
    preview, height = poster.poster_job(sheet_of(CROWD), may_grow=False)
    assert (height, "and 3 more" in preview.html) == (630, True)

    job, height = poster.poster_job(sheet_of(CROWD), may_grow=True)
    [page] = lay_out(job, ROOT / "static").pages
    boxes = [box for box in page._page_box.descendants() if box.element is not None]
    rows = [box for box in boxes if box.element.get("class", "").startswith("row ")]
    assert (height > 630, sum(len(row.children) for row in rows)) == (True, 11)
    assert all(cell.margin_height() <= row.height for row in rows for cell in row.children)


def test_pictures_leave_room_in_the_queue_for_pdfs(tab, stranger, jobs, monkeypatch):
    monkeypatch.setattr(poster, "_places", threading.Semaphore(0))
    assert stranger.get(f"{tab.share_url}/preview.jpg").url == "/static/img/preview.png"
    assert (stranger.get(f"{tab.share_url}.jpg").status_code, jobs) == (503, [])


def test_without_pango_no_picture_is_offered(tab, stranger, monkeypatch):
    def refuse(*_):
        raise NoPangoError

    monkeypatch.setattr(poster, "image_of", refuse)
    monkeypatch.setattr(poster, "_probe_for_pango", lambda: False)
    assert preview_url(stranger, tab.share_url).endswith("/static/img/preview.png")
    assert ".jpg" not in stranger.get(tab.share_url).text + tab.client.get(f"{tab.url}/share").text
    assert "cannot make pictures" in tab.client.get(f"{tab.url}.jpg").text


def test_no_process_is_started_to_look_for_a_pango_that_the_system_lists(monkeypatch):
    monkeypatch.setattr(poster, "find_library", lambda name: f"lib{name}.so.0")
    monkeypatch.setattr(poster, "ProcessPoolExecutor", None)
    assert poster._probe_for_pango.__wrapped__()


def test_frozen_links_are_folded_away_until_one_is_made(tab, jobs):
    is_open = re.compile(r'id="frozen"\s+open')
    assert not is_open.search(tab.client.get(f"{tab.url}/share").text)
    assert is_open.search(links(tab, "freeze 1").text)


def test_no_page_tells_players_how_to_host():
    pages = {path.name: path.read_text("utf-8") for path in ROOT.glob("templates/**/*.html")}
    assert [name for name, text in pages.items() if "--host" in text or "hosting.md" in text] == []
