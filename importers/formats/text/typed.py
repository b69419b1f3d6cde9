"""Text that a player typed, or that New Recruit or Trench Companion put on the clipboard."""

import re

from armoury.names import fold
from importers.draft import Draft, Fields, make_draft
from importers.formats.source import Text, without_app_markup
from importers.formats.text import small_talk
from importers.formats.text.purchases import read_model_or_kit
from importers.formats.text.state import ReaderState
from importers.formats.text.titles import has_kit_below
from importers.formats.text.warband_lines import (
    read_discoveries,
    read_figures,
    read_list_below,
    read_warband_field,
    take_as_name,
)
from importers.parsing.labels import OF_MODEL, OF_WARBAND, SECTIONS
from importers.parsing.lookup import is_among
from importers.parsing.model_line import is_all_kit, read_model
from importers.parsing.phrases import (
    amounts_of,
    kit_names,
    read_kit,
    read_remark,
    without_brackets,
    without_price,
)
from importers.parsing.split_kit import one_line_per_kit
from rosters.formats.decode import UnreadableError
from warbands.document import MAX_MODELS

_ROLE = re.compile(r"(\w+) [-–—] (.*)")
_LABELLED = re.compile(r"([^\W\d][\w &/']{0,30}?)\s*[:=]\s*(.*)")
_SET_APART = re.compile(r"\s*(?:#|==|--|__|\*\*|\+\+|[—–])")
_HEADING_MARK = re.compile(r"#|==|-- [A-Z]")
_LONE_COUNT = re.compile(r"(?i)\d+ ?[x×]")
_DECORATION = re.compile(r"\*\*|__|`|\+\+|\\(?=\W)")
_LEAD = re.compile(r"""^(?:[^\w"“„«'‘(\[]|_)*(?:\d{1,3}[.)]\s+|o\s+(?=[A-Z]))?""")
_TRAIL = " \t#*=_~,-+"
_STRUCK = re.compile(r"~~(?=\w)[^~]+(?<=\S)~~")
_LINK = re.compile(r"(?i)https?://\S+")
_CUT_OFF = re.compile(r"(?i)(?:\w ?[,:+&]|\s(?:with|and|w/)|[(\[][^()\[\]]*|^\W*\d+ ?[x×])$")


def read_typed_text(text: Text) -> Draft:
    return TextReader(text.names).read(without_app_markup(text.lines))


