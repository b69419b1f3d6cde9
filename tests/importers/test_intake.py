"""The import box, its review, and backups."""

import html
import json
import re

import jsonschema
import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.test import Client

from armoury.installed import current_registry
from rosters.formats import backup_export
from rosters.formats.json_schema import roster_json_schema
from rosters.formats.roster_export import roster_fields
from tests.helpers import CASES, CURRENT, ROOT, model, roster, sheet_of
from warbands import revisions
from warbands.models import Warband
from warbands.rules.unread import line_key

pytestmark = pytest.mark.django_db
TYPED = "New Antioch\nLieutenant: pistol, swrod\n3x Yeoman: bolt action rifle, bayonet"
VETERANS = """## Ash Choir ##
Faction: New Antioch
## Elites ##
Lieutenant
• Equipment: Pistol
• Injuries: Leg Wound
## Troops ##
Yeoman
"""


class ReviewPage:
    def __init__(self, client, text):
        self.client, self.response = client, client.post("/import", {"text": text})
        self.draft = html.unescape(re.search(r'name="draft" value="([^"]*)"', self.response.text).group(1))

    def answer(self, **answers):
        self.response = self.client.post("/import/review", {"draft": self.draft, **answers})
        return self.response

    def keep(self, **answers):
        assert self.answer(keep="yes", **answers).status_code == 302
        return revisions.sheet_of(Warband.objects.latest("pk").latest, current_registry())


def test_a_review_suggests_names_and_stores_nothing(client):
    page = ReviewPage(client, TYPED).response
    assert '<optgroup label="Did you mean">' in page.text
    assert "3 × Yeoman" in page.text
    assert not Warband.objects.exists()


def test_an_answer_replaces_an_unknown_name(client):
    sheet = ReviewPage(client, TYPED).keep(**{"item-swrod": "Sword/Axe"})
    assert sheet.legal
    assert roster_fields(sheet)["models"][0] == model("Lieutenant", "Pistol", "Sword/Axe")


@pytest.mark.parametrize(("answer", "is_legal"), [("", False), ("-", True)])
def test_what_stays_unmatched_is_a_note_on_its_model(client, answer, is_legal):
    page = ReviewPage(client, TYPED)
    sheet = page.keep(**{"item-swrod": answer})
    assert (sheet.legal, "swrod" in sheet.models[0].model.notes) == (is_legal, True)


def test_an_unmatched_item_is_named_without_its_article(client):
    sheet = ReviewPage(client, "New Antioch\nLieutenant with a pistol and a teapot").keep()
    assert [problem.message for problem in sheet.problems] == ["Trench Crusade 1.0.2 has no Teapot"]


def test_the_files_prices_stand_beside_ours(client):
    page = ReviewPage(client, "New Antioch, 1.0.2\nLieutenant (90 ducats): pistol").response
    assert re.search(r"76\b[^<]*</td>\s*<td[^>]*>\s*<b>90\b[^<]*</b>\s*<small>differs", page.text)


def test_the_player_settles_the_rules_and_the_list(client):
    page = ReviewPage(client, TYPED)
    assert "The list does not settle this" in page.response.text
    sheet = page.keep(edition="trench-crusade-1.6.3", list="Kingdom of Alba Assault Detachment")
    assert (sheet.catalogue.edition.key, sheet.catalogue.list.is_variant) == ("trench-crusade-1.6.3", True)


def test_one_screen_asks_for_what_a_veteran_lacks(client):
    page = ReviewPage(client, VETERANS)
    assert "The file has no <b>Experience Points</b>" in page.response.text
    answers = {
        "game": "4",
        "patron": "Temporal Lord",
        "unspent-ducats": "35",
        "unspent-glory": "2",
        "xp-0": "1",
    }
    sheet = page.keep(**answers)
    campaign = roster_fields(sheet)["campaign"]
    assert (campaign["game"], campaign["patron"], sheet.models[0].career.xp) == (4, "Temporal Lord", 1)
    assert (sheet.purse, sheet.legal) == ({"ducats": 35, "glory": 2}, True)


def test_a_bad_answer_is_asked_again(client):
    response = ReviewPage(client, VETERANS).answer(keep="yes", game="0")
    assert (response.status_code, "greater than or equal to 1" in response.text) == (200, True)
    assert not Warband.objects.exists()


@pytest.mark.parametrize("draft", ["", "{", '{"source": "x", "edition": "chess"}', '{"source": "x"}'])
def test_a_damaged_review_is_an_error(client, draft):
    response = client.post("/import/review", {"draft": draft, "keep": "yes"})
    assert (response.status_code, "Nothing was imported" in response.text) == (400, True)


def test_what_cannot_be_read_stays_in_the_box(client):
    response = client.post("/import", {"text": "<b>shopping</b>"})
    assert (response.status_code, "&lt;b&gt;shopping&lt;/b&gt;</textarea>" in response.text) == (400, True)


def test_a_pasted_share_link_is_copied(tab, stranger):
    assert stranger.post("/import", {"text": f" http://testserver{tab.share_url} "}).status_code == 302
    assert Warband.objects.count() == 2


