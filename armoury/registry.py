"""The packs that are installed, and the editions that they make up."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from functools import lru_cache

from armoury.catalogue import Catalogue, catalogue_of
from armoury.edition import Edition
from armoury.names import did_you_mean, fold, joined
from armoury.packs.assemble import assemble
from armoury.packs.references import check_references
from armoury.packs.source import PackError, PackSource
from armoury.schema.ruleset import Listing

# A pack's digest, and what it is.
Version = tuple[str, Listing]


class NotInstalledError(Exception):
    """A ruleset, layer or list is not in the registry. The message is meant for the player."""


def stem_of(header: Listing) -> str:
    """A key without the random ending that a player's pack is given."""
    return header.key.rpartition(".")[0] if header.is_private else header.key


@dataclass(frozen=True, eq=False)
class PackRegistry:
    """What one reader may choose from. A name such as "club-rules@2" is one version of an added pack."""

    # The newest version of each pack by digest, and how to get the edition made of some packs.
    headers: dict[str, Listing]
    load: Callable[[tuple[str, ...]], Edition]
    # Any stored version by key and number, whether or not it is in this registry.
    stored: Callable[[str, int], Version | None] = lambda key, number: None
    _settled: dict[tuple[str, ...], tuple[str, ...]] = field(default_factory=dict)

    @classmethod
    def of(cls, packs: Iterable[PackSource]) -> "PackRegistry":
        """A registry of packs that are in memory."""
        sources = {pack.digest: pack for pack in packs}
        # Catalogues are cached by their edition's identity.
        load = lru_cache(maxsize=None)(lambda digests: assemble([sources[digest] for digest in digests]))
        return cls({digest: pack.header for digest, pack in sources.items()}, load)

    @property
    def rulesets(self) -> list[Listing]:
        """The default one comes first."""
        found = [header for header in self.headers.values() if not header.extends]
        return sorted(found, key=lambda header: (not header.default, header.rank))

    def rulesets_of(self, game: str = "") -> list[Listing]:
        """The rulesets of one game, which by default is that of the default ruleset."""
        return [header for header in self.rulesets if header.game == (game or self.rulesets[0].game)]

    def layers_of(self, ruleset: str) -> list[Listing]:
        found = [header for header in self.headers.values() if header.extends == ruleset.partition("@")[0]]
        return sorted(found, key=lambda header: header.rank)

    def newest(self, key: str) -> Listing | None:
        return next((header for header in self.headers.values() if header.key == key), None)

    def edition(self, ruleset: str, layers: Sequence[str] = ()) -> Edition:
        """Layers apply in the order of their `rank`, whatever order they are asked for in."""
        base = self.version_named(ruleset)
        chosen = [self.version_named(layer, base[1]) for layer in layers]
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
        """The catalogue of a stored warband."""
        edition = self.settled_edition((ruleset, *layers))
        if list_key not in edition.lists:
            raise NotInstalledError(f"{edition.name} has no list named '{list_key}'")
        return catalogue_of(edition, list_key)

    def layer_with(self, ruleset: str, faction: str) -> Listing | None:
        """An added pack that brings this faction, such as an army book."""
        added = [layer for layer in self.layers_of(ruleset) if layer.version]
        found = [layer for layer in added if fold(faction) in map(fold, layer.factions)]
        if len(found) > 1:
            keys = joined((layer.key for layer in found), "or")
            raise NotInstalledError(f"several packs have {faction}; name {keys} in 'layers'")
        return found[0] if found else None

    def packs_named(self, name: str, ruleset: Listing | None = None) -> list[Listing]:
        """The rulesets, or the layers of one, that a name could mean. Only a key takes a version."""
        wanted, _, number = name.partition("@")
        headers = self.layers_of(ruleset.key) if ruleset else self.rulesets
        return (
            [each for each in headers if each.key == wanted]
            or [each for each in headers if fold(each.key) == fold(wanted)]
            or [
                each
                for each in headers
                if not number and fold(wanted) in (fold(each.name), fold(stem_of(each)))
            ]
        )

    def version_named(self, name: str, ruleset: Listing | None = None) -> Version:
        """The one ruleset, or the one layer of `ruleset`, that a name means."""
        found = self.packs_named(name, ruleset)
        if len(found) > 1:
            raise NotInstalledError(f"'{name}' could be {joined((each.key for each in found), 'or')}")
        if not found:
            refusal = f"{ruleset.name} has no layer" if ruleset else "no ruleset"
            keys = [each.key for each in (self.layers_of(ruleset.key) if ruleset else self.rulesets)]
            raise NotInstalledError(
                f"{refusal} named '{name}'" + (f"; choose from {', '.join(keys)}" if keys else "")
            )
        header, number = found[0], name.partition("@")[2]
        if not number or number == str(header.version):
            return next(each for each in self.headers.items() if each[1] is header)
        if version := self._version(f"{header.key}@{number}"):
            return version
        raise NotInstalledError(f"{header.name} has no version {number} on this server")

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
