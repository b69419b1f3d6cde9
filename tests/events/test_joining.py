"""The joining sequence, which leagues and tournaments share."""

import html
import json
import re
from datetime import timedelta

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.db import connection
from django.test import Client
from django.test.utils import CaptureQueriesContext
from django.utils import timezone

from armoury.installed import current_registry
from campaigns.models import League
from events.changes import publication
from tests.armoury.army_forge.books import book
from tests.campaigns.leagues.other_games import GRIMDARK, WYRDWARS, ending_fields
from tests.campaigns.players import MARKUP, YEOMAN, Browser, Organiser, Player, words
from tests.events.helpers import REAL, as_shown
from tests.helpers import CURRENT, model, roster
from tournaments.models import Tournament
from tournaments.running.terms import change_rules, preview_of
from warbands.document import EventRules
from warbands.models import Player as PlayerRow
from warbands.models import Warband, new_token
from warbands.revisions import sheet_of

pytestmark = pytest.mark.django_db

APRIL = f"{CURRENT}+april-2026"


class Cup:
    button, banner = "Hand in", "Hand in to Mud Cup"

    def __init__(self, edition=CURRENT, name="Mud Cup", **rules):
        stated = {"edition": edition.split("+"), **rules}
        self.row = Tournament.objects.create(name=name, stated_rules=stated)
        self.url, self.link = self.row.get_absolute_url(), f"/tournaments/join/{self.row.join_token}"

    @property
    def entered(self):
        return {each.name: each.warband for each in self.row.participants.all()}

    def change(self, **fields):
        Tournament.objects.filter(pk=self.row.pk).update(**fields)

    def replace_link(self):
        self.change(join_token=new_token())
        return f"/tournaments/join/{Tournament.objects.get(pk=self.row.pk).join_token}"

    def held(self):
        return self.row.participants.get().frozen_document()


class Club:
    button, banner = "Take the seat", "Take your seat in Mud Cup"

    def __init__(self, edition=CURRENT, name="Mud Cup"):
        ending = ending_fields(edition, ends="games", target=5) if edition == GRIMDARK else {}
        self.organiser = Organiser(name=name, edition=edition, **ending)
        self.row = self.organiser.league
        self.url, self.link = self.organiser.url, f"/invite/{self.row.invite_token}"

    @property
    def entered(self):
        return {seat.player_name: seat.warband for seat in self.row.seats.all()}

    def replace_link(self):
        self.organiser.do("new-invitation")
        return f"/invite/{League.objects.get(pk=self.row.pk).invite_token}"


@pytest.fixture(params=[Cup, Club])
def kind(request):
    return request.param


def path_of(page):
    return page.wsgi_request.get_full_path()


def follow(browser, page, text):
    href = re.search(rf'href="([^"]*)"[^>]*>\s*{re.escape(text)}', page.text)[1]
    return browser.get(html.unescape(href))


def submit(browser, page, **fields):
    """The last step, as it is shown and with the fields given."""
    return browser.post(path_of(page), **as_shown(page.text) | {"patron": "temporal-lord"} | fields)


def last_step(player, event):
    return follow(player, player.get(event.link), player.sheet.name)


def build(browser, event, begin="empty", faction="new-antioch"):
    return browser.post(path_of(browser.get(event.link)), faction=faction, begin=begin)


def sheet(warband):
    return sheet_of(warband.latest, current_registry())


def test_a_newcomer_builds_a_warband_and_is_seated(kind):
    event, anna = kind(APRIL), Browser()
    assert "April 2026" in words(anna.get(event.link))
    page = follow(anna, build(anna, event), event.banner)
    assert "Use a copy" not in page.text
    page = submit(anna, page, player="Anna")
    assert (path_of(page), 'href="/recovery">keep your recovery link' in page.text) == (event.url, True)
    warband = Warband.objects.get()
    assert (event.entered, warband.latest.document.layers) == ({"Anna": warband}, ("april-2026",))
    assert path_of(anna.get(event.link)) == event.url
    assert event.banner not in words(anna.get(warband.get_absolute_url()))


def test_a_preview_of_the_link_joins_nobody(kind):
    event = kind()
    players = PlayerRow.objects.count()
    assert Client().get(Client().get(event.link).url).status_code == 404
    assert PlayerRow.objects.count() == players


