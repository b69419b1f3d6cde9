"""What the tests of lists as text share."""

from importers.loading import read_warband
from rosters.formats.roster_export import roster_fields
from tests.helpers import REGISTRY
from warbands.rules import evaluate

PLAIN = "Lieutenant: pistol, sword\n3x Yeoman: bolt action rifle, bayonet\n"


def read(text):
    imported = read_warband(text if isinstance(text, bytes) else text.encode(), REGISTRY)
    sheet = evaluate(imported.catalogue, imported.document)
    return roster_fields(sheet), sheet, [(note.code, note.message) for note in imported.notes]


HEAD = "New Antioch\nLieutenant: pistol\nYeoman: bolt action rifle\n"
