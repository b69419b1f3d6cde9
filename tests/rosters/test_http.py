import json

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.test import Client

from armoury.installed import install_packs
from rosters.formats.decode import MAX_FILE_BYTES
from tests.helpers import model, roster
from warbands.links import Link
from warbands.models import Warband

pytestmark = pytest.mark.django_db
ROSTER = roster(model("Lieutenant", "Pistol"), name="Lantern")
BODY = json.dumps(ROSTER)
API = ["/api/v1/check", "/api/v1/warbands"]


def links(tab, command):
    return tab.client.post(f"{tab.url}/links", {"do": command}, follow=True)


@pytest.mark.parametrize(
    "content_type", ["application/json", "text/plain", "application/x-www-form-urlencoded"]
)
def test_check_needs_no_token_and_stores_nothing(content_type):
    response = Client(enforce_csrf_checks=True).post(API[0], BODY, content_type)
    assert response.json() == {
        "file": None,
        "legal": True,
        "cost": {"ducats": 76, "glory": 0},
        "problems": [],
        "notes": [],
    }
    assert not Warband.objects.exists()


def test_check_takes_a_form_upload(client):
    assert client.post(API[0], {"file": SimpleUploadedFile("a.json", BODY.encode())}).json()["legal"]


@pytest.mark.parametrize("url", API)
def test_the_api_refuses_with_an_error(client, url):
    bodies = ["{", "x" * (MAX_FILE_BYTES + 1)]
    responses = [*(client.post(url, body, "application/json") for body in bodies), client.get(url)]
    assert [(found.status_code, list(found.json())) for found in responses] == [
        (code, ["error"]) for code in (400, 413, 405)
    ]


def test_a_posted_warband_can_be_read_and_edited(client, stranger):
    response = Client(enforce_csrf_checks=True).post(API[1], BODY, "application/json")
    share, edit = response.json()["share_url"], response.json()["edit_url"]
    assert (response.status_code, share[:18], edit[:18]) == (201, "http://testserver/", "http://testserver/")
    assert stranger.get(f"{share}.json").json()["models"] == [{"entry": "Lieutenant", "kit": ["Pistol"]}]
    assert "- Lieutenant (76 ducats): Pistol" in stranger.get(f"{share}.txt").text
    assert stranger.get(f"{share}.exe").status_code == 404
    assert 'id="builder"' in client.get(edit, follow=True).text


def test_links_use_the_base_url(client, settings):
    settings.BASE_URL = "https://firestep.example"
    assert all(
        url.startswith("https://firestep.example/")
        for url in client.post(API[1], BODY, "text/plain").json().values()
    )


def test_a_downloaded_file_uploads_again(tab, client, tab_of):
    download = client.get(f"{tab.url}.json")
    assert download["Content-Disposition"] == 'attachment; filename="lantern.json"'
    again = tab_of(
        client, client.post("/import", {"file": SimpleUploadedFile("a.json", download.content)}).url
    )
    assert (again.url != tab.url, again.sheet.document) == (True, tab.sheet.document)


def test_a_bad_upload_is_explained_and_keeps_the_paste(client):
    response = client.post("/import", {"text": BODY.replace("Pistol", "Pistle")})
    assert (response.status_code, "did you mean" in response.text, "Lantern" in response.text) == (
        400,
        True,
        True,
    )
    assert "choose a file" in client.post("/import").text


def test_a_name_stays_out_of_the_headers(own):
    tab = own(roster(name='Łódź "x"\r\nSet-Cookie: a=b/../'))
    assert (
        tab.client.get(f"{tab.url}.txt")["Content-Disposition"]
        == 'inline; filename="lodz-x-set-cookie-a-b.txt"'
    )


def test_the_share_page_has_a_preview_and_no_way_in(tab, stranger):
    text = stranger.get(tab.share_url).text
    assert '<meta property="og:title" content="Lantern">' in text
    assert "106 of 700 ducats · 2 models · Legal" in text
    assert (tab.warband.edit_token in text, tab.warband.slug in text) == (False, False)
    assert stranger.post(tab.share_url, {"do": "remove 1"}).status_code == 405
    assert stranger.get(tab.share_url.replace("/s/", "/edit/")).status_code == 404


