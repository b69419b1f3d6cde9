import sys
from getpass import getpass
from typing import Any

from django.core.exceptions import ValidationError
from django.core.management import CommandError, CommandParser

from accounts.passwords import set_password
from firestep.management.base import SiteCommand


class Command(SiteCommand):
    help = "Gives an account a new password, read from the terminal or standard input."

    def add_arguments(self, parser: CommandParser) -> None:
        # The password is never an argument, which other users of the computer could see.
        parser.add_argument("username", metavar="USERNAME")

    def handle(self, *, username: str, **options: Any) -> None:
        try:
            typed = getpass("New password: ") if sys.stdin.isatty() else sys.stdin.readline().rstrip("\r\n")
            set_password(username, typed)
        except (EOFError, UnicodeError):
            raise CommandError(f"{username}: no password could be read") from None
        except ValidationError as error:
            raise CommandError(f"{username}: {' '.join(error.messages)}") from None
        self.stdout.write(f"{username} has a new password, and is signed out of every browser.")
