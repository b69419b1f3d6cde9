"""Firestep's own text and Markdown, which read back to the same warband."""

import re
from collections.abc import Iterator
from itertools import groupby

from armoury.names import fold
from importers.draft import Draft, Fields, amounts_in, make_draft
from importers.formats.source import Text
from importers.formats.text.small_talk import looks_bought
from importers.formats.text.stated_packs import with_stated_packs
from importers.formats.text.typed import TextReader
from importers.parsing.model_line import read_model
from importers.parsing.phrases import (
    amounts_of,
    kit_names,
    read_kit,
    read_remark,
    split_outside_brackets,
    without_terms,
)
from importers.parsing.split_kit import one_line_per_kit
from rosters.formats.chat_export import rejoined
from rosters.formats.decode import UnreadableError
from rosters.formats.text_export import kit_joint
from warbands.document import MAX_MODELS
from warbands.rules import costs

_DOT = " · "
_TOTALS = re.compile(
    r"(?i)(?:[a-z]+ (\d{1,9}) · )?(?:\d{1,9} (?:of \d{1,9} )?\w+ · )+(?:legal|needs a look|\d+ problems?)"
)
_SPENT = re.compile(r"(?i)(\d{1,9}) (?:of (\d{1,9}) )?(\w+)")
_BULLET = re.compile(r"^\s*(?:>\s*)?[-*•◦‣–·]\s+")
# The last brackets that end in a price hold the particulars, so a name may have any sign in it.
_MODEL = re.compile(r"(?:(\d{1,9}) × )?(.*) \(([^()]*\d \w+)\)(?:: (.*))?")
_MEMBER = re.compile(r"Member (\d{1,3}): (.+)")
_FIGURES = {
    "victorypoints": "points",
    "failedpromotiondice": "failed_promotions",
    "extraexplorationdice": "extra_dice",
    "extrastartingpoints": "extra_funds",
}
_SWITCHES = {"nopermadeath": "no_permadeath"}
# Firestep's sheets have small print, or a table under their totals. Cards from 0.1.0 may have only profiles.
_SMALL_PRINT = re.compile(r"Made\s+with\s+Firestep,\s+an\s+unofficial")
_VERDICT = re.compile(r"·\s+(?:Legal|Needs a look|\d+\s+problems?)\b")
_TABLE_HEAD = re.compile(r"(?i)Weapons,\s+kit\s+and\s+abilities|\sand\s+upgrades\s+Cost\b")
_CARD = re.compile(
    r"\bMOVE[ \r\n](?>[^\t]{0,80}?RANGED)(?>[^\t]{0,80}?MELEE)(?>[^\t]{0,80}?ARMOUR)[^\t]{0,80}?BASE\b"
)
NO_ROSTER_FILE = (
    "this is a Firestep sheet without its roster file, as when it is pasted, printed by a browser or made by "
    "version 0.1.0; download the warband's PDF or roster file again, and choose that file"
)


def refuse_firestep_sheet(text: Text) -> None:
    """The text of a printed sheet lacks too much to be read."""
    has_table = _VERDICT.search(text.raw) and _TABLE_HEAD.search(text.raw)
    if has_table or _SMALL_PRINT.search(text.raw) or _CARD.search(text.raw):
        raise UnreadableError(NO_ROSTER_FILE)


def _unmarked(line: str) -> str:
    return re.sub(r"\\(.)|\*\*", lambda match: match.group(1) or "", line)


