"""Who may open and change what, at every address. A new URL needs a row in `TABLE`."""

import json
import re
from copy import deepcopy
from dataclasses import dataclass, field

import pytest
from django.conf import settings
from django.core.files.base import ContentFile
from django.db import connection, transaction
from django.test import Client
from django.urls import URLResolver, get_resolver, resolve

from importers.draft import Draft
from tests.accounts.people import PASSWORD, new_password
from tests.helpers import CURRENT, model, roster
from tests.pictures import jpeg
from tests.scene import ROLES, Scene
from upkeep.limits import RULES

pytestmark = pytest.mark.django_db

# In place of a status: a redirect to a sign-in page. Like a 4xx, it is a refusal.
SIGN_IN = "sign in"

# What each gets: the owner, a league-mate, the organiser, a reader with the share link, and a stranger.
OWNER = (200, 404, 404, 404, 404)
OWNER_IS_SENT_ON = (302, 404, 404, 404, 404)
OWNER_AND_MATE = (200, 200, 404, 404, 404)
MEMBERS = (200, 200, 200, 404, 404)
ORGANISER = (403, 403, 200, 404, 404)
ORGANISER_IS_SENT_ON = (403, 403, 302, 404, 404)
RUNS_EVENT = (403, 403, 200, 403, 403)
RUNS_EVENT_AND_IS_SENT_ON = (403, 403, 302, 403, 403)
ACCOUNT = (SIGN_IN, 200, SIGN_IN, SIGN_IN, SIGN_IN)
ACCOUNT_IS_SENT_ON = (SIGN_IN, 302, SIGN_IN, SIGN_IN, SIGN_IN)
NO_ACCOUNT = (200, 302, 200, 200, 200)
ANYONE = (200,) * 5
ANYONE_IS_SENT_ON = (302,) * 5
NOBODY = (405,) * 5


@dataclass
class Row:
    """Braces in the path and the form name the scene's `parts`."""

    path: str
    get: tuple = NOBODY
    post: tuple = NOBODY
    # What someone who is allowed to would send. It must work, or refusing it would prove nothing.
    form: dict | str = field(default_factory=dict)
    # The methods that change the database for someone who is allowed.
    writes: str = "POST"


LIST = json.dumps(roster(model("Lieutenant")))
EVENT_FILE = json.dumps(
    {"format": "firestep-tournament/1", "name": "Open", "ruleset": CURRENT, "players": []}
)
DRAFT = Draft(source="text", faction=["New Antioch"], models=[{"entry": ["Lieutenant"]}]).model_dump_json()
PASTED = {"do": "save", "name": "Watch", "text": "-", "form-TOTAL_FORMS": 1, "form-INITIAL_FORMS": 1}
PASTED |= {"form-0-name": "Reeve", "form-0-kind": "Hero", "form-0-cost": 60, "form-0-profile": "3 " * 9}
W, LEAGUE, BOOK = "/w/{warband}", "/leagues/{league}", f"/rules/{CURRENT}"
BUILD = {"faction": "new-antioch", "begin": "empty"}
EVENT = "/tournaments/{event}"

