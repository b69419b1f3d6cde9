import re

import pytest

from tests.helpers import CURRENT


@pytest.mark.django_db
@pytest.mark.parametrize(
    ("page", "tab"),
    [("items", "Battlekit"), ("items/pistol", "Battlekit"), ("lists/new-antioch/yeoman", "Lists")],
)
def test_a_page_marks_the_tab_that_it_is_under(client, page, tab):
    text = client.get(f"/rules/{CURRENT}/{page}").text
    tabs = text.partition('aria-label="Compendium"')[2].partition("</nav>")[0]
    assert re.findall(r'aria-current="page">([^<]*)', tabs) == [tab]
