"""Over the entries, items and offers of every shipped list, a form changes what was edited and no more."""

from functools import cache
from urllib.parse import parse_qsl

import pytest

from armoury.packs.source import OFFER_ARRAYS
from tests.helpers import PACKS, ROOT, sample
from tests.workshop.editing import Bench, as_sent
from workshop.contents import contents_of
from workshop.forms import form_for

HEADERS = {pack.header.key: pack.header for pack in PACKS}


@cache
def bench_for(key):
    """A shipped layer is itself the pack that is edited, and so stands for a pack of several files."""
    if not HEADERS[key].extends:
        return Bench(key)
    folder = ROOT / "fixtures" / key
    files = {path.relative_to(folder).as_posix(): path.read_text("utf-8") for path in folder.rglob("*.toml")}
    return Bench(HEADERS[key].extends, files)


def facts(table):
    def plain(value):
        if isinstance(value, dict):
            return {key: plain(part) for key, part in value.items() if key not in ("amended", "file")}
        return [plain(part) for part in value] if isinstance(value, list | tuple) else value

    return plain(table.model_dump(warnings=False))


def saved(bench, edits):
    """The pack after each of these forms has been saved, each as its URL and its changed fields."""
    shown, draft = bench.draft(), bench.draft()
    for url, fields in edits:
        kind, _, query = url.split("/change/")[-1].partition("?")
        query = dict(parse_qsl(query))
        form_class = form_for(kind, query)
        form = form_class(shown, as_sent(form_class(shown, None, query)) | fields, query)
        assert form.is_valid(), (url, form.errors)
        assert set(form.changed_data) == set(fields), url
        form.change(draft)
    return Bench(bench.base.header.key, draft.files)


@pytest.mark.parametrize("key", sample(HEADERS, 3))
def test_a_lists_forms_change_only_what_was_edited(key):
    bench = bench_for(key)
    currency = bench.edition.ruleset.currencies[0].key
    # A layer's other lists are swept with its ruleset.
    named = {table["name"] for pack in PACKS if pack.header.key == key for table in pack.lists}
    for own in sample(sample(each for each in bench.edition.lists.values() if each.name in named)):
        urls = [row.edit_url for _, rows in contents_of(bench.draft(), own) for row in rows]
        expected = facts(own)
        tables = [table for array in ("entries", *OFFER_ARRAYS) for table in expected[array]]
        chosen = sample(zip(urls, tables, strict=True))
        assert saved(bench, [(url, {}) for url, _ in chosen]).files == bench.files
        # An entry that copies another would follow its price, unless it is given a new one too.
        chosen = [*zip(urls, expected["entries"], strict=False), *chosen]
        after = saved(bench, [(url, {f"cost-{currency}": "987"}) for url, _ in chosen])
        for _, table in chosen:
            table["cost"][currency] = 987
        assert facts(after.edition.lists[own.key]) == expected


@pytest.mark.parametrize("key", sample(HEADERS, 3))
def test_an_items_form_changes_only_what_was_edited(key):
    bench = bench_for(key)
    named = {row["name"] for pack in PACKS if pack.header.key == key for row in pack.shared["items"]}
    items = sample(sample(each for each in bench.edition.items.values() if each.name in named))
    assert saved(bench, [(f"item?item={item.key}", {}) for item in items]).files == bench.files
    after = saved(bench, [(f"item?item={item.key}", {"range": '99"'}) for item in items]).edition
    for item in items:
        assert facts(after.items[item.name]) == facts(item) | {"range": '99"'}
    assert list(after.items) == list(bench.edition.items)
