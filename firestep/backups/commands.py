"""What the two commands tell the operator, and what becomes of the secret key."""

import shlex
import sys
from argparse import Namespace
from contextlib import ExitStack
from pathlib import Path

from django.conf import settings

from firestep.backups.archive import KEY, BackupError, Manifest, opened
from firestep.backups.restoring import restore
from firestep.backups.saving import save
from firestep.databases import place_of_data
from firestep.environment import KEY_FILE, named_secret_key
from firestep.private_files import replacing


def run(arguments: Namespace) -> int:
    path = Path(arguments.file)
    try:
        if arguments.command == "backup":
            print(f"Backed up {_size(save(path))} to {path}. It holds the secret key, so keep it private.")
        else:
            _restore(path, may_replace=arguments.replace)
    except (BackupError, OSError) as error:
        action = "back up to" if arguments.command == "backup" else "restore"
        cause = getattr(error, "strerror", None) or error
        print(f"firestep: cannot {action} {path}: {cause}. Nothing was changed.", file=sys.stderr)
        return 2
    return 0


def _restore(path: Path, *, may_replace: bool) -> None:
    with opened(path) as (archive, manifest, key), ExitStack() as once_restored:
        is_another_key = key != settings.SECRET_KEY
        if is_another_key and not named_secret_key():
            once_restored.enter_context(replacing(settings.DATA_DIR / KEY_FILE)).write_text(key)
        restore(archive, manifest, may_replace=may_replace)
    print(f"Restored {_size(manifest)}, as of {manifest.made_at:%Y-%m-%d %H:%M} UTC, to {place_of_data()}.")
    if is_another_key and named_secret_key():
        print(
            "firestep: FIRESTEP_SECRET_KEY is not this backup's key, so players' browsers will not be "
            "recognised. Before they visit, set it in every process to what this prints, and restart them: "
            f"unzip -p {shlex.quote(str(path))} {KEY}",
            file=sys.stderr,
        )
    elif is_another_key:
        print(
            "The secret key is now the backup's. If the server is running, restart it before players visit."
        )


def _size(manifest: Manifest) -> str:
    count = manifest.tables["warbands_warband"].rows if "warbands_warband" in manifest.tables else 0
    return f"{count:,} warband{'' if count == 1 else 's'}"
