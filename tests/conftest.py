import gc
import json
import re
import shutil

import pytest
from django.conf import settings
from django.test import Client
from hypothesis import settings as hypothesis_settings

from armoury.installed import current_registry, install_packs
from rosters.printing.renderer import INSTALL_PANGO, has_pango
from tests.helpers import CURRENT, IN_CI, ROOT, examples, model, roster
from warbands.models import Warband
from warbands.revisions import sheet_of

hypothesis_settings.register_profile(
    "seeded", derandomize=True, deadline=None, database=None, max_examples=examples(100)
)
hypothesis_settings.load_profile("seeded")

# `data_dir` stands for a site that real commands and servers use.
_DATABASE_FIXTURES = {"db", "transactional_db", "django_db_setup", "data_dir"}
# Their files take longest. Run last, one of them would keep a worker busy while the others stand idle.
_SLOW_FOLDERS = {"browser", "concurrency", "firestep", "released"}
# Their tests make dozens of requests each. A run of the whole suite outside CI takes a sixth of them.
_PAGE_BY_PAGE = [
    ROOT / "tests" / name
    for name in (
        *("accounts", "browser", "campaigns/leagues", "events", "released", "tournaments", "workshop"),
        *("battles/test_reports.py", "campaigns/test_going_back.py", "campaigns/test_pages.py"),
        *("firestep/test_backups.py", "test_every_url.py"),
    )
]


def pytest_configure(config):
    pytest.register_assert_rewrite("tests.campaigns.campaigner")
    config.addinivalue_line("markers", "database: uses a database, so CI runs it on PostgreSQL too")
    config.addinivalue_line("markers", "sqlite_only: other tests make the same queries on PostgreSQL")
    config.addinivalue_line("markers", "ci_only: too slow to run after every change")


def pytest_collection_finish():
    gc.freeze()  # the code, the packs and the tests last for the whole run


@pytest.hookimpl(wrapper=True)
def pytest_collection_modifyitems(config, items):
    _add_marks(items)  # before `-m` chooses among them
    yield
    is_whole_suite = config.args_source != pytest.Config.ArgsSource.ARGS and not config.getoption("keyword")
    if is_whole_suite and not IN_CI:
        _thin_out(items)
    items.sort(key=lambda item: item.path.parent.name not in _SLOW_FOLDERS)


def _thin_out(items):
    slow = [
        item
        for item in items
        if any(item.path.is_relative_to(path) for path in _PAGE_BY_PAGE)
        and (item.get_closest_marker("database") or item.path.parent.name == "browser")
        and not item.get_closest_marker("skip")
    ]
    for position, item in enumerate(slow):
        if position % 6:
            item.add_marker(pytest.mark.skip("not in this sample; name its folder or set CI=true to run it"))


def _add_marks(items):
    for item in items:
        if item.get_closest_marker("ci_only") and not IN_CI:
            item.add_marker(pytest.mark.skip("slow; set CI=true to run it"))
        if item.path.parent.name == "browser":  # these are slow, and this journey writes the most
            is_chosen = item.path.name == "test_league.py"
        elif item.get_closest_marker("sqlite_only"):
            is_chosen = False
        else:
            is_chosen = item.get_closest_marker("django_db") or _DATABASE_FIXTURES & set(item.fixturenames)
        if is_chosen:
            item.add_marker("database")


@pytest.fixture(scope="session")
def django_db_setup(django_db_setup, django_db_blocker):
    with django_db_blocker.unblock():
        install_packs(settings.PACKS_DIR)


@pytest.fixture(scope="session")
def unavailable():
    """Skips a test whose tool is missing, loudly, and in CI fails it."""
    return pytest.fail if IN_CI else pytest.skip


@pytest.fixture
def pango(unavailable):
    if not has_pango():
        unavailable(f"NOT RUN. {INSTALL_PANGO}")


@pytest.fixture
def packs(tmp_path):
    """A copy of the current ruleset's files, and a way to edit them."""

    class Packs:
        root = tmp_path / "fixtures"
        folder = shutil.copytree(ROOT / "fixtures" / CURRENT, root / CURRENT)

        def replace(self, file, old, new):
            text = (self.folder / file).read_text(encoding="utf-8")
            assert old in text
            (self.folder / file).write_text(text.replace(old, new, 1), encoding="utf-8")

    return Packs()


class Tab:
    """A browser tab on the builder. It sends what the page's own forms would."""

    def __init__(self, client, url, window="first"):
        self.client, self.url, self.window = client, url, window
        self.open()

    def open(self, query=""):
        return self._show(self.client.get(f"{self.url}?{query}"))

    def do(self, command, action=None, **fields):
        headers = {"HX-Request": "true", "Firestep-Window": self.window}
        return self._show(
            self.client.post(self.url + (action or self.action), {"do": command, **fields}, headers=headers)
        )

    def press(self, button):
        """Undo or Redo, which names the step that the page showed."""
        return self.do(self.buttons[button])

    def _show(self, response):
        self.buttons = dict(re.findall(r'id="(undo|redo)"[^>]* value="([^"]*)"', response.text))
        if found := re.search(r'id="edit" method="post" action="([^"]*)"', response.text):
            self.action = found.group(1).replace("&amp;", "&")
        return response

    @property
    def warband(self):
        return Warband.objects.get(slug=self.url.rpartition("/")[2])

    @property
    def sheet(self):
        return sheet_of(self.warband.latest, current_registry())

    @property
    def kit(self):
        return {each.name: [piece.name for piece in each.loadout.bought] for each in self.sheet.models}

    @property
    def share_url(self):
        return self.warband.share_links.get(revision=None).get_absolute_url()


@pytest.fixture
def tab_of():
    return Tab


@pytest.fixture
def own(db, client):
    """Imports a roster in this browser, and opens it."""
    return lambda fields: Tab(client, client.post("/import", {"text": json.dumps(fields)}).url)


@pytest.fixture
def tab(own):
    """A warband of a Lieutenant (id 1) with a Pistol, and a Yeoman (id 3)."""
    return own(roster(model("Lieutenant", "Pistol"), model("Yeoman"), name="Lantern"))


@pytest.fixture
def stranger(db):
    return Client()
