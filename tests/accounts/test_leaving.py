"""Exporting an account, and deleting it."""

import io
import json
import zipfile

import pytest
from django.contrib.auth.models import User
from django.core.files.uploadedfile import SimpleUploadedFile
from django.db import connection

from armoury.models import Pack
from battles.models import Battle
from campaigns.models import League
from rosters.models import ShareLink
from tests.accounts.people import delete_account, is_signed_in, opens, sign_in, sign_up
from tests.campaigns.players import MARKUP, Organiser, Player, words
from tests.tournaments.test_list_checks import OWN, hand_in
from tournaments.models import ListCheck
from warbands.models import Player as PlayerRow
from warbands.models import PlayerPack, Revision, Warband


@pytest.fixture(autouse=True)
def _nothing_dangles(db):
    yield
    connection.check_constraints()


def exported(client):
    with zipfile.ZipFile(io.BytesIO(client.get("/account/export").getvalue())) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def upload(client, url, content, **fields):
    return client.post(url, {"file": SimpleUploadedFile("file", content), **fields}, follow=True)


def test_the_export_restores_after_the_account_is_gone(anna, maker, stranger):
    maker.build()
    sign_in(maker.client)
    files = exported(anna.client)
    delete_account(anna.client)
    upload(stranger, "/packs", files[f"packs/{maker.key}.toml"], do="upload")
    home = words(upload(stranger, "/import", files["warbands.json"]))
    assert all(each in home for each in ("Warbands restored: 2", "Anna’s band", "99"))


def test_the_export_has_the_rest_and_no_secret(anna):
    organiser = Organiser()
    anna.join(organiser)
    anna.play("won", organiser.seat("Bert"))
    anna.post(f"{anna.url}/play", opponent="Zed")
    hand_in(anna.client, {"own.json": OWN})
    secrets = [anna.warband.edit_token, anna.league.invite_token, User.objects.get().password]
    anna.post(f"{anna.build(name='Binned').url}/delete")
    files = exported(anna.client)
    details = json.loads(files["account.json"])
    assert details["username"] == "anna"
    assert details["leagues"][0]["seats"][0]["games"][0]["outcome"] == "won"
    assert (details["tracked_games"][0]["opponent"], details["tournaments"][0]["lists"]) == (
        "Zed",
        ["own.json"],
    )
    assert [b"Binned" in files[name] for name in ("warbands.json", "deleted-warbands.json")] == [False, True]
    assert not any(secret.encode() in content for secret in secrets for content in files.values())


def test_import_takes_the_export_whole(anna):
    assert "Here already: 1." in words(upload(anna.client, "/import", anna.get("/account/export").getvalue()))


def test_deleting_needs_the_password(anna):
    assert "not your password" in words(delete_account(anna.client, "no"))
    assert opens(anna.client, anna.url)


def test_deleting_erases_all_that_is_the_players_alone(anna, phone, maker):
    organiser = Organiser()
    maker.build()
    for client in (organiser.client, maker.client):
        sign_in(client)
    anna.join(organiser)
    anna.play()
    anna.post(f"{anna.url}/play", opponent="Zed")
    anna.warband.share_links.create(revision=anna.warband.latest)
    hand_in(anna.client, {"own.json": OWN})
    assert "Your account is deleted" in words(delete_account(anna.client))
    models = (User, PlayerRow, Warband, Revision, ShareLink, Battle, League, ListCheck, PlayerPack)
    assert [each for each in models if each.objects.exists()] == []
    assert not Pack.objects.filter(is_private=True).exists()
    assert (opens(phone, anna.url), is_signed_in(phone)) == (False, False)


def test_deleting_the_user_in_the_admin_does_as_much(anna):
    User.objects.all().delete()
    assert (Warband.objects.count(), PlayerRow.objects.count()) == (0, 0)


def test_a_warband_with_another_editor_stays_theirs(anna, stranger):
    stranger.get(f"/edit/{anna.warband.edit_token}", follow=True)
    assert "Anna’s band" in words(anna.get("/account/delete")).partition("What stays")[2]
    delete_account(anna.client)
    assert opens(stranger, anna.url)


@pytest.mark.parametrize("was_removed", [False, True])
def test_a_league_keeps_its_games_and_scores_and_nothing_else_of_the_warband(anna, was_removed):
    organiser = Organiser()
    bert = organiser.seat("Bert")
    anna.build(notes="A private note").join(organiser)
    anna.play("won", bert)
    anna.play("drawn")
    if was_removed:
        organiser.do(f"remove {anna.key}")
        anna.edit("recruit yeoman")
    points, links = organiser.column("points"), [f"/edit/{anna.warband.edit_token}"]
    links.append(anna.warband.share_links.get().get_absolute_url())
    delete_account(anna.client)
    assert organiser.column("points") == points
    assert "Anna’s band" in words(organiser.board)
    left = Revision.objects.exclude(warband=bert.warband).get()
    assert (left.document.models, "A private note" in left.content) == ((), False)
    assert [bert.get(link).status_code for link in links] == [404, 404]
    bert.take(organiser.games[0])
    bert.finish()
    organiser.correct(organiser.games[0], "lost", "won", points=(0, 15))
    assert bert.results == [("won", 15)]
    pages = ["", "/log", "/organise", "/report"]
    assert all(opens(organiser.client, organiser.url + page) for page in pages)


def test_the_last_to_leave_a_league_takes_what_the_others_left(anna):
    organiser = Organiser()
    sign_up(organiser.client, "olga")
    anna.join(organiser)
    delete_account(anna.client)
    delete_account(organiser.client)
    assert (League.objects.count(), Warband.objects.count()) == (0, 0)


def test_the_only_organiser_is_warned_and_the_league_plays_on():
    organiser = Organiser(name=MARKUP)
    bert = organiser.seat("Bert")
    sign_up(organiser.client)
    page = organiser.get("/account/delete")
    assert ("You are the only organiser" in page.text, MARKUP in page.text) == (True, False)
    delete_account(organiser.client)
    bert.play()
    assert opens(bert.client, organiser.url)


@pytest.mark.parametrize("is_on_their_list", [True, False])
def test_a_pack_stays_for_another_players_warband(maker, stranger, tab_of, is_on_their_list):
    stranger.get(maker.link)
    url = maker.build(stranger)
    if not is_on_their_list:
        stranger.post(maker.url, {"do": "remove"})
    sign_up(maker.client)
    delete_account(maker.client)
    assert tab_of(stranger, url).sheet.cost["ducats"] == 99
    assert opens(stranger, maker.url)


def test_names_stay_text_on_the_page_that_asks():
    player = Player(MARKUP)
    sign_up(player.client)
    assert MARKUP not in player.get("/account/delete").text
