"""Each remedy is tried on the whole warband, so a page must not try more for a longer list."""

from unittest.mock import patch

import pytest

from tests.helpers import model, roster, sheet_of
from warbands.builder import remedies
from warbands.builder.panels import _problems_panel
from warbands.builder.roster import cards_of


def illegal(size, *kit):
    return sheet_of(roster(*(model("Yeoman", *kit, name=f"Soldier {n}") for n in range(size))))


@pytest.mark.parametrize("kit", ["Bayonet", "Reinforced Armour", "Flamethrower"])
def test_a_longer_list_needs_no_more_trials(kit):
    def trials(sheet):
        with patch.object(remedies, "try_out", wraps=remedies.try_out) as try_out:
            cards_of("slug", sheet, None)
            _problems_panel(sheet)
        return try_out.call_count

    assert 0 < trials(illegal(40, kit)) <= trials(illegal(20, kit))


def test_a_late_card_shows_its_problem_and_has_remedies_once_it_is_open():
    sheet = illegal(remedies.MOST_STACKS_WITH_REMEDIES + 1, "Reinforced Armour")
    last = sheet.models[-1].id
    closed, opened = (cards_of("slug", sheet, each)[last].notices[0] for each in (None, last))
    assert (closed.text, closed.remedies) == (opened.text, ())
    assert [each.label for each in opened.remedies] == ["Remove Reinforced Armour"]


def test_beside_an_open_model_only_the_first_few_have_remedies():
    sheet = illegal(remedies.MOST_STACKS_BESIDE_A_MODEL + 2, "Reinforced Armour")

    def have_remedies(open_model):
        return [bool(card.notices[0].remedies) for card in cards_of("slug", sheet, open_model).values()]

    assert all(have_remedies(None))
    assert have_remedies(sheet.models[-1].id) == [True] * remedies.MOST_STACKS_BESIDE_A_MODEL + [False, True]
