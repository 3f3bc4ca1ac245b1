import itertools
import os
import signal
import textwrap
from types import SimpleNamespace

import pytest
from typer.testing import CliRunner

import buffkit
from buffkit.cli.main import app

# A shell starts a background job with Ctrl-C ignored, and the commands that the tests start would inherit that.
signal.signal(signal.SIGINT, signal.default_int_handler)


@pytest.fixture
def write(tmp_path):
    """Write YAML, or anything else, to a new file."""
    numbers = itertools.count()

    def write(text, name=None):
        path = tmp_path / (name or f"content{next(numbers)}.yaml")
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(text if isinstance(text, bytes) else textwrap.dedent(text).lstrip("\n").encode())
        return path

    return write


@pytest.fixture
def arena(write):
    """A world with this content, and an orc in it."""

    def arena(text="", on_error=None, **host):
        world = buffkit.World(buffkit.load(write(text), **host), seed=1, on_error=on_error)
        return world, world.spawn(name="orc", team="red")

    return arena


@pytest.fixture
def problems(write):
    """The errors in some content, as lines of text."""

    def problems(text, name=None, **host):
        with pytest.raises(buffkit.ContentError) as caught:
            buffkit.load(write(text, name), **host)
        return [str(problem) for problem in caught.value.problems]

    return problems


@pytest.fixture
def command():
    def command(*arguments):
        result = CliRunner().invoke(app, [str(argument) for argument in arguments], catch_exceptions=False)
        return SimpleNamespace(code=result.exit_code, out=result.stdout, text=result.output)

    return command


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    report = yield
    if report.skipped and os.environ.get("CI"):
        report.outcome = "failed"
        report.longrepr = f"CI allows no skip: {report.longrepr}"
    return report
