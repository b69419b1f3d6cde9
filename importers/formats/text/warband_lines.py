"""Lines about the whole warband: its title, its list, its figures and its campaign."""

import re

from armoury.names import fold
from importers.formats.text import small_talk
from importers.formats.text.state import ReaderState
from importers.formats.text.titles import has_kit_below, is_list_heading, may_be_title, stands_above_its_list
from importers.parsing.labels import SECTIONS
from importers.parsing.lookup import is_among, look_up
from importers.parsing.model_line import read_model
from importers.parsing.phrases import amounts_of, read_kit, without_price

FEW_WORDS = re.compile(r"[\w'’/-]+(?: [\w'’/-]+){0,2}")
_TITLE_JOINT = re.compile(r"\s+[-–—|·/]\s+|\s*[:,·\[\]()]\s*")
OF_BUDGET = re.compile(r"(?i)(\d{1,7})\s*(?:/|of)\s*(\d{1,7})\s*(\w*)")
_YEARS = range(1900, 2100)


def take_as_name(state: ReaderState, line: str) -> bool:
    """A title that would otherwise be taken for a model or a heading."""
    draft, known = state.draft, state.known
    if "name" in draft or state.section != "active" or small_talk.GREETING.match(line):
        return False
    is_certain = not draft["faction"] and stands_above_its_list(line, state.ahead, known)
    is_part_of_an_entry = draft["faction"] and _is_part_of_an_entry(state, line)
    if not (is_certain or is_part_of_an_entry or may_be_title(line, state.ahead, known)):
        return False
    if draft["faction"] and fold(line) not in SECTIONS and not state.is_set_apart:
        # Below the list's name is also where the first model stands.
        state.unclear.leave_unread(line)
        if model := read_model(line, known, known.may_be_entry):
            state.unclear.offer_interpretation(line, "In the warband", [model])
        return True
    if not is_certain:
        state.unclear.remark(f"'{line[:100]}' was read as the name of the warband")
    return take_as_title(state, line)


def _is_part_of_an_entry(state: ReaderState, line: str) -> bool:
    """Alone on its line, it could be a model as well as a title."""
    known = state.known
    is_other = (
        known.is_entry(line) or known.is_list(line) or fold(line) in SECTIONS or is_no_title(state, line)
    )
    is_alone = FEW_WORDS.fullmatch(line) and not has_kit_below(state.ahead, known)
    return bool(is_alone and not is_other and is_among(line, known.entry_words))


def is_no_title(state: ReaderState, word: str) -> bool:
    is_headed = bool(state.draft["faction"]) and "name" in state.draft
    return is_headed or state.known.is_misspelt_entry(word) or state.known.is_short_entry(word)


def take_as_title(state: ReaderState, line: str, *, only_if_it_names_a_list: bool = False) -> bool:
    """A line above the models may hold the name, the list, the edition and the size of the game."""
    draft, known = state.draft, state.known
    parts = [without_price(part) for part in _TITLE_JOINT.split(line[:400]) if part.strip()]
    lists = [text for text, _ in parts if known.is_list(text)]
    if only_if_it_names_a_list and not _names_a_list(state, line, [text for text, _ in parts]):
        return False
    within, edition = known.list_within(line), known.edition_within(line)
    draft["faction"] = [*lists[::-1], *draft["faction"], *filter(None, [within])][:12]
    draft |= {"edition": edition} if edition else {}
    offered = known.choices.get(look_up(draft["faction"], known.lists) or "", ())
    chosen = [text for text, _ in parts if fold(text) in offered]
    draft["options"] += chosen
    if OF_BUDGET.search(line[:200]):
        read_figures(state, "total", line)
    else:
        for price in filter(None, (price or amounts_of(text) for text, price in parts)):
            _read_title_figure(state, price, has_square_brackets="[" in line)
    names = [
        text
        for text, _ in parts
        if text
        and text not in lists + chosen
        and amounts_of(text) is None
        and not known.edition_within(text)
        and not OF_BUDGET.match(text)
    ]
    if names and "name" not in draft:
        is_all_name = len(names) == len(parts) and not any(price and any(price) for _, price in parts)
        draft["name"] = line if is_all_name else " ".join(names)
        return True
    return bool(lists or edition or not names)


