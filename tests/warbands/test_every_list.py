"""Guards that run over every list of every edition."""

import re
from itertools import chain, combinations, product

import pytest

from armoury.catalogue import catalogue_of
from armoury.schema.effects import ChangeProfile
from tests.helpers import PACKS, REGISTRY, catalogue_id, every_catalogue, sample
from warbands.moving import move
from warbands.rules import evaluate
from warbands.rules.loadout import loadout_of
from warbands.rules.model_checks import faults_of
from warbands.starting import starter_warband

every_list = pytest.mark.parametrize("catalogue", sample(every_catalogue()), ids=catalogue_id)
every_edition = pytest.mark.parametrize("path", [path for path, _ in REGISTRY.editions()])

# Firestep's own examples, and a catalogue that has no pages.
WITHOUT_PAGES = {"Firestep", "New Recruit"}
# Lines that the books print and nobody can buy, because all who may have the item have it already.
ONLY_AS_FIXED_KIT = {"Engineer Body Armour", "Infernal Iron Armour", "Misericordia"}


def can_buy(catalogue, offer):
    """Whether some entry can take an offer, with up to three other purchases to open the way."""
    choices = [frozenset([f"{o.name}: {name}"]) for o in catalogue.list.options for name in o.choices] or [
        frozenset()
    ]
    entries = [entry for entry in catalogue.list.entries if entry.max != 0]
    own = [other for other in catalogue.offers.values() if not other.lender and other is not offer]
    upgrades = [other for other in own if other.is_upgrade]
    # The last two searches would do alone. The first finds an entry's own chain of upgrades much sooner.
    alike = [other for other in upgrades if other.line.only == offer.line.only]
    meant = [entry for entry in entries if offer.line.only and entry.name in offer.line.only.terms]
    for buyers, openers, most in ((meant, alike, 3), (entries, own, 1), (entries, upgrades, 3)):
        for others in chain.from_iterable(combinations(openers, count) for count in range(most + 1)):
            keys = (*(other.key for other in others), offer.key)
            for entry, choice in product(buyers, choices):
                faults = faults_of(loadout_of(catalogue, entry.key, keys, choice))
                if all(fault.problem.unfinished or fault.problem.advice for fault in faults):
                    return True
    return False


def is_meant_for_a_banned_entry(catalogue, offer):
    allowed = {
        name for entry in catalogue.list.entries if entry.max != 0 for name in (entry.name, *entry.counts_as)
    }
    meant_for = set(offer.line.only.any or ()) if offer.line.only else set()
    return meant_for and meant_for <= {entry.name for entry in catalogue.edition.entries.values()} - allowed


@every_list
def test_every_line_can_be_bought(catalogue):
    offers = [offer for offer in catalogue.offers.values() if not offer.lender and offer.line.limit != 0]
    offers = [offer for offer in offers if not is_meant_for_a_banned_entry(catalogue, offer)]
    offers = [
        offer
        for offer in offers
        if offer.item.name not in ONLY_AS_FIXED_KIT and (catalogue.list.name, offer.item.name) not in SHUT_OUT
    ]
    assert [offer.item.name for offer in offers if not can_buy(catalogue, offer)] == []


# Lines that a variant keeps, and gives nobody a way to reach.
SHUT_OUT = {
    # Only for Mechanised Heavy Infantry, who come with their own.
    *product(["Éire Rangers", "Eire Rangers"], ["Machine Armour", "Reinforced Armour"]),
    # In the April review it is only for the Amalgam, which takes no kit.
    *product(["Cult of the Black Grail", "Dirge of the Great Hegemon"], ["Machine Gun"]),
    # The example warband has no Wizard or Priest.
    *product(
        ["Canal Dredgers"], ["Extra Spell or Prayer", "Holy Relic", "Holy Tome", "Power Scroll", "Spellbook"]
    ),
}


@every_list
def test_everything_has_its_page_and_a_reminder(catalogue):
    found = catalogue.list
    abilities = [rule for entry in found.entries for rule in entry.abilities]
    assert [
        table
        for table in (*found.entries, *found.armoury, *found.upgrades, *found.rules, *abilities)
        if not table.page and table.book not in WITHOUT_PAGES
    ] == []
    assert all(rule.text for rule in (*found.rules, *abilities))
    assert found.summary


@every_list
def test_a_variant_differs_from_its_faction_only_as_declared(catalogue):
    tables = [table for pack in PACKS for table in pack.lists if table["name"] == catalogue.list.name]
    for array, key in (("entries", "name"), ("armoury", "item"), ("upgrades", "item")):
        declared = {row[key] for table in tables for row in table.get(array, ())}
        own, parent = (getattr(found, array) for found in (catalogue.list, catalogue.faction))
        assert [row for row in own if getattr(row, key) not in declared] == [
            row for row in parent if getattr(row, key) not in declared
        ]


@every_list
def test_switching_variant_and_back_changes_nothing(catalogue):
    sheet = evaluate(catalogue, starter_warband(catalogue, catalogue.budget))
    for other in (catalogue.faction, *catalogue.edition.variants_of(catalogue.faction)):
        away = catalogue_of(catalogue.edition, other.key)
        assert move(evaluate(away, move(sheet, away).document), catalogue).document == sheet.document, (
            other.name
        )


@every_edition
def test_armour_changes_the_profile_by_its_printed_modifier(path):
    for item in REGISTRY.edition_at(path).items.values():
        printed = [re.fullmatch(r"(-\d) INJURY MODIFIER", keyword) for keyword in item.keywords]
        if item.category in ("armour", "shield") and any(printed):
            effects = [*item.effects, *(effect for rule in item.rules for effect in rule.effects)]
            added = sum(
                effect.add.get("armour", 0) for effect in effects if isinstance(effect, ChangeProfile)
            )
            assert added == int(next(filter(None, printed)).group(1)), item.name
