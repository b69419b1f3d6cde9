"""Static files under hashed names, compressed ahead. The server collects them as it starts."""

import hashlib
import json
import os
import shutil
import sys
from contextlib import suppress
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, cast

import brotli
from django.conf import settings
from django.contrib.staticfiles import finders
from django.contrib.staticfiles.management.commands import collectstatic
from django.core.files.storage import storages
from django.core.management import call_command
from filelock import FileLock
from whitenoise.compress import Compressor
from whitenoise.middleware import WhiteNoiseMiddleware
from whitenoise.storage import CompressedManifestStaticFilesStorage

# A tab that was opened before an upgrade may still ask for the files of its own release.
RELEASES_KEPT = 3
_STAGING_PREFIX = ".collecting-"


@cache
def sources_digest() -> str:
    digest = hashlib.sha256()
    for finder in finders.get_finders():
        for name, source in sorted(finder.list([]), key=lambda found: found[0]):
            digest.update(name.encode() + Path(source.path(name)).read_bytes())
    return digest.hexdigest()[:12]


class QuickCompressor(Compressor):  # type: ignore[misc]
    @staticmethod
    def compress_brotli(data: bytes) -> bytes:
        """The default quality would delay the first start by seconds, and the default window take 30 MB."""
        return bytes(brotli.compress(data, quality=6, lgwin=16))


class Storage(CompressedManifestStaticFilesStorage):  # type: ignore[misc]
    """Each set of sources has its own manifest, so that two releases can share the folder."""

    def __init__(self, **options: Any) -> None:
        self.manifest_name = f"manifest-{sources_digest()}.json"
        super().__init__(**options)

    def read_manifest(self) -> str | None:
        """A folder that cannot be read is as good as an empty one."""
        with suppress(OSError):
            return cast(str | None, super().read_manifest())
        return None

    def stored_name(self, name: str) -> str:
        """Until the files are collected, WhiteNoise serves the sources under their own names."""
        return str(self.hashed_files.get(name, name))

    def create_compressor(self, **options: Any) -> Compressor:
        return QuickCompressor(**options)


class StaticFilesMiddleware(WhiteNoiseMiddleware):  # type: ignore[misc]
    def add_files(self, root: Path, prefix: str | None = None) -> None:
        """WhiteNoise warns of a missing folder, but the sources are served until there is one."""
        if os.path.isdir(root):  # noqa: PTH112 (Path.is_dir raises if the folder's parent cannot be read.)
            super().add_files(root, prefix)


def collect_static_files() -> None:
    """Does nothing if the sources are unchanged."""
    storage, root = storages["staticfiles"], Path(settings.STATIC_ROOT)
    if settings.DEBUG or not isinstance(storage, Storage) or storage.hashed_files:
        return
    try:
        root.mkdir(parents=True, exist_ok=True)
        with FileLock(root / "collecting.lock"):
            if not storage.exists(storage.manifest_name):  # Another process may have got here first.
                _collect_into(root)
                _remove_old_files(root, current=root / storage.manifest_name)
    except OSError as error:
        print(f"firestep: pages will load more slowly, as {root} is not writable ({error})", file=sys.stderr)
    else:
        storage.hashed_files, storage.manifest_hash = storage.load_manifest()


def _collect_into(root: Path) -> None:
    """Files are moved in whole, and the manifest last, so that an interrupted start leaves none cut short."""
    with TemporaryDirectory(dir=root, prefix=_STAGING_PREFIX) as staging:
        command = collectstatic.Command()
        command.storage = storage = Storage(location=staging)
        call_command(command, interactive=False, verbosity=0)
        files = [path for path in Path(staging).rglob("*") if path.is_file()]
        for path in sorted(files, key=lambda path: path.name == storage.manifest_name):
            target = root / path.relative_to(staging)
            target.parent.mkdir(parents=True, exist_ok=True)
            if not target.exists():
                path.replace(target)


def _remove_old_files(root: Path, current: Path) -> None:
    """Only what an old manifest names is removed, and what an interrupted start has left."""
    for staging in root.glob(f"{_STAGING_PREFIX}*"):
        shutil.rmtree(staging, ignore_errors=True)
    # Files that cannot be removed only take up room, which is no reason not to start.
    with suppress(OSError, ValueError):
        earlier = set(root.glob("manifest-*.json")) - {current}
        manifests = [current, *sorted(earlier, key=lambda path: path.stat().st_mtime, reverse=True)]
        needed = {name for manifest in manifests[:RELEASES_KEPT] for name in _files_in(manifest)}
        for manifest in manifests[RELEASES_KEPT:]:
            unneeded = _files_in(manifest) - needed
            manifest.unlink()  # It goes first, since a manifest promises that all its files are there.
            for name in unneeded:
                for suffix in ("", ".gz", ".br"):
                    (root / f"{name}{suffix}").unlink(missing_ok=True)


def _files_in(manifest: Path) -> set[str]:
    return set(json.loads(manifest.read_bytes()).get("paths", {}).values())