def _names_a_list(state: ReaderState, line: str, parts: list[str]) -> bool:
    """A list may share its name with an entry, and then the line may be a model."""
    known = state.known
    lists = list(filter(known.is_list, parts))
    if not lists or any(map(known.is_item, parts)):
        return False
    is_entry = any(map(known.is_entry, lists))
    if is_entry and state.draft["faction"] and not is_list_heading(line, state.ahead, known):
        return False
    return not is_entry or len(lists) > 1 or fold(lists[0]) in known.lists


def _read_title_figure(state: ReaderState, price: dict[str, int], *, has_square_brackets: bool) -> None:
    """A round figure is the size of the game, but in square brackets only the usual one is."""
    is_usual = max(price.values()) == max(state.known.editions[0].ruleset.budget.values(), default=0)
    is_round = all(amount % 50 == 0 or amount < 20 for amount in price.values())
    is_size = is_round and (is_usual or not has_square_brackets)
    is_year = not is_size and not has_square_brackets and price.get("", 0) in _YEARS
    if not is_year and (any(price) or max(price.values()) >= 300):
        field = "budget" if is_size else "total"
        state.draft[field] = (state.draft.get(field) or {}) | price


def read_list_below(state: ReaderState, line: str) -> None:
    """Below a model, the name of another list than this one heads a second warband."""
    stated = look_up(state.draft["faction"], state.known.lists)
    if stated is None:
        state.draft["faction"] = [line]
    elif stated != state.known.lists[fold(line)]:
        state.unclear.leave_unread(line)


def read_warband_field(state: ReaderState, field: str, label: str, value: str) -> None:
    draft = state.draft
    if label == "points" and not state.models and re.fullmatch(r"\d+[05]0", value):
        field = "budget"  # a round figure above the list is the size of the game
    if field in ("budget", "total", "unspent"):
        state.is_exported |= label == "rating"
        read_figures(state, field, f"{value} glory" if label.endswith("glory") and value.isdigit() else value)
    elif field == "name" and state.known.is_list(value) and not draft["faction"]:
        draft["faction"] = [value]
    elif field in ("name", "faction", "variant", "patron"):
        is_blank = fold(value) in ("", "none", "standard", "nopatron", "na")
        draft[field] = value if field == "name" else [] if is_blank else [value]
        if field == "faction" and not state.known.is_list(value):
            draft["faction"].append(state.known.list_within(value) or value)
    elif field == "edition" and (edition := state.known.edition_within(value)):
        draft["edition"] = edition
    elif field == "game" and value.isascii() and value.isdigit() and len(value) < 9:
        draft.setdefault("campaign", {})["game"] = int(value)
    elif field == "campaign":
        if not fold(value).startswith("disabled"):
            draft.setdefault("campaign", {})
        if fold(value) not in ("enabled", "disabled"):
            state.note_or_leave_unread(value)
    elif field == "arsenal":
        read_kit(value, state.known, state.arsenal)
    elif field == "discoveries":
        read_discoveries(state, value)
    elif field == "option":
        draft["options"].append(value)
    elif field == "notes":
        draft["notes"] += f"\n{value}"
        state.add_comment()
    elif field != "nothing":
        state.note_or_leave_unread(value)


def read_figures(state: ReaderState, field: str, text: str) -> None:
    draft = state.draft
    for spent, budget, unit in OF_BUDGET.findall(text[:200]):
        draft["total"] = (draft.get("total") or {}) | {unit: int(spent)}
        draft["budget"] = draft.get("budget", {}) | {unit: int(budget)}
    if OF_BUDGET.search(text[:200]):
        if state.models and small_talk.names_a_purchase(text, state.known):
            state.unclear.leave_unread(state.text)
    elif (amounts := amounts_of(text.strip("[]()"))) is not None:
        draft[field] = (draft.get(field) or {}) | amounts
    elif fold(text) != "unlimited":
        state.note_or_leave_unread(text)


def read_discoveries(state: ReaderState, text: str) -> None:
    if names := [name.strip() for name in re.split("[;,]", text) if fold(name) not in ("", "none")]:
        found = state.draft.setdefault("campaign", {}).setdefault("discoveries", [])
        found += [{"names": [name]} for name in names]
