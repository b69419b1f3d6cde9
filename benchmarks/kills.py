"""Killing a real server, on Linux: python -m benchmarks.kills [CHECKOUT]. docs/performance.md has the method.

It is killed under load or, given the checkout of a released version, while it upgrades that version's site.
"""

import argparse
import json
import random
import subprocess
import sys
import tempfile
import time
import tomllib
import zipfile
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from http.client import HTTPException
from itertools import count
from pathlib import Path
from select import select

from benchmarks.clients import MOST_PURCHASES, Browser, Player, audit
from benchmarks.servers import COMMAND, DATABASE, ROOT, Server, copy_site, cpu_seconds, environment, start
from tests import postgresql

WRITERS = 8


def _write(player: Player) -> None:
    with suppress(OSError, HTTPException):
        for _ in range(MOST_PURCHASES):
            player.buy()


def _kill_while_writing(server: Server, seconds: float) -> list[Player]:
    writers = [Player(server) for _ in range(WRITERS)]
    with ThreadPoolExecutor(WRITERS) as pool:
        writing = pool.map(_write, writers)
        time.sleep(seconds)
        server.process.kill()
        list(writing)
    return writers


def under_load(folder: Path, kills: int) -> bool:
    dice, players = random.Random(0), []
    for _ in range(kills):
        with Server(folder) as server:
            players += _kill_while_writing(server, dice.uniform(0.5, 2))
    with Server(folder) as server:
        for player in players:
            player.connect(server)
        lost, unanswered = audit(players)
    total = sum(each.acknowledged.total() for each in players)
    print(f"Killed {kills} times: {total} edits acknowledged, {lost} lost; {unanswered} saved but unanswered")
    return not lost


def _old_site(folder: Path, checkout: Path) -> tuple[list[Player], list[str]]:
    """What that version stored for the tests, and new edits by players whose server was then killed."""
    version = tomllib.loads((checkout / "pyproject.toml").read_text())["project"]["version"]
    released = ROOT / "tests" / "released" / version
    with zipfile.ZipFile(released / "site.zip") as backup:
        postgresql.use_key(folder, backup.read("secret-key").decode().strip())
    restore = [*COMMAND, "restore", released / "site.zip"]
    subprocess.run(restore, cwd=checkout, env=environment(folder, checkout), check=True, capture_output=True)
    with Server(folder, checkout) as server:
        players = _kill_while_writing(server, 2)
    return players, [*json.loads((released / "addresses.json").read_text())["files"].values()]


def _contents(server: Server, players: list[Player], share_links: list[str]) -> list[str]:
    """Every roster file. Each player fetches their own by the cookie that the earlier version gave them."""
    reader = Browser(server)
    files = [reader.page(f"{link}.json") for link in share_links]
    for player in players:
        cookies = player.cookies.output(header="")
        player.connect(server)
        files.append(player.page(f"{player.builder}.json"))
        # The next trial begins from the old site again, where no new cookie is known.
        player.cookies.clear()
        player.cookies.load(cookies)
    return files


def _kill_while_starting(folder: Path, seconds: float) -> bool:
    """After so much CPU time, which a busy machine does not stretch. False if it was ready before then."""
    with start(folder) as process:
        while cpu_seconds(process.pid) < seconds:
            if select([process.stdout], [], [], 0.01)[0]:
                break
        process.kill()
        return not process.stdout.read()


def during_upgrade(folder: Path, kills: int, checkout: Path) -> bool:
    """Each trial kills one to three starts in a row, and then lets one finish."""
    players, share_links = _old_site(folder / "old", checkout)
    copy_site(folder / "old", folder / "unbroken")
    with Server(folder / "unbroken") as server:
        seconds = cpu_seconds(server.process.pid)
        expected, (lost, _) = _contents(server, players, share_links), audit(players)
    dice, killed, altered = random.Random(0), 0, 0
    for trial in count(1):
        copy_site(folder / "old", site := folder / str(trial))
        # Each start goes on from where the last was stopped, so the later ones are killed sooner.
        for attempt in range(min(dice.randint(1, 3), kills - killed)):
            killed += _kill_while_starting(site, dice.uniform(0.1, 1 / (1 + attempt / 2)) * seconds)
        with Server(site) as server:
            altered += _contents(server, players, share_links) != expected
            lost += audit(players)[0]
        if killed >= kills:
            break
    print(
        f"Killed {killed} times in {trial} upgrades of {seconds:.1f} CPU-seconds: {lost} edits lost; "
        f"{altered} upgrades differed from an unbroken one in any of {len(expected)} roster files"
    )
    return not lost and not altered


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("checkout", nargs="?", type=Path)
    parser.add_argument("--kills", type=int, default=100)
    arguments = parser.parse_args()
    print(f"On {DATABASE}", flush=True)
    with tempfile.TemporaryDirectory() as scratch:
        if arguments.checkout:
            is_safe = during_upgrade(Path(scratch), arguments.kills, arguments.checkout.resolve())
        else:
            is_safe = under_load(Path(scratch), arguments.kills)
    sys.exit(0 if is_safe else "Work was lost")


if __name__ == "__main__":
    main()
