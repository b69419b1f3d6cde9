"""The `firestep` command."""

import argparse
import io
import os
import sys
from collections.abc import Sequence
from importlib.metadata import version

from django.core.exceptions import ImproperlyConfigured
from django.db import DatabaseError

from armoury.packs.source import PackError
from firestep.startup import prepare


def _port(text: str) -> int:
    if not (text.isascii() and text.isdigit() and int(text) < 65536):
        raise argparse.ArgumentTypeError(f"'{text}' is not a port number from 0 to 65535")
    return int(text)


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

    convert = commands.add_parser("convert", help="print a list in another form, or under other rules")
    convert.add_argument("file", metavar="FILE", help=file_help)
    convert.add_argument("--to", type=str.lower, choices=["json", "text", "markdown"], default="json")
    convert.add_argument("--ruleset", metavar="KEY", help="move it to this ruleset; add layers as KEY+LAYER")
    return parser


def main(argv: Sequence[str] | None = None) -> int:
    arguments = _parser().parse_args(argv)
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")
    try:
        prepare()
        # These import models, which need Django set up.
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
        print(f"firestep: cannot use the data folder ({error}); see FIRESTEP_DATA_DIR", file=sys.stderr)
    except KeyboardInterrupt:
        return 130
    return 2
