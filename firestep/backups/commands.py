"""What the two commands tell the operator, and what becomes of the secret key."""

import shlex
import sys
from argparse import Namespace
from functools import partial
from pathlib import Path

from django.conf import settings
from django.db import connection

from firestep.backups.archive import KEY, BackupError, Manifest, opened
from firestep.backups.restoring import restore
from firestep.backups.saving import save
from firestep.backups.sqlite import restore_to_sqlite
from firestep.databases import place_of_data
from firestep.environment import KEY_FILE, named_secret_key
from firestep.keys import current_key, write_key
from firestep.lost_database import note_a_site
from firestep.sqlite.files import set_aside
from firestep.startup import alone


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
    with opened(path) as (archive, manifest, key), alone():
        old_key, kept = current_key(), ""
        load = partial(restore, archive, manifest, key, may_replace=may_replace)
        if connection.vendor == "sqlite":
            kept = restore_to_sqlite(load, may_replace=may_replace)
        else:
            load()
        note_a_site()
        if (is_another_key := key != old_key) and not named_secret_key():
            if old_key:  # the database that was replaced is of little use without it
                set_aside(settings.DATA_DIR / KEY_FILE, "before", ("",))
            write_key(key)
    print(f"Restored {_size(manifest)}, as of {manifest.made_at:%Y-%m-%d %H:%M} UTC, to {place_of_data()}.")
    if kept:
        print(kept)
    if is_another_key and named_secret_key():
        print(
            "firestep: FIRESTEP_SECRET_KEY is not this backup's key, so players' browsers will not be "
            "recognised, and Firestep will not start. Set it in every process to what this prints, and "
            f"restart them: unzip -p {shlex.quote(str(path))} {KEY}",
            file=sys.stderr,
        )
    elif is_another_key:
        print(
            "The secret key is now the backup's. If the server is running, restart it before players visit."
        )


def _size(manifest: Manifest) -> str:
    count = manifest.tables["warbands_warband"].rows if "warbands_warband" in manifest.tables else 0
    return f"{count:,} warband{'' if count == 1 else 's'}"
