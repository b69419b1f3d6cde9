"""Keywords with a value that a unit's kit adds to, or that change its profile."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from armoury.catalogue import Catalogue, Offer
from armoury.schema.lists import Entry
from armoury.schema.ruleset import Keyword
from warbands.rules.characteristics import plus, size_of
from warbands.rules.units import models_in, section_of


class Rating(NamedTuple):
    printed: str
    keyword: Keyword
    value: int


def ratings_of(
    catalogue: Catalogue, entry: Entry, keywords: Sequence[str], kit: Sequence[Offer]
) -> list[Rating]:
    """Those that every model of the unit has, once for each source. `keywords` are the unit's final ones."""
    edition, models = catalogue.edition, models_in(catalogue, entry)
    on_kit = Counter[str]()
    # The keywords of anything that attacks belong to its attacks.
    for offer in (offer for offer in kit if not offer.item.range):
        section = section_of(entry, offer)
        is_for_all = offer.category.confers_keywords and (section is None or section.for_all)
        on_kit.update(offer.item.keywords * (models if is_for_all else 1))
    own = [each for each in keywords if each in entry.keywords or each not in on_kit]
    found = []
    for printed in [*own, *(each for each, copies in on_kit.items() for _ in range(copies // models))]:
        keyword, value = edition.keyword(printed), edition.value_of(printed)
        if keyword and (keyword.adds_up or keyword.sets) and value.isdecimal():
            found.append(Rating(printed, keyword, int(value)))
    return found


def sums_of(ratings: Sequence[Rating]) -> dict[str, str]:
    """For each printed keyword that is one of several to add up, the keyword with their sum."""
    sums: dict[str, str] = {}
    for same in _by_keyword(ratings):
        if len(same) > 1 and same[0].keyword.adds_up:
            total = plus(same[0].printed, sum(each.value for each in same[1:]))
            sums |= {each.printed: total for each in same}
    return sums


def rated_profile(printed: dict[str, str], ratings: Sequence[Rating]) -> dict[str, str]:
    profile = dict(printed)
    for same in _by_keyword(ratings):
        if (key := same[0].keyword.sets) in profile:
            profile[key] = plus(profile[key], min(each.value for each in same) - size_of(profile[key]))
    return profile


def _by_keyword(ratings: Sequence[Rating]) -> Iterator[list[Rating]]:
    for name in dict.fromkeys(each.keyword.name for each in ratings):
        yield [each for each in ratings if each.keyword.name == name]
