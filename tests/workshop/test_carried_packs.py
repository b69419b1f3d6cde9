"""A backup, an export or an editor's download brings its packs, which are matched by their content."""

import html
import io
import json
import re
import zipfile

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.test import Client

from armoury import installed
from armoury.models import Pack
from armoury.packs.content import content_hash
from armoury.registry import NotInstalledError
from importers.loading import read_warband
from rosters.formats import backup_export
from rosters.models import ShareLink
from rosters.packs.adding import add_for_everyone
from rosters.packs.files import files_in, packed
from rosters.printing.embedded import printed_roster
from tests.accounts.people import sign_up
from tests.helpers import ROOT
from warbands.models import PlayerPack, Warband
from warbands.revisions import sheet_of

pytestmark = pytest.mark.django_db

# A whole game, since it is assembled many times faster than one that Firestep ships.
GAME = """[pack]
key = "skirmish"
name = "Skirmish"
summary = "A very small game."
books = { Rules = "Rules" }

[ruleset]
game = "Skirmish"
currencies = [{ key = "gold", one = "gold" }]
budget = { gold = 100 }
characteristics = []
categories = []
groups = [{ name = "Models", models = {} }]

[[lists]]
faction = "Guards"
summary = "They guard."
entries = [{ name = "Guard", cost = { gold = 10 }, profile = {} }]
"""


def layer(price, name="Club", more=""):
    return f"""[pack]
key = "club"
name = "{name}"
summary = "House rules."
extends = "skirmish"
books = {{ Club = "Club" }}
{more}
[[lists]]
faction = "Guards"
entries = [{{ name = "Guard", cost = {{ gold = {price} }} }}]
"""


def upload(text):
    return SimpleUploadedFile("file", text if isinstance(text, bytes) else text.encode())


def add(client, *versions):
    """The key of a new pack with these versions."""
    url = client.post("/packs", {"do": "upload", "file": upload(versions[0])}).url
    for text in versions[1:]:
        client.post(url, {"do": "upload", "file": upload(text)})
    return url.rpartition("/")[2]


def roster(name, *layers, ruleset="skirmish"):
    fields = {"format": "firestep/1", "ruleset": ruleset, "layers": layers, "faction": "Guards", "name": name}
    return fields | {"models": [{"entry": "Guard"}]}


def send(client, content):
    content = json.dumps(content) if isinstance(content, dict) else content
    return client.post("/import", {"file": upload(content)}, follow=True)


def build(client, *arguments, **fields):
    """The address of a new warband."""
    return send(client, roster(*arguments, **fields)).redirect_chain[0][0]


def answer(client, page, **fields):
    held = html.unescape(re.search(r'name="backup" value="([^"]*)"', page.text).group(1))
    return client.post("/import/review", {"backup": held} | fields, follow=True)


def old_backup(*rosters):
    return {"format": "firestep-backup/1", "warbands": rosters}


def hash_of(text):
    return content_hash({"pack.toml": text})


def prices():
    sheets = (sheet_of(each.latest, installed.current_registry()) for each in Warband.objects.order_by("pk"))
    return [(sheet.name, sheet.cost["gold"]) for sheet in sheets]


def versions():
    packs = Pack.objects.filter(version__gt=0)
    return sorted((each.header["name"], each.version, each.is_current) for each in packs)


def empty_site():
    """A browser on a site that has only what Firestep ships."""
    Warband.objects.all().delete()
    PlayerPack.objects.all().delete()
    Pack.objects.filter(version__gt=0).delete()
    return Client()


@pytest.fixture(autouse=True)
def game(maker_of):
    """The operator has added it."""
    add_for_everyone({"pack.toml": GAME}, installed.current_registry())


def test_a_backup_restores_each_version_at_its_prices_and_only_once(client):
    key = add(client, layer(20), layer(30), layer(40), layer(20))
    for name, version in (("Late", 3), ("Early", 2), ("First", 1)):
        build(client, name, f"{key}@{version}")
    saved, elsewhere = client.get("/backup").content, empty_site()
    assert "Warbands restored: 3. Packs restored: 2." in send(elsewhere, saved).text
    assert "Warbands restored: 0. Here already: 3." in send(elsewhere, saved).text
    assert prices() == [("Late", 40), ("Early", 30), ("First", 20)]
    assert versions() == [*(("Club", n, n == 4) for n in (1, 2, 3, 4)), ("Skirmish", 1, True)]
    restored = PlayerPack.objects.get(key__startswith="club")
    elsewhere.post(restored.get_absolute_url(), {"do": "upload", "file": upload(layer(50))})
    assert ("Club", 5, True) in versions()


