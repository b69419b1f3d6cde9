"""Players' own warbands, campaigns, packs and games."""

import json

from django.core.files.base import ContentFile

from battles.models import Battle
from battles.recording import game_of
from tests.accounts.people import sign_up
from tests.armoury.army_forge.books import SLING, book, replace
from tests.campaigns.any_system import GRIMDARK, WYRDWARS, start_fields
from tests.campaigns.campaigner import Campaigner
from tests.campaigns.players import LIEUTENANT, YEOMAN, Browser, Player, words
from tests.conftest import Tab
from tests.helpers import CURRENT, REGISTRY, model, roster
from tests.pictures import jpeg, upload
from warbands.models import PlayerPack
from warbands.pictures import pictures_in


def add_to_scene(scene, recorder):
    """A pack, a starter of every ruleset and a campaign of six games, all the owner's."""
    owner, parts = recorder.browser("owner", scene.owner), scene.parts
    recorder.browser("ben", scene.mate)
    _reprice(owner, parts["pack"])
    recorder.file("owner", f"/packs/{parts['pack']}/download", "pack.toml")
    _starter(owner, ruleset=CURRENT, layer=parts["pack"], list="new-antioch")
    for ruleset in REGISTRY.rulesets:
        _starter(owner, ruleset=ruleset.key, layer=[layer.key for layer in REGISTRY.layers_of(ruleset.key)])
    veteran = _starter(owner, ruleset=CURRENT, list="new-antioch")
    _campaign(veteran, games=6, patron="temporal-lord")
    owner.post(f"/play/{parts['battle']}", key="a", do=f"{parts['unit']}.down:1")
    recorder.page("owner", f"/tournament/{parts['tournament']}", "Anna’s band")
    return {"chronicled": veteran.url}


def add_collector(recorder):
    """An account with a pack, an army book, and a warband that has pictures, a bench and a variation."""
    collector = recorder.browser("collector", Browser())
    sign_up(collector.client, "cora")
    pack = collector.post("/packs", do="make", name="Cora’s rules", ruleset=CURRENT).context["pack"].key
    _reprice(collector, pack)
    event = {"name": "Mud Cup", "budget": {"ducats": 800}, "most_models": 14, "banned": ["Shotgun"]}
    models = model("Lieutenant", "Pistol"), model("Yeoman", count=2), model("Yeoman", name="Reserve Rolf")
    tab = _imported(
        collector, roster(*models, name="Lantern", layers=[pack], event=event, unread=["2 zorbs"])
    )
    _press(tab, "look", player_name="Cora", colour="teal", story="They **held** the 橋.")
    _press(tab, f"rename-member {tab.sheet.models[1].id}", name="Zoë")
    _press(tab, f"bench {tab.sheet.models[-1].id}")
    # A backup with no pictures is JSON.
    (recorder.folder / "backup.json").write_bytes(collector.get("/backup").content)

    upload(tab, jpeg("teal"))
    upload(tab, jpeg("maroon"), model=LIEUTENANT)
    banner, photo = pictures_in(tab.sheet.document)
    for key in (banner, photo):
        recorder.picture("collector", f"{tab.url}/pictures/{key}/large.jpg")
        recorder.picture("collector", f"{tab.share_url}/pictures/{key}/small.jpg")
    variation = Tab(collector.client, collector.client.post(f"{tab.url}/variation").url)
    _press(variation, f"buy {LIEUTENANT} shovel")
    _press(variation, f"drop {LIEUTENANT} pistol")
    _press(variation, "undo")
    _add_army_book(collector)

    recorder.page("collector", "/account", "cora")
    recorder.page("collector", tab.url, "Lantern", "Zoë", "Reserve Rolf")
    recorder.page("collector", f"{tab.url}/history", "Zoë")
    recorder.page("collector", f"/compare?w={tab.warband.slug}&w={variation.warband.slug}", "(variation)")
    recorder.download("collector", f"{tab.url}.json", "own-roster.json")
    recorder.file("collector", f"{tab.url}.pdf?layout=compact&glossary=no&photos=no", "sheet.pdf")
    recorder.file("collector", "/backup", "backup.zip")
    recorder.file("collector", "/account/export", "account.zip")


def add_other_campaigns(recorder):
    """Each has one game behind it, and is in the steps after its second."""
    wanderer = recorder.browser("wanderer", Browser())
    for ruleset in (WYRDWARS, GRIMDARK):
        edition = REGISTRY.edition(ruleset)
        funds = {edition.ruleset.currencies[0].key: edition.campaign.starting_funds(0)}
        tab = _starter(wanderer, ruleset=ruleset, faction=next(iter(edition.factions)), **funds)
        campaigner = _campaign(tab, games=1)
        campaigner.post("result", name0="The Second Foe", outcome="won")
        campaigner.post("events")
        recorder.page("wanderer", f"{tab.url}/campaign/chronicle", "Foe")
        recorder.page("wanderer", f"{tab.url}/campaign/steps", tab.sheet.name)


def add_unfinished_work(recorder):
    """A warband with a clash to answer, and a game that a guest tracks too."""
    host, guest = recorder.browser("host", Player("Hana")), recorder.browser("guest", Browser())
    laptop, phone = Tab(host.client, host.url), Tab(host.client, host.url, window="phone")
    _press(laptop, f"annotate {YEOMAN}", notes="Typed on the laptop")
    assert phone.do(f"annotate {YEOMAN}", notes="Typed on the phone").status_code == 409
    recorder.page("host", host.url, "Typed on the laptop", "Typed on the phone")

    host.post(f"{host.url}/play", opponent="Gus")
    tracker = Battle.objects.get(warband=host.warband).get_absolute_url()
    host.post(f"{tracker}/link", do="make")
    battle = Battle.objects.get(warband=host.warband)
    guest.get(f"/game/{battle.guest_token}")
    host.post(tracker, key="host", do="us.points:+2")
    guest.post(tracker, key="guest", do="them.points:+3")
    values = game_of(battle)[0].values
    assert (values["us.points"], values["them.points"]) == (2, 3)
    recorder.page("guest", tracker, "Hana’s band", "Gus")
    return {"clashing": host.url, "shared_game": tracker, "guest_link": f"/game/{battle.guest_token}"}


def _starter(browser, **fields):
    return Tab(browser.client, browser.client.post("/new", fields | {"begin": "starter"}).url)


def _imported(browser, fields):
    return Tab(browser.client, browser.client.post("/import", {"text": json.dumps(fields)}).url)


def _press(tab, command, **fields):
    response = tab.do(command, **fields)
    assert response.status_code == 200, words(response)


def _reprice(browser, pack):
    browser.post(f"/packs/{pack}/change/terms", thing="entry:Lieutenant", **{"cost-ducats": 99})


def _campaign(tab, games, **fields):
    assert tab.client.post(f"{tab.url}/campaign", start_fields(tab.sheet, **fields)).status_code == 302
    campaigner = Campaigner(tab, seed=1)
    # A campaign may begin with fewer heroes than the starter has.
    for culprit in {each for problem in tab.sheet.problems for each in problem.culprits}:
        campaigner.press(f"remove {culprit}")
    for _ in range(games):
        campaigner.fight()
        campaigner.shop()
    return campaigner


def _add_army_book(browser):
    content = json.dumps(book(replace(["Bow"], SLING))).encode()
    browser.post("/packs", do="upload", file=ContentFile(content, name="book.json"))
    tab = _starter(browser, ruleset=GRIMDARK, layer=(key := PlayerPack.objects.latest("pk").key))
    assert [ref.partition("@")[0] for ref in tab.sheet.document.layers] == [key]
