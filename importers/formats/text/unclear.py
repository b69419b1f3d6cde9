"""What a text leaves open: remarks on what was assumed, and unread lines with the ways to take them."""

import re

from armoury.names import fold
from importers.draft import MOST_REMARKS, Fields
from importers.parsing.name_index import NameIndex
from rosters.formats.decode import UnreadableError
from warbands.document import MAX_MODELS, MAX_UNREAD

# Each word of a note costs several look-ups.
_MOST_COMMENT_CHARACTERS = 50_000
_CAREER = ("xp", "scars", "skills", "injuries")


class UnclearLines:
    """It writes to the fields of a draft. Each model has the `line` that it was read from."""

    def __init__(self, draft: Fields, known: NameIndex) -> None:
        self.draft, self.known = draft, known
        self.comment_length = 0
        draft |= {"remarks": [], "unread": [], "interpretations": []}

    def remark(self, remark: str) -> None:
        if len(self.draft["remarks"]) >= MOST_REMARKS:
            raise UnreadableError(f"more than {MOST_REMARKS} lines of this text are not part of a list")
        self.draft["remarks"].append(remark)

    def leave_unread(self, line: str) -> None:
        if line not in self.draft["unread"]:
            self.draft["unread"].append(line)
        if len(self.draft["unread"]) > MAX_UNREAD:
            raise UnreadableError(f"more than {MAX_UNREAD} lines of this text are not part of a list")

    def add_comment(self, line: str, model: Fields | None = None) -> None:
        """A note or a question. Whether it names a purchase shows once the whole warband is known."""
        self.comment_length += len(line)
        if self.comment_length > _MOST_COMMENT_CHARACTERS:
            raise UnreadableError(f"the notes are over the limit of {_MOST_COMMENT_CHARACTERS} characters")
        (self.draft if model is None else model).setdefault("comments", []).append(line)

    def offer_interpretation(self, line: str, label: str, models: list[Fields]) -> None:
        self.draft["interpretations"].append({"line": line, "label": label, "models": models})

    def settle_count(self, model: Fields) -> None:
        """A bare figure beside an entry may be its price or how many there are: `Entries (20)`."""
        text, stated = model["entry"][0], model.get("cost") or {}
        entries = self.known.entries_named(text)
        if "count" in model or all(entry.max == 1 for entry in entries):
            return
        prices = [amount for entry in entries for amount in entry.cost.values() if amount]
        ending = re.search("(?:s|men)$", fold(text))
        is_plural = ending and not any(fold(entry.name).endswith(ending.group()) for entry in entries)
        numbered = re.fullmatch(rf"{re.escape(text)}\s+(\d+)", model.get("name", "")) if is_plural else None
        figure = int(numbered.group(1)) if numbered else stated.get("", 0) if len(stated) == 1 else 0
        is_below_its_price = 1 < figure < min(*prices, MAX_MODELS) if prices else False
        if is_plural and (is_below_its_price or (numbered and figure)):
            model |= {"count": figure} | ({"name": ""} if numbered else {"cost": None})
            self.remark(f"the {figure} beside '{text}' was read as their number")
        elif is_below_its_price:
            self.leave_unread(model["line"])
            others = model | {"count": figure - 1, "cost": None, "name": ""}
            self.offer_interpretation(model["line"], f"There are {figure} of them", [others])
        elif is_plural and prices and max(stated.values(), default=0) >= 2 * max(prices):
            self.leave_unread(model["line"])
        elif is_plural:
            self.remark(f"'{text}' has no number, and was read as one model")

    def without_reserves(self, models: list[Fields], *, has_arsenal: bool) -> list[Fields]:
        """Only a campaign has a bench. With no sign of one, nothing says whether these models take part."""
        has_past = any(model.get("status") == "dead" or any(map(model.get, _CAREER)) for model in models)
        if has_past or has_arsenal or "campaign" in self.draft:
            return models
        reserves: dict[str, list[Fields]] = {}
        for model in models:
            if model.get("status") == "benched":
                reserves.setdefault(model["line"], []).append(model)
        for line, held in reserves.items():
            quoted = line if re.search("(?i)reserve|bench", line) else f"Reserves: {line}"
            quoted += f" ({len(held)} such lines)" if len(held) > 1 and held[0] == held[1] else ""
            self.leave_unread(quoted)
            active = [model | {"status": "active"} for model in held]
            self.offer_interpretation(quoted, "In the warband", active)
            self.offer_interpretation(quoted, "Benched, in a campaign", held)
        return [model for model in models if model.get("status") != "benched"]