class TextReader(ReaderState):
    """It goes through the lines, keeps track of headings and labels, and hands each line on."""

    def read(self, lines: list[str]) -> Draft:
        bare_lines = [found for raw in lines if re.search(r"\w", (found := _bare_line(self, raw))[0])]
        is_signed = False
        for index, (line, depth, raw) in enumerate(bare_lines):
            self.text, self.ahead = line, [each[0] for each in bare_lines[index + 1 : index + 4]]
            self.is_set_apart = is_signed or bool(_SET_APART.match(raw))
            self.is_indented = depth > self.depth
            is_signed = bool(small_talk.SIGN_OFF.fullmatch(line.partition(",")[0]))
            is_cut = not self.ahead and _is_cut_off(self, raw, lines)
            if is_cut:
                self.unclear.leave_unread(_LEAD.sub("", raw, count=1))
            if self.models and _HEADING_MARK.match(raw) and self._is_own_heading(line):
                self.note_or_leave_unread(line)
            elif not (is_cut and _LONE_COUNT.fullmatch(line)):
                self._line(line, 0 if _HEADING_MARK.match(raw) else depth)
            if len(self.models) > MAX_MODELS:
                raise UnreadableError(f"the warband has more than the limit of {MAX_MODELS} models")
        if not self.models:
            raise UnreadableError(
                "no model was found in this text; write one to a line, as in '2x Entry: item, item'"
            )
        for model in () if self.is_exported else self.models:
            self.unclear.settle_count(model)
        counted = [model for model in self.models if model.get("count") != 0]
        models = [line for model in counted for line in one_line_per_kit(model, self.unclear.remark)]
        models = self.unclear.without_reserves(models, has_arsenal=bool(self.arsenal))
        self.draft["may_price_without_kit"] = self.draft["is_list_typed"] = not self.is_exported
        return make_draft(**self.draft, models=models, arsenal=self.arsenal.get("kit", []))

    def _is_own_heading(self, line: str) -> bool:
        """The writer's own name for a group of models, whatever item it resembles."""
        known = self.known
        is_other = fold(line) in SECTIONS or re.search(r"[\d:(\[]", line) or self.section == "fireteams"
        if is_other or known.may_be_entry(line) or known.is_list(line) or has_kit_below(self.ahead, known):
            return False
        return small_talk.is_small_talk(line, known, is_set_apart=True)

    def _line(self, line: str, depth: int) -> None:
        label, self.label = self.label, ""
        in_kit, self.in_kit = self.in_kit, False
        if small_talk.is_question(line, self.known):
            self.note_or_leave_unread(line, is_labelled=False)
            return
        if not self.models and take_as_name(self, line):
            return
        if self._is_heading(line) or self._is_labelled(line):
            return
        if self.models and small_talk.is_sum(line):
            read_figures(self, "total", re.sub(r"(?i)^total\s*", "", line))
            return
        if self.models and fold(line) in self.known.lists and not self.known.is_entry(line):
            read_list_below(self, line)
            return
        is_pleasantry = small_talk.SIGN_OFF.fullmatch(line) or small_talk.GREETING.match(line)
        if is_pleasantry or small_talk.is_form_field(line):
            self.note_or_leave_unread(line, is_labelled=False)
            return
        if self.section in ("arsenal", "discoveries") and self._is_equipped_model(line):
            self.unclear.leave_unread(line)
            return
        if label and (is_all_kit(line, self.known) or not read_model(line, self.known, self.known.is_entry)):
            read_kit(line, self.known, self.current or {}, label)
            self.label = label if depth > self.depth else ""
        elif self.section == "arsenal":
            read_kit(line, self.known, self.arsenal)
        elif self.section == "fireteams":
            self._team_member(line, depth)
        elif self.section == "discoveries":
            read_discoveries(self, line)
        elif self.section == "settings" and not read_model(line, self.known, self.known.is_entry):
            self.note_or_leave_unread(line)
        else:
            read_model_or_kit(self, line, depth, in_kit=in_kit)

    def _is_equipped_model(self, line: str) -> bool:
        model = read_model(line, self.known, self.known.is_entry)
        return bool(model and model.keys() & {"kit", "count"} and not is_all_kit(line, self.known))

    def _is_heading(self, line: str) -> bool:
        text, bracketed = without_brackets(line.rstrip(":"))
        text, price = without_price(text)
        if fold(text) not in SECTIONS:
            return False
        self.section, self.current = SECTIONS[fold(text)], None
        if fold(text) == "warband" and (total := price or amounts_of(bracketed or "")):
            self.draft["total"], self.is_exported = total, True
        return True

    def _is_labelled(self, line: str) -> bool:
        match = _LABELLED.fullmatch(line)
        if (role := _ROLE.fullmatch(line)) and fold(role.group(1)) in SECTIONS and not self.is_exported:
            match = role if read_model(role.group(2), self.known, self.known.is_entry) else match
        name, value = match.groups() if match else (line, "")
        label = fold(name)
        if self.current is not None and label in OF_MODEL:
            self._of_model(self.current, OF_MODEL[label], name, value)
        elif match and label in OF_WARBAND:
            read_warband_field(self, OF_WARBAND[label], label, value)
        elif match and is_among(name, self.known.options):
            self.draft["options"] += [f"{name}: {each}" for each in kit_names(value, self.known)]
        elif match and SECTIONS.get(label) in ("elites", "active", "benched", "dead"):  # "Leader: Entry"
            self.section, self.current = SECTIONS[label], None
            read_model_or_kit(self, value, 0)
        else:
            return False
        return True

    def _of_model(self, model: Fields, field: str, name: str, value: str) -> None:
        if field == "notes":
            model["notes"] = f"{model.get('notes', '')}\n{value}"
            is_at_the_foot = not self.is_indented and not any(map(self.known.mentions_entry, self.ahead))
            is_general = is_at_the_foot and not small_talk.gives_kit(value, self.known)
            self.add_comment(None if is_general else model)
        elif field == "remark":
            if not read_remark(value if fold(name) == "cost" else f"{name} {value}", model):
                self.note_or_leave_unread(f"{name}: {value}")
        elif value:
            read_kit(value, self.known, model, field)
        else:
            self.label = field

    def _team_member(self, line: str, depth: int) -> None:
        free = (model for model in self.models if not model.get("fireteam"))
        names = {fold(part) for part in (line, *line.split(" - ")[:1])}
        member = next((m for m in free if fold(m.get("name") or m["entry"][0]) in names), None)
        if member and self.team:
            member["fireteam"] = self.team
        elif self._is_equipped_model(line):
            self.unclear.leave_unread(line)
        elif depth and self.team:
            self.note_or_leave_unread(line)
        else:
            self.team = f"after {sum(bool(model.get('fireteam')) for model in self.models)}"


def _bare_line(state: ReaderState, raw: str) -> tuple[str, int, str]:
    """A line without its marks, how deep it stands, and the line as it was."""
    plain = _DECORATION.sub("", _LINK.sub("", _without_struck(state, raw)))
    bare = _LEAD.sub("", plain, count=1)
    lead = plain[: len(plain) - len(bare)].expandtabs(2)
    return bare.rstrip(_TRAIL), len(lead.replace("#", "").replace(">", "")), raw.strip()


def _without_struck(state: ReaderState, line: str) -> str:
    """Above the models, tildes only adorn a title."""
    for struck in _STRUCK.findall(line):
        if state.known.mentions_entry(struck) or state.known.mentions_item(struck):
            state.unclear.remark(f"'{struck.strip('~')[:100]}' is struck through, and was left out")
            line = line.replace(struck, "")
    return line


def _is_cut_off(state: ReaderState, last: str, lines: list[str]) -> bool:
    """The last line stops where more must follow, and that is not just how its writer ends a line."""
    if not _CUT_OFF.search(last[-200:]) or not small_talk.names_a_purchase(f"{last} ", state.known):
        return False
    alike = (line for line in lines if line.rstrip().endswith(last[-1]))
    is_habit = last[-1] in ",:" and sum(state.known.mentions_entry(line) for line in alike) > 1
    return not is_habit and fold(last.partition(":")[0]) not in ("note", "notes")
