"""What a reader of typed text has found so far, and where it stands."""

from importers.draft import Fields
from importers.formats.text import small_talk
from importers.formats.text.titles import has_kit_below
from importers.formats.text.unclear import UnclearLines
from importers.parsing.name_index import NameIndex


class ReaderState:
    def __init__(self, known: NameIndex) -> None:
        self.known = known
        self.draft: Fields = {"source": "text", "faction": [], "options": [], "notes": ""}
        self.unclear = UnclearLines(self.draft, known)
        self.models: list[Fields] = []
        # The line that is being read, the next few, and whether it is marked as a heading or is a signature.
        self.text = ""
        self.ahead: list[str] = []
        self.is_set_apart = False
        self.is_indented = False
        self.arsenal: Fields = {}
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

    def add_model(self, model: Fields) -> None:
        self.models.append(model)
        self.current = model

    def add_comment(self, model: Fields | None = None) -> None:
        """A builder lists every purchase, so what it calls a note is one."""
        if not self.is_exported:
            self.unclear.add_comment(self.text, model)

    def note_or_leave_unread(self, line: str, *, is_labelled: bool = True) -> None:
        """Where a label or its place above the models explains a line, only a plain purchase is in doubt."""
        if not is_labelled:
            is_set_apart = self.is_set_apart or not self.models or bool(small_talk.GREETING.match(line))
            is_harmless = small_talk.is_small_talk(line, self.known, is_set_apart=is_set_apart)
            is_harmless &= not (self.models and has_kit_below(self.ahead, self.known))
        elif self.models:
            is_harmless = not small_talk.names_a_purchase(line, self.known)
        else:
            is_harmless = not small_talk.looks_bought(line)
        if not is_harmless:
            self.unclear.leave_unread(self.text)
            return
        self.unclear.remark(f"the line '{line[:100]}' was not understood, and is kept in the notes")
        self.draft["notes"] += f"\n{line[:200]}"
        if "?" in line:
            self.add_comment()
