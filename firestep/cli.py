"""The `firestep` command, which hands its arguments to a management command or to the server."""

import argparse
import io
import sys
from collections.abc import Sequence
from importlib.metadata import version

from django.core.management import load_command_class

from firestep.server import serve
from firestep.startup import set_up
from firestep.stopping import exit_on_signals, reporting_errors

# Each subcommand's management command and summary. `serve` and `pair` run before Django is set up.
SUBCOMMANDS = {
    "serve": ("", "run the web app"),
    "check": ("check_roster", "price and validate"),
    "print": ("print_roster", "write the roster sheet as a PDF"),
    "convert": ("convert_roster", "print a list in another form, or under other rules"),
    "odds": ("odds", "the exact odds of one attack"),
    "pair": ("", "print a tournament's file with the next round added"),
    "pack": ("pack", "manage this site's packs"),
    "password": ("password", "give an account a new password"),
    "backup": ("backup", "write the whole site to one file, even while it runs"),
    "restore": ("restore", "make this site the one in a backup"),
    "accept-key": ("accept_key", "go on with a new secret key, though it signs everyone out"),
}


def main(argv: Sequence[str] | None = None) -> None:
    argv = sys.argv[1:] if argv is None else argv
    parser = argparse.ArgumentParser(prog="firestep", description="A warband builder for Trench Crusade.")
    parser.add_argument("--version", action="version", version=f"firestep {version('firestep')}")
    subparsers = parser.add_subparsers(dest="command", required=True)
    for name, (_, summary) in SUBCOMMANDS.items():
        subparsers.add_parser(name, help=summary)
    name = parser.parse_args(argv[:1]).command

    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")
    exit_on_signals()
    with reporting_errors():
        if name == "serve":
            serve(argv[1:])
        elif name == "pair":
            # Imported here, so that no other command waits for it.
            from firestep.pairing import print_next_round

            print_next_round(argv[1:])
        else:
            set_up(name)
            load_command_class("firestep", SUBCOMMANDS[name][0]).run_from_argv(["firestep", *argv])
