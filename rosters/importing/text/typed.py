"""Text that a player typed, or that New Recruit or Trench Companion put on the clipboard."""

import re

from armoury.names import fold
from rosters.formats.decode import UnreadableError
from rosters.importing.draft import Draft, make_draft
from rosters.importing.text import chatter
from rosters.importing.text.doubts import Doubts
from rosters.importing.text.groups import add_shares, dealt_out, read_group
from rosters.importing.text.known import Known
from rosters.importing.text.labels import OF_MODEL, OF_WARBAND, SECTIONS
from rosters.importing.text.model_line import (
    has_some_kit,
    is_all_kit,
    is_quoted,
    read_exported_name,
    read_model,
    read_run_on,
)
from rosters.importing.text.pieces import (
    Fields,
    amounts_of,
    kit_names,
    read_kit,
    read_remark,
    without_aside,
    without_price,
)
from rosters.importing.text.titles import (
    has_kit_below,
    is_list_heading,
    may_be_title,
    reads_as_a_purchase,
    stands_above_its_list,
)
from rosters.importing.vocabulary import look_up
from warbands.document import MAX_MODELS

_DECORATION = re.compile(r"\*\*|__|`|\+\+|\\(?=\W)")
_LEAD = re.compile(r"""^(?:[^\w"“„«'‘(\[]|_)*(?:\d{1,3}[.)]\s+|o\s+(?=[A-Z]))?""")
_TRAIL = " \t#*=_~,-+"
_STRUCK = re.compile(r"~~(?=\w)[^~]+(?<=\S)~~")
_ROLE = re.compile(r"(\w+) [-–—] (.*)")
_FEW_WORDS = re.compile(r"[\w'’/-]+(?: [\w'’/-]+){0,2}")
_LABELLED = re.compile(r"([^\W\d][\w &/']{0,30}?)\s*[:=]\s*(.*)")
_TITLE_JOINT = re.compile(r"\s+[-–—|·/]\s+|\s*[:,·\[\]()]\s*")
_SET_APART = re.compile(r"\s*(?:#|==|--|__|\*\*|\+\+|[—–])")
_HEADING_MARK = re.compile(r"#|==|-- [A-Z]")
_LONE_COUNT = re.compile(r"(?i)\d+ ?[x×]")
_LINK = re.compile(r"(?i)https?://\S+")
_CUT_OFF = re.compile(r"(?i)(?:\w ?[,:+&]|\s(?:with|and|w/)|[(\[][^()\[\]]*|^\W*\d+ ?[x×])$")
# No warband is this cheap, so a lower figure on its own is what is left of a count.
_LEAST_TOTAL = 25
_OF_BUDGET = re.compile(r"(?i)(\d{1,7})\s*(?:/|of)\s*(\d{1,7})\s*(\w*)")


