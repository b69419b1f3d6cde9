"""Choosing a list: for a new warband, or to move one to."""

from collections.abc import Sequence
from typing import Any

from django.contrib import messages
from django.http import HttpRequest, HttpResponse, QueryDict
from django.shortcuts import redirect, render
from django.views.decorators.http import require_http_methods

from armoury.catalogue import Catalogue, catalogue_of
from armoury.edition import Edition
from armoury.names import fold, slug
from armoury.registry import NotInstalledError, PackRegistry
from armoury.schema.ruleset import Listing
from warbands.access import editable, latest_player_name, player_of
from warbands.comparison import compare
from warbands.edits import Change, EditError
from warbands.errors import NotFoundError
from warbands.fitting import fitted_starter
from warbands.forms import WarbandForm
from warbands.moving import move, nearest_list
from warbands.packs import registry_of
from warbands.places import last_on, place_in, place_of
from warbands.revisions import create_warband, save_edit, sheet_of
from warbands.rules import Sheet, evaluate
from warbands.starting import new_warband
from warbands.text import whole_number


@require_http_methods(["GET", "HEAD", "POST"])
def new(request: HttpRequest) -> HttpResponse:
    registry, fields = registry_of(request), request.POST or request.GET
    catalogue = _chosen(registry, fields, None)
    edition = catalogue.edition
    usual = {key: str(amount) for key, amount in edition.ruleset.budget.items()}
    form = WarbandForm(edition, usual | fields.dict())
    if request.method == "POST" and fields.get("begin") and form.is_valid():
        budget, name = catalogue.budget_for(form.amounts), form.cleaned_data["name"]
        starter = fitted_starter(catalogue, budget, name) if fields["begin"] == "starter" else None
        document = starter.document if starter else new_warband(catalogue, budget, name)
        player, summary = player_of(request), "Began from the starter list" if starter else "Began"
        if starter and starter.remark:
            messages.info(request, starter.remark)
            summary += f". {starter.remark}"
        sheet = evaluate(catalogue, document.model_copy(update={"player_name": latest_player_name(player)}))
        return redirect(create_warband(sheet, summary, player))
    context = _choices(registry, catalogue) | {
        "form": form,
        "amounts": [form[key] for key in form.currencies],
    }
    context |= {"starter": edition.starters.get(catalogue.list.name)}
    if form.is_valid() and (budget := catalogue.budget_for(form.amounts)) != form.amounts:
        context["own_budget"] = edition.price_text(budget)
    return render(request, "warbands/new.html", context, status=422 if form.errors and request.POST else 200)


@require_http_methods(["GET", "HEAD", "POST"])
def move_warband(request: HttpRequest, slug: str) -> HttpResponse:
    warband, registry, fields = editable(request, slug), registry_of(request), request.POST or request.GET
    sheet = sheet_of(warband.latest, registry)
    target = _chosen(registry, fields, sheet.catalogue.plain)
    context = _choices(registry, target) | {"warband": warband, "sheet": sheet}
    is_same = target is sheet.catalogue.plain

    def edit(latest: Sheet) -> Change:
        if place_of(latest.document) == place_in(target):  # a repeat, or the same move on another device
            return Change(latest.document, "")
        seen = warband.revisions.filter(number=whole_number(request.GET.get("seen", "")) or 0).first()
        if seen and place_of(seen.document) != place_of(latest.document):
            raise EditError(
                f"The warband was changed elsewhere: it is now on {latest.catalogue.list.name}, "
                f"{latest.catalogue.edition.name}. It was not moved, so look again at what would change."
            )
        return move(latest, target, last_on(warband, target))

    if request.method == "POST" and fields.get("confirm"):
        try:
            save_edit(warband, registry, edit, None)
        except EditError as error:
            context["warning"] = str(error)
        else:
            return redirect(warband)
    try:
        moved = sheet.document if is_same else move(sheet, target, last_on(warband, target)).document
    except EditError as error:
        return render(request, "warbands/move.html", context | {"refusal": str(error)})
    context |= {"comparison": compare(sheet, evaluate(target, moved)), "is_same": is_same}
    return render(request, "warbands/move.html", context)


def _chosen(registry: PackRegistry, fields: QueryDict, present: Catalogue | None) -> Catalogue:
    """The list that the form describes. After a change of edition or faction, other fields lag behind."""
    if present and "ruleset" not in fields:
        return present
    ruleset = fields.get("ruleset") or registry.rulesets[0].key
    # An army book is chosen as a faction, after its layer and a slash.
    army, _, faction_key = fields.get("faction", "").rpartition("/")
    available = {layer.key for layer in registry.layers_of(ruleset)}
    layers = [ref for ref in (*fields.getlist("layer"), army) if ref.partition("@")[0] in available]
    try:
        edition = registry.edition(ruleset, layers)
    except NotInstalledError as error:
        raise NotFoundError(str(error)) from None
    faction, variant = (_named(registry, edition, key) for key in (faction_key, fields.get("list", "")))
    if variant and (not faction or variant.list.faction == faction.list.faction):
        return variant
    fallback = present and nearest_list(present, edition)
    return faction or fallback or catalogue_of(edition, next(iter(edition.lists)))


def _named(registry: PackRegistry, edition: Edition, key: str) -> Catalogue | None:
    """A list of this edition, by its key in any edition."""
    if found := edition.lists.get(key) or edition.lists_by_any_name.get(fold(key)):
        return catalogue_of(edition, found.key)
    others = (registry.edition(header.key) for header in registry.rulesets_of(edition.ruleset.game) if key)
    return next(
        (nearest_list(catalogue_of(other, key), edition) for other in others if key in other.lists), None
    )


def _choices(registry: PackRegistry, catalogue: Catalogue) -> dict[str, Any]:
    edition = catalogue.edition
    # A version that the warband is on stays on offer beside the newest.
    rulesets = _with_own(registry.rulesets_of(edition.ruleset.game), edition.packs[:1])
    layers = _with_own(registry.layers_of(edition.key), edition.packs[1:])
    armies = [
        (f"{each.ref}/{slug(name)}", each, name) for each in layers if each.is_army for name in each.factions
    ]
    factions = [
        (each.key, each.name)
        for each in edition.factions.values()
        if all(each.name != name for *_, name in armies)
    ]
    chosen = [
        value for value, each, name in armies if each.ref in edition.layers and name == catalogue.list.faction
    ]
    return {
        "edition": edition,
        "catalogue": catalogue,
        "rulesets": rulesets,
        "layers": [layer for layer in layers if not layer.is_army],
        "factions": factions
        + [(value, each.title if len(each.factions) == 1 else name) for value, each, name in armies],
        "faction": chosen[0] if chosen else catalogue.faction.key,
        "variants": [catalogue.faction, *edition.variants_of(catalogue.faction)],
    }


def _with_own(offered: list[Listing], own: Sequence[Listing]) -> list[Listing]:
    return [*offered, *(pack for pack in own if pack not in offered)]
