"""A seeded day's work in two tabs, with another program at the same file.

After each step the screen must equal the text, and whatever went from the text or the disk must have been announced.
Every number and comment is written only once, so each can be followed.
"""

import itertools
import random
import re

import pytest
from editing import SEEDS
from playwright.sync_api import expect
from ruamel.yaml import YAML

NAMES = ("zap", "mend")
ABILITY = """\
  {name}:
    # above {name}
    range: {0}  # far {name}
    target: enemy
    cooldown: {1}  # slow {name}
    do:
      - damage: {2}  # hard {name}
"""
GAME = "abilities:\n" + ABILITY.format(11, 12, 13, name="zap") + ABILITY.format(21, 22, 23, name="mend")
# What is on the screen at a reload has been shown too.
FORGET_MESSAGES = """() => {
  const toasts = document.getElementById("toasts");
  toasts.replaceChildren();
  sessionStorage.shown = "";
  onpagehide = () => (sessionStorage.shown += toasts.textContent);
}"""
BOXES = "#sheet .box > [data-key]"
CELLS = '[role="gridcell"]:not(.computed)'
PLACE_OF_CELL = """(cell) => [
  cell.parentElement.firstChild.innerText,
  document.querySelectorAll(".headings .sort")[cell.dataset.column].innerText.replace("action ", ""),
]"""


def numbers_in(text):
    found = {}
    for name, ability in YAML(typ="safe").load(text)["abilities"].items():
        fields = ability | ability["do"][0]
        found |= {(name, field): str(fields.get(field, "")) for field in ("range", "cooldown", "damage")}
    return found


def comments_in(text):
    return set(re.findall("#.*", text))


