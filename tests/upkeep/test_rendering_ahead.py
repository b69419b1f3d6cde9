"""The Print page has its PDF rendered ahead, but never in the way of a request."""

import re
import threading
import time
from concurrent.futures import ThreadPoolExecutor

import pytest
from django.core.cache import cache

from rosters.printing import renderer, worker
from rosters.printing.page import PrintOptions
from rosters.printing.queue import pdf_lock
from tests.helpers import model, roster, sheet_of

CARDS = PrintOptions(layout="cards")


def finish_rendering_ahead():
    worker._WORKER._ahead_thread.submit(lambda: None).result(60)


@pytest.fixture(autouse=True)
def nothing_rendered():
    yield
    finish_rendering_ahead()
    cache.clear()
    worker._WORKER._rendered_ahead.clear()


class Renders:
    """Stands in for the worker. A render of cards lasts until it is released or stopped."""

    def __init__(self):
        self.finished, self.begun, self.released = [], threading.Event(), threading.Event()

    def run(self, job):
        layout = job.args[0]
        self.begun.set()
        while layout == "cards" and not self.released.wait(0.001):
            if pdf_lock.is_stopped.value:
                raise renderer.StoppedError
        self.finished.append(layout)
        return layout.encode()


@pytest.fixture
def renders(monkeypatch, nothing_rendered):
    cache.clear()
    renders = Renders()
    monkeypatch.setattr(worker._WORKER, "_run", renders.run)
    monkeypatch.setattr(worker, "print_job", lambda sheet, options, link: options.layout)
    yield renders
    renders.released.set()
    finish_rendering_ahead()


@pytest.fixture
def sheet():
    return sheet_of(roster(model("Lieutenant")))


def test_the_download_finds_its_pdf_ready_until_the_warband_changes(tab, renders):
    url = re.search(r'data-ahead-url="(.*?)"', tab.client.get(f"{tab.url}/print").text)[1]
    finish_rendering_ahead()
    assert renders.finished == []
    assert tab.client.get(f"{url}?paper=letter").status_code == 204
    finish_rendering_ahead()
    assert renders.finished == ["sheet"]
    assert tab.client.get(f"{tab.url}.pdf?paper=letter&download=1").content == b"sheet"
    assert renders.finished == ["sheet"]
    tab.do("rename 3", name="Wojtek")
    tab.client.get(f"{tab.url}.pdf?paper=letter&download=1")
    assert renders.finished == ["sheet", "sheet"]


def test_nothing_is_rendered_ahead_while_the_queue_is_in_use(sheet, renders):
    with pdf_lock():
        worker.render_ahead(sheet, PrintOptions(), None)
        finish_rendering_ahead()
    assert not renders.begun.is_set()


def test_a_request_for_another_pdf_stops_it(sheet, renders):
    worker.render_ahead(sheet, CARDS, None)
    assert renders.begun.wait(60)
    assert worker.pdf_of(sheet, PrintOptions(), None) == b"sheet"
    assert (renders.finished, pdf_lock.is_stopped.value) == (["sheet"], False)


def test_other_options_displace_it(sheet, renders):
    worker.render_ahead(sheet, CARDS, None)
    assert renders.begun.wait(60)
    worker.render_ahead(sheet, PrintOptions(), None)
    finish_rendering_ahead()
    assert renders.finished == ["sheet"]


def test_once_a_request_waits_for_it_nothing_stops_it(sheet, renders):
    worker.render_ahead(sheet, CARDS, None)
    assert renders.begun.wait(60)
    with ThreadPoolExecutor(1) as pool:
        download = pool.submit(worker.pdf_of, sheet, CARDS, None)
        while not (pdf_lock._requests or download.done()):
            time.sleep(0.001)
        worker.render_ahead(sheet, PrintOptions(), None)
        was_stopped = pdf_lock.is_stopped.value
        renders.released.set()
    assert (was_stopped, download.result(), renders.finished.count("cards")) == (False, b"cards", 1)


@pytest.mark.ci_only
def test_the_real_worker_gives_up_when_told_and_then_renders_again(sheet, pango):
    cache.clear()
    pdf_lock.is_stopped.value = True
    try:
        with pytest.raises(renderer.StoppedError):
            worker.pdf_of(sheet, PrintOptions(), None)
    finally:
        pdf_lock.is_stopped.value = False
    assert worker.pdf_of(sheet, PrintOptions(), None).startswith(b"%PDF")
