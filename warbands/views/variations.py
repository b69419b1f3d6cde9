"""Trying a variation of a warband, and comparing warbands side by side."""

from collections.abc import Sequence

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.html import format_html
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST, require_safe

from armoury.installed import current_registry
from warbands.access import NotYoursError, editable, player_of, warbands_of
from warbands.cards import card_of
from warbands.copying import original_name, variation_of
from warbands.errors import NotFoundError
from warbands.revisions import sheet_of
from warbands.side_by_side import MOST_COLUMNS, compare_lists, compare_models, compare_odds, targets_for


@require_POST
def variation(request: HttpRequest, slug: str) -> HttpResponse:
    original = sheet_of(editable(request, slug).latest, current_registry())
    warband = variation_of(original, player_of(request))
    offer = format_html(
        'This is a variation of {}. Change what you like, then <a href="{}">compare the two</a>.',
        original.name,
        reverse("compare-warbands", query={"w": [slug, warband.slug]}),
    )
    # After a double tap, the first tap's message may still be waiting. Reading the messages takes them away.
    others = [message for message in messages.get_messages(request) if message.message != offer]
    for message in others:
        messages.add_message(request, message.level, message.message)
    messages.info(request, offer)
    return redirect(warband)


@require_safe
@never_cache
def compare_warbands(request: HttpRequest) -> HttpResponse:
    """The query has a `w` for each slug. Until it names two or three, the player is asked to choose."""
    slugs = list(dict.fromkeys(request.GET.getlist("w")))
    if len(slugs) > MOST_COLUMNS:
        return _chooser(request, slugs, f"That is {len(slugs)} warbands. Choose two or three.")
    warbands = warbands_of(request).in_bulk(slugs, field_name="slug")
    if len(warbands) < len(slugs):
        raise NotYoursError
    if any(warband.deleted_at for warband in warbands.values()):
        return _chooser(request, slugs, "One of those warbands is deleted. The front page can restore it.")
    if len(slugs) < 2 or "choose" in request.GET:
        is_too_few = "chosen" in request.GET
        return _chooser(request, slugs, "Choose at least two warbands." if is_too_few else "")

    registry = current_registry()
    cards = [card_of(warbands[slug], registry) for slug in slugs]
    sheets = [card.sheet for card in cards]
    targets = targets_for(sheets)
    target = request.GET.get("target") or next(iter(targets), "")
    if targets and target not in targets:
        raise NotFoundError(
            f"These warbands’ rules have no such target. They have: {'; '.join(targets.values())}."
        )
    context = {
        "cards": cards,
        "words": sheets[0].catalogue.edition.ruleset.words,
        "lists": compare_lists(sheets),
        "models": compare_models(sheets),
        "targets": targets,
        "target": target,
        "odds": compare_odds(sheets, target),
    }
    return render(request, "warbands/side_by_side.html", context)


def _chooser(request: HttpRequest, slugs: Sequence[str], error: str) -> HttpResponse:
    registry = current_registry()
    kept = warbands_of(request).filter(deleted_at=None).order_by("-head__created_at")
    cards = [card_of(warband, registry) for warband in kept]
    # The chosen warbands come first, and then their originals and variations.
    names = {original_name(card.sheet.name) for card in cards if card.warband.slug in slugs}
    cards.sort(key=lambda card: (card.warband.slug not in slugs, original_name(card.sheet.name) not in names))
    context = {"cards": cards, "chosen": slugs, "error": error}
    return render(request, "warbands/choose_warbands.html", context, status=422 if error else 200)
