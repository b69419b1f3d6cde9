"""Starting, preparing and adjusting a Grimdark Future campaign."""

import re

import pytest
from django.core.files.base import ContentFile

from tests.campaigns.grimdark_future.army import BOSS, DOWSER, GANG, RULESET, army_file
from tests.campaigns.leagues.other_games import GRIMDARK, Club
from tests.campaigns.players import Browser, Player, words
from tests.helpers import messages_of, model
from warbands.careers import victory_points
from warbands.models import Warband

pytestmark = pytest.mark.django_db


def keeper(*models, **fields):
    return Player(**army_file(*models, **fields))


def test_an_army_that_is_too_large_starts_and_is_cut_down_for_full_refunds():
    player = keeper(model(BOSS), model(DOWSER), *[model("Hulk Crawler")] * 3, model(GANG), game=None)
    assert "This army has 1250 points and 2 heroes" in words(player.open())
    player.send("", way="new", no_permadeath="on")
    assert len(messages_of(player.sheet)) == 2
    for each in player.sheet.models[1:3]:
        player.edit(f"remove {each.id}")
    assert (player.sheet.purse, player.sheet.legal) == ({"points": 160}, True)
    assert player.campaign.state == {"no_permadeath": True, "extra_funds": 0}


def test_the_starter_of_a_thousand_points_begins_a_campaign_as_it_is(client, tab_of):
    fields = {"ruleset": RULESET, "faction": "hulkbreakers", "points": 1000, "begin": "starter"}
    tab = tab_of(client, client.post("/new", fields).url)
    client.post(f"{tab.url}/campaign", {"way": "new"})
    assert tab.sheet.document.campaign
    assert (messages_of(tab.sheet), tab.sheet.purse) == ([], {"points": 0})


def test_a_group_can_agree_on_other_starting_points():
    player = keeper(model("Hulk Crawler", count=4), game=None)
    player.send("", way="new", funds=1500)
    assert (player.sheet.purse, player.sheet.legal) == ({"points": 140}, True)


def test_an_army_under_way_has_played():
    player = keeper(model(GANG, xp=3), game=None)
    assert "has played at least one" in words(player.send("", way="under way"))
    player.send("", way="under way", played=2, points=35)
    assert (player.campaign.game, player.sheet.purse, player.sheet.legal) == (3, {"points": 35}, True)


def test_the_campaign_page_works_out_the_gap_and_links_the_rollers():
    player = keeper(model("Hulk Crawler", xp=5), model(GANG, benched=True))
    page = player.open("?against=100")
    assert "they have 5 underdog points. You may bring 350, so leave 15 at home." in words(page)
    assert f"/rules/{RULESET}/tables/random-events" in page.text
    assert "Arsenal" not in page.text
    assert "Enter a whole number" in words(player.open("?against=many"))


def test_the_builder_lists_what_a_record_costs_and_has_no_arsenal():
    player = keeper(model(BOSS, "Tow Sled Fitting", xp=10, injuries=["Blinded Eye"]), model(GANG))
    page = words(player.get(f"{player.url}?model=1&tab=Details"))
    assert "60 + 60 kit + 105 record" in page
    assert "2 levels at 55 110 points Injury: Blinded Eye −5 points" in page
    assert "Tow Sled Fitting is sold for 30 points if it is taken off" in page
    assert "Arsenal" not in page + words(player.get(f"{player.url}?view=arsenal"))


def test_the_pages_call_a_game_a_mission():
    player = keeper(model(GANG))
    player.play()
    for page in ("", "/result", "/chronicle", "/ledger", "/adjust"):
        main = player.open(page).text.partition("<main")[2].partition("</main")[0]
        assert not re.findall(r"(?i).{0,30}\bgames?\b.{0,30}", re.sub("<[^>]*>", "", main))


def test_casualties_are_told_apart_by_their_upgrades_as_the_builder_shows_them():
    player = keeper(model(GANG, "Hull Saw Refit"))
    page = words(player.report())
    assert ("Hull Saw" in page, "Refit" in page) == (True, False)


def test_a_backup_restores_an_army_halfway_through_its_steps():
    player = keeper(model(BOSS, xp=4), model(GANG), points=35, campaign={"no_permadeath": True})
    player.report("lost", follow=False)
    player.tell(player.sheet.models[1].id, follow=False)
    for answer in ("yes", "none", 1):
        player.answer(answer)
    other = Browser()
    other.post("/import", file=ContentFile(player.get("/backup").content, name="backup.json"))
    restored = Warband.objects.exclude(pk=player.warband.pk).get().get_absolute_url()
    assert other.get(f"{restored}.json").json() == player.get(f"{player.url}.json").json()
    assert "Missions that Riveter Gang must miss" in words(other.get(f"{restored}/campaign/steps"))


def test_adjusting_tells_points_from_victory_points():
    player = keeper(model(GANG))
    assert "Gain a unit for free" in words(player.open("/adjust"))
    player.adjust("money", sign=1, points=25, victory=1)
    assert (player.sheet.purse, victory_points(player.campaign)) == ({"points": 25}, 1)


def test_only_a_heros_record_offers_skills_and_injuries():
    player = keeper(model(BOSS), model(GANG))
    hero, regular = (words(player.open(f"/models/{each.id}")) for each in player.sheet.models)
    assert all(name in hero and name not in regular for name in ("Leader", "Crazed", "Smashed Leg"))
    assert "Agile" in regular


def test_a_leagues_other_armies_are_weighed_without_asking():
    anna, ben, _ = map(Club(GRIMDARK, ends="endless").seat, ("Anna", "Ben", "Cleo"))
    ben.edit("recruit stevedore-rigs")
    page = words(anna.open())
    assert "Ben’s band (300 points): you have 4 underdog points" in page
    assert "Cleo’s band (100 points): no underdog points for you" in page
    assert "All in one mission (300, 100 points): you have 4 underdog points" in page
