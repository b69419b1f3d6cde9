"""My warbands: the list, and what can be done to a whole warband from it."""

from functools import partial

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils import timezone
from django.views.decorators.http import require_POST, require_safe

from armoury.installed import current_registry
from warbands.access import MODELS_WORTH_RECOVERING, admit, editable, is_signed_in, player_of, warbands_of
from warbands.access_links import one_tap_link
from warbands.cards import card_of
from warbands.copying import create_copy
from warbands.factions import faction_cards
from warbands.links import redirect_to_next
from warbands.look import take_off_cleared
from warbands.models import Warband
from warbands.pictures.store import cleared_pictures
from warbands.revisions import save_edit, sheet_of
from warbands.sessions.store import session_of
from warbands.text import whole_number


@require_safe
def home(request: HttpRequest) -> HttpResponse:
    registry = current_registry()
    cards = [card_of(warband, registry) for warband in warbands_of(request).order_by("-head__created_at")]
    # A browser that was shut out from elsewhere is told why its warbands are gone.
    # The notice is shown once, so it must not go to a copy that the service worker is storing.
    if (
        not cards
        and "Firestep-Storing" not in request.headers
        and (notice := session_of(request).take_notice())
    ):
        messages.info(request, notice)
    edition = registry.edition(registry.rulesets[0].key)
    context = {
        "kept": [card for card in cards if not card.warband.deleted_at],
        "deleted": [card for card in cards if card.warband.deleted_at],
        "offers_recovery": not is_signed_in(request)
        and any(len(card.sheet.models) >= MODELS_WORTH_RECOVERING for card in cards),
        "edition": edition,
        "usual_budget": edition.price_text(edition.ruleset.budget),
        "factions": faction_cards(registry),
        "other_games": [each for each in registry.rulesets if each not in registry.rulesets_of()],
    }
    return render(request, "warbands/home.html", context)


@require_POST
def copy(request: HttpRequest, slug: str) -> HttpResponse:
    sheet = sheet_of(editable(request, slug).latest, current_registry())
    return redirect(create_copy(sheet, player_of(request)))


@require_POST
def delete(request: HttpRequest, slug: str) -> HttpResponse:
    # A second tap finds it deleted already.
    if not warbands_of(request).filter(slug=slug, deleted_at__isnull=False).exists():
        Warband.objects.filter(pk=editable(request, slug).pk).update(deleted_at=timezone.now())
        text = "Deleted. You can bring it back from “Deleted warbands” below."
        messages.info(request, text, extra_tags="discards-unsent")
    return redirect("home")


@require_POST
def undelete(request: HttpRequest, slug: str) -> HttpResponse:
    warband = get_object_or_404(warbands_of(request), slug=slug)
    warband.deleted_at = None
    warband.save(update_fields=["deleted_at"])
    if cleared := cleared_pictures(warband, warband.latest.document):
        save_edit(warband, current_registry(), partial(take_off_cleared, keys=cleared), None)
        messages.info(request, "It is back, without the pictures that were cleared out while it was deleted.")
    return redirect("home")


@require_POST
def dismiss(request: HttpRequest, slug: str) -> HttpResponse:
    """Dismiss a warband's notifications. One that has arrived since the page was rendered stays."""
    warband = editable(request, slug)
    warband.notifications.filter(pk__lte=whole_number(request.POST.get("last", "")) or 0).delete()
    return redirect_to_next(request, warband.get_absolute_url())


@one_tap_link(admit)
def edit_link(token: str) -> Warband:
    return get_object_or_404(Warband, edit_token=token, deleted_at=None)
