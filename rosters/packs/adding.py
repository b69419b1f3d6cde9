"""Storing a pack that passes its checks as a new version."""

import hashlib
import secrets
from collections.abc import Set
from dataclasses import replace

from django.db import IntegrityError, transaction
from django.db.models import QuerySet

from armoury.installed import current_registry, lock_pack, make_current, stored_ruleset
from armoury.models import Pack
from armoury.packs.content import AddedPack
from armoury.packs.read import HEADER_FILE
from armoury.packs.source import PackError, PackSource
from armoury.packs.store import PackRows, load_pack
from armoury.registry import NotInstalledError, PackRegistry, stem_of
from armoury.schema.ruleset import Listing
from rosters.packs.checking import checked_on, read_added
from rosters.packs.files import Files
from warbands.models import Player, PlayerPack
from warbands.players import lock_players

MOST_PACKS = 50
MOST_VERSIONS = 500
TOO_MANY_PACKS = f"one player has {MOST_PACKS} packs at most; remove one first"


class OutdatedError(Exception):
    """Another request has saved a version since this one read the pack."""


def add_for_everyone(files: Files, registry: PackRegistry) -> Pack:
    source = _checked(read_added(files), registry)
    if Pack.objects.filter(key=source.header.key).exclude(version__gt=0, is_private=False).exists():
        raise PackError(HEADER_FILE, "pack.key", f"'{source.header.key}' is taken; give the pack another key")
    rows = PackRows(source)
    try:
        return _store(source, rows, files, source.header.key, "Added", is_private=False)
    except IntegrityError:
        # A first version has no row to lock. Another process has just stored one, so this is the next.
        return _store(source, rows, files, source.header.key, "Added", is_private=False)


def add_for(
    owner: Player, files: Files, registry: PackRegistry, summary: str, known: Set[str] | None = None
) -> PlayerPack:
    """An army that the player has added before becomes the next version of its pack.

    Raises OutdatedError if the player has made a pack whose key is not among those `known` to the caller.
    """
    source = _checked(read_added(files), registry)
    rows = PackRows(source)
    with transaction.atomic():
        lock_players(owner.pk)
        own = owner.own_packs.filter(readers=owner)
        if known is not None and own.exclude(key__in=known).exists():
            raise OutdatedError
        if earlier := _pack_of_army(source.header, own):
            _store(source, rows, files, earlier.key, summary, is_private=True)
            return earlier
        if own.count() >= MOST_PACKS:
            raise PackError("", "", TOO_MANY_PACKS)
        key = f"{stem_for(source.header)}.{secrets.token_hex(5)}"
        _store(source, rows, files, key, summary, is_private=True)
        pack = PlayerPack.objects.create(key=key, owner=owner)
        pack.readers.add(owner)
    return pack


def _pack_of_army(header: Listing, own: QuerySet[PlayerPack]) -> PlayerPack | None:
    if not header.is_army:
        return None
    # The request's registry was read before the lock, and may lack a pack that was added since.
    layers = current_registry(own.values_list("key", flat=True)).layers_of(header.extends)
    stem = stem_for(header)
    keys = [each.key for each in layers if stem_of(each) == stem and each.factions == header.factions]
    return own.filter(key__in=keys).order_by("key").last()


def revise(
    pack: PlayerPack, files: Files, registry: PackRegistry, summary: str, made_from: Pack | None = None
) -> Pack:
    """Raises OutdatedError if the files were `made_from` a version that is no longer the current one."""
    last = next((each for each in registry.headers.values() if each.key == pack.key), None)
    # An old fault blocks neither going back to its version, nor a change to something else.
    versions = Pack.objects.filter(key=pack.key).order_by("version")
    source = read_added(files, was_accepted=versions.filter(files=files).exists())
    if earlier := versions.only("digest").last():
        source.earlier = load_pack(earlier.digest)
    source = _checked(source, registry, last)
    rows = PackRows(source)
    with transaction.atomic():
        lock_pack(pack.key)
        if made_from and not versions.filter(digest=made_from.digest, is_current=True).exists():
            raise OutdatedError
        return _store(source, rows, files, pack.key, summary, is_private=True)


def newest_versions(packs: QuerySet[PlayerPack]) -> list[list[AddedPack]]:
    """The newest version of each, after that of the added ruleset beneath it, if it has one."""
    current = Pack.objects.filter(is_current=True, version__gt=0).order_by("pk")
    own = list(current.filter(key__in=packs.values("key")))
    rulesets = list(current.filter(key__in=[pack.header["extends"] for pack in own]))
    chains = [[*(each for each in rulesets if each.key == pack.header["extends"]), pack] for pack in own]
    return [[AddedPack(**each.header, files=each.files) for each in chain] for chain in chains]


def stem_for(header: Listing) -> str:
    """The start of the key that a player's pack is stored under."""
    return header.key[:48].rstrip(".-")


def as_version(source: PackSource, key: str, version: int, *, is_private: bool) -> PackSource:
    if version > MOST_VERSIONS:
        raise PackError("", "", f"a pack has {MOST_VERSIONS} versions at most; download it and add it anew")
    facts = {"key": key, "version": version, "is_private": is_private, "default": False}
    digest = hashlib.sha256(f"{key}@{version} {source.digest}".encode()).hexdigest()
    return replace(source, header=source.header.model_copy(update=facts), digest=digest)


@transaction.atomic
def _store(
    source: PackSource, rows: PackRows, files: Files, key: str, summary: str, *, is_private: bool
) -> Pack:
    lock_pack(key)
    last = Pack.objects.filter(key=key).order_by("version").last()
    if last and last.files == files:
        return last
    if last and last.header["extends"] != source.header.extends:
        raise PackError(HEADER_FILE, "pack.extends", "cannot change between versions; add it as a new pack")
    pack = make_current(as_version(source, key, last.version + 1 if last else 1, is_private=is_private), rows)
    pack.files, pack.summary = files, summary
    pack.save(update_fields=["files", "summary"])
    return pack


def _checked(source: PackSource, registry: PackRegistry, replacing: Listing | None = None) -> PackSource:
    if not source.header.extends:
        return checked_on(source, None)
    try:
        digest, _ = registry.version_named(_ruleset_meant(source.header.extends, registry, replacing))
    except NotInstalledError as error:
        cause = str(error) if registry.packs_named(source.header.extends) else f"there is {error}"
        raise PackError(HEADER_FILE, "pack.extends", cause) from None
    return checked_on(source, stored_ruleset(digest))


def _ruleset_meant(name: str, registry: PackRegistry, replacing: Listing | None) -> str:
    """A layer from another server names a player's ruleset with the ending that its key had there."""
    found = registry.packs_named(name) or [
        each for each in registry.rulesets if each.version and stem_of(each) == name.rpartition(".")[0]
    ]
    keys = [each.key for each in found]
    if replacing and replacing.extends in keys:
        keys = [replacing.extends]
    return keys[0] if len(keys) == 1 and "@" not in name else name
