import time

from tests.accounts.people import recovery_link
from tests.helpers import model, roster

DAY = 24 * 60 * 60


def edit_link(tab):
    return f"/edit/{tab.warband.edit_token}"


def test_the_edit_link_admits_a_device_until_it_is_replaced(tab, stranger, tab_of):
    old = edit_link(tab)
    assert stranger.get(old).url == tab.url
    phone = tab_of(stranger, tab.url)
    phone.do("rename 3", name="Wojtek")
    assert "Wojtek" in tab.kit
    assert stranger.post(f"{tab.url}/links", {"do": "replace-edit-link"}).status_code == 403

    tab.client.post(f"{tab.url}/links", {"do": "replace-edit-link"})
    assert [phone.do("remove 1").status_code, stranger.get(old).status_code, tab.open().status_code] == [
        404,
        404,
        200,
    ]
    assert "Lantern" not in stranger.get("/").text


def test_the_editor_who_replaces_an_ownerless_link_keeps_the_warband(client, stranger):
    link = client.post("/api/v1/warbands", roster(model("Lieutenant")), "application/json").json()["edit_url"]
    url = stranger.get(link).url
    client.get(link)
    client.post(f"{url}/links", {"do": "replace-edit-link"})
    assert (client.get(url).status_code, stranger.get(url).status_code) == (200, 404)


def test_my_warbands_copies_deletes_and_restores(tab, client, stranger):
    assert "Lantern (copy)" in client.post(f"{tab.url}/copy", follow=True).text
    for _ in range(2):
        assert "Deleted warbands (1)" in client.post(f"{tab.url}/delete", follow=True).text
    assert [stranger.get(url).status_code for url in (tab.share_url, edit_link(tab))] == [404, 404]
    client.post(f"{tab.url}/undelete")
    assert [tab.open().status_code, stranger.get(tab.share_url).status_code] == [200, 200]


def test_a_browser_stays_the_owner_for_a_year_from_its_last_visit(tab, monkeypatch):
    start, statuses = time.time(), []
    for days in (365, 730, 730 + 368):
        monkeypatch.setattr(time, "time", lambda days=days: start + days * DAY)
        statuses.append(tab.open().status_code)
    assert statuses == [200, 200, 404]


def test_recovery_is_offered_once_there_is_something_to_lose(tab):
    assert "Get a recovery link" not in tab.open().text
    assert "Get a recovery link" in tab.do("recruit yeoman").text
    recovery_link(tab.client)
    assert "Get a recovery link" not in tab.open().text


def test_the_recovery_link_brings_back_everything_and_loses_nothing(tab, client, own, stranger):
    link = recovery_link(client)
    own(roster(name="Later"))
    client.cookies.clear()
    own(roster(name="Meanwhile"))
    assert "holds 2 warbands" in client.get(link).text
    assert tab.open().status_code == 404
    home = client.post(link, follow=True).text
    assert all(name in home for name in ("Lantern", "Later", "Meanwhile"))
    client.post("/recovery")
    assert stranger.get(link).status_code == 404
