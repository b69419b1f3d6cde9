import json

import pytest

from campaigns.models import League
from tests.campaigns.players import MARKUP, NONSENSE, rules_fields, words
from tests.helpers import CURRENT, messages_of, model, roster
from tests.workshop.editing import as_sent

PROFILE = {"movement": '6"', "ranged": "+1", "melee": "+0", "armour": "0", "base": "25mm"}
SERGEANT = {"list": "new-antioch", "name": "Sergeant", "cost-ducats": 50, "max": 1} | {
    f"profile-{key}": value for key, value in PROFILE.items()
}


def checked(maker, tab_of, *models, **fields):
    text = json.dumps(roster(model("Lieutenant"), *models, layers=[maker.key], **fields))
    return tab_of(maker.client, maker.client.post("/import", {"text": text}).url).sheet


def test_a_price_reaches_every_list_or_just_one(maker, tab_of):
    maker.change("terms", thing="item:Pistol", list="eire-rangers", **{"cost-ducats": 1})
    yeoman = model("Yeoman", "Pistol")
    assert checked(maker, tab_of, yeoman).cost["ducats"] == 99 + 30 + 6
    assert checked(maker, tab_of, yeoman, variant="Éire Rangers").cost["ducats"] == 99 + 30 + 1


def test_a_limit_or_a_ban_can_be_set_and_lifted(maker, tab_of):
    two = model("Yeoman", "Pistol", count=2)
    for fields, problem in [
        ({"limit": 1}, "Limit 1"),
        ({"fate": "ban"}, "cannot take Pistol"),
        ({"fate": "free"}, ""),
    ]:
        maker.change("terms", thing="item:Pistol", **fields)
        assert [problem in message for message in set(messages_of(checked(maker, tab_of, two)))] == [
            True
        ] * bool(problem)


def test_a_new_entry_and_item_work_like_the_books(maker, tab_of):
    plate = {"name": "Plate", "category": "armour", "cost-ducats": 7, "changes": "armour", "by": -2}
    maker.change("item", **plate, keywords="negate fire")
    maker.change("entry", **SERGEANT, keywords=["ELITE"], equipment=["Plate"])
    sheet = checked(maker, tab_of, model("Sergeant", "Plate"))
    loadout = sheet.models[1].loadout
    assert (sheet.legal, loadout.cost, loadout.profile["armour"]) == (True, {"ducats": 57}, "-2")
    assert loadout.keywords == ("ELITE", "NEGATE FIRE")
    assert "not on its equipment list" in messages_of(checked(maker, tab_of, model("Sergeant", "Pistol")))[0]


def test_an_entry_opens_again_as_it_was_given(maker):
    maker.change("entry", **SERGEANT, equipment=["Pistol"])
    form = maker.client.get(f"{maker.url}/change/entry?list=new-antioch&entry=sergeant").context["form"]
    assert [form[name].value() for name in ("name", "max", "equipment")] == ["Sergeant", 1, ["Pistol"]]


def test_a_warband_stays_on_its_version_until_it_is_moved(maker, tab_of):
    tab = tab_of(maker.client, maker.build())
    maker.change("terms", thing="entry:Lieutenant", **{"cost-ducats": 5})
    assert (tab.sheet.cost["ducats"], "corrected" in tab.open().text) == (99, False)
    moving = {"ruleset": CURRENT, "layer": [f"{maker.key}@2", f"{maker.key}@3"], "list": "new-antioch"}
    assert all(f'value="{ref}"' in maker.client.get(f"{tab.url}/move").text for ref in moving["layer"])
    maker.client.post(f"{tab.url}/move?seen=1", moving | {"confirm": "yes"})
    assert tab.sheet.cost["ducats"] == 5
    tab.open()
    tab.do("undo")
    assert tab.sheet.cost["ducats"] == 99


def test_going_back_is_one_more_version(maker, tab_of):
    page = maker.client.post(maker.url, {"do": "restore 1"}, follow=True)
    assert ("Version 3" in page.text, checked(maker, tab_of).cost["ducats"]) == (True, 70)


def test_a_stranger_sees_nothing_of_it_without_its_link(maker, stranger):
    compendium = f"/rules/{CURRENT}+{maker.key}"
    text = json.dumps(roster(layers=[maker.key]))
    for url in (maker.url, f"{maker.url}/download", compendium):
        assert stranger.get(url).status_code == 404
    assert "Club rules" not in stranger.get("/new").text + stranger.get(f"/rules/{CURRENT}").text
    assert stranger.post("/api/v1/check", text, "application/json").status_code == 400
    stranger.get(maker.link)
    assert [stranger.get(url).status_code for url in (maker.url, compendium)] == [200, 200]
    assert stranger.get(f"{maker.url}/change/terms").status_code == 404
    assert stranger.post(maker.url, {"do": "restore 1"}).status_code == 404
    maker.client.post(maker.url, {"do": "relink"})
    assert stranger.get(maker.url).status_code == 404


def test_a_shared_warband_says_that_it_uses_one_and_gives_no_more_away(maker, tab_of, stranger):
    url = tab_of(maker.client, maker.build()).share_url
    page = stranger.get(url).text
    for text in (page, stranger.get(f"{url}.html").text):
        assert "Club rules (a player’s pack, v2)" in text
    assert (maker.key in page, "Glossary" in page) == (False, True)
    assert stranger.post(f"{url}/copy").status_code == 403
    stranger.get(maker.link)
    assert stranger.post(f"{url}/copy").status_code == 302


