"""The packs in the database: installing those that Firestep ships, and looking them up."""

from collections.abc import Iterable
from functools import lru_cache
from pathlib import Path

from django.db import transaction

from armoury.edition import Edition
from armoury.models import Pack
from armoury.packs.assemble import assemble
from armoury.packs.content import content_hash
from armoury.packs.read import digest_of, pack_folders, read_pack
from armoury.packs.references import check_references
from armoury.packs.source import PackSource
from armoury.packs.store import PackRows, load_pack, save_pack
from armoury.registry import PackRegistry, Version
from armoury.schema.ruleset import Listing

_CURRENT_PUBLIC_DIGESTS = Pack.objects.filter(is_current=True, is_private=False).values_list(
    "digest", flat=True
)


def install_packs(root: Path) -> None:
    """Make the packs under `root` current, storing each new version. A bad pack changes nothing."""
    folders = pack_folders(root)
    current = set(Pack.objects.filter(is_current=True, version=0).values_list("digest", flat=True))
    if current.issuperset(map(digest_of, folders)):
        return
    sources = [read_pack(folder) for folder in folders]
    PackRegistry.of(sources).check()
    with transaction.atomic():
        for source in sources:
            make_current(source)


def lock_pack(key: str) -> None:
    """Lock all versions of a pack until the transaction ends. Call this before reading the newest.

    It locks the row that was stored first, since which row is current may change while this waits.
    A pack with no row yet is guarded by the unique constraints.
    """
    Pack.objects.select_for_update().filter(key=key).values("pk").first()


def make_current(source: PackSource, rows: PackRows | None = None) -> Pack:
    lock_pack(source.header.key)
    pack = save_pack(source, rows)
    Pack.objects.filter(key=pack.key, is_current=True).update(is_current=False)
    Pack.objects.filter(pk=pack.pk).update(is_current=True)
    return pack


def current_registry(private_keys: Iterable[str] = ()) -> PackRegistry:
    """The public packs, and the players' packs with these keys.

    Keep it for one request only: restoring a backup can change which version "club-rules@2" is.
    """
    digests = [*_CURRENT_PUBLIC_DIGESTS.all()]
    if keys := list(private_keys):
        digests += Pack.objects.filter(key__in=keys, is_current=True).values_list("digest", flat=True)
    return PackRegistry(_headers(frozenset(digests)), stored_edition, _stored)


# A digest's header never changes, and every request would otherwise query and validate them all.
@lru_cache(maxsize=64)
def _headers(digests: frozenset[str]) -> dict[str, Listing]:
    headers = Pack.objects.filter(digest__in=digests).values_list("digest", "header")
    return {digest: Listing.model_validate(header) for digest, header in headers}


def _stored(key: str, number: int) -> Version | None:
    pack = Pack.objects.filter(key=key, version=number).only("digest", "header").first() if number else None
    return (pack.digest, pack.listing) if pack else None


# An import may compare every version that a player has, and each would cost a query and a hash.
@lru_cache(maxsize=8192)
def content_hash_of(digest: str) -> str:
    return content_hash(Pack.objects.only("files").get(digest=digest).files)


# Each form and each check of a layer needs its ruleset's rows, of which there are over a thousand.
@lru_cache(maxsize=4)
def stored_ruleset(digest: str) -> PackSource:
    """Callers share the result, and must not change it."""
    return load_pack(digest)


# Catalogues are cached by their edition's identity, and assembling one takes many requests' time.
@lru_cache(maxsize=16)
def stored_edition(digests: tuple[str, ...]) -> Edition:
    """The edition made of these versions of a ruleset and its layers, current or not."""
    edition = assemble([load_pack(digest) for digest in digests])
    # An added pack was checked alone, and on the version of its ruleset that there was then.
    if any(pack.version for pack in edition.packs):
        check_references(edition)
    return edition
