"""Lines above the first model that read like a model or a heading, and are the warband's name or its list."""

import re

from armoury.names import fold
from importers.formats.text.small_talk import SIGN_OFF, is_form_field, is_small_talk, looks_bought
from importers.parsing.labels import OF_WARBAND, SECTIONS
from importers.parsing.model_line import has_some_kit, is_all_kit, read_model
from importers.parsing.name_index import NameIndex
from importers.parsing.phrases import without_brackets, without_count, without_price
from warbands.document import MAX_MODELS

_SIZE = re.compile(r"\b(?:[5-9]|\d\d)[05]0\b")
_PART_JOINT = re.compile(r"\s+[-–—|·/]\s+|\s*[:,\[(]\s*")


def _without_size(line: str) -> str:
    """A figure too high for a count or for one model's price is the size of the game."""
    figures = [int(figure) for figure in re.findall(r"\d{1,7}", line)]
    return without_price(without_brackets(line)[0])[0] if figures and max(figures) > MAX_MODELS else line


def has_kit_below(ahead: list[str], known: NameIndex) -> bool:
    if not ahead or SIGN_OFF.fullmatch(ahead[0]):
        return False
    return is_all_kit(ahead[0], known) and not known.may_be_entry(ahead[0])


def reads_as_a_purchase(line: str, known: NameIndex) -> bool:
    """It has a word of the game in it, and lacks the capitals of a title."""
    has_small_letters = any(word.islower() and len(word) > 3 for word in line.split())
    return has_small_letters and not is_small_talk(line, known, is_set_apart=True)


def is_list_heading(line: str, ahead: list[str], known: NameIndex) -> bool:
    """A list may have the name of one of its entries. As a model, it would have a count or kit."""
    return fold(_without_size(line)) in known.lists and not has_kit_below(ahead, known)


def stands_above_its_list(line: str, ahead: list[str], known: NameIndex) -> bool:
    """No model comes before the line that names the list, unless it is plainly one."""
    parts = _PART_JOINT.split(line[:400])
    is_other = fold(parts[0]) in OF_WARBAND or is_form_field(line) or any(map(known.is_list, parts))
    if is_other or looks_bought(line):
        return False
    has_both = known.mentions_entry(line) and known.mentions_item(line)
    if not (has_both or read_model(line, known, known.may_be_entry) or has_some_kit(line, known)):
        return False
    if (model := read_model(line, known, known.is_entry)) and ("kit" in model or fold(line) in known.entries):
        return False
    for later in ahead:
        first, *others = _PART_JOINT.split(later[:400])
        name = others[0] if others and OF_WARBAND.get(fold(first)) in ("faction", "variant") else first
        if fold(without_price(name)[0]) in known.lists and not any(map(known.is_item, others)):
            return True
        if read_model(later, known, known.is_entry):
            break
    return False


def may_be_title(line: str, ahead: list[str], known: NameIndex) -> bool:
    """It is worded as a title is, with "The", a number in words or the size of the game, and has no kit."""
    text = _without_size(line)
    if not ahead or known.is_list(text) or has_kit_below(ahead, known):
        return False
    if text.lower().startswith("the "):
        return SECTIONS.get(fold(text)) == "dead" or (known.is_entry(text) and not text.endswith((")", "]")))
    if text != line and not known.is_entry(text) and not re.search(r"[\d:,(]", text):
        is_like_an_entry = known.mentions_entry(text) or known.may_be_entry(without_count(text)[0])
        return is_like_an_entry and _SIZE.search(line) is not None
    name, count = without_count(text)
    is_in_words = count is not None and not re.search(r"[\d:,(]", text) and name[:1].isupper()
    return is_in_words and known.may_be_entry(name) and not known.is_entry(name)
