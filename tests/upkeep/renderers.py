"""Stand-ins for `render_pdf`, apart from the tests so that a worker can import them without Django."""

import os
import time


def hang(html, static_dir):
    time.sleep(60)


def crash(html, static_dir):
    os._exit(1)


def succeed(html, static_dir):
    return b"%PDF"
