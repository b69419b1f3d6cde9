"""Twelve seeded games for every faction, with the books checked after every step.

One faction plays through the pages. The rest make the same edits directly. Outside CI, each plays three.
"""

import json

import pytest

from campaigns.systems.trench_crusade.checks import patrons_open_to
from rosters.formats.roster_export import roster_fields
from tests.campaigns.campaigner import Campaigner, QuickCampaigner, audit
from tests.helpers import CURRENT, IN_CI, REGISTRY, sample, sheet_of

EVERYTHING = REGISTRY.edition(CURRENT, ["april-2026", "carcass-front"])
LISTS = [(REGISTRY.edition(CURRENT), faction.key) for faction in REGISTRY.edition(CURRENT).factions.values()]
LISTS += [(EVERYTHING, faction.key) for faction in EVERYTHING.factions.values() if faction.kin]
GAMES = range(1, 13 if IN_CI else 4)


def state(sheet):
    return sheet.document.model_dump(exclude={"next_id"})


@pytest.fixture
def begin(db, client, tab_of):
    def begin(edition, faction):
        fields = {"ruleset": CURRENT, "layer": list(edition.layers), "faction": faction, "begin": "starter"}
        tab = tab_of(client, client.post("/new", fields).url)
        client.post(f"{tab.url}/campaign", {"patron": patrons_open_to(tab.sheet)[-1].key, "way": "new"})
        return tab

    return begin


def fight(player, game):
    before = player.sheet
    told = player.fight()
    after = player.sheet
    assert [each.number for each in after.document.campaign.games] == list(range(1, game + 1))
    audit(before, after, told)
    return state(before), state(after)


def shop(player):
    player.shop()
    player.pick_the_force()
    shopped = player.sheet
    exported = json.loads(json.dumps(roster_fields(shopped)))
    again = sheet_of(exported)
    assert roster_fields(again) == exported
    assert (again.cost, again.purse, again.legal) == (shopped.cost, shopped.purse, shopped.legal)
    return state(shopped)


def look_back(player):
    for page in ("", "/chronicle", "/ledger", "/adjust"):
        player.look(f"/campaign{page}")


@pytest.mark.ci_only
def test_games_played_through_the_pages_can_each_be_undone(begin):
    edition, faction = LISTS[0]
    player = Campaigner(begin(edition, faction), faction)
    for game in GAMES:
        before, after = fight(player, game)
        player.press("undo")
        assert state(player.sheet) == before
        player.press("redo")
        assert state(player.sheet) == after
        player.post("undo", game=game)
        assert state(player.sheet) == before
        player.press("redo")
        assert state(player.sheet) == after

        fought = player.tab.warband.latest.number
        shopped = shop(player)
        # The player agrees to lose whatever depends on the game. The rest of the shopping stays.
        agreed = list(player.tab.warband.revisions.filter(number__gt=fought).values_list("number", flat=True))
        player.post("undo", game=game, **{"with": agreed})
        assert state(player.sheet)["campaign"]["games"] == before["campaign"]["games"]
        player.press("redo")
        assert state(player.sheet) == shopped
    look_back(player)


@pytest.mark.sqlite_only
@pytest.mark.parametrize(("edition", "faction"), sample(LISTS[1:]), ids=[key for _, key in sample(LISTS[1:])])
def test_the_other_factions_campaigns(begin, edition, faction):
    player = QuickCampaigner(begin(edition, faction), faction)
    for game in GAMES:
        fight(player, game)
        shop(player)
        for model in player.sheet.models[game - 1 : game]:
            player.look(f"?model={model.id}")
        player.look("?view=arsenal")
    look_back(player)