TABLE = [
    # Warbands
    Row("/", ANYONE),
    Row("/new", ANYONE, ANYONE_IS_SENT_ON, {"begin": "empty"}),
    Row(f"/new?ruleset={CURRENT}&layer={{pack}}", ANYONE, ANYONE_IS_SENT_ON, {"begin": "empty"}),
    Row(W + "?seen={seen}", OWNER, OWNER_IS_SENT_ON, {"do": "rename {model}", "name": "Wojtek"}),
    Row("/w/{deleted}", (404,) * 5, (404,) * 5, {"do": "remove {model}"}, writes=""),
    Row(W + "/copy", post=OWNER_IS_SENT_ON),
    Row(W + "/variation", post=OWNER_IS_SENT_ON),
    Row("/compare", ANYONE),
    Row("/compare?w={warband}", OWNER),
    Row("/compare?w={warband}&w={spare}&w={veteran}", OWNER),
    Row(W + "/delete", post=OWNER_IS_SENT_ON),
    Row("/w/{deleted}/undelete", post=OWNER_IS_SENT_ON),
    Row(
        "/w/{spare}/move?seen=1",
        OWNER,
        OWNER_IS_SENT_ON,
        {"ruleset": CURRENT, "list": "eire-rangers", "confirm": "yes"},
    ),
    Row(W + "/pictures?seen={seen}", post=OWNER_IS_SENT_ON, form={"picture": jpeg("navy")}),
    Row(W + "/pictures/unused", OWNER, OWNER_IS_SENT_ON, writes=""),
    Row(W + "/pictures/{picture}/small.jpg", OWNER),
    Row(W + "/history", OWNER),
    Row(W + "/dismiss", post=OWNER_IS_SENT_ON, form={"last": 999_999}),
    Row(W + "/compare?old=1", OWNER),
    Row("/recovery", ANYONE, (302, 200, 302, 200, 302), writes="GET POST"),
    # Links. Everyone here tries the right key, which is meant to let them in.
    Row("/edit/{edit_token}", ANYONE_IS_SENT_ON, writes="GET"),
    Row("/recover/{recovery_token}", ANYONE, ANYONE_IS_SENT_ON),
    Row("/s/{share_token}", ANYONE),
    Row("/s/{frozen_token}", ANYONE),
    *(Row(f"/s/{{share_token}}.{kind}", ANYONE) for kind in ("json", "txt", "md", "html", "pdf")),
    Row("/s/{frozen_token}.html", ANYONE),
    Row("/s/{share_token}.jpg", ANYONE),
    Row("/s/{share_token}/preview.jpg", ANYONE),
    Row("/s/{share_token}/pictures/{picture}/large.jpg", ANYONE),
    Row("/s/{share_token}/copy", post=ANYONE_IS_SENT_ON),
    Row("/invite/{invite_token}", ANYONE_IS_SENT_ON, writes="GET"),
    Row("/organiser/{organiser_token}", ANYONE_IS_SENT_ON, writes="GET"),
    Row("/seat/{claim_token}", ANYONE, ANYONE_IS_SENT_ON),
    Row("/pack/{pack_token}", ANYONE_IS_SENT_ON, writes="GET"),
    # Files, sharing and tournaments
    *(Row(f"{W}.{kind}", OWNER) for kind in ("json", "txt", "md", "html", "pdf")),
    Row(W + ".jpg", OWNER),
    Row(W + "/print", OWNER),
    Row(W + "/print/ahead", (204, *OWNER[1:])),
    Row(W + "/share", OWNER),
    *(
        Row(W + "/links", post=OWNER_IS_SENT_ON, form={"do": command})
        for command in ("revoke", "revoke {frozen_token}", "freeze 2", "replace-edit-link")
    ),
    Row("/import", ANYONE, ANYONE_IS_SENT_ON, {"text": LIST}),
    Row("/import/review", post=ANYONE_IS_SENT_ON, form={"draft": DRAFT, "keep": "yes"}),
    Row("/backup", ANYONE),
    Row("/tournament", ANYONE, ANYONE_IS_SENT_ON, {"edition": CURRENT, "ducats": 700, "links": "no link"}),
    Row("/tournament/{tournament}", OWNER, OWNER_IS_SENT_ON, writes=""),
    Row("/tournament/{tournament}/delete", OWNER, OWNER_IS_SENT_ON),
    Row("/tournament/{tournament}.csv", OWNER),
    Row("/tournament/{tournament}/sheets", OWNER, writes="GET"),
    Row("/tournament/{tournament}.pdf", OWNER_IS_SENT_ON),
    Row("/tournament/{tournament}/lists/{entrant}", OWNER),
    Row("/tournament/{tournament}/convert", post=OWNER_IS_SENT_ON),
    # A tournament's lists. The owner is a player, and the mate is their rival.
    Row(EVENT + "/hand-in", (200, 200, 403, 403, 403)),
    Row(EVENT + "/lists", ANYONE, RUNS_EVENT_AND_IS_SENT_ON, {"files": LIST.encode()}),
    Row(EVENT + ".json", RUNS_EVENT),
    Row("/tournaments/import", ANYONE, ANYONE_IS_SENT_ON, {"file": EVENT_FILE.encode()}),
    Row(EVENT + "/lists.csv", RUNS_EVENT),
    Row(EVENT + "/lists.pdf", RUNS_EVENT_AND_IS_SENT_ON),
    Row(EVENT + "/lists/sheets", RUNS_EVENT, writes="GET"),
    Row(EVENT + "/lists/reveal", post=RUNS_EVENT_AND_IS_SENT_ON, form={"do": "reveal"}),
    Row(EVENT + "/lists/mark", post=RUNS_EVENT_AND_IS_SENT_ON, form={"note": "{participant} 0"}, writes=""),
    Row(
        EVENT + "/lists/{participant}",
        (200, 403, 200, 403, 403),
        RUNS_EVENT_AND_IS_SENT_ON,
        {"files": LIST.encode(), "seen": "{list_seen}"},
    ),
    Row("/api/v1/roster.schema.json", ANYONE),
    Row("/api/v1/check", post=ANYONE, form=LIST, writes=""),
    Row("/api/v1/warbands", post=(201,) * 5, form=LIST),
    # Campaigns
    Row(W + "/campaign", OWNER, OWNER_IS_SENT_ON, writes=""),
    Row("/w/{spare}/campaign", OWNER, OWNER_IS_SENT_ON, {"patron": "temporal-lord", "way": "new"}),
    Row(W + "/campaign/chronicle", OWNER),
    Row(W + "/campaign/reports/{game}", OWNER, OWNER_IS_SENT_ON, {"seen": "{no_report}", "text": "We won."}),
    Row(W + "/campaign/ledger", OWNER),
    Row("/w/{veteran}/campaign/undo", post=OWNER_IS_SENT_ON, form={"game": 1}),
    Row(W + "/campaign/reopen", post=OWNER_IS_SENT_ON, form={"game": 2}, writes=""),
    Row(W + "/campaign/result", OWNER, OWNER_IS_SENT_ON, {"game": 2, "outcome": "won", "name0": "Foe"}),
    Row(W + "/campaign/events", OWNER, OWNER_IS_SENT_ON, {"game": 2}),
    Row(W + "/campaign/steps", OWNER, OWNER_IS_SENT_ON, {"game": 2, "do": "cancel"}),
    Row(
        W + "/campaign/adjust?seen={seen}",
        OWNER,
        OWNER_IS_SENT_ON,
        {"form": "money", "money-sign": 1, "money-ducats": 5, "money-reason": "Found"},
    ),
    Row(
        W + "/campaign/models/{model}?seen={seen}",
        OWNER,
        OWNER_IS_SENT_ON,
        {"form": "strike", "strike-reason": "Lost"},
    ),
    # Leagues
    Row("/leagues", ANYONE, ANYONE_IS_SENT_ON, {"name": "Another", "ruleset": CURRENT, "length": 3}),
    Row(LEAGUE, MEMBERS),
    Row(LEAGUE + "/act", post=OWNER_IS_SENT_ON, form={"do": "disband {seat}"}),
    Row(LEAGUE + "/act", post=(404, 302, 404, 404, 404), form={"do": "dispute {game} {mates_seat}"}),
    Row(LEAGUE + "/log", MEMBERS),
    Row(
        LEAGUE + "/evening",
        ORGANISER,
        ORGANISER_IS_SENT_ON,
        {"do": "pair", "seen": "{fixtures_seen}", "came": "{seat}"},
    ),
    Row(LEAGUE + "/fixtures/{fixture}", MEMBERS, ORGANISER_IS_SENT_ON, {"do": "cancel"}),
    Row(LEAGUE + "/share", MEMBERS),
    Row(LEAGUE + "/board.txt", MEMBERS),
    Row(LEAGUE + "/board.jpg", MEMBERS),
    Row(LEAGUE + "/seats/{seat}", MEMBERS),
    Row(LEAGUE + "/seats/{seat}/pictures/{picture}/small.jpg", MEMBERS),
    Row(LEAGUE + "/join", MEMBERS, (302, 302, 302, 404, 404), BUILD),
    Row(
        LEAGUE + "/join/{spare}",
        OWNER,
        OWNER_IS_SENT_ON,
        {"player": "Anna", "patron": "temporal-lord", "way": "new"},
    ),
    Row(LEAGUE + "/organise", ORGANISER, ORGANISER_IS_SENT_ON, {"do": "remove {seat}"}),
    Row(
        LEAGUE + "/report",
        ORGANISER,
        ORGANISER_IS_SENT_ON,
        {"key": "0" * 12, "own": "{seat}", "seat0": "{mates_seat}", "outcome": "won"},
    ),
    Row(
        LEAGUE + "/games/{game}",
        ORGANISER,
        ORGANISER_IS_SENT_ON,
        {"outcome{side0}": "drawn", "outcome{side1}": "drawn"},
    ),
    # Tournaments
    Row("/tournaments", ANYONE, ANYONE_IS_SENT_ON, {"name": "Cup", "time_zone": "UTC", "ruleset": CURRENT}),
    Row("/tournaments/organiser/{event_organiser_token}", ANYONE_IS_SENT_ON, writes="GET"),
    Row("/tournaments/place/{place_token}", ANYONE, ANYONE_IS_SENT_ON),
    Row(EVENT, ANYONE),
    *(Row(f"{EVENT}/{page}", ANYONE) for page in ("screen", "standings.csv", "pairings/1")),
    Row(
        EVENT + "/games/{match}",
        post=(302, 302, 403, 403, 403),
        form={"do": "report", "{match}-first": 3, "{match}-second": 1, "{match}-seen": "{match_seen}"},
    ),
    *(Row(f"{EVENT}/{page}", RUNS_EVENT) for page in ("poster", "log")),
    Row(
        EVENT + "/rounds",
        RUNS_EVENT,
        RUNS_EVENT_AND_IS_SENT_ON,
        {"do": "scenario", "round": "{round}", "typed": "Raid"},
    ),
    # The first round has no score yet, so the second is refused even to the organiser.
    Row(EVENT + "/rounds/pair", post=RUNS_EVENT_AND_IS_SENT_ON, form={"number": 2}, writes=""),
    Row(
        EVENT + "/rounds/{round}/take-back",
        RUNS_EVENT,
        RUNS_EVENT_AND_IS_SENT_ON,
        {"seen": "{round_version}"},
    ),
    Row(
        EVENT + "/players?player={participant}",
        RUNS_EVENT,
        RUNS_EVENT_AND_IS_SENT_ON,
        {"do": "drop {participant}"},
    ),
    Row(EVENT + "/organise", RUNS_EVENT, RUNS_EVENT_AND_IS_SENT_ON, {"do": "new-join-link"}),
    Row(
        EVENT + "/rules",
        RUNS_EVENT,
        RUNS_EVENT_AND_IS_SENT_ON,
        {"ruleset": CURRENT, "most_models": 14, "previewed": "{previewed}"},
    ),
    Row(EVENT + "/delete", RUNS_EVENT, RUNS_EVENT_AND_IS_SENT_ON),
    Row("/tournaments/join/{join_token}", ANYONE_IS_SENT_ON, writes="GET"),
    Row(EVENT + "/join", MEMBERS, (302, 302, 302, 404, 404), BUILD),
    Row(EVENT + "/join/{spare}", OWNER, OWNER_IS_SENT_ON),
    Row(EVENT + "/register", (302, 302, 200, 404, 404), (302, 302, 302, 404, 404), {"player": "Third"}),
    # At the table
    Row("/w/{spare}/play", OWNER, OWNER_IS_SENT_ON, {"opponent": "Foe"}),
    Row(W + "/odds/{model}", OWNER),
    Row("/play/{battle}", OWNER, OWNER_IS_SENT_ON, {"key": "a", "do": "undo"}),
    Row("/play/{battle}/changes", OWNER),
    Row("/play/{battle}/link", post=OWNER_IS_SENT_ON, form={"do": "replace"}),
    Row("/game/{guest_token}", ANYONE_IS_SENT_ON, writes="GET"),
    Row("/play/{battle}/odds/{unit}", OWNER),
    Row("/play/{battle}/end", OWNER, OWNER_IS_SENT_ON, {"outcome": "won"}),
    # Players' packs
    Row("/packs", ANYONE, ANYONE_IS_SENT_ON, {"do": "make", "name": "Club", "ruleset": CURRENT}),
    Row("/packs/paste", ANYONE, ANYONE_IS_SENT_ON, PASTED),
    Row("/packs/{pack}", OWNER_AND_MATE, OWNER_IS_SENT_ON, {"do": "relink"}),
    Row("/packs/{pack}/download", OWNER_AND_MATE),
    Row("/packs/{pack}/bring-back", post=OWNER_IS_SENT_ON),
    Row("/packs/{pack}/change/terms", OWNER, OWNER_IS_SENT_ON, {"thing": "item:Pistol", "limit": 1}),
    Row(BOOK + "+{pack}", OWNER_AND_MATE),
    Row(f"/rules/differences?new={CURRENT}%2B{{pack}}", OWNER_AND_MATE),
    # Accounts
    Row("/account", ACCOUNT, ACCOUNT_IS_SENT_ON, {"email": "ben@example.org", "password": PASSWORD}),
    Row(
        "/account/sign-up",
        NO_ACCOUNT,
        ANYONE_IS_SENT_ON,
        {"username": "cai", "password1": PASSWORD, "password2": PASSWORD},
    ),
    Row("/account/sign-in", NO_ACCOUNT, ANYONE_IS_SENT_ON, {"username": "ben", "password": PASSWORD}),
    Row("/account/sign-out", post=ANYONE_IS_SENT_ON),
    Row("/account/password", ACCOUNT, ACCOUNT_IS_SENT_ON, {"old_password": PASSWORD, **new_password()}),
    Row("/account/reset", ANYONE, ANYONE_IS_SENT_ON, {"email": "ben@example.org"}, writes=""),
    Row("/account/reset/sent", ANYONE),
    Row("/account/reset/{user}/{reset_token}", ANYONE_IS_SENT_ON, ANYONE_IS_SENT_ON, writes="GET POST"),
    Row("/account/reset/{user}/set-password", (404,) * 5, (404,) * 5, new_password()),
    Row("/account/export", ACCOUNT),
    Row("/account/delete", ACCOUNT, ACCOUNT_IS_SENT_ON, {"password": PASSWORD}),
    # The compendium
    Row("/rules", ANYONE_IS_SENT_ON),
    Row("/rules/differences", ANYONE),
    Row(BOOK, ANYONE),
    *(
        Row(f"{BOOK}/{page}", ANYONE)
        for page in (
            *("lists/new-antioch", "lists/new-antioch/yeoman", "items", "items/pistol", "keywords"),
            *("keywords/heavy", "campaign", "reference", "scenarios", "scenarios/relic-hunt", "rulings"),
        )
    ),
    Row("/rules/trench-crusade-1.6.3/generator", ANYONE_IS_SENT_ON),
    Row("/rules/wyrdwars-2.2.1/tables", ANYONE),
    Row("/rules/wyrdwars-2.2.1/tables/magic-item-chart", ANYONE),
    # The site. The rest of the admin has a test of its own.
    Row("/health", ANYONE),
    Row("/robots.txt", ANYONE),
    Row("/manifest.webmanifest", ANYONE),
    Row("/service-worker.js", ANYONE),
    Row("/offline", ANYONE),
    Row("/offline/pages", ANYONE),
    Row("/admin/login/", ANYONE, ANYONE, writes=""),
]

