"""Finding the added packs that a file needs: among the player's own, or else in the file itself."""

import hashlib
import secrets
from collections.abc import Collection, Iterable, Mapping
from dataclasses import replace
from functools import cached_property
from typing import Any

from django.db.models import Count, Q

from armoury.edition import Edition
from armoury.installed import content_hash_of, make_current
from armoury.models import Pack
from armoury.packs.assemble import assemble
from armoury.packs.content import AddedPack, content_hash
from armoury.packs.references import check_references
from armoury.packs.source import PackError, PackSource
from armoury.packs.store import PackRows, load_pack, save_pack
from armoury.registry import NotInstalledError, PackRegistry, Version, stem_of
from armoury.schema.ruleset import Listing
from rosters.formats.decode import UnreadableError
from rosters.formats.roster_import import Imported, import_roster, read_under
from rosters.formats.roster_schema import PackLine, parse_roster
from rosters.packs.adding import MOST_PACKS, as_version, stem_for
from rosters.packs.checking import checked_on, read_added
from rosters.packs.files import check_paths
from warbands.models import Player, PlayerPack

_IMPORTED = "Imported"
# A backup also holds friends' packs and removed ones, so it can have more than a player may make.
_MOST_RESTORED = 10 * MOST_PACKS


class UnknownPackError(UnreadableError):
    """A file names an added pack with no hash, and the name does not settle which pack is meant."""

    def __init__(self, ref: str, ruleset: Listing | None, cause: str) -> None:
        super().__init__(
            f"{cause}. To choose the pack that '{ref}' means, or to upload it, use Import in the browser"
        )
        self.ref, self.extends = ref, ruleset.key if ruleset else ""

    def is_like(self, header: Listing) -> bool:
        """Whether a pack has the missing one's key, apart from the ending that a player's pack is given."""
        key = self.ref.partition("@")[0]
        return header.extends == self.extends and stem_of(header) in (key, key.rpartition(".")[0])


