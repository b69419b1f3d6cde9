"""What a warband says of a league's games once it has no seat."""

import pytest

from tests.campaigns.leagues.games import do_steps
from tests.campaigns.players import words

pytestmark = pytest.mark.django_db


def test_a_removed_warband_is_not_promised_that_its_dispute_will_be_settled(organiser, anna, ben, game):
    do_steps(anna)
    ben.say("dispute", game)
    assert "until the organiser settles it" in words(anna.open())
    organiser.do(f"remove {anna.key}")
    assert "until the organiser settles it" not in words(anna.open())
