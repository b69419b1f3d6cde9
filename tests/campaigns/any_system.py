"""Starting a campaign and answering its questions at random, whichever game it is of."""

import pytest

from campaigns.system_pages import pages_of
from tests.helpers import CURRENT

WYRDWARS, GRIMDARK = "wyrdwars-2.2.1", "grimdark-future-3.5.0"
SYSTEMS = [CURRENT, WYRDWARS, GRIMDARK]
every_system = pytest.mark.parametrize("ruleset", SYSTEMS)

# Options that skip much of the steps, and so are seldom picked.
_SHORT_CUTS = {"call"}


def start_fields(sheet, **fields):
    """What the form that starts a campaign sends."""
    options = {field: named[-1].key for field, named in sheet.system.open_options(sheet).items() if named}
    return {"way": "new"} | options | fields


def start(sheet, **fields):
    form = pages_of(sheet).start_form(sheet, start_fields(sheet, **fields))
    assert form.is_valid(), form.errors
    return form.start(sheet)


def any_answer(question, pick):
    match question.kind:
        case "roll":
            # Low rolls and matching dice lead to the most further questions.
            faces = range(1, question.faces + 1)
            faces = pick.choice([faces, faces, faces[:3], [pick.choice(faces)]])
            values = [pick.choice(faces) for _ in range(question.dice)]
        case "choose":
            weights = [1 if option.value in _SHORT_CUTS else 5 for option in question.options]
            # A question that is asked until the player says no has that as its first option.
            weights[0] *= max(1, len(weights) // 2)
            values = [pick.choices(question.options, weights)[0].value]
        case "spread":
            values = _any_spread(question, pick)
        case "number":
            values = [pick.randint(0, min(question.most, 20))]
        case _:
            values = [pick.choice(["Dash", "Gallows humour"])]
    return [str(value) for value in values]


def _any_spread(question, pick):
    """From the numbers on show, by such changes as the question accepts."""
    numbers = [int(option.value) for option in question.options]
    for _ in range(2 * len(numbers)):
        tried = pick.sample(numbers, len(numbers)) if pick.random() < 0.3 else list(numbers)
        tried[pick.randrange(len(tried))] += pick.choice([0, 1, 1, 3])
        if not question.objection([str(number) for number in tried]):
            numbers = tried
    return numbers
