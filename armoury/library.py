"""The packs in the database: installing them, and putting them on a Shelf."""

from functools import lru_cache
from pathlib import Path

from django.db import connection, transaction

from armoury.edition import Edition
from armoury.models import Pack
from armoury.packs.assemble import assemble
from armoury.packs.read import digest_of, pack_folders, read_pack
from armoury.packs.store import load_pack, save_pack
from armoury.schema.ruleset import PackHeader
from armoury.shelf import Shelf


def install_packs(root: Path) -> None:
    """Make the packs under `root` current, storing each new version. A bad pack changes nothing."""
    folders = pack_folders(root)
    current = set(Pack.objects.filter(is_current=True).values_list("digest", flat=True))
    if current.issuperset(map(digest_of, folders)):
        return
    sources = [read_pack(folder) for folder in folders]
    Shelf.of(sources).check()
    with transaction.atomic():
        for source in sources:
            pack = Pack.objects.filter(digest=source.digest).first() or save_pack(source)
            Pack.objects.filter(key=pack.key).update(is_current=False)
            Pack.objects.filter(pk=pack.pk).update(is_current=True)


def current_shelf() -> Shelf:
    """One query. What a digest stands for never changes, so all else is cached by digest."""
    # Every request asks this, and building it with the ORM takes several times as long as running it.
    with connection.cursor() as cursor:
        cursor.execute("SELECT digest FROM armoury_pack WHERE is_current ORDER BY id")
        return _shelf(tuple(digest for (digest,) in cursor.fetchall()))


@lru_cache(maxsize=4)
def _shelf(digests: tuple[str, ...]) -> Shelf:
    headers = Pack.objects.filter(digest__in=digests).values_list("digest", "header")
    return Shelf({digest: PackHeader.model_validate(header) for digest, header in headers}, stored_edition)


@lru_cache(maxsize=16)
def stored_edition(digests: tuple[str, ...]) -> Edition:
    """The edition made of these versions of a ruleset and its layers, current or not."""
    return assemble([load_pack(digest) for digest in digests])
