"""The folders that make.py wrote, one for each release."""

import json
from pathlib import Path

RELEASED = Path(__file__).resolve().parent
SECRET_KEY = "this-key-signs-nothing-but-the-test-data-of-released-versions"


def releases_with(name):
    """The folders that have a file of this name. An early release lacks the files of later features."""
    return sorted(path.parent for path in RELEASED.glob(f"*/{name}"))


def read_json(path):
    return json.loads(path.read_bytes())


def write_json(path, content):
    path.write_bytes(f"{json.dumps(content, indent=1, ensure_ascii=False)}\n".encode())


def cookie_header(browser):
    """For one of the browsers in a release's browsers.json."""
    return "; ".join(f"{name}={value}" for name, value in browser["cookies"].items())
