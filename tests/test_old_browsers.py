"""Pages work in Safari 15.4 and Chrome 100. The versions here are from MDN's browser-compat-data."""

import re

import pytest

from tests.helpers import ROOT

TOO_NEW = {
    "static/css/*.css": [
        r"light-dark\(|color-mix\(|oklch\(|oklab\(|\(from ",
        r":has\(|:user-(in)?valid|:popover-open|:modal|:nth-child\([^)]* of ",
        r"@container|@scope|@property|@starting-style|subgrid|text-wrap|field-sizing",
        r"\d([dsl]v[hw]|r?lh|cq[whib])\b",
        r"@media[^{]*[<>]",
        r"&",
        r"[{;]\s*(translate|scale|rotate):",
        r"(?<!-webkit-)mask:(?<!no-repeat; mask:)",
        r"text-decoration: \w+ \w",
    ],
    "static/js/*.js": [
        r"\.requestSubmit\(|new FormData\([^)]*,|AbortSignal\.|URL\.(canParse|parse)",
        r"\.(toSorted|toReversed|toSpliced|groupBy|fromAsync|withResolvers|union|intersection)\(",
        r"\.(checkVisibility|showPopover|showPicker|startViewTransition)\(|requestIdleCallback",
        r"\(\?<[=!]|:has\(",
        # These need HTTPS, which a club's network lacks.
        r"crypto\.(randomUUID|subtle)|navigator\.(clipboard|wakeLock|locks|share)[.(]",
    ],
    "templates/**/*.html": [r"<search\b|<\w[^<>]* popover|<details[^>]* name=|\bcommandfor="],
}
COMMENT = r"(?s:/\*.*?\*/)|(?m:^\s*//.*)"
POLISH = r"@supports [^{]*\{([^{}]*\{[^{}]*\})*\s*\}"


def too_new(files, text):
    needed = " ".join(re.sub(f"{COMMENT}|{POLISH}", "", text).split())
    return [found[0] for pattern in TOO_NEW[files] for found in re.finditer(pattern, needed)]


@pytest.mark.parametrize("files", TOO_NEW)
def test_nothing_but_polish_needs_a_newer_browser(files):
    found = {path: too_new(files, path.read_text(encoding="utf-8")) for path in ROOT.glob(files)}
    assert found
    assert {path: features for path, features in found.items() if features} == {}


def test_a_newer_feature_is_noticed_unless_it_is_inside_supports():
    css = "@supports selector(:has(*)) { a:has(b) { top: 0; } } a { color: light-dark(red, blue); }"
    assert too_new("static/css/*.css", css) == ["light-dark("]
    assert too_new("static/js/*.js", "new FormData(form, button)") == ["new FormData(form,"]


def test_the_switch_and_the_system_setting_give_the_same_dark_colours():
    css = (ROOT / "static/css/base.css").read_text(encoding="utf-8")
    switched, inherited = re.findall(r"color-scheme: dark;([^}]*)", css)
    assert switched.split() == inherited.split()
