"""A browser without scripts, for tests on real servers. Its cookies go to every port, as a browser's do."""

import json
import re
from html import unescape
from http.cookiejar import CookieJar
from urllib.error import HTTPError
from urllib.parse import urlencode, urlsplit
from urllib.request import HTTPCookieProcessor, ProxyHandler, build_opener

from tests.helpers import CURRENT, model, roster


class Visitor:
    def __init__(self):
        self.cookies = CookieJar()
        self._open = build_opener(ProxyHandler({}), HTTPCookieProcessor(self.cookies)).open

    def get(self, url, body=None):
        try:
            page = self._open(url, body, timeout=120)
        except HTTPError as refusal:
            page = refusal
        # Each site has its own name for the cookie, and sends it with every form.
        if sent := re.search(r"firestep_csrf\w*=(\w+)", str(page.headers)):
            self._csrf_secret = sent[1]
        with page:
            page.text = page.read().decode()
        return page

    def post(self, url, **fields):
        token = self._csrf_secret
        return self.get(url, urlencode({"csrfmiddlewaretoken": token, **fields}).encode())

    def keep(self, address, name, **fields):
        """Imports a Lieutenant's warband, and returns its builder's path."""
        self.get(f"{address}/import")
        text = json.dumps(roster(model("Lieutenant"), name=name, **fields))
        return urlsplit(self.post(f"{address}/import", text=text).url).path

    def do(self, url, command):
        action = re.search(r'id="edit" method="post" action="([^"]*)"', self.get(url).text).group(1)
        return self.post(url + unescape(action), do=command)


def club_pack(folder, price):
    """A layer that sets the Lieutenant's price."""
    path = folder / "club.toml"
    path.write_text(
        f'[pack]\nkey = "club"\nname = "Club"\nsummary = ""\nextends = "{CURRENT}"\n[[lists]]\n'
        f'faction = "New Antioch"\nentries = [{{ name = "Lieutenant", cost = {{ ducats = {price} }} }}]'
    )
    return path
