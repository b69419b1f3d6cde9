import sqlite3

import pytest
from django.db import OperationalError, connection

from armoury.models import Pack
from upkeep import storage
from upkeep.models import Probe


@pytest.fixture(autouse=True)
def never_checked(monkeypatch):
    monkeypatch.setattr(storage.write_check, "_has_failed", True)


def refusing_writes(code):
    def refuse(execute, sql, *more):
        if not sql.lstrip().startswith(("INSERT", "UPDATE", "DELETE")):
            return execute(sql, *more)
        cause = sqlite3.OperationalError()
        cause.sqlite_errorcode = code
        raise OperationalError from cause

    return connection.execute_wrapper(refuse)


def test_a_sound_server_says_so_and_does_not_write_at_every_poll(
    stranger, django_assert_num_queries, monkeypatch
):
    monkeypatch.setattr(storage, "_CACHE_SECONDS", 3600)
    stranger.get("/health")
    assert not Probe.objects.exists()
    with django_assert_num_queries(1):
        response = stranger.get("/health")
    assert (response.status_code, response.text) == (200, "ok\n")
    assert "no-store" in response["Cache-Control"]
    assert not response.cookies


@pytest.mark.parametrize(
    ("code", "fault"), [(sqlite3.SQLITE_FULL, "disk full"), (sqlite3.SQLITE_READONLY, "database read-only")]
)
def test_it_fails_when_nothing_can_be_saved(stranger, code, fault):
    with refusing_writes(code):
        response = stranger.get("/health")
    assert (response.status_code, response.text) == (503, f"{fault}\n")


def test_a_player_is_told_that_the_server_cannot_save_and_the_edit_can_be_sent_again(tab):
    tab.client.raise_request_exception = False
    with refusing_writes(sqlite3.SQLITE_FULL):
        refused = tab.do("recruit yeoman")
        assert (refused.status_code, "cannot save just now" in refused.text) == (503, True)
        assert tab.open().status_code == 200
    assert (tab.do("recruit yeoman").status_code, tab.warband.latest.number) == (200, 2)


def test_faulty_sql_is_not_blamed_on_the_disk(tab):
    tab.client.raise_request_exception = False
    with refusing_writes(sqlite3.SQLITE_ERROR):
        assert tab.do("recruit yeoman").status_code == 500


def test_it_fails_without_packs(stranger):
    Pack.objects.update(is_current=False)
    response = stranger.get("/health")
    assert (response.status_code, response.text) == (503, "no packs\n")


def test_it_fails_without_the_database_and_gives_no_details(stranger):
    def unreachable(*_):
        raise OperationalError("password for db.internal refused")

    with connection.execute_wrapper(unreachable):
        response = stranger.get("/health")
    assert (response.status_code, response.text) == (503, "no database\n")
    assert "no-store" in response["Cache-Control"]
