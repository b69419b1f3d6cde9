from functools import lru_cache

from django.urls import reverse

from armoury.edition import Edition
from armoury.names import slug


# `reverse` is slow: this saves about a tenth of the warband page, and of a list's page.
@lru_cache(maxsize=8192)
def compendium_url(page: str, edition: Edition, *keys: str) -> str:
    """Where the compendium has a list, entry, item or keyword. One page may link to hundreds."""
    return reverse(page, args=[edition.path, *keys])


def anchor_of(*names: str) -> str:
    """The id of one rule on a page of the compendium, from its heading and its name."""
    return "-".join(map(slug, names))