def test_a_league_pins_a_version_and_lends_it_to_its_members(maker, stranger, tab_of):
    path = f"{CURRENT}+{maker.key}@2"
    maker.client.post("/leagues", {"name": "Club", "length": 6} | rules_fields(path))
    maker.change("terms", thing="entry:Lieutenant", **{"cost-ducats": 5})
    league = League.objects.get(edition=path)
    stranger.get(f"/invite/{league.invite_token}", follow=True)
    tab = tab_of(stranger, maker.build(stranger, layer=f"{maker.key}@2"))
    fields = {"player": "Zed", "patron": "temporal-lord", "way": "new"}
    stranger.post(f"{league.get_absolute_url()}/join/{tab.warband.slug}", fields)
    assert (league.seats.count(), tab.sheet.cost["ducats"]) == (1, 99)


def test_a_download_uploads_as_the_same_pack_elsewhere(maker, maker_of, tab_of):
    tab = tab_of(maker.client, maker.build())
    other = maker_of(content=maker.client.get(f"{maker.url}/download").content)
    restored = other.client.post("/import", {"text": maker.client.get(f"{tab.url}.json").text})
    sheet = tab_of(other.client, restored.url).sheet
    assert (sheet.cost["ducats"], sheet.document.layers) == (99, (f"{other.key}@1",))


def test_its_text_goes_out_and_comes_back(maker, tab_of):
    tab = tab_of(maker.client, maker.build())
    page = maker.client.post("/import", {"text": maker.client.get(f"{tab.url}.txt").text})
    assert page.context["sheet"].document.layers == tab.sheet.document.layers


def test_a_packs_text_stays_text(maker, tab_of):
    maker.change(
        "entry", **SERGEANT | {"name": MARKUP, "profile-base": "<i>", "ability": MARKUP, "text": MARKUP}
    )
    tab = tab_of(maker.client, maker.build())
    tab.do("recruit script-alert-1-script")
    rules = f"/rules/{CURRENT}+{maker.key}/lists/new-antioch"
    for url in (
        maker.url,
        tab.url,
        tab.share_url,
        f"{tab.url}.html",
        rules,
        f"{rules}/script-alert-1-script",
    ):
        page = maker.client.get(url).text
        assert (MARKUP in page, "&lt;script&gt;" in page) == (False, True), url


@pytest.mark.parametrize(
    ("kind", "fields", "error"),
    [
        ("terms", {"thing": "item:Pistol"}, "Give a price or a limit"),
        ("terms", {"thing": "entry:Yeoman", "list": "heretic-legions", "limit": 1}, "does not have it"),
        ("item", {"name": "Axe", "category": "melee", "keywords": "SHARP"}, "no keyword “SHARP”"),
        ("list", {"name": "new antioch"}, "already"),
        ("list", {"name": "?!"}, "a letter or a digit"),
        ("entry", SERGEANT | {"min": 2}, "more than the most"),
    ],
)
def test_a_bad_change_names_its_cause_and_makes_no_version(maker, kind, fields, error):
    response = maker.change(kind, **fields)
    assert (response.status_code, error in words(response)) == (422, True)
    assert "Version 2" in maker.client.get(maker.url).text


@pytest.mark.parametrize("kind", ["terms", "entry", "item", "list"])
def test_no_field_chokes(maker, kind):
    names = list(maker.client.get(f"{maker.url}/change/{kind}").context["form"].fields)
    for value in NONSENSE[::3]:
        assert maker.change(kind, **dict.fromkeys(names, value)).status_code in (302, 422)


def test_a_recovery_link_brings_packs_along(maker, own, client):
    own(roster())
    link = client.get("/recovery").context["link"].url
    maker.client.post(link)
    assert client.get(f"{maker.url}/change/terms").status_code == 200


def test_an_unchanged_form_makes_no_version_and_a_stale_one_undoes_nothing(maker):
    url = f"{maker.url}/change/entry?list=new-antioch&entry=lieutenant"
    sent = as_sent(maker.client.get(url).context["form"]) | {"version": 2}
    maker.change("terms", thing="entry:Lieutenant", **{"cost-ducats": 5})
    assert "Nothing was changed, so this is still version 3" in maker.client.post(url, sent, follow=True).text


def test_adding_what_exists_keeps_what_was_typed_and_offers_a_way_on(maker):
    page = maker.change(
        "item", name="Satchel Charge", list="cult-of-the-black-grail", category="melee", text="Boom"
    ).text
    assert ("Boom" in page, "offer?item=satchel-charge&amp;list=cult-of-the-black-grail" in page) == (
        True,
        True,
    )


def test_an_owner_can_bring_back_a_pack_that_they_took_off_their_list(maker):
    assert 'value="remove"' not in maker.client.get(maker.url).text
    assert 'value="remove"' in maker.client.get(f"{maker.url}?leave").text
    assert "Bring back Club rules" in maker.client.post(maker.url, {"do": "remove"}, follow=True).text
    assert "Version 2" in maker.client.post(f"{maker.url}/bring-back", follow=True).text
