"""A tournament downloads as one file, and imports again whole."""

import json

import pytest
from django.core.files.base import ContentFile

from tests.campaigns.players import Browser, Player, words
from tests.helpers import CURRENT, model, roster
from tests.tournaments.running import Host
from tests.tournaments.test_lists import add_lists, join
from tests.tournaments.test_pair_command import EXAMPLE
from tournaments.models import Tournament

pytestmark = pytest.mark.django_db


def upload(browser, content, **fields):
    content = content if isinstance(content, str) else json.dumps(content)
    return browser.post(
        "/tournaments/import", file=ContentFile(content.encode(), name="event.json"), **fields
    )


def imported_and_downloaded(browser, content):
    return browser.get(f"{upload(browser, content).context['tournament'].get_absolute_url()}.json").text


def test_a_tournament_in_play_comes_back_as_the_same_file_without_its_secrets():
    rules = {"most_models": 14, "banned": "Shotgun", "text": "Painted.", "time_zone": "Europe/London"}
    host = Host("Cy", "Di", "Ed", "Flo", "Gil", deadline="2099-05-31T18:00", planned_rounds=3, **rules)
    join(host, Player("Zoë").build(bench=[model("Yeoman")]))
    link = Player("Bo").warband.share_links.get()
    add_lists(host, {"cy.txt": "New Antioch\nLieutenant: lucky hat\nZorblax"}, links=link.get_absolute_url())
    host.play_round()
    host.pair(typed="Relic Hunt")
    first, second, third, _ = host.matches
    host.phone_of(first.second).send("report", first, 0, 4)
    host.change("drop", second.first.name)
    host.score(third, 0, 0)

    content = host.get(f"{host.url}.json").text
    fields, tournament = json.loads(content), host.tournament
    assert fields["rules"] == {"most_models": 14, "banned": ["Shotgun"], "text": "Painted."}
    assert fields["planned_rounds"] == 3
    assert (fields["deadline"], fields["scenarios"]) == ("2099-05-31T17:00:00+00:00", ["", "Relic Hunt"])
    assert [each["name"] for each in fields["players"] if "list" in each] == ["Cy", "Zoë", "Bo’s band"]
    reported, forfeited, drawn, bye = fields["rounds"][1]
    assert (reported["reported"], drawn["scores"]) == ({"scores": [0, 4], "by": first.second.name}, [0, 0])
    assert (forfeited["forfeits"], list(bye)) == ([second.first.name], ["players"])
    claims = tournament.participants.exclude(claim_token="").values_list("claim_token", flat=True)
    secrets = [tournament.join_token, tournament.organiser_token, link.token, *claims]
    assert not [token for token in secrets if token in content]
    assert imported_and_downloaded(Browser(), content) == content


@pytest.mark.ci_only
def test_an_added_pack_travels_with_the_file():
    maker = Browser()
    pack = maker.post("/packs", do="make", name="Club rules", ruleset=CURRENT).context["pack"]
    layers = [f"{pack.key}@1"]
    players = [{"name": "A", "list": roster(model("Lieutenant"), layers=layers)}, {"name": "B"}]
    content = imported_and_downloaded(maker, EXAMPLE | {"layers": layers, "players": players})
    assert imported_and_downloaded(maker, content) == content

    elsewhere = imported_and_downloaded(other := Browser(), content)
    [new_ref] = json.loads(elsewhere)["layers"]
    assert elsewhere.replace(new_ref, layers[0]) == content
    assert "1 legal" in words(other.get(f"{Tournament.objects.latest('pk').get_absolute_url()}/lists"))


def test_the_least_file_imports_once_however_often_the_button_is_pressed():
    browser = Browser()
    assert "skipped: 'venue'" in words(upload(browser, EXAMPLE | {"venue": "Hall"}, attempt="one"))
    upload(browser, EXAMPLE | {"venue": "Hall"}, attempt="one")
    [match] = Tournament.objects.get().rounds.get().matches.all()
    assert (str(match), match.table, match.is_settled) == ("“A” 3–1 “B”", 1, True)


@pytest.mark.parametrize(
    ("fields", "cause"),
    [
        ({"ruleset": "chess"}, "no ruleset named 'chess'"),
        ({"deadline": "2030-01-01T10:00"}, "'deadline' should have timezone"),
        ({"planned_rounds": 0}, "'planned_rounds' should be"),
        ({"time_zone": "Mars/Olympus"}, "'time_zone' should be a time zone"),
        ({"rules": {"budget": {"beans": 1}}}, "beans"),
        ({"players": [{"name": "A", "list": {}}, {"name": "B"}]}, "the list of 'A' cannot be read"),
        ({"rounds": [[{"players": ["A"], "table": 1}, {"players": ["B"], "table": 1}]]}, "at table 1"),
    ],
)
def test_a_faulty_file_is_refused_whole(fields, cause):
    response = upload(Browser(), EXAMPLE | fields)
    assert (response.status_code, Tournament.objects.count()) == (422, 0)
    assert cause in words(response)
