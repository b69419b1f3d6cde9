"""The packs against tests/facts/: model-labelled tables of the same books, made apart from the packs."""

import csv

import pytest

from armoury.catalogue import catalogue_of
from armoury.names import fold
from tests.helpers import REGISTRY, ROOT, catalogue_id
from warbands.rules.loadout import loadout_of

FACTS = ROOT / "tests" / "facts"
CATALOGUES = [
    catalogue_of(edition, key)
    for edition in (REGISTRY.edition(folder.name) for folder in sorted(FACTS.iterdir()))
    for key in edition.lists
]
every_list = pytest.mark.parametrize("catalogue", CATALOGUES, ids=catalogue_id)

# The packs give this as the entry's own price for the armoury's rifle; conformance cases cover it.
PRICE_EFFECTS = {("Bolt Action Rifle", "5")}

# The ban on FIRE covers ammunition that gives it (p. 30). The tables ban only the weapons.
BANNED_BY_RULING = {("trench-crusade-1.6.3", "Knights of Avarice", "Incendiary Ammunition")}


def rows(catalogue, table, *identity):
    """The faction's rows, with the variant's in place of those of the same name."""
    with (FACTS / catalogue.edition.key / f"{table}.csv").open(encoding="utf-8") as file:
        found = list(csv.DictReader(file))
    hired = [row for row in found if catalogue.list.faction in (row.get("hired_by") or "").split("; ")]
    own = [row for row in found if row["faction"] == catalogue.list.faction]
    ordered = [
        *hired,
        *(row for row in own if not row["variant"]),
        *(r for r in own if r["variant"] == catalogue.list.name),
    ]
    assert ordered
    return {
        tuple(row[column].partition(" (")[0] if column == "for" else row[column] for column in identity): row
        for row in ordered
    }.values()


def price(row):
    return {currency: int(row[currency]) for currency in ("ducats", "glory") if int(row[currency])}


def paid(cost):
    return {currency: amount for currency, amount in cost.items() if amount}


def number(text):
    return int(text) if text else None


def plain(profile):
    """The books write "no modifier" and "no attack" in two ways each."""
    return {key: {"+0": "0", "N/A": "-"}.get(value, value) for key, value in profile.items()}


def terms_on_offer(catalogue, name):
    item = catalogue.edition.items_by_any_name[fold(name)]
    return [
        (paid(offer.line.cost), offer.line.limit)
        for offer in catalogue.offers_by_item[item.key]
        if not offer.lender
    ]


@every_list
def test_starting_budget(catalogue):
    (row,) = rows(catalogue, "lists", "faction")
    assert paid(catalogue.budget) == price(row)


@every_list
def test_prices_and_limits_of_the_armoury(catalogue):
    for row in rows(catalogue, "armoury", "item"):
        terms = terms_on_offer(catalogue, row["item"])
        if row["limit"] == "0":
            assert {limit for _, limit in terms} == {0}, row["item"]
        elif (catalogue.edition.key, catalogue.list.name, row["item"]) not in BANNED_BY_RULING:
            assert (price(row), number(row["limit"])) in terms, row["item"]


@every_list
def test_nothing_is_sold_that_the_tables_lack(catalogue):
    with (FACTS / catalogue.edition.key / "upgrades.csv").open(encoding="utf-8") as file:
        names = [row["upgrade"] for row in csv.DictReader(file)]
    names += [row["item"] for row in rows(catalogue, "armoury", "item")]
    known = {catalogue.edition.items_by_any_name[fold(name)].key for name in names}
    sold = {
        offer.item.key for offer in catalogue.offers.values() if not offer.lender and offer.line.limit != 0
    }
    assert sold - known == set()


@every_list
def test_prices_and_limits_of_upgrades(catalogue):
    for row in rows(catalogue, "upgrades", "upgrade", "for"):
        if (row["upgrade"], row["ducats"]) not in PRICE_EFFECTS:
            terms = terms_on_offer(catalogue, row["upgrade"])
            assert (price(row), number(row["limit"])) in terms or terms == [(price(row), 0)], row["upgrade"]


@every_list
def test_entries(catalogue):
    for row in rows(catalogue, "entries", "entry"):
        entry = catalogue.entries[catalogue.entries_by_any_name[fold(row["entry"])].key]
        assert (entry.min, entry.max) == (int(row["min"]), number(row["max"])), entry.name
        loadout = loadout_of(catalogue, entry.key)
        if entry.max == 0 or not row["movement"]:
            continue
        first_prices = [effect.price for effect in loadout.first_copy_prices if not effect.kit]
        assert paid([*first_prices, loadout.entry_cost][0]) == price(row), entry.name
        profile, printed = plain(loadout.profile), plain({key: row[key] for key in loadout.profile})
        # Where kit changes the base, the tables give both sizes.
        assert profile.pop("base") in printed.pop("base"), entry.name
        assert profile == printed, entry.name
        assert set(filter(None, row["keywords"].split("; "))) <= set(loadout.keywords), entry.name
