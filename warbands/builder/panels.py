"""The panel beside the roster (above it, on a phone): which one is open, and what it shows."""

from dataclasses import dataclass, replace
from typing import Any
from urllib.parse import urlencode

from django.http import QueryDict

from warbands.builder import campaign_panels, labels, picker
from warbands.builder.recruiting import recruit_rows
from warbands.builder.remedies import notice
from warbands.combat.fighters import typical_fighter, typical_target
from warbands.edits import neighbour_of, stack_to_join, tallied, title_of
from warbands.rules import Sheet, SheetModel, costs, fireteams
from warbands.rules.hands import count_hands
from warbands.rules.levels import earns_experience, experience_of
from warbands.rules.loadout import Piece
from warbands.rules.options import values_of
from warbands.stat_blocks import reminder_of, stat_block_of
from warbands.text import whole_number

DETAILS_TAB = "Details"
AFFORDABLE_TAB = "Affordable"
_VIEWS = ("recruit", "settings", "problems", "spend")
_CAMPAIGN_VIEWS = ("force", "arsenal")
# "Spend the rest" tries the whole armoury on each model, so it looks at this many and links to the others.
_SPEND_MODELS = 16
_SPEND_ROWS = 6


@dataclass(frozen=True)
class HandGauge:
    name: str
    used: int
    size: int

    @property
    def dots(self) -> list[str]:
        full = min(self.used, self.size)
        return ["full"] * full + ["free"] * (self.size - full) + ["over"] * (self.used - full)


@dataclass(frozen=True)
class KitRow:
    copy_id: int
    piece: Piece
    price: str
    # Empty if it cannot be sold.
    sale: str
    drop_scope: str
    warning: str


@dataclass(frozen=True)
class TabBar:
    model_id: str
    names: tuple[str, ...]
    current: str


@dataclass(frozen=True)
class TargetBar:
    targets: tuple[tuple[str, str], ...]
    current: str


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
        if view in _CAMPAIGN_VIEWS:
            return cls(view, tab=query.get("tab", "")[:80])
        return cls(view if view in _VIEWS else "")

    def valid_for(self, sheet: Sheet) -> "Panel":
        """Closed if its model is gone, and on a tab that the model has."""
        if self.model is None:
            return Panel() if self.view in _CAMPAIGN_VIEWS and not sheet.document.campaign else self
        if not (stack := sheet.stack_of(self.model)):
            return Panel()
        tab = self.tab
        if tab not in (*_tab_names(sheet, stack[0]), DETAILS_TAB, AFFORDABLE_TAB):
            tab = picker.first_useful_tab(stack[0].loadout) or DETAILS_TAB
        return replace(self, model=stack[0].id, tab=tab)

    @property
    def query(self) -> str:
        subject = {"model": self.model} if self.model else {"view": self.view}
        fields = {**subject, "tab": self.tab, "q": self.q}
        return urlencode({name: value for name, value in fields.items() if value})

    @property
    def template(self) -> str:
        return f"warbands/panels/{self.view or 'recruit'}.html"

    def context(self, sheet: Sheet, target: str) -> dict[str, Any]:
        """`target` is the key of what the armoury's odds are against."""
        if self.model:
            return _model_panel(sheet, sheet.stack_of(self.model), self, target)
        if self.view == "arsenal":
            return campaign_panels.arsenal_panel(sheet, self.tab)
        others = {
            "settings": _settings_panel,
            "problems": _problems_panel,
            "spend": _spend_panel,
            "force": campaign_panels.force_panel,
        }
        return others[self.view](sheet) if self.view in others else {"recruits": recruit_rows(sheet)}


def _tab_names(sheet: Sheet, model: SheetModel) -> tuple[str, ...]:
    has_arsenal = sheet.arsenal and sheet.document.campaign
    return (*picker.tabs_of(model.loadout), *([campaign_panels.ARSENAL_TAB] if has_arsenal else []))


