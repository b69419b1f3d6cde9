"""What holds for every template, beyond the layout that djLint checks."""

import re

from django.template.loader import render_to_string

from tests.helpers import ROOT

TEMPLATES = ROOT / "templates"
SOURCES = {str(path.relative_to(TEMPLATES)): path.read_text("utf-8") for path in TEMPLATES.rglob("*.html")}


def templates_with(pattern):
    return [name for name, source in SOURCES.items() if re.search(pattern, source)]


def test_no_line_is_longer_than_160_characters():
    assert templates_with(r"(?m)^.{161}") == []


def test_no_template_spells_out_a_line_break_that_the_loader_would_lose():
    assert templates_with(r"<(textarea|pre)\b[^>]*>[^<]*\n") == []


def test_indentation_is_not_sent_but_users_text_keeps_its_lines():
    page = render_to_string("importers/upload.html", {"pasted": "Yeoman\n  Pistol"})
    assert ">Yeoman\n  Pistol</textarea>" in page
    assert page.count("\n") == 1


def test_no_link_spells_out_its_path():
    assert templates_with(r'(href|action|hx-get)="/') == []
