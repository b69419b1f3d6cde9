from random import Random

import pytest

from armoury.scenarios import RollsError, roll_scenario, rolled_scenario
from tests.helpers import CURRENT, REGISTRY

PLAYTEST = REGISTRY.edition("trench-crusade-1.6.3")


@pytest.mark.django_db
@pytest.mark.parametrize(("key", "count"), [(CURRENT, 12), (PLAYTEST.key, 9)])
def test_every_scenario_has_a_whole_card(client, key, count):
    scenarios = REGISTRY.edition(key).scenarios.values()
    assert len(scenarios) == count
    for each in scenarios:
        assert all(
            [each.page, each.forces, each.length, each.victory, *(deed.text for deed in each.deeds)]
        ), each.name
        assert f"p. {each.page}" in client.get(f"/rules/{key}/scenarios/{each.key}").text


def test_a_rolled_scenario_obeys_the_generators_re_rolls():
    random = Random(1)
    for rolls in (roll_scenario(PLAYTEST, random) for _ in range(300)):
        scenario = rolled_scenario(PLAYTEST, rolls)
        assert len({deed.name for deed in scenario.deeds}) == 5
        assert scenario.name != "Over the Top, Chance Encounter"
        assert all([scenario.turns, scenario.victory])


@pytest.mark.parametrize(
    ("rolls", "error"), [("411212", "Die 2"), ("121112", "Die 4"), ("721212", "Die 1"), ("", "6 dice")]
)
def test_impossible_dice_are_refused(rolls, error):
    with pytest.raises(RollsError, match=error):
        rolled_scenario(PLAYTEST, rolls)


@pytest.mark.django_db
def test_the_generator_has_an_address_for_each_roll(client):
    address = f"/rules/{PLAYTEST.key}/generator"
    assert client.get(address).url.startswith(f"{address}?rolls=")
    assert "Take and Hold, Tunnels" in client.get(f"{address}?rolls=2-5-12-34").text
    assert [client.get(url).status_code for url in (f"{address}?rolls=²", f"/rules/{CURRENT}/generator")] == [
        422,
        404,
    ]


# Pages 21 to 29: the roll, the page, and the Exploration Dice for winning and for the scenario's own aims.
WYRDWARS_CARDS = {
    "Ambush": ("2–3", 21, 1, [1, 1]),
    "Lost": ("4", 22, 1, [2, 3]),
    "Breakthrough": ("5", 23, 1, [3, 1, 2]),
    "The Brawl": ("6", 24, 3, [1, 1, 2]),
    "Skirmish": ("7", 25, 2, [2, 4, 1]),
    "Flanking": ("8", 26, 1, [3, 2, 1]),
    "Extraction": ("9", 27, 1, [2, 2]),
    "The Map": ("10", 28, 1, [1, 1]),
    "Artefact Hunt": ("11–12", 29, 1, [3]),
}


@pytest.mark.django_db
def test_a_ruleset_without_a_tracker_has_whole_cards(client):
    edition = REGISTRY.edition("wyrdwars-2.2.1")
    index = client.get(f"/rules/{edition.key}/scenarios").text
    assert f"/rules/{edition.key}/tables/scenarios?roll=all" in index
    assert [each.name for each in edition.scenarios.values()] == list(WYRDWARS_CARDS)
    for each in edition.scenarios.values():
        roll, page, winning, aims = WYRDWARS_CARDS[each.name]
        dice = [int(amount.replace("−", "-")) for _, amount in each.aftermath[0].rows]
        assert (each.number, each.page, dice) == (roll, page, [winning, 1, -1, *aims])
        card = client.get(f"/rules/{edition.key}/scenarios/{each.key}").text
        parts = (f"{roll} on 2D6", f"p. {page}", "Deployment", "Fleeing", "Rout Test", "Red deploys")
        assert all(part in card for part in (*parts, "Exploration Dice")), each.name
