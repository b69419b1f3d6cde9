"""From a .ros to the lists and dicts of the JSON form."""

import re
from typing import Any

from defusedxml import DefusedXmlException
from defusedxml.ElementTree import DefusedXMLParser, ParseError

from rosters.formats.decode import UnreadableError

MAX_XML_DEPTH = 64
# A real file has about one element for every 150 bytes.
MAX_XML_ELEMENTS = 100_000

GAME_DATA = "this is a builder's game data, not a warband; export the list as .ros, .rosz or JSON"
_LISTS = frozenset(("forces", "selections", "costs", "costlimits", "categories", "profiles"))
_DECLARATION = re.compile(r"\A\s*<\?xml[^>]{0,200}>", re.IGNORECASE)


def parse_xml(text: str) -> dict[str, Any]:
    """The fields of the <roster>."""
    builder = _Builder()
    parser = DefusedXMLParser(target=builder, forbid_dtd=True)
    try:
        # The text is decoded already, whatever encoding it declares.
        parser.feed(_DECLARATION.sub("", text).encode(errors="replace"))
        parser.close()
    except DefusedXmlException:
        raise UnreadableError("XML with a DOCTYPE or entities is refused; a .ros file has neither") from None
    except ParseError as error:
        cause = str(error).partition(":")[0]
        raise UnreadableError(f"the XML breaks at line {error.position[0]} ({cause})") from None
    except (LookupError, ValueError):
        raise UnreadableError("the XML declares an encoding that cannot be read") from None
    return builder.roster


class _Builder:
    """A parser's target that stops at the first element over a limit, and keeps only what is read later."""

    def __init__(self) -> None:
        self.roster: dict[str, Any] = {}
        # For each open element: a list, its fields, or None if nothing in it is kept.
        self._open: list[list[Any] | dict[str, Any] | None] = []
        self._notes: list[str] | None = None
        self._count = 0

    def start(self, tag: str, attributes: dict[str, str]) -> None:
        self._count += 1
        if self._count > MAX_XML_ELEMENTS:
            raise UnreadableError(f"the XML has more than the limit of {MAX_XML_ELEMENTS} elements")
        if len(self._open) >= MAX_XML_DEPTH:
            raise UnreadableError(f"the XML is nested deeper than the limit of {MAX_XML_DEPTH}")
        name = tag.rpartition("}")[2].lower()
        made: list[Any] | dict[str, Any] | None = None
        if not self._open:
            if name in ("catalogue", "gamesystem"):
                raise UnreadableError(GAME_DATA)
            if name != "roster":
                raise UnreadableError("this XML is not a roster from New Recruit or BattleScribe")
            made = self.roster = dict(attributes)
        elif isinstance(parent := self._open[-1], list):
            parent.append(made := dict(attributes))
        elif parent is not None and name in _LISTS:
            made = parent[name] = []
        elif parent is not None and name == "customnotes":
            self._notes = []
        self._open.append(made)

    def data(self, text: str) -> None:
        if self._notes is not None:
            self._notes.append(text)

    def end(self, tag: str) -> None:
        self._open.pop()
        if self._notes is not None and self._open and isinstance(owner := self._open[-1], dict):
            owner["customnotes"], self._notes = "".join(self._notes), None

    def close(self) -> None:
        pass
