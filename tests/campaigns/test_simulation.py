"""Twelve seeded games for every faction, through the pages, with the books checked after every step."""

import json

import pytest

from rosters.formats.roster_export import roster_fields
from tests.campaigns.campaigner import Campaigner, audit
from tests.helpers import CURRENT, SHELF, sheet_of
from warbands.rules.campaign_checks import patrons_open_to

EVERYTHING = SHELF.edition(CURRENT, ["april-2026", "carcass-front"])
LISTS = [(SHELF.edition(CURRENT), faction.key) for faction in SHELF.edition(CURRENT).factions.values()]
LISTS += [(EVERYTHING, faction.key) for faction in EVERYTHING.factions.values() if faction.kin]


def state(sheet):
    return sheet.document.model_dump(exclude={"next_id"})


@pytest.mark.parametrize(("edition", "faction"), LISTS, ids=[key for _, key in LISTS])
def test_twelve_games(db, client, tab_of, edition, faction):
    fields = {"ruleset": CURRENT, "layer": list(edition.layers), "faction": faction, "begin": "starter"}
    tab = tab_of(client, client.post("/new", fields).url)
    client.post(f"{tab.url}/campaign", {"patron": patrons_open_to(tab.sheet)[-1].key, "way": "new"})
    player = Campaigner(tab, faction)
    for game in range(1, 13):
        before = tab.sheet
        told = player.fight()
        after = tab.sheet
        assert [each.number for each in after.document.campaign.games] == list(range(1, game + 1))
        audit(before, after, told)

        tab.open()
        tab.do("undo")
        assert state(tab.sheet) == state(before)
        tab.do("redo")
        assert state(tab.sheet) == state(after)

        player.shop()
        player.pick_the_force()
        shopped = tab.sheet
        player.post("undo", game=game)
        assert state(tab.sheet) == state(before)
        tab.open()
        tab.do("redo")
        assert state(tab.sheet) == state(shopped)

        exported = json.loads(json.dumps(roster_fields(shopped)))
        again = sheet_of(exported)
        assert roster_fields(again) == exported
        assert (again.cost, again.purse, again.legal) == (shopped.cost, shopped.purse, shopped.legal)
    for page in ("", "/chronicle", "/ledger", "/adjust"):
        assert client.get(f"{tab.url}/campaign{page}").status_code == 200
