"""Printing must not take editing down with it, whatever becomes of the worker."""

import threading
from concurrent.futures import ThreadPoolExecutor, as_completed
from itertools import islice

import pytest
from django.core.cache import cache
from django.core.files.uploadedfile import SimpleUploadedFile

from rosters.printing import queue, worker
from rosters.printing.page import PrintOptions
from tests.helpers import CURRENT
from tests.upkeep import renderers


@pytest.fixture(autouse=True)
def no_cached_pdfs():
    cache.clear()
    yield
    cache.clear()


@pytest.fixture
def stuck(monkeypatch):
    """Rendering waits until this is set."""
    released = threading.Event()
    monkeypatch.setattr(worker._WORKER, "_run", lambda job: released.wait(60) and b"%PDF")
    monkeypatch.setattr(worker, "print_job", lambda *_: "")
    yield released
    released.set()


def test_a_flood_is_turned_away_and_editing_goes_on(tab, stuck, monkeypatch):
    sheet, client = tab.sheet, tab.client
    file = SimpleUploadedFile("list.json", client.get(f"{tab.url}.json").content)
    tournament = client.post("/tournament", {"edition": CURRENT, "ducats": 700, "files": file}).url
    with monkeypatch.context() as patch:
        patch.setattr("tournaments.lists.printing.pdf_of", lambda *_: b"%PDF")
        client.get(f"{tournament}/sheets")
    with ThreadPoolExecutor(30) as pool:
        prints = [pool.submit(worker.pdf_of, sheet, PrintOptions(), None) for _ in range(30)]
        try:
            refused = list(islice(as_completed(prints, 30), 30 - queue.MOST_WAITING))
            assert all(isinstance(each.exception(), queue.PrintError) for each in refused)
            assert client.get(f"{tab.url}.pdf").status_code == 503
            assert client.get(f"{tournament}.pdf").status_code == 503
            assert tab.do("rename 3", name="Wojtek").status_code == 200
        finally:
            stuck.set()
    assert [each.result() for each in prints if each not in refused] == [b"%PDF"] * queue.MOST_WAITING
    assert client.get(f"{tab.url}.pdf").status_code == 200


def test_nobody_waits_long_for_a_turn(tab, stuck, monkeypatch):
    monkeypatch.setattr(queue.pdf_lock, "wait_seconds", 0.01)
    with queue.pdf_lock():
        for _ in range(queue.MOST_WAITING):
            assert tab.client.get(f"{tab.url}.pdf").status_code == 503
    stuck.set()
    assert tab.client.get(f"{tab.url}.pdf").status_code == 200


@pytest.mark.parametrize(
    ("fault", "seconds", "told"),
    [(renderers.hang, 2, "took too long"), (renderers.crash, 60, "could not be made")],
)
def test_a_failed_worker_is_replaced(tab, monkeypatch, fault, seconds, told):
    monkeypatch.setattr(worker, "render_pdf", fault)
    monkeypatch.setattr(worker, "TIME_LIMIT_SECONDS", seconds)
    response = tab.client.get(f"{tab.url}.pdf")
    assert (response.status_code, told in response.text) == (503, True)
    assert tab.do("rename 3", name="Wojtek").status_code == 200
    monkeypatch.setattr(worker, "render_pdf", renderers.succeed)
    monkeypatch.setattr(worker, "TIME_LIMIT_SECONDS", 60)
    assert tab.client.get(f"{tab.url}.pdf").content == b"%PDF"
