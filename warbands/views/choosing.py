"""Choosing a list: for a new warband, or to move one to."""

from typing import Any

from django.contrib import messages
from django.http import Http404, HttpRequest, HttpResponse, QueryDict
from django.shortcuts import redirect, render
from django.views.decorators.http import require_http_methods

from armoury.catalogue import Catalogue, catalogue_of
from armoury.edition import Edition
from armoury.library import current_shelf
from armoury.names import fold
from armoury.shelf import NotInstalledError, Shelf
from warbands.access import editable, keeper_of
from warbands.comparison import compare
from warbands.edits import EditError
from warbands.forms import WarbandForm
from warbands.moving import move, nearest_list
from warbands.revisions import StaleTabError, create_warband, save_edit, sheet_of
from warbands.rules import evaluate
from warbands.starting import new_warband, starter_warband
from warbands.views.builder import origin_of


@require_http_methods(["GET", "HEAD", "POST"])
def new(request: HttpRequest) -> HttpResponse:
    shelf, fields = current_shelf(), request.POST or request.GET
    catalogue = _chosen(shelf, fields, None)
    edition = catalogue.edition
    usual = {key: str(amount) for key, amount in edition.ruleset.budget.items()}
    form = WarbandForm(edition, usual | fields.dict())
    if request.method == "POST" and fields.get("begin") and form.is_valid():
        budget, name = catalogue.budget_for(form.amounts), form.cleaned_data["name"]
        starter = starter_warband(catalogue, budget, name) if fields["begin"] == "starter" else None
        sheet = evaluate(catalogue, starter or new_warband(catalogue, budget, name))
        return redirect(
            create_warband(sheet, "Began from the starter list" if starter else "Began", keeper_of(request))
        )
    context = _choices(shelf, catalogue) | {"form": form, "amounts": [form[key] for key in form.currencies]}
    context |= {"starter": edition.starters.get(catalogue.list.name)}
    if form.is_valid() and (budget := catalogue.budget_for(form.amounts)) != form.amounts:
        context["own_budget"] = edition.price_text(budget)
    return render(request, "warbands/new.html", context, status=422 if form.errors and request.POST else 200)


@require_http_methods(["GET", "HEAD", "POST"])
def move_warband(request: HttpRequest, slug: str) -> HttpResponse:
    warband, shelf, fields = editable(request, slug), current_shelf(), request.POST or request.GET
    sheet = sheet_of(warband.latest, shelf)
    target = _chosen(shelf, fields, sheet.catalogue.plain)
    context = _choices(shelf, target) | {"warband": warband, "sheet": sheet}
    try:
        moved = move(sheet, target).document
    except EditError as error:
        return render(request, "warbands/move.html", context | {"refusal": str(error)})
    if request.method == "POST" and fields.get("confirm"):
        try:
            save_edit(warband, shelf, lambda latest: move(latest, target), origin_of(request))
        except StaleTabError:
            messages.warning(
                request, "The warband was changed elsewhere, so it was not moved. Look again below."
            )
        else:
            return redirect(warband)
    context |= {
        "comparison": compare(sheet, evaluate(target, moved)),
        "is_same": target is sheet.catalogue.plain,
    }
    return render(request, "warbands/move.html", context)


def _chosen(shelf: Shelf, fields: QueryDict, present: Catalogue | None) -> Catalogue:
    """The list that the form describes. After a change of edition or faction, other fields lag behind."""
    if present and "ruleset" not in fields:
        return present
    ruleset = fields.get("ruleset") or shelf.rulesets[0].key
    layers = [layer.key for layer in shelf.layers_of(ruleset) if layer.key in fields.getlist("layer")]
    try:
        edition = shelf.edition(ruleset, layers)
    except NotInstalledError as error:
        raise Http404(str(error)) from None
    faction, variant = (_named(shelf, edition, fields.get(field, "")) for field in ("faction", "list"))
    if variant and (not faction or variant.list.faction == faction.list.faction):
        return variant
    fallback = present and nearest_list(present, edition)
    return faction or fallback or catalogue_of(edition, next(iter(edition.lists)))


def _named(shelf: Shelf, edition: Edition, key: str) -> Catalogue | None:
    """A list of this edition, by its key in any edition."""
    if found := edition.lists.get(key) or edition.lists_by_any_name.get(fold(key)):
        return catalogue_of(edition, found.key)
    others = (shelf.edition(header.key) for header in shelf.rulesets if key)
    return next(
        (nearest_list(catalogue_of(other, key), edition) for other in others if key in other.lists), None
    )


def _choices(shelf: Shelf, catalogue: Catalogue) -> dict[str, Any]:
    edition = catalogue.edition
    return {
        "edition": edition,
        "catalogue": catalogue,
        "rulesets": shelf.rulesets,
        "layers": shelf.layers_of(edition.key),
        "factions": edition.factions.values(),
        "variants": [catalogue.faction, *edition.variants_of(catalogue.faction)],
    }