class Day:
    def __init__(self, seed, visit, serve, file):
        self.chance = random.Random(seed)
        self.fresh = map(str, itertools.count(100))
        self.file = file
        self.tabs = [visit(file.parent, "#abilities/zap")[0], visit(None, "#abilities/zap")[0]]
        self.workspace = serve.latest.session.workspace
        for tab in self.tabs:
            tab.look_at_the_disk_only_when_told()
        self.me = self.tabs[0]
        # What the other program wrote, and the designer has not chosen to overwrite.
        self.theirs = set()
        self.story = []

    @property
    def text(self):
        return self.workspace.now.texts["game.yaml"]

    @property
    def messages(self):
        page = self.me.page
        return " ".join([page.evaluate("sessionStorage.shown"), *page.locator(".toast, .alert").all_inner_texts()])

    def step(self):
        acts = [self.type] * 7 + [self.undo] * 3 + [self.change_on_disk, self.save, self.answer, self.open] * 2
        act = self.chance.choice([*acts, self.change_tab, self.change_tab, self.reload])
        self.story.append(act.__name__)
        self.me.page.evaluate(FORGET_MESSAGES)
        before = self.text
        may_change = act()
        self.me.wait()
        if may_change is not None:
            self.check_nothing_is_lost(before, may_change)
        assert self.theirs <= comments_in(self.file.read_text())
        self.check_the_screen()

    # Each act gives the numbers that it may change, or `None` if the designer asked for another version.

    def type(self):
        page = self.me.page
        if "#file" in page.url:
            return self.type_a_comment()
        box = self.chance.choice(page.locator(f"{BOXES}, {CELLS}").all() or [None])
        if box is None:
            return self.open()
        if "#table" in page.url:
            place = tuple(box.evaluate(PLACE_OF_CELL))
            box.click()
            page.keyboard.press("F2")
            box = page.locator(".cell-box")
        else:
            place = page.locator("h1").inner_text(), box.get_attribute("aria-label")
            box.focus()
        page.keyboard.press("End")
        for _ in box.input_value():
            page.keyboard.press("Backspace")
        typed = "" if self.chance.random() < 0.15 else next(self.fresh)
        # A cell takes its text only when it is left.
        self.press_keys(place, typed, [] if "#table" in page.url else [None] * 3)
        is_in = numbers_in(self.text)[place] == typed
        assert is_in or re.search(f"did not go into ({place[1]} in {place[0]}|abilities)", self.messages)
        return {place}

    def type_a_comment(self):
        self.me.box("Text of game.yaml").focus()
        self.me.page.keyboard.press("ControlOrMeta+End")
        note = f"# mine {next(self.fresh)}"
        # The line end comes first, so that each pause leaves a longer comment, and never one that is joined to another.
        self.press_keys("the file", f"\n{note}", [None] * 3, ("Ctrl+s",))
        assert note in self.text or "did not go into game.yaml" in self.messages
        return set()

    def press_keys(self, place, typed, stays, keys=("Enter", "Tab", "Ctrl+s")):
        pause = self.chance.randrange(5)
        for index, key in enumerate(typed):
            if index == pause:
                self.me.wait()
            self.me.page.keyboard.type(key)
        then = self.chance.choice([*stays, *keys, self.reload, self.open])
        self.story.append((place, typed, pause, getattr(then, "__name__", then)))
        then() if callable(then) else self.me.press(*filter(None, [then]))

    def undo(self):
        before = self.text
        self.me.press(self.chance.choice(["Ctrl+z", "Ctrl+z", "Ctrl+Shift+z"]))
        assert self.text == before or re.search("(Un|Re)done: ", self.messages)

    def change_on_disk(self):
        text, note = self.file.read_text(), f"# theirs {next(self.fresh)}"
        place, old = self.chance.choice(list(numbers_in(text).items()))
        if old and self.chance.random() < 0.6:
            text = re.sub(rf"(?<=: ){old}\b", next(self.fresh), text)
        self.file.write_text(f"{text.rstrip()}\n{note}\n")
        self.theirs.add(note)
        self.story.append(place)
        self.me.look_at_the_disk()
        assert self.text == self.file.read_text() or "was changed on disk" in self.messages
        return {place}

    def save(self):
        self.me.press("Ctrl+s")
        assert self.text == self.file.read_text() or "Nothing was saved" in self.messages
        return set()

    def answer(self):
        buttons = self.me.page.locator(".alert button").all_inner_texts()
        choices = [name for name in buttons if name not in ("Compare", "Show")]
        if not choices:
            return set()
        name = self.chance.choice(choices)
        self.story.append(name)
        self.me.page.locator(".alert button", has_text=name).first.click()
        self.me.wait()
        if name in ("Keep mine, to overwrite it", "Use mine"):
            self.theirs &= comments_in(self.text)
        elif name == "Keep both" and not re.search("Choose one version|was changed on disk", self.messages):
            assert self.theirs <= comments_in(self.text)
        return None

    def open(self):
        page = self.me.page
        if self.chance.random() < 0.3 and page.evaluate("history.state"):
            page.evaluate("new Promise((done) => (addEventListener('popstate', () => done()), history.back()))")
        else:
            route = {"section": "abilities", "name": self.chance.choice(NAMES)}
            route["tab"] = self.chance.choice(["form", "form", "events", "graph"])
            route = self.chance.choice([route, route, {"table": "abilities"}, {"file": "game.yaml"}])
            page.evaluate("(route) => import('./store.js').then((store) => store.go(route))", route)
            page.evaluate("history.length > 2 && history.replaceState('has one before it', '')")
        self.me.wait()
        return set()

    def reload(self):
        self.me.page.reload()
        self.me.wait()
        return set()

    def change_tab(self):
        """The other tab has seen nothing since it was left, and may be typed in before it looks."""
        self.me = self.tabs[self.me is self.tabs[0]]
        self.me.page.evaluate(FORGET_MESSAGES)
        self.me.page.bring_to_front()
        changed = self.type() if self.chance.random() < 0.5 else set()
        self.me.look_at_the_disk()
        return changed

    def check_nothing_is_lost(self, before, may_change):
        was, now = numbers_in(before), numbers_in(self.text)
        assert {place for place in was if was[place] != now[place]} <= may_change
        for comment in comments_in(before) - comments_in(self.text):
            assert comment in self.messages

    def check_the_screen(self):
        page = self.me.page
        name, numbers = page.locator("h1").inner_text(), numbers_in(self.text)
        boxes = page.locator(BOXES).evaluate_all("(boxes) => boxes.map((box) => [box.ariaLabel, box.value])")
        for field, shown in boxes:
            assert shown == numbers[name, field], (name, field)
        cells = page.locator(CELLS).evaluate_all(
            f"(all) => all.map((cell) => [({PLACE_OF_CELL})(cell), cell.innerText])"
        )
        for place, shown in cells:
            assert shown == numbers[tuple(place)], place
        if "#file" in page.url:
            expect(self.me.box("Text of game.yaml")).to_have_value(self.text)
        if page.locator(".state").inner_text() == "All saved":
            assert self.text == self.file.read_text()


@pytest.mark.parametrize("seed", range(SEEDS or 2))
def test_the_screen_equals_the_text_and_nothing_is_lost_in_silence(visit, serve, write, seed):
    day = Day(seed, visit, serve, write(GAME, "game/game.yaml"))
    try:
        for _ in range(40):
            day.step()
    finally:
        print(*day.story, day.text, sep="\n")
