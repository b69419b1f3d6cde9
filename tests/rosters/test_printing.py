import io
import multiprocessing

import pytest
from pypdf import PdfReader

from rosters.printing import renderer, worker
from rosters.printing.page import LAYOUTS, PAPERS, PrintOptions, print_job
from tests.helpers import ROOT, model, roster, sheet_of
from tests.importers.specimens import NAMES, SPECIMENS
from warbands.links import Link

LINK = Link("https://firestep.example/s/" + "0" * 40)
PIXELS_PER_MM = 96 / 25.4


def pages_of(pdf):
    return [" ".join(page.extract_text().split()) for page in PdfReader(io.BytesIO(pdf)).pages]


def printed(fields, **options):
    return pages_of(
        renderer.render_pdf(print_job(sheet_of(fields), PrintOptions(**options), LINK), ROOT / "static")
    )


def laid_out(fields, **options):
    return renderer.lay_out(print_job(sheet_of(fields), PrintOptions(**options), LINK), ROOT / "static").pages


def boxes(page, css_class):
    found = page._page_box.descendants()
    return [
        box for box in found if box.element is not None and css_class in box.element.get("class", "").split()
    ]


def test_the_sheet_needs_no_book_and_explains_nothing_unused(pango):
    text = " ".join(
        printed(roster(model("Lieutenant", "Sniper Rifle", "Reinforced Armour", "Gas Mask"), name="Lantern"))
    )
    for expected in (
        "Lantern",
        "150 of 700 ducats",
        "Sniper Rifle",
        '48"',
        "+1 DICE, CRITICAL, RISKY",
        "Hold Your Fire!",
    ):
        assert expected in text
    glossary = text[text.index("Add that many dice") :]
    assert all(keyword in glossary for keyword in ("TOUGH", "RISKY", "IGNORE ARMOUR", "GAS"))
    assert not any(keyword in text for keyword in ("INFILTRATOR", "BLAST", "FIRETEAM"))


@pytest.mark.parametrize(("paper", "size"), [("a4", (595, 842)), ("letter", (612, 792))])
def test_paper_sizes(pango, tab, paper, size):
    for page in PdfReader(io.BytesIO(tab.client.get(f"{tab.share_url}.pdf?paper={paper}").content)).pages:
        assert (round(page.mediabox.width), round(page.mediabox.height)) == size


@pytest.mark.parametrize("layout", LAYOUTS)
def test_polish_turkish_and_cyrillic_names_print_in_our_own_fonts(pango, layout):
    fields = roster(*(model("Yeoman", name=name) for name in NAMES[:3]), name=NAMES[2])
    pdf = renderer.render_pdf(print_job(sheet_of(fields), PrintOptions(layout)), ROOT / "static")
    assert all(name in " ".join(pages_of(pdf)) for name in NAMES[:3])
    fonts = {
        font["/BaseFont"]
        for font in PdfReader(io.BytesIO(pdf)).pages[0]["/Resources"]["/Font"].values()
        for font in [font.get_object()]
    }
    assert all(any(ours in font for ours in ("Alegreya", "Oswald", "Grenze")) for font in fonts), fonts


@pytest.mark.parametrize("layout", LAYOUTS)
@pytest.mark.parametrize("specimen", SPECIMENS)
@pytest.mark.ci_only
def test_nothing_is_clipped_and_no_block_splits(pango, specimen, layout):
    pages = laid_out(SPECIMENS[specimen], layout=layout, paper="letter")
    seen = set()
    for page in pages:
        for box in page._page_box.descendants():
            if hasattr(box, "text"):
                assert box.position_x + box.width <= page.width - 10 * PIXELS_PER_MM, box.text
                assert box.position_y + box.height <= page.height, box.text
        whole = {box.element for css_class in ("block", "card") for box in boxes(page, css_class)}
        assert not whole & seen
        seen |= whole
    assert len(seen) == (0 if layout == "compact" else len(SPECIMENS[specimen]["models"]))


@pytest.mark.parametrize("paper", PAPERS)
def test_the_compact_sheet_fits_ten_of_the_wordiest_models_on_a_page(pango, paper):
    assert len(printed(SPECIMENS["wordy"], layout="compact", paper=paper, glossary=False)) == 1


def test_cards_come_four_to_a_page_at_one_size(pango):
    pages = laid_out(SPECIMENS["horde"], layout="cards", paper="letter", glossary=False)
    cards = [box for page in pages for box in boxes(page, "card") if type(box).__name__ == "TableCellBox"]
    sizes = {
        (round(box.border_width() / PIXELS_PER_MM), round(box.border_height() / PIXELS_PER_MM))
        for box in cards
    }
    assert (len(pages), sizes) == (6, {(86, 116)})


def test_models_and_glossary_can_be_left_out(pango, tab):
    text = " ".join(pages_of(tab.client.get(f"{tab.url}.pdf?model=3&glossary=no").content))
    assert ("Yeoman" in text, "Lieutenant" in text, "only some models" in text) == (True, False, True)
    assert "TOUGH Its first" not in " ".join(pages_of(tab.client.get(f"{tab.url}.pdf?glossary=no").content))


def test_a_sheet_reads_no_file_but_its_fonts(pango, tmp_path):
    (secret := tmp_path / "secret.txt").write_text("secret")
    pdf = renderer.render_pdf(
        renderer.Job(f'<link rel="attachment" href="{secret.as_uri()}">Hello'), ROOT / "static"
    )
    assert not PdfReader(io.BytesIO(pdf)).attachments


def test_the_pdf_follows_the_warband_and_survives_a_dead_worker(pango, tab):
    assert "Wojtek" not in pages_of(tab.client.get(f"{tab.url}.pdf?layout=compact").content)[0]
    for process in multiprocessing.active_children():
        process.kill()
    tab.do("rename 3", name="Wojtek")
    assert "Wojtek" in pages_of(tab.client.get(f"{tab.url}.pdf?layout=compact").content)[0]


def test_a_pdf_that_takes_too_long_offers_the_page(pango, tab, monkeypatch):
    tab.do("rename 3", name="Never printed before")
    monkeypatch.setattr(worker, "TIME_LIMIT_SECONDS", 0)
    response = tab.client.get(f"{tab.url}.pdf")
    assert (response.status_code, f'href="{tab.url}.html"' in response.text) == (503, True)


def test_a_bad_print_option_is_explained(tab):
    response = tab.client.get(f"{tab.url}.pdf?paper=papyrus")
    assert (response.status_code, "papyrus" in response.text) == (400, True)
    assert tab.client.get(f"{tab.url}/print?paper=papyrus&model=99").status_code == 200


@pytest.mark.parametrize("ruleset", ["trench-crusade-1.0.2", "trench-crusade-1.6.3"])
@pytest.mark.parametrize(("layout", "paper"), [("sheet", "letter"), ("cards", "a4")])
@pytest.mark.ci_only
def test_the_reference_is_one_more_page(pango, ruleset, layout, paper):
    fields = roster(model("Lieutenant"), ruleset=ruleset)
    without, pages = (printed(fields, layout=layout, paper=paper, reference=flag) for flag in (False, True))
    assert (len(pages) - len(without), "Bloodbath" in pages[-1]) == (1, True)
