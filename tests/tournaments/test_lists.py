"""A tournament's lists: handed in, frozen, judged, hidden and printed."""

import io
import json
import re
from datetime import UTC, datetime

import pytest
from django.core.files.base import ContentFile
from pypdf import PdfReader

from armoury.installed import current_registry
from events.changes import publication
from tests.campaigns.players import YEOMAN, Browser, Player, words
from tests.events.helpers import as_shown
from tests.helpers import CURRENT, model, roster
from tests.pictures import jpeg
from tests.tournaments.running import Host
from tournaments.lists.rows import rows_of
from tournaments.models import Tournament
from tournaments.running.terms import change_rules, preview_of
from warbands.document import EventRules
from warbands.pictures import store_picture

pytestmark = pytest.mark.django_db
LANTERN = json.dumps(roster(model("Lieutenant", "Pistol"), name="Lantern"))
CROWD = json.dumps(roster(model("Lieutenant"), model("Yeoman", count=16), name="Crowd"))


def files_of(lists):
    return [ContentFile(content.encode(), name=name) for name, content in lists.items()]


def add_lists(host, lists, **fields):
    return host.post(f"{host.url}/lists", files=files_of(lists), **fields)


def join(host, player):
    player.get(f"/tournaments/join/{host.tournament.join_token}")
    url = f"{host.url}/join/{player.warband.slug}"
    return player.post(url, **as_shown(player.get(url).text) | {"player": player.name})


def table(host):
    rows = rows_of(host.tournament)
    return {row.player_name: (row.verdict, row.sheet and row.sheet.model_count) for row in rows}


def test_a_list_is_frozen_until_its_player_hands_in_again():
    join(host := Host(), anna := Player())
    assert "has changed since" not in anna.get(f"{host.url}/hand-in").text
    anna.edit(f"remove {YEOMAN}")
    assert "has changed since Yeoman removed" in words(anna.get(f"{host.url}/hand-in"))
    assert table(host) == {"Anna": ("Legal", 2)}
    join(host, anna)
    anna.post(f"{anna.url}/delete")
    assert table(host) == {"Anna": ("Legal", 1)}
    assert "Anna’s band Legal" in words(anna.get(f"{host.url}/hand-in"))


@pytest.mark.parametrize(
    ("close", "cause"),
    [
        (lambda _: Tournament.objects.update(deadline=datetime(2020, 1, 1, tzinfo=UTC)), "has passed"),
        (lambda host: host.post(f"{host.url}/lists/reveal", do="reveal"), "have been revealed"),
        (lambda host: host.pair(), "first round is paired"),
    ],
)
def test_once_handing_in_closes_only_the_organiser_replaces_a_list(close, cause):
    join(host := Host("Bo"), anna := Player())
    anna.edit(f"remove {YEOMAN}")
    close(host)
    assert (cause in words(join(host, anna)), table(host)["Anna"]) == (True, ("Legal", 2))
    add_lists(host, {"new.json": CROWD}, name="anna", replace="on")
    assert table(host)["Anna"][1] == 17
    assert "The organiser replaced your list" in anna.get(anna.url).text


def test_a_later_deadline_lets_players_replace_their_lists_after_the_rounds_have_begun():
    join(host := Host("Bo"), anna := Player())
    assert "until the first round is paired" in words(anna.get(f"{host.url}/hand-in"))
    host.pair()
    anna.edit(f"remove {YEOMAN}")
    Tournament.objects.update(deadline=datetime(2999, 1, 1, tzinfo=UTC))
    join(host, anna)
    assert table(host)["Anna"] == ("Legal", 1)


def test_a_player_whom_the_organiser_has_added_is_told_to_ask_for_their_place():
    assert "ask them for the link to your place" in words(join(host := Host("anna"), Player()))
    assert table(host) == {"anna": ("No list", None)}


def test_no_url_shows_a_rival_or_the_public_anything_of_a_list_until_it_is_revealed():
    host = Host()
    join(host, anna := Player().build(bench=[model("Yeoman", name="Spare")]))
    join(host, rival := Player("Bo").build(faction="Heretic Legions", models=[]))
    host.pair()
    pages = ["", ".json", "/screen", "/standings.csv", "/pairings/1", "/log", "/hand-in", "/lists.csv"]
    opened = ["/lists", f"/lists/{host.key('Anna')}"]

    def showing(browser, *secrets):
        shown = {page: browser.get(host.url + page).text for page in [*pages, "/lists.pdf", *opened]}
        return [page for page, text in shown.items() if any(secret in text for secret in secrets)]

    assert showing(rival, "Anna’s band", "Antioch") == showing(Browser(), "Anna’s band", "Antioch") == []
    assert showing(anna, "Anna’s band") == ["/hand-in", *opened]
    host.post(f"{host.url}/lists/reveal", do="reveal")
    assert (showing(Browser(), "Antioch"), showing(rival, "Spare")) == (opened, [])
    host.post(f"{host.url}/lists/reveal", do="hide")
    assert showing(rival, "Antioch") == []


