import os
import shutil
import threading
from contextlib import ExitStack, closing
from functools import partial

import pytest
from designer import PATIENCE, Designer
from playwright.sync_api import expect, sync_playwright

from buffkit.content.extensions import Extensions
from buffkit.editor.model.workspace import Workspace
from buffkit.editor.web.server import EditorServer
from buffkit.editor.web.session import Session

IN_FIREFOX = os.environ.get("BUFFKIT_TEST_BROWSER") == "firefox"


@pytest.fixture(scope="module")
def browser():
    names = ("firefox", "firefox-esr") if IN_FIREFOX else ("chromium", "chromium-browser", "google-chrome")
    program = next(filter(None, map(shutil.which, names)), None)
    if program is None:
        pytest.skip(f"there is no {names[0]} on the PATH")
    expect.set_options(timeout=PATIENCE * 1000)
    with sync_playwright() as playwright:
        if IN_FIREFOX:
            # This channel drives an ordinary Firefox, and not Playwright's own build.
            preferences = {"dom.events.testing.asyncClipboard": True}
            launch = partial(playwright.firefox.launch, channel="moz-firefox", firefox_user_prefs=preferences)
        else:
            launch = playwright.chromium.launch
        with closing(launch(executable_path=program)) as browser:
            yield browser


class Servers:
    def __init__(self, stack):
        self.stack = stack
        self.latest = None

    def __call__(self, path):
        self.latest = server = self.stack.enter_context(EditorServer(Session(Workspace(path, Extensions())), 0))
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        self.stack.callback(server.shutdown)
        return server.url

    def restart(self):
        """As if the command were stopped and started again on the same port."""
        self.latest.session = Session(Workspace(self.latest.session.workspace.path, Extensions()))


@pytest.fixture
def serve():
    with ExitStack() as stack:
        yield Servers(stack)


@pytest.fixture
def visit(browser, serve):
    """Opens a tab: on a new editor of `path` or, with `None`, on the last one.

    Whatever a test does, no request may leave the editor, and the console must stay empty.
    """
    complaints = []
    # An ordinary Firefox cannot be told to emulate media features.
    no_emulation = dict.fromkeys(("color_scheme", "contrast", "forced_colors", "reduced_motion"), "null")
    options = no_emulation if IN_FIREFOX else {"permissions": ["clipboard-read", "clipboard-write"]}
    with closing(browser.new_context(viewport={"width": 1366, "height": 768}, **options)) as context:
        context.set_default_timeout(PATIENCE * 1000)

        def visit(path, address=""):
            url = serve.latest.url if path is None else serve(path)
            page = context.new_page()
            page.on("request", lambda request: request.url.startswith(url) or complaints.append(request.url))
            page.on("console", lambda message: complaints.append(message.text))
            page.on("pageerror", lambda error: complaints.append(error.stack))
            page.on("dialog", lambda dialog: (complaints.append(dialog.message), dialog.dismiss()))
            page.goto(url + address)
            designer = Designer(page)
            designer.wait()
            return designer, page

        yield visit
    assert complaints == []
