"""Making and changing a tournament, its links, and what accounts do to it."""

import io
import json
import zipfile
from datetime import UTC, datetime, timedelta

import pytest
from django.utils import timezone

from tests.accounts.people import delete_account, opens, recovery_link, sign_in, sign_up
from tests.campaigns.players import Browser, Player, words
from tests.events.helpers import as_shown
from tests.helpers import CURRENT
from tests.tournaments.running import Host
from tournaments.models import Tournament
from upkeep.pruning import prune

pytestmark = pytest.mark.django_db


def edit(host, page, shown=None, **fields):
    url = f"{host.url}/{page}"
    return host.post(url, **as_shown((shown or host.get(url)).text) | fields)


def test_a_deadline_is_in_the_organisers_time_zone():
    host = Host(deadline="2030-07-01T18:00", time_zone="Europe/Warsaw")
    assert host.tournament.deadline == datetime(2030, 7, 1, 16, tzinfo=UTC)
    assert "Monday 1 July 2030, 18:00 (Europe/Warsaw)" in words(Browser().get(host.url))
    assert 'value="2030-07-01T18:00"' in host.get(f"{host.url}/organise").text


@pytest.mark.parametrize("deadline", ["soon", "0001-01-01T00:00", "2030-03-31T02:30"])
def test_a_time_that_does_not_exist_is_refused(deadline):
    fields = {"name": "Cup", "ruleset": CURRENT, "time_zone": "Europe/Warsaw", "deadline": deadline}
    response = Browser().post("/tournaments", **fields)
    assert (response.status_code, "Deadline for lists: " in words(response)) == (422, True)


def test_a_repeated_request_makes_one_tournament_and_only_its_people_have_it_listed():
    host = Host()
    host.post("/tournaments", name="Mud Cup", time_zone="UTC", ruleset=CURRENT)
    assert Tournament.objects.count() == 1
    host.post(f"{host.url}/players", do="add", name="Anna")
    for page in ("/", "/tournaments"):
        listed = [host.url in each.get(page).text for each in (host, host.phone_of("Anna"), Browser())]
        assert listed == [True, True, False]


def test_a_stale_page_keeps_the_other_organisers_deadline():
    host = Host("Anna")
    anna, stale = host.enter("Anna"), host.get(f"{host.url}/organise")
    edit(host.second_organiser(), "organise", do="save", deadline="2030-07-01T18:00")
    edit(host, "organise", stale, do="save", name="Wire Cup")
    assert (host.tournament.name, host.tournament.deadline.year) == ("Wire Cup", 2030)
    assert anna.sheet.document.event.name == "Wire Cup"


def test_a_change_of_rules_is_previewed_and_then_told_to_each_player():
    host = Host("Anna")
    anna = host.enter("Anna")
    page = edit(host, "rules", most_models=1)
    assert words(page).count("Anna: Anna’s band") == 1
    assert "New problem" in words(page)
    assert host.tournament.rules.most_models is None
    edit(host, "rules", page, previewed=page.context["change"].fingerprint)
    assert host.tournament.rules.most_models == anna.sheet.document.event.rules.most_models == 1
    assert "The organiser changed the rules of Mud Cup" in words(anna.get(anna.url))


def test_deleting_it_releases_the_warbands_whole():
    host = Host("Anna", "Ben")
    anna = host.enter("Anna")
    host.tournament.participants.update(warband=None)
    host.play_round()
    assert "2 players" in words(host.get(f"{host.url}/delete"))
    host.post(f"{host.url}/delete")
    assert not Tournament.objects.exists()
    assert (anna.sheet.document.event, anna.sheet.model_count) == (None, 2)