def read_firestep_text(text: Text) -> Draft | None:
    """None unless it has our heading: the name, the list with its edition, and the totals."""
    lines, known = text.lines, text.names
    start = next((i for i, line in enumerate(lines[:40]) if i and _TOTALS.fullmatch(line.strip())), None)
    edition = start and known.edition_within(lines[start - 1].rpartition(_DOT)[2], is_ours=True)
    if not start or not edition:
        return None
    bulleted = [_BULLET.sub("", line, count=1) for line in lines[start:] if _BULLET.match(line)]
    title = lines[start - 2].strip() if start > 1 else ""
    is_bold = title.startswith("**") and title.endswith("**")
    if is_bold and all(line.startswith("**") for line in bulleted[:1] if _MODEL.fullmatch(line)):
        lines = [_unmarked(line) for line in (*lines[: start - 2], *rejoined(lines[start - 2 :]))]
        title = lines[start - 2].strip()
    reader = _FirestepReader(known)
    reader.heading(title, lines[start - 1].strip(), lines[start].strip(), edition)
    reader.draft["unread"] += [line for line in lines[: max(0, start - 2)] if reader.is_a_model(line)]
    in_problems = False
    for line in lines[start + 1 :]:
        in_problems |= fold(line) == "problems"
        # The problems are worked out afresh, but a player may have typed more below them.
        if not (in_problems and (fold(line) == "problems" or line.endswith("."))):
            reader.line(line)
    return with_stated_packs(reader.finish(lines[start].strip()), text.registry)


