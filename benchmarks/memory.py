"""Peak memory, on Linux: python -m benchmarks.memory [CHECKOUT]. docs/performance.md has the method."""

import argparse
import re
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from io import BytesIO
from pathlib import Path
from urllib.parse import unquote

from PIL import Image

from benchmarks.clients import Browser, Player
from benchmarks.servers import DATABASE, ROOT, Server, peak_megabytes

# What a phone's camera makes by default.
PHOTO_PIXELS = (4032, 3024)


def open_every_list(server: Server) -> str:
    """Each list of each edition is begun, opened in the picker and shown in the compendium."""
    browser, lists = Browser(server), 0
    browser.page("/new")
    found = re.findall(r'href="/rules/(?!differences)([^"/?#]+)"', browser.page("/rules"))
    editions = dict.fromkeys(map(unquote, found))
    for path in editions:
        ruleset, *layers = path.split("+")
        browser.page(f"/rules/{path}?q=rifle")
        found = re.findall(r'href="/rules/[^"/]+/lists/([^"/?#]+)"', browser.page(f"/rules/{path}"))
        for key in dict.fromkeys(found):
            browser.page("/new", ruleset=ruleset, layer=layers, list=key, begin="starter")
            browser.page(f"{browser.path}?model=1")
            browser.page(f"/rules/{path}/lists/{key}")
            lists += 1
    return f"{lists} lists of {len(editions)} editions"


def upload_photo(player: Player) -> None:
    Image.effect_noise(PHOTO_PIXELS, 20).convert("RGB").save(photo := BytesIO(), "JPEG")
    head = b'--part\r\nContent-Disposition: form-data; name="picture"; filename="photo.jpg"\r\n\r\n'
    body = head + photo.getvalue() + b"\r\n--part--\r\n"
    headers = {"Content-Type": "multipart/form-data; boundary=part", "Accept": "application/json"}
    status, answer = player.request(f"{player.builder}/pictures", body, **headers)
    assert status == 200, answer


def worker_peak(server: Server, action) -> float:
    """Of the largest process that the server starts for an action. One that ends is watched until it does."""
    earlier, peaks = set(server.children), {}
    with ThreadPoolExecutor(1) as pool:
        running = pool.submit(action)
        while not running.done():
            with suppress(OSError, TypeError):  # It has just ended.
                # Only the last reading counts, since a new process shares the server's memory at first.
                peaks |= {pid: peak_megabytes(pid) for pid in set(server.children) - earlier}
            time.sleep(0.005)
        running.result()
    return max(peaks.values())


def measure(checkout: Path, folder: Path) -> None:
    with Server(folder, checkout) as server:
        opened = open_every_list(server)
        print(f"{checkout}\n  The web process, after {opened}: {server.peak_megabytes:.0f} MB (target 170)")
        player = Player(server)
        printing = worker_peak(server, lambda: player.page(f"{player.builder}.pdf"))
        print(f"  The PDF worker: {printing:.0f} MB")
        if checkout == ROOT:
            print(f"  The picture worker: {worker_peak(server, lambda: upload_photo(player)):.0f} MB")
        print(f"  The web process, after those and an import: {server.peak_megabytes:.0f} MB (target 170)")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("checkouts", nargs="*", type=Path)
    print(f"On {DATABASE}", flush=True)
    for checkout in (ROOT, *parser.parse_args().checkouts):
        with tempfile.TemporaryDirectory() as scratch:
            measure(checkout.resolve(), Path(scratch))


if __name__ == "__main__":
    main()
