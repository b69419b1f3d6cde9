import re

import pytest

from armoury.mentions import keywords_in
from rosters.printing.glossary import glossary_of, reminders_in
from rosters.printing.page import reading_context
from tests.helpers import SHELF, model, roster, sheet_of
from warbands.rules import evaluate
from warbands.starting import starter_warband


def glossary(sheet):
    context = reading_context(sheet)
    rules = context["rules"] + reminders_in(context["blocks"])
    return glossary_of(sheet.catalogue.edition, context["blocks"], rules)


def test_a_term_that_only_a_definition_uses_is_defined():
    names = [entry.name for entry in glossary(sheet_of(roster(model("Yeoman", "Gas Mask"))))]
    assert names == [
        "+/- DICE",
        "+/- INJURY DICE",
        "BLOOD MARKER",
        "Down",
        "GAS",
        "Injury Roll",
        "NEGATE",
        "Success Roll",
    ]


@pytest.mark.parametrize("ruleset", [pack.key for pack in SHELF.rulesets])
def test_every_starters_glossary_defines_the_terms_that_it_uses(ruleset):
    edition = SHELF.edition(ruleset)
    for key in edition.lists:
        catalogue = SHELF.catalogue(ruleset, [], key)
        entries = glossary(evaluate(catalogue, starter_warband(catalogue, catalogue.budget)))
        used = {term.name for entry in entries for term in keywords_in(edition, entry.text)}
        assert used <= {entry.name for entry in entries}, key


@pytest.mark.parametrize("ruleset", [pack.key for pack in SHELF.rulesets])
def test_every_word_in_capitals_in_a_definition_belongs_to_a_keyword(ruleset):
    edition = SHELF.edition(ruleset)
    for keyword in edition.keywords:
        terms = [keyword, *keywords_in(edition, keyword.text)]
        explained = " ".join(form for term in terms for form in (term.name, *term.matches))
        words = re.findall(r"\b[A-Z]{4,}\b", keyword.text)
        assert [word for word in words if word.removesuffix("S") not in explained] == [], keyword.name
