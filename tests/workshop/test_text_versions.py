"""A text export names the version of each added pack, and is read under that version."""

import html
import re

from tests.helpers import CURRENT


def test_a_text_export_imports_onto_the_version_that_it_names(maker, tab_of):
    text = maker.client.get(f"{tab_of(maker.client, maker.build()).url}.txt").text
    maker.change("terms", thing="entry:Lieutenant", **{"cost-ducats": 5})
    page = maker.client.post("/import", {"text": text}).text
    draft = html.unescape(re.search(r'name="draft" value="([^"]*)"', page).group(1))
    answers = {"draft": draft, "edition": f"{CURRENT}+{maker.key}@2", "keep": "yes"}
    assert f'value="{answers["edition"]}" selected' in page
    sheet = tab_of(maker.client, maker.client.post("/import/review", answers).url).sheet
    assert (sheet.document.layers, sheet.cost["ducats"]) == ((f"{maker.key}@2",), 99)
