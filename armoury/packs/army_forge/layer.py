"""An army book as one TOML document, and its place on the shelf."""

from typing import Any

from pydantic import ValidationError

from armoury.edition import Edition
from armoury.names import fold, joined, slug
from armoury.packs.army_forge.book import FILE, Book, parse_book
from armoury.packs.army_forge.entries import Entries, numbered_options, units_with_sections
from armoury.packs.army_forge.glossary import Glossary
from armoury.packs.army_forge.items import Items
from armoury.packs.army_forge.naming import Namer
from armoury.packs.source import PackError, RawTable
from armoury.schema.ruleset import PackHeader
from armoury.shelf import Shelf


def army_book_pack(fields: dict[str, Any], shelf: Shelf) -> RawTable:
    """The content of a `pack.toml`. It takes the place of any earlier version of the book."""
    book = parse_book(fields)
    ruleset = _ruleset_for(book, shelf)
    header = _header(book, ruleset)
    others = [layer.key for layer in shelf.layers_of(ruleset.key) if layer.key != header["key"]]
    with_layers = shelf.edition(ruleset.key, others)
    _check_name(book, shelf, with_layers)

    units, glossary = units_with_sections(book), Glossary(book, ruleset)
    items = Items(book.name, glossary, ruleset, with_layers)
    for section in (section for _, sections in units for section in sections):
        for option, repeat in numbered_options(section):
            items.stock(option, repeat)
    entries = Entries(items, glossary, ruleset.ruleset.currencies[0].key)
    for unit, sections in units:
        entries.add(unit, sections)
    army = {
        "faction": book.name,
        "summary": header["summary"],
        "rules": _spells(book),
        "entries": entries.tables,
        "upgrades": entries.lines,
    }
    return {"pack": header, "keywords": glossary.keywords, "items": [*items.tables.values()], "lists": [army]}


def _ruleset_for(book: Book, shelf: Shelf) -> Edition:
    games = {header.army_forge: header.key for header in reversed(shelf.rulesets) if header.army_forge}
    if book.game_system_slug not in games:
        cause = f"no installed ruleset is for the game '{book.game_system_slug}'"
        cause += f"; army books can be added for {joined(sorted(games))}" if games else ""
        raise PackError(FILE, "gameSystemSlug", cause)
    return shelf.edition(games[book.game_system_slug])


def _header(book: Book, ruleset: Edition) -> RawTable:
    version = f", version {book.version_string}" if book.version_string else ""
    header = {
        "key": slug(book.name),
        "name": book.name,
        "summary": f"The {book.name} army book from Army Forge{version}.",
        "extends": ruleset.key,
        "books": {Namer(ruleset.books).claim(book.name): f"{book.name} {book.version_string}".strip()},
    }
    try:
        PackHeader.model_validate(header)
    except ValidationError:
        cause = "must make a pack's key, which is at most 60 Latin letters, digits and hyphens"
        raise PackError(FILE, "name", cause) from None
    return header


def _check_name(book: Book, shelf: Shelf, with_layers: Edition) -> None:
    """A pack with a known key replaces that pack, and a list with a known name changes that list."""
    name = fold(book.name)
    for other in shelf.headers.values():
        is_earlier_version = other.key == slug(book.name) and other.extends == with_layers.key
        if name in (fold(other.key), fold(other.name)) and not is_earlier_version:
            raise PackError(FILE, "name", f"'{book.name}' already names the pack {other.key}")
    if name in with_layers.lists_by_any_name:
        raise PackError(FILE, "name", f"'{book.name}' already names a list of {with_layers.packs[0].name}")


def _spells(book: Book) -> list[RawTable]:
    names = Namer()
    return [
        {
            "name": names.claim(f"{spell.name} ({spell.threshold})"),
            "text": f"Spell, threshold {spell.threshold}. {spell.effect}".strip(),
        }
        for spell in book.spells
    ]
