"""Filling in the form of an event's rules as a browser would."""

from html.parser import HTMLParser

from warbands.document import Event, EventRules

REAL = EventRules(
    edition=("trench-crusade-1.0.2",),
    budget={"ducats": 800, "glory": 6},
    most_models=14,
    banned=("Glory Item",),
)


def tournament(rules=REAL, **changes):
    return Event(name="Mud Cup", rules=rules.model_copy(update=changes), kind="tournament", slug="0" * 12)


def copy_of(event):
    """As a warband has it that no longer follows the event."""
    return Event(name=event.name, rules=event.rules)


class _Fields(HTMLParser):
    def __init__(self):
        super().__init__()
        self.values, self.select, self.textarea = {}, None, None

    def handle_starttag(self, tag, attrs):
        found = dict(attrs)
        if tag == "input" and found.get("type") not in ("checkbox", "radio") and "name" in found:
            self.values[found["name"]] = found.get("value", "")
        elif tag == "input" and "checked" in found:
            self.values[found["name"]] = found.get("value", "on")
        elif tag == "select":
            self.select = found["name"]
        elif tag == "option" and ("selected" in found or self.select not in self.values):
            self.values[self.select] = found["value"]
        elif tag == "textarea":
            self.textarea = found["name"]

    def handle_data(self, data):
        if self.textarea:
            self.values[self.textarea] = data.removeprefix("\n").replace("\n", "\r\n")

    def handle_endtag(self, tag):
        self.textarea = None


def as_shown(html):
    """What a page's forms would send untouched."""
    parser = _Fields()
    parser.feed(html)
    return parser.values
