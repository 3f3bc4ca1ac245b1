"""Compiles the core with mypyc when BUFFKIT_COMPILE=1. Everything else is in pyproject.toml."""

import os
import sys
from pathlib import Path

from setuptools import setup

# `schema` and `errors` hold dataclasses and exceptions that mypyc would change, `formula/compiler.py` is subclassed by
# `content`, and the rows from `content` up run at load or face the host, which may subclass them.
COMPILED = ("clock.py", "geometry.py", "tags.py", "limits.py", "events.py")
COMPILED += ("formula", "definitions", "state", "dispatch", "rules", "actions")
COMPILED += ("snapshots/cloning.py", "snapshots/indexing.py")
INTERPRETED = ("__init__.py", "compiler.py")


def extensions():
    # In an editable install a stale binary would hide every later edit.
    if os.environ.get("BUFFKIT_COMPILE") != "1" or {"editable_wheel", "develop"} & set(sys.argv):
        return []
    from mypyc.build import mypycify

    roots = [Path("src", "buffkit", name) for name in COMPILED]
    files = [file for root in roots for file in ([root] if root.is_file() else sorted(root.glob("*.py")))]
    sources = [file.as_posix() for file in files if file.name not in INTERPRETED]
    built = mypycify(["--config-file=", *sources], opt_level="2", debug_level="0", group_name="buffkit.core")
    for extension in built:
        if sys.platform != "win32":
            # A fused multiply-add rounds differently, and results must not depend on the build.
            extension.extra_compile_args.append("-ffp-contract=off")
    return built


setup(ext_modules=extensions())