def test_a_starter_is_fitted_to_the_rules():
    event, anna = Cup(**REAL.model_dump(exclude={"edition"}) | {"most_models": 8}), Browser()
    build(anna, event, "starter")
    built = sheet(Warband.objects.get())
    assert (built.legal, built.budget, built.model_count <= 8) == (True, REAL.budget, True)
    assert built.cost["ducats"] > 700


def test_only_the_lists_of_the_edition_can_be_built(kind):
    event, anna = kind(), Browser()
    other = next(iter(current_registry().edition(WYRDWARS).lists))
    page = build(anna, event, faction=other)
    assert (page.status_code, "no such list" in page.text, Warband.objects.count()) == (422, True, 0)


def test_the_link_leads_back_to_a_warband_that_was_begun_once(kind):
    event, anna = kind(), Player()
    assert path_of(build(anna, event)) == path_of(build(anna, event))
    offered = anna.get(event.link).context["candidates"]
    assert [each.is_for_event for each in offered] == [True, False]


def test_a_warband_that_fits_joins_itself(kind):
    event, anna = kind(), Player(player_name="Anna K")
    submit(anna, last_step(anna, event))
    assert event.entered == {"Anna K": anna.warband}


@pytest.mark.parametrize(
    ("edition", "fields", "said"),
    [(APRIL, {}, "It moves from"), (CURRENT, {"budget": {"ducats": 900}}, "Its budget goes from 900")],
)
def test_a_warband_that_would_be_altered_sends_one_copy(kind, edition, fields, said):
    event, anna = kind(edition), Player(**fields)
    assert said in words(anna.get(event.link))
    page = last_step(anna, event)
    assert [path_of(submit(anna, page, player="Anna")) for _ in range(2)] == [event.url] * 2
    copy = sheet(event.entered["Anna"])
    assert (anna.revision, Warband.objects.count(), len(event.entered)) == (1, 2, 1)
    assert (copy.catalogue.edition.path, copy.budget["ducats"], len(copy.models)) == (edition, 700, 2)


def test_the_warband_itself_can_be_moved_in_the_same_step(kind):
    event, anna = kind(APRIL), Player()
    submit(anna, last_step(anna, event), player="Anna", use="own")
    assert (event.entered, anna.sheet.catalogue.edition.path) == ({"Anna": anna.warband}, APRIL)


def test_a_warband_for_another_event_sends_a_copy(kind):
    first, event, anna = Cup(name="The First"), kind(), Player()
    submit(anna, last_step(anna, first), player="Anna")
    page = last_step(anna, event)
    assert "under the rules of The First" in words(page)
    submit(anna, page)
    assert (anna.sheet.document.event.name, sheet(event.entered["Anna"]).document.event.name) == (
        "The First",
        "Mud Cup",
    )


def test_a_warband_is_judged_by_the_events_rules_and_can_be_mended_first():
    event, anna = Cup(most_models=1), Player()
    assert "1 problem" in words(anna.get(event.link))
    page = last_step(anna, event)
    assert "the event allows 1" in words(page)
    assert event.banner in words(submit(anna, page, edit="yes"))
    assert (event.entered, anna.sheet.legal) == ({}, False)


def test_a_warband_of_another_game_is_not_offered_and_cannot_join(kind):
    event, anna = kind(WYRDWARS), Player()
    assert anna.get(event.link).context["candidates"] == []
    page = anna.post(f"{event.url}/join/{anna.warband.slug}", player="Anna")
    assert (page.status_code, "another game" in page.text, event.entered) == (409, True, {})


def test_a_campaign_warband_enters_a_tournament_as_a_copy_of_its_force():
    event, anna = Cup(), Player()
    anna.start()
    anna.edit(f"bench {YEOMAN}")
    before = anna.state
    submit(anna, last_step(anna, event), player="Anna", use="own")
    copy = event.entered["Anna"].latest.document
    assert (anna.state, copy.campaign, len(copy.models), len(event.held().models)) == (before, None, 1, 1)


def test_typed_text_is_reviewed_under_the_events_edition_and_comes_back(kind):
    event, anna = kind(APRIL), Browser()
    upload = follow(anna, anna.get(event.link), "Import a file")
    review = anna.post(action_of(upload), text="New Antioch\nLieutenant: Pistol\nYeoman")
    assert review.context["sheet"].catalogue.edition.path == APRIL
    submit(anna, anna.post(action_of(review), **as_shown(review.text), keep="yes"), player="Anna")
    assert event.entered == {"Anna": Warband.objects.get()}


