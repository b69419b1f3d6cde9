"""The names that an event can ban, and reading those that an organiser or a file gives."""

from armoury.edition import BORROWED, GLORY_ITEM, Edition
from armoury.names import did_you_mean, fold
from warbands.rules.event_checks import entry_traits


class UnknownBanError(Exception):
    """The message is meant for whoever gave the name."""


def bannable(edition: Edition) -> list[str]:
    """Every trait that a ban can match. Of two that are spelt alike, the earlier is the likelier meant."""
    entries, items, lists = edition.entries.values(), edition.items.values(), edition.lists.values()
    return [
        *(each.name for each in (*entries, *items, *lists)),
        *edition.ruleset.often_banned,
        *([GLORY_ITEM] if any(each.glory_items for each in lists) else []),
        BORROWED,
        *(trait for entry in entries for trait in sorted(entry_traits(entry))),
        *(trait for item in items for trait in (*item.keywords, *item.tags)),
        *(trait for category in edition.ruleset.categories for trait in (category.name, *category.tags)),
        *(keyword.name for keyword in edition.keywords),
    ]


def read_bans(text: str, edition: Edition, kept: tuple[str, ...] = ()) -> list[str]:
    """Names stand one to a line, or between commas. Those in `kept` pass unchecked."""
    traits = [*bannable(edition), *kept]
    aliases = edition.lists_by_any_name | edition.items_by_any_name | edition.entries_by_any_name
    spellings = {alias: thing.name for alias, thing in aliases.items()}
    spellings |= {fold(label): trait for trait, label in edition.ruleset.often_banned.items()}
    spellings |= {fold(trait): trait for trait in reversed(traits)}

    def trait_of(name: str) -> str | None:
        return name if name in traits else spellings.get(fold(name))

    # A name may itself hold a comma.
    lines = ([line] if trait_of(line) else line.split(",") for line in text.splitlines())
    found = {name.strip(): trait_of(name.strip()) for line in lines for name in line if name.strip()}
    if unknown := [name for name, trait in found.items() if trait is None]:
        hint = did_you_mean(unknown[0], spellings.values())
        raise UnknownBanError(f"{edition.name} has nothing named '{unknown[0]}'{hint}")
    return list(filter(None, found.values()))