HEADERS = {
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "X-Frame-Options": "DENY",
    "X-Robots-Tag": "noindex, nofollow",
}
POLICY = {"default-src 'self'", "base-uri 'none'", "form-action 'self'", "frame-ancestors 'none'"}
CSRF_SECRET = "a" * 32

each_row = pytest.mark.parametrize("row", TABLE, ids=lambda row: row.path)


@pytest.fixture(scope="module")
def scene(django_db_setup, django_db_blocker):
    """Built once, in a transaction that outlasts each test's own."""
    with django_db_blocker.unblock(), transaction.atomic():
        yield Scene()
        transaction.set_rollback(True)


@pytest.fixture(autouse=True)
def quick_pdfs(monkeypatch):
    for module in ("rosters.downloads", "tournaments.lists.printing"):
        monkeypatch.setattr(f"{module}.pdf_of", lambda *_: b"%PDF")
    monkeypatch.setattr("rosters.views.owner.render_ahead", lambda *_: None)
    monkeypatch.setattr("rosters.poster.image_of", lambda *_: b"JFIF")


@pytest.fixture(autouse=True)
def mail(settings):
    settings.CAN_SEND_EMAIL = True


class Visit:
    """One request from a copy of someone's browser. Whatever it does is undone."""

    # Shared, because each new client loads the middleware afresh.
    client = Client(enforce_csrf_checks=True)

    def __init__(self, scene, role, method, row, *, is_forged=False):
        self.parts, self.writes = scene.parts, []
        self.path, client = self._filled(row.path), self.client
        client.cookies = deepcopy(getattr(scene, role).client.cookies)
        client.cookies[settings.CSRF_COOKIE_NAME] = CSRF_SECRET
        with transaction.atomic(), connection.execute_wrapper(self._watch):
            if method == "GET":
                self.response = client.get(self.path)
            elif isinstance(row.form, str):
                self.response = client.post(self.path, row.form, "application/json")
            else:
                form = {self._filled(name): self._filled(value) for name, value in row.form.items()}
                form["csrfmiddlewaretoken"] = "b" * 32 if is_forged else CSRF_SECRET
                self.response = client.post(self.path, form)
            transaction.set_rollback(True)
        self.status = SIGN_IN if "?next=" in self.response.get("Location", "") else self.response.status_code
        self.is_refused = self.status == SIGN_IN or self.status >= 400
        self.text = (self.response.serialize_headers() + self.response.getvalue()).decode(errors="replace")

    def _filled(self, text):
        if isinstance(text, bytes):
            return ContentFile(text, name="upload")
        return re.sub(r"{(\w+)}", lambda found: str(self.parts[found[1]]), str(text))

    def _watch(self, execute, sql, *more):
        # The health check's row is gone again at once.
        if sql.lstrip().upper().startswith(("INSERT", "UPDATE", "DELETE")) and "upkeep_probe" not in sql:
            self.writes.append(sql)
        return execute(sql, *more)


