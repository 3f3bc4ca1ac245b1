import shutil
import threading
from contextlib import ExitStack, closing

import pytest
from designer import PATIENCE, Designer
from playwright.sync_api import expect, sync_playwright

from buffkit.content.extensions import Extensions
from buffkit.editor.model.workspace import Workspace
from buffkit.editor.web.server import EditorServer
from buffkit.editor.web.session import Session


@pytest.fixture(scope="module")
def browser():
    chromium = shutil.which("chromium") or shutil.which("chromium-browser") or shutil.which("google-chrome")
    if chromium is None:
        pytest.skip("there is no Chromium on the PATH")
    expect.set_options(timeout=PATIENCE * 1000)
    with sync_playwright() as playwright, closing(playwright.chromium.launch(executable_path=chromium)) as browser:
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
    options = {"viewport": {"width": 1366, "height": 768}, "permissions": ["clipboard-read", "clipboard-write"]}
    with closing(browser.new_context(**options)) as context:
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
