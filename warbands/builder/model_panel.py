"""The panel of one model: its head, its tabs and the armoury's rows."""

from collections.abc import Callable
from itertools import groupby
from operator import attrgetter
from typing import Any, NamedTuple
from urllib.parse import urlencode

from warbands.builder import campaign_panels, labels, picker
from warbands.builder.details import details_of
from warbands.builder.model_summary import kit_of, statline_of
from warbands.builder.picker import Row
from warbands.builder.trials import as_if_fielded
from warbands.builder.usual_kit import usual_kit
from warbands.combat.fighters import typical_fighter, typical_target
from warbands.edits.titles import member_names, title_of
from warbands.heraldry import heraldry_for
from warbands.rules import Sheet, SheetModel, costs
from warbands.stat_blocks import grouped
from warbands.templatetags.fragments import version_of

DETAILS_TAB = "Details"
AFFORDABLE_TAB = "Affordable"

# Rows that are equal in price or in odds stay in the order of their names.
_SORTS: dict[str, Callable[[Row], tuple[Any, ...]]] = {
    "name": lambda row: (row.item,),
    "price": lambda row: (row.list_price, row.item),
    "odds": lambda row: (-row.chance, row.item),
}


class Preferences(NamedTuple):
    """How this browser likes the armoury. Each is kept in the session under its own name."""

    # The key of what the odds are against.
    target: str = ""
    sort: str = ""


class Stepper(NamedTuple):
    model_id: str
    size: int


class Menu(NamedTuple):
    model_id: str
    title: str
    removal: str
    has_photo: bool
    is_benched: bool


class TabBar(NamedTuple):
    model_id: str
    names: tuple[str, ...]
    current: str


class RowMenus(NamedTuple):
    """The order of the rows, and what their odds are against. There are no targets where no row has odds."""

    sorts: tuple[str, ...]
    sort: str
    targets: tuple[tuple[str, str], ...]
    target: str


class RowTools(NamedTuple):
    """The search box and the menus above the rows."""

    model_id: str
    tab: str
    query: str
    menus: RowMenus


class Neighbour(NamedTuple):
    title: str
    query: str


class Neighbours(NamedTuple):
    previous: Neighbour | None
    following: Neighbour | None


class RowGroup(NamedTuple):
    key: str
    heading: str
    rows: list[Row]


def valid_tab(sheet: Sheet, model: SheetModel, tab: str) -> str:
    """The tab that was asked for if the model has it, and otherwise its first useful one."""
    if tab in (*_tab_names(sheet, model), DETAILS_TAB, AFFORDABLE_TAB):
        return tab
    return picker.first_useful_tab(model.loadout) or DETAILS_TAB


def _tab_names(sheet: Sheet, model: SheetModel) -> tuple[str, ...]:
    has_arsenal = sheet.arsenal and sheet.document.campaign
    return (*picker.tabs_of(model.loadout), *([campaign_panels.arsenal_tab(sheet)] if has_arsenal else []))


def model_panel(
    sheet: Sheet, stack: list[SheetModel], tab: str, query: str, preferences: Preferences
) -> dict[str, Any]:
    model, livery = stack[0], heraldry_for(sheet)
    context: dict[str, Any] = {
        "model": model,
        "model_id": str(model.id),
        "title": title_of(stack),
        "member_names": member_names(stack),
        "count": len(stack),
        "livery": livery,
        "photo_version": version_of(repr((model.id, model.name, model.model.photo, livery))),
        "price": sheet.catalogue.edition.short_price(model.cost),
        "price_sum": _price_sum(sheet, model),
        "stepper": Stepper(str(model.id), len(stack)),
        "menu": _menu(sheet, stack),
        "neighbours": _neighbours(sheet, model, tab),
        "tab_bar": TabBar(str(model.id), _tab_names(sheet, model), "" if query else tab),
        "details": None,
        "store_rows": None,
    }
    if not query and tab == DETAILS_TAB:
        return context | details_of(sheet, stack)
    context |= {"statline": statline_of(model), "kit": kit_of(sheet, stack)}
    if not query and tab == campaign_panels.arsenal_tab(sheet):
        return context | {"store_rows": campaign_panels.issue_rows(sheet, model)}
    sheet = as_if_fielded(sheet, model.id)
    return context | _armoury(sheet, sheet.stack_of(model.id)[0], tab, query, preferences)


