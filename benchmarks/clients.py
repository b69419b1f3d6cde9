"""Real servers on loopback, and players who edit over HTTP and remember what was acknowledged."""

import json
import os
import re
import secrets
import subprocess
import time
from collections import Counter
from http.client import HTTPConnection
from http.cookies import SimpleCookie
from itertools import cycle, product
from pathlib import Path
from urllib.parse import urlencode, urlsplit

from armoury.names import slug
from benchmarks.specimens import roster
from tests.running import COMMAND, environment

# With the ten models of the specimen, room for 300 purchases.
_KIT = [("Melee", "Polearm"), ("Gear", "Binoculars"), ("Grenades", "Incendiary Grenades")]
MOST_PURCHASES = 300


class Server:
    def __init__(self, folder: Path) -> None:
        self.process = subprocess.Popen(
            [*COMMAND, "serve", "--port", "0", "--no-browser"],
            env=environment(folder),
            stdout=subprocess.PIPE,
            text=True,
        )
        self.port = urlsplit(self.process.stdout.readline().split()[-1]).port

    def __enter__(self) -> "Server":
        return self

    def __exit__(self, *_: object) -> None:
        self.process.terminate()
        self.process.communicate()

    @property
    def peak_megabytes(self) -> float:
        """Resident, as Linux reports it."""
        status = Path(f"/proc/{self.process.pid}/status").read_text()
        return int(re.search(r"VmHWM:\s*(\d+)", status)[1]) * 1024 / 1e6


class Browser:
    def __init__(self, server: Server) -> None:
        self.cookies = SimpleCookie()
        self.connect(server)

    def connect(self, server: Server) -> None:
        self.connection = HTTPConnection("127.0.0.1", server.port, timeout=60)

    def request(self, url: str, body: str | None = None, **headers: str) -> tuple[int, str]:
        """Follows redirects."""
        headers["Cookie"] = "; ".join(f"{name}={each.value}" for name, each in self.cookies.items())
        for name, cookie in self.cookies.items():
            if body is not None and name.startswith("firestep_csrf"):
                headers["X-CSRFToken"] = cookie.value
            headers["Content-Type"] = "application/x-www-form-urlencoded"
        parts = urlsplit(url)
        self.path = parts.path
        self.connection.request(
            "GET" if body is None else "POST", f"{parts.path}?{parts.query}", body, headers
        )
        response = self.connection.getresponse()
        text = response.read().decode(errors="replace")
        for cookie in response.headers.get_all("Set-Cookie", []):
            self.cookies.load(cookie)
        return (
            self.request(response.headers["Location"]) if response.status == 302 else (response.status, text)
        )


class Player(Browser):
    """Buys one thing after another, so that the final warband shows whether any purchase was lost."""

    def __init__(self, server: Server, links: dict[str, str] | None = None) -> None:
        super().__init__(server)
        self.links = links or json.loads(self.request("/api/v1/warbands", roster(10))[1])
        self._see(self.request(self.links["edit_url"])[1])
        self.builder, self.window = self.path, secrets.token_hex(8)
        self.wishes = cycle(product(_KIT, range(10)))
        self.acknowledged: Counter[tuple[str, str]] = Counter()
        self.statuses: Counter[int] = Counter()
        self.seconds: list[float] = []

    def _see(self, page: str) -> None:
        if found := re.search(r"seen=(\d+)", page):
            self.seen = found[1]

    def buy(self) -> None:
        (tab, item), index = next(self.wishes)
        model, start = 1 + 5 * index, time.perf_counter()
        status, page = self.request(
            f"{self.builder}?model={model}&tab={tab}&seen={self.seen}",
            urlencode({"do": f"buy {model} {slug(item)}"}),
            **{"HX-Request": "true", "Firestep-Window": self.window},
        )
        self.statuses[status] += 1
        self._see(page)
        self.seconds.append(time.perf_counter() - start)
        self.acknowledged[f"Soldier {index}", item] += status == 200

    def stored(self) -> Counter[tuple[str, str]]:
        """The purchases that the server has."""
        return _kit(self.request(self.links["share_url"] + ".json")[1]) - _kit(roster(10))


def _kit(file: str) -> Counter[tuple[str, str]]:
    return Counter((model["name"], item) for model in json.loads(file)["models"] for item in model["kit"])


def is_on_postgresql() -> bool:
    return bool(os.environ.get("FIRESTEP_TEST_DATABASE_URL"))
