"""The packs that are installed, and the editions that they make up."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from functools import lru_cache

from armoury.catalogue import Catalogue, catalogue_of
from armoury.edition import Edition
from armoury.names import did_you_mean, fold
from armoury.packs.assemble import assemble
from armoury.packs.references import check_references
from armoury.packs.source import PackError, PackSource
from armoury.schema.ruleset import Listing

# A pack's digest, and what it is.
Version = tuple[str, Listing]


class NotInstalledError(Exception):
    """A ruleset, layer or list is not on the shelf. The message is meant for the player."""


@dataclass(frozen=True, eq=False)
class Shelf:
    """What one reader may choose from. A name such as "club-rules@2" is one version of an added pack."""

    # The newest version of each pack by digest, and how to get the edition made of some packs.
    headers: dict[str, Listing]
    load: Callable[[tuple[str, ...]], Edition]
    # Any stored version by key and number, whether or not it is on this shelf.
    stored: Callable[[str, int], Version | None] = lambda key, number: None
    _settled: dict[tuple[str, ...], tuple[str, ...]] = field(default_factory=dict)

    @classmethod
    def of(cls, packs: Iterable[PackSource]) -> "Shelf":
        """A shelf of packs that are in memory."""
        sources = {pack.digest: pack for pack in packs}
        load = lru_cache(maxsize=None)(lambda digests: assemble([sources[digest] for digest in digests]))
        return cls({digest: pack.header for digest, pack in sources.items()}, load)

    @property
    def rulesets(self) -> list[Listing]:
        """The default first."""
        found = [header for header in self.headers.values() if not header.extends]
        return sorted(found, key=lambda header: (not header.default, header.rank))

    def rulesets_of(self, game: str = "") -> list[Listing]:
        """Without a game, those of the default ruleset's."""
        return [header for header in self.rulesets if header.game == (game or self.rulesets[0].game)]

    def layers_of(self, ruleset: str) -> list[Listing]:
        found = [header for header in self.headers.values() if header.extends == ruleset.partition("@")[0]]
        return sorted(found, key=lambda header: header.rank)

    def edition(self, ruleset: str, layers: Sequence[str] = ()) -> Edition:
        """Layers apply in the order of their `rank`, whatever order they are asked for in."""
        base = self._find(ruleset, self.rulesets, "no ruleset")
        available = self.layers_of(base[1].key)
        chosen = [self._find(layer, available, f"{base[1].name} has no layer") for layer in layers]
        # Of two versions of one pack, the later stands.
        by_key = {
            each[1].key: each for each in sorted(chosen, key=lambda each: (each[1].rank, each[1].version))
        }
        return self._load(tuple(digest for digest, _ in (base, *by_key.values())))

    def editions(self, rulesets: Sequence[Listing] | None = None) -> list[tuple[str, str]]:
        """The path and name of each ruleset alone, with each layer, and with all that Firestep ships."""
        found = {}
        for ruleset in self.rulesets if rulesets is None else rulesets:
            layers = self.layers_of(ruleset.key)
            shipped, added = (
                [each for each in layers if bool(each.version) == kind] for kind in (False, True)
            )
            for chosen in ([], *([layer] for layer in shipped), shipped, *([layer] for layer in added)):
                packs = [ruleset, *chosen]
                found["+".join(pack.ref for pack in packs)] = " + ".join(pack.title for pack in packs)
        return list(found.items())

    def edition_at(self, path: str) -> Edition:
        ruleset, *layers = path.split("+")
        return self.edition(ruleset, layers)

    def settled_edition(self, refs: tuple[str, ...]) -> Edition:
        """The edition that a stored warband or league is on. Who may use its packs was settled then."""
        if refs not in self._settled:
            shipped = {header.ref: digest for digest, header in self.headers.items()}
            digests = [shipped.get(ref) or (self._version(ref) or ("",))[0] for ref in refs]
            if not all(digests):
                raise NotInstalledError(f"no pack named '{refs[digests.index('')]}'")
            self._settled[refs] = tuple(digests)
        return self._load(self._settled[refs])

    def catalogue(self, ruleset: str, layers: Sequence[str], list_key: str) -> Catalogue:
        """Of a stored warband."""
        edition = self.settled_edition((ruleset, *layers))
        if list_key not in edition.lists:
            raise NotInstalledError(f"{edition.name} has no list named '{list_key}'")
        return catalogue_of(edition, list_key)

    def layer_with(self, ruleset: str, faction: str) -> Listing | None:
        """An added pack that brings this faction, such as an army book."""
        added = [layer for layer in self.layers_of(ruleset) if layer.version]
        return next((layer for layer in added if fold(faction) in map(fold, layer.factions)), None)

    def offers(self, edition: Edition) -> bool:
        keys = {header.key for header in self.headers.values()}
        return all(pack.key in keys for pack in edition.packs)

    def check(self) -> None:
        """Raise a PackError unless each of the `editions` is sound."""
        keys = [header.key for header in self.rulesets]
        for header in self.headers.values():
            if header.extends and header.extends not in keys:
                cause = f"there is no ruleset '{header.extends}'{did_you_mean(header.extends, keys)}"
                raise PackError(f"{header.key}/pack.toml", "pack.extends", cause)
        digests = {header.ref: digest for digest, header in self.headers.items()}
        for path, _ in self.editions():
            check_references(self.load(tuple(digests[ref] for ref in path.split("+"))))

    def _load(self, digests: tuple[str, ...]) -> Edition:
        try:
            return self.load(digests)
        except PackError as error:
            raise NotInstalledError(f"those packs do not go together ({error})") from None

    def _version(self, ref: str) -> Version | None:
        key, _, number = ref.partition("@")
        return (
            self.stored(key, int(number))
            if number.isascii() and number.isdigit() and len(number) < 9
            else None
        )

    def _find(self, name: str, headers: list[Listing], refusal: str) -> Version:
        wanted, _, number = name.partition("@")
        digests = {header.key: digest for digest, header in self.headers.items()}
        for header in headers:
            if fold(wanted) in (fold(header.key), fold(header.name)):
                return self._version(f"{header.key}@{number}") or (digests[header.key], header)
        # A player's pack has another ending to its key on each server, and none if an operator adds it.
        for header in headers:
            stem = header.key.rpartition(".")[0] if header.is_private else header.key
            if header.version and stem in (wanted, wanted.rpartition(".")[0]):
                return digests[header.key], header
        keys = [header.key for header in headers]
        raise NotInstalledError(
            f"{refusal} named '{name}'" + (f"; choose from {', '.join(keys)}" if keys else "")
        )