def action_of(page):
    return html.unescape(re.search(r'action="(/import[^"]*)"', page.text)[1])


@pytest.mark.parametrize("way", ["file", "link"])
def test_a_roster_file_or_a_share_link_comes_back_and_needs_no_copy(kind, way):
    event, anna, shared = kind(APRIL), Browser(), Player().warband.share_links.get()
    text = {"file": json.dumps(roster(model("Lieutenant"))), "link": f"http://testserver/s/{shared.token}"}[
        way
    ]
    upload = follow(anna, anna.get(event.link), "Import a file")
    refused = anna.post(action_of(upload), text="")
    submit(anna, anna.post(action_of(refused), text=text), player="Anna")
    assert (sheet(event.entered["Anna"]).catalogue.edition.path, Warband.objects.count()) == (APRIL, 2)


def test_an_import_is_reviewed_at_the_events_budget():
    event, anna = Cup(budget=REAL.budget), Browser()
    upload = follow(anna, anna.get(event.link), "Import a file")
    assert anna.post(action_of(upload), text="New Antioch\nYeoman").context["sheet"].budget == REAL.budget


def test_an_import_leads_to_no_other_site():
    page = Browser().post("/import?next=//example.org", follow=False, text=json.dumps(roster()))
    assert page.url == Warband.objects.get().get_absolute_url()


def test_a_taken_name_is_refused_and_changes_nothing(kind):
    event, anna, other = kind(APRIL), Player(), Player("Ben")
    submit(anna, last_step(anna, event), player="Anna")
    for use in ("own", "copy"):
        page = submit(other, last_step(other, event), player="anna", use=use)
        assert (page.status_code, "already a player named" in page.text) == (422, True)
        assert (other.revision, Warband.objects.count()) == (1, 3)
    assert submit(other, page, player=" ").status_code == 422
    submit(other, page, player="Anna B")
    assert list(event.entered) == ["Anna", "Anna B"]


def test_a_list_that_changed_since_the_page_was_shown_is_shown_again(kind):
    event, anna = kind(), Player()
    page = last_step(anna, event)
    anna.edit(f"remove {YEOMAN}")
    again = submit(anna, page, player="Anna")
    assert (again.status_code, event.entered) == (409, {})
    submit(anna, again)
    assert list(event.entered) == ["Anna"]


def test_a_replaced_link_says_so_and_loses_nothing(kind):
    event, anna = kind(), Browser()
    page = follow(anna, builder := build(anna, event), event.banner)
    link = event.replace_link()
    for refused in (anna.get(event.link), submit(anna, page, player="Anna")):
        assert (refused.status_code, "organiser for" in refused.text) == (404, True)
    anna.get(link)
    submit(anna, follow(anna, builder, event.banner), player="Anna")
    assert event.entered == {"Anna": Warband.objects.get()}


def test_a_full_event_says_so(kind, monkeypatch):
    monkeypatch.setattr("tournaments.joining.MAX_PARTICIPANTS", 1)
    monkeypatch.setattr("campaigns.leagues.membership.MAX_SEATS", 1)
    event, anna, ben = kind(), Player(), Player("Ben")
    page = last_step(ben, event)
    submit(anna, last_step(anna, event), player="Anna")
    for refused in (submit(ben, page, player="Ben"), ben.get(event.link), build(ben, event)):
        assert "It is full" in refused.text
    assert (list(event.entered), ben.revision, Warband.objects.count()) == (["Anna"], 1, 2)


def test_nothing_joins_after_the_deadline():
    event, anna = Cup(), Browser()
    page = follow(anna, builder := build(anna, event), event.banner)
    event.change(deadline=timezone.now() - timedelta(minutes=1))
    for refused in (submit(anna, page, player="Anna"), anna.post(f"{event.url}/register", player="Anna")):
        assert "The deadline has passed" in refused.text
    assert ("Handing in has closed" in anna.get(path_of(builder)).text, event.entered) == (True, {})


