"""What differs between two editions, or one edition with and without layers."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import lru_cache
from typing import TypeVar

from armoury.catalogue import Catalogue, catalogue_of
from armoury.edition import Edition, by_any_name
from armoury.names import fold
from armoury.schema.base import Named
from armoury.schema.lists import Entry, Item, Rule
from compendium.pages import entry_block, how_many, item_line, sales_of
from warbands.comparison import Difference
from warbands.moving import counterpart

NamedT = TypeVar("NamedT", bound=Named)
Facts = dict[str, str]


@dataclass(frozen=True)
class DiffSection:
    name: str
    differences: list[Difference]


# It saves four fifths of the page of differences.
@lru_cache(maxsize=16)
def differences_between(old: Edition, new: Edition) -> list[DiffSection]:
    lists = _compare(old.lists.values(), new.lists.values(), lambda _: {}, lambda _: {})
    sections = [DiffSection("Lists", list(lists))]
    for faction in new.factions.values():
        shared: set[str] = set()
        for found in (faction, *new.variants_of(faction)):
            before = counterpart(found, old.lists_by_any_name)
            if before and before.is_variant == found.is_variant:
                differences = list(_of_list(catalogue_of(old, before.key), catalogue_of(new, found.key)))
                # A variant lists only the differences that its faction does not have.
                own = [one for one in differences if repr(one) not in shared]
                sections.append(DiffSection(found.name, own))
                shared = shared if found.is_variant else set(map(repr, differences))
    # Two editions word everything afresh, so reminders are compared only within one ruleset.
    by_text = old.key == new.key
    items = _compare(
        old.items.values(),
        new.items.values(),
        lambda item: _item_facts(old, item, by_text),
        lambda item: _item_facts(new, item, by_text),
    )
    keywords = _compare(
        old.keywords, new.keywords, *[lambda keyword: {"Reminder": keyword.text} if by_text else {}] * 2
    )
    rules = _compare(old.rules, new.rules, *[lambda rule: _rule_facts([rule], by_text)] * 2)
    sections += [
        DiffSection("Battlekit", list(items)),
        DiffSection("Keywords and general rules", [*keywords, *rules]),
    ]
    return [section for section in sections if section.differences]


def _compare(
    old: Iterable[NamedT],
    new: Iterable[NamedT],
    old_facts: Callable[[NamedT], Facts],
    new_facts: Callable[[NamedT], Facts],
) -> Iterator[Difference]:
    unmatched = {thing.name: thing for thing in old}
    index = by_any_name(unmatched.values())
    things = list(new)
    # What keeps its own name has first claim, before anything that only has it as an alias.
    kept = {thing.name for thing in things} & unmatched.keys()
    index = {name: thing for name, thing in index.items() if thing.name not in kept}
    for thing in things:
        before = unmatched[thing.name] if thing.name in kept else counterpart(thing, index)
        if before is None:
            yield Difference(
                "added",
                thing.name,
                [f"{label}: {value}" for label, value in new_facts(thing).items() if value],
            )
            continue
        unmatched.pop(before.name, None)
        if details := list(_changes(old_facts(before), new_facts(thing))):
            yield Difference("changed", thing.name, details)
    yield from (Difference("removed", name, []) for name in unmatched)


def _changes(old: Facts, new: Facts) -> Iterator[str]:
    before = {fold(label): value for label, value in old.items()}
    for label, value in new.items():
        was = before.pop(fold(label), "")
        if _differs(was, value):
            yield f"{label}: {was or 'none'} → {value or 'none'}"
    yield from (f"{label}: {value} → none" for label, value in old.items() if value and fold(label) in before)


def _differs(old: str, new: str) -> bool:
    """Letter case and order aside."""
    return sorted(old.casefold().split(", ")) != sorted(new.casefold().split(", "))


def _rule_facts(rules: Iterable[Rule], by_text: bool) -> Facts:
    return {rule.name: rule.text for rule in rules} if by_text else {}


def _item_facts(edition: Edition, item: Item, by_text: bool) -> Facts:
    line = item_line(edition, item)
    facts = {"Type": line.kind, "Range": line.range, "Keywords": ", ".join(line.keywords)}
    return facts | ({"Reminder": item.text} if by_text else {}) | _rule_facts(item.rules, by_text)


def _entry_facts(catalogue: Catalogue, entry: Entry, by_text: bool) -> Facts:
    block = entry_block(catalogue, entry)
    facts = {"Cost": block.price, "Number": how_many(entry), **dict(block.profile)}
    facts |= {"Keywords": ", ".join(block.keywords), "Fixed kit": ", ".join(entry.kit)}
    abilities = ", ".join(rule.name.removesuffix(" ACTION") for rule in entry.abilities if not rule.building)
    return (
        facts
        | ({"Battlekit": entry.battlekit} if by_text else {"Abilities": abilities})
        | _rule_facts(entry.abilities, by_text)
    )


def _of_list(old: Catalogue, new: Catalogue) -> Iterator[Difference]:
    by_text = old.edition.key == new.edition.key
    budgets = [{"Budget": found.edition.price_text(found.budget)} for found in (old, new)]
    rules = [_rule_facts(found.list.rules, by_text) for found in (old, new)]
    if details := list(_changes(budgets[0] | rules[0], budgets[1] | rules[1])):
        yield Difference("changed", "Special rules", details)
    yield from _compare(
        [entry for entry in old.list.entries if entry.max != 0],
        [entry for entry in new.list.entries if entry.max != 0],
        lambda entry: _entry_facts(old, entry, by_text),
        lambda entry: _entry_facts(new, entry, by_text),
    )
    (old_items, old_terms), (new_items, new_terms) = _on_sale(old), _on_sale(new)
    yield from _compare(
        old_items, new_items, lambda item: old_terms[item.key], lambda item: new_terms[item.key]
    )


def _on_sale(catalogue: Catalogue) -> tuple[list[Item], dict[str, Facts]]:
    items: dict[str, Item] = {}
    terms: dict[str, Facts] = {}
    for sale in sales_of(catalogue):
        if sale.offer.line.limit != 0:
            item = items.setdefault(sale.offer.item.key, sale.offer.item)
            label = f"Terms ({sale.offer.line.section})" if sale.offer.line.section else "Terms"
            text = [
                sale.terms.price,
                *(part for part in sale.terms.conditions if part != sale.offer.line.note),
            ]
            terms.setdefault(item.key, {})[label] = ", ".join([*text, *sale.offer.line.stipulations])
    return list(items.values()), terms
