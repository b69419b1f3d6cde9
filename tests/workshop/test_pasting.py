"""Pasting a table, reviewing it and saving it, through the pages."""

import pytest
from django.db import connection
from django.test import Client

from armoury.installed import current_registry
from armoury.models import Pack
from rosters.packs import adding
from tests.helpers import CURRENT
from tests.workshop.editing import as_sent
from tests.workshop.test_pasted_layouts import CAPTAIN, HEADER, HOUND, ROWS, table
from warbands.models import Player, PlayerPack, Warband
from warbands.revisions import sheet_of

pytestmark = pytest.mark.usefixtures("maker_of")

RULESET = "wyrdwars-2.2.1"
URL = f"/packs/paste?ruleset={RULESET}"
FULL = table(
    [
        [*HEADER, "XP", "Race", "Equipment", "Special rules"],
        [*CAPTAIN, "17", "Human", "Hand Weapons, Pistol", "Leader, Hatred (Orcs), Grim: Never smiles."],
        [*HOUND, "", "Animal", "-", ""],
    ]
)


def read(client, text, name="Night Watch"):
    return client.post(URL, {"do": "read", "name": name, "text": text})


def send(client, page, do="save", **changes):
    """Presses a button of the review, with some fields changed. Two underscores stand for a hyphen."""
    review, form = page.context["review"], page.context["form"]
    fields = {"do": do, **form.cleaned_data, "seen": review.target.ref}
    for each in (review.decisions, review.entries.management_form, *review.entries):
        fields |= {each.add_prefix(name): value for name, value in as_sent(each).items()}
    fields |= {name.replace("__", "-"): value for name, value in changes.items()}
    return client.post(URL, fields)


def paste(client, text, **changes):
    response = send(client, read(client, text), **changes)
    assert response.status_code == 302
    return response


def entries():
    key = PlayerPack.objects.get().key
    edition = current_registry([key]).edition(RULESET, [key])
    return {entry.name: entry for entry in edition.lists["night-watch"].entries}


def versions():
    return Pack.objects.filter(is_private=True).count()


def test_only_a_ruleset_that_takes_a_table_offers_it(client):
    assert URL in client.get(f"/new?ruleset={RULESET}").text
    assert URL in client.get("/packs").text
    assert "/packs/paste" not in client.get(f"/new?ruleset={CURRENT}").text
    assert client.get(f"/packs/paste?ruleset={CURRENT}").status_code == 404


def test_the_review_stores_nothing(client):
    page = send(client, read(client, FULL), "check")
    assert "Never smiles." in page.text
    assert (versions(), Warband.objects.count(), Player.objects.count()) == (0, 0, 0)


def test_saving_makes_a_pack_and_opens_a_warband(client):
    response = paste(client, FULL)
    captain, hound = entries().values()
    assert (captain.cost, captain.min, captain.max, captain.xp) == ({"gold": 60}, 1, 1, 17)
    assert captain.keywords == ("Hero", "Human", "Leader", "Hatred (Orcs)")
    assert [(each.name, each.text) for each in captain.abilities] == [("Grim", "Never smiles.")]
    assert captain.constraints[0].takes_only.any == (
        *("Club / Hammer / Mace", "Axe", "Sword", "Pistol"),
        *("Special Equipment", "Trained"),
    )
    assert (hound.profile["bs"], hound.constraints[0].takes_only.any) == (
        "-",
        ("Special Equipment", "Trained"),
    )
    warband = Warband.objects.get()
    sheet = sheet_of(warband.latest, current_registry())
    assert (response.url, sheet.document.name) == (warband.get_absolute_url(), "Night Watch")
    assert ([model.entry.name for model in sheet.models], list(sheet.problems)) == (["Captain"], [])


def test_a_repeated_submit_makes_one_pack_and_one_warband(client):
    page = read(client, FULL)
    assert send(client, page).url == send(client, page).url
    assert (versions(), Warband.objects.count()) == (1, 1)


@pytest.mark.parametrize("is_first", [True, False])
def test_a_repeat_that_overtakes_a_save_makes_no_second_version(client, monkeypatch, is_first):
    if not is_first:
        paste(client, table([HEADER, CAPTAIN]))
    page, make_rows, before = read(client, FULL), adding.PackRows, versions()
    # Both requests must come from one player, and this makes one.
    client.post("/new", {"ruleset": CURRENT, "list": "new-antioch", "begin": "empty"})
    depth = len(connection.atomic_blocks)

    def overtaken(source):
        assert len(connection.atomic_blocks) == depth, "The pack was checked under a lock."
        monkeypatch.undo()
        send(client, page)
        return make_rows(source)

    monkeypatch.setattr(adding, "PackRows", overtaken)
    assert send(client, page).status_code == 302
    assert (versions(), PlayerPack.objects.count()) == (before + 1, 1)