class TextReader:
    def __init__(self, known: Known) -> None:
        self.known = known
        self.draft: Fields = {"source": "text", "faction": [], "options": [], "notes": ""}
        self.doubts = Doubts(self.draft, known)
        self.models: list[Fields] = []
        # The line that is being read, the next few, and whether it is marked as a heading or is a signature.
        self.text = ""
        self.ahead: list[str] = []
        self.is_set_apart = False
        self.is_indented = False
        self.store: Fields = {}
        self.section = "active"
        # The model that further lines belong to, how deep its line stood, and a label that awaits its list.
        self.current: Fields | None = None
        self.depth = 0
        self.label = ""
        # The last line was bare kit, so the next may be an item that we do not know.
        self.in_kit = False
        self.team = ""
        # Only a builder's headings are sure to say who is ELITE.
        self.is_exported = False

    def read(self, lines: list[str]) -> Draft:
        bare_lines = [found for raw in lines if re.search(r"\w", (found := self._bare(raw))[0])]
        is_signed = False
        for index, (line, depth, raw) in enumerate(bare_lines):
            self.text, self.ahead = line, [each[0] for each in bare_lines[index + 1 : index + 4]]
            self.is_set_apart = is_signed or bool(_SET_APART.match(raw))
            self.is_indented = depth > self.depth
            is_signed = bool(chatter.SIGN_OFF.fullmatch(line.partition(",")[0]))
            is_cut_off = not self.ahead and self._is_cut_off(raw, lines)
            if is_cut_off:
                self.doubts.leave_unread(_LEAD.sub("", raw, count=1))
            if self.models and _HEADING_MARK.match(raw) and self._is_own_heading(line):
                self._pass_over(line)
            elif not (is_cut_off and _LONE_COUNT.fullmatch(line)):
                self._line(line, 0 if _HEADING_MARK.match(raw) else depth)
            if len(self.models) > MAX_MODELS:
                raise UnreadableError(f"the warband has more than the limit of {MAX_MODELS} models")
        if not self.models:
            raise UnreadableError(
                "no model was found in this text; write one to a line, as in '2x Entry: item, item'"
            )
        for model in () if self.is_exported else self.models:
            self.doubts.settle_count(model)
        counted = [model for model in self.models if model.get("count") != 0]
        models = [line for model in counted for line in dealt_out(model, self.doubts.remark)]
        models = self.doubts.without_reserves(models, has_arsenal=bool(self.store))
        self.draft["may_price_without_kit"] = self.draft["is_list_typed"] = not self.is_exported
        return make_draft(**self.draft, models=models, arsenal=self.store.get("kit", []))

    def _bare(self, raw: str) -> tuple[str, int, str]:
        """A line without its marks, how deep it stands, and the line as it was."""
        plain = _DECORATION.sub("", _LINK.sub("", self._without_struck(raw)))
        bare = _LEAD.sub("", plain, count=1)
        lead = plain[: len(plain) - len(bare)].expandtabs(2)
        return bare.rstrip(_TRAIL), len(lead.replace("#", "").replace(">", "")), raw.strip()

    def _is_own_heading(self, line: str) -> bool:
        """The writer's own name for a group of models, whatever item it resembles."""
        known = self.known
        is_other = fold(line) in SECTIONS or re.search(r"[\d:(\[]", line) or self.section == "fireteams"
        if is_other or known.may_be_entry(line) or known.is_list(line) or has_kit_below(self.ahead, known):
            return False
        return chatter.is_chatter(line, known, is_set_apart=True)

    def _is_cut_off(self, last: str, lines: list[str]) -> bool:
        """The last line stops where more must follow, and that is not just how its writer ends a line."""
        if not _CUT_OFF.search(last[-200:]) or not chatter.names_a_purchase(f"{last} ", self.known):
            return False
        alike = (line for line in lines if line.rstrip().endswith(last[-1]))
        is_habit = last[-1] in ",:" and sum(self.known.mentions_entry(line) for line in alike) > 1
        return not is_habit and fold(last.partition(":")[0]) not in ("note", "notes")

    def _without_struck(self, line: str) -> str:
        """Above the models, tildes only adorn a title."""
        for struck in _STRUCK.findall(line):
            if self.known.mentions_entry(struck) or self.known.mentions_item(struck):
                self.doubts.remark(f"'{struck.strip('~')[:100]}' is struck through, and was left out")
                line = line.replace(struck, "")
        return line

    def _line(self, line: str, depth: int) -> None:
        label, self.label = self.label, ""
        in_kit, self.in_kit = self.in_kit, False
        if chatter.is_question(line, self.known):
            self._pass_over(line, is_labelled=False)
            return
        if not self.models and self._is_name(line):
            return
        if self._is_heading(line) or self._is_labelled(line):
            return
        if self.models and chatter.is_sum(line):
            self._figures("total", re.sub(r"(?i)^total\s*", "", line))
            return
        if self.models and fold(line) in self.known.lists and not self.known.is_entry(line):
            self._list_below(line)
            return
        if chatter.is_form_field(line) or chatter.SIGN_OFF.fullmatch(line) or chatter.GREETING.match(line):
            self._pass_over(line, is_labelled=False)
            return
        if self.section in ("arsenal", "discoveries") and self._is_equipped_model(line):
            self.doubts.leave_unread(line)
            return
        if label and (is_all_kit(line, self.known) or not read_model(line, self.known, self.known.is_entry)):
            read_kit(line, self.known, self.current or {}, label)
            self.label = label if depth > self.depth else ""
        elif self.section == "arsenal":
            read_kit(line, self.known, self.store)
        elif self.section == "fireteams":
            self._team_member(line, depth)
        elif self.section == "discoveries":
            self._discoveries(line)
        elif self.section == "settings" and not read_model(line, self.known, self.known.is_entry):
            self._pass_over(line)
        else:
            self._model_or_kit(line, depth, in_kit=in_kit)

    def _is_name(self, line: str) -> bool:
        """A title that would otherwise be taken for a model or a heading."""
        draft, known = self.draft, self.known
        if "name" in draft or self.section != "active" or chatter.GREETING.match(line):
            return False
        is_certain = not draft["faction"] and stands_above_its_list(line, self.ahead, known)
        is_part_of_an_entry = draft["faction"] and self._is_part_of_an_entry(line)
        if not (is_certain or is_part_of_an_entry or may_be_title(line, self.ahead, known)):
            return False
        if draft["faction"] and fold(line) not in SECTIONS and not self.is_set_apart:
            # Below the list's name is also where the first model stands.
            self.doubts.leave_unread(line)
            if model := read_model(line, known, known.may_be_entry):
                self.doubts.offer(line, "In the warband", [model])
            return True
        if not is_certain:
            self.doubts.remark(f"'{line[:100]}' was read as the name of the warband")
        return self._is_title(line)

    def _is_part_of_an_entry(self, line: str) -> bool:
        """Alone on its line, it could be a model as well as a title."""
        known = self.known
        is_other = (
            known.is_entry(line) or known.is_list(line) or fold(line) in SECTIONS or self._is_no_title(line)
        )
        is_alone = _FEW_WORDS.fullmatch(line) and not has_kit_below(self.ahead, known)
        return bool(is_alone and not is_other and look_up([line], known.entry_words))

    def _list_below(self, line: str) -> None:
        """Below a model, the name of another list than this one heads a second warband."""
        stated = look_up(self.draft["faction"], self.known.lists)
        if stated is None:
            self.draft["faction"] = [line]
        elif stated != self.known.lists[fold(line)]:
            self.doubts.leave_unread(line)

    def _is_equipped_model(self, line: str) -> bool:
        model = read_model(line, self.known, self.known.is_entry)
        return bool(model and model.keys() & {"kit", "count"} and not is_all_kit(line, self.known))

    def _is_heading(self, line: str) -> bool:
        text, aside = without_aside(line.rstrip(":"))
        text, price = without_price(text)
        if fold(text) not in SECTIONS:
            return False
        self.section, self.current = SECTIONS[fold(text)], None
        if fold(text) == "warband" and (total := price or amounts_of(aside or "")):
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
            self._of_warband(OF_WARBAND[label], label, value)
        elif match and look_up([name], self.known.options):
            self.draft["options"] += [f"{name}: {each}" for each in kit_names(value, self.known)]
        elif match and SECTIONS.get(label) in ("elites", "active", "benched", "dead"):  # "Leader: Entry"
            self.section, self.current = SECTIONS[label], None
            self._model_or_kit(value, 0)
        else:
            return False
        return True

    def _of_model(self, model: Fields, field: str, name: str, value: str) -> None:
        if field == "notes":
            model["notes"] = f"{model.get('notes', '')}\n{value}"
            is_at_the_foot = not self.is_indented and not any(map(self.known.mentions_entry, self.ahead))
            is_general = is_at_the_foot and not chatter.gives_kit(value, self.known)
            self._set_aside(None if is_general else model)
        elif field == "remark":
            if not read_remark(value if fold(name) == "cost" else f"{name} {value}", model):
                self._pass_over(f"{name}: {value}")
        elif value:
            read_kit(value, self.known, model, field)
        else:
            self.label = field

    def _of_warband(self, field: str, label: str, value: str) -> None:
        draft = self.draft
        if label == "points" and not self.models and re.fullmatch(r"\d+[05]0", value):
            field = "budget"  # a round figure above the list is the size of the game
        if field in ("budget", "total", "unspent"):
            self.is_exported |= label == "rating"
            self._figures(field, f"{value} glory" if label.endswith("glory") and value.isdigit() else value)
        elif field == "name" and self.known.is_list(value) and not draft["faction"]:
            draft["faction"] = [value]
        elif field in ("name", "faction", "variant", "patron"):
            is_blank = fold(value) in ("", "none", "standard", "nopatron", "na")
            draft[field] = value if field == "name" else [] if is_blank else [value]
            if field == "faction" and not self.known.is_list(value):
                draft["faction"].append(self.known.list_within(value) or value)
        elif field == "edition" and (edition := self.known.edition_within(value)):
            draft["edition"] = edition
        elif field == "game" and value.isascii() and value.isdigit() and len(value) < 9:
            draft.setdefault("campaign", {})["game"] = int(value)
        elif field == "campaign":
            if not fold(value).startswith("disabled"):
                draft.setdefault("campaign", {})
            if fold(value) not in ("enabled", "disabled"):
                self._pass_over(value)
        elif field == "arsenal":
            read_kit(value, self.known, self.store)
        elif field == "discoveries":
            self._discoveries(value)
        elif field == "option":
            draft["options"].append(value)
        elif field == "notes":
            draft["notes"] += f"\n{value}"
            self._set_aside()
        elif field != "nothing":
            self._pass_over(value)

    def _figures(self, field: str, text: str) -> None:
        draft = self.draft
        for spent, budget, unit in _OF_BUDGET.findall(text[:200]):
            draft["total"] = (draft.get("total") or {}) | {unit: int(spent)}
            draft["budget"] = draft.get("budget", {}) | {unit: int(budget)}
        if _OF_BUDGET.search(text[:200]):
            if self.models and chatter.names_a_purchase(text, self.known):
                self.doubts.leave_unread(self.text)
        else:
            if (amounts := amounts_of(text.strip("[]()"))) is not None:
                draft[field] = (draft.get(field) or {}) | amounts
            elif fold(text) != "unlimited":
                self._pass_over(text)

    def _discoveries(self, text: str) -> None:
        if names := [name.strip() for name in re.split("[;,]", text) if fold(name) not in ("", "none")]:
            found = self.draft.setdefault("campaign", {}).setdefault("discoveries", [])
            found += [{"names": [name]} for name in names]

    def _team_member(self, line: str, depth: int) -> None:
        free = (model for model in self.models if not model.get("fireteam"))
        names = {fold(part) for part in (line, *line.split(" - ")[:1])}
        member = next((m for m in free if fold(m.get("name") or m["entry"][0]) in names), None)
        if member and self.team:
            member["fireteam"] = self.team
        elif self._is_equipped_model(line):
            self.doubts.leave_unread(line)
        elif depth and self.team:
            self._pass_over(line)
        else:
            self.team = f"after {sum(bool(model.get('fireteam')) for model in self.models)}"

    def _model_or_kit(self, line: str, depth: int, *, in_kit: bool = False) -> None:
        known, current = self.known, self.current
        is_beneath = current is not None and depth > self.depth
        if not self.models and self._is_title(line, only_if_it_names_a_list=True):
            return
        if self.models and (_OF_BUDGET.match(line) or (amounts_of(line) is not None and not is_beneath)):
            if line.isdecimal() and int(line) < _LEAST_TOTAL and not self.ahead:
                self.doubts.leave_unread(line)
            else:
                self._figures("total", line)
            return
        if current is not None and add_shares(line, known, current):
            return
        exported = read_exported_name(line, known) if self.is_exported else None
        model = exported or read_group(line, known) or read_model(line, known, known.is_entry)
        if (
            current is not None
            and (model is None or (known.is_item(line) and (is_beneath or not self._may_be_hired(model))))
            and is_all_kit(line, known)
        ):
            read_kit(line, known, current)
            self.in_kit = True
            current["line"] = f"{current.get('line', '')}, {line}"[:200]
        elif model := model or (None if is_beneath else self._doubtful_model(line)):
            self._add(model, depth, is_beneath)
        elif current is not None and (is_beneath or self._goes_on_with_kit(line, in_kit=in_kit)):
            read_kit(line, known, current)
            self.in_kit = True
        elif self._names_a_purchase(line):
            # Whole, so that it matches nothing and the list is not called legal without it.
            if current is None or not known.mentions_item(line):
                self._add({"entry": [line]}, depth, is_beneath=False)
            else:
                current.setdefault("kit", []).append({"names": [line]})
        elif _OF_BUDGET.search(line[:200]) and self.models:
            self._figures("total", line)
        elif not self.models and self.draft["faction"] and reads_as_a_purchase(line, known):
            self.doubts.leave_unread(line)
        elif self.models or chatter.looks_bought(line) or not self._is_title(line):
            is_preamble = not self.models and not known.mentions_entry(
                chatter.without_other_names(line, known)
            )
            self._pass_over(line, is_labelled=is_preamble)

    def _may_be_hired(self, model: Fields) -> bool:
        """An item of the list that the player named may be an entry in another."""
        named = look_up([*(self.draft.get("variant") or ()), *self.draft["faction"]], self.known.lists)
        return self.is_exported or named is None or bool(look_up(model["entry"], self.known.hired[named]))

    def _goes_on_with_kit(self, line: str, *, in_kit: bool) -> bool:
        is_remark = line.endswith(("?", "!")) or self.known.mentions_entry(line)
        return not is_remark and (
            has_some_kit(line, self.known) or bool(in_kit and _FEW_WORDS.fullmatch(line))
        )

    def _names_a_purchase(self, line: str) -> bool:
        """A title may have an entry's name or an item's in it, but hardly both."""
        words = chatter.without_other_names(line, self.known)
        signs = self.known.mentions_entry(words), self.known.mentions_item(words)
        return not line.endswith("?") and (any(signs) if self.models else all(signs))

    def _doubtful_model(self, line: str) -> Fields | None:
        """A line with no entry that we know is still a model if it looks like one."""
        known = self.known
        if amounts_of(line) is not None or _OF_BUDGET.match(line):
            return None
        run_on = read_run_on(line, known)
        if run_on and (self.models or "kit" in run_on or "name" in self.draft):
            if "name" in run_on:
                self.doubts.remark(f"'{run_on['name']}' was read as the name of a model")
            return run_on
        model = read_model(line, known, known.may_be_entry)
        # Above the first model, a lone word is more likely the warband's name.
        if model and (self.models or model.keys() - {"entry"} or self._is_no_title(model["entry"][0])):
            return model
        model = (
            read_model(
                line, known, lambda text: bool(re.search(r"[^\W\d]", text)) and not self.known.is_item(text)
            )
            or {}
        )
        has_kit = any(known.may_be_item(item["names"][0]) for item in model.get("kit", ()))
        is_listed = bool(self.models) and ("count" in model or "cost" in model or self.is_exported)
        is_counted = re.match(r"(?i)\d+ ?[x×]", line)
        return (
            model
            if model
            and (has_kit or is_listed or is_counted or (self.is_exported and self.section == "elites"))
            else None
        )

    def _is_no_title(self, word: str) -> bool:
        is_headed = bool(self.draft["faction"]) and "name" in self.draft
        return is_headed or self.known.is_misspelt_entry(word) or self.known.is_short_entry(word)

    def _add(self, model: Fields, depth: int, is_beneath: bool) -> None:
        group = self.current if is_beneath else None
        # A line that only heads a group of the same models is not one itself.
        if group and not group.get("kit") and look_up(group["entry"], {fold(model["entry"][0]): True}):
            self.models.pop()
            model = {"name": group.get("name", "")} | model
        # The name of an upgrade that comes in kinds is a purchase, and leaves open which.
        if self.known.ends_in_family(model["entry"][0]):
            model["kit"] = [{"names": model["entry"]}, *model.get("kit", ())]
        if self.section == "settings":
            self.section = "active"
        if self.section in ("benched", "dead"):
            model["status"] = self.section
        model["is_elite"] = model.get("is_elite") or (self.is_exported and self.section == "elites")
        model["line"] = self.text
        if not self.is_exported:
            model["typed_line"] = self.text
            model["has_bare_name"] = bool(model.get("name")) and not is_quoted(model["name"], self.text)
        self.models.append(model)
        self.current, self.depth = model, depth

    def _is_title(self, line: str, *, only_if_it_names_a_list: bool = False) -> bool:
        """A line above the models may hold the name, the list, the edition and the size of the game."""
        draft, known = self.draft, self.known
        parts = [without_price(part) for part in _TITLE_JOINT.split(line[:400]) if part.strip()]
        lists = [text for text, _ in parts if known.is_list(text)]
        if only_if_it_names_a_list:
            is_model = any(known.is_item(text) for text, _ in parts) or (
                draft["faction"]
                and any(map(known.is_entry, lists))
                and not is_list_heading(line, self.ahead, known)
            )
            if (
                not lists
                or is_model
                or (len(lists) == 1 and known.is_entry(lists[0]) and fold(lists[0]) not in known.lists)
            ):
                return False
        within, edition = known.list_within(line), known.edition_within(line)
        draft["faction"] = [*lists[::-1], *draft["faction"], *filter(None, [within])][:12]
        draft |= {"edition": edition} if edition else {}
        offered = known.choices.get(look_up(draft["faction"], known.lists) or "", ())
        chosen = [text for text, _ in parts if fold(text) in offered]
        draft["options"] += chosen
        if _OF_BUDGET.search(line[:200]):
            self._figures("total", line)
        for price in (
            price or amounts_of(text) for text, price in parts if not _OF_BUDGET.search(line[:200])
        ):
            # A round figure is the size of the game, but in square brackets only the usual one is.
            is_size = (
                price
                and (
                    "[" not in line
                    or max(price.values()) == max(known.editions[0].ruleset.budget.values(), default=0)
                )
                and all(amount % 50 == 0 or amount < 20 for amount in price.values())
            )
            if price and (any(price) or max(price.values()) >= 300):
                draft["budget" if is_size else "total"] = (
                    draft.get("budget" if is_size else "total") or {}
                ) | price
        names = [
            text
            for text, _ in parts
            if text
            and text not in lists + chosen
            and amounts_of(text) is None
            and not known.edition_within(text)
            and not _OF_BUDGET.match(text)
        ]
        if names and "name" not in draft:
            draft["name"] = (
                line
                if len(names) == len(parts) and not any(p and any(p) for _, p in parts)
                else " ".join(names)
            )
            return True
        return bool(lists or edition or not names)

    def _set_aside(self, model: Fields | None = None) -> None:
        """A builder lists every purchase, so what it calls a note is one."""
        if not self.is_exported:
            self.doubts.set_aside(self.text, model)

    def _pass_over(self, line: str, *, is_labelled: bool = True) -> None:
        """Where a label or its place above the models explains a line, only a plain purchase is in doubt."""
        if not is_labelled:
            is_set_apart = self.is_set_apart or not self.models or bool(chatter.GREETING.match(line))
            is_harmless = chatter.is_chatter(line, self.known, is_set_apart=is_set_apart)
            is_harmless &= not (self.models and has_kit_below(self.ahead, self.known))
        elif self.models:
            is_harmless = not chatter.names_a_purchase(line, self.known)
        else:
            is_harmless = not chatter.looks_bought(line)
        if not is_harmless:
            self.doubts.leave_unread(self.text)
            return
        self.doubts.remark(f"the line '{line[:100]}' was not understood, and is kept in the notes")
        self.draft["notes"] += f"\n{line[:200]}"
        if "?" in line:
            self._set_aside()
