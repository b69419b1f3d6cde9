from tests.helpers import roster, sheet_of
from warbands.document import Choice
from warbands.rules import evaluate
from warbands.stat_blocks import list_line


def test_options_whose_names_hold_a_colon_are_kept_apart():
    sheet = sheet_of(roster())
    choices = (Choice(option="Oath: First", value="pistol"), Choice(option="Oath: Last", value="shotgun"))
    sworn = evaluate(sheet.catalogue, sheet.document.model_copy(update={"choices": choices}))
    assert " · Oath: First: Pistol · Oath: Last: Shotgun · " in list_line(sworn)
