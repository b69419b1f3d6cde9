import csv
import io
import json
import re
from datetime import timedelta

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.utils import timezone
from pypdf import PdfReader

from tests.helpers import CURRENT, model, roster
from tests.importers.test_companion import export, exported
from tournaments.lists.reading import MOST_LISTS
from tournaments.lists.rows import rows_of
from tournaments.models import Entrant, ListCheck, Tournament

pytestmark = pytest.mark.django_db
OWN = json.dumps(roster(model("Lieutenant", "Pistol"), name="Lantern"))
LISTS = {
    "own.json": OWN,
    "typed.txt": "Heretic Legions\n3x Heretic Trooper: bolt action rifle",
    "companion.json": json.dumps(export(exported("Lieutenant", "md_lieutenant", 75))),
    "photo.png": b"\x89PNG\r\n",
}


def hand_in(client, lists, **fields):
    files = [SimpleUploadedFile(n, c if isinstance(c, bytes) else c.encode()) for n, c in lists.items()]
    return client.post("/tournament", {"files": files, "edition": CURRENT, "ducats": 700, **fields})


def table(client, lists, **fields):
    content = client.get(f"{hand_in(client, lists, **fields).url}.csv").content
    return list(csv.DictReader(io.StringIO(content.decode("utf-8-sig"))))


def test_mixed_formats_make_one_table_and_a_bad_file_stops_nothing(client):
    rows = table(client, LISTS)
    assert [(row["Verdict"], row["Ducats"], row["Stated ducats"]) for row in rows] == [
        ("Legal", "76", ""),
        ("Illegal", "120", ""),
        ("Legal", "70", "75"),
        ("Unreadable", "", ""),
    ]
    assert ("Heretic Priest" in rows[1]["Problems"], "a picture" in rows[3]["Problems"]) == (True, True)
    assert "2 of 4 lists are legal" in client.get(ListCheck.objects.get().get_absolute_url()).text


def test_the_organisers_budget_outranks_the_files(client):
    rich = json.dumps(roster(model("Lieutenant", "Pistol"), budget={"ducats": 5000}))
    assert "over the budget of 75" in table(client, {"rich.json": rich}, ducats=75)[0]["Problems"]


def test_a_list_for_other_rules_is_checked_under_the_organisers(client):
    [row] = table(client, {"old.json": json.dumps(json.loads(OWN) | {"ruleset": "trench-crusade-1.6.3"})})
    assert (row["Verdict"], "written for Trench Crusade 1.6.3" in row["Notes"]) == ("Legal", True)


def test_a_campaign_gives_a_list_nothing(client):
    veteran = roster(
        model("Lieutenant", xp=2, skills=["Hunter"]), model("Yeoman", benched=True), campaign={"game": 5}
    )
    [row] = table(client, {"veteran.json": json.dumps(veteran)})
    assert (row["Verdict"], row["Models"], "campaign warband" in row["Notes"]) == ("Legal", "1", True)


def test_a_benched_model_is_named_and_takes_no_part(client):
    planned = roster(model("Lieutenant"), bench=[model("Lieutenant", name="Spare")])
    [row] = table(client, {"planned.json": json.dumps(planned)})
    assert (row["Verdict"], row["Models"], "take no part: Spare" in row["Notes"]) == ("Legal", "1", True)


def test_only_this_servers_links_are_read(tab, stranger):
    links = f"Ada: http://testserver{tab.share_url}\n\nhttps://example.com/list\n/s/{'a' * 27}"
    assert [row["Verdict"] for row in table(stranger, {}, links=links)] == [
        "Legal",
        "Unreadable",
        "Unreadable",
    ]


@pytest.mark.parametrize("name", ["=1+1", "+1", "-1", "@SUM(A1)"])
def test_names_stay_text_in_a_spreadsheet(client, name):
    [row] = table(client, {f"{name}.json": json.dumps(roster(name=name))})
    assert (row["File"], row["Warband"]) == (f"'{name}.json", f"'{name}")


@pytest.mark.parametrize("count", [0, MOST_LISTS + 1])
def test_too_few_or_too_many_lists_are_refused(client, count):
    response = hand_in(client, {f"{number}.json": OWN for number in range(count)})
    assert (response.status_code, f"from 1 to {MOST_LISTS} lists" in response.text) == (422, True)


def test_the_sheets_are_printed_one_at_a_time_into_one_pdf(client, pango):
    url = hand_in(client, LISTS).url
    assert client.get(f"{url}.pdf?paper=a4").url == f"{url}/sheets?paper=a4"
    for done in (1, 2, 3):
        assert f"{done} of 3 printed" in client.get(f"{url}/sheets?paper=a4").text
    reader = PdfReader(io.BytesIO(client.get(f"{url}.pdf?paper=a4").content))
    assert [each.title for each in reader.outline] == ["Lantern", "Heretic Legions warband", "Ash Choir"]


