"""Getting from any state of the data folder, an empty one included, to a working Firestep."""

import gc
import os

import django
from django.conf import settings
from django.core.management import call_command
from django.db import connection
from django.db.migrations.executor import MigrationExecutor
from filelock import FileLock


def prepare() -> None:
    # The picker's trials make many small objects and few cycles. Python's default collects after every 700.
    gc.set_threshold(50_000)
    os.environ["DJANGO_SETTINGS_MODULE"] = "firestep.settings"
    django.setup()
    from armoury.library import install_packs  # models can be imported only once Django is set up

    # Commands that start together on an empty folder must not migrate it twice.
    with FileLock(settings.DATA_DIR / "start-up.lock"):
        executor = MigrationExecutor(connection)
        if executor.migration_plan(executor.loader.graph.leaf_nodes()):
            call_command("migrate", verbosity=0, skip_checks=True)
        install_packs(settings.PACKS_DIR)
