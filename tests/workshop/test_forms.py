"""Adding, editing, renaming and deleting, through the form classes."""

import pytest
import tomli_w

from armoury.catalogue import catalogue_of
from armoury.names import fold
from armoury.packs.army_forge import army_book_pack
from armoury.packs.source import PackError
from tests.armoury.army_forge.books import CORE_REGISTRY, RULESET, SLING, book, replace
from tests.workshop.editing import Bench
from warbands.document import Document
from warbands.moving import counterpart, move
from warbands.rules import evaluate
from workshop.contents import changes_in

PROFILE = {"movement": '6"', "ranged": "+1", "melee": "+0", "armour": "0", "base": "25mm"}
NEW_ENTRY = {"list": "new-antioch", "cost_ducats": 50} | {
    f"profile_{key}": each for key, each in PROFILE.items()
}
WATCH = {
    "pack.toml": """# Written by hand.
[pack]
key = "watch"
name = "Watch"
summary = "Dock guards."
extends = "trench-crusade-1.0.2"
books = { Watch = "Watch" }
""",
    "kit.toml": """items = [{ name = "Gaf", category = "melee", hands = 1, range = "Melee" }]
starters = [{ name = "Harbour Watch", models = [{ entry = "Sargent", kit = ["Gaf"] }] }]
""",
    "watch.toml": """faction = "Harbour Watch"
summary = "Dock guards."
armoury = [{ item = "Gaf", cost = { ducats = 3 }, only = "Sargent" }]

[[entries]]
name = "Sargent"
cost = { ducats = 50 }
min = 1
max = 2
profile = { movement = '6"', ranged = "+1", melee = "+0", armour = "0", base = "25mm" }
abilities = [{ name = "Shout", text = "Loud.", effects = [{ gain = "TOUGH" }] }]
""",
}


@pytest.fixture
def bench():
    return Bench()


@pytest.fixture
def watch():
    return Bench(files=WATCH)


def test_the_amalgams_price_leaves_its_weapons_alone(bench):
    before = bench.entry("Amalgam", "cult-of-the-black-grail")
    bench.open("entry", list="cult-of-the-black-grail", entry="amalgam")(cost_ducats=1)
    after = bench.entry("Amalgam", "cult-of-the-black-grail")
    assert (after.cost, after.constraints) == ({"ducats": 1}, before.constraints)


@pytest.mark.parametrize(
    ("kind", "fields", "refusal"),
    [
        ("item", {"name": "satchel-charge", "list": "new-antioch", "category": "melee"}, "Satchel Charge"),
        ("entry", NEW_ENTRY | {"name": "LIEUTENANT"}, "New Antioch already has Lieutenant"),
        ("offer", {"item": "pistol", "list": "new-antioch", "cost_ducats": 1}, "already in the armoury"),
    ],
)
def test_adding_never_overwrites(bench, kind, fields, refusal):
    with pytest.raises(PackError, match=refusal):
        bench.open(kind)(**fields)


def test_a_glory_price_leaves_the_ducats(bench):
    before = bench.files
    bench.open("terms")(thing="entry:Lieutenant", list="new-antioch", cost_glory=2)
    assert bench.entry("Lieutenant").cost == {"ducats": 70, "glory": 2}
    bench.open("terms")(thing="entry:Lieutenant", list="new-antioch", cost_glory=0)
    assert bench.files == before


@pytest.mark.parametrize("thing", ["entry:Lieutenant", "item:Sniper Rifle"])
def test_a_ban_and_its_lifting_give_the_earlier_files(bench, thing):
    before = bench.files
    bench.open("terms")(thing=thing, fate="ban")
    assert 0 in (bench.entry("Lieutenant").max, bench.line("Sniper Rifle").limit)
    bench.open("terms")(thing=thing, fate="allow")
    assert bench.files == before


def test_a_packs_own_leader_is_required_again_after_a_ban(watch):
    watch.open("terms")(thing="entry:Sargent", fate="ban")
    assert watch.entry("Sargent", "harbour-watch").min == 0
    watch.open("terms")(thing="entry:Sargent", fate="allow")
    leader = watch.entry("Sargent", "harbour-watch")
    assert (leader.min, leader.max) == (1, 2)


def test_a_ban_written_as_zeros_is_lifted_too(bench):
    ban = '[[lists]]\nfaction = "New Antioch"\nentries = [{ name = "Lieutenant", max = 0, min = 0 }]\n'
    banned = Bench(files={"pack.toml": bench.files["pack.toml"] + ban})
    banned.open("terms")(thing="entry:Lieutenant", fate="allow")
    assert banned.files == bench.files


def test_edits_of_an_entry_and_their_reverse_give_the_earlier_files(bench):
    before, save = bench.files, bench.open("entry", list="new-antioch", entry="lieutenant")
    save(max=3, profile_melee="+5", keywords=["ELITE"], equipment=["Pistol"], text_0="Other words.")
    entry = bench.entry("Lieutenant")
    assert (entry.max, entry.keywords, entry.abilities[0].text) == (3, ("ELITE",), "Other words.")
    bench.open("entry", list="new-antioch", entry="lieutenant")(**save.sent)
    assert bench.files == before


