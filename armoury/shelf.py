"""The packs that are installed, and the editions that they make up."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import lru_cache

from armoury.catalogue import Catalogue, catalogue_of
from armoury.edition import Edition
from armoury.names import did_you_mean, fold
from armoury.packs.assemble import assemble
from armoury.packs.references import check_references
from armoury.packs.source import PackError, PackSource
from armoury.schema.ruleset import PackHeader


class NotInstalledError(Exception):
    """A ruleset, layer or list is not on the shelf. The message is meant for the player."""


@dataclass(frozen=True)
class Shelf:
    # Headers by digest, and how to get the edition made of some of those packs.
    headers: dict[str, PackHeader]
    load: Callable[[tuple[str, ...]], Edition]

    @classmethod
    def of(cls, packs: Iterable[PackSource]) -> "Shelf":
        """A shelf of packs that are in memory."""
        sources = {pack.digest: pack for pack in packs}
        load = lru_cache(maxsize=None)(lambda digests: assemble([sources[digest] for digest in digests]))
        return cls({digest: pack.header for digest, pack in sources.items()}, load)

    @property
    def rulesets(self) -> list[PackHeader]:
        """The default first."""
        found = [header for header in self.headers.values() if not header.extends]
        return sorted(found, key=lambda header: (not header.default, header.key))

    def layers_of(self, ruleset: str) -> list[PackHeader]:
        found = [header for header in self.headers.values() if header.extends == ruleset]
        return sorted(found, key=lambda header: header.key)

    def edition(self, ruleset: str, layers: Sequence[str] = ()) -> Edition:
        """Layers apply in the order of their keys, whatever order they are asked for in."""
        base = _find(ruleset, self.rulesets, "no ruleset")
        available = self.layers_of(base.key)
        chosen = [_find(layer, available, f"{base.name} has no layer") for layer in layers]
        digests = {header.key: digest for digest, header in self.headers.items()}
        return self.load(
            tuple(digests[header.key] for header in (base, *available) if header in (base, *chosen))
        )

    def editions(self) -> list[tuple[str, str]]:
        """The path and name of each ruleset alone, with each layer, and with all its layers."""
        found = {}
        for ruleset in self.rulesets:
            layers = self.layers_of(ruleset.key)
            for chosen in ([], *([layer] for layer in layers), layers):
                packs = [ruleset, *chosen]
                found["+".join(pack.key for pack in packs)] = " + ".join(pack.name for pack in packs)
        return list(found.items())

    def edition_at(self, path: str) -> Edition:
        ruleset, *layers = path.split("+")
        return self.edition(ruleset, layers)

    def catalogue(self, ruleset: str, layers: Sequence[str], list_key: str) -> Catalogue:
        edition = self.edition(ruleset, layers)
        if list_key not in edition.lists:
            raise NotInstalledError(f"{edition.name} has no list named '{list_key}'")
        return catalogue_of(edition, list_key)

    def check(self) -> None:
        """Raise a PackError unless each of the `editions` is sound."""
        keys = [header.key for header in self.rulesets]
        for header in self.headers.values():
            if header.extends and header.extends not in keys:
                cause = f"there is no ruleset '{header.extends}'{did_you_mean(header.extends, keys)}"
                raise PackError(f"{header.key}/pack.toml", "pack.extends", cause)
        for path, _ in self.editions():
            check_references(self.edition_at(path))


def _find(name: str, headers: list[PackHeader], refusal: str) -> PackHeader:
    for header in headers:
        if fold(name) in (fold(header.key), fold(header.name)):
            return header
    keys = [header.key for header in headers]
    raise NotInstalledError(
        f"{refusal} named '{name}'" + (f"; choose from {', '.join(keys)}" if keys else "")
    )