def _price_sum(sheet: Sheet, model: SheetModel) -> str:
    price = sheet.catalogue.edition.short_price
    parts = {"kit": costs.difference(model.purchase_cost, model.entry_cost)}
    if model.premiums:
        parts["record"] = costs.difference(model.cost, model.purchase_cost)
    terms = (f"+ {price(cost)} {name}".replace("+ −", "− ") for name, cost in parts.items())
    return " ".join([price(model.entry_cost), *terms])


def _menu(sheet: Sheet, stack: list[SheetModel]) -> Menu:
    model = stack[0]
    return Menu(
        model_id=str(model.id),
        title=title_of(stack),
        removal=labels.model_removal(sheet, stack),
        has_photo=bool(model.model.photo),
        is_benched=bool(model.model.benched or model.career.benched),
    )


def _neighbours(sheet: Sheet, model: SheetModel, tab: str) -> Neighbours:
    """The stacks before and after this model's, as the roster shows them."""
    stacks = [*(stack for group in grouped(sheet).values() for stack in group), *sheet.bench_stacks]
    place = next(index for index, stack in enumerate(stacks) if stack[0].id == model.id)
    before, after = stacks[:place], stacks[place + 1 :]
    return Neighbours(
        _neighbour(before[-1], tab) if before else None, _neighbour(after[0], tab) if after else None
    )


def _neighbour(stack: list[SheetModel], tab: str) -> Neighbour:
    """The tab is kept, unless nothing on it could ever be for this model."""
    loadout = stack[0].loadout
    offers = picker.tabs_of(loadout).get(tab)
    is_kept = not offers or any(picker.is_within_reach(loadout, offer) for offer in offers)
    return Neighbour(title_of(stack), urlencode({"model": stack[0].id} | ({"tab": tab} if is_kept else {})))


def _armoury(
    sheet: Sheet, model: SheetModel, tab: str, query: str, preferences: Preferences
) -> dict[str, Any]:
    edition, figures = sheet.catalogue.edition, sheet.catalogue.edition.ruleset.battle
    target = typical_target(edition, preferences.target).key if figures else ""
    fighter = typical_fighter(edition, target) if figures else None
    usual, allowance = [], ""
    if query:
        rows = picker.rows_for(sheet, model, picker.search(model, query), fighter)
    elif tab == AFFORDABLE_TAB:
        rows = picker.rows_for(sheet, model, picker.all_offers(model), fighter)
        rows = [row for row in rows if row.is_affordable or row.is_owned]
    else:
        offers = picker.tabs_of(model.loadout)[tab]
        rows = picker.rows_for(sheet, model, offers, fighter)
        usual = picker.rows_for(sheet, model, usual_kit(sheet.catalogue, model.entry.key, tab), fighter)
        allowance = model.entry.battlekit if offers[0].category.is_upgrade else ""
    sorts = tuple(name for name in _SORTS if figures or name != "odds")
    sort = preferences.sort if preferences.sort in sorts else sorts[0]
    has_odds = any(row.odds for row in (*rows, *usual))
    targets = tuple((each.key, each.name) for each in figures.targets) if figures and has_odds else ()
    return {
        "row_groups": _row_groups(rows, usual, sort),
        "row_tools": RowTools(str(model.id), tab, query, RowMenus(sorts, sort, targets, target)),
        "allowance": allowance,
    }


def _row_groups(rows: list[Row], usual: list[Row], sort: str) -> list[RowGroup]:
    """What can be taken comes before what is barred. A book's own sections of upgrades stay as they are."""
    loose = sorted((row for row in rows if not row.heading), key=_SORTS[sort])
    sections = groupby((row for row in rows if row.heading), attrgetter("heading"))
    barred = sorted((row for row in loose if row.is_barred), key=attrgetter("is_out_of_reach"))
    open_rows = RowGroup("open", "", [row for row in loose if not row.is_barred])
    others = [
        RowGroup("usual", "Usual kit from other tabs", sorted(usual, key=_SORTS[sort])),
        RowGroup("barred", "Barred, but yours to take", barred),
    ]
    groups = [
        open_rows,
        *(RowGroup(str(place), heading, list(run)) for place, (heading, run) in enumerate(sections)),
        # A tab always begins with kit of its own.
        *(others if any(not row.is_owned for row in open_rows.rows) else reversed(others)),
    ]
    return [group for group in groups if group.rows]
