"""The panel beside the roster (above it, on a phone): which one is open, and what it shows."""

from dataclasses import dataclass, replace
from typing import Any
from urllib.parse import urlencode

from django.http import QueryDict

from warbands.builder import campaign_panels
from warbands.builder.look_panel import look_panel
from warbands.builder.model_panel import Preferences, model_panel, valid_tab
from warbands.builder.overview import overview_panel
from warbands.builder.readiness import is_far_under_budget
from warbands.builder.recruiting import recruit_panel
from warbands.builder.remedies import MOST_STACKS_WITH_REMEDIES, bare_notice, notice
from warbands.builder.spending import spend_panel
from warbands.edits import Change
from warbands.edits.titles import title_of
from warbands.rules import Sheet
from warbands.rules.options import values_of
from warbands.text import whole_number

_VIEWS = ("recruit", "settings", "look", "problems", "spend")
_CAMPAIGN_VIEWS = ("force", "arsenal")
# The player adds one thing after another from these, so a new model does not take their place.
_VIEWS_THAT_STAY = ("recruit", "bring", "spend")
_RECRUITING_COMMANDS = ("add-one ", "remove-one ", "split ")


@dataclass(frozen=True)
class Panel:
    view: str = ""
    model: int | None = None
    tab: str = ""
    q: str = ""

    @classmethod
    def asked_for(cls, query: QueryDict) -> "Panel":
        model, view = whole_number(query.get("model", "")), query.get("view", "")
        if model is not None:
            return cls("model", model, query.get("tab", "")[:80], query.get("q", "").strip()[:80])
        if view in (*_CAMPAIGN_VIEWS, "bring"):
            return cls(view, tab=query.get("tab", "")[:80])
        return cls(view if view in _VIEWS else "")

    def valid_for(self, sheet: Sheet) -> "Panel":
        """Closed if its model is gone, and on a tab that the model has."""
        if self.model is None:
            if self.view == "arsenal" and not sheet.shows_arsenal:
                return Panel()
            return Panel() if self.view in _CAMPAIGN_VIEWS and not sheet.document.campaign else self
        if not (stack := sheet.stack_of(self.model)):
            return Panel()
        return replace(self, model=stack[0].id, tab=valid_tab(sheet, stack[0], self.tab))

    @property
    def query(self) -> str:
        subject = {"model": self.model} if self.model else {"view": self.view}
        fields = {**subject, "tab": self.tab, "q": self.q}
        return urlencode({name: value for name, value in fields.items() if value})

    def after(self, command: str, change: Change | None) -> "Panel":
        """The panel to show once an edit is made."""
        if not self.view and command.startswith(_RECRUITING_COMMANDS):
            # The idle panel would give way to the overview while the player is still recruiting.
            return Panel("recruit")
        if change and change.opens and self.view not in _VIEWS_THAT_STAY:
            return Panel("model", change.opens)
        return self

    def or_idle(self, sheet: Sheet) -> "Panel":
        """A wide screen shows a panel even when none is open."""
        return self if self.view else Panel("recruit" if is_far_under_budget(sheet) else "overview")

    @property
    def template(self) -> str:
        return f"warbands/panels/{self.view}.html"

    def context(self, sheet: Sheet, preferences: Preferences) -> dict[str, Any]:
        if self.model:
            return model_panel(sheet, sheet.stack_of(self.model), self.tab, self.q, preferences)
        if self.view == "bring":  # its rows depend on who is asking, so the view adds them
            return {}
        if self.view == "arsenal":
            return campaign_panels.arsenal_panel(sheet, self.tab)
        others = {
            "recruit": recruit_panel,
            "overview": overview_panel,
            "settings": _settings_panel,
            "look": look_panel,
            "problems": _problems_panel,
            "spend": spend_panel,
            "force": campaign_panels.force_panel,
        }
        return others[self.view](sheet)


def _settings_panel(sheet: Sheet) -> dict[str, Any]:
    catalogue = sheet.catalogue
    chosen = {choice.option: choice.value for choice in sheet.document.choices}
    return {
        "options": [
            (key, option, values_of(catalogue, option).items(), chosen.get(key))
            for key, option in catalogue.options.items()
        ],
    }


def _problems_panel(sheet: Sheet) -> dict[str, Any]:
    found = {}
    with_remedies: set[int] = set()
    for problem in (*sheet.problems, *sheet.notes):
        stack = sheet.stack_of(problem.model or 0)
        owner = (stack[0].id, title_of(stack)) if stack else None
        if stack and len(with_remedies) < MOST_STACKS_WITH_REMEDIES:
            with_remedies.add(stack[0].id)
        if (owner, problem.message) not in found:
            make = bare_notice if stack and stack[0].id not in with_remedies else notice
            found[owner, problem.message] = (owner, make(sheet, problem))
    return {"all_notices": list(found.values())}
