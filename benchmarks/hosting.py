"""A real server under load, killed, and full: python -m benchmarks.hosting. See docs/performance.md."""

import random
import statistics
import subprocess
import sys
import tempfile
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, suppress
from http.client import HTTPException
from pathlib import Path
from urllib.parse import urlencode

from benchmarks.clients import MOST_PURCHASES, Browser, Player, Server, is_on_postgresql
from tests.helpers import REGISTRY, every_catalogue
from tests.running import environment

PLAYERS, SECONDS = 50, 60
KILLS, WRITERS = 20, 8
FEW, MANY = 100, 100_000


def crowd(folder: Path, pause: float) -> bool:
    """Each player waits about `pause` seconds between an answer and the next purchase."""
    with ExitStack() as stack:
        servers = [stack.enter_context(Server(folder)) for _ in range(2 if is_on_postgresql() else 1)]
        players = [Player(servers[number % len(servers)]) for number in range(PLAYERS - 1)]
        players.append(Player(servers[-1], players[0].links))
        end = time.monotonic() + SECONDS

        def play(seed: int) -> None:
            player, dice = players[seed], random.Random(seed)
            while len(player.seconds) < MOST_PURCHASES / 2:
                time.sleep(dice.uniform(0, 2 * pause))
                if time.monotonic() > end:
                    return
                player.buy()

        with ThreadPoolExecutor(PLAYERS) as pool:
            list(pool.map(play, range(PLAYERS)))
        players[0].acknowledged += players[-1].acknowledged
        lost = sum((each.acknowledged - each.stored()).total() for each in players[:-1])
        doubled = sum((each.stored() - each.acknowledged).total() for each in players[:-1])
        peak = max(server.peak_megabytes for server in servers)
    statuses = sum((each.statuses for each in players), Counter())
    cuts = statistics.quantiles([seconds for each in players for seconds in each.seconds], n=20)
    print(
        f"{PLAYERS} players, pausing {pause} s: statuses {dict(statuses)}, {lost} lost, {doubled} doubled; "
        f"median {cuts[9] * 1000:.0f} ms, 95th percentile {cuts[18] * 1000:.0f} ms; peak {peak:.0f} MB"
    )
    return not lost and not doubled and set(statuses) == {200}


def kills(folder: Path) -> bool:
    def write(player: Player) -> None:
        with suppress(OSError, HTTPException):
            for _ in range(MOST_PURCHASES):
                player.buy()

    dice, players = random.Random(0), []
    for _ in range(KILLS):
        with Server(folder) as server, ThreadPoolExecutor(WRITERS) as pool:
            players += (writers := [Player(server) for _ in range(WRITERS)])
            writing = pool.map(write, writers)
            time.sleep(dice.uniform(0.5, 2))
            server.process.kill()
            list(writing)
    with Server(folder) as server:
        for player in players:
            player.connect(server)
        lost = sum((each.acknowledged - each.stored()).total() for each in players)
        unanswered = sum((each.stored() - each.acknowledged).total() for each in players)
    total = sum(each.acknowledged.total() for each in players)
    print(f"Killed {KILLS} times: {total} edits acknowledged, {lost} lost; {unanswered} saved but unanswered")
    return not lost


def growth(folder: Path) -> bool:
    """The two sites take turns, so that both meet the same noise."""
    with Server(folder / "few") as few, Server(folder / "many") as many:
        for server, name, count in ((few, "few", FEW), (many, "many", MANY)):
            Player(server)
            command = [sys.executable, "-m", "benchmarks.filling", str(count)]
            subprocess.run(command, env=environment(folder / name), check=True)
        pairs = [(Player(few), Player(many)) for _ in range(10)]
        for pair in pairs:
            for turn in range(30):
                for player in pair[:: 1 if turn % 2 else -1]:
                    player.buy()
    small, large = (
        statistics.median(seconds for player in side for seconds in player.seconds)
        for side in zip(*pairs, strict=True)
    )
    print(
        f"An edit: {small * 1000:.1f} ms with {FEW} warbands, {large * 1000:.1f} ms with {MANY:,}; "
        f"{large / small:.2f} times (target 1.2)"
    )
    return large / small <= 1.2


def memory(folder: Path) -> bool:
    """Every list of every edition is begun, opened in the picker and shown in the compendium."""
    with Server(folder) as server:
        browser = Browser(server)
        browser.request("/new")
        for catalogue in (catalogues := every_catalogue()):
            edition = catalogue.edition
            chosen = {"ruleset": edition.key, "layer": edition.layers, "list": catalogue.list.key}
            statuses = [browser.request("/new", urlencode(chosen | {"begin": "starter"}, doseq=True))[0]]
            urls = [f"{browser.path}?model=1", f"/rules/{edition.path}/lists/{catalogue.list.key}"]
            statuses += [browser.request(url)[0] for url in (*urls, f"/rules/{edition.path}?q=rifle")]
            assert set(statuses) == {200}, (chosen, statuses)
        peak = server.peak_megabytes
    editions = len(list(REGISTRY.editions(None)))
    print(f"With {len(catalogues)} lists of {editions} editions loaded: peak {peak:.0f} MB (target 150)")
    return peak < 150


MEASURES = {
    "crowd": lambda folder: all([crowd(folder / "paced", 2), crowd(folder / "flat-out", 0)]),
    "kills": kills,
    "growth": growth,
    "memory": memory,
}

if __name__ == "__main__":
    if unknown := set(names := sys.argv[1:] or MEASURES) - set(MEASURES):
        sys.exit(f"There is no measure {unknown.pop()}; choose from {', '.join(MEASURES)}")
    print("On PostgreSQL" if is_on_postgresql() else "On SQLite")
    with tempfile.TemporaryDirectory() as scratch:
        missed = [name for name in names if not MEASURES[name](Path(scratch) / name)]
    sys.exit(f"Missed: {', '.join(missed)}" if missed else 0)
