"""The panel of one model: its head, its tabs and the armoury's rows."""

from dataclasses import dataclass
from typing import Any

from warbands.builder import campaign_panels, labels, picker
from warbands.builder.details import details_of
from warbands.builder.trials import as_if_fielded
from warbands.combat.fighters import typical_fighter, typical_target
from warbands.edits import tallied, title_of
from warbands.rules import Sheet, SheetModel, costs
from warbands.rules.hands import count_hands

DETAILS_TAB = "Details"
AFFORDABLE_TAB = "Affordable"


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
class TabBar:
    model_id: str
    names: tuple[str, ...]
    current: str


@dataclass(frozen=True)
class TargetBar:
    targets: tuple[tuple[str, str], ...]
    current: str


def valid_tab(sheet: Sheet, model: SheetModel, tab: str) -> str:
    """The tab that was asked for if the model has it, and otherwise its first useful one."""
    if tab in (*_tab_names(sheet, model), DETAILS_TAB, AFFORDABLE_TAB):
        return tab
    return picker.first_useful_tab(model.loadout) or DETAILS_TAB


def _tab_names(sheet: Sheet, model: SheetModel) -> tuple[str, ...]:
    has_arsenal = sheet.arsenal and sheet.document.campaign
    return (*picker.tabs_of(model.loadout), *([campaign_panels.ARSENAL_TAB] if has_arsenal else []))


def model_panel(
    sheet: Sheet, stack: list[SheetModel], tab: str, query: str, target_key: str
) -> dict[str, Any]:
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
        "tab_bar": TabBar(str(model.id), _tab_names(sheet, model), "" if query else tab),
    }
    if not query and tab == DETAILS_TAB:
        return context | details_of(sheet, stack)
    if not query and tab == campaign_panels.ARSENAL_TAB:
        return context | {"store_rows": campaign_panels.issue_rows(sheet, model)}
    sheet = as_if_fielded(sheet, model.id)
    model = sheet.stack_of(model.id)[0]
    edition, figures = sheet.catalogue.edition, sheet.catalogue.edition.ruleset.battle
    target = typical_target(edition, target_key).key if figures else ""
    fighter = typical_fighter(edition, target) if figures else None
    if query:
        rows = picker.rows_for(sheet, model, picker.search(model, query), fighter)
    elif tab == AFFORDABLE_TAB:
        rows = picker.affordable_rows(sheet, model, fighter)
    else:
        rows = picker.rows_for(sheet, model, tabs[tab], fighter)
        context["allowance"] = model.entry.battlekit if tabs[tab][0].category.is_upgrade else ""
    if figures and any(row.odds for row in rows):
        context["target_bar"] = TargetBar(tuple((each.key, each.name) for each in figures.targets), target)
    return context | {"rows": rows}
