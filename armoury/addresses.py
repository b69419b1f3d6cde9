from functools import lru_cache

from django.urls import reverse

from armoury.edition import Edition


@lru_cache(maxsize=8192)
def address_of(page: str, edition: Edition, *keys: str) -> str:
    """Where the compendium has a list, entry, item or keyword. One page may link to hundreds."""
    return reverse(page, args=[edition.path, *keys])