def test_replacing_the_organisers_link_removes_the_others_and_the_links_that_they_saw():
    host = Host("Anna")
    other, link, old = host.second_organiser(), host.place_link("Anna"), host.tournament
    assert opens(other.client, f"{host.url}/rounds")
    host.post(f"{host.url}/organise", do="new-organiser-link")
    assert [opens(each.client, f"{host.url}/rounds") for each in (host, other)] == [True, False]
    assert other.get(link).status_code == 404
    assert "was replaced" in words(other.get(f"/tournaments/organiser/{old.organiser_token}"))


def test_signing_in_brings_along_a_browsers_tournaments_and_places():
    sign_up((laptop := Browser()).client)
    host = Host("Anna")
    for browser in (host.phone_of("Anna"), host):
        sign_in(browser.client)
    context = laptop.get(host.url).context
    assert (context["is_organiser"], context["own"].name) == (True, "Anna")


def test_replacing_a_recovery_link_takes_back_what_an_intruder_gave_themselves():
    host = Host("Anna")
    host.phone_of("Anna", host)
    other, before, intruder = host.second_organiser(), host.tournament, Browser()
    intruder.post(recovery_link(host.client))
    intruder.post(recovery_link(Player("Zed").client))
    assert intruder.get(host.url).context["is_organiser"]
    host.post("/recovery")
    assert [each.get(host.url).context["is_organiser"] for each in (host, other, intruder)] == [
        True,
        False,
        False,
    ]
    assert host.get(host.url).context["own"].name == "Anna"
    assert host.tournament.join_token != before.join_token


def test_an_accounts_export_has_its_games_and_its_list_and_no_link():
    host = Host("Anna", "Ben")
    sign_up((anna := host.enter("Anna")).client)
    host.play_round()
    text = zipfile.ZipFile(io.BytesIO(anna.get("/account/export").getvalue())).read("account.json").decode()
    (event,) = json.loads(text)["tournament_events"]
    assert (event["place"]["list"]["name"], event["place"]["games"][0]["scores"]) == ("Anna’s band", [5, 2])
    assert host.tournament.join_token not in text


def test_a_deleted_account_leaves_its_results_under_a_placeholder():
    host = Host("Anna", "Ben")
    sign_up((anna := host.enter("Anna")).client)
    host.play_round()
    before = host.points
    delete_account(anna.client)
    assert host.points == {"Former player 1": before["Anna"], "Ben": before["Ben"]}
    assert host.tournament.participants.get(is_dropped=True).document == ""
    assert "Anna" not in host.log


def test_a_placeholder_is_like_no_other_name_in_any_case():
    host = Host("Anna", "former player 1")
    sign_up((anna := host.phone_of("Anna")).client)
    host.pair()
    delete_account(anna.client)
    assert set(host.points) == {"former player 1", "Former player 2"}


def test_an_organisers_account_takes_only_an_empty_tournament_with_it():
    host = Host("Anna", "Ben")
    host.post("/tournaments", name="Empty", time_zone="UTC", ruleset=CURRENT)
    sign_up(host.client)
    assert "only organiser of Mud Cup" in words(host.get("/account/delete"))
    delete_account(host.client)
    assert [each.name for each in Tournament.objects.all()] == ["Mud Cup"]


def test_pruning_leaves_events_alone(settings):
    settings.PRUNE_TOURNAMENTS_DAYS, host = 1, Host("Anna")
    prune(timezone.now() + timedelta(days=9))
    assert list(host.points) == ["Anna"]


def test_the_number_of_rounds_can_be_changed_and_a_stale_page_keeps_it():
    host = Host()
    stale, version = host.get(f"{host.url}/organise"), host.get(host.url).context["version"]
    assert edit(host, "organise", do="save", planned_rounds=31).status_code == 422
    edit(host, "organise", do="save", planned_rounds=4)
    assert host.get(host.url).context["version"] != version
    edit(host, "organise", stale, do="save", name="Wire Cup")
    assert "4 Swiss rounds" in words(Browser().get(host.url))
    edit(host, "organise", do="save", planned_rounds="")
    assert host.tournament.planned_rounds is None
    assert "The number of rounds is now open" in host.log
