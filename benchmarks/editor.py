"""Opening a definition in the editor, among 20 and among 2,000: from the click in Chromium until it is laid out.

usage: python benchmarks/editor.py
It needs playwright, and Chromium on the PATH. The exit status is 1 if the target is missed.
"""

import shutil
import sys
import tempfile
import threading
from pathlib import Path

from loading import write_content
from measuring import announce, check, judge, report, timed
from playwright.sync_api import sync_playwright

from buffkit.content.extensions import Extensions
from buffkit.editor.model.workspace import Workspace
from buffkit.editor.web.server import EditorServer
from buffkit.editor.web.session import Session

OPENINGS = 40
# Timed inside the page, so that the test driver's own delays do not count.
OPEN = """async (name) => {
  const link = document.querySelector(`a[href="#effects/${name}"]`);
  const shown = new Promise((done) => new MutationObserver((_, observer) => {
    if (document.querySelector("h1")?.textContent === name) observer.disconnect(), done();
  }).observe(document.getElementById("sheet"), {childList: true}));
  await new Promise((done) => requestAnimationFrame(() => setTimeout(done)));
  const began = performance.now();
  link.click();
  await shown;
  await new Promise((done) => setTimeout(done));
  document.body.offsetHeight;
  return (performance.now() - began) / 1000;
}"""


def measure(browser, folder, definitions):
    """The median time to open one, on each tab."""
    write_content(folder, definitions)
    took, session = timed(lambda: Session(Workspace(folder, Extensions())))
    print(f"{definitions:,} definitions: read in {took:.2f} s")
    medians = {}
    with EditorServer(session, 0) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        page = browser.new_page(viewport={"width": 1366, "height": 768})
        for tab in ("form", "events", "graph"):
            page.goto(f"{server.url}#effects/guard_0/{tab}")
            page.locator(f"#sheet .pane.{'container' if tab == 'events' else tab}").wait_for()
            seconds = [page.evaluate(OPEN, f"burn_{number % 4}") for number in range(OPENINGS)]
            medians[tab] = report(f"  open on the {tab} tab", seconds)
        page.close()
        server.shutdown()
    edits = [{"section": "effects", "name": "burn_1", "path": ["period"], "text": str(n)} for n in range(2, 9)]
    report("  an edit, with all content checked", [timed(lambda e=e: session.answer("type", e))[0] for e in edits])
    check(session.workspace.survey.find("effects", "burn_1").value["period"] == 8, "the edit was not made")
    return medians


def main():
    announce("The editor")
    chromium = shutil.which("chromium") or shutil.which("chromium-browser") or shutil.which("google-chrome")
    with tempfile.TemporaryDirectory() as scratch, sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=chromium)
        few, many = (measure(browser, Path(scratch, str(count)), count) for count in (20, 2000))
    return judge("opening, 2,000 / 20, on the worst tab", max(many[tab] / few[tab] for tab in few), 2)


if __name__ == "__main__":
    sys.exit(0 if main() else 1)
