from collections.abc import Mapping
from dataclasses import replace
from random import SystemRandom
from typing import Any, TypeVar

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.cache import patch_vary_headers
from django.utils.http import urlencode
from django.views.decorators.http import require_safe

from armoury.catalogue import catalogue_of
from armoury.edition import Edition
from armoury.registry import NotInstalledError
from armoury.scenarios import RollsError, editions_of_game, generator_of, roll_scenario, rolled_scenario
from compendium import pages
from compendium.differences import differences_between
from compendium.reference import reference_of
from compendium.roll_tables import DiceForm, random_dice, rows_naming, shown_rows
from compendium.search import search
from warbands.errors import NotFoundError
from warbands.packs import registry_of
from warbands.stat_blocks import Reminder, reminder_of

Thing = TypeVar("Thing")

_MOST_HITS = 30

# The page of one thing marks the tab that lists it.
_PARENT_TABS = {
    "list": "index",
    "entry": "index",
    "item": "items",
    "keyword": "keywords",
    "scenario": "scenarios",
    "roll_table": "roll_tables",
}


def _edition(request: HttpRequest, path: str) -> Edition:
    try:
        return registry_of(request).edition_at(path)
    except NotInstalledError:
        raise NotFoundError("No such edition is installed.") from None


def _find(things: Mapping[str, Thing], key: str, edition: Edition) -> Thing:
    if key not in things:
        raise NotFoundError(f"{edition.name} has nothing at this address.")
    return things[key]


def _page(
    request: HttpRequest, name: str, edition: Edition, partial: str = "", status: int = 200, **context: Any
) -> HttpResponse:
    """A tap on a term asks through htmx, and gets just the page's content, to show in a dialog."""
    frame = "compendium/dialog.html" if getattr(request, "htmx", False) else "compendium/base.html"
    context |= {"frame": frame, "edition": edition, "tab": _PARENT_TABS.get(name, name)}
    response = render(request, f"compendium/{name}.html{partial}", context, status=status)
    patch_vary_headers(response, ["HX-Request"])
    return response


@require_safe
def default_edition(request: HttpRequest) -> HttpResponse:
    return redirect("edition", registry_of(request).rulesets[0].key)


@require_safe
def index(request: HttpRequest, path: str) -> HttpResponse:
    edition, query = _edition(request, path), request.GET.get("q", "").strip()[:80]
    hits = search(edition, query) if query else []
    return _page(
        request,
        "index",
        edition,
        partial="#results" if getattr(request, "htmx", False) else "",
        query=query,
        hits=hits[:_MOST_HITS],
        found=len(hits),
        factions=[(faction, edition.variants_of(faction)) for faction in edition.factions.values()],
        editions=registry_of(request).editions(),
    )


@require_safe
def faction_list(request: HttpRequest, path: str, key: str) -> HttpResponse:
    edition = _edition(request, path)
    catalogue = catalogue_of(edition, _find(edition.lists, key, edition).key)
    sections: dict[str, list[pages.Sale]] = {category.name: [] for category in edition.ruleset.categories}
    for sale in pages.sales_of(catalogue):
        sections[sale.offer.category.name].append(sale)
    sections["Glory Items, in a campaign"] = pages.glory_sales(catalogue)
    options = [
        Reminder(option.name, option.text, edition.short_source(option)) for option in catalogue.list.options
    ]
    return _page(
        request,
        "list",
        edition,
        catalogue=catalogue,
        budget=edition.price_text(catalogue.budget),
        source=edition.source(catalogue.list),
        kin=[catalogue.faction, *edition.variants_of(catalogue.faction)],
        rules=[reminder_of(edition, rule) for rule in catalogue.list.rules] + options,
        general_rules=[reminder_of(edition, rule) for rule in edition.rules],
        entries=[
            (entry, pages.how_many(entry), pages.entry_block(catalogue, entry))
            for entry in catalogue.list.entries
            if entry.max != 0
        ],
        banned=[entry for entry in catalogue.list.entries if entry.max == 0],
        sections=[(name, sales) for name, sales in sections.items() if sales],
    )


@require_safe
def entry(request: HttpRequest, path: str, list_key: str, key: str) -> HttpResponse:
    edition = _edition(request, path)
    catalogue = pages.catalogue_with(catalogue_of(edition, _find(edition.lists, list_key, edition).key), key)
    found = _find(catalogue.entries, key, edition)
    block = pages.entry_block(catalogue, found)
    return _page(
        request,
        "entry",
        edition,
        catalogue=catalogue,
        entry=found,
        how_many=pages.how_many(found),
        # The page lists the abilities itself, so that each has an id for search to link to.
        model=replace(block, abilities=()),
        abilities=block.abilities,
        source=edition.source(found),
        sales=pages.upgrades_for(catalogue, found),
    )


@require_safe
def items(request: HttpRequest, path: str) -> HttpResponse:
    edition = _edition(request, path)
    ordered = sorted(edition.items.values(), key=lambda found: found.key)
    sections = [
        (category.name, [found for found in ordered if found.category == category.key])
        for category in edition.ruleset.categories
    ]
    return _page(request, "items", edition, sections=[section for section in sections if section[1]])


