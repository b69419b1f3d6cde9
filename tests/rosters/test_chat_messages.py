import re

import pytest

from rosters.formats.chat_export import MAX_MESSAGE, chat_messages
from rosters.formats.roster_export import roster_fields
from tests.helpers import model, roster, sheet_of
from tests.importers.texts import read


def checked_messages(fields):
    """They fit, and import as the same warband, whether copied from Firestep or as Discord trims them."""
    sheet = sheet_of(fields)
    messages = chat_messages(sheet)
    assert all(0 < len(message.encode("utf-16-le")) <= 2 * MAX_MESSAGE for message in messages)
    for text in ("".join(messages), "\n".join(message.strip() for message in messages)):
        assert read(text)[0] == roster_fields(sheet)
    return messages


def test_a_usual_warband_is_one_message():
    assert len(checked_messages(roster(model("Lieutenant", "Pistol"), model("Yeoman", count=8)))) == 1


def test_a_long_warband_is_split_between_models():
    models = [model("Yeoman", "Shotgun", name=f"{'💀' * 30} {n}", notes="Brave") for n in range(40)]
    messages = checked_messages(roster(model("Lieutenant"), *models, budget={"ducats": 2000}))
    assert len(messages) > 2
    assert all(message.startswith(("- **", "**")) for message in messages)
    assert all(message.count("**") % 2 == 0 for message in messages)


@pytest.mark.parametrize("word", ["*", "@", "💀", "a ", "\\", "↳"])
def test_a_note_that_is_longer_than_a_message_is_continued(word):
    notes = (word * 2000)[:2000].strip()
    messages = checked_messages(roster(model("Lieutenant", notes=notes), notes=notes))
    assert any(message.startswith("↳") for message in messages)


def test_no_name_can_notify_anyone_or_break_out():
    name = "@everyone <@123> ``` ||x|| :skull: [a](b)"
    [text] = checked_messages(roster(model("Lieutenant", name=name, notes=name), name=name, player_name=name))
    assert not re.search(r"@[\w&!]|``|\|\||(?<!\\)(?::skull:|\[)", text)