def routes(resolver, prefix=""):
    for each in resolver.url_patterns:
        route = prefix + str(each.pattern).removeprefix("^")
        yield from routes(each, route) if isinstance(each, URLResolver) else [route]


def match_of(row):
    return resolve(re.sub(r"{\w+}", "1", row.path).partition("?")[0])


def check_headers(response):
    assert {name: response.get(name) for name in HEADERS} == HEADERS
    assert set(response["Content-Security-Policy"].split("; ")) == POLICY
    assert re.search("private|no-store", response["Cache-Control"])


def test_every_url_has_a_row():
    tried = {match_of(row).route for row in TABLE}
    assert {each for each in routes(get_resolver()) if not each.startswith("admin/")} - tried == set()


@pytest.mark.parametrize("method", ["GET", "POST"])
@each_row
def test_it_admits_only_those_it_should(scene, row, method):
    visits = {role: Visit(scene, role, method, row) for role in ROLES}
    expected = dict(zip(ROLES, getattr(row, method.lower()), strict=True))
    assert {role: visit.status for role, visit in visits.items()} == expected
    for role, visit in visits.items():
        check_headers(visit.response)
        secrets = scene.secrets_from(role).items()
        assert not [name for name, token in secrets if token in visit.text and token not in visit.path], role
        if visit.is_refused:
            assert (visit.writes, "Anna" in visit.text) == ([], False), role
        elif role in ("reader", "stranger") and "_token}" not in row.path:
            assert "Anna" not in visit.text, role
    if admitted := [visit for visit in visits.values() if not visit.is_refused]:
        assert any(visit.writes for visit in admitted) == (method in row.writes)


