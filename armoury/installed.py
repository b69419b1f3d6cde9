"""The packs in the database: installing those that Firestep ships, and putting packs on a PackRegistry."""

from collections.abc import Iterable
from functools import lru_cache
from pathlib import Path

from django.db import connection, transaction

from armoury.edition import Edition
from armoury.models import Pack
from armoury.packs.assemble import assemble
from armoury.packs.content import content_hash
from armoury.packs.read import digest_of, pack_folders, read_pack
from armoury.packs.references import check_references
from armoury.packs.source import PackSource
from armoury.packs.store import load_pack, save_pack
from armoury.registry import PackRegistry, Version
from armoury.schema.ruleset import Listing

_CURRENT = """
    SELECT digest, (SELECT CAST(applied AS TEXT) FROM django_migrations ORDER BY id LIMIT 1)
    FROM armoury_pack WHERE is_current AND NOT is_private ORDER BY id
"""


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


def make_current(source: PackSource) -> Pack:
    pack = Pack.objects.filter(digest=source.digest).first() or save_pack(source)
    Pack.objects.filter(key=pack.key).update(is_current=False)
    Pack.objects.filter(pk=pack.pk).update(is_current=True)
    return pack


def current_registry(private_keys: Iterable[str] = ()) -> PackRegistry:
    """Everyone's packs, and these players' packs. What a digest stands for never changes, so it is cached."""
    # Every request asks this, and building it with the ORM takes several times as long as running it.
    with connection.cursor() as cursor:
        cursor.execute(_CURRENT)
        rows = cursor.fetchall()
    digests = [digest for digest, _ in rows]
    if keys := list(private_keys):
        digests += (
            Pack.objects.filter(key__in=keys, is_current=True).order_by("pk").values_list("digest", flat=True)
        )
    return _registry(tuple(digests), rows[0][1] if rows else "")


@lru_cache(maxsize=64)
def _registry(digests: tuple[str, ...], tables_made_at: str) -> PackRegistry:
    """It remembers which digest "club-rules@2" is. A restore can change that, and remakes the tables."""
    headers = Pack.objects.filter(digest__in=digests).values_list("digest", "header")
    return PackRegistry(
        {digest: Listing.model_validate(header) for digest, header in headers}, stored_edition, _stored
    )


def _stored(key: str, number: int) -> Version | None:
    pack = Pack.objects.filter(key=key, version=number).only("digest", "header").first() if number else None
    return (pack.digest, Listing.model_validate(pack.header)) if pack else None


@lru_cache(maxsize=8192)
def content_hash_of(digest: str) -> str:
    return content_hash(Pack.objects.only("files").get(digest=digest).files)


@lru_cache(maxsize=16)
def stored_edition(digests: tuple[str, ...]) -> Edition:
    """The edition made of these versions of a ruleset and its layers, current or not."""
    edition = assemble([load_pack(digest) for digest in digests])
    # An added pack was checked alone, and on the version of its ruleset that there was then.
    if any(pack.version for pack in edition.packs):
        check_references(edition)
    return edition
