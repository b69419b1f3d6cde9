"""Someone at a browser. Every step is a real click, and is counted."""

import json

from playwright.sync_api import expect
from pypdf import PdfReader

PHONE = {"width": 390, "height": 844}
DESKTOP = {"width": 1280, "height": 800}


class Player:
    def __init__(self, page):
        self.page, self.taps, self.page_loads, self.script_errors = page, 0, 0, []
        page.on("load", self._count_load)
        page.on("pageerror", lambda error: self.script_errors.append(error))

    def _count_load(self):
        self.page_loads += 1

    def find(self, label):
        """A visible link or button, by what a screen reader would call it or by #id."""
        if label.startswith("#"):
            return self.page.locator(label)
        link, button = (self.page.get_by_role(role, name=label, exact=True) for role in ("link", "button"))
        return link.or_(button).and_(self.page.locator(":not([inert] *)")).first

    def tap(self, *labels):
        for label in labels:
            self.find(label).click()
            self.taps += 1
            self.wait()

    def wait(self):
        expect(self.page.locator("[aria-busy=true], .htmx-request")).to_have_count(0)

    def start(self, faction, begin="#scratch"):
        self.page.goto("/")
        self.tap(faction, begin)
        self.page.wait_for_url("**/w/*")

    def open(self, fields):
        """Starts from a roster file, and returns the warband's links."""
        links = self.page.request.post("/api/v1/warbands", data=json.dumps(fields)).json()
        self.page.goto(links["edit_url"])
        return links

    def recruit(self, entry):
        """Recruits one model, and opens it."""
        if not self.find(f"Recruit {entry}").is_visible():
            self.page.locator("#next-recruit, #recruit, #roster-foot a").filter(visible=True).first.click()
            self.taps += 1
        self.tap(f"Recruit {entry}")
        self.close_panel()
        self.tap("#" + self.page.locator(".model-card h3 a", has_text=entry).last.get_attribute("id"))

    def choose(self, label):
        """From the builder's menu."""
        self.tap("#more", label)

    def close_panel(self):
        """A wide screen shows the roster beside the panel."""
        if self.find("#done").is_visible():
            self.tap("#done")

    def buy(self, tab, *items):
        """Changes tab only if the open one does not offer the items."""
        link = self.page.get_by_role("navigation", name="Armoury").get_by_role("link", name=tab)
        if not all(self.find(f"Buy {item}").is_visible() for item in items):
            link.click()
            self.taps += 1
            self.wait()
        self.tap(*(f"Buy {item}" for item in items))

    def read_download(self, label):
        with self.page.expect_download() as download:
            self.tap(label)
        return download.value.path()

    def read_pdf(self, label):
        pages = PdfReader(self.read_download(label)).pages
        return " ".join(" ".join(page.extract_text() for page in pages).split())

    def sees(self, text, within="main"):
        expect(self.page.locator(within)).to_contain_text(text)

    def sees_no(self, text, within="main"):
        expect(self.page.locator(within)).not_to_contain_text(text)
