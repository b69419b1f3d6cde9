"""Speed against its targets: python -m benchmarks.speed [CHECKOUT]. docs/performance.md has the method."""

import argparse
import gzip
import json
import os
import re
import statistics
import subprocess
import sys
import time
from itertools import cycle, islice, product
from pathlib import Path
from urllib.parse import urlencode

from django.db import connection
from django.template import Context, Engine
from django.test import Client
from django.test.utils import CaptureQueriesContext

from armoury.names import slug
from benchmarks.checkouts import run_on_each
from benchmarks.clients import parts_on_show, shown_header
from benchmarks.servers import ROOT
from benchmarks.specimens import TEN_MODELS, roster

FORM = "application/x-www-form-urlencoded"
ROWS = Context({"rows": [(f"Row {number}", number) for number in range(1000)]})
TABLE = Engine().from_string(
    "{% for name, n in rows %}<tr><td>{{ name }}</td><td>{{ n }}</td></tr>{% endfor %}"
)

ONE_FROM_EACH_TAB = [
    ("Ranged", "automatic-pistol"),
    ("Melee", "polearm"),
    ("Grenades", "incendiary-grenades"),
    ("Armour", "reinforced-armour"),
    ("Gear", "binoculars"),
]
GUNS = ["automatic-rifle", "automatic-shotgun", "heavy-shotgun", "grenade-launcher", "heavy-flamethrower"]


def timed(action):
    start = time.perf_counter()
    result = action()
    return time.perf_counter() - start, result


def yardstick() -> float:
    return timed(lambda: TABLE.render(ROWS))[0]


def compare(name: str, target: float, actions) -> float:
    """Each action is timed in turn with the yardstick. The first is not timed, and counts the queries."""
    actions, times, yardsticks = iter(actions), [], []
    first = next(actions)
    with CaptureQueriesContext(connection) as queries:
        sizes = [len(first().content) / 1000]
    count = len(queries)
    for action in actions:
        yardsticks.append(yardstick())
        seconds, response = timed(action)
        assert response.status_code in (200, 304), response.status_code
        times.append(seconds)
        sizes.append(len(response.content) / 1000)
    median = statistics.median(times)
    ratio = median / statistics.median(yardsticks)
    size = f"{statistics.median(sizes):.1f} ({max(sizes):.0f})"
    print(f"| {name} | {ratio:.2f} | {target:.3g} | {median * 1000:.1f} | {count} | {size} |")
    return ratio


class Player:
    def __init__(self, size: int) -> None:
        self.client = Client(SERVER_NAME="localhost")
        links = self.client.post("/api/v1/warbands", roster(size), "application/json").json()
        self.share, self.builder = links["share_url"], self.client.get(links["edit_url"]).url
        # The first visit begins the session, which must not count towards a purchase.
        self.seen, self.answer, self.shown = 1, self.client.get(self.builder, follow=True).text, {}

    def get(self, url: str, **headers):
        return lambda: self.client.get(url, headers=headers)

    def edit(self, query: str, **fields):
        """Like the page, it names the parts that the last answer has left on show."""
        self.shown = parts_on_show(self.answer, self.shown)
        headers = {"HX-Request": "true", **shown_header(self.shown)}

        def action():
            self.seen += 1
            url = f"{self.builder}?{query}&seen={self.seen - 1}"
            response = self.client.post(url, urlencode(fields), FORM, headers=headers)
            self.answer = response.text
            return response

        return action

    def purchases(self, offers):
        """No two are alike. A gun is swapped for the one carried.

        A player can only buy from a tab that is open. It is opened, and the purchase undone, off the clock.
        """
        for (tab, offer), (index, (_, gun, *_)) in product(offers, enumerate(TEN_MODELS)):
            model, swapped = 1 + 5 * index, slug(gun) if tab == "Ranged" else ""
            panel = f"model={model}&tab={tab}"
            self.answer = self.get(f"{self.builder}?{panel}", hx_request="true")().text
            yield self.edit(panel, open=model, do=f"buy open {offer} {swapped}")
            self.edit("", do="undo")()

    def after_edits(self, url: str, samples: int):
        """The warband changes before each request, so no sample repeats an earlier one."""
        self.get(url)()
        for _ in range(samples):
            self.edit("", do="rename 1", name=f"Take {self.seen}")()
            yield self.get(url)


def check_files(folder: Path) -> None:
    cases = [
        line for path in sorted(ROOT.glob("tests/cases/trench-*[0-9].jsonl")) for line in path.open("rb")
    ]
    for number, line in enumerate(islice(cycle(cases), 1000)):
        (folder / f"{number}.json").write_text(json.dumps(json.loads(line)["roster"]))
    command = [sys.executable, "-m", "firestep", "check", "--json", *(f"{n}.json" for n in range(1000))]
    for name, data in (("", os.environ["FIRESTEP_DATA_DIR"]), (", first run ever", str(folder / "data"))):
        before = [yardstick() for _ in range(10)]
        start, environment = time.perf_counter(), os.environ | {"FIRESTEP_DATA_DIR": data}
        output = subprocess.run(command, cwd=folder, env=environment, capture_output=True).stdout
        seconds = time.perf_counter() - start
        assert output.count(b'"legal"') == 1000
        unit = statistics.median([*before, *(yardstick() for _ in range(10))])
        print(
            f"| `firestep check` on 1,000 files{name} "
            f"| {seconds / unit:.0f} | 400 | {seconds * 1000:.0f} | | |"
        )


def first_load(player: Player) -> float:
    """The builder, with every stylesheet, script, font and icon that it could ask for."""
    total, urls = 0, [player.builder]
    for url in urls:
        response = player.client.get(url)
        body = b"".join(response) if response.streaming else response.content
        total += min(len(body), len(gzip.compress(body, 6)))
        found = re.findall(r'"(?:/static|\.\.)(/[\w./-]+)"', body.decode(errors="ignore"))
        urls += [f"/static{path}" for path in dict.fromkeys(found) if f"/static{path}" not in urls]
    return total / 1000


def measure() -> None:
    print("| | yardsticks | target | ms | queries | kB (most) |\n| --- | --- | --- | --- | --- | --- |")
    targets = [0.6, 1.0, 1.0]
    for size in (10, 100):
        player, suffix = Player(size), "" if size == 10 else ", 100 models"
        ratios = [
            compare(
                f"One purchase, with the picker{suffix}", targets[0], player.purchases(ONE_FROM_EACH_TAB)
            ),
            compare(f"The warband page{suffix}", targets[1], player.after_edits(player.builder, 50)),
            compare(f"The share page{suffix}", targets[2], player.after_edits(player.share, 50)),
        ]
        targets = [10 * ratio for ratio in ratios]
    player = Player(10)
    compare("One swap on the longest tab", 1, Player(10).purchases([("Ranged", gun) for gun in GUNS]))
    etag = player.get(player.share)()["ETag"]
    compare("The share page, 304", 0.25, [player.get(player.share, if_none_match=etag)] * 50)
    compare("PDF, uncached", 90, player.after_edits(f"{player.share}.pdf", 9))
    compare("PDF, repeated", 1, [player.get(f"{player.share}.pdf")] * 50)
    check_files(Path.cwd())
    print(f"\nFirst page load: {first_load(player):.0f} kB compressed (target 250).")
    print(f"One yardstick: {statistics.median(yardstick() for _ in range(30)) * 1000:.1f} ms.")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("checkouts", nargs="*", type=Path)
    run_on_each(parser.parse_args().checkouts, "benchmarks.speed")
