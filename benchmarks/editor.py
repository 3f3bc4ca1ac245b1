"""Opening and editing a definition among 20 and among 2,000: from the click or key until Chromium has laid it out.

usage: python benchmarks/editor.py
It needs playwright, and Chromium on the PATH. The exit status is 1 if a target is missed.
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

TIMES = 40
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
# The `change` event stands for Enter, which sends the text without waiting for a pause in the typing.
TYPE = """async ([label, text]) => {
  const box = document.querySelector(`#sheet [aria-label="${label}"]`);
  const answered = new Promise((done) => new MutationObserver((_, observer) => {
    if (document.body.dataset.busy === "0") observer.disconnect(), done();
  }).observe(document.body, {attributeFilter: ["data-busy"]}));
  await new Promise((done) => requestAnimationFrame(() => setTimeout(done)));
  const began = performance.now();
  box.value = text;
  for (const type of ["input", "change"]) box.dispatchEvent(new Event(type));
  await answered;
  document.body.offsetHeight;
  return (performance.now() - began) / 1000;
}"""
# A title also changes the list of definitions.
EDITS = (("form", "period", "{}"), ("form", "title", "Burn {}"), ("graph", "damage", "heat * {}"))


def measure(browser, folder, definitions):
    """The median times to open one on each tab, and to edit each of a few fields."""
    write_content(folder, definitions)
    took, session = timed(lambda: Session(Workspace(folder, Extensions())))
    print(f"{definitions:,} definitions: read in {took:.2f} s")
    openings, edits = {}, {}
    with EditorServer(session, 0) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        page = browser.new_page(viewport={"width": 1366, "height": 768})

        def show(name, tab):
            page.goto(f"{server.url}#effects/{name}/{tab}")
            page.locator(f'body[data-busy="0"] #sheet .pane.{"container" if tab == "events" else tab}').wait_for()

        for tab in ("form", "events", "graph"):
            show("guard_0", tab)
            seconds = [page.evaluate(OPEN, f"burn_{number % 4}") for number in range(TIMES)]
            openings[tab] = report(f"  open on the {tab} tab", seconds)
        for tab, field, text in EDITS:
            show("burn_1", tab)
            seconds = [page.evaluate(TYPE, [field, text.format(number + 2)]) for number in range(TIMES)]
            edits[field] = report(f"  edit the {field}", seconds)
        page.close()
        server.shutdown()
    check(session.workspace.survey.find("effects", "burn_1").value["period"] == TIMES + 1, "the edit was not made")
    report("  the check of everything, once the edits pause", [timed(session.workspace.try_out({}).link)[0]])
    return openings, edits


def main():
    announce("The editor")
    chromium = shutil.which("chromium") or shutil.which("chromium-browser") or shutil.which("google-chrome")
    with tempfile.TemporaryDirectory() as scratch, sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=chromium)
        few, many = (measure(browser, Path(scratch, str(count)), count) for count in (20, 2000))
    opening, editing = (max(large[key] / small[key] for key in small) for small, large in zip(few, many, strict=True))
    return all([judge("opening, 2,000 / 20, at worst", opening, 2), judge("editing, 2,000 / 20, at worst", editing, 3)])


if __name__ == "__main__":
    sys.exit(0 if main() else 1)
