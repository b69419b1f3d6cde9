import io
import os
import subprocess
import sys

import pytest
from pypdf import PdfReader

from rosters.printing import renderer
from rosters.printing.page import LAYOUTS, PrintOptions, print_page
from tests.helpers import ROOT, model, roster, sheet_of

# Pango reads its list of fonts once, so a server without any needs a process of its own.
RENDER = """
import logging, pathlib, sys
from rosters.printing.renderer import Job, render_pdf
logging.basicConfig()
for page in map(pathlib.Path, sys.argv[1:]):
    page.with_suffix(".pdf").write_bytes(render_pdf(Job(page.read_text("utf-8")), pathlib.Path("static")))
"""


def text_of(pdf):
    return "".join(page.extract_text() for page in PdfReader(io.BytesIO(pdf)).pages)


def test_thai_and_hindi_print_and_a_letter_that_no_font_has_is_marked(pango, caplog):
    text = text_of(renderer.render_pdf(renderer.Job("<p>สมชาย <b>कमल</b> A\U0010fffdZ"), ROOT / "static"))
    assert all(name in text for name in ("สมชาย", "कमल", "A?Z"))
    assert ".notdef" not in caplog.text


@pytest.mark.ci_only
@pytest.mark.skipif(sys.platform != "linux", reason="Other systems find their fonts without this file.")
def test_every_name_is_legible_in_every_layout_on_a_server_without_fonts(pango, tmp_path):
    printed = {"สมชาย": "สมชาย", "कमल": "कमल", "صلاح": "ص", "王小明": "WangXiaoMing", "💀": ":skull:"}
    sheet = sheet_of(roster(*(model("Yeoman", name=name) for name in printed), name="军团"))
    pages = [tmp_path / f"{layout}.html" for layout in LAYOUTS]
    for page in pages:
        page.write_text(print_page(sheet, PrintOptions(page.stem, glossary=False)), encoding="utf-8")
    (tmp_path / "fonts.conf").write_text(f"<fontconfig><cachedir>{tmp_path}</cachedir></fontconfig>")
    environment = os.environ | {"FONTCONFIG_FILE": str(tmp_path / "fonts.conf")}
    command = [sys.executable, "-c", RENDER, *pages]
    done = subprocess.run(command, cwd=ROOT, env=environment, capture_output=True, text=True, check=True)
    assert ".notdef" not in done.stderr
    for page in pages:
        pdf = page.with_suffix(".pdf").read_bytes()
        assert [name for name in printed.values() if name not in text_of(pdf)] == []
        assert "王小明" in PdfReader(io.BytesIO(pdf)).attachments[renderer.ROSTER_FILE][0].decode()
