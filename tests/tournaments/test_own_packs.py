"""Lists that come from their players' own packs: army books, and pasted tables."""

import html
import json
import re

import pytest
from django.core.files.base import ContentFile

from armoury.models import Pack
from tests.armoury.army_forge.books import book
from tests.campaigns.leagues.other_games import GRIMDARK, WYRDWARS
from tests.campaigns.players import Browser, words
from tests.events.test_joining import action_of, follow, submit
from tests.tournaments.running import Host
from tests.tournaments.test_event_file import upload
from tests.tournaments.test_lists import add_lists
from tests.workshop.test_pasting import FULL, paste
from tournaments.lists.rows import rows_of
from tournaments.models import Tournament
from warbands.models import Warband

pytestmark = [pytest.mark.django_db, pytest.mark.ci_only]


@pytest.fixture(params=[GRIMDARK, WYRDWARS])
def host(request):
    return Host(ruleset=request.param)


@pytest.fixture
def anna(host):
    """She has built a list of one model from a pack of her own, and has not handed it in."""
    anna = Browser()
    if host.tournament.rules.edition == (GRIMDARK,):
        anna.post("/packs", do="upload", file=ContentFile(json.dumps(book()).encode(), name="book.json"))
    else:
        paste(anna.client, FULL)
    chooser = anna.get(f"/tournaments/join/{host.tournament.join_token}")
    own = html.unescape(re.search(r'<option value="([^"]+@[^"]+)"', chooser.text)[1])
    builder = anna.post(f"{host.url}/join", faction=own, begin="empty")
    anna.url, entry = builder.wsgi_request.path, builder.context["sheet"].catalogue.list.entries[0]
    anna.sheet = anna.post(f"{anna.url}?seen=1", do=f"recruit {entry.key}").context["sheet"]
    assert anna.sheet.models
    return anna


def summary(sheet):
    return sheet.catalogue.list.name, sheet.cost, [problem.code for problem in sheet.problems]


def held(tournament):
    return [summary(row.sheet) for row in rows_of(tournament)]


def test_such_a_list_is_handed_in_and_survives_the_events_file(host, anna):
    submit(anna, follow(anna, anna.get(anna.url), "Hand in to Mud Cup"), player="Anna")
    assert held(host.tournament) == [summary(anna.sheet)]
    assert "Handed in" in anna.get(anna.url).text
    assert anna.sheet.models[0].entry.name in words(host.get(f"{host.url}/lists/{host.key('Anna')}"))
    upload(Browser(), host.get(f"{host.url}.json").text)
    assert held(Tournament.objects.exclude(pk=host.tournament.pk).get()) == [summary(anna.sheet)]


def test_a_typed_list_is_read_with_its_players_pack(host, anna):
    page, faction = follow(anna, anna.get(f"{host.url}/join"), "Import a file"), anna.sheet.catalogue.list
    review = anna.post(action_of(page), text=f"{faction.name}\n{faction.entries[0].name}")
    assert [each.entry.name for each in review.context["sheet"].models] == [faction.entries[0].name]
    assert review.context["sheet"].document.layers == anna.sheet.document.layers


def test_the_organiser_adds_such_a_list_from_its_file_and_only_then_by_its_link(host, anna):
    link = Warband.objects.latest("pk").share_links.get().get_absolute_url()
    assert "which you do not have" in words(add_lists(host, {}, links=link))
    packs, content = Pack.objects.count(), anna.get(f"{anna.url}.json").text
    add_lists(host, {"anna.json": content, "bo.json": content}, links=link)
    assert (held(host.tournament), Pack.objects.count()) == ([summary(anna.sheet)] * 3, packs + 1)


def test_such_a_list_leaves_its_players_house_rules_behind(host, anna):
    fields = anna.get(f"{anna.url}.json").json()
    pack = anna.post("/packs", do="make", name="Anna’s way", ruleset=fields["ruleset"]).context["pack"]
    fields["layers"].append(f"{pack.key}@1")
    url = anna.post("/import", follow=False, text=json.dumps(fields)).url
    add_lists(host, {"anna.json": anna.get(f"{url}.json").text})
    assert held(host.tournament) == [summary(anna.sheet)]
    assert len(host.get(f"{host.url}.json").json()["added_packs"]) == 1