def test_two_tabs_keep_each_others_changes_even_across_a_rename(watch):
    first, second = (watch.open("entry", list="harbour-watch", entry="sargent") for _ in range(2))
    first(name="Sergeant", cost_glory=1, keywords=["ELITE"])
    second(cost_ducats=60, keywords=["LEADER"])
    entry = watch.entry("Sergeant", "harbour-watch")
    assert (entry.cost, entry.keywords) == ({"ducats": 60, "glory": 1}, ("ELITE", "LEADER"))


def test_a_corrected_name_takes_its_references_and_warbands_along(watch):
    old = watch.entry("Sargent", "harbour-watch")
    watch.open("entry", list="harbour-watch", entry="sargent")(name="Sergeant", ability_0="Bellow")
    watch.open("item", item="gaf")(name="Gaff")
    watch.open("list", list="harbour-watch")(name="Dock Watch")
    watch.check()
    own = watch.edition.lists["harbour-watch"]
    (entry,) = [each for each in own.entries if not each.hired_by]
    assert (own.name, entry.name, entry.key) == ("Dock Watch", "Sergeant", "sargent")
    assert (entry.abilities[0].name, entry.abilities[0].effects[0].gain) == ("Bellow", ("TOUGH",))
    assert watch.line("Gaff", own.key).only.terms == ("Sergeant",)
    assert watch.edition.starters["Dock Watch"].models[0].kit == ("Gaff",)
    assert counterpart(old, catalogue_of(watch.edition, own.key).entries_by_any_name) == entry
    assert watch.files["pack.toml"] == WATCH["pack.toml"]


def test_the_rulesets_names_stay(bench):
    with pytest.raises(PackError, match="keeps its name"):
        bench.open("entry", list="new-antioch", entry="yeoman")(name="Peasant")


def test_all_that_was_added_or_changed_can_be_taken_out_again(bench):
    before = bench.files
    bench.open("item")(name="Gaff", category="melee", cost_ducats=3, list="new-antioch")
    bench.open("offer")(item="gaff", list="cult-of-the-black-grail", cost_ducats=4)
    bench.open("entry")(**NEW_ENTRY, name="Sergeant", equipment=["Gaff"])
    bench.open("terms")(thing="entry:Sergeant", list="eire-rangers", limit=2)
    assert bench.line("Gaff", "cult-of-the-black-grail").cost == {"ducats": 4}
    assert [(row.name, row.is_new) for row in changes_in(bench.draft())] == [
        ("Sergeant", True),
        ("Gaff", True),
    ]
    with pytest.raises(PackError, match="Gaff is still needed by Sergeant"):
        bench.open("remove", item="Gaff")()
    bench.open("remove", entry="Sergeant", list="new-antioch")()
    bench.open("remove", item="Gaff")()
    assert bench.files == before


def test_a_list_is_deleted_after_its_variants(watch):
    watch.open("list")(name="Night Watch", faction="Harbour Watch")
    with pytest.raises(PackError, match="still needed by Night Watch"):
        watch.open("remove-list", list="harbour-watch")()
    watch.open("remove-list", list="night-watch")()
    watch.open("remove-list", list="harbour-watch")()
    assert ("harbour-watch" in watch.edition.lists, "Gaf" in watch.edition.items) == (False, True)


def test_an_ability_can_be_removed(watch):
    watch.open("entry", list="harbour-watch", entry="sargent")(drop_0="on")
    assert watch.entry("Sargent", "harbour-watch").abilities == ()


def test_an_army_books_upgrade_may_cost_less_than_nothing_and_follows_its_renamed_unit():
    sections = [
        replace(["Bow"], SLING) | {"label": label, "id": label, "uid": label} for label in ("Left", "Right")
    ]
    pack = army_book_pack(book(*sections), CORE_REGISTRY, None)
    army = Bench(RULESET, {"pack.toml": tomli_w.dumps(pack)})
    own = army.edition.factions[pack["lists"][0]["faction"] if "lists" in pack else pack["faction"]]
    old = catalogue_of(army.edition, own.key)
    offer = next(each for each in old.offers.values() if each.line.section == "Right")
    unit = old.entries_by_any_name[fold(offer.line.entry)]
    army.open("terms")(thing=f"item:{offer.item.name}", cost_points=-5)
    army.open("entry", list=own.key, entry=unit.key)(name="Slingers")
    army.check()
    models = [{"id": 1, "entry": unit.key, "kit": [{"id": 2, "offer": offer.key}]}]
    document = Document(ruleset=RULESET, list=own.key, budget=old.budget, models=models)
    new = catalogue_of(army.edition, own.key)
    line = new.offer(move(evaluate(old, document), new).document.models[0].kit[0].offer).line
    assert (line.cost, line.entry, line.section) == ({"points": -5}, "Slingers", "Right")


def test_an_entry_joins_its_list_though_another_tab_has_renamed_that(watch):
    add = watch.open("entry")
    watch.open("list", list="harbour-watch")(name="Dock Watch")
    add(**NEW_ENTRY | {"list": "harbour-watch", "name": "Docker"})
    assert watch.entry("Docker", "harbour-watch").cost == {"ducats": 50}