def test_a_player_registers_now_and_hands_in_later():
    event, anna = Cup(), Player()
    page = follow(anna, anna.get(event.link), "Register now")
    for _ in range(2):
        assert path_of(submit(anna, page, player="Anna")) == event.url
    assert event.entered == {"Anna": None}
    submit(anna, last_step(anna, event))
    assert event.entered == {"Anna": anna.warband}


def test_the_banner_follows_the_list_that_was_handed_in():
    event, anna = Cup(), Player()
    submit(anna, last_step(anna, event), player="Anna")
    assert "Handed in" in anna.get(anna.url).text
    anna.edit(f"remove {YEOMAN}")
    builder = anna.get(anna.url)
    assert ("Changed since you handed in" in builder.text, len(event.held().models)) == (True, 2)
    submit(anna, follow(anna, builder, event.banner))
    assert ("Handed in" in anna.get(anna.url).text, len(event.held().models)) == (True, 1)


def test_a_list_that_only_followed_a_change_of_edition_is_still_handed_in():
    event, anna, registry = Cup(), Player(), current_registry()
    submit(anna, last_step(anna, event), player="Anna")
    change = preview_of(event.row, EventRules(edition=tuple(APRIL.split("+"))))
    change_rules(event.row, change, publication(change, registry))
    assert (anna.sheet.catalogue.edition.path, "Handed in" in anna.get(anna.url).text) == (APRIL, True)


def test_an_old_page_does_not_replace_a_newer_list():
    event, anna = Cup(), Player()
    old = last_step(anna, event)
    submit(anna, last_step(anna.build(name="Second thoughts"), event), player="Anna")
    assert (submit(anna, old, player="Anna").status_code, event.held().name) == (409, "Second thoughts")


def test_the_banner_costs_a_query_only_for_a_warband_that_is_for_an_event():
    event, anna = Cup(), Player()

    def asked():
        with CaptureQueriesContext(connection) as queries:
            anna.get(anna.url)
        return sum("tournaments_" in each["sql"] or "campaigns_" in each["sql"] for each in queries)

    assert asked() == 0
    submit(anna, last_step(anna, event), player="Anna")
    assert asked() == 1


@pytest.mark.parametrize(("way", "funds"), [("latecomer", 800), ("new", 700)])
def test_a_latecomer_builds_with_a_latecomers_money_unless_they_turn_it_down(way, funds):
    event, ben = Club(), Browser()
    event.organiser.seat("Anna").play()
    builder = build(ben, event)
    assert builder.context["sheet"].budget["ducats"] == 800
    submit(ben, follow(ben, builder, event.banner), player="Ben", way=way)
    assert event.entered["Ben"].latest.document.campaign.ledger[0].amounts["ducats"] == funds


@pytest.mark.parametrize("edition", [WYRDWARS, GRIMDARK])
def test_the_other_games_are_joined_in_the_same_way(kind, edition):
    event, anna = kind(edition), Browser()
    offered = re.findall(r'<option value="([^"]+)"', anna.get(event.link).text)
    builder = build(anna, event, faction=html.unescape(offered[-1]))
    submit(anna, follow(anna, builder, event.banner), player="Anna")
    assert event.entered == {"Anna": Warband.objects.get()}


def test_a_players_own_army_book_can_be_built_for_an_event(kind):
    event, anna = kind(GRIMDARK), Browser()
    anna.post("/packs", do="upload", file=SimpleUploadedFile("book.json", json.dumps(book()).encode()))
    own = re.search(r'<option value="([^"]+@[^"]+)"', anna.get(event.link).text)[1]
    submit(anna, follow(anna, build(anna, event, faction=html.unescape(own)), event.banner), player="Anna")
    army = sheet(event.entered["Anna"])
    assert army.document.layers == (own.partition("/")[0],)
    assert "event-rules" not in [problem.code for problem in army.problems]


def test_names_stay_text(kind):
    event, anna = kind(name=MARKUP), Player(MARKUP)
    page = anna.get(f"{path_of(chooser := anna.get(event.link))}/{anna.warband.slug}")
    for each in (chooser, page, submit(anna, page, player=MARKUP), build(anna, event, "empty")):
        assert MARKUP not in each.text
    assert list(event.entered) == [MARKUP]


def test_the_organise_page_shows_the_link_as_a_qr_code(settings):
    settings.BASE_URL = "https://club.example.org"
    event = Club()
    assert 'class="qr-code"' in event.organiser.get(f"{event.url}/organise").text
