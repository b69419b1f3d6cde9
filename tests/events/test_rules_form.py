import pytest
from django.template.loader import render_to_string

from events.forms import RulesForm
from tests.events.helpers import REAL, as_shown
from tests.helpers import CURRENT, REGISTRY
from warbands.document import EventRules

DUCATS = "trench-crusade-budget-ducats"


def shown(rules):
    return as_shown(render_to_string("events/rules_fields.html", {"form": RulesForm(REGISTRY, None, rules)}))


def sent(changes, rules=None, now=None):
    form = RulesForm(REGISTRY, shown(rules) | changes, now or rules)
    form.is_valid()
    return form


def test_the_form_states_a_real_event():
    fields = {DUCATS: 800, "trench-crusade-budget-glory": 6, "trench-crusade-ban-glory-item": "on"}
    assert sent(fields | {"most_models": 14}).rules == REAL


@pytest.mark.parametrize(
    "rules",
    [
        REAL,
        EventRules(edition=(CURRENT, "april-2026", "carcass-front"), banned=("Pistol", "Mercenary", "FIRE")),
        EventRules(
            edition=("wyrdwars-2.2.1",), budget={"gold": 0}, banned=("Magic Item",), text="One\n\nTwo"
        ),
        EventRules(edition=("grimdark-future-3.5.0",), budget={"points": 1000}, banned=("Hero",)),
    ],
)
def test_saving_the_form_unchanged_changes_nothing(rules):
    assert sent({}, rules).rules == rules


def test_only_the_chosen_games_fields_are_read():
    form = sent({"ruleset": "wyrdwars-2.2.1", DUCATS: "many", "layer-carcass-front": "on"})
    assert form.rules == EventRules(edition=("wyrdwars-2.2.1",))


def test_an_event_stays_with_its_game():
    assert "ruleset" in sent({"ruleset": "wyrdwars-2.2.1"}, REAL).errors


def test_banned_names_are_stored_as_the_data_spells_them():
    form = sent({"banned": "machine gun, glory items\n\n yeoman\nblast"})
    assert form.rules.banned == ("Machine Gun", "Glory Item", "Yeoman", "BLAST")


def test_an_unknown_banned_name_gets_a_suggestion():
    assert "did you mean 'Flamethrower'?" in sent({"banned": "Flamethrowr"}).errors["banned"][0]


def test_two_organisers_edits_to_different_fields_merge():
    theirs = REAL.model_copy(update={"edition": (CURRENT, "carcass-front"), "banned": (), "text": "Be kind"})
    assert sent({"most_models": 12}, REAL, theirs).rules == theirs.model_copy(update={"most_models": 12})


def test_two_organisers_edits_to_one_field_clash():
    form = sent({"most_models": 12}, REAL, REAL.model_copy(update={"most_models": 10}))
    assert "it was changed to “10”" in form.errors["most_models"][0]
