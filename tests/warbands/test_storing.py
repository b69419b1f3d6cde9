import pytest

from armoury.installed import current_registry
from warbands.edits import Change, EditError
from warbands.models import Warband
from warbands.revisions import create_warband, save_edit
from warbands.rules import evaluate


@pytest.mark.parametrize(
    ("name", "cause"),
    [(7, "its name would not be valid"), ("\ud800", "cannot be stored")],
    ids=["number", "half a character"],
)
def test_a_document_that_would_not_load_is_never_saved(tab, name, cause):
    spoilt = tab.sheet.document.model_copy(update={"name": name})
    with pytest.raises(EditError, match=cause):
        save_edit(tab.warband, current_registry(), lambda _: Change(spoilt, "Renamed"), None)
    with pytest.raises(EditError, match=cause):
        create_warband(evaluate(tab.sheet.catalogue, spoilt), "Began", None)
    assert (Warband.objects.count(), tab.warband.latest.number, tab.open().status_code) == (1, 1, 200)