def _by_member(model: Fields) -> Iterator[Fields]:
    """A stack whose members have their own names, as a line for each name."""
    if not (names := model.get("members")):
        yield model
        return
    count = model["count"]
    in_order = (names.get(place, model.get("name", "")) for place in range(1, count + 1))
    for index, (name, run) in enumerate(groupby(in_order)):
        size = len(list(run))
        cost = {unit: amount * size // count for unit, amount in model["cost"].items()}
        yield model | {"name": name, "count": size, "cost": cost, "is_stacked": index > 0}


class _FirestepReader(TextReader):
    def heading(self, title: str, list_line: str, totals: str, edition: str) -> None:
        *parts, rules = list_line.split(_DOT)
        # The last has all the layers that the text can name.
        ruleset = re.split("[+@]", edition)[0]
        self.edition = [each for each in self.known.editions if each.packs[0].key == ruleset][-1]
        names = [part for part in parts if ": " not in part]
        for kind, _, values in (part.partition(": ") for part in parts if ": " in part):
            self.draft["options"] += [f"{kind}: {value}" for value in kit_names(values, self.known)]
        game, figures = _TOTALS.fullmatch(totals), _SPENT.findall(totals.rpartition(_DOT)[0])[:-1]
        is_campaign = bool(game and game.group(1))
        currencies = [currency.key for currency in self.edition.ruleset.currencies]
        unnamed = [fold(f"{name} {self.edition.ruleset.words.warband}") for name in names[-1:]]
        self.draft |= {
            "source": "Firestep text",
            "name": "" if names and fold(title) in unnamed else title,
            "edition": edition,
            "stated_rules": rules,
            "faction": names[:1],
            "variant": names[1:],
            "budget": dict.fromkeys(() if is_campaign else currencies, 0),
            "total": {unit: int(spent) for spent, _, unit in figures},
            "is_foreign": False,
        }
        for _, budget, unit in figures:
            key = next((currency for currency in currencies if currency.startswith(unit.lower())), unit)
            self.draft["budget"] |= {key: int(budget)} if budget else {}
        if game and is_campaign:
            self.draft["campaign"] = {"game": int(game.group(1)), "discoveries": []}

    def is_a_model(self, line: str) -> bool:
        bare = _BULLET.sub("", line, count=1).strip()
        return looks_bought(bare) or read_model(bare, self.known, self.known.is_entry) is not None

    def finish(self, totals: str) -> Draft:
        """The heading counts the models, so a text that was cut off shows it."""
        stated = int(_SPENT.findall(totals.rpartition(_DOT)[0])[-1][0])
        found = sum(model.get("count", 1) for model in self.models)
        # A unit has many models, and in a campaign so does a model with a companion.
        if found < stated and not self.edition.ruleset.units and "campaign" not in self.draft:
            self.unclear.leave_unread(f"{stated - found} of the {stated} models that the heading counts")
        elif missing := self._unlisted_cost():
            self.unclear.leave_unread(f"{missing} of the total in the heading")
        models: list[Fields] = []
        for model in self.models:
            models += one_line_per_kit(model, self.unclear.remark) if "shares" in model else _by_member(model)
        return make_draft(**self.draft, models=models, arsenal=self.arsenal.get("kit", []))

    def _unlisted_cost(self) -> str:
        """By how much the heading's total exceeds the prices on the lines, in words."""
        total = amounts_in(self.edition, self.draft["total"])
        fielded = (model for model in self.models if model.get("status") != "benched")
        listed = costs.total(amounts_in(self.edition, model.get("cost") or {}) for model in fielded)
        gap = {key: amount - listed.get(key, 0) for key, amount in total.items()}
        missing = {key: amount for key, amount in gap.items() if amount > 0}
        return self.edition.price_text(missing) if missing else ""

    def line(self, raw: str) -> None:
        line, is_bulleted = _BULLET.sub("", raw, count=1).strip(), _BULLET.match(raw)
        label, _, value = line.partition(":")
        self.text = line
        if is_bulleted and (model := self._own_model(line)):
            self.add_model(model)
        elif fold(label) == "note":
            owner = self.draft if self.current is None else self.current
            owner["notes"] = f"{owner.get('notes', '')}\n{value.strip()}"
        elif self.current is None and fold(label) == "player":
            self.draft["player_name"] = value.strip()
        elif member := _MEMBER.fullmatch(line):
            self._member(int(member[1]), member[2])
        elif fold(label) == "notread":
            self.draft["unread"].append(value.strip())
        elif self.current is not None and fold(label) in ("skills", "injuries"):
            names = re.split(r"; (?![^()]*\))", value.strip())
            self.current[fold(label)] = [{"names": [name]} for name in names]
        elif self.current is None and fold(label) in ("patron", "strongbox"):
            self._standing(line)
        elif model := self._own_model(line) or (
            is_bulleted and read_model(line, self.known, self.known.is_entry)
        ):
            self.add_model(model)
        elif all(fold(line) != fold(group.name) for group in self.edition.ruleset.groups):
            self._line(line, 0)

    def _member(self, place: int, name: str) -> None:
        stack = self.current or {}
        if "members" in stack and 1 <= place <= stack["count"] <= MAX_MODELS:
            stack["members"][place] = name
        else:
            self.unclear.leave_unread(self.text)

    def _standing(self, line: str) -> None:
        for label, _, value in (part.partition(": ") for part in line.split(_DOT)):
            if fold(label) in _FIGURES and (amounts := amounts_of(value)):
                self.draft.setdefault("campaign", {})[_FIGURES[fold(label)]] = sum(amounts.values())
            elif fold(label) == "discount":  # its source, and then what it gives in brackets
                self.draft.setdefault("campaign", {})["hire_discount"] = value.rsplit(" (", 1)[0]
            elif fold(label) in _SWITCHES:
                self.draft.setdefault("campaign", {})[_SWITCHES[fold(label)]] = fold(value) == "on"
            else:
                self._line(f"{label}: {value}", 0)

    def _own_model(self, line: str) -> Fields | None:
        if (match := _MODEL.fullmatch(line)) is None:
            return None
        count, title, particulars, kit = match.groups()
        model: Fields = {"entry": [title], "count": int(count or 1), "xp": 0, "scars": 0, "typed_line": line}
        model["members"] = {}
        *remarks, price = particulars.split(", ")
        model["cost"] = {unit: int(amount) for amount, _, unit in _SPENT.findall(price[:200])}
        for index, part in enumerate(remarks):
            label, _, number = part.rpartition(" ")
            if fold(label) == fold(self.edition.ruleset.team_name) and number.isdigit():
                model["fireteam"] = number
            elif not read_remark(part, model):
                if index:
                    return None
                model |= {"entry": [part], "name": title}
        self._own_kit(kit or "", model)
        return model

    def _own_kit(self, text: str, model: Fields) -> None:
        """A name as Firestep writes it is taken whole, whatever signs it has. The rest was typed."""
        joint = kit_joint(self.edition)
        parts = [part for _, part in split_outside_brackets(text, re.compile(joint))]
        while parts:
            runs = ((end, *without_terms(joint.join(parts[:end]))) for end in (3, 2, 1))
            end, name, terms = next((run for run in runs if run[1] in self.edition.items), (1, "", {}))
            if name:
                model.setdefault("kit", []).append(terms | {"names": [name]})
            else:
                read_kit(parts[0], self.known, model)
            parts = parts[end:]
