import re

import pytest
from ruling_files import INVALID, VALID, name_of

MARK = re.compile(r" *# error: (.*)")


@pytest.mark.parametrize("path", VALID, ids=name_of)
def test_a_ruling_holds(command, path):
    result = command("test", "--sync", path)
    assert result.code == 0, result.text
    assert re.search(r"^[1-9]\d* passed, 0 failed", result.out, re.MULTILINE)


@pytest.mark.parametrize("path", INVALID, ids=name_of)
def test_a_mistake_is_refused_at_its_line(command, write, path):
    text = path.read_text(encoding="utf-8")
    marks = {number: found[1] for number, line in enumerate(text.splitlines(), 1) if (found := MARK.search(line))}
    copy = write(MARK.sub("", text), "copy.yaml")
    result = command("check", copy)
    assert result.code == 1
    assert any(f"{copy}:{line}:" in result.out and word in result.out.lower() for line, word in marks.items()), (
        result.out
    )
