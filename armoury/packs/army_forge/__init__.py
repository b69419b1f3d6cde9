"""Turning an army book from Army Forge into a layer on the ruleset of its game."""

from armoury.packs.army_forge.book import is_army_book
from armoury.packs.army_forge.layer import army_book_pack

__all__ = ["army_book_pack", "is_army_book"]
