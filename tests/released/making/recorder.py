"""Records what each browser holds and is shown, once the site is complete."""

import hashlib
from collections import defaultdict
from datetime import UTC, datetime
from unittest.mock import patch

from django.conf import settings
from django.http import HttpResponse

from tests.campaigns.players import words
from tests.released.folders import write_json
from warbands.models import Session
from warbands.sessions.cookies import session_cookies, set_session_cookie

# A session lasts a year, and the tests must go on passing for longer.
_FAR_OFF = datetime(2200, 1, 1, tzinfo=UTC)


class Recorder:
    """Each browser goes by the name of its holder."""

    def __init__(self, folder):
        self.folder, self.browsers, self.files = folder, {}, {}
        self.pages, self.downloads, self.pictures = defaultdict(dict), defaultdict(dict), defaultdict(list)

    def browser(self, holder, browser):
        self.browsers[holder] = browser
        return browser

    def page(self, holder, path, *texts):
        """The texts should be the players' own, since a later version may reword Firestep's."""
        self.pages[holder][path] = texts

    def file(self, holder, path, name):
        """A download that later versions must be able to import."""
        self.files[name] = holder, path

    def download(self, holder, path, name):
        """A JSON file that later versions must also give again."""
        self.file(holder, path, name)
        self.downloads[holder][path] = name

    def picture(self, holder, path):
        self.pictures[holder].append(path)

    def write(self):
        for name, (holder, path) in self.files.items():
            (self.folder / name).write_bytes(self._get(holder, path).getvalue())
        browsers = {holder: self._seen_by(holder) for holder in self.browsers}
        for holder, browser in self.browsers.items():
            browsers[holder]["cookies"] = _lasting_cookies(browser.client)
        Session.objects.update(expire_date=_FAR_OFF)
        write_json(self.folder / "browsers.json", browsers)

    def _seen_by(self, holder):
        for path, texts in self.pages[holder].items():
            shown = words(self._get(holder, path))
            assert not (missing := [text for text in texts if text not in shown]), (path, missing)
        pictures = {
            path: hashlib.sha256(self._get(holder, path).getvalue()).hexdigest()
            for path in self.pictures[holder]
        }
        return {"pages": self.pages[holder], "downloads": self.downloads[holder], "pictures": pictures}

    def _get(self, holder, path):
        response = self.browsers[holder].client.get(path)
        assert response.status_code == 200, (holder, path, response)
        return response


def _lasting_cookies(client):
    """The browser's cookies, with those of its sessions issued again on a far-off day."""
    held, response = {name: each.value for name, each in client.cookies.items()}, HttpResponse()
    for age, cookie in enumerate(session_cookies(held)):
        with patch("time.time", return_value=_FAR_OFF.timestamp() - age):
            set_session_cookie(response, cookie.key, cookie.data.get("player", ""))
    csrf = {name: value for name, value in held.items() if name == settings.CSRF_COOKIE_NAME}
    return csrf | {name: each.value for name, each in response.cookies.items()}
