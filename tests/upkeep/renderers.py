"""Stand-ins for `render_pdf`, apart from the tests so that a worker can import them without Django."""

import os
import time


def hang(job, static_dir):
    time.sleep(60)


def crash(job, static_dir):
    os._exit(1)


def succeed(job, static_dir):
    return b"%PDF"
