"""The forked side of `tests.running.run`. It imports little, because every command imports it."""

import gc
import os
import sys

from django.conf import settings

from firestep.cli import main

# What takes longest to import, of all that can be imported without the settings.
PRELOADED = [
    "armoury.packs.army_forge",
    "armoury.registry",
    "campaigns.sequence.edits",
    "django.contrib.admin",
    "django.core.management.commands.migrate",
    "django.db.backends.sqlite3.base",
    "firestep.cli",
    "psycopg",
    "pytest",  # multiprocessing imports the main script in each process
    "importers.matching.search",
    "importers.formats.recognise",
    "warbands.rules",
]


def run_command(arguments, variables, cwd, streams):
    assert not settings.configured, "something in PRELOADED has read the settings"
    gc.freeze()
    gc.set_threshold(50_000)
    os.environ.clear()
    os.environ.update(variables)
    os.chdir(cwd)
    for number, path in enumerate(streams):
        os.dup2(os.open(path, os.O_RDWR | os.O_CREAT), number)
    with open(0, encoding="utf-8") as sys.stdin:
        main(arguments)
