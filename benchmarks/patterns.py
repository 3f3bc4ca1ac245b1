"""Looks for regular expressions whose time grows faster than their input, in the Python and the JavaScript.

Each pattern is tried on text that it nearly matches, with one piece repeated many times. A pattern's methods are
found from the calls in the source. The JavaScript patterns are run by Python, which backtracks in the same way.
"""

import ast
import contextlib
import importlib
import random
import re
import signal
import sys
import time
from pathlib import Path
from re import _parser as parser

import buffkit

ROOT = Path(buffkit.__file__).parent
METHODS = ("match", "fullmatch", "search", "finditer", "findall", "sub", "subn", "split")
CHARACTERS = "a0 \n_毒。A.,:#'\"\\-{}[]()<>=!\t"
JS_LITERAL = re.compile(r"(?:[=,] |\(|^ +)/(?![/* ])((?:\\.|\[(?:\\.|[^]\n])*+\]|[^/\n])++)/([a-z]*)")
JS_SPELLINGS = {r"\p{L}": "a-zA-Z毒", r"\p{N}": "0-9", ".[]": r".\[]"}
LENGTH = 1500
GROWTH = 8


def python_patterns():
    """The place, the pattern and the method of each use."""
    for file in sorted(ROOT.rglob("*.py")):
        tree = ast.parse(file.read_text(encoding="utf-8"))
        calls = [node for node in ast.walk(tree) if isinstance(node, ast.Call)]
        calls = [call for call in calls if getattr(call.func, "attr", "") in (*METHODS, "compile")]
        if not calls or file.name == "__main__.py":
            continue
        names = vars(importlib.import_module(".".join(file.relative_to(ROOT.parent).with_suffix("").parts)))
        named = {id(node.value) for node in tree.body if isinstance(node, ast.Assign | ast.AnnAssign)}
        for call in calls:
            place, method = f"{file.relative_to(ROOT)}:{call.lineno}", call.func.attr
            is_direct = ast.unparse(call.func.value) == "re"
            if id(call) in named or not isinstance(call.func.value, ast.Name):
                continue
            try:
                pattern = eval(ast.unparse(call.args[0] if is_direct else call.func.value), dict(names))
            except NameError:
                if is_direct:
                    print(f"{place}: made at run time, so read it yourself")
                continue
            if is_direct:
                flags = [re.RegexFlag[node.attr] for node in call.args[1:] if getattr(node, "attr", "").isupper()]
                pattern = re.compile(pattern, *flags)
            if isinstance(pattern, re.Pattern):
                yield place, pattern, method if method in ("match", "fullmatch", "search") else "findall"


def javascript_patterns():
    for file in sorted([*ROOT.rglob("*.js"), *ROOT.rglob("*.html")]):
        for number, line in enumerate(file.read_text(encoding="utf-8").splitlines(), 1):
            for match in JS_LITERAL.finditer(line):
                source = match[1]
                for theirs, ours in JS_SPELLINGS.items():
                    source = source.replace(theirs, ours)
                place = f"{file.relative_to(ROOT)}:{number}"
                try:
                    # A sticky pattern is tried only where the last match ended.
                    yield place, re.compile(source), "match" if "y" in match[2] else "findall"
                except re.error:
                    print(f"{place}: Python cannot run this, so read it yourself")


def example(nodes, chance):
    """Random text that goes through the parsed pattern."""
    text = ""
    for operation, value in nodes:
        name = operation.name
        if name == "LITERAL":
            text += chr(value)
        elif name == "IN" and value[0][0].name != "NEGATE":
            text += example([chance.choice(value)], chance)
        elif name == "RANGE":
            text += chr(value[0])
        elif name == "CATEGORY":
            text += {"CATEGORY_DIGIT": "1", "CATEGORY_SPACE": chance.choice(" \n")}.get(value.name, "a")
        elif name in ("IN", "ANY", "NOT_LITERAL"):
            text += chance.choice(CHARACTERS + text)
        elif name == "BRANCH":
            text += example(chance.choice(value[1]), chance)
        elif name in ("SUBPATTERN", "ASSERT"):
            text += example(value[-1], chance)
        elif name.endswith("_REPEAT"):
            text += "".join(example(value[2], chance) for _ in range(min(value[1], value[0] + chance.randrange(3))))
    return text


def hard_texts(pattern):
    """What goes before, the piece to repeat, and what goes after."""
    chance = random.Random(0)
    tree = parser.parse(pattern.pattern, pattern.flags)
    found = {("", character, end) for character in CHARACTERS for end in ("", "\0", "\n!")}
    for _ in range(400):
        text = example(tree, chance) or "a"
        start = chance.randrange(len(text))
        piece = text[start : start + chance.choice([1, 1, 2, 3, len(text)])]
        found.add((text[:start], piece, chance.choice(["", "\0", "\n!", "(", "."])))
        found.add(("", text[: start + 1], chance.choice(["", "\0", "\n!"])))
    return sorted(found)


def seconds(pattern, method, parts, length):
    before, piece, after = parts
    text = before + piece * (length // len(piece)) + after
    subject = text.encode() if isinstance(pattern.pattern, bytes) else text
    start = time.process_time()
    signal.alarm(3)
    with contextlib.suppress(TimeoutError):
        getattr(pattern, method)(subject)
    signal.alarm(0)
    return time.process_time() - start


def is_slow(pattern, method, parts):
    """Asked up to three times, as other work on the machine can slow any one run."""
    return all(grows_too_fast(pattern, method, parts) for _ in range(3))


def grows_too_fast(pattern, method, parts):
    short = seconds(pattern, method, parts, LENGTH)
    return short > 0.5 or (short > 0.0005 and seconds(pattern, method, parts, LENGTH * GROWTH) > 3 * GROWTH * short)


def give_up(*_):
    raise TimeoutError


def main():
    signal.signal(signal.SIGALRM, give_up)
    uses = [*python_patterns(), *javascript_patterns()]
    slow = 0
    for place, pattern, method in uses:
        parts = next((parts for parts in hard_texts(pattern) if is_slow(pattern, method, parts)), None)
        if parts:
            slow += 1
            print(f"{place}: {method} is slow on {parts[0]!r} + {parts[1]!r} * n + {parts[2]!r}")
    print(f"{slow} of {len(uses)} uses of a pattern grow faster than their input")
    return bool(slow)


if __name__ == "__main__":
    sys.exit(main())
