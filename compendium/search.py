"""Finding anything in an edition by a name, however it is spelt."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache

from armoury.addresses import address_of
from armoury.campaign_rules import CampaignRules
from armoury.edition import Edition
from armoury.names import LIKE_ENOUGH, likeness, slug
from armoury.schema.base import Named
from compendium.campaign import locations_heading, place_reminder, skills_heading

_MOST_RESULTS = 25


@dataclass(frozen=True)
class Result:
    name: str
    aliases: tuple[str, ...]
    kind: str
    text: str
    url: str


def search(edition: Edition, query: str) -> list[Result]:
    scored = [
        (
            max([likeness(query, result.name), *(likeness(query, alias) - 2 for alias in result.aliases)]),
            result,
        )
        for result in _index(edition)
    ]
    scored.sort(key=lambda pair: -pair[0])
    # Beside a good match, the far-fetched ones are only noise.
    floor = max(LIKE_ENOUGH, scored[0][0] - 22) if scored else 0
    return [result for score, result in scored[:_MOST_RESULTS] if score >= floor]


@lru_cache(maxsize=16)
def _index(edition: Edition) -> list[Result]:
    """A variant repeats most of its faction, so only the first of each name, kind and text is kept."""
    found: dict[tuple[str, str, str], Result] = {}
    for result in _everything(edition):
        found.setdefault((result.name, result.kind, result.text), result)
    return list(found.values())


def _everything(edition: Edition) -> Iterator[Result]:
    def result(thing: Named, kind: str, text: str, view: str, *keys: str) -> Result:
        return Result(thing.name, thing.aliases, kind, text, address_of(view, edition, *keys))

    for item in edition.items.values():
        profile = " · ".join(filter(None, [item.range, ", ".join(item.keywords), item.text]))
        yield result(item, edition.categories[item.category].name, profile, "item", item.key)
        yield from (result(rule, f"Rule of {item.name}", rule.text, "item", item.key) for rule in item.rules)
    for keyword in edition.keywords:
        yield result(keyword, "Keyword", keyword.text, "keyword", keyword.key)
    if edition.campaign:
        yield from _of_campaign(edition, edition.campaign)
    for found in edition.lists.values():
        yield result(
            found,
            f"Variant of {found.faction}" if found.is_variant else "Faction",
            found.summary,
            "list",
            found.key,
        )
        for rule in (*edition.rules, *found.rules):
            yield result(rule, "Special rule", rule.text, "list", found.key)
        for entry in found.entries:
            kind = ", ".join(entry.tags) or f"Entry of {found.faction}"
            yield result(entry, kind, "", "entry", found.key, entry.key)
            for rule in entry.abilities:
                yield result(rule, f"Ability of {entry.name}", rule.text, "entry", found.key, entry.key)


def _of_campaign(edition: Edition, rules: CampaignRules) -> Iterator[Result]:
    def result(thing: Named, heading: str, text: str) -> Result:
        url = f"{address_of('campaign-tables', edition)}#{slug(heading)}"
        return Result(thing.name, thing.aliases, heading, text, url)

    yield from (result(injury, "Trauma Table", injury.text) for injury in rules.injuries.values())
    yield from (result(skill, skills_heading(skill.table), skill.text) for skill in rules.skills.values())
    for place in (place for place in rules.locations.values() if place.table):
        yield result(place, locations_heading(place.table), place_reminder(edition, place).text)
