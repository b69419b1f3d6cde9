"""The `firestep` command."""

import argparse
import io
import os
import re
import sqlite3
import sys
from collections.abc import Sequence
from importlib.metadata import version

from django.core.exceptions import ImproperlyConfigured
from django.db import DatabaseError

from armoury.packs.source import PackError
from firestep.databases import database_url
from firestep.lost_database import RESTORE
from firestep.startup import prepare, set_up
from firestep.stopping import close_database, exit_on_signals

_MOST_DICE = 100


def _port(text: str) -> int:
    if not (text.isascii() and text.isdigit() and int(text) < 65536):
        raise argparse.ArgumentTypeError(f"'{text}' is not a port number from 0 to 65535")
    return int(text)


def _signed(text: str) -> int:
    plain = text.strip().replace("−", "-")
    if not (re.fullmatch(r"[+-]?[0-9]{1,3}", plain) and abs(int(plain)) <= _MOST_DICE):
        raise argparse.ArgumentTypeError(f"'{text}' is not a whole number from -{_MOST_DICE} to {_MOST_DICE}")
    return int(plain)


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog="firestep", description="A warband builder for Trench Crusade.")
    parser.add_argument("--version", action="version", version=f"firestep {version('firestep')}")
    commands = parser.add_subparsers(dest="command", required=True)
    file_help = "a list in any format that Firestep imports, or - for standard input"

    serve = commands.add_parser("serve", help="run the web app")
    serve.add_argument("--host", default="127.0.0.1", help="0.0.0.0 serves phones on the same network too")
    serve.add_argument("--port", type=_port, default=8000, help="default: 8000; 0 picks a free one")
    serve.add_argument("--no-browser", action="store_true", help="do not open the browser")

    check = commands.add_parser(
        "check",
        help="price and validate",
        epilog="Exit status: 0 all legal, 1 some list illegal, 2 some file unreadable.",
    )
    check.add_argument("files", metavar="FILE", nargs="+", help=file_help)
    check.add_argument("--json", action="store_true", help="print one JSON object per file")

    print_ = commands.add_parser("print", help="write the roster sheet as a PDF")
    print_.add_argument("file", metavar="FILE", help=file_help)
    print_.add_argument("-o", "--output", metavar="OUT.pdf", required=True)
    print_.add_argument("--layout", type=str.lower, choices=["sheet", "compact", "cards"], default="sheet")
    print_.add_argument("--paper", type=str.lower, choices=["a4", "letter"], default="a4")
    print_.add_argument("--reference", action="store_true", help="add the rules reference as a last page")

    convert = commands.add_parser("convert", help="print a list in another form, or under other rules")
    convert.add_argument("file", metavar="FILE", help=file_help)
    convert.add_argument("--to", type=str.lower, choices=["json", "text", "markdown"], default="json")
    convert.add_argument("--ruleset", metavar="KEY", help="move it to this ruleset; add layers as KEY+LAYER")

    odds = commands.add_parser("odds", help="the exact odds of one attack")
    odds.add_argument("--dice", type=_signed, default=0, metavar="N", help="+ or - DICE on the Success Roll")
    odds.add_argument("--injury-dice", type=_signed, default=0, metavar="N", help="+ or - INJURY DICE")
    odds.add_argument("--modifier", type=_signed, default=0, metavar="N", help="the INJURY MODIFIER")
    odds.add_argument("--critical", action="store_true", help="the weapon has CRITICAL")
    odds.add_argument("--bloodbath", action="store_true", help="make it a Bloodbath Roll")
    odds.add_argument("--json", action="store_true", help="print one JSON object")

    pack = commands.add_parser("pack", help="manage this site's packs").add_subparsers(
        dest="action", required=True
    )
    add = pack.add_parser("add", help="install a pack or an Army Forge army book, for everyone")
    add.add_argument(
        "file", metavar="FILE", help="a TOML file, a folder or a zip of them, or an army book's JSON"
    )

    password = commands.add_parser("password", help="give an account a new password")
    password.add_argument("username", metavar="USERNAME")

    backup = commands.add_parser("backup", help="write the whole site to one file, even while it runs")
    backup.add_argument("file", metavar="FILE", help="the zip to write")

    restore = commands.add_parser("restore", help="make this site the one in a backup")
    restore.add_argument("file", metavar="FILE", help="a file from `firestep backup`")
    restore.add_argument("--replace", action="store_true", help="overwrite a site that has data")

    commands.add_parser("accept-key", help="go on with a new secret key, though it signs everyone out")
    return parser


def main(argv: Sequence[str] | None = None) -> int:
    arguments = _parser().parse_args(argv)
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")
    exit_on_signals()
    try:
        # The commands import models, which need Django set up.
        if arguments.command in ("backup", "restore"):
            set_up()
            from firestep.backups.commands import run

            return run(arguments)
        if arguments.command == "accept-key":
            prepare(accepts_another_key=True)
            print("The site now uses this key. Players come back by their recovery links, or by signing in.")
            return 0
        prepare()
        if arguments.command == "serve":
            from firestep.server import serve

            return serve(arguments)
        from firestep.commands import COMMANDS

        return COMMANDS[arguments.command](arguments)
    except (ImproperlyConfigured, PackError) as error:
        print(f"firestep: {error}", file=sys.stderr)
    except BrokenPipeError:  # as with `firestep check … | head`
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    except (DatabaseError, OSError) as error:
        is_remote = database_url() and isinstance(error, DatabaseError)
        place, name = ("database", "DATABASE_URL") if is_remote else ("data folder", "FIRESTEP_DATA_DIR")
        print(f"firestep: cannot use the {place} ({str(error).strip()}); see {name}", file=sys.stderr)
        if getattr(error.__cause__, "sqlite_errorcode", 0) & 0xFF == sqlite3.SQLITE_IOERR:
            # SQLite says only "disk I/O error" when it has no room to open its log.
            print("firestep: the disk is full or failing; make room on it, and try again", file=sys.stderr)
        if type(error) is DatabaseError and not is_remote:  # SQLite's class for a damaged file
            print(f"firestep: {RESTORE} sets a damaged database aside and restores a backup", file=sys.stderr)
    except KeyboardInterrupt:
        return 130
    finally:
        close_database()
    return 2
