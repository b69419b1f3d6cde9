"""Text that is no list, or is past a limit."""

import contextlib

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from rosters.formats.decode import UnreadableError
from rosters.formats.text_export import roster_text
from tests.helpers import examples, model, roster, sheet_of
from tests.importers.texts import HEAD, read


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("Dear all,\nsee you on Thursday.", "no model was found"),
        ("https://example.org/warband/1", "fetches nothing"),
        ("300x Yeoman", "limit of 250"),
        ("Yeoman\n" * 251, "limit of 250"),
        ("x\n" * 5001, "limit of 5000"),
        ("Yeoman: " + "pistol, " * 1000, "limit of 5000 characters"),
        ("Yeoman\n" + ("pistol, " * 130 + "\n") * 4900, "limit of 25000 names"),
        ("Yeoman\n" + "200x pistol\n" * 4000, "over the limit of 40"),
        ("Yeoman: 41x pistol", "the limit is 40"),
        ("3x Space Marine: bolter", "names no faction or model"),
        ("%PDF-1.7", "this is a PDF"),
    ],
    ids=lambda value: value[:20],
)
def test_text_that_is_no_list_is_refused_with_its_cause(text, cause):
    with pytest.raises(UnreadableError, match=cause):
        read(text)


WORDS = [
    *(
        "Lieutenant",
        "Yeoman",
        "Azeb",
        "Praetor",
        "pistol",
        "Machine Gun",
        "Parry",
        "New Antioch",
        "Sin",
        "Wrath",
    ),
    *(
        "Elites",
        "Stash",
        "Dead",
        "Fireteams",
        "Patron",
        "Game",
        "Budget",
        "Skills",
        "Cost",
        "Rating",
        "1.6.3",
        "XP",
    ),
    *(
        "3x",
        "0",
        "-5",
        "999999999999",
        "²",
        "ducats",
        "glory",
        "with",
        "from",
        "found",
        "Fireteam",
        "•",
        "```",
        "\0",
    ),
    *'\n\n\n\n::,,()[]"- ·/|',
]


@settings(max_examples=examples(400))
@given(st.lists(st.sampled_from(WORDS), max_size=30).map(" ".join), st.booleans())
def test_any_text_gives_a_warband_or_a_clear_error(noise, has_our_heading):
    heading = (
        roster_text(sheet_of(roster(model("Lieutenant")))).partition("Elites")[0]
        if has_our_heading
        else "Lieutenant\n"
    )
    with contextlib.suppress(UnreadableError):
        assert roster_text(read(heading + noise)[1])


def test_notes_past_their_limit_are_refused():
    with pytest.raises(UnreadableError, match="limit of 50000 characters"):
        read(HEAD + f"Notes: {'word ' * 900}\n" * 12)
