"""The editor as a designer uses it, in a browser."""

import http.client
import json
from contextlib import closing
from urllib.parse import urlsplit

from playwright.sync_api import expect

PATIENCE = 8


class Designer:
    """Only clicks, drags and keys. Each waits until the page has had its answer."""

    def __init__(self, page):
        self.page = page
        self.is_looking = False

    def wait(self):
        self.page.locator('body[data-busy="0"] #sheet > *').first.wait_for()

    def click(self, name, within=None, role="button"):
        (within or self.page).get_by_role(role, name=name, exact=True).click()
        self.wait()

    def tab(self, name):
        self.click(name, role="tab")

    def type(self, text, then=None):
        self.page.keyboard.type(text)
        if then:
            self.page.keyboard.press(then)
        self.wait()

    def fill(self, label, text, within=None):
        (within or self.page).get_by_label(label, exact=True).click()
        self.page.keyboard.press("ControlOrMeta+a")
        self.type(text)

    def pick(self, name):
        self.page.locator(f'.option[data-name="{name}"]').click()
        self.wait()

    def create(self, kind, name):
        self.click(f"New {kind}")
        self.type(name, "Enter")
        expect(self.page.locator("h1")).to_have_text(name)

    def node(self, address):
        return self.page.locator(f'[data-node="{address}"]')

    def port(self, label):
        return self.page.get_by_label(label, exact=True)

    def drag(self, source, target, dx=0, dy=0):
        source.hover()
        self.page.mouse.down()
        box = target.bounding_box()
        self.page.mouse.move(box["x"] + box["width"] / 2 + dx, box["y"] + box["height"] / 2 + dy, steps=4)
        self.page.mouse.up()
        self.wait()

    def drop_verb(self, verb):
        self.drag(self.page.get_by_role("button", name=verb, exact=True), self.page.locator(".canvas"), -60, 40)

    def press(self, *keys):
        for key in keys:
            self.page.keyboard.press(key.replace("Ctrl", "ControlOrMeta"))
        self.wait()

    def box(self, label):
        return self.page.get_by_label(label, exact=True)

    def paste(self, text):
        self.page.evaluate("text => navigator.clipboard.writeText(text)", text)
        self.press("Ctrl+v")

    def clipboard(self):
        return self.page.evaluate("navigator.clipboard.readText()")

    def look_at_the_disk(self):
        """As when the window gets the focus, or two seconds pass."""
        self.is_looking = True
        self.page.evaluate("dispatchEvent(new Event('focus'))")
        self.page.evaluate("import('./store.js').then((store) => store.settled()).then(() => null)")
        self.is_looking = False

    def look_at_the_disk_only_when_told(self):
        """Otherwise the page hears of nothing until it is answered, as between two looks."""
        self.page.route(
            "**/api/refresh", lambda route: route.continue_() if self.is_looking else route.fulfill(json={})
        )

    def elsewhere(self, command, **details):
        """An edit from another tab."""
        body = json.dumps(details)
        assert status(self.page.url, "POST", f"/api/{command}", body, Content_Type="application/json") == 200

    def saved(self, file):
        self.press("Ctrl+s")
        expect(self.page.locator(".state")).to_have_text("All saved")
        return file.read_text(encoding="utf-8")


def status(url, method="GET", path="/", body=None, **headers):
    with closing(http.client.HTTPConnection(urlsplit(url).netloc, timeout=PATIENCE)) as connection:
        connection.request(method, path, body, {name.replace("_", "-"): value for name, value in headers.items()})
        return connection.getresponse().status
