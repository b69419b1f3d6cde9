"""Bytes become the text that was saved, however short it is."""

import random

import pytest

from rosters.formats.decode import UnreadableError, decode_text

NAMES = ["René", "Yüzbaşı", "Éire", "Иван Грозный", "“Iron” O’Neill", "3 × Hans", "Zoë €5", "ÉÈÀ", "💀"]
SHAPES = ["Yeoman: {}", "{} (Lieutenant): Pistol\r\n2x Yeoman", "Name,Model\n{},Yeoman", '{{"name": "{}"}}']
TEXTS = [shape.format(name) for name in NAMES for shape in SHAPES]
UNICODE = ["utf-8", "utf-16-le", "utf-16-be", "utf-32-le", "utf-32-be"]


@pytest.mark.parametrize("mark", ["", "\ufeff"], ids=["bare", "marked"])
@pytest.mark.parametrize("encoding", UNICODE)
def test_a_short_accented_list_reads_right_in_unicode(encoding, mark):
    assert [decode_text((mark + text).encode(encoding)) for text in TEXTS] == TEXTS


def test_a_short_accented_list_reads_right_in_windows_1252():
    texts = [text for text in TEXTS if b"?" not in text.encode("cp1252", errors="replace")]
    assert len(texts) == 24
    assert [decode_text(text.encode("cp1252")) for text in texts] == texts


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252"])
def test_one_accent_at_the_end_of_a_long_file_counts(encoding):
    text = "Yeoman: Bayonet\n" * 20_000 + "René (Yeoman)"
    assert decode_text(text.encode(encoding)) == text


@pytest.mark.parametrize("start", ["OTTO", "MZ", "BM", "ID3", "RIFF", "\x1b[1m", "# coding: koi8-r\n"])
def test_a_list_is_text_whatever_it_starts_with(start):
    assert decode_text(f"{start} (Yeoman)".encode()) == f"{start} (Yeoman)"


def test_the_end_mark_of_dos_is_dropped():
    assert decode_text(b"Yeoman\x1a") == "Yeoman"


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"])
def test_a_file_cut_off_within_a_letter_is_refused(encoding):
    with pytest.raises(UnreadableError, match="cut off"):
        decode_text("Éire Rangers\nYeoman: René".encode(encoding)[:-1])


@pytest.mark.parametrize(
    "data", [random.Random(1).randbytes(2000), b"GIF89a\x01\x00\x01\x00\x80\x00"], ids=["noise", "picture"]
)
def test_a_binary_file_is_refused(data):
    with pytest.raises(UnreadableError, match="not a text file"):
        decode_text(data)