def test_packs_with_like_keys_are_not_confused_and_keep_their_order(client):
    club, event = add(client, layer(20, "Клуб")), add(client, layer(30, "Турнір"))
    for name, layers in {"Club": [club], "Event": [event], "Both": [club, event]}.items():
        build(client, name, *layers)
    before, saved, elsewhere = prices(), client.get("/backup").content, empty_site()
    add_for_everyone({"pack.toml": GAME}, installed.current_registry())
    add(elsewhere, layer(30, "Турнір"))
    add(elsewhere, layer(20, "Клуб"))
    send(elsewhere, saved)
    assert (prices(), PlayerPack.objects.count()) == (before, 2)
    assert before[:2] == [("Club", 20), ("Event", 30)]


def test_a_friends_pack_arrives_as_the_players_own_and_grants_nothing(client):
    key, stranger = add(Client(), layer(20), layer(30)), Client()
    client.get(f"/pack/{PlayerPack.objects.get().token}", follow=True)
    send(stranger, client.get(f"{build(client, 'Lent', f'{key}@1')}.json").content)
    assert prices() == [("Lent", 20), ("Lent", 20)]
    assert stranger.get(f"/packs/{key}").status_code == 404
    assert stranger.get(PlayerPack.objects.exclude(key=key).get().get_absolute_url()).status_code == 200


def test_links_and_pdfs_never_carry_a_pack_but_match_one_by_its_content(client):
    build(client, "Shown", add(client, layer(20)))
    link, stranger = ShareLink.objects.get().get_absolute_url(), Client()
    sheet = sheet_of(Warband.objects.get().latest, installed.current_registry())
    for fields in (
        stranger.get(f"{link}.json").json(),
        printed_roster(sheet, []),
    ):
        assert [sorted(line) for line in fields["added_packs"]] == [["hash", "name", "ref"]] * 2
        assert "version 1 of the pack “Club”, which you do not have" in send(stranger, fields).text
    add(stranger, layer(99))
    assert "“Club”" in stranger.post(f"{link}/copy").text
    add(stranger, layer(20).replace("\n", "\r\n"))
    stranger.post(f"{link}/copy")
    assert prices() == [("Shown", 20)] * 2


def test_the_parts_of_a_backup_import_alone_and_in_any_order(client, monkeypatch):
    monkeypatch.setattr(backup_export, "MOST_WARBANDS", 1)
    key = add(client, layer(20), layer(30))
    build(client, "Early", f"{key}@1")
    build(client, "Late", f"{key}@2")
    parts, elsewhere = [client.get(f"/backup?part={part}").content for part in (2, 1)], empty_site()
    for part in parts:
        send(elsewhere, part)
    assert (prices(), PlayerPack.objects.count()) == ([("Late", 30), ("Early", 20)], 2)
    assert versions()[:2] == [("Club", 1, False), ("Club", 2, True)]


def test_an_accounts_export_comes_back_in_one_step_without_its_deleted_warbands(client):
    build(client, "Kept", add(client, layer(20), layer(30)) + "@1")
    client.post(f"{build(client, 'Gone')}/delete")
    add(client, layer(40, "Unused"))
    sign_up(client)
    export = client.get("/account/export").getvalue()
    send(empty_site(), export)
    assert prices() == [("Kept", 20)]
    assert versions() == [("Club", 1, False), ("Club", 2, True), ("Skirmish", 1, True), ("Unused", 1, True)]


def test_an_old_export_asks_only_about_the_version_that_it_lacks(client):
    key, output = "club.0123456789", io.BytesIO()
    with zipfile.ZipFile(output, "w") as archive:
        archive.writestr("account.json", json.dumps({"packs": [{"key": key, "version": 3}]}))
        archive.writestr(f"packs/{key}.toml", layer(30))
        warbands = old_backup(roster("Late", f"{key}@3"), roster("Early", f"{key}@2"))
        archive.writestr("warbands.json", json.dumps(warbands))
    page = send(client, output.getvalue())
    assert ("“Early”: 30 gold, legal" in page.text, "“Late”" in page.text) == (True, False)
    assert "not valid TOML" in answer(client, page, pack=upload("[")).text
    page = answer(client, page, pack=upload(layer(20)))
    assert "“Early”: 20 gold, legal" in page.text
    assert (prices(), PlayerPack.objects.count()) == ([], 0)
    for _ in range(2):
        answer(client, page, **{f"means-{key}@2": hash_of(layer(20))})
    assert (prices(), PlayerPack.objects.count()) == ([("Late", 30), ("Early", 20)], 2)