def test_what_is_unclear_blocks_saving_until_it_is_answered(client):
    rows = [[*HEADER, "Equipment", "Base"], [*CAPTAIN, "Dagger, Swrod", "25 mm"], [*HOUND, "Dagger", "40 mm"]]
    page = read(client, "A title\n" + table(rows).replace("60 gc", "sixty"))
    assert page.text.count('name="answer-kit-dagger"') == 1
    answers = {
        "form__0__cost": "60",
        "answer__kit__dagger": "keep",
        "answer__kit__swrod": "=Sword",
        "answer__rule__base": "leave-out",
        "skips_unread": "on",
    }
    for unanswered in answers:
        others = {name: value for name, value in answers.items() if name != unanswered}
        assert send(client, page, **others).status_code == 422
    assert send(client, page, **answers | {"answer__kit__swrod": "=Cannon"}).status_code == 422
    assert not versions()
    assert send(client, page, **answers).status_code == 302
    captain = entries()["Captain"]
    assert captain.constraints[0].takes_only.any[0] == "Sword"
    assert [(each.name, each.text) for each in captain.abilities] == [
        ("Also on its equipment list", "Dagger.")
    ]


def test_a_row_can_be_left_out(client):
    paste(client, table(ROWS).replace("\t15\t", "\t?\t"), form__1__is_left_out="on")
    assert list(entries()) == ["Captain"]


def edit_captain(client, **changes):
    url = f"{PlayerPack.objects.get().get_absolute_url()}/change/entry?list=night-watch&entry=captain"
    assert client.post(url, as_sent(client.get(url).context["form"]) | changes).status_code == 302


def test_pasting_again_makes_the_next_version_and_keeps_what_the_table_does_not_say(client):
    paste(client, FULL)
    edit_captain(client, name="Marshal", ability="Slow, but sure", text="Never runs.")
    before = entries()
    paste(client, table([HEADER, CAPTAIN]).replace("60 gc", "65"))
    assert versions() == 3
    assert entries() == before | {"Marshal": before["Marshal"].model_copy(update={"cost": {"gold": 65}})}
    assert entries()["Marshal"].key == "captain"
    both = read(client, table([HEADER, CAPTAIN, ["Marshal", *CAPTAIN[1:]]]))
    assert "both name your list’s Marshal" in both.text


def test_a_packs_page_links_to_pasting_its_list_again(client):
    paste(client, FULL)
    pack = PlayerPack.objects.get()
    link = f"{URL}&pack={pack.key}&name=Night%20Watch"
    assert link.replace("&", "&amp;") in client.get(pack.get_absolute_url()).text
    assert 'value="Night Watch"' in client.get(link).text


def test_unusual_figures_and_rules_without_wording_reach_the_sheet(client):
    row = ["Squig", "Hero", "1", "15", "2D6", "4", "-", "3(4)", "3", "1", "*", "1", "5", "Bouncy"]
    builder = paste(client, table([[*HEADER, "Rules"], row])).url
    assert "3(4)" in client.get(builder).text
    assert "Bouncy" in client.get(f"{builder}?model=1&tab=details").text


def test_pasting_again_says_what_would_go(client):
    paste(client, FULL)
    page = read(client, table([[*HEADER, "Special rules"], [*CAPTAIN, "Leader"]]))
    assert page.context["review"].rows[0][1] == ["Hatred (Orcs)", "Grim"]
    assert "Delete War Hound from the list" in page.text
    send(client, page, deletes_absent="on")
    assert list(entries()) == ["Captain"]


def test_a_stale_review_does_not_overwrite_a_newer_version(client):
    page = read(client, FULL)
    send(client, page)
    edit_captain(client, **{"cost-gold": 70})
    refusal = send(client, page)
    assert "has changed since" in refusal.text
    assert entries()["Captain"].cost == {"gold": 70}
    assert send(client, refusal).status_code == 302


def test_another_players_pack_is_never_revised(client):
    paste(client, FULL)
    reader = Client()
    reader.get(f"/pack/{PlayerPack.objects.get().token}")
    paste(reader, table(ROWS))
    assert list(Pack.objects.filter(is_private=True).values_list("version", flat=True)) == [1, 1]


def test_markup_stays_text(client):
    text = FULL.replace("Captain", "<i>Captain</i>").replace("Grim", "<i>Grim").replace("Pistol", "<i>Gun")
    page = read(client, f"<i>Title\n{text}", name="<i>Watch")
    builder = client.get(send(client, page, answer__kit__i__gun="keep", skips_unread="on").url)
    for response in (page, builder):
        assert "&lt;i&gt;Captain" in response.text
        assert not any(f"<i>{word}" in response.text for word in ("Captain", "Grim", "Gun", "Title", "Watch"))


@pytest.mark.parametrize(
    ("name", "text", "cause"),
    [
        ("Watch", "x" * 30_001, "the limit is 30,000"),
        ("Watch", "Dear Sir", "no row has a name"),
        ("canal dredgers", FULL, "already has a list named Canal Dredgers"),
        ("", FULL, "required"),
    ],
    ids=range(4),
)
def test_a_refusal_names_its_cause_and_keeps_the_text(client, name, text, cause):
    page = read(client, text, name)
    assert page.status_code == 422
    assert cause in page.text
    assert text in page.text


def test_the_share_page_says_that_only_the_roster_file_holds_the_pack(client):
    page = client.get(f"{paste(client, FULL).url}/share")
    assert "Only the roster file holds this list’s own packs" in page.text
