"""Take the manual's pictures of the editor, on the demo. It needs playwright, and Chromium on the PATH.

usage: python tools/editor_pictures.py
"""

import shutil
import tempfile
import threading
from pathlib import Path

from playwright.sync_api import Page, sync_playwright

import buffkit
from buffkit.content.extensions import Extensions
from buffkit.editor.model.workspace import Workspace
from buffkit.editor.web.server import EditorServer
from buffkit.editor.web.session import Session

DOCS = Path(__file__).parent.parent / "docs"


def graph(page: Page, url: str) -> None:
    page.goto(f"{url}#projectiles/fireball/graph")
    page.get_by_role("button", name="Run", exact=True).click()
    page.get_by_text("Mage's Fireball flies").nth(1).click()
    for _ in range(4):
        page.get_by_label("Time", exact=True).press("ArrowRight")
    page.locator(".canvas").focus()
    page.screenshot(path=DOCS / "editor.png")


def table(page: Page, url: str) -> None:
    page.get_by_role("button", name="Try it").click()
    page.goto(f"{url}#table/abilities")
    page.locator(".line .computed.numeric").first.wait_for()
    for key in ("ArrowRight", "ArrowDown", "ArrowDown", *["Shift+ArrowDown"] * 3, "="):
        page.keyboard.press(key)
    page.keyboard.type("-10%")
    page.screenshot(path=DOCS / "editor-table.png", clip={"x": 0, "y": 0, "width": 1366, "height": 420})


def main() -> None:
    with tempfile.TemporaryDirectory() as folder, sync_playwright() as playwright:
        demo = Path(shutil.copy(Path(buffkit.__file__).parent / "samples" / "demo.yaml", folder))
        with EditorServer(Session(Workspace(demo, Extensions())), 0) as server:
            threading.Thread(target=server.serve_forever, daemon=True).start()
            browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
            page = browser.new_page(viewport={"width": 1366, "height": 768})
            graph(page, server.url)
            table(page, server.url)
            browser.close()
            server.shutdown()


if __name__ == "__main__":
    main()
