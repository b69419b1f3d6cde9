"""`firestep pair`. It runs before Django is set up, so it neither needs nor makes a data folder."""

import argparse
import json
from collections.abc import Sequence

from django.core.management import CommandError

from firestep.input_files import read_input
from rosters.formats.decode import UnreadableError
from tournaments.event_file.next_round import with_next_round
from tournaments.event_file.schema import decode_file


def print_next_round(argv: Sequence[str]) -> None:
    parser = argparse.ArgumentParser(
        prog="firestep pair", description="Prints a tournament's file with the next Swiss round added."
    )
    parser.add_argument("file", metavar="FILE", help="a firestep-tournament/1 file, or - for standard input")
    name = parser.parse_args(argv).file
    try:
        paired = with_next_round(decode_file(read_input(name)))
    except UnreadableError as error:
        raise CommandError(f"{name}: {error}") from None
    print(json.dumps(paired, ensure_ascii=False, indent=2))