def _model_panel(sheet: Sheet, stack: list[SheetModel], panel: Panel, target_key: str) -> dict[str, Any]:
    model, price = stack[0], sheet.catalogue.edition.short_price
    tabs = picker.tabs_of(model.loadout)
    carried = (piece.offer.item.title for piece in model.loadout.pieces if not piece.offer.line.gives)
    context = {
        "model": model,
        "model_id": str(model.id),
        "title": title_of(stack),
        "count": len(stack),
        "removal": labels.model_removal(sheet, stack),
        "carried": ", ".join(tallied(carried)),
        "entry_price": price(model.entry_cost),
        "kit_price": price(costs.difference(model.cost, model.entry_cost)),
        "model_price": price(model.cost),
        "gauges": [HandGauge(pool.name, used, pool.size) for pool, used, *_ in count_hands(model.loadout)],
        "tab_bar": TabBar(str(model.id), _tab_names(sheet, model), "" if panel.q else panel.tab),
    }
    if not panel.q and panel.tab == DETAILS_TAB:
        return context | _details(sheet, stack)
    if not panel.q and panel.tab == campaign_panels.ARSENAL_TAB:
        return context | {"store_rows": campaign_panels.issue_rows(sheet, model)}
    edition, figures = sheet.catalogue.edition, sheet.catalogue.edition.ruleset.battle
    target = typical_target(edition, target_key).key if figures else ""
    fighter = typical_fighter(edition, target) if figures else None
    if panel.q:
        rows = picker.rows_for(sheet, model, picker.search(model, panel.q), fighter)
    elif panel.tab == AFFORDABLE_TAB:
        rows = picker.affordable_rows(sheet, model, fighter)
    else:
        rows = picker.rows_for(sheet, model, tabs[panel.tab], fighter)
        context["allowance"] = model.entry.battlekit if tabs[panel.tab][0].category.is_upgrade else ""
    if figures and any(row.odds for row in rows):
        context["target_bar"] = TargetBar(tuple((each.key, each.name) for each in figures.targets), target)
    return context | {"rows": rows}


def _details(sheet: Sheet, stack: list[SheetModel]) -> dict[str, Any]:
    model, edition = stack[0], sheet.catalogue.edition
    members = fireteams.teams_of(sheet)
    teams = sorted({*range(1, fireteams.allowance(sheet) + 1), *members})
    others, joins = [other for other in sheet.stacks if other is not stack], stack_to_join(sheet, stack)
    return {
        "details": stat_block_of(edition, stack),
        "bought": [_kit_row(sheet, stack, place) for place in range(len(model.bought))],
        "list_price": edition.price_text(costs.total(piece.cost for piece in model.loadout.bought)),
        "entry_price_text": edition.price_text(model.entry_cost),
        "building_rules": [reminder_of(edition, rule) for rule in model.loadout.abilities if rule.building],
        "fireteams": [
            (number, ", ".join(member.name for member in members.get(number, ()))) for number in teams
        ],
        "experience": str(experience_of(model))
        if earns_experience(model) or (edition.ruleset.levels and model.career.xp)
        else "",
        "takers": [(other[0].id, labels.taker(stack, other)) for other in others],
        "has_stacks": len(sheet.stacks) < len(sheet.models),
        "joins": title_of(joins) if joins else "",
        "is_first": not neighbour_of(sheet, stack, -1),
        "is_last": not neighbour_of(sheet, stack, 1),
    }


def _kit_row(sheet: Sheet, stack: list[SheetModel], place: int) -> KitRow:
    edition, (copy, piece) = sheet.catalogue.edition, stack[0].copies[place]
    total = costs.total(member.bought[place].cost for member in stack)
    return KitRow(
        copy_id=copy.id,
        piece=piece,
        price=edition.price_text(piece.cost),
        sale=labels.carried_sale(sheet, stack, place) if sheet.document.campaign else "",
        drop_scope=labels.for_all(edition, len(stack), "from", total),
        warning=labels.removal_warning(sheet, stack, place),
    )


def _settings_panel(sheet: Sheet) -> dict[str, Any]:
    catalogue = sheet.catalogue
    chosen = {choice.option: choice.value for choice in sheet.document.choices}
    return {
        "options": [
            (key, option, values_of(catalogue, option).items(), chosen.get(key))
            for key, option in catalogue.options.items()
        ],
        "list_rules": [reminder_of(catalogue.edition, rule) for rule in catalogue.list.rules],
    }


def _problems_panel(sheet: Sheet) -> dict[str, Any]:
    found = {}
    for problem in (*sheet.problems, *sheet.notes):
        stack = sheet.stack_of(problem.model or 0)
        owner = (stack[0].id, title_of(stack)) if stack else None
        if (owner, problem.message) not in found:
            found[owner, problem.message] = (owner, notice(sheet, problem))
    return {"all_notices": list(found.values())}


def _spend_panel(sheet: Sheet) -> dict[str, Any]:
    recruits = [row for rows in recruit_rows(sheet).values() for row in rows if not row.barred]
    buyers = []
    for index, stack in enumerate(sheet.stacks):
        rows = picker.affordable_rows(sheet, stack[0]) if index < _SPEND_MODELS else None
        if rows != []:
            shown = (rows or [])[:_SPEND_ROWS]
            buyers.append((stack[0].id, title_of(stack), len(stack), shown, len(rows or ())))
    return {"affordable_recruits": recruits, "buyers": buyers}
