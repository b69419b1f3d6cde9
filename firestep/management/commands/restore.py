import shlex
from functools import partial
from pathlib import Path
from typing import Any

from django.core.management import CommandParser
from django.db import connection

from firestep.backups.archive import KEY, explaining_failure, opened
from firestep.backups.restoring import restore
from firestep.backups.sqlite import restore_to_sqlite
from firestep.config import KEY_FILE, read_config, stored_key
from firestep.databases import place_of_data
from firestep.lost_database import mark_site_in_use
from firestep.management.base import SiteCommand
from firestep.private_files import write_private
from firestep.sqlite.files import set_aside
from firestep.startup import start_up_lock


class Command(SiteCommand):
    help = "Makes this site the one in a backup."
    prepares_database = False

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("file", type=Path, metavar="FILE", help="a file from `firestep backup`")
        parser.add_argument("--replace", action="store_true", help="overwrite a site that has data")

    def handle(self, *, file: Path, replace: bool, **options: Any) -> None:
        config = read_config()
        with explaining_failure(f"restore {file}"), opened(file) as (archive, manifest, key), start_up_lock():
            old_key, what_was_kept = stored_key(config), ""
            load = partial(restore, archive, manifest, key, may_replace=replace)
            if connection.vendor == "sqlite":
                what_was_kept = restore_to_sqlite(load, may_replace=replace)
            else:
                load()
            mark_site_in_use()
            if key != old_key and not config.secret_key:
                if old_key:  # The database that was replaced is of little use without it.
                    set_aside(config.data_dir / KEY_FILE, "before", ("",))
                write_private(config.data_dir / KEY_FILE, key)

        made_at = f"{manifest.made_at:%Y-%m-%d %H:%M} UTC"
        self.stdout.write(f"Restored {manifest.size}, as of {made_at}, to {place_of_data()}.")
        if what_was_kept:
            self.stdout.write(what_was_kept)
        if key != old_key and config.secret_key:
            self.stderr.write(
                "firestep: FIRESTEP_SECRET_KEY is not this backup's key, so players' browsers will not be "
                "recognised, and Firestep will not start. Set it in every process to what this prints, and "
                f"restart them: unzip -p {shlex.quote(str(file))} {KEY}"
            )
        elif key != old_key:
            self.stdout.write(
                "The secret key is now the backup's. "
                "If the server is running, restart it before players visit."
            )
