"""The server's part in working with no connection: the manifest, the service worker, and what it stores."""

import hashlib
from collections.abc import Iterator
from functools import cache
from pathlib import Path

from django.conf import settings
from django.db.models import Q
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.templatetags.static import static
from django.urls import reverse
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe

from armoury.installed import current_registry
from battles.models import Battle
from firestep.static_files import sources_digest
from rosters.links import open_links
from warbands.access import player_id, warbands_of

MOST_WARBANDS = 100
MOST_SHARE_PAGES = 20
MOST_TRACKERS = 5
_INK = "#211d19"


@require_safe
def manifest(request: HttpRequest) -> HttpResponse:
    icons = [
        {
            "src": static(f"img/icon-{size}.png"),
            "sizes": f"{size}x{size}",
            "type": "image/png",
            "purpose": "any maskable",
        }
        for size in (192, 512)
    ]
    fields = {
        "name": "Firestep",
        "start_url": reverse("home"),
        "display": "minimal-ui",
        "theme_color": _INK,
        "background_color": _INK,
        "icons": icons,
    }
    return JsonResponse(fields, content_type="application/manifest+json")


@require_safe
def service_worker(request: HttpRequest) -> HttpResponse:
    """A worker controls only the URLs under its own, so it cannot be served with the static files."""
    script = Path(settings.RESOURCE_DIR, "static", "js", "service-worker.js").read_bytes()
    return HttpResponse(script, content_type="text/javascript; charset=utf-8")


@require_safe
@never_cache
def pages_to_store(request: HttpRequest) -> HttpResponse:
    """Each page has a version, so that the worker fetches only what has changed."""
    site = _version(_release(), *current_registry().headers)
    # Signing in changes the CSRF secret, and a stored tracker with the old token could send no taps.
    csrf_secret = request.META.get("CSRF_COOKIE")
    return JsonResponse(
        {
            "player": _version(player_id(request)) if "player" in request.session else "nobody",
            "siteVersion": site,
            "pages": {url: _version(site, csrf_secret, state) for url, state in _pages(request)},
        }
    )


def _pages(request: HttpRequest) -> Iterator[tuple[str, object]]:
    """Each URL, with what its page depends on. `opened` names those that the browser has been to."""
    live = warbands_of(request).filter(deleted_at=None).order_by("-head_id")
    heads = dict(live.values_list("slug", "head"))
    opened = request.GET.getlist("opened")
    yield reverse("offline"), None
    yield reverse("home"), heads
    slugs = [url.removeprefix("/play/") for url in opened if url.startswith("/play/")][:MOST_TRACKERS]
    player = player_id(request)
    battles = Battle.objects.filter(Q(warband__access__player=player) | Q(guests__player=player))
    for battle in battles.filter(slug__in=slugs, warband__deleted_at=None).only("slug").distinct():
        yield battle.get_absolute_url(), None
    for slug in list(heads)[:MOST_WARBANDS]:
        yield reverse("builder", args=[slug]), heads[slug]
    tokens = [url.removeprefix("/s/") for url in opened if url.startswith("/s/")][:MOST_SHARE_PAGES]
    links = open_links().filter(token__in=tokens).order_by("token")
    for token, frozen, head in links.values_list("token", "revision", "warband__head"):
        yield reverse("shared", args=[token]), frozen or head


@cache
def _release() -> str:
    templates = sorted(Path(settings.RESOURCE_DIR, "templates").rglob("*.html"))
    return _version(sources_digest(), *(path.read_bytes() for path in templates))


def _version(*state: object) -> str:
    return hashlib.sha256(repr(state).encode()).hexdigest()[:16]
