"""The list of answers, on the pages that come before the questions."""

import pytest

from tests.campaigns.players import YEOMAN, Player, words

pytestmark = pytest.mark.django_db


def test_the_result_and_the_casualties_list_the_answers_once_there_are_any():
    player = Player(campaign={"patron": "Temporal Lord"})
    assert "Your answers" not in words(player.report("won", "Bob"))
    player.tell(YEOMAN)
    player.answer(4)
    for page in ("/result", "/events"):
        assert "Survival Roll for Yeoman 4 Change" in words(player.open(page))
