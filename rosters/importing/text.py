from armoury.shelf import Shelf
from rosters.importing.draft import Draft


def read_text(text: str, shelf: Shelf) -> Draft:
    raise NotImplementedError
