"""Which Turn a casualty belongs to, once some time has passed."""

from datetime import timedelta

import pytest
from django.db.models import F

from tests.battles.rosters import FIVE


@pytest.mark.parametrize(("earlier", "counts"), [((), "5 to 9"), (("us-1.activated:1",), "4 to 9")])
def test_a_casualty_well_into_a_turn_is_a_correction_only_for_players_who_mark_activations(
    play, earlier, counts
):
    table = play(FIVE, models=9)
    table.tap(*earlier, "end-turn")
    table.battle.events.update(received_at=F("received_at") - timedelta(minutes=10))
    table.send(("slip", "us.points:+1"))
    table.tap("turn-1 us.morale:3", "us-3.out:1", "undo slip")
    assert counts in table.advice("initiative")
