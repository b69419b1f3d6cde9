"""Every case in tests/cases/. They are model-labelled; where one disagrees with the book, the book wins."""

import pytest

from armoury.names import fold
from tests.helpers import CASES, REGISTRY, case_id, messages_of, sheet_of


def test_the_bundled_packs_are_sound():
    REGISTRY.check()
    assert REGISTRY.rulesets[0].default


@pytest.mark.parametrize("case", CASES, ids=case_id)
def test_case(case):
    sheet, expect = sheet_of(case["roster"]), case["expect"]
    messages = messages_of(sheet)
    if expect["legal"]:
        assert messages == []
        assert sheet.cost == expect["cost"]
    else:
        assert any(fold(name) in fold(message) for name in expect["mentions"] for message in messages), (
            messages
        )
        assert all(problem.cited.book for problem in sheet.problems)