@require_safe
def item(request: HttpRequest, path: str, key: str) -> HttpResponse:
    edition = _edition(request, path)
    found = _find(edition.items_by_key, key, edition)
    line = pages.item_line(edition, found)
    keywords = {known.key: known for known in filter(None, map(edition.keyword, line.keywords))}.values()
    return _page(
        request,
        "item",
        edition,
        item=found,
        line=line,
        # A layer may print in full what the edition has only from a source without pages.
        source=edition.source(found if found.page else found.cite("text")),
        glossary=[reminder_of(edition, known) for known in keywords],
        sales=pages.sellers_of(edition, found),
        owners=pages.owners_of(edition, found),
        rolled_on=rows_naming(edition, "items", found.name),
    )


@require_safe
def keywords(request: HttpRequest, path: str) -> HttpResponse:
    edition = _edition(request, path)
    ordered = sorted(edition.keywords, key=lambda known: known.name.casefold())
    rows = [(known, edition.short_source(known.cite("text"))) for known in ordered]
    return _page(request, "keywords", edition, keywords=rows)


@require_safe
def keyword(request: HttpRequest, path: str, key: str) -> HttpResponse:
    edition = _edition(request, path)
    found = _find({known.key: known for known in edition.keywords}, key, edition)
    bearers = [thing for thing in edition.items.values() if found in map(edition.keyword, thing.keywords)]
    return _page(
        request, "keyword", edition, keyword=found, source=edition.source(found.cite("text")), bearers=bearers
    )


@require_safe
def rulings(request: HttpRequest, path: str) -> HttpResponse:
    edition = _edition(request, path)
    rows = [(ruling, edition.source(ruling)) for ruling in edition.rulings]
    return _page(request, "rulings", edition, rulings=rows)


@require_safe
def campaign(request: HttpRequest, path: str) -> HttpResponse:
    edition = _edition(request, path)
    if (rules := edition.campaign) is None:
        raise NotFoundError(f"{edition.name} has no campaign rules.")
    source = edition.short_source(rules.cite("forces"))
    return _page(request, "campaign", edition, listings=rules.listings(edition), source=source)


@require_safe
def differences(request: HttpRequest) -> HttpResponse:
    registry, asked = registry_of(request), request.GET.get("new") or request.GET.get("old")
    game = _edition(request, asked).ruleset.game if asked else ""
    editions = registry.editions(registry.rulesets_of(game))
    paths = [path for path, _ in editions if "+" not in path] or [str(asked)]
    old = _edition(request, request.GET.get("old") or paths[-1])
    new = _edition(request, request.GET.get("new") or paths[0])
    return _page(
        request, "differences", new, old=old, editions=editions, sections=differences_between(old, new)
    )


@require_safe
def reference(request: HttpRequest, path: str) -> HttpResponse:
    edition = _edition(request, path)
    if not edition.reference:
        raise NotFoundError(f"{edition.name} has no rules reference.")
    return _page(request, "reference", edition, reference=reference_of(edition))


@require_safe
def scenarios(request: HttpRequest, path: str) -> HttpResponse:
    edition = _edition(request, path)
    if not edition.scenarios:
        raise NotFoundError(f"{edition.name} has no scenarios.")
    return _page(request, "scenarios", edition, editions=editions_of_game(registry_of(request), edition))


@require_safe
def scenario(request: HttpRequest, path: str, key: str) -> HttpResponse:
    edition = _edition(request, path)
    found = _find(edition.scenarios, key, edition)
    source, rolled_on = edition.source(found), rows_naming(edition, "scenarios", found.name)
    return _page(request, "scenario", edition, scenario=found, source=source, rolled_on=rolled_on)


@require_safe
def generator(request: HttpRequest, path: str) -> HttpResponse:
    edition, rolls = _edition(request, path), request.GET.get("rolls", "")[:40]
    if not generator_of(edition):
        raise NotFoundError(f"{edition.name} has no scenario generator.")
    if not rolls:
        return redirect(f"{request.path}?rolls={roll_scenario(edition, SystemRandom())}")
    try:
        found = rolled_scenario(edition, rolls)
    except RollsError as error:
        return _page(request, "scenario", edition, status=422, error=error, rolls=rolls)
    return _page(request, "scenario", edition, scenario=found, source=edition.source(found), rolls=rolls)


@require_safe
def roll_tables(request: HttpRequest, path: str) -> HttpResponse:
    edition = _edition(request, path)
    if not edition.roll_tables:
        raise NotFoundError(f"{edition.name} has no roll tables.")
    tables = [(table, edition.short_source(table)) for table in edition.roll_tables.values()]
    return _page(request, "roll_tables", edition, tables=tables)


@require_safe
def roll_table(request: HttpRequest, path: str, key: str) -> HttpResponse:
    edition = _edition(request, path)
    table = _find({each.key: each for each in edition.roll_tables.values()}, key, edition)
    if roll := request.GET.get("roll"):
        # The dice go in the URL, so that reloading the page does not roll again.
        dice = random_dice(table, SystemRandom(), with_trigger=roll != "table")
        return redirect(f"{request.path}?{urlencode(dice)}")
    form = DiceForm(table, request.GET)
    return _page(
        request,
        "roll_table",
        edition,
        partial="#throw" if getattr(request, "htmx", False) else "",
        status=422 if form.errors else 200,
        table=table,
        form=form,
        throw=form.throw(edition) if form.is_valid() else None,
        rows=shown_rows(edition, table),
        source=edition.source(table),
    )