def test_an_old_backup_never_guesses_and_each_failure_names_its_warband(client):
    key = add(client, layer(20), layer(30))
    broken = [roster(f"Broken {number}") | {"faction": "Nobody"} for number in range(5)]
    page = send(client, old_backup(roster("Here", f"{key}@1"), roster("Away", "club.abc@2"), *broken))
    assert all(f"“Away”: {price} gold" in page.text for price in (20, 30))
    assert "Choose a pack" in answer(client, page).text
    page = answer(client, page, **{"means-club.abc@2": "none"})
    assert all(f"“{name}” was not restored" in page.text for name in ("Away", "Broken 0", "Broken 4"))
    assert prices() == [("Here", 20)]


def test_a_name_is_taken_only_where_it_means_one_version(client):
    first = add(client, layer(20), layer(30))
    registry = installed.current_registry([first])
    assert {registry.edition("skirmish", [name]).layers for name in (first, "club", "Club")} == {
        (f"{first}@2",)
    }
    registry = installed.current_registry([first, add(client, layer(40))])
    for name, cause in {"club": "could be", f"{first}@3": "no version 3", "club.abc@1": "no layer"}.items():
        with pytest.raises(NotInstalledError, match=cause):
            registry.edition("skirmish", [name])
    with pytest.raises(NotInstalledError, match="several packs have Guards"):
        registry.layer_with("skirmish", "Guards")


def test_checking_stores_no_pack_and_the_api_stores_it_for_the_warband(client):
    file = client.get(f"{build(client, 'Sent', add(client, layer(20)))}.json").content
    elsewhere = empty_site()
    assert elsewhere.post("/api/v1/check", file, "application/json").json()["cost"] == {"gold": 20}
    assert versions() == []
    links = elsewhere.post("/api/v1/warbands", file, "application/json").json()
    assert (prices(), elsewhere.get(links["share_url"]).status_code) == ([("Sent", 20)], 200)


def test_a_check_of_an_old_file_says_which_pack_it_took():
    add_for_everyone({"pack.toml": layer(20)}, installed.current_registry())
    imported = read_warband(json.dumps(roster("Old", "club.abc@2")).encode(), installed.current_registry())
    assert [(note.code, "club@1" in note.message) for note in imported.notes] == [("guess", True)]


def test_a_text_takes_only_the_pack_of_its_very_name_and_says_what_it_lacks(client):
    add(client, layer(30, "Club"))
    url = build(client, "Typed", add(client, layer(20, "Club rules")))
    text, stranger = client.get(f"{url}.txt").text, Client()
    registry = installed.current_registry(PlayerPack.objects.values_list("key", flat=True))
    assert [each.name for each in read_warband(text.encode(), registry).catalogue.edition.packs[1:]] == [
        "Club rules"
    ]
    assert "do not have the pack “Club rules”" in send(stranger, text).text
    add(client, layer(40, "Club rules"))
    assert "of your packs are called “Club rules”" in send(client, text).text


def carrying(files, stated=None):
    line = {"ref": "club.abc@1", "name": "Club", "hash": stated or content_hash(files), "files": files}
    return roster("Carrier", "club.abc@1") | {"added_packs": [line]}


