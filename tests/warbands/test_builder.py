import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from armoury.installed import install_packs
from tests.helpers import model, roster

pytestmark = pytest.mark.django_db
ANTIOCH = "factions/new-antioch.toml"


def begin(client, tab_of, **fields):
    return tab_of(client, client.post("/new", {"begin": "empty", **fields}).url)


def test_a_new_warband_has_its_leader_and_700_ducats(client, tab_of):
    sheet = begin(client, tab_of, faction="heretic-legions").sheet
    assert ([each.name for each in sheet.models], sheet.document.budget) == (
        ["Heretic Priest"],
        {"ducats": 700, "glory": 0},
    )


def test_the_first_list_in_the_book_is_the_default(client, tab_of):
    assert begin(client, tab_of).sheet.catalogue.list.name == "New Antioch"


def test_a_new_warband_takes_any_size_edition_and_layers(client, tab_of):
    fields = {"list": "papal-states-intervention-force", "ducats": 1000, "glory": 2, "layer": "april-2026"}
    document = begin(client, tab_of, **fields).sheet.document
    assert (document.budget, document.layers) == ({"ducats": 800, "glory": 13}, ("april-2026",))
    older = begin(
        client, tab_of, ruleset="trench-crusade-1.6.3", faction="new-antioch", list="eire-rangers"
    ).sheet
    assert (older.catalogue.list.name, older.catalogue.edition.key) == (
        "Eire Rangers",
        "trench-crusade-1.6.3",
    )


@pytest.mark.parametrize("ducats", ["", "-1", "lots", "1e99"])
def test_a_bad_size_is_explained(client, ducats):
    response = client.post("/new", {"begin": "empty", "ducats": ducats, "name": "Kept"})
    assert response.status_code == 422
    assert "Ducats:" in response.text
    assert 'value="Kept"' in response.text


def test_recruiting_opens_the_new_model(tab):
    assert 'placeholder="Sniper Priest"' in tab.do("recruit sniper-priest").text


def test_equipping_swapping_and_dropping(tab):
    tab.do("buy open shotgun", open=3)
    tab.do("buy 3 sniper-rifle shotgun")
    tab.do("drop 1 pistol")
    assert tab.kit == {"Lieutenant": [], "Yeoman": ["Sniper Rifle"]}


def test_a_broken_rule_is_saved_and_explained(tab):
    assert "Binoculars is for ELITE only, not for a Yeoman. <cite>p. 25" in tab.do("buy 3 binoculars").text
    assert tab.kit["Yeoman"] == ["Binoculars"]


def test_naming_duplicating_reordering_and_removing(tab):
    tab.do("rename 3", name="  Wojtek\u202e ")
    tab.do("buy 3 shotgun")
    tab.do("duplicate 3")
    tab.do("down 3")
    assert list(tab.kit.items())[1:] == [("Yeoman", ["Shotgun"]), ("Wojtek", ["Shotgun"])]
    tab.do("remove 3")
    assert list(tab.kit) == ["Lieutenant", "Yeoman"]


def test_a_stack_is_edited_as_one_and_can_be_split(tab):
    tab.do("grow 3")
    assert "3 × Yeoman" in tab.do("grow 3").text
    tab.do("buy 3 shotgun")
    tab.do("split 3")
    tab.do("drop 3 shotgun")
    assert [(len(stack), stack[0].cost["ducats"]) for stack in tab.sheet.stacks[1:]] == [(2, 30), (1, 40)]


def test_kit_is_copied_and_moved(tab):
    tab.do("copy-kit 1", copy=2, target=3)
    assert tab.kit == {"Lieutenant": ["Pistol"], "Yeoman": ["Pistol"]}
    tab.do("move-kit 1", copy=2, target=3)
    assert tab.kit == {"Lieutenant": [], "Yeoman": ["Pistol", "Pistol"]}


def test_options_fireteams_and_notes(own, tab):
    for field in ({"name": "Ninth"}, {"notes": "One\r\nTwo"}, {"ducats": 900}, {"glory": 3}):
        tab.do("describe", **field)
    tab.do("annotate 3", notes="Paint me")
    assert "Fireteam 1 has Yeoman, and must be 2 models" in tab.do("fireteam 3", fireteam=1).text
    tab.do("fireteam 1", fireteam=1)
    document = tab.sheet.document
    assert (document.name, document.notes, document.budget) == (
        "Ninth",
        "One\nTwo",
        {"ducats": 900, "glory": 3},
    )
    assert (document.models[1].notes, tab.sheet.legal) == ("Paint me", True)
    court = own(roster(model("Praetor"), faction="The Court"))
    court.do("choose sin", value="envy")
    assert court.sheet.legal


@pytest.mark.parametrize(
    "command",
    [
        "",
        "explode",
        "buy",
        "buy 3",
        "buy x pistol",
        "buy 3 jezzail",
        "buy 99 pistol",
        "buy open pistol",
        "drop 3 pistol",
        "recruit azeb",
        "remove 99",
        "remove ²",
        "choose sin wrath",
        "restore 99",
        "undo",
        "redo",
        "move-kit 1",
        "describe",
    ],
)
def test_a_bad_command_is_refused_and_changes_nothing(tab, command):
    response = tab.do(command)
    assert (response.status_code, 'role="alert"' in response.text) == (422, True)
    assert tab.warband.latest.number == 1


