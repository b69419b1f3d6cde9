"""Running two requests against each other, in a fixed order that does not depend on timing."""

import re
from concurrent.futures import ThreadPoolExecutor, wait
from copy import copy, deepcopy
from itertools import count
from threading import Event

from django.db import connection
from django.test import Client

_WRITES_OR_LOCKS = re.compile(r"^\s*(INSERT|UPDATE|DELETE)| FOR (NO KEY )?UPDATE|pg_advisory")
# Only a test that has already failed waits this long.
_PATIENCE = 120


def races(*, are_alike=False):
    """A race for each write or lock of one request, and then for each of the other's.

    Two requests that `are_alike` make the same queries, so swapping them would only repeat the races.
    """
    for is_swapped in [False] if are_alike else [False, True]:
        for step in count():
            yield (race := Race(step, is_swapped))
            if not race.has_paused:
                break


class Race:
    """One request pauses before a given write or lock, until the other has ended or is waiting for it."""

    def __init__(self, step, is_swapped):
        self.step, self.is_swapped, self.has_paused = step, is_swapped, False
        self._steps, self._may_go_on = count(), Event()

    def __call__(self, *requests):
        """Returns what each returned. A deadlock or a server error is raised."""
        order = -1 if self.is_swapped else 1
        first, second = requests[::order]
        print(f"The {'second' if self.is_swapped else 'first'} request pauses at step {self.step}.")
        with ThreadPoolExecutor(2) as pool:
            try:
                leading = pool.submit(_in_own_connection, self._pausing, first)
                _wait_for(leading, unless=lambda: self.has_paused)
                following = pool.submit(_in_own_connection, second)
                _wait_for(following, unless=_is_anyone_blocked)
            finally:
                self._may_go_on.set()
            return [leading.result(), following.result()][::order]

    def _pausing(self, request):
        def pause(execute, sql, *more):
            if _WRITES_OR_LOCKS.search(sql) and next(self._steps) == self.step:
                self.has_paused = True
                assert self._may_go_on.wait(_PATIENCE)
            return execute(sql, *more)

        with connection.execute_wrapper(pause):
            return request()


def has_to_wait(request, lock):
    """Whether a request is blocked while `lock` is held. It is left to finish afterwards."""
    with ThreadPoolExecutor(1) as pool:
        with lock:
            running = pool.submit(_in_own_connection, request)
            _wait_for(running, unless=_is_anyone_blocked)
            is_waiting = not running.done()
        running.result()
    return is_waiting


def another_tab(browser):
    """The same browser with a test client of its own, since one client serves one thread."""
    tab = copy(browser)
    tab.client = Client(raise_request_exception=browser.client.raise_request_exception)
    tab.client.cookies = deepcopy(browser.client.cookies)
    return tab


def _in_own_connection(function, *arguments):
    try:
        return function(*arguments)
    finally:
        connection.close()


def _wait_for(future, unless):
    while wait([future], timeout=0.01).not_done and not unless():
        pass


def _is_anyone_blocked():
    with connection.cursor() as cursor:
        # Within a transaction, PostgreSQL would otherwise repeat its first answer.
        cursor.execute("SELECT pg_stat_clear_snapshot()")
        cursor.execute(
            "SELECT 1 FROM pg_stat_activity "
            "WHERE datname = current_database() AND pg_blocking_pids(pid) <> '{}'"
        )
        return bool(cursor.fetchone())
