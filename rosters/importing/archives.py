"""Files that are zips."""

from armoury.shelf import Shelf
from rosters.importing import new_recruit
from rosters.importing.draft import Draft


def open_archive(data: bytes, shelf: Shelf) -> Draft | bytes:
    """A draft, or the one file inside that holds the list."""
    return new_recruit.unzip(data)
