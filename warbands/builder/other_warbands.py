"""The panel "From my other warbands": the player's models that this list can recruit, with their prices."""

from dataclasses import dataclass
from typing import Any

from django.db.models import QuerySet
from django.http import HttpRequest
from django.utils.text import slugify

from armoury.catalogue import Catalogue
from armoury.heraldry import Heraldry
from armoury.registry import PackRegistry
from warbands.access import other_warbands
from warbands.bringing import Arrival, arrival_of, bring, recruitable
from warbands.builder.commands import BuilderCommand
from warbands.builder.picker import signed_price
from warbands.builder.trials import reasons, try_out
from warbands.document import MAX_MODELS, Model
from warbands.edits import EditError
from warbands.edits.titles import tallied
from warbands.heraldry import heraldry_for
from warbands.models import Warband
from warbands.pictures import bring_pictures
from warbands.revisions import sheet_of
from warbands.rules import Sheet

# Only the most recently changed warbands are read.
MOST_WARBANDS = 30
# Each row is priced by a trial. A warband whose rows would not fit is a link, and is then shown alone.
MOST_ROWS = 30


@dataclass(frozen=True)
class BringRow:
    model: Model
    arrival: Arrival
    entry_name: str
    kit_names: tuple[str, ...]
    price: str
    barred: str


@dataclass(frozen=True)
class Source:
    slug: str
    name: str
    heraldry: Heraldry
    # How many different models it offers. There are fewer rows where the panel has no room for them.
    size: int
    rows: list[BringRow]


def other_warbands_panel(
    sheet: Sheet, others: QuerySet[Warband], registry: PackRegistry, chosen: str
) -> dict[str, Any]:
    """`others` are the other warbands that the player can edit. `chosen` is the slug of one to show alone."""
    others = others.filter(slug=slugify(chosen)) if chosen else others
    if len(sheet.all_models) >= MAX_MODELS:
        return {"sources": [], "is_full": True}
    sources, room, latest = [], MOST_ROWS, list(others.order_by("-head")[: MOST_WARBANDS + 1])
    for warband in latest[:MOST_WARBANDS]:
        other = sheet_of(warband.latest, registry)
        different = {_sameness(model): model for model in recruitable(sheet, other)}
        if models := list(different.values()):
            shown = models[:room] if chosen or len(models) <= room else []
            room -= len(shown)
            rows = [_row(sheet, other.catalogue, model) for model in shown]
            sources.append(Source(warband.slug, other.name, heraldry_for(other), len(models), rows))
    return {"sources": sources, "searched": MOST_WARBANDS if len(latest) > MOST_WARBANDS else None}


def _sameness(model: Model) -> tuple[object, ...]:
    return model.entry, model.name, model.photo, *sorted(copy.offer for copy in model.kit)


def _row(sheet: Sheet, source: Catalogue, model: Model) -> BringRow:
    arrival, catalogue = arrival_of(sheet, source, model), sheet.catalogue
    trial = try_out(sheet, bring(sheet, arrival.entry_key, model.name, "", arrival.kit, arrival.xp))
    return BringRow(
        model=model,
        arrival=arrival,
        entry_name=catalogue.entries[arrival.entry_key].name,
        kit_names=tallied(catalogue.offers[key].item.title for key in arrival.kit),
        price=signed_price(catalogue.edition, trial.price).lstrip("+"),
        barred=reasons(sheet, [problem for problem in trial.breaks if not problem.unfinished]),
    )


def admit_source(request: HttpRequest, warband: Warband) -> None:
    """Before a `bring` command is saved or held: check its source, and let the warband use the photo."""
    posted = request.POST
    if posted.get("do", "").split()[:1] != ["bring"]:
        return
    others = other_warbands(request, warband)
    if not (source := others.filter(slug=slugify(posted.get("source", ""))).first()):
        raise EditError("That warband is no longer one of yours, so nothing was brought from it.")
    if photo := BuilderCommand(posted).arguments["photo"]:
        bring_pictures(source, warband, [photo])
