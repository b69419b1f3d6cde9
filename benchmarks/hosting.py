"""Real servers under load: python -m benchmarks.hosting [CHECKOUT]. docs/performance.md has the method.

Another version's checkout, such as one of 0.1.0, is measured beside this one. Whatever is compared takes
turns, so that both sides meet the same noise.
"""

import argparse
import random
import subprocess
import sys
import tempfile
import time
from collections import Counter
from collections.abc import Iterable
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from pathlib import Path
from statistics import median, quantiles

from benchmarks.clients import Player, audit, new_league
from benchmarks.filling import REVISIONS_EACH
from benchmarks.servers import DATABASE, ROOT, Server, environment

PLAYERS, LEAGUE_SIZE = 50, 5
ROUNDS, PURCHASES_A_ROUND = 3, 10
PAUSE_SECONDS = 2
FEW, MANY = 100, 100_000


class Crowd:
    """The players are spread over the servers. The first and the last edit one warband."""

    def __init__(self, servers: list[Server]) -> None:
        self.players = [Player(servers[number % len(servers)]) for number in range(PLAYERS - 1)]
        self.players.append(Player(servers[-1], self.players[0].links))
        self.seconds, self.dice = 0.0, random.Random(0)

    def join_leagues(self, server: Server) -> None:
        for number, player in enumerate(self.players[:-1]):
            if number % LEAGUE_SIZE == 0:
                invitation = new_league(server)
            player.join(invitation, f"Player {number}")
        self.players[-1].reload()

    def play_round(self, pause: float = 0) -> None:
        """Each player waits about `pause` seconds between an answer and the next purchase."""

        def play(player: Player) -> None:
            for _ in range(PURCHASES_A_ROUND):
                time.sleep(self.dice.uniform(0, 2 * pause))
                player.buy()

        start = time.perf_counter()
        with ThreadPoolExecutor(PLAYERS) as pool:
            list(pool.map(play, self.players))
        self.seconds += time.perf_counter() - start

    @property
    def rate(self) -> float:
        return len(waits_of(self.players)) / self.seconds

    @property
    def slow_wait(self) -> float:
        """The 95th percentile."""
        return quantiles(waits_of(self.players), n=20)[-1]

    def report(self, name: str) -> bool:
        """Whether every purchase was acknowledged, and saved once."""
        waits, (lost, doubled) = waits_of(self.players), audit(self.players)
        statuses = sum((each.statuses for each in self.players), Counter())
        print(
            f"{name}: {self.rate:.1f} edits a second; median {median(waits) * 1000:.0f} ms, 95th percentile "
            f"{self.slow_wait * 1000:.0f} ms, slowest {max(waits) * 1000:.0f} ms; "
            f"statuses {dict(statuses)}, {lost} lost, {doubled} doubled"
        )
        return not lost and not doubled and set(statuses) == {200}


def waits_of(players: Iterable[Player]) -> list[float]:
    return [seconds for each in players for seconds in each.seconds]


def lone_edits(servers: list[Server]) -> list[float]:
    """For each server, the median wait of a player who has it to themselves."""
    groups = [[Player(server) for server in servers] for _ in range(5)]
    for group in groups:
        for turn in range(ROUNDS * PURCHASES_A_ROUND):
            for player in group[:: 1 if turn % 2 else -1]:
                player.buy()
    return [median(waits_of(players)) for players in zip(*groups, strict=True)]


def play_in_turn(crowds: list[Crowd], pause: float = 0) -> None:
    for _ in range(ROUNDS):
        for each in crowds:
            each.play_round(pause)


def crowd(folder: Path, checkouts: list[Path]) -> bool:
    with ExitStack() as stack:
        servers = [stack.enter_context(Server(folder / str(n), each)) for n, each in enumerate(checkouts)]
        lone = lone_edits(servers)
        play_in_turn(paced := [Crowd([server]) for server in servers], PAUSE_SECONDS)
        play_in_turn(flat_out := [Crowd([server]) for server in servers])
        is_sound = []
        for n, checkout in enumerate(checkouts):
            print(f"{checkout}: a lone edit {lone[n] * 1000:.1f} ms; peak {servers[n].peak_megabytes:.0f} MB")
            is_sound.append(paced[n].report("  With pauses") & flat_out[n].report("  Without"))
            tail = paced[n].slow_wait / lone[n]
            print(f"  With pauses, the 95th percentile is {tail:.1f} lone edits (target 6)")
    for checkout, other in zip(checkouts[1:], flat_out[1:], strict=True):
        print(f"{flat_out[0].rate / other.rate:.2f} times the edits of {checkout} (target 2)")
    return is_sound[0]  # An earlier version may refuse the edits of two players on one warband.


def processes(folder: Path, _: list[Path]) -> bool:
    with Server(folder) as first, Server(folder) as second:
        lone_edits([first, second])  # This warms both up.
        one, two = Crowd([first]), Crowd([first, second])
        for each in (one, two):
            each.join_leagues(first)
        play_in_turn([one, two])
        sound = [one.report("In leagues, one process"), two.report("In leagues, two processes")]
    print(f"Two processes make {two.rate / one.rate:.2f} times the edits (target 1.5)")
    return all(sound)


def growth(folder: Path, _: list[Path]) -> bool:
    with Server(folder / "few") as few, Server(folder / "many") as many:
        for server, name, count in ((few, "few", FEW), (many, "many", MANY)):
            Player(server)
            command = [sys.executable, "-m", "benchmarks.filling", str(count)]
            subprocess.run(command, env=environment(folder / name), check=True)
        small, large = lone_edits([few, many])
    print(
        f"An edit: {small * 1000:.1f} ms with {FEW} warbands, {large * 1000:.1f} ms with {MANY:,}; "
        f"{large / small:.2f} times (target 1.2)"
    )
    if (file := folder / "many" / "firestep.sqlite3").exists():
        print(f"A warband with {REVISIONS_EACH} revisions takes {file.stat().st_size / MANY / 1000:.1f} kB")
    return True


MEASUREMENTS = {each.__name__: each for each in (crowd, processes, growth)}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("checkouts", nargs="*", type=Path)
    parser.add_argument("--only", choices=MEASUREMENTS)
    arguments = parser.parse_args()
    checkouts = [ROOT, *(each.resolve() for each in arguments.checkouts)]
    print(f"On {DATABASE}", flush=True)
    with tempfile.TemporaryDirectory() as scratch:
        names = [arguments.only] if arguments.only else MEASUREMENTS
        failed = [name for name in names if not MEASUREMENTS[name](Path(scratch, name), checkouts)]
    sys.exit(f"Edits were refused, lost or doubled in: {', '.join(failed)}" if failed else 0)


if __name__ == "__main__":
    main()