@pytest.mark.parametrize("ending", ["", ".csv", ".pdf", "/sheets"])
def test_the_lists_are_the_organisers_until_deleted(client, stranger, ending):
    url = hand_in(client, {"own.json": OWN}).url + ending
    assert stranger.get(url).status_code == 404
    ListCheck.objects.update(created_at=timezone.now() - timedelta(days=800))
    hand_in(client, {"own.json": OWN})
    assert client.get(url).status_code in (200, 302)


def test_the_organiser_finds_every_check_and_deletes_one_after_confirming(client, stranger):
    url = hand_in(client, {"own.json": OWN}).url
    player = ListCheck.objects.get().player
    ListCheck.objects.bulk_create(ListCheck(player=player) for _ in range(12))
    assert url in client.get("/tournament").text
    assert "Delete this list?" in client.get(f"{url}/delete").text
    assert (stranger.post(f"{url}/delete").status_code, Entrant.objects.count()) == (404, 1)
    client.post(f"{url}/delete")
    assert (client.get(url).status_code, Entrant.objects.count(), ListCheck.objects.count()) == (404, 0, 12)


def test_the_organiser_marks_an_unread_line_as_only_a_note(client, stranger):
    url = hand_in(client, {"typed.txt": "New Antioch\nLieutenant\nZorblax"}).url
    Entrant.objects.update(pdf=b"%PDF")
    page = client.get(url).text
    assert ("1 needs a look" in page, "Needs a look" in client.get(f"{url}.csv").text) == (True, True)
    tap = {"note": re.search(r'name="note" value="([^"]+)"', page).group(1)}
    assert stranger.post(url, tap).status_code == 404
    page = client.post(url, tap, follow=True).text
    assert ("1 of 1 list is legal" in page, "The organiser marked" in page) == (True, True)
    assert Entrant.objects.get().pdf is None
    assert "dealt with already" in client.post(url, tap, follow=True).text


def test_the_organiser_marks_a_name_that_matches_nothing_as_only_a_note(client):
    text = "New Antioch\nLieutenant: pistol, lucky hat\n2x Yeoman: shotgun, lucky hat\n2x Doggo"
    url = hand_in(client, {"typed.txt": text}).url
    taps = re.findall(r'name="note" value="([^"]+)"', client.get(url).text)
    assert len(taps) == 2
    assert "1 needs a look" in client.post(url, {"note": taps[0]}, follow=True).text
    assert "dealt with already" in client.post(url, {"note": taps[0]}, follow=True).text
    page = client.post(url, {"note": taps[1]}, follow=True).text
    assert ("1 of 1 list is legal" in page, "marked &#x27;Doggo&#x27;" in page) == (True, True)
    assert ",Legal,156," in client.get(f"{url}.csv").text


def test_the_headings_verb_agrees_with_the_number_of_legal_lists(client):
    lists = dict(list(LISTS.items())[:2])
    assert "1 of 2 lists is legal" in client.get(hand_in(client, lists).url).text


def test_a_check_can_cap_the_models_and_ban_things(client):
    lists = {
        "crowd.json": json.dumps(roster(model("Lieutenant"), model("Yeoman", count=16))),
        "own.json": OWN,
    }
    assert [row["Verdict"] for row in table(client, lists)] == ["Legal", "Legal"]
    crowd, own = table(client, lists, most_models=14, banned="pistol")
    assert ("17 models, and the event allows 14" in crowd["Problems"], "bans Pistol" in own["Problems"]) == (
        True,
        True,
    )
    assert "nothing named" in hand_in(client, lists, banned="Pistle").text


def test_a_row_opens_as_a_sheet(client):
    page = client.get(hand_in(client, {"own.json": OWN}).url).text
    assert "Pistol" in client.get(re.search(r'href="([^"]+/lists/\d+)"', page)[1]).text


@pytest.mark.parametrize("has_only_words", [False, True])
def test_a_check_becomes_one_tournament_with_its_rules_and_lists(client, tab, has_only_words):
    url = hand_in(client, LISTS, ducats=800, glory=1, links=tab.share_url).url
    if has_only_words:  # as 0.1.0 stored it
        ListCheck.objects.update(stated_rules=None)
    [target] = {client.post(f"{url}/convert", {"name": "Cup"}).url for _ in range(2)}
    assert target in client.get(url).text
    client.post(f"{url}/delete")
    tournament = Tournament.objects.get()
    assert (tournament.rules.edition, tournament.rules.budget) == ((CURRENT,), {"ducats": 800, "glory": 1})
    rows = [(row.player_name, row.verdict, row.stored.source) for row in rows_of(tournament)]
    assert rows[:2] == [("own", "Legal", "own.json"), ("typed", "Illegal", "typed.txt")]
    assert (rows[3][1], rows[4][2]) == ("Unreadable", "A share link")