@each_row
def test_a_post_needs_its_csrf_token(scene, row):
    # The API is exempt because it takes no notice of cookies, and sets none.
    is_exempt = row.path.startswith("/api/") and row.post != NOBODY
    for role, status in zip(ROLES, row.post, strict=True):
        visit = Visit(scene, role, "POST", row, is_forged=True)
        if is_exempt:
            assert (visit.status, list(visit.response.cookies)) == (status, [])
            assert not [sql for sql in visit.writes if "warbands_access" in sql]
        else:
            assert (visit.status, visit.writes) == (403, [])
            assert "needs cookies" in visit.text


@pytest.mark.parametrize("row", [row for row in TABLE if "_token}" in row.path], ids=lambda row: row.path)
def test_a_link_opens_with_no_other_key(scene, row):
    own = re.search(r"{(\w+_token)}", row.path)[1]
    alike = {"share_token", "frozen_token"} if row.path.startswith("/s/") else {own}
    keys = [scene.parts[name] for name in (*scene.tokens, "warband", "league", "seat") if name not in alike]
    for key in [*keys, scene.parts[own][:-1]]:
        wrong = Row(row.path.replace(f"{{{own}}}", key), form=row.form)
        for method in ("GET", "POST"):
            visit = Visit(scene, "stranger", method, wrong)
            assert (visit.status in (404, 405), visit.writes) == (True, []), (method, key)


