"""A line with no label: a model, more kit for the one above, or neither."""

import re

from armoury.names import fold
from importers.draft import Fields
from importers.formats.text import small_talk
from importers.formats.text.state import ReaderState
from importers.formats.text.titles import reads_as_a_purchase
from importers.formats.text.warband_lines import (
    FEW_WORDS,
    OF_BUDGET,
    is_no_title,
    read_figures,
    take_as_title,
)
from importers.parsing.lookup import is_among, look_up
from importers.parsing.model_line import (
    has_some_kit,
    is_all_kit,
    is_quoted,
    read_exported_name,
    read_model,
    read_run_on,
)
from importers.parsing.phrases import amounts_of, item_names, read_kit
from importers.parsing.split_kit import add_shares, read_group

# No warband is this cheap, so a lower figure on its own is what is left of a count.
_LEAST_TOTAL = 25
_LETTER = re.compile(r"[^\W\d]")


def read_model_or_kit(state: ReaderState, line: str, depth: int, *, in_kit: bool = False) -> None:
    known, current = state.known, state.current
    is_beneath = current is not None and depth > state.depth
    if not state.models and take_as_title(state, line, only_if_it_names_a_list=True):
        return
    if state.models and (OF_BUDGET.match(line) or (amounts_of(line) is not None and not is_beneath)):
        if line.isdecimal() and int(line) < _LEAST_TOTAL and not state.ahead:
            state.unclear.leave_unread(line)
        else:
            read_figures(state, "total", line)
        return
    if current is not None and add_shares(line, known, current):
        return
    exported = read_exported_name(line, known) if state.is_exported else None
    model = exported or read_group(line, known) or read_model(line, known, known.is_entry)
    if (
        current is not None
        and (model is None or (known.is_item(line) and (is_beneath or not _may_be_hired(state, model))))
        and is_all_kit(line, known)
    ):
        read_kit(line, known, current)
        state.in_kit = True
        current["line"] = f"{current.get('line', '')}, {line}"[:200]
    elif model := model or (None if is_beneath else _unknown_model(state, line)):
        _add(state, model, depth, is_beneath)
    elif current is not None and (is_beneath or _goes_on_with_kit(state, line, in_kit=in_kit)):
        read_kit(line, known, current)
        state.in_kit = True
    elif _names_a_purchase(state, line):
        # Whole, so that it matches nothing and the list is not called legal without it.
        if current is None or not known.mentions_item(line):
            _add(state, {"entry": [line]}, depth, is_beneath=False)
        else:
            current.setdefault("kit", []).append({"names": [line]})
    elif OF_BUDGET.search(line[:200]) and state.models:
        read_figures(state, "total", line)
    elif not state.models and state.draft["faction"] and reads_as_a_purchase(line, known):
        state.unclear.leave_unread(line)
    elif state.models or small_talk.looks_bought(line) or not take_as_title(state, line):
        words = small_talk.without_other_names(line, known)
        is_preamble = not state.models and not known.mentions_entry(words)
        state.note_or_leave_unread(line, is_labelled=is_preamble)


def _may_be_hired(state: ReaderState, model: Fields) -> bool:
    """An item of the list that the player named may be an entry in another."""
    named = look_up([*(state.draft.get("variant") or ()), *state.draft["faction"]], state.known.lists)
    return state.is_exported or named is None or is_among(model["entry"][0], state.known.hired[named])


def _goes_on_with_kit(state: ReaderState, line: str, *, in_kit: bool) -> bool:
    is_remark = line.endswith(("?", "!")) or state.known.mentions_entry(line)
    return not is_remark and (has_some_kit(line, state.known) or bool(in_kit and FEW_WORDS.fullmatch(line)))


def _names_a_purchase(state: ReaderState, line: str) -> bool:
    """A title may have an entry's name or an item's in it, but hardly both."""
    words = small_talk.without_other_names(line, state.known)
    signs = state.known.mentions_entry(words), state.known.mentions_item(words)
    return not line.endswith("?") and (any(signs) if state.models else all(signs))


def _unknown_model(state: ReaderState, line: str) -> Fields | None:
    """A line with no entry that we know is still a model if it looks like one."""
    known = state.known
    if amounts_of(line) is not None or OF_BUDGET.match(line):
        return None
    run_on = read_run_on(line, known)
    if run_on and (state.models or "kit" in run_on or "name" in state.draft):
        if "name" in run_on:
            state.unclear.remark(f"'{run_on['name']}' was read as the name of a model")
        return run_on
    model = read_model(line, known, known.may_be_entry)
    # Above the first model, a lone word is more likely the warband's name.
    if model and (state.models or model.keys() - {"entry"} or is_no_title(state, model["entry"][0])):
        return model
    model = read_model(line, known, lambda text: bool(_LETTER.search(text)) and not known.is_item(text))
    if model is None:
        return None
    has_kit = any(map(known.may_be_item, item_names(model)))
    is_listed = bool(state.models) and ("count" in model or "cost" in model or state.is_exported)
    is_counted = re.match(r"(?i)\d+ ?[x×]", line)
    is_elite = state.is_exported and state.section == "elites"
    return model if has_kit or is_listed or is_counted or is_elite else None


def _add(state: ReaderState, model: Fields, depth: int, is_beneath: bool) -> None:
    group = state.current if is_beneath else None
    # A line that only heads a group of the same models is not one itself.
    if group and not group.get("kit") and is_among(group["entry"][0], {fold(model["entry"][0])}):
        state.models.pop()
        model = {"name": group.get("name", "")} | model
    # The name of an upgrade that comes in kinds is a purchase, and leaves open which.
    if state.known.ends_in_family(model["entry"][0]):
        model["kit"] = [{"names": model["entry"]}, *model.get("kit", ())]
    if state.section == "settings":
        state.section = "active"
    if state.section in ("benched", "dead"):
        model["status"] = state.section
    model["is_elite"] = model.get("is_elite") or (state.is_exported and state.section == "elites")
    model["line"] = state.text
    if not state.is_exported:
        model["typed_line"] = state.text
        model["has_bare_name"] = bool(model.get("name")) and not is_quoted(model["name"], state.text)
    state.add_model(model)
    state.depth = depth
