"""Keeping names apart, and finding the kit that a section's target means."""

import re
from collections.abc import Iterable
from itertools import chain, count

from armoury.names import fold, slug

# A roster file takes no longer name.
LONGEST_NAME = 200
_COUNTED = re.compile(r"([1-9][0-9]?|100) ?[x×] (.*[^\W_].*)")
# Whatever is left of a word once these are gone is the same in the singular and the plural.
_ENDING = re.compile(r"(?<=m)[ae]ns?$|(?<=.)[iyfv]?[se]*$")


def identity(name: str) -> str:
    """A pack is refused if two names, or their keys, fold alike."""
    return fold(slug(name))


def clipped(text: str, most: int = LONGEST_NAME) -> str:
    return text if len(text) <= most else f"{text[: most - 1]}…"


class Namer:
    def __init__(self, taken: Iterable[str] = ()) -> None:
        self._taken = set(map(identity, taken))

    def claim(self, name: str, within: str = "") -> str:
        """The name itself if it is free, else with the first number that is."""
        endings = chain([""], (f" ({number})" for number in count(2)))
        choices = (clipped(name, LONGEST_NAME - len(ending)) + ending for ending in endings)
        free = next(each for each in choices if identity(f"{within} {each}") not in self._taken)
        self._taken.add(identity(f"{within} {free}"))
        return free


def _stem(name: str) -> str:
    return "".join(_ENDING.sub("", word) for word in slug(name).split("-"))


def pieces_meant(target: str, titles: Iterable[str]) -> list[str]:
    """Once for each piece: "2x Claws" is Claw and Claw. A name that is none of `titles` stays as it is."""
    counted = _COUNTED.fullmatch(target)
    number, name = (int(counted[1]), counted[2]) if counted else (1, target)
    known = list(dict.fromkeys(titles))
    found = (title for form in (str, fold, _stem) for title in known if form(title) == form(name))
    return [next(found, name)] * number