def test_another_sites_link_is_not_fetched(client):
    response = client.post("/import", {"text": "https://example.com/warband/detail/7"})
    assert (response.status_code, "fetches nothing" in response.text) == (400, True)


def restore(client, content):
    return client.post("/import", {"file": SimpleUploadedFile("backup.json", content)}, follow=True)


def test_a_backup_restores_every_warband_once(own, client):
    veteran = roster(model("Lieutenant", xp=3, skills=["Hunter"]), campaign={"game": 3}, arsenal=["Pistol"])
    tabs = [
        own(roster(model("Yeoman"), name="Lantern")),
        own(roster(model("Yeoman"), name="Lantern")),
        own(veteran),
    ]
    saved, elsewhere = client.get("/backup").content, Client()
    before = [roster_fields(each.sheet) for each in tabs]
    assert "Warbands restored: 3." in restore(elsewhere, saved).text
    assert "Here already: 3." in restore(elsewhere, saved).text
    assert json.loads(elsewhere.get("/backup").content)["warbands"] == before


def test_one_bad_warband_does_not_stop_a_restore(client):
    fields = {
        "format": "firestep-backup/1",
        "warbands": [roster(model("Dragon")), 7, roster(model("Yeoman"))],
    }
    page = restore(client, json.dumps(fields).encode()).text
    assert ("Warbands restored: 1." in page, "Warband 1 was not restored" in page) == (True, True)


def test_a_backup_too_large_to_import_comes_in_parts(own, client, monkeypatch):
    monkeypatch.setattr(backup_export, "MOST_WARBANDS", 1)
    own(roster(name="One"))
    own(roster(name="Two"))
    assert "Part 2" in client.get("/backup").text
    assert client.get("/backup?part=2").json()["warbands"][0]["name"] == "Two"
    assert client.get("/backup?part=3").status_code == 404


def test_the_published_schema_is_current(client):
    published = (ROOT / "docs" / "roster.schema.json").read_text(encoding="utf-8")
    assert client.get("/api/v1/roster.schema.json").text == published == roster_json_schema()


@pytest.mark.parametrize("file", sorted({case["file"] for case in CASES}))
def test_the_schema_describes_cases_and_exports(file):
    validator = jsonschema.Draft202012Validator(json.loads(roster_json_schema()))
    for case in [case for case in CASES if case["file"] == file][::7]:
        validator.validate(case["roster"])
        validator.validate(roster_fields(sheet_of(case["roster"])))
    assert not validator.is_valid(roster({"kit": []}))


UNSURE = "New Antioch\nLieutenant: pistol\nZorblax"


def test_an_unread_line_stays_a_problem_until_it_is_marked_as_a_note(client):
    page = ReviewPage(client, UNSURE)
    assert '<b class="unsure">Needs a look</b>' in page.response.text
    assert [problem.code for problem in page.keep().problems] == ["unread"]
    sheet = page.keep(**{f"line-{line_key('Zorblax')}": "-"})
    assert (sheet.legal, sheet.document.notes) == (True, "Zorblax")


@pytest.mark.parametrize(("answer", "ducats"), [("In the warband", 100), ("Benched, in a campaign", 70)])
def test_the_player_says_what_reserves_are(client, answer, ducats):
    page = ReviewPage(client, "New Antioch\nLieutenant\nReserves\nYeoman")
    sheet = page.keep(**{f"line-{line_key('Reserves: Yeoman')}": answer})
    assert (sheet.cost["ducats"], len(sheet.models), sheet.document.unread) == (ducats, 2, ())


@pytest.mark.parametrize(
    ("shown", "sent", "chosen", "budget"),
    [
        ("700", "700", "Papal States Intervention Force", 500),
        ("500", "500", "New Antioch", 700),
        ("700", "800", "Papal States Intervention Force", 800),
        ("500", "700", "Papal States Intervention Force", 700),
    ],
)
def test_the_budget_follows_the_list_unless_it_was_typed(client, shown, sent, chosen, budget):
    answers = {"suggested-budget-ducats": shown, "budget-ducats": sent}
    assert ReviewPage(client, TYPED).keep(edition=CURRENT, list=chosen, **answers).budget["ducats"] == budget


def test_a_paste_beside_a_file_is_an_error_that_keeps_the_paste(client):
    response = client.post("/import", {"text": "Yeoman", "file": SimpleUploadedFile("a.txt", b"Lieutenant")})
    assert (response.status_code, "Yeoman</textarea>" in response.text) == (400, True)
    assert "both a file and pasted text" in response.text


def test_the_builder_marks_a_line_as_a_note_and_undoes_that(own):
    tab = own(roster(model("Lieutenant"), unread=["Zorblax", "Quux"]))
    assert f'value="note-line {line_key("Quux")}">Only a note' in tab.open().text
    tab.do(f"note-line {line_key('Quux')}")
    tab.do(f"discard-line {line_key('Zorblax')}")
    assert (tab.sheet.legal, tab.sheet.document.notes) == (True, "Quux")
    tab.do("undo")
    tab.do("undo")
    assert (tab.sheet.document.unread, tab.sheet.document.notes) == (("Zorblax", "Quux"), "")
