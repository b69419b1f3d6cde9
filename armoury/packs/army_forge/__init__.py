"""Turning an army book from Army Forge into a layer on the ruleset of its game."""

from armoury.packs.army_forge.book import is_army_book
from armoury.packs.army_forge.layer import army_book_pack
from armoury.packs.army_forge.versions import is_outdated

__all__ = ["army_book_pack", "is_army_book", "is_outdated"]
