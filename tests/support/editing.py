"""The editor as its page sees it, with no browser."""

import os
import random

from places import TESTS

from buffkit.content.extensions import Extensions
from buffkit.editor.model.workspace import Workspace
from buffkit.editor.web.session import Session

RULINGS = sorted((TESTS / "rulings").glob("*/*.yaml"))
SEEDS = int(os.environ.get("BUFFKIT_TEST_SEEDS", "0"))


def some_rulings(count):
    """Valid ones: always the same few, or all if more seeds are asked for."""
    valid = [path for path in RULINGS if path.parent.name != "invalid"]
    chosen = valid if SEEDS else random.Random(count).sample(valid, count)
    return {"argvalues": chosen, "ids": [path.stem for path in chosen]}


class Editor:
    def __init__(self, path, **host):
        self.path = path
        self.session = Session(Workspace(path, Extensions(**host)))
        self.opened = {}
        self.attempt("start")

    def attempt(self, command, **details):
        answer = self.session.answer(command, {**self.opened, **details})
        if "status" not in answer:
            return answer
        self.answer = answer
        if "opened" in self.answer:
            self.opened = {"section": details.get("section") or self.opened["section"], "name": self.answer["opened"]}
        return self.answer

    def do(self, command, **details):
        answer = self.attempt(command, **details)
        assert "refused" not in answer, answer["refused"]
        return answer

    def refusal(self, command, **details):
        """Why it is refused. Nothing may have changed."""
        before = self.session.workspace.now
        answer = self.attempt(command, **details)
        assert self.session.workspace.now == before
        return answer["refused"]

    def open(self, section, name):
        self.opened = {"section": section, "name": name}
        return self.do("open")["view"]

    def type(self, text, *path, node=""):
        return self.do("type", text=text, path=list(path), node=node)

    def run(self, section, name, **options):
        return self.do("run", kind=section, subject=name, **options)["film"]

    def saved(self, name=None):
        self.do("save")
        return (self.path / name if name else self.path).read_text(encoding="utf-8")

    @property
    def value(self):
        return self.session.workspace.survey.find(**self.opened).value

    @property
    def view(self):
        return self.answer["view"]

    @property
    def status(self):
        return self.answer["status"]

    def definitions(self):
        return [
            (section, each["name"]) for section, all in self.do("open")["index"]["definitions"].items() for each in all
        ]


def row(form, name):
    return next(each for each in form["rows"] if each["name"] == name)
