"""Text that a player typed, or that New Recruit or Trench Companion put on the clipboard."""

import re

from armoury.names import fold
from rosters.formats.decode import UnreadableError
from rosters.importing.draft import MOST_REMARKS, Draft, make_draft
from rosters.importing.text.groups import add_shares, dealt_out, read_group
from rosters.importing.text.known import Known
from rosters.importing.text.labels import OF_MODEL, OF_WARBAND, SECTIONS
from rosters.importing.text.model_line import (
    has_some_kit,
    is_all_kit,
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
_OF_BUDGET = re.compile(r"(?i)(\d{1,7})\s*(?:/|of)\s*(\d{1,7})\s*(\w*)")


class TextReader:
    def __init__(self, known: Known) -> None:
        self.known = known
        self.draft: Fields = {"source": "text", "faction": [], "options": [], "remarks": [], "notes": ""}
        self.models: list[Fields] = []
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
        for raw in lines:
            plain = _DECORATION.sub("", self._without_struck(raw))
            bare = _LEAD.sub("", plain, count=1)
            lead, line = plain[: len(plain) - len(bare)], bare.rstrip(_TRAIL)
            if re.search(r"\w", line):
                self._line(line, len(lead.expandtabs(2).replace("#", "").replace(">", "")))
            if len(self.models) > MAX_MODELS:
                raise UnreadableError(f"the warband has more than the limit of {MAX_MODELS} models")
        if not self.models:
            raise UnreadableError(
                "no model was found in this text; write one to a line, as in '2x Entry: item, item'"
            )
        models = [line for model in self.models for line in dealt_out(model, self._remark)]
        self.draft["may_price_without_kit"] = not self.is_exported
        return make_draft(**self.draft, models=models, arsenal=self.store.get("kit", []))

    def _without_struck(self, line: str) -> str:
        """Above the models, tildes only adorn a title."""
        for struck in _STRUCK.findall(line):
            if self.known.mentions_entry(struck) or self.known.mentions_item(struck):
                self._remark(f"'{struck.strip('~')[:100]}' is struck through, and was left out")
                line = line.replace(struck, "")
        return line

    def _line(self, line: str, depth: int) -> None:
        label, self.label = self.label, ""
        in_kit, self.in_kit = self.in_kit, False
        if (
            self._is_heading(line)
            or self._is_labelled(line)
            or line.lower().startswith(("http://", "https://"))
        ):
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
        elif field == "remark":
            if not read_remark(value if fold(name) == "cost" else f"{name} {value}", model):
                self._pass_over(f"{name}: {value}")
        elif value:
            read_kit(value, self.known, model, field)
        else:
            self.label = field

    def _of_warband(self, field: str, label: str, value: str) -> None:
        draft = self.draft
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
        elif field != "nothing":
            self._pass_over(value)

    def _figures(self, field: str, text: str) -> None:
        draft = self.draft
        for spent, budget, unit in _OF_BUDGET.findall(text[:200]):
            draft["total"] = (draft.get("total") or {}) | {unit: int(spent)}
            draft["budget"] = draft.get("budget", {}) | {unit: int(budget)}
        if not _OF_BUDGET.search(text[:200]):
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
            self._figures("total", line)
            return
        if current is not None and add_shares(line, known, current):
            return
        exported = read_exported_name(line, known) if self.is_exported else None
        model = exported or read_group(line, known) or read_model(line, known, known.is_entry)
        if (
            current is not None
            and (model is None or (is_beneath and known.is_item(line)))
            and is_all_kit(line, known)
        ):
            read_kit(line, known, current)
            self.in_kit = True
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
        elif self.models or not self._is_title(line):
            self._figures("total", line)

    def _goes_on_with_kit(self, line: str, *, in_kit: bool) -> bool:
        is_remark = line.endswith(("?", "!")) or self.known.mentions_entry(line)
        return not is_remark and (
            has_some_kit(line, self.known) or bool(in_kit and _FEW_WORDS.fullmatch(line))
        )

    def _names_a_purchase(self, line: str) -> bool:
        """A title may have an entry's name or an item's in it, but hardly both."""
        signs = self.known.mentions_entry(line), self.known.mentions_item(line)
        return not line.endswith("?") and (any(signs) if self.models else all(signs) and "," in line)

    def _doubtful_model(self, line: str) -> Fields | None:
        """A line with no entry that we know is still a model if it looks like one."""
        known = self.known
        if amounts_of(line) is not None or _OF_BUDGET.match(line):
            return None
        run_on = read_run_on(line, known)
        if run_on and (self.models or "kit" in run_on or "name" in self.draft):
            if "name" in run_on:
                self._remark(f"'{run_on['name']}' was read as the name of a model")
            return run_on
        model = read_model(line, known, known.may_be_entry)
        # Above the first model, a lone word is more likely the warband's name.
        if model and (self.models or model.keys() - {"entry"} or known.is_misspelt_entry(model["entry"][0])):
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
        self.models.append(model)
        self.current, self.depth = model, depth

    def _is_title(self, line: str, *, only_if_it_names_a_list: bool = False) -> bool:
        """A line above the models may hold the name, the list, the edition and the size of the game."""
        draft, known = self.draft, self.known
        parts = [without_price(part) for part in _TITLE_JOINT.split(line[:400]) if part.strip()]
        lists = [text for text, _ in parts if known.is_list(text)]
        if only_if_it_names_a_list:
            is_model = any(known.is_item(text) for text, _ in parts) or (
                draft["faction"] and any(map(known.is_entry, lists))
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
            # A round figure is the size of the game. Any other, or one in square brackets, is the cost.
            is_size = (
                price
                and "[" not in line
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

    def _remark(self, remark: str) -> None:
        if len(self.draft["remarks"]) >= MOST_REMARKS:
            raise UnreadableError(f"more than {MOST_REMARKS} lines of this text are not part of a list")
        self.draft["remarks"].append(remark)

    def _pass_over(self, line: str) -> None:
        self._remark(f"the line '{line[:100]}' was not understood, and is kept in the notes")
        self.draft["notes"] += f"\n{line[:200]}"