def test_a_list_takes_no_picture_and_its_warband_keeps_them():
    anna = Player()
    anna.edit(f"banner {(picture := store_picture(anna.warband, jpeg()))}")
    join(host := Host(), anna)
    assert (
        picture
        not in host.get(f"{host.url}/lists/{host.key('Anna')}").text + host.get(f"{host.url}.json").text
    )
    assert anna.state["banner"] == picture
    assert "has changed since" not in anna.get(f"{host.url}/hand-in").text


def test_a_list_is_judged_by_the_present_rules_and_their_reverse_loses_nothing():
    host = Host(most_models=14)
    add_lists(host, {"ann.json": CROWD, "bo.json": LANTERN})
    rules, page = host.tournament.stated_rules, host.get(f"{host.url}/lists.csv").text
    assert table(host) == {"ann": ("Illegal", 17), "bo": ("Legal", 1)}
    Tournament.objects.update(stated_rules={"edition": [CURRENT], "banned": ["Pistol"]})
    assert table(host) == {"ann": ("Legal", 17), "bo": ("Illegal", 1)}
    Tournament.objects.update(stated_rules={"edition": ["trench-crusade-1.6.3"]})
    assert "written for Trench Crusade 1.0.2" in host.get(f"{host.url}/lists").text
    Tournament.objects.update(stated_rules=rules)
    assert host.get(f"{host.url}/lists.csv").text == page


def test_a_warband_that_only_followed_a_change_of_rules_has_not_changed_since():
    join(host := Host(), anna := Player())
    change = preview_of(host.tournament, EventRules(edition=("trench-crusade-1.6.3",)))
    change_rules(host.tournament, change, publication(change, current_registry()))
    assert anna.state["ruleset"] == "trench-crusade-1.6.3"
    assert "changed since" not in (anna.get(anna.url).text + anna.get(f"{host.url}/hand-in").text).lower()


def test_the_organiser_adds_many_lists_and_replaces_none_unasked():
    host = Host("Ann Lee")
    named = json.dumps(json.loads(LANTERN) | {"player_name": "Bo"})
    other_game = json.dumps(roster(ruleset="wyrdwars-2.2.1", faction="Skaven"))
    lists = {
        "ann_lee.json": LANTERN,
        "1.json": named,
        "2.json": named,
        "bad.json": "{",
        "rat.json": other_game,
    }
    for _ in range(2):
        assert words(add_lists(host, lists)).count("could not be read") == 2
        assert table(host) == dict.fromkeys(["Ann Lee", "Bo", "Bo 2"], ("Legal", 1))
    assert "has a list already" in words(add_lists(host, {"bo.json": CROWD}))
    assert "could not be read" in words(add_lists(host, {"bo.json": "{"}, replace="on"))
    assert add_lists(host, lists, name="Bo").status_code == 422
    assert table(host)["Bo"] == ("Legal", 1)


def test_an_unreadable_or_stale_replacement_leaves_the_earlier_list():
    host = Host("Ann")
    url = f"{host.url}/lists/{host.key('Ann')}"
    empty_page = as_shown(host.get(url).text)["seen"]
    host.post(url, seen=empty_page, files=files_of({"a.json": LANTERN}))
    seen = as_shown(host.get(url).text)["seen"]
    assert "while this page was open" in words(
        host.post(url, seen=empty_page, files=files_of({"b.json": CROWD}))
    )
    assert "could not be read" in words(host.post(url, seen=seen, files=files_of({"b.json": "{"})))
    assert table(host) == {"Ann": ("Legal", 1)}
    host.post(url, seen=seen, files=files_of({"b.json": CROWD}))
    assert table(host)["Ann"][1] == 17


def test_the_organiser_marks_an_unread_line_as_only_a_note():
    page = add_lists(host := Host(), {"ann.txt": "New Antioch\nLieutenant\nZorblax"}).text
    assert table(host) == {"ann": ("Needs a look", 1)}
    host.post(f"{host.url}/lists/mark", note=re.search(r'name="note" value="([^"]+)"', page)[1])
    assert table(host) == {"ann": ("Legal", 1)}


def test_each_sheet_names_its_player_and_is_printed_again_after_a_change(pango):
    add_lists(host := Host(), {"a.json": LANTERN}, name="Ann Lee")
    assert "1 of 1 printed" in host.get(f"{host.url}/lists.pdf").text
    reader = PdfReader(io.BytesIO(host.get(f"{host.url}/lists.pdf").content))
    assert (reader.outline[0].title, "Ann Lee · Lantern" in reader.pages[-1].extract_text()) == (
        "Ann Lee: Lantern",
        True,
    )
    Tournament.objects.update(stated_rules={"edition": [CURRENT], "most_models": 1})
    assert host.client.get(f"{host.url}/lists.pdf").status_code == 302