class Unpacker:
    """Reads roster files. A pack that they carry is checked and used in memory, until `store` is called."""

    def __init__(
        self, registry: PackRegistry, carried: Iterable[PackLine] = (), own_keys: Collection[str] = ()
    ) -> None:
        """`own_keys` are those of the packs on the registry that the player has made."""
        self.registry, self._own_keys = registry, sorted(own_keys)
        self.carried = {line.hash: line for line in carried if line.files is not None}
        # Packs that are not stored yet, by the digest that each will have.
        self._new: dict[str, PackSource] = {}
        self._rows: dict[str, PackRows] = {}
        self._unpacked: dict[tuple[str, str, str], Version | PackError] = {}
        self._needed: set[tuple[str, str]] = set()
        self._editions: dict[tuple[str, ...], Edition] = {}

    def read(self, fields: Any, chosen: Mapping[str, str] | None = None) -> Imported:
        """`chosen` gives a content hash for each name that the player was asked about."""
        roster = parse_roster(fields)
        self.carried |= {line.hash: line for line in roster.added_packs if line.files is not None}
        lines = {name: line for name, each in (chosen or {}).items() if (line := self._line_with(each))}
        lines |= {line.ref: line for line in roster.added_packs}
        ruleset = self._named(roster.ruleset, None, lines)
        layers = [self._named(ref, ruleset, lines) for ref in roster.layers]
        if lines.keys().isdisjoint([roster.ruleset, *roster.layers]):
            return import_roster(fields, self.registry)
        return read_under(roster, self._edition(ruleset, layers))

    def edition_named(self, ruleset: str, layers: Iterable[str], packs: Iterable[PackLine]) -> Edition:
        """The edition that a file states outside any roster. `packs` give the hashes of its added packs."""
        lines = {line.ref: line for line in packs}
        base = self._named(ruleset, None, lines)
        return self._edition(base, [self._named(ref, base, lines) for ref in layers])

    def was_needed(self, line: PackLine) -> bool:
        return (line.ref, line.hash) in self._needed

    def unpack(self, line: PackLine) -> tuple[str, ...]:
        """The digests of a pack that no warband of the file is on, and of the ruleset beneath it."""
        if not line.extends:
            return (self._by_content(line, None)[0],)
        oldest_first = sorted(self.carried.values(), key=lambda each: each.version)
        rulesets = {each.key: each for each in oldest_first if not each.extends}
        # A layer's own file may name its ruleset without the ending of the key.
        alike = [each for key, each in rulesets.items() if key.rpartition(".")[0] == line.extends]
        ruleset = self._named(
            line.extends, None, ({line.extends: alike[0]} if len(alike) == 1 else {}) | rulesets
        )
        return ruleset[0], self._by_content(line, ruleset)[0]

    def prepare_to_store(self, digests: Collection[str]) -> None:
        """Do the slow half of `store`, before the caller's transaction begins."""
        self._rows = {digest: PackRows(source) for digest, source in self._new.items() if digest in digests}

    def store(self, digests: Collection[str], owner: Player | None) -> int:
        """Store the new versions among these, within the caller's transaction, and count their packs."""
        sources = [source for digest, source in self._new.items() if digest in digests]
        for source in sources:
            header, rows = source.header, self._rows.get(source.digest)
            is_newest = not Pack.objects.filter(key=header.key, version__gt=header.version).exists()
            saved = make_current(source, rows) if is_newest else save_pack(source, rows)
            assert isinstance(header, AddedPack)
            Pack.objects.filter(pk=saved.pk).update(files=header.files, summary=_IMPORTED)
            pack, _ = PlayerPack.objects.get_or_create(key=header.key, defaults={"owner": owner})
            if owner:
                pack.readers.add(owner)
        return len({source.header.key for source in sources})

    def is_outdated(self, registry: PackRegistry) -> bool:
        """Whether the player's packs have changed since this read them, given a fresh registry."""
        return registry.headers != self.registry.headers or Unpacker(registry).usable != self.usable

    @cached_property
    def usable(self) -> list[Version]:
        """Each version of the added packs on the registry, newest first. Nobody else's is ever looked at."""
        keys = [header.key for header in self.registry.headers.values() if header.version]
        rows = Pack.objects.filter(key__in=keys).order_by("-version", "key").values_list("digest", "header")
        return [(digest, Listing.model_validate(header)) for digest, header in rows]

    def _line_with(self, wanted: str) -> PackLine | None:
        found = (
            PackLine(ref=header.ref, name=header.name, hash=wanted)
            for digest, header in self.usable
            if content_hash_of(digest) == wanted
        )
        return self.carried.get(wanted) or next(found, None)

    def _named(self, name: str, ruleset: Version | None, lines: Mapping[str, PackLine]) -> Version:
        if name in lines:
            return self._by_content(lines[name], ruleset)
        beneath = ruleset and ruleset[1]
        try:
            return self.registry.version_named(name, beneath)
        except NotInstalledError as error:
            if "@" in name or len(self.registry.packs_named(name, beneath)) > 1:
                raise UnknownPackError(name, beneath, str(error)) from None
            raise UnreadableError(str(error)) from None

    def _by_content(self, line: PackLine, ruleset: Version | None) -> Version:
        carried, extends = self.carried.get(line.hash), ruleset[1].key if ruleset else ""
        title = f"“{line.name}”"
        self._needed.add((line.ref, line.hash))
        if carried and content_hash(carried.files or {}) != line.hash:
            raise UnreadableError(
                f"its copy of the pack {title} is damaged or was edited; download the file again"
            )
        alike = (each for each in self.usable if each[1].extends == extends)
        same = [(digest, header) for digest, header in alike if content_hash_of(digest) == line.hash]
        if same:
            # Versions can be alike, as when a pack has gone back to an earlier one.
            return max(same, key=lambda each: (each[1].ref == line.ref, each[1].version == line.version))
        if carried is None:
            raise UnreadableError(
                f"it uses version {line.version} of the pack {title}, which you do not have; ask for the "
                "pack’s link, or for the roster file as its owner downloads it, which holds the pack"
            )
        if (known := (line.ref, line.hash, extends)) not in self._unpacked:
            try:
                self._unpacked[known] = self._add(line, carried, ruleset)
            except PackError as error:
                self._unpacked[known] = error
        if isinstance(found := self._unpacked[known], PackError):
            raise UnreadableError(f"its pack {title} is refused: {found}")
        return found

    def _add(self, origin: PackLine, carried: PackLine, ruleset: Version | None) -> Version:
        if len(self._new) >= _MOST_RESTORED:
            raise PackError("", "", f"one import brings {_MOST_RESTORED} versions of packs at most")
        files = carried.files or {}
        check_paths(files)
        source = read_added(files, was_accepted=True)
        if bool(source.header.extends) != bool(ruleset):
            raise PackError("", "", f"it is not a {'layer' if ruleset else 'ruleset'}")
        source = checked_on(source, self._source(ruleset[0]) if ruleset else None)
        source = as_version(source, self._key_for(origin, source.header), origin.version, is_private=True)
        header = AddedPack(**source.header.model_dump(), files=files)
        self._new[source.digest] = replace(source, header=header)
        return source.digest, header

    def _key_for(self, origin: PackLine, header: Listing) -> str:
        """That of the player's pack that has other versions of the same one, or else a new key."""
        # Half of a new key's ending comes from the key in the file, by which a later import finds it again.
        mark = hashlib.sha256(origin.key.encode()).hexdigest()[:5]
        own = [each for _, each in self.usable if each.key in self._own_keys]
        own += [source.header for source in self._new.values()]
        taken = {each.key for each in own if each.version == origin.version}
        taken |= {key for key, newest in self._authored.items() if newest < origin.version}
        for each in own:
            is_same_pack = each.key == origin.key or each.key.startswith(f"{stem_of(each)}.{mark}")
            if is_same_pack and each.extends == header.extends and each.key not in taken:
                return each.key
        keys = {each.key for each in own}
        if len(keys) >= _MOST_RESTORED:
            raise PackError("", "", f"you have {_MOST_RESTORED} packs already; remove some first")
        while True:
            key = f"{stem_for(header)}.{mark}{secrets.token_hex(3)}"
            if key not in keys and not Pack.objects.filter(key=key).exists():
                return key

    @cached_property
    def _authored(self) -> dict[str, int]:
        """The newest version of each of the player's packs that they have changed or shared here.

        Anyone can write a file that names such a pack, so no file may give it a newer version.
        """
        packs = PlayerPack.objects.filter(key__in=self._own_keys)
        shared = packs.annotate(count=Count("readers")).filter(count__gt=1).values("key")
        changed = Pack.objects.filter(key__in=self._own_keys).exclude(summary=_IMPORTED).values("key")
        newest = Pack.objects.filter(Q(key__in=shared) | Q(key__in=changed), is_current=True)
        return dict(newest.values_list("key", "version"))

    def _source(self, digest: str) -> PackSource:
        return self._new.get(digest) or load_pack(digest)

    def _edition(self, ruleset: Version, layers: list[Version]) -> Edition:
        """Added layers keep the file's order, since their keys, by which they rank, are not the same here."""
        shipped = sorted((each for each in layers if not each[1].version), key=lambda each: each[1].rank)
        added = [each for each in layers if each[1].version]
        digests = tuple({header.key: digest for digest, header in (ruleset, *shipped, *added)}.values())
        try:
            if self._new.keys().isdisjoint(digests):
                return self.registry.load(digests)
            if digests not in self._editions:
                check_references(edition := assemble([self._source(digest) for digest in digests]))
                self._editions[digests] = edition
        except PackError as error:
            raise UnreadableError(f"its packs do not go together ({error})") from None
        return self._editions[digests]