def test_a_mates_own_pages_hold_none_of_the_owners_links(scene):
    for tail in ("", ".json", "/share", "/play", "/campaign", "/campaign/result", "/campaign/chronicle"):
        visit = Visit(scene, "mate", "GET", Row(scene.mate.url + tail))
        assert visit.status == 200, tail
        assert not [name for name, token in scene.secrets_from("mate").items() if token in visit.text], tail


def test_the_admin_is_shut_to_players(scene):
    pages = {re.sub(r"<[^>]*>", "1", each) for each in routes(get_resolver()) if each.startswith("admin/")}
    # The two patterns that are regular expressions stand for an app's index and for everything else.
    pages = {page for page in pages if "(" not in page} - {"admin/login/", "admin/logout/"}
    for page in [*pages, "admin/armoury/", "admin/nowhere"]:
        for method in ("GET", "POST"):
            visit = Visit(scene, "owner", method, Row(f"/{page}"))
            assert (visit.status, visit.writes) == (SIGN_IN, []), page
            check_headers(visit.response)


def test_error_pages_have_the_headers_too(scene, monkeypatch):
    monkeypatch.setattr("rosters.views.reader.link_sheet", lambda *_: 1 / 0)
    client = Client(raise_request_exception=False)
    for path, status in (("/nowhere", 404), (f"/s/{scene.parts['share_token']}", 500)):
        response = client.get(path)
        assert response.status_code == status
        check_headers(response)


def test_every_rate_limit_is_on_a_url():
    """A limit goes by its URL's name, so renaming the URL would lift it unnoticed."""
    assert RULES.keys() <= {match_of(row).view_name for row in TABLE}
