import io
import multiprocessing

import pytest
from pypdf import PdfReader

from rosters.printing import renderer, worker
from rosters.printing.card_sizes import CARD_SIZES
from rosters.printing.page import LAYOUTS, PAPERS, PrintOptions, print_job
from tests.helpers import CURRENT, ROOT, catalogue_id, every_catalogue, model, roster, sheet_of
from tests.importers.specimens import NAMES, SPECIMENS
from warbands.links import Link
from warbands.rules import evaluate
from warbands.starting import starter_warband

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
    found = page._page_box.descendants(placeholders=True)
    return [
        box for box in found if box.element is not None and css_class in box.element.get("class", "").split()
    ]


def gaps_above_the_foot(pages):
    """The millimetres between each card's text and its foot."""
    for page in pages:
        for text, foot in zip(boxes(page, "card-text"), boxes(page, "card-foot"), strict=True):
            yield (foot.position_y - text.position_y - text.height) / PIXELS_PER_MM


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
    firsts = [element for element in seen if element.find(".//*[@class='continued']") is None]
    assert len(firsts) == (0 if layout == "compact" else len(SPECIMENS[specimen]["models"]))
    if layout in CARD_SIZES:
        assert min(gaps_above_the_foot(pages), default=0) >= 0


@pytest.mark.parametrize("paper", PAPERS)
def test_the_compact_sheet_fits_ten_of_the_wordiest_models_on_a_page(pango, paper):
    first = printed(SPECIMENS["wordy"], layout="compact", paper=paper, glossary=False)[0]
    assert all(
        line["entry"] in first for line in SPECIMENS["wordy"]["models"][:3] + SPECIMENS["wordy"]["models"][4:]
    )


@pytest.mark.parametrize(("layout", "count", "size"), [("cards", 4, (86, 116)), ("poker", 9, (63, 88))])
def test_cards_fill_a_page_at_one_size(pango, layout, count, size):
    pages = laid_out(roster(model("Yeoman")), layout=layout, paper="letter", glossary=False, blanks=count)
    cards = [[box for box in boxes(page, "card") if type(box).__name__ == "TableCellBox"] for page in pages]
    sizes = {
        (round(box.border_width() / PIXELS_PER_MM, 1), round(box.border_height() / PIXELS_PER_MM, 1))
        for page in cards
        for box in page
    }
    assert ([len(page) for page in cards], sizes) == ([count, 1, 0], {size})


def test_a_short_row_of_cards_keeps_its_crop_marks_at_the_edge(pango):
    page = laid_out(roster(), layout="poker", glossary=False, blanks=4)[0]
    assert len({round(mark.position_x) for mark in boxes(page, "side-mark")}) == 2


def test_a_wordy_model_continues_on_more_cards_and_none_is_overfull(pango):
    fields = SPECIMENS["wordy"] | {"models": SPECIMENS["wordy"]["models"][1:2]}
    gaps = list(gaps_above_the_foot(laid_out(fields, layout="poker", glossary=False)))
    assert (len(gaps) > 1, min(gaps) >= 0) == (True, True)


@pytest.mark.parametrize(
    "name", ["papal-states-intervention-force", "defenders-of-the-iron-wall", "eire-rangers"]
)
@pytest.mark.ci_only
def test_a_wordy_starter_takes_two_pages(pango, name):
    catalogue = next(each for each in every_catalogue() if catalogue_id(each) == f"{CURRENT}/{name}")
    starter = starter_warband(catalogue, catalogue.budget_for(catalogue.edition.ruleset.budget))
    job = print_job(evaluate(catalogue, starter), PrintOptions(paper="letter"), LINK)
    assert len(renderer.lay_out(job, ROOT / "static").pages) == 2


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
