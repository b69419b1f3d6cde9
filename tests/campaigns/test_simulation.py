"""Up to twelve seeded games for every faction of every system, with the books checked after every step.

One faction of each plays through the pages. All make the same edits directly. Outside CI, each plays three.
"""

import pytest

from tests.campaigns.any_system import GRIMDARK, WYRDWARS, every_system, start_fields
from tests.campaigns.campaigner import Campaigner, QuickCampaigner, audit, check_round_trip
from tests.helpers import CURRENT, IN_CI, REGISTRY, sample

EVERYTHING = REGISTRY.edition(CURRENT, ["april-2026", "carcass-front"])
LISTS = [(REGISTRY.edition(CURRENT), faction.key) for faction in REGISTRY.edition(CURRENT).factions.values()]
LISTS += [(EVERYTHING, faction.key) for faction in EVERYTHING.factions.values() if faction.kin]
# The other systems have one example list each, and play fewer games.
EXAMPLES = [(edition, *edition.factions) for edition in map(REGISTRY.edition, (GRIMDARK, WYRDWARS))]
CAMPAIGNS = [(edition, key, key) for edition, key in (*sample(LISTS[1:]), *sample(EXAMPLES))]
GAMES = range(1, 13 if IN_CI else 4)


def state(sheet):
    return sheet.document.model_dump(exclude={"next_id"})


@pytest.fixture
def begin(db, client, tab_of):
    def begin(edition, faction):
        fields = {"ruleset": edition.key, "layer": list(edition.layers), "faction": faction}
        funds = {edition.ruleset.currencies[0].key: edition.campaign.starting_funds(0)}
        tab = tab_of(client, client.post("/new", fields | funds | {"begin": "starter"}).url)
        assert client.post(f"{tab.url}/campaign", start_fields(tab.sheet)).status_code == 302
        assert all(problem.of_force or problem.unfinished for problem in tab.sheet.problems)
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
    check_round_trip(player.sheet)
    return state(player.sheet)


def look_back(player):
    for page in ("", "/chronicle", "/ledger", "/adjust"):
        player.look(f"/campaign{page}")


@pytest.mark.ci_only
@every_system
def test_games_played_through_the_pages_can_each_be_undone(begin, ruleset):
    edition = REGISTRY.edition(ruleset)
    faction = next(iter(edition.factions))
    player = Campaigner(begin(edition, faction), faction)
    for game in GAMES if ruleset == CURRENT else GAMES[:2]:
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
@pytest.mark.parametrize(
    ("edition", "faction", "seed"), CAMPAIGNS, ids=lambda each: getattr(each, "key", None)
)
def test_the_other_factions_campaigns(begin, edition, faction, seed):
    player = QuickCampaigner(begin(edition, faction), seed)
    for game in GAMES if edition.key == CURRENT else GAMES[:6]:
        fight(player, game)
        shop(player)
        for model in player.sheet.models[game - 1 : game]:
            player.look(f"?model={model.id}")
        player.look("?view=arsenal")
    look_back(player)
