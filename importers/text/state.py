"""What a reader of typed text has found so far, and where it stands."""

from importers.text import chatter
from importers.text.doubts import Doubts
from importers.text.known import Known
from importers.text.pieces import Fields
from importers.text.titles import has_kit_below


class ReaderState:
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

    def set_aside(self, model: Fields | None = None) -> None:
        """A builder lists every purchase, so what it calls a note is one."""
        if not self.is_exported:
            self.doubts.set_aside(self.text, model)

    def pass_over(self, line: str, *, is_labelled: bool = True) -> None:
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
            self.set_aside()
