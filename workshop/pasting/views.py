"""The page that takes a pasted table, shows it for review, and starts a warband on it."""

from contextlib import suppress

from django.db import transaction
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_http_methods

from armoury.catalogue import catalogue_of
from armoury.edition import Edition
from armoury.names import fold
from armoury.packs.source import PackError
from armoury.registry import NotInstalledError, PackRegistry
from rosters.formats.decode import UnreadableError
from rosters.packs.adding import OutdatedError
from warbands.access import latest_player_name, player_id, player_of, warbands_of
from warbands.errors import NotFoundError
from warbands.models import PlayerPack, Warband
from warbands.packs import registry_of
from warbands.players import lock_players
from warbands.revisions import create_warband
from warbands.rules import evaluate
from warbands.starting import new_warband
from workshop.errors import ChangeError
from workshop.pasting.forms import PasteForm
from workshop.pasting.review import Review
from workshop.pasting.target import Target, find_target
from workshop.pasting.vocabulary import pasteable_editions


@require_http_methods(["GET", "HEAD", "POST"])
def paste_table(request: HttpRequest) -> HttpResponse:
    ruleset, action = _ruleset(request), request.POST.get("do")
    form = PasteForm(request.POST or None, initial={"name": request.GET.get("name", "")})
    review, error = None, None
    if form.is_valid():
        try:
            name = form.cleaned_data["name"]
            target = _target(request, registry_of(request), ruleset, name)
            if action in ("check", "save"):
                review = Review(target, request.POST)
            else:
                review = Review.of_text(target, form.cleaned_data["text"])
            if action == "save" and review.is_ready:
                pack = _save(request, ruleset, name, form.cleaned_data["seen"])
                return redirect(_begin(request, registry_of(request).edition(ruleset.key, [pack.key]), name))
        except (UnreadableError, PackError, NotInstalledError) as refusal:
            error = refusal
    context = {
        "edition": ruleset,
        "form": form,
        "review": review,
        "error": error,
        "was_refused": action == "save",
    }
    template = "workshop/paste_review.html" if review else "workshop/paste.html"
    return render(request, template, context, status=422 if error or form.errors or action == "save" else 200)


def _ruleset(request: HttpRequest) -> Edition:
    for edition in pasteable_editions(registry_of(request)):
        if request.GET.get("ruleset") in (None, edition.packs[0].key):
            return edition
    raise NotFoundError("Those rules take no pasted table. Make a pack with the forms instead.")


def _target(request: HttpRequest, registry: PackRegistry, ruleset: Edition, name: str) -> Target:
    player = player_id(request)
    own = PlayerPack.objects.filter(owner__isnull=False, owner=player, readers=player).order_by("-pk")
    # Several packs may have a list of this name. The one whose page the player came from goes first.
    packs = sorted(own, key=lambda pack: pack.key != request.GET.get("pack"))
    return find_target(registry, ruleset, packs, name)


def _save(request: HttpRequest, ruleset: Edition, name: str, seen: str) -> PlayerPack:
    """The pack is checked before any lock is taken, and again if another request has saved one meanwhile."""
    while True:
        registry = registry_of(request)
        review = Review(_target(request, registry, ruleset, name), request.POST)
        if not review.is_ready:
            raise ChangeError("your pack of this name has just changed; save again")
        with suppress(OutdatedError):
            return review.save(player_of(request), registry, seen)


def _begin(request: HttpRequest, edition: Edition, name: str) -> Warband:
    """A new warband of the list, unless a repeated request has left one that is still untouched."""
    player, catalogue = player_of(request), catalogue_of(edition, edition.lists_by_any_name[fold(name)].key)
    document = new_warband(catalogue, catalogue.budget_for(edition.ruleset.budget), name)
    sheet = evaluate(catalogue, document.model_copy(update={"player_name": latest_player_name(player)}))
    with transaction.atomic():
        lock_players(player.pk)
        for warband in warbands_of(request).filter(deleted_at=None, head__number=1):
            if warband.latest.document == sheet.document:
                return warband
        return create_warband(sheet, "Began", player)
