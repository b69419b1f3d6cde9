"""Everything in an edition that search can find, with whose it is and where it is shown."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace

from armoury.edition import Edition
from armoury.links import anchor_of, compendium_url
from armoury.names import joined
from armoury.schema.lists import FactionList, Option, Rule
from compendium.roll_tables import shown_rows

RULING = "Ruling"
_CORE = "Core rules"
_CAMPAIGN = "Campaign"
_MOST_OWNERS_NAMED = 3


@dataclass(frozen=True)
class Topic:
    name: str
    text: str
    kind: str
    # The lists, entries or scenarios that have it, or the part of the rules that it is from.
    owners: tuple[str, ...]
    url: str
    aliases: tuple[str, ...] = ()
    is_core: bool = False

    @property
    def whose(self) -> str:
        if len(self.owners) <= _MOST_OWNERS_NAMED:
            return joined(self.owners)
        named = self.owners[: _MOST_OWNERS_NAMED - 1]
        return joined([*named, f"{len(self.owners) - len(named)} more"])


def topics_of(edition: Edition) -> list[Topic]:
    """What several lists or scenarios print alike is one topic, which links to the first of them."""
    found: dict[tuple[str, str, str], Topic] = {}
    for part in (_core_rules, _items, _keywords, _campaign, _lists, _scenarios, _roll_tables, _rulings):
        for topic in part(edition):
            first = found.setdefault(key := (topic.name, topic.kind, topic.text), topic)
            found[key] = replace(first, owners=tuple(dict.fromkeys(first.owners + topic.owners)))
    return list(found.values())


def _rules(
    rules: Iterable[Rule | Option], kind: str, owners: tuple[str, ...], page: str, heading: str = "rule"
) -> Iterator[Topic]:
    for rule in rules:
        url = f"{page}#{anchor_of(heading, rule.name)}"
        yield Topic(rule.name, rule.text, kind, owners, url, rule.aliases)


def _core_rules(edition: Edition) -> Iterator[Topic]:
    for section in edition.reference:
        url = f"{compendium_url('reference', edition)}#{anchor_of('core', section.name)}"
        text = section.text or " · ".join(label for label, _ in section.rows)
        yield Topic(section.name, text, "Reference", (_CORE,), url, section.aliases, is_core=True)
        for number, (label, text) in enumerate(section.rows, start=1):
            yield Topic(label, text, section.name, (_CORE,), f"{url}-{number}", is_core=True)


def _keywords(edition: Edition) -> Iterator[Topic]:
    for keyword in edition.keywords:
        url = compendium_url("keyword", edition, keyword.key)
        yield Topic(keyword.name, keyword.text, "Keyword", (_CORE,), url, keyword.aliases)


def _items(edition: Edition) -> Iterator[Topic]:
    holders: dict[str, dict[str, None]] = defaultdict(dict)
    for found in edition.lists.values():
        sold = [
            line.item for line in (*found.armoury, *found.upgrades, *found.glory_items) if line.limit != 0
        ]
        for name in (*sold, *(name for entry in found.entries for name in entry.kit)):
            if found.faction not in holders[name]:
                holders[name][found.name] = None
    for item in edition.items.values():
        page, owners = compendium_url("item", edition, item.key), tuple(holders[item.name])
        profile = " · ".join(filter(None, [item.range, ", ".join(item.keywords), item.text]))
        yield Topic(item.name, profile, edition.categories[item.category].name, owners, page, item.aliases)
        yield from _rules(item.rules, f"Rule of {item.name}", owners, page)


def _campaign(edition: Edition) -> Iterator[Topic]:
    for listing in edition.campaign.listings(edition) if edition.campaign else ():
        page = compendium_url("campaign-tables", edition)
        yield Topic(listing.name, listing.remark, "Table", (_CAMPAIGN,), f"{page}#{listing.anchor}")
        for row in listing.rows:
            url = f"{page}#{anchor_of(listing.name, row.name)}"
            yield Topic(row.name, row.text, listing.name, (_CAMPAIGN,), url, row.aliases)


def _lists(edition: Edition) -> Iterator[Topic]:
    for faction in edition.factions.values():
        page = compendium_url("list", edition, faction.key)
        yield from _rules(edition.rules, "Rule of every list", (_CORE,), page, "general")
        own = list(_list(edition, faction))
        yield from own
        # A variant repeats most of its faction, and is named only for what it changes.
        inherited = {(topic.name, topic.kind, topic.text) for topic in own}
        for variant in edition.variants_of(faction):
            yield from (t for t in _list(edition, variant) if (t.name, t.kind, t.text) not in inherited)


def _list(edition: Edition, found: FactionList) -> Iterator[Topic]:
    page, owners = compendium_url("list", edition, found.key), (found.name,)
    kind, parents = ("Variant", (found.faction,)) if found.is_variant else ("Faction", ())
    yield Topic(found.name, found.summary, kind, parents, page, found.aliases)
    yield from _rules((*found.rules, *found.options), "Special rule", owners, page)
    for entry in found.entries:
        page = compendium_url("entry", edition, found.key, entry.key)
        kind = ", ".join(entry.tags) or "Entry"
        yield Topic(entry.name, ", ".join(entry.keywords), kind, owners, page, entry.aliases)
        yield from _rules(entry.abilities, f"Ability of {entry.name}", owners, page)


def _scenarios(edition: Edition) -> Iterator[Topic]:
    for scenario in edition.scenarios.values():
        page, owners = compendium_url("scenario", edition, scenario.key), (scenario.name,)
        yield Topic(scenario.name, scenario.summary, "Scenario", (), page, scenario.aliases)
        for deed in scenario.deeds:
            yield Topic(
                deed.name, deed.text, "Glorious Deed", owners, f"{page}#{anchor_of('deed', deed.name)}"
            )
        passages = [("Forces", scenario.forces), ("Length", scenario.length), ("Victory", scenario.victory)]
        passages += [(passage.name, passage.text) for passage in scenario.special]
        passages.append(("Victory Points", " · ".join(score.text for score in scenario.scoring)))
        passages += [(part.name, " · ".join(text for text, _ in part.rows)) for part in scenario.aftermath]
        for name, text in passages:
            if text:
                yield Topic(name, text, "Scenario rule", owners, f"{page}#{anchor_of('rule', name)}")


def _roll_tables(edition: Edition) -> Iterator[Topic]:
    for table in edition.roll_tables.values():
        page = compendium_url("roll-table", edition, table.key)
        yield Topic(table.name, table.text, "Roll table", (), page, table.aliases, is_core=True)
        # The item or scenario that a row links to is a topic already.
        for row in () if table.links_to else shown_rows(edition, table):
            yield Topic(row.name, row.text, f"Roll of {row.rolls}", (table.name,), f"{page}#{row.anchor}")


def _rulings(edition: Edition) -> Iterator[Topic]:
    for ruling in edition.rulings:
        url = f"{compendium_url('rulings', edition)}#{ruling.key}"
        yield Topic(ruling.name, ruling.reading, RULING, ("Firestep’s reading",), url)
