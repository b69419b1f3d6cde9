"""PDFs as files to import: Firestep's own, other programs', and bad ones."""

import html
import io
import json
import re

import pytest
from pypdf import PdfWriter
from pypdf.generic import DictionaryObject, NameObject, StreamObject

from importers.formats import pdf, pdf_contents
from importers.loading import load
from rosters.formats.decode import UnreadableError
from rosters.formats.roster_export import roster_fields
from rosters.printing import queue, renderer
from rosters.printing.embedded import SOME_MODELS, UNPRINTED_PURCHASES
from rosters.printing.page import LAYOUTS, PrintOptions, print_job, print_page
from tests.helpers import REGISTRY, ROOT, model, roster, sheet_of
from tests.importers.test_printouts import FIRST_PAGE, PRIEST, WRETCHED

WARBAND = roster(
    model("Lieutenant", "Pistol", name='Żaneta "<b>" & Co', notes="Owes\nme tea"),
    model("Yeoman", "Trench Club", count=2),
    name="Lantern",
    notes="Our plan",
)
VETERANS = roster(
    model("Lieutenant", {"name": "Pistol", "paid": {"ducats": 6}}, xp=2, skills=["Dodge"]),
    campaign={
        "game": 2,
        "patron": "Temporal Lord",
        "ledger": [{"game": 1, "text": "Unprinted", "amounts": {"ducats": 40}, "points": 2}],
        "games": [
            {"number": 1, "outcome": "won", "points": 15, "journal": ["Unprinted"], "day": "1914-08-04"}
        ],
        "fallen": [model("Yeoman", "Shovel", name="Piotr", notes="Unprinted", game=1)],
    },
)


def embedded(fields, **options):
    page = print_page(sheet_of(fields), PrintOptions(**options))
    return json.loads(html.unescape(re.search(f'"{renderer.ROSTER_META}" content="(.*?)"', page)[1]))


def saved(writer):
    writer.write(output := io.BytesIO())
    return output.getvalue()


def named(**fields):
    values = {key: NameObject(value) if isinstance(value, str) else value for key, value in fields.items()}
    return DictionaryObject({NameObject(f"/{key}"): value for key, value in values.items()})


def document(*pages):
    """Each page is its text, or None for a picture."""
    writer = PdfWriter()
    for text in pages:
        page, stream = writer.add_blank_page(595, 842), StreamObject()
        font = named(Type="/Font", Subtype="/Type1", BaseFont="/Helvetica")
        page[NameObject("/Resources")] = named(Font=named(F=font))
        lines = "".join(f"({line}) Tj T* " for line in (text or "").splitlines())
        picture = "BI /W 1 /H 1 /BPC 8 /CS /G ID x EI Q"
        stream.set_data(
            (f"q {picture}" if text is None else f"BT /F 9 Tf 12 TL {lines} ET").encode("ascii", "ignore")
        )
        page.replace_contents(stream)
    return writer


@pytest.fixture
def in_this_process(monkeypatch):
    monkeypatch.setattr(pdf, "_in_own_process", pdf_contents.contents_of)


def test_our_own_pdf_imports_exactly_and_only_while_it_is_whole(pango, in_this_process):
    sheet = sheet_of(WARBAND)
    data = renderer.render_pdf(print_job(sheet, PrintOptions("cards", glossary=False)), ROOT / "static")
    assert load(data, REGISTRY) == roster_fields(sheet)
    joined = PdfWriter(clone_from=io.BytesIO(data))
    joined.add_blank_page()
    pasted = joined.pages[0].extract_text()
    for other, cause in (
        (saved(joined), "gained or lost pages"),
        (renderer.bind_pdfs([("A", data), ("B", data)]), "a tournament's sheets"),
        (pasted.encode(), "a Firestep sheet without its roster file"),
        (pasted.partition("Lantern")[0].encode(), "a Firestep sheet without its roster file"),
    ):
        with pytest.raises(UnreadableError, match=cause):
            load(other, REGISTRY)


@pytest.mark.parametrize("layout", LAYOUTS)
@pytest.mark.parametrize("glossary", [True, False])
def test_the_roster_file_has_just_the_notes_that_are_printed(layout, glossary):
    fields = WARBAND | {"unread": ["MHI w/ HMG"]}
    options = {"layout": layout, "glossary": glossary}
    file = embedded(fields, **options)
    shown = print_page(sheet_of(fields), PrintOptions(**options), medium="browser")
    for words in ("Lantern", "Our plan", "me tea", "MHI w/ HMG"):
        assert (words in json.dumps(file)) == (words in shown.partition("<body")[2]), words
    assert file["unread"] == ["MHI w/ HMG"]


