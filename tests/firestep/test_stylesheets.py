import re

import cssbeautifier
import pytest

from tests.helpers import ROOT

FORMAT = (
    "css-beautify --replace --end-with-newline --indent-size 2 --space-around-combinator static/css/*.css"
)
OPTIONS = {"end_with_newline": True, "indent_size": 2, "space_around_combinator": True}

SOURCES = {path.name: path.read_text("utf-8") for path in sorted(ROOT.glob("static/css/*.css"))}
each_stylesheet = pytest.mark.parametrize("css", SOURCES.values(), ids=list(SOURCES))


@each_stylesheet
def test_it_is_formatted(css):
    assert css == cssbeautifier.beautify(css, OPTIONS), f"Run: {FORMAT}"


@each_stylesheet
def test_every_colour_has_a_name(css):
    assert re.findall(r"(?m)^ *[a-z][a-z-]*: .*(?:#[0-9a-f]{3}|rgb\().*;", css) == []


def test_every_token_that_is_used_is_defined():
    css = "".join(SOURCES.values())
    assert set(re.findall(r"var\((--[\w-]+)", css)) <= set(re.findall(r"(--[\w-]+):", css))
