from tests.helpers import model, roster, sheet_of
from warbands.rules.perks import force_size


def test_a_model_that_its_rule_exempts_takes_no_place_in_the_force():
    models = model("Matagot Hag"), model("Cradle Thrall", count=2)
    sheet = sheet_of(roster(*models, faction="Black Grail", variant="The Great Hunger", campaign={"game": 1}))
    assert (len(sheet.force), force_size(sheet)) == (3, 1)