@pytest.mark.parametrize("query", ["model=99", "model=x", "model=3&tab=Nope", "view=nope", "model=3&q=%00<"])
def test_a_bad_address_still_shows_the_builder(tab, query):
    assert tab.open(query).status_code == 200


def test_the_limits_on_size_hold_and_leave_the_warband_usable(own):
    tab = own(roster(model("Lieutenant", *["Pistol"] * 40), model("Yeoman", count=249)))
    assert "250 models at most" in tab.do("recruit yeoman").text
    assert "40 items at most" in tab.do("buy 1 pistol").text
    for query in ("model=1", "view=spend", "view=problems", "view=recruit"):
        assert tab.open(query).status_code == 200


def test_a_double_tap_is_applied_once(tab):
    action = tab.action
    assert [tab.do("buy 3 pistol", action).status_code for _ in range(2)] == [200, 200]
    assert tab.kit["Yeoman"] == ["Pistol"]


def test_quick_taps_in_one_tab_all_count(tab):
    action = tab.action
    tab.do("buy 3 pistol", action)
    tab.do("buy 3 gas-mask", action)
    assert tab.kit["Yeoman"] == ["Pistol", "Gas Mask"]


def test_without_javascript_an_edit_redirects(tab):
    response = tab.client.post(tab.url + tab.action, {"do": "recruit yeoman"})
    assert response.url == f"{tab.url}?model=4&tab=Ranged"


def test_undo_and_redo_walk_the_history(tab):
    tab.do("buy 3 pistol")
    tab.do("buy 3 gas-mask")
    states = []
    for command in ("undo", "undo", "redo", "undo", "redo", "redo", "undo", "buy 3 shovel"):
        tab.do(command)
        states.append(len(tab.kit["Yeoman"]))
    assert states == [1, 0, 1, 0, 1, 2, 1, 2]
    assert tab.do("redo").status_code == 422
    summaries = list(tab.warband.revisions.order_by("number").values_list("summary", flat=True))
    assert summaries[3:6] == [
        "Undid: Bought Gas Mask for Yeoman",
        "Undid: Bought Pistol for Yeoman",
        "Redid: Bought Pistol for Yeoman",
    ]


def test_history_compares_and_restores(tab):
    tab.do("buy 1 shotgun pistol")
    tab.do("remove 3")
    assert "Swapped Pistol for Shotgun on Lieutenant" in tab.client.get(f"{tab.url}/history").text
    text = tab.client.get(f"{tab.url}/compare?old=1&new=3").text
    for expected in ("− Pistol (6 ducats)", "+ Shotgun (10 ducats)", "removed", "106 ducats", "80 ducats"):
        assert expected in text
    assert "revisions 1 to 3" in tab.client.get(f"{tab.url}/compare?old=9").text
    tab.do("restore 1")
    assert tab.kit == {"Lieutenant": ["Pistol"], "Yeoman": []}


def test_a_players_text_stays_text(tab):
    nasty = '<script>alert(1)</script>"'
    tab.do("rename 3", name=nasty)
    tab.do("annotate 3", notes=nasty)
    tab.do("describe", name=nasty, notes=nasty, ducats=700)
    tails = (
        "",
        "?model=3&tab=Details",
        "?view=settings",
        "/history",
        "/compare?old=1",
        "/print",
        "/share",
        ".html",
    )
    for url in ("/", tab.share_url, *(tab.url + tail for tail in tails)):
        text = tab.client.get(url).text
        assert ("<script>alert" in text, "&lt;script&gt;alert" in text) == (False, True), url


def test_a_data_correction_is_announced_until_the_next_edit(tab, packs):
    packs.replace(ANTIOCH, '"Pistol", cost = { ducats = 6 }', '"Pistol", cost = { ducats = 9 }')
    install_packs(packs.root)
    assert "it cost 106 ducats and now costs 109 ducats" in tab.open().text
    assert "was corrected" not in tab.do("buy 3 shovel").text


def test_a_key_that_a_pack_has_lost_stays_and_is_shown(own, packs):
    tab = own(roster(model("Lieutenant", "Heavy Ballistic Shield")))
    packs.replace(
        ANTIOCH, 'name = "Heavy Ballistic Shield"', 'name = "Heavy Ballistic Shield"\nkey = "pavise"'
    )
    install_packs(packs.root)
    assert "has no Heavy Ballistic Shield" in tab.do("buy 1 pistol").text
    assert tab.client.get(f"{tab.url}.json").json()["models"][0]["unresolved"] == ["heavy-ballistic-shield"]


@pytest.mark.parametrize("size", [10, 100])
def test_queries_do_not_grow_with_the_warband(own, stranger, size):
    tab = own(roster(*(model("Yeoman", "Shotgun", "Bayonet", "Gas Mask", "Shovel") for _ in range(size))))
    share_url, counts = tab.share_url, []
    for request in (lambda: tab.do("buy 1 frag-grenades"), tab.open, lambda: stranger.get(share_url)):
        with CaptureQueriesContext(connection) as queries:
            assert request().status_code == 200
        counts.append(len(queries))
    assert counts == [8, 3, 3]
