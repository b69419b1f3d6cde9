"""A file that is damaged, too large or for another game gets a clear error."""

import json
import zipfile
from contextlib import suppress
from copy import deepcopy

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from importers.formats.archives import open_archive
from importers.formats.new_recruit import read_json, read_xml
from importers.formats.recognise import recognise
from importers.matching.resolver import DraftResolver
from rosters.formats.decode import MAX_FILE_BYTES, TooLargeError, UnreadableError
from tests.helpers import CURRENT, REGISTRY, examples
from tests.importers.new_recruit.trees import (
    DOG,
    SKIRMISH,
    VETERANS,
    as_xml,
    catalogue_named,
    model,
    pick,
    setting,
    tree,
    zipped,
)


def test_other_json_is_not_claimed():
    assert read_json({"warband-name": "Mud", "roster": ["Yeoman"]}) is None


def nested(depth):
    return pick("Box", nested(depth - 1)) if depth else pick("Box")


def with_password(data):
    flags = data.index(b"PK\x01\x02") + 8
    return data[:flags] + b"\x01" + data[flags + 1 :]


REFUSALS = {
    "DOCTYPE or entities": '<!DOCTYPE r [<!ENTITY a "aa"><!ENTITY b "&a;&a;">]><roster name="&b;"/>',
    "undefined entity": '<roster name="&b;"/>',
    "breaks at line 2": "<roster>\n<forces></roster>",
    "XML is nested deeper": "<roster>" + "<a>" * 100_000,
    "100000 elements": "<roster>" + "<a/>" * 100_001 + "</roster>",
    "game data": '<?xml version="1.0"?><catalogue name="Mud"/>',
    "not a roster": '<?xml version="1.0"?><html/>',
    "no warband": "<roster/>",
    "for 'Chess'": tree(gameSystemName="Chess"),
    "roster is nested deeper": tree(nested(30)),
    "20000 selections": tree(*[{}] * 20_001),
    "250 models": tree(model("Yeoman", number=10**30)),
    "80 items": tree(model("Yeoman", pick("Shovel", number=10**9))),
    "250 items": tree(setting("Pile of Stuff", pick("Shovel", number=251))),
    "over the limit of 99": tree(model("Yeoman", pick("Experience", number=100))),
    "no .ros file": zipped({"list.txt": "Yeoman"}),
    "2 .ros files": zipped({"a.ros": "", "b.ros": ""}),
    "word processor": zipped({"[Content_Types].xml": "", "word/document.xml": ""}),
    "builder's game data": zipped({"Mud.cat": ""}),
    "damaged": zipped({"a.ros": "<roster/>"})[:-30],
    "password": with_password(zipped({"a.ros": "<roster/>"})),
    "unusual way": zipped({"a.ros": "<roster/>"}, zipfile.ZIP_BZIP2),
}


@pytest.mark.parametrize("cause", REFUSALS)
def test_a_refusal_names_its_cause(cause):
    content = REFUSALS[cause]
    content = json.dumps(content) if isinstance(content, dict) else content
    with pytest.raises(UnreadableError, match=cause):
        recognise(content.encode() if isinstance(content, str) else content, REGISTRY)


def test_a_zip_bomb_is_refused_whatever_its_header_says():
    bomb = zipped({"a.ros": bytes(4 * MAX_FILE_BYTES)})
    with pytest.raises(TooLargeError):
        recognise(bomb, REGISTRY)
    with pytest.raises(UnreadableError, match="damaged"):
        recognise(
            bomb.replace((4 * MAX_FILE_BYTES).to_bytes(4, "little"), (9).to_bytes(4, "little")), REGISTRY
        )


def places_in(value):
    for key in value if isinstance(value, dict) else range(len(value)) if isinstance(value, list) else ():
        yield value, key
        yield from places_in(value[key])


WORDS = ["model", "unit", "Fireteam", "Pile of Stuff", "Enabled", "Experience", "Dog Food", DOG, "\ud800"]
JUNK = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text(max_size=5) | st.sampled_from(WORDS),
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(st.sampled_from(["$text", "name"]), inner),
    max_leaves=3,
)


@settings(max_examples=examples(150))
@given(st.lists(st.tuples(st.integers(0, 2000), JUNK | st.just(SKIRMISH["roster"]["forces"])), max_size=6))
def test_a_mangled_tree_is_a_warband_or_a_clear_error(changes):
    document = deepcopy(VETERANS)
    for position, junk in changes:
        places = list(places_in(document))
        holder, key = places[position % len(places)]
        holder[key] = deepcopy(junk)
    with suppress(UnreadableError):
        if draft := read_json(document):
            DraftResolver(draft, catalogue_named(CURRENT, "House of Wisdom")).roster()


@settings(max_examples=examples(150))
@given(
    st.lists(st.tuples(st.integers(0, 10_000), st.integers(0, 255)), min_size=1, max_size=4), st.booleans()
)
def test_mangled_bytes_are_a_draft_or_a_clear_error(changes, is_zipped):
    xml = as_xml(SKIRMISH).encode()
    data = bytearray(zipped({zipfile.ZipInfo("a.ros"): xml}) if is_zipped else xml)
    for position, byte in changes:
        data[-1 - position % (130 if is_zipped else len(data))] = byte
    with suppress(UnreadableError):
        read_xml(
            (open_archive(bytes(data), REGISTRY) if is_zipped else data).decode(errors="surrogateescape")
        )


def test_another_game_is_refused_though_it_shares_the_id():
    document = tree(model("Captain"), gameSystemName="Another Game", gameSystemId="sys-4f3d-c5c9-7df1-ad01")
    with pytest.raises(UnreadableError, match="for 'Another Game'"):
        read_json(document)
