"""Which requests are limited, and to how many. docs/safety.md has the same table."""

from collections.abc import Callable
from dataclasses import dataclass

from django.http import HttpRequest

from rosters.formats.decode import MAX_FILE_BYTES

WINDOW_SECONDS = 60 * 60


@dataclass(frozen=True)
class Limit:
    """The most requests from one IP address in a window. Rules with the same limit share its count."""

    most: int
    what: str


@dataclass(frozen=True)
class Rule:
    limit: Limit
    methods: tuple[str, ...] = ("POST",)
    when: Callable[[HttpRequest], bool] = lambda request: True


def _begins(request: HttpRequest) -> bool:
    """The form also posts to render itself again. Its view reads the query string if the body is empty."""
    return bool((request.POST or request.GET).get("begin"))


def _adds_version(request: HttpRequest) -> bool:
    """Leaving a pack and replacing its link must always work."""
    return request.POST.get("do") not in ("remove", "relink")


def _rolls_scenario(request: HttpRequest) -> bool:
    """Of the board's buttons, only this one adds a fixture."""
    return request.POST.get("do", "").split()[:1] == ["scenario"]


def _is_large(request: HttpRequest) -> bool:
    return any((file.size or 0) > MAX_FILE_BYTES for file in request.FILES.getlist("file"))


def _is_rendered(request: HttpRequest) -> bool:
    return request.path.endswith((".pdf", ".jpg"))


# A view does all its work for HEAD too.
_READS = ("GET", "HEAD")

# Each is well above the needs of a club of 60 on one IP address.
_WARBANDS = Limit(1000, "new warbands")
_GAMES = Limit(600, "new games")
_PACKS = Limit(600, "changes to packs")
_TOURNAMENTS = Limit(200, "new tournaments")
_EVENT_CHANGES = Limit(3000, "changes to tournaments")
_PASSWORDS = Limit(400, "password attempts")
_PDFS = Limit(1500, "PDFs and pictures")

RULES = {
    "new": Rule(_WARBANDS, when=_begins),
    "copy": Rule(_WARBANDS),
    "variation": Rule(_WARBANDS),
    "copy-shared": Rule(_WARBANDS),
    "league-join": Rule(_WARBANDS),
    "league-enter": Rule(_WARBANDS),
    "tournament-join": Rule(_WARBANDS),
    "tournament-enter": Rule(_WARBANDS),
    "tournament-register": Rule(_WARBANDS),
    "upload-picture": Rule(Limit(1000, "pictures")),
    "backup": Rule(Limit(600, "backups"), _READS),
    "leagues": Rule(Limit(200, "new leagues")),
    "play": Rule(_GAMES),
    "report-game": Rule(_GAMES),
    "evening": Rule(Limit(600, "pairings of an evening")),
    "league-act": Rule(Limit(600, "scenario rolls"), when=_rolls_scenario),
    "league-picture": Rule(_PDFS, _READS),
    "packs": Rule(_PACKS),
    "pack": Rule(_PACKS, when=_adds_version),
    "paste-table": Rule(_PACKS),
    "change-pack": Rule(_PACKS),
    "upload": Rule(Limit(1000, "imports")),
    "review": Rule(Limit(3000, "reviews of imports")),
    "list-check": Rule(Limit(120, "tournaments")),
    "tournaments": Rule(_TOURNAMENTS),
    "tournament-import": Rule(_TOURNAMENTS),
    "tournament-file": Rule(Limit(600, "downloads of a tournament"), _READS),
    "list-check-convert": Rule(_TOURNAMENTS),
    "tournament-pair": Rule(Limit(300, "pairings of a round")),
    "tournament-desk": Rule(_EVENT_CHANGES),
    "tournament-players": Rule(_EVENT_CHANGES),
    "tournament-organise": Rule(_EVENT_CHANGES),
    "tournament-rules": Rule(Limit(300, "changes to a tournament’s rules")),
    "api-check": Rule(Limit(20_000, "API checks")),
    "api-warbands": Rule(Limit(2000, "API imports")),
    "sign-up": Rule(Limit(200, "sign-ups")),
    "sign-in": Rule(_PASSWORDS),
    "account": Rule(_PASSWORDS),
    "password-change": Rule(_PASSWORDS),
    "account-delete": Rule(_PASSWORDS),
    "password-reset": Rule(Limit(120, "password resets")),
    "account-export": Rule(Limit(200, "account exports"), (*_READS, "POST")),
    "admin:login": Rule(Limit(30, "admin sign-ins")),
    "download": Rule(_PDFS, _READS, _is_rendered),
    "shared-file": Rule(_PDFS, _READS, _is_rendered),
    "print-ahead": Rule(Limit(1500, "PDFs rendered ahead"), _READS),
    "shared-preview": Rule(Limit(1500, "link previews"), _READS),
    # Each of these prints one entrant's sheet.
    "list-check-progress": Rule(_PDFS, _READS),
    "list-check-pdf": Rule(_PDFS, _READS),
    "tournament-lists-progress": Rule(_PDFS, _READS),
    "tournament-lists-pdf": Rule(_PDFS, _READS),
    "tournament-lists": Rule(_EVENT_CHANGES),
    "tournament-list": Rule(_EVENT_CHANGES),
}
# Where one of these applies, it takes the place of the URL's usual rule.
_STRICTER_RULES = {"upload": Rule(Limit(100, "large imports"), when=_is_large)}


def limit_on(request: HttpRequest) -> Limit | None:
    name = request.resolver_match.view_name if request.resolver_match else ""
    for rule in (_STRICTER_RULES.get(name), RULES.get(name)):
        if rule and request.method in rule.methods and rule.when(request):
            return rule.limit
    return None