@pytest.mark.parametrize(
    ("fields", "cause"),
    [
        (carrying({"pack.toml": layer(1)}, hash_of(layer(20))), "damaged or was edited"),
        (carrying({"pack.toml": layer(20), "../more.toml": ""}), "not a plain path"),
        (carrying({"other.toml": layer(20)}), "has no pack.toml"),
        (carrying({"pack.toml": layer('"dear"')}), "is refused"),
        (carrying({"pack.toml": layer(20, more=f'label = "{"x" * 4001}"')}), "over the limit of 4000"),
        (carrying({"pack.toml": GAME}), "not a layer"),
        (carrying({"pack.toml": layer(20) + 'items = [{ name = "A", category = "" }]'}), "must not be empty"),
        (carrying({"pack.toml": layer(20) + "keywords = 1"}), "keywords: must be an array of tables"),
        (carrying({"pack.toml": layer(20) + f"rules = [{'{},' * 3001}]"}), "over 3,000 rules"),
        (carrying({"pack.toml": layer(20) + f"kit = [{'1,' * 5001}]"}), "over the limit of 500 members"),
        (carrying({"pack.toml": layer(20)}) | {"faction": "Nobody"}, "Nobody"),
    ],
)
def test_a_refused_file_stores_no_pack(client, fields, cause):
    page = send(client, fields)
    assert (page.status_code, cause in page.text, PlayerPack.objects.count()) == (400, True, 0)


def test_a_pack_that_only_an_earlier_check_accepted_still_comes_back(client):
    text = layer(20, more='[[rules]]\nname = "Storm"\ntext = "Many dice."\ncombat = [{ dice = 5000 }]')
    assert "over the limit" in client.post("/packs", {"do": "upload", "file": upload(text)}).text
    send(client, carrying({"pack.toml": text}))
    assert prices() == [("Carrier", 20)]


def test_a_restore_that_is_cut_off_stores_nothing(client, monkeypatch):
    def cut_off(*arguments, **options):
        raise ConnectionError

    monkeypatch.setattr("importers.restoring.create_prepared", cut_off)
    with pytest.raises(ConnectionError):
        send(client, old_backup(carrying({"pack.toml": layer(20)})))
    assert versions() == [("Skirmish", 1, True)]


def test_a_warband_whose_packs_are_over_the_limit_of_a_file_comes_back(client, monkeypatch):
    for module in (
        "rosters.formats.backup",
        "rosters.formats.backup_export",
        "importers.formats.recognise",
        "importers.formats.account_export",
        "importers.formats.archives",
    ):
        monkeypatch.setattr(f"{module}.MAX_FILE_BYTES", 2000)
    monkeypatch.setattr(backup_export, "_MARGIN", 0)
    url = build(client, "Heavy", *(add(client, layer(20, name, '# "\\' * 500)) for name in "AB"))
    sign_up(client)
    files = (
        client.get("/backup").content,
        client.get(f"{url}.json").content,
        client.get("/account/export").getvalue(),
    )
    for file in files:
        assert len(file) > 2000
        send(empty_site(), file)
        assert prices() == [("Heavy", 20)]
    assert send(client, carrying({"pack.toml": layer(20)}) | {"$padding": "x" * 2000}).status_code == 413


@pytest.mark.ci_only
def test_a_backup_may_bring_more_packs_than_a_player_may_make(client):
    lines = [{"ref": f"club.{n}@1", "name": "Club", "files": {"pack.toml": layer(n)}} for n in range(51)]
    packs = [line | {"hash": content_hash(line["files"]), "extends": "skirmish"} for line in lines]
    assert "Packs restored: 51." in send(client, old_backup() | {"added_packs": packs}).text


def test_a_file_from_someone_else_cannot_give_the_players_pack_a_new_version(client):
    key = add(client, layer(20))
    forged = json.dumps(carrying({"pack.toml": layer(1)})).replace("club.abc@1", f"{key}@2")
    for _ in range(2):
        send(client, forged)
    assert (Pack.objects.get(key=key).version, PlayerPack.objects.count()) == (1, 2)


def test_a_check_says_that_its_verdict_is_under_the_files_own_pack(client):
    report = client.post("/api/v1/check", carrying({"pack.toml": layer(1)}), "application/json").json()
    assert [(note["code"], "“Club”" in note["message"]) for note in report["notes"]] == [
        ("house-rules", True)
    ]


def test_a_download_and_an_upload_leave_a_packs_hash_alone():
    for files in ({"pack.toml": "# a\u00a0b\r\n"}, {"pack.toml": "\ufeffa = 1\n\n", "more.toml": "b = 2\n"}):
        assert content_hash(files_in(packed(files)[0], installed.current_registry())) == content_hash(files)
    released = (ROOT / "tests" / "released" / "0.1.0" / "pack.toml").read_text(encoding="utf-8")
    assert hash_of(released) == "42a9ebfd135c6b294823a66d17db38032c62c00a30f4315c1be33383b936da17"