def test_a_table_is_refused_as_our_sheet_only_under_our_totals():
    table = "Model\tKit and upgrades\tCost\nYeoman\tPistol\t36"
    assert load(table.encode(), REGISTRY).models
    with pytest.raises(UnreadableError, match="a Firestep sheet"):
        load(f"36 of 700 ducats · 1 model · Legal\n{table}".encode(), REGISTRY)


def test_a_partial_print_imports_as_partial():
    file = embedded(WARBAND, models=frozenset([sheet_of(WARBAND).models[0].id]))
    assert ([line["entry"] for line in file["models"]], file["unread"]) == (["Lieutenant"], [SOME_MODELS])
    assert not sheet_of(file).legal


def test_a_campaign_keeps_its_standing_and_leaves_out_its_records():
    file = embedded(VETERANS)
    assert not re.search("Unprinted|1914|Shovel|paid", json.dumps(file))
    before, after = (
        print_page(sheet_of(fields), PrintOptions(), medium="preview") for fields in (VETERANS, file)
    )
    assert before == after


def test_a_problem_that_rests_on_the_records_is_not_lost_with_them():
    games = [VETERANS["campaign"]["games"][0] | {"reinforced": True}]
    fields = VETERANS | {"campaign": VETERANS["campaign"] | {"games": games}}
    assert [problem.code for problem in sheet_of(fields).problems] == ["reinforced"]
    assert embedded(fields)["unread"] == [UNPRINTED_PURCHASES]


def test_a_print_out_is_read_from_its_file():
    draft = load(saved(document(FIRST_PAGE, PRIEST, WRETCHED)), REGISTRY)
    assert ([each.entry for each in draft.models], draft.unread) == ([["Heretic Priest"], ["Wretched"]], [])


def test_another_pdf_is_read_as_typed_text_and_its_pictures_are_unread(in_this_process):
    draft = load(saved(document("New Antioch\nLieutenant: Pistol", None)), REGISTRY)
    assert (len(draft.models), draft.unread) == (1, ["Page 2 of the PDF is a picture"])


def encrypted():
    writer = document("Yeoman")
    writer.encrypt("secret", algorithm="RC4-128")
    return saved(writer)


def from_the_first_version():
    writer = document("Yeoman")
    writer.add_metadata({"/Creator": "Firestep"})
    return saved(writer)


def packed(text):
    writer = document("Yeoman", text)
    stream = writer.pages[1]["/Contents"].flate_encode()
    writer.pages[1].replace_contents(stream)
    return saved(writer)


@pytest.mark.parametrize(
    ("make", "cause"),
    [
        (lambda: saved(document(None, None)), "is a scan"),
        (encrypted, "is encrypted"),
        (lambda: saved(document("Yeoman"))[:300], "damaged or cut off"),
        (
            lambda: re.sub(rb"(?s)(stream\nx.{4}).{8}", rb"\1--------", packed("Lieutenant")),
            "damaged or cut off",
        ),
        (lambda: saved(document(*["Yeoman"] * 51)), "51 pages, over the limit of 50"),
        (lambda: packed("x" * 11_000_000), "limit of 10 MB"),
        (from_the_first_version, "a Firestep sheet without its roster file"),
    ],
    ids=["scan", "encrypted", "cut off", "broken page", "pages", "unpacked", "0.1.0"],
)
def test_a_pdf_that_cannot_be_read_is_refused_by_name(in_this_process, make, cause):
    with pytest.raises(UnreadableError, match=cause):
        load(make(), REGISTRY)


def test_a_pdf_that_takes_too_long_is_stopped(monkeypatch):
    monkeypatch.setattr(pdf, "TIME_LIMIT_SECONDS", 0)
    with pytest.raises(UnreadableError, match="longer than the limit"):
        load(saved(document("Yeoman")), REGISTRY)


def test_reading_waits_in_the_print_queue(monkeypatch):
    monkeypatch.setattr(queue.pdf_lock, "wait_seconds", 0)
    with queue.pdf_lock(), pytest.raises(UnreadableError, match="try again") as refusal:
        load(b"%PDF", REGISTRY)
    assert refusal.value.status == 503
