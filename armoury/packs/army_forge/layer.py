"""An army book as one TOML document, and its place on the registry."""

from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from pydantic import ValidationError

from armoury.edition import Edition
from armoury.names import fold, joined, slug
from armoury.packs.army_forge.book import FILE, Book, parse_book
from armoury.packs.army_forge.entries import Entries, missing_packages, numbered_options, units_with_sections
from armoury.packs.army_forge.glossary import Glossary
from armoury.packs.army_forge.items import Items
from armoury.packs.army_forge.naming import Namer
from armoury.packs.army_forge.versions import CONVERSION, has_faction, is_pack_of, keep_keys
from armoury.packs.source import PackError, RawTable
from armoury.registry import NotInstalledError, PackRegistry
from armoury.schema.ruleset import Listing, PackHeader

_MOST_WARNINGS = 20


def army_book_pack(
    fields: dict[str, Any], registry: PackRegistry, replacing: Listing | None = None
) -> RawTable:
    """The content of a `pack.toml`, as the next version of `replacing` or of the book's own pack."""
    book, omissions = parse_book(fields)
    ruleset = _ruleset_for(book, registry)
    header = _header(book, ruleset)
    if replacing and not has_faction(replacing, book.name):
        cause = f"the book is {book.name} and this pack is {replacing.name}; add it as a new pack"
        raise PackError(FILE, "name", cause)
    layers = registry.layers_of(ruleset.key)
    own = [layer for layer in layers if is_pack_of(layer, book.name)] + ([replacing] if replacing else [])
    others = [ruleset, *_editions(registry, [layer for layer in layers if layer not in own])]
    _check_name(book, [pack for pack in registry.headers.values() if pack not in own], others)

    units, glossary = units_with_sections(book), Glossary(book, ruleset)
    taken = {name: item for edition in others for name, item in edition.items.items()}
    items = Items(book.name, glossary, ruleset, taken)
    for section in (section for _, sections in units for section in sections):
        for option, repeat in numbered_options(section):
            items.stock(option, repeat)
    entries = Entries(items, glossary, ruleset.ruleset.currencies[0].key)
    for unit, sections in units:
        entries.add(unit, sections)
    if not entries.tables:
        raise entries.unit_faults[0]
    left_out = [each.warning for each in omissions + entries.omissions]
    header["warnings"] = _warnings([*left_out, *missing_packages(book)])
    for earlier in _editions(registry, own[-1:]):
        keep_keys(items.tables, entries.lines, earlier)
    army = {
        "faction": book.name,
        "summary": header["summary"],
        "rules": _spells(book),
        "entries": entries.tables,
        "upgrades": entries.lines,
    }
    return {"pack": header, "keywords": glossary.keywords, "items": [*items.tables.values()], "lists": [army]}


def _warnings(every: list[str]) -> list[str]:
    more = len(every) - _MOST_WARNINGS
    return every if more <= 1 else [*every[:_MOST_WARNINGS], f"{more} more parts of the book are left out."]


def _editions(registry: PackRegistry, layers: list[Listing]) -> Iterator[Edition]:
    """Each alone, since they need not go together. One that no longer fits its ruleset is in nobody's way."""
    for layer in layers:
        with suppress(NotInstalledError):
            yield registry.edition(layer.extends, [layer.key])


def _ruleset_for(book: Book, registry: PackRegistry) -> Edition:
    games = {header.army_forge: header.key for header in reversed(registry.rulesets) if header.army_forge}
    if book.game_system_slug not in games:
        cause = f"no installed ruleset is for the game '{book.game_system_slug}'"
        cause += f"; army books can be added for {joined(sorted(games))}" if games else ""
        raise PackError(FILE, "gameSystemSlug", cause)
    return registry.edition(games[book.game_system_slug])


def _header(book: Book, ruleset: Edition) -> RawTable:
    version = f", version {book.version_string}" if book.version_string else ""
    header = {
        "key": slug(book.name),
        "name": book.name,
        "summary": f"The {book.name} army book from Army Forge{version}.",
        "extends": ruleset.key,
        "is_army": True,
        "conversion": CONVERSION,
        "books": {Namer(ruleset.books).claim(book.name): f"{book.name} {book.version_string}".strip()},
    }
    try:
        PackHeader.model_validate(header)
    except ValidationError:
        cause = "must make a pack's key, which is at most 60 Latin letters, digits and hyphens"
        raise PackError(FILE, "name", cause) from None
    return header


def _check_name(book: Book, packs: list[Listing], editions: list[Edition]) -> None:
    """A pack with a known key replaces that pack, and a list with a known name changes that list."""
    name = fold(book.name)
    for other in packs:
        if name in (fold(other.key), fold(other.name)):
            raise PackError(FILE, "name", f"'{book.name}' already names the pack {other.key}")
    for edition in editions:
        if name in edition.lists_by_any_name:
            raise PackError(FILE, "name", f"'{book.name}' already names a list of {edition.packs[-1].name}")


def _spells(book: Book) -> list[RawTable]:
    names = Namer()
    return [
        {
            "name": names.claim(f"{spell.name} ({spell.threshold})"),
            "text": f"Spell, threshold {spell.threshold}. {spell.effect}".strip(),
        }
        for spell in book.spells
    ]
