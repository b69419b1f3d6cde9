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
