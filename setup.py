"""Compiles the core with mypyc where that can be done, and not with BUFFKIT_PURE=1. The rest is in pyproject.toml."""

import os
import sys
from pathlib import Path

from setuptools import setup
from setuptools.command.build_ext import build_ext

# mypyc would change the dataclasses and exceptions of `schema` and `errors`. `formula/compiler.py` is subclassed by
# `content`, and the rows from `content` up run only at load, or face the host, which may subclass them.
COMPILED = (
    *("clock.py", "geometry.py", "portable_math.py", "tags.py", "limits.py", "events.py"),
    *("formula", "definitions", "state", "dispatch", "rules", "actions"),
    *(
        "snapshots/cloning.py",
        "snapshots/generated.py",
        "snapshots/indexing.py",
        "handles/buff_manager.py",
        "handles/subscribers.py",
        "handles/uses.py",
        "bridge/moves.py",
        "bridge/frequent_calls.py",
    ),
    "scenario/fights.py",
)
INTERPRETED = ("__init__.py", "compiler.py")
# Not an editable install, where a stale binary would hide every later edit.
BUILDING = {"bdist_wheel", "build", "build_ext", "install"}


def stay_pure(cause):
    print(f"buffkit: the core is not compiled, and runs as plain Python: {cause}", file=sys.stderr)


def extensions():
    if os.environ.get("BUFFKIT_PURE", "0") not in ("", "0") or not BUILDING & set(sys.argv):
        return []
    roots = [Path("src", "buffkit", name) for name in COMPILED]
    files = [file for root in roots for file in ([root] if root.is_file() else sorted(root.glob("*.py")))]
    sources = [file.as_posix() for file in files if file.name not in INTERPRETED]
    # The package's own dependencies are not installed while it is being built.
    options = ["--config-file=", "--ignore-missing-imports", "--follow-imports=silent"]
    try:
        from mypyc.build import mypycify

        built = mypycify([*options, *sources], opt_level="2", debug_level="0", group_name="buffkit.core")
    except (Exception, SystemExit) as error:
        stay_pure(f"mypyc failed ({error!r})")
        return []
    for extension in built if sys.platform != "win32" else ():
        # A fused multiply-add rounds differently, and results must not depend on the build.
        extension.extra_compile_args = [*extension.extra_compile_args, "-ffp-contract=off"]
        if sys.platform == "linux":
            # The core calls into Python all the time, and this saves a jump in each call.
            extension.extra_compile_args.append("-fno-plt")
    return built


class AllOrNothing(build_ext):
    """The compiled modules share one library, so none can be kept if any fails."""

    def run(self):
        try:
            super().run()
        except Exception as error:
            stay_pure(error)
            for extension in self.extensions:
                Path(self.get_ext_fullpath(extension.name)).unlink(missing_ok=True)
            self.extensions = []


setup(ext_modules=extensions(), cmdclass={"build_ext": AllOrNothing})
