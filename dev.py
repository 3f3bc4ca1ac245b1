"""Sets up a virtual environment in .venv, with nothing but Python, and then runs a demo or the tests in it.

usage: python3 dev.py demo | arena | dungeon | cards | chat | duel | test [ARGUMENT...]
"""

import hashlib
import os
import subprocess
import sys
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent
ENVIRONMENT = ROOT / ".venv"
PYTHON = ENVIRONMENT / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
# For each task: what to install, and what to run.
TASKS = {
    "demo": (["."], ["-m", "buffkit", "demo"]),
    "arena": ([".", "pygame-ce"], ["examples/arena/play.py"]),
    "dungeon": (["."], ["examples/dungeon/play.py"]),
    "cards": (["."], ["examples/cards/play.py"]),
    "chat": (["."], ["examples/chat_rpg/play.py"]),
    "duel": ([".[net]"], ["examples/duel/play.py"]),
    "test": ([".[all,dev]"], ["-m", "pytest"]),
}


def install(what):
    needs = b"".join((ROOT / name).read_bytes() for name in ("pyproject.toml", "constraints.txt"))
    done = ENVIRONMENT / f"installed-{hashlib.sha256(needs + repr(what).encode()).hexdigest()[:12]}"
    if done.exists():
        return
    print("Setting up .venv ...", file=sys.stderr)
    # Making it again from another Python would leave a mixture of the two.
    if not (PYTHON.exists() and PYTHON.with_stem("pip").exists()):
        venv.create(ENVIRONMENT, with_pip=True, symlinks=os.name != "nt")
    pip = [PYTHON, "-m", "pip", "install", "--quiet", "--disable-pip-version-check"]
    if subprocess.call([*pip, "--constraint", "constraints.txt", "--editable", *what], cwd=ROOT):
        sys.exit("The installation failed; pip says why above.")
    done.touch()


def main(task="", *arguments):
    if sys.version_info < (3, 11):  # noqa: UP036 - whichever Python is at hand runs this
        sys.exit("buffkit needs Python 3.11 or later.")
    if task not in TASKS:
        sys.exit(__doc__)
    what, command = TASKS[task]
    install(what)
    return subprocess.call([PYTHON, *command, *arguments], cwd=ROOT)


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
