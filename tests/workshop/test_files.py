"""Packs as files: the forms that they come in, and every way that they can be wrong."""

import copy
import io
import tomllib
import zipfile

import pytest
import tomli_w
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from armoury.installed import current_registry
from armoury.packs.limits import MOST_BYTES
from armoury.packs.source import PackError
from importers.loading import read_warband
from rosters.formats.roster_export import roster_fields
from rosters.formats.text_export import roster_markdown, roster_text
from rosters.packs.adding import add_for_everyone
from tests.campaigns.players import words
from tests.helpers import REGISTRY, ROOT, examples
from warbands import edits
from warbands.builder import picker
from warbands.builder.recruiting import recruit_rows
from warbands.rules import evaluate
from warbands.starting import new_warband, starter_warband

WYRDWARS = "wyrdwars-2.2.1"
PACK = f"""[pack]
key = "rats"
name = "Rats é"
summary = "Ours."
extends = "{WYRDWARS}"
books = {{ Ours = "Our notes" }}

[[items]]
name = "Trap"
category = "special"
text = "Snaps."
effects = [{{ add = {{ i = 1 }} }}]

[[lists]]
faction = "Ratcatchers"
summary = "They catch rats."
armoury = [{{ item = "Trap", cost = {{ gold = 5 }}, limit = 2 }}, {{ item = "Sword", cost = {{ gold = 1 }} }}]
rules = [{{ name = "Few", text = "Few.", constraints = [{{ count = "Hero", max = 2 }}] }}]

[[lists.entries]]
name = "Foreman"
cost = {{ gold = 60 }}
min = 1
keywords = ["Hero"]
abilities = [{{ name = "Nose", text = "Smells." }}]
profile = {{ m = "4", ws = "4", bs = "4", s = "3", t = "3", w = "1", i = "4", a = "1", ld = "8" }}

[[lists.entries]]
name = "Deputy"
based_on = "Foreman"
"""


def zipped(files):
    output = io.BytesIO()
    with zipfile.ZipFile(output, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, text in files.items():
            archive.writestr(name, text)
    return output.getvalue()


@pytest.mark.parametrize(
    "content",
    [
        PACK.encode(),
        PACK.encode("utf-8-sig"),
        PACK.encode("utf-16"),
        PACK.replace("\n", "\r\n").encode("cp1252"),
        zipped({"rats/pack.toml": PACK, "__MACOSX/rats/._pack.toml": "\0", "rats/notes.txt": "x"}),
    ],
    ids=["plain", "mark", "utf-16", "windows", "zip"],
)
def test_a_pack_reads_the_same_however_it_is_saved(maker_of, content):
    maker = maker_of(content=content)
    assert "Rats é Version 1" in words(maker.client.get(maker.url)).replace("éV", "é V")


def test_a_whole_ruleset_can_be_a_players_own(maker_of, tab_of):
    folder = ROOT / "fixtures" / WYRDWARS
    maker = maker_of(
        content=zipped({str(path.relative_to(folder)): path.read_bytes() for path in folder.rglob("*.toml")})
    )
    tab = tab_of(maker.client, maker.build(ruleset=maker.key, layer="", begin="starter", list=""))
    assert (tab.sheet.legal, tab.sheet.catalogue.edition.is_private) == (True, True)
    assert maker.client.get(f"{maker.url}/download")["Content-Type"] == "application/zip"


@pytest.mark.parametrize(
    ("content", "error"),
    [
        (PACK.replace("limit = 2", "limt = 2"), "pack.toml: armoury[Trap].limt: unknown key"),
        (PACK.replace('"Hero"]', '"Heroo"]'), "there is no keyword 'Heroo'; did you mean 'Hero'"),
        (PACK.replace(WYRDWARS, "chess"), "pack.extends: there is no ruleset named 'chess'"),
        (PACK.replace("min = 1", "min = 300"), "requires over 250 models"),
        (PACK.replace("Snaps.", "x" * 5000), "items[1].text: is over the limit of 4000 characters"),
        (PACK + "x = " + "[" * 5000, "pack.toml: is nested too deeply"),
        (PACK + "#" * MOST_BYTES, "2 MB at most"),
        (zipped({"pack.toml": "#" * (MOST_BYTES + 1)}), "2 MB at most"),
        (zipped({"a.toml": ""}), "a pack has one pack.toml"),
        (zipped({"pack.toml": PACK, "../a.toml": ""}), "not a plain path"),
        (zipped({"pack.toml": PACK})[:-30], "damaged"),
        ('{"name": "x"}', "not an Army Forge army book"),
        ("just words", "not valid TOML"),
    ],
    ids=lambda value: str(value)[-24:],
)
def test_a_bad_pack_names_its_file_key_and_cause(maker_of, content, error):
    response = maker_of(content=content if isinstance(content, bytes) else content.encode()).response
    assert (response.status_code, error in words(response)) == (422, True)


def places(node):
    for step, child in node.items() if isinstance(node, dict) else enumerate(node):
        yield node, step
        if isinstance(child, dict | list):
            yield from places(child)


ODD = [None, 0, -1, 1.5, True, "", "Hero", "?", [], [1], ["x"], [[]], [{}], {}, {"a": {}}]
KEYS = [
    "remove",
    "unset",
    "based_on",
    "hired_by",
    "variant",
    "amended",
    "file",
    "page",
    "book",
    "key",
    "lists",
]


def test_any_damage_gives_a_working_pack_or_a_clear_error(db):
    @settings(max_examples=examples(250), suppress_health_check=list(HealthCheck))
    @given(st.randoms(use_true_random=False))
    def check(rng):
        document = tomllib.loads(PACK)
        holder, step = rng.choice(list(places(document)))
        step = rng.choice(KEYS) if isinstance(holder, dict) and rng.random() < 0.4 else step
        holder[step] = copy.deepcopy(rng.choice(ODD))
        if holder[step] is None:
            del holder[step]
        try:
            pack = add_for_everyone({"pack.toml": tomli_w.dumps(document)}, current_registry())
        except PackError:
            return
        registry = current_registry()
        for key in registry.edition(WYRDWARS, [pack.key]).lists:
            catalogue = registry.catalogue(WYRDWARS, [f"{pack.key}@{pack.version}"], key)
            sheet = evaluate(catalogue, new_warband(catalogue, catalogue.budget))
            assert recruit_rows(sheet) or not catalogue.entries
            assert all(picker.rows_for(sheet, each, picker.all_offers(each)[:3]) for each in sheet.models)

    check()


@pytest.mark.parametrize("write", [roster_text, roster_markdown])
@pytest.mark.parametrize("ruleset", [WYRDWARS, "grimdark-future-3.5.0"])
def test_the_other_games_text_reads_back(ruleset, write):
    catalogue = REGISTRY.catalogue(ruleset, [], next(iter(REGISTRY.edition(ruleset).lists)))
    document = starter_warband(catalogue, catalogue.budget)
    sheet = evaluate(catalogue, document)
    edit = edits.join_unit if catalogue.edition.ruleset.units else edits.set_experience
    sheet = evaluate(catalogue, edit(sheet, sheet.models[0].id, 30).document)
    again = read_warband(write(sheet).encode(), REGISTRY)
    assert (roster_fields(evaluate(again.catalogue, again.document)), again.notes) == (
        roster_fields(sheet),
        [],
    )
