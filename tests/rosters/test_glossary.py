import re

import pytest

from armoury.mentions import keywords_in
from importers.parsing.lookup import forms_of
from rosters.printing.glossary import glossary_of, reminders_in, with_their_terms
from rosters.printing.page import reading_context
from tests.helpers import REGISTRY, model, roster, sheet_of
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
        "Out of Action",
        "Success Roll",
    ]


@pytest.mark.parametrize("ruleset", [pack.key for pack in REGISTRY.rulesets])
def test_every_starters_glossary_defines_the_terms_that_it_uses(ruleset):
    edition = REGISTRY.edition(ruleset)
    for key in edition.lists:
        catalogue = REGISTRY.catalogue(ruleset, [], key)
        entries = glossary(evaluate(catalogue, starter_warband(catalogue, catalogue.budget)))
        used = {term.name for entry in entries for term in keywords_in(edition, entry.text)}
        assert used <= {entry.name for entry in entries}, key


@pytest.mark.parametrize("ruleset", [pack.key for pack in REGISTRY.rulesets])
def test_every_word_in_capitals_in_a_definition_belongs_to_a_keyword(ruleset):
    edition = REGISTRY.edition(ruleset)
    for keyword in edition.keywords:
        terms = [keyword, *keywords_in(edition, keyword.text)]
        explained = " ".join(form for term in terms for form in (term.name, *term.matches))
        words = re.findall(r"\b[A-Z]{4,}\b", keyword.text)
        assert [word for word in words if word.removesuffix("S") not in explained] == [], keyword.name


# The books give capitals to these too, but they mean what they say, or head a part of the sheet.
PLAIN_WORDS = """
Activate Activates Activating Activation Armour Attacks Characteristic Charge Chart Critical Cult
Difficulty Effect Failure Fight Grenade Hits Melee Move Movement Nets Ranged Shield Shoot Spell
Success Table Turn Weapon Weapons Wounds
"""


@pytest.mark.parametrize("ruleset", [pack.key for pack in REGISTRY.rulesets])
def test_every_capitalised_term_in_the_glossary_of_any_list_is_defined_in_it(ruleset):
    """Any list may bring any keyword, so each is tried alone."""
    edition = REGISTRY.edition(ruleset, [layer.key for layer in REGISTRY.layers_of(ruleset)])
    undefined = set()
    for keyword in edition.keywords:
        entries = with_their_terms(edition, [] if keyword.tag else [keyword])
        known = {word.lower() for entry in entries for word in re.findall(r"\w+", entry.name)}
        # The definition of a Success Roll says what a Risky one is.
        known |= {"risky" for entry in entries if entry.name == "Success Roll"}
        used = {word for entry in entries for word in re.findall(r"(?<=[^.:] )[A-Z][A-Za-z]{2,}", entry.text)}
        undefined |= {word for word in used if known.isdisjoint(forms_of(word))}
    assert sorted(undefined - set(PLAIN_WORDS.split())) == []