def test_the_share_page_is_a_304_until_the_warband_changes_or_goes(tab, stranger):
    url, statuses = tab.share_url, []
    for change in (lambda: None, lambda: tab.do("remove 3"), lambda: links(tab, "revoke")):
        etag = stranger.get(url)["ETag"]
        change()
        statuses.append(stranger.get(url, headers={"If-None-Match": etag}).status_code)
    assert statuses == [304, 200, 404]


def test_a_reader_takes_a_copy_of_their_own(tab, stranger, tab_of):
    copy = tab_of(stranger, stranger.post(f"{tab.share_url}/copy").url)
    copy.do("remove 3")
    assert (list(copy.kit), list(tab.kit)) == (["Lieutenant"], ["Lieutenant", "Yeoman"])


def test_a_revoked_link_stays_dead(tab, stranger):
    old = tab.share_url
    assert "no read-only link" in links(tab, "revoke").text
    links(tab, "create")
    assert [stranger.get(url).status_code for url in (old, f"{old}.json", f"{old}.pdf", tab.share_url)] == [
        404,
        404,
        404,
        200,
    ]


def test_a_frozen_link_outlasts_edits_and_corrections(tab, stranger, packs):
    links(tab, "freeze 1")
    links(tab, "freeze 1")
    frozen = tab.warband.share_links.get(revision__number=1)
    before = stranger.get(f"{frozen.get_absolute_url()}.txt").text
    tab.do("remove 3")
    packs.replace(
        "factions/new-antioch.toml", '"Pistol", cost = { ducats = 6 }', '"Pistol", cost = { ducats = 9 }'
    )
    install_packs(packs.root)
    assert stranger.get(f"{frozen.get_absolute_url()}.txt").text == before
    assert "79 of 700" in stranger.get(tab.share_url).text
    links(tab, f"revoke {frozen.token}")
    assert stranger.get(frozen.get_absolute_url()).status_code == 404


@pytest.mark.parametrize(
    ("host", "reach"),
    [
        ("127.0.0.1:8000", "computer"),
        ("localhost", "computer"),
        ("[::1]", "computer"),
        ("0.0.0.0", "computer"),
        ("192.168.1.5:8000", "network"),
        ("laptop.local", "network"),
        ("laptop", "network"),
        ("firestep.example.org", "anywhere"),
    ],
)
def test_who_can_open_a_link(host, reach):
    assert Link(f"http://{host}/s/x").reach == reach


def test_a_local_link_is_said_to_be_so_with_files_first_and_no_qr_code(tab, settings):
    settings.BASE_URL = "http://127.0.0.1:8000"
    text = tab.client.get(f"{tab.url}/share").text
    assert "only this computer can open" in text
    assert text.index("Send a file</h2>") < text.index("Read-only link</h2>")
    assert 'class="code"' not in tab.client.get(f"{tab.url}.html").text

    settings.NETWORK_URL = "http://192.168.1.5:8000"
    text = tab.client.get(f"{tab.url}/share").text
    assert ("only on this network" in text, f"http://192.168.1.5:8000{tab.share_url}" in text) == (True, True)


def test_a_public_link_comes_first_and_is_on_the_sheet(tab, settings):
    settings.BASE_URL = "https://firestep.example"
    text = tab.client.get(f"{tab.url}/share").text
    assert text.index("Read-only link</h2>") < text.index("Send a file</h2>")
    assert Link(settings.BASE_URL + tab.share_url).qr_code in tab.client.get(f"{tab.url}.html").text


def test_the_api_quotes_an_unread_line_as_a_problem(client):
    report = client.post("/api/v1/check", "New Antioch\nLieutenant\nZorblax", "text/plain").json()
    assert (report["legal"], [problem["code"] for problem in report["problems"]]) == (False, ["unread"])
    assert "'Zorblax'" in report["problems"][0]["message"]
