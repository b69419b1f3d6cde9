"""Players who edit over HTTP, and remember what was acknowledged."""

import gzip
import json
import re
import secrets
import time
from collections import Counter
from http.client import HTTPConnection
from http.cookies import SimpleCookie
from itertools import cycle, product
from select import select
from urllib.parse import urlencode, urlsplit

from armoury.names import slug
from benchmarks.servers import Server
from benchmarks.specimens import roster

_KIT = [("Melee", "Polearm"), ("Gear", "Binoculars"), ("Grenades", "Incendiary Grenades")]
# The ten models of the specimen have room for this many.
MOST_PURCHASES = 300
_PARTS = re.compile(r'id="([^"]*)" data-(?:version="(\w+)"|unchanged)')


def parts_on_show(answer: str, earlier: dict[str, str]) -> dict[str, str]:
    """The version of each card and row that the builder shows after an answer, by its id."""
    return {key: version or earlier[key] for key, version in _PARTS.findall(answer)}


def shown_header(parts: dict[str, str]) -> dict[str, str]:
    return {"Firestep-Shown": " ".join(list(parts.values())[:150])}


class Browser:
    def __init__(self, server: Server) -> None:
        self.cookies = SimpleCookie()
        self.connect(server)

    def connect(self, server: Server) -> None:
        self.connection = HTTPConnection("127.0.0.1", server.port, timeout=60)

    def request(self, url: str, body: str | bytes | None = None, **headers: str) -> tuple[int, str]:
        """Follows redirects."""
        headers["Cookie"] = "; ".join(f"{name}={each.value}" for name, each in self.cookies.items())
        headers["Accept-Encoding"] = "gzip"
        if body is not None:
            headers.setdefault("Content-Type", "application/x-www-form-urlencoded")
            tokens = (each.value for name, each in self.cookies.items() if name.startswith("firestep_csrf"))
            headers["X-CSRFToken"] = next(tokens, "")
        parts = urlsplit(url)
        self.path = parts.path
        # An idle connection has nothing to read, unless the server has closed it.
        if self.connection.sock and select([self.connection.sock], [], [], 0)[0]:
            self.connection.close()
        self.connection.request(
            "GET" if body is None else "POST", f"{parts.path}?{parts.query}", body, headers
        )
        response = self.connection.getresponse()
        content = response.read()
        for cookie in response.headers.get_all("Set-Cookie", []):
            self.cookies.load(cookie)
        if response.status == 302:
            return self.request(response.headers["Location"])
        if response.headers["Content-Encoding"] == "gzip":
            content = gzip.decompress(content)
        return response.status, content.decode(errors="replace")

    def page(self, url: str, **fields: object) -> str:
        """Opens a page or, with fields, sends its form."""
        status, text = self.request(url, urlencode(fields, doseq=True) if fields else None)
        assert status == 200, (url, status)
        return text


class Player(Browser):
    """Buys one thing after another, so that the final warband shows whether any purchase was lost."""

    def __init__(self, server: Server, links: dict[str, str] | None = None) -> None:
        super().__init__(server)
        self.links = links or json.loads(self.request("/api/v1/warbands", roster(10))[1])
        self.shown: dict[str, str] = {}
        self._see(self.page(self.links["edit_url"]))
        self.builder, self.window = self.path, secrets.token_hex(8)
        self.wishes = cycle(product(_KIT, range(10)))
        self.acknowledged: Counter[tuple[str, str]] = Counter()
        self.statuses: Counter[int] = Counter()
        self.seconds: list[float] = []

    def _see(self, page: str) -> None:
        self.shown = parts_on_show(page, self.shown)
        if found := re.search(r"seen=(\d+)", page):
            self.seen = found[1]

    def reload(self) -> None:
        self._see(self.page(self.builder))

    def join(self, invitation: str, name: str) -> None:
        self.page(invitation)
        league = self.path.removesuffix("/join")
        warband = self.builder.rpartition("/")[2]
        self.page(f"{league}/join/{warband}", player=name, use="own", patron="temporal-lord", way="new")
        assert name in self.page(league), f"{name} has no seat"
        self.reload()

    def buy(self) -> None:
        (tab, item), index = next(self.wishes)
        model, start = 1 + 5 * index, time.perf_counter()
        status, page = self.request(
            f"{self.builder}?model={model}&tab={tab}&seen={self.seen}",
            urlencode({"do": f"buy {model} {slug(item)}"}),
            **{"HX-Request": "true", "Firestep-Window": self.window, **shown_header(self.shown)},
        )
        self.seconds.append(time.perf_counter() - start)
        self.statuses[status] += 1
        self._see(page)
        self.acknowledged[f"Soldier {index}", item] += status == 200

    def stored(self) -> Counter[tuple[str, str]]:
        """The purchases that the server has."""
        return _kit(self.page(self.links["share_url"] + ".json")) - _kit(roster(10))


def _kit(file: str) -> Counter[tuple[str, str]]:
    return Counter(
        (model["name"], item if isinstance(item, str) else item["name"])
        for model in json.loads(file)["models"]
        for item in model["kit"]
    )


def new_league(server: Server) -> str:
    """Its invitation."""
    organiser = Browser(server)
    organiser.page("/leagues")
    organiser.page("/leagues", name="The Salient", length=12, ruleset=json.loads(roster(10))["ruleset"])
    league = organiser.path.removesuffix("/organise")
    return re.search(r"/invite/\w+", organiser.page(f"{league}/organise"))[0]


def audit(players: list[Player]) -> tuple[int, int]:
    """How many acknowledged purchases the server lacks, and how many it has that were never acknowledged."""
    warbands: dict[str, list[Player]] = {}
    for player in players:
        warbands.setdefault(player.builder, []).append(player)
    lost = extra = 0
    for editors in warbands.values():
        acknowledged, stored = sum((each.acknowledged for each in editors), Counter()), editors[0].stored()
        lost += (acknowledged - stored).total()
        extra += (stored - acknowledged).total()
        editors[0].connection.close()  # There may be more players than the server has connections.
    return lost, extra
