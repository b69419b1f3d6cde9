"""How waits grow with size: python -m benchmarks.scaling [CHECKOUT ...]. docs/performance.md has the method.

This checkout is measured first, and then each that is named, such as one of version 0.1.0. The measurements
use only URLs and formats that every version has.
"""

import argparse
import json
import re
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from functools import partial
from io import BytesIO
from itertools import count
from pathlib import Path
from statistics import median
from unittest.mock import patch

from django.db import connection
from django.test import Client

from benchmarks.checkouts import run_on_each
from benchmarks.specimens import roster

# The entry and kit of every model in a list.
ILLEGAL_MODELS = {
    "over a Limit": ("Yeoman", ["Flamethrower"]),
    "too many of an entry": ("Sniper Priest", []),
    "barred kit": ("Yeoman", ["Reinforced Armour"]),
    "too few hands": ("Yeoman", ["Shotgun", "Bolt-Action Rifle", "Semi-Automatic Rifle"]),
    "missing kit": ("Yeoman", ["Bayonet"]),
}
NEW_ITEM = {"list": "new-antioch", "category": "equipment", "cost-ducats": 5}
PREVIEW_SECONDS = 3
_numbers = count(1)


def report(name: str, usual: float, measured: float, target: float) -> None:
    print(f"| {name} | {usual * 1000:.0f} | {measured * 1000:.0f} | {measured / usual:.2f} | {target:.3g} |")


def timed(action, clock=time.thread_time) -> float:
    start = clock()
    response = action()
    seconds = clock() - start
    assert response.status_code in (200, 302), response.status_code
    return seconds


class Player:
    def __init__(self, roster_file: str | None = None) -> None:
        self.client, self.seen = Client(SERVER_NAME="localhost"), 1
        links = self.client.post("/api/v1/warbands", roster_file or roster(10), "application/json").json()
        self.builder = self.client.get(links["edit_url"]).url
        self.client.get(self.builder, follow=True)

    def edit(self):
        fields = {"do": "rename 1", "name": f"Take {next(_numbers)}"}
        self.seen += 1
        url = f"{self.builder}?seen={self.seen - 1}"
        return self.client.post(url, fields, headers={"HX-Request": "true"})

    def upload(self, url: str, text: str):
        response = self.client.post(url, {"do": "upload", "file": BytesIO(text.encode())})
        assert response.status_code == 302, response.text
        return response


def illegal_list(size: int, entry: str, kit: list[str]) -> str:
    models = [{"entry": entry, "name": f"Soldier {n}", "kit": kit} for n in range(size)]
    return json.dumps(json.loads(roster(10)) | {"models": models})


def pack(size: int) -> str:
    """Each item is on sale in one list."""
    names = [f"Relic {n}" for n in range(size)]
    lines = [
        f'[pack]\nkey = "relics"\nname = "Relics {next(_numbers)}"\nsummary = "Relics."',
        'extends = "trench-crusade-1.0.2"\nbooks = { relics = "Relics" }',
        *(f'[[items]]\nname = "{name}"\ncategory = "equipment"' for name in names),
        '[[lists]]\nfaction = "New Antioch"',
        *(f'[[lists.armoury]]\nitem = "{name}"\ncost = {{ ducats = 5 }}' for name in names),
    ]
    return "\n".join(lines)


def backup(size: int) -> str:
    warbands = [json.loads(roster(10)) | {"name": f"Warband {n}"} for n in range(size)]
    return json.dumps({"format": "firestep-backup/1", "warbands": warbands})


def compare(name: str, target: float, small, large) -> None:
    """The two are timed in turn, so that a busy machine slows both alike."""
    smalls, larges = zip(*((timed(small), timed(large)) for _ in range(3)), strict=True)
    report(name, median(smalls), median(larges), target)


def lists() -> None:
    for kind, model in ILLEGAL_MODELS.items():
        players = [Player(illegal_list(size, *model)) for size in (15, 150)]
        pages = [partial(player.client.get, player.builder) for player in players]
        compare(f"An illegal list of 15 and 150 models: {kind}", 15, *pages)


def packs() -> None:
    player = Player()
    urls = [player.upload("/packs", pack(size)).url for size in (30, 300, 3000)]
    warm_up, *pages = [partial(player.client.get, url) for url in urls]
    warm_up()
    report("A pack's page at 300 and 3,000 items, first opened", *map(timed, pages), 12)
    compare("A pack's page at 300 and 3,000 items, opened again", 12, *pages)


@contextmanager
def transaction_times():
    """The CPU time of each of this thread's transactions. On SQLite, each holds the write lock throughout."""
    starts, times, commit = [], [], connection.commit

    def note_start(execute, sql, *arguments):
        if sql.startswith("BEGIN"):
            starts.append(time.thread_time())
        return execute(sql, *arguments)

    def note_end():
        commit()
        times.append(time.thread_time() - starts[-1])

    with connection.execute_wrapper(note_start), patch.object(connection, "commit", note_end):
        yield times


def saves() -> None:
    other, owner = Player(), Player()
    pack_url = owner.upload("/packs", pack(3000)).url
    actions = {
        "a backup of 200 warbands is restored": lambda: Player().upload("/import", backup(200)),
        "a pack of 3,000 items is uploaded": lambda: owner.upload("/packs", pack(3000)),
        "a form changes that pack": lambda: owner.client.post(
            f"{pack_url}/change/item", NEW_ITEM | {"name": f"Charm {next(_numbers)}"}
        ),
    }
    for name, action in actions.items():
        usual = median(timed(other.edit) for _ in range(15))
        with transaction_times() as times:
            timed(action)
        report(f"An edit, and with the longest lock added, when {name}", usual, usual + max(times), 10)
        usual, waits = median(timed(other.edit, time.perf_counter) for _ in range(15)), []
        with ThreadPoolExecutor(1) as pool:
            saving = pool.submit(timed, action)
            while not saving.done():
                waits.append(timed(other.edit, time.perf_counter))
            saving.result()
        report(f"An edit, and the slowest by the clock, while {name}", usual, max(waits), 10)


def pdfs() -> None:
    player = Player()
    download = partial(player.client.get, f"{player.builder}.pdf?download=1")
    download()
    player.edit()
    whole = timed(download, time.perf_counter)
    # On a busy machine a render outlasts the first pause, so the second shows a finished one.
    for pause in (PREVIEW_SECONDS, 2 * whole):
        player.edit()
        # The page's script asks for this URL, in the versions that have one.
        for url in re.findall(r'data-ahead-url="(.*?)"', player.client.get(f"{player.builder}/print").text):
            player.client.get(url)
        time.sleep(pause)
        wait = timed(download, time.perf_counter)
        report(f"A PDF by the clock, with no preview and after {pause:.1f} s of one", whole, wait, 1 / 3)


MEASUREMENTS = {each.__name__: each for each in (lists, packs, saves, pdfs)}


def measure(*names: str) -> None:
    print(f"| | first, ms | second, ms | ratio | target |\n{'| --- ' * 5}|")
    for name in names:
        MEASUREMENTS[name]()


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("checkouts", nargs="*", type=Path)
    parser.add_argument("--only", choices=MEASUREMENTS)
    arguments = parser.parse_args()
    names = [arguments.only] if arguments.only else MEASUREMENTS
    run_on_each(arguments.checkouts, "benchmarks.scaling", *names)
