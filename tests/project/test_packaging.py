"""Installed outside the checkout, the package is whole. Its dependencies come from the environment of the tests."""

import os
import shutil
import subprocess
import sys

import pytest
from places import ROOT


def run(*command, **options):
    return subprocess.run([*map(str, command)], check=True, capture_output=True, text=True, **options).stdout


def as_wheel(project):
    run(sys.executable, "-m", "build", "--no-isolation", project)
    return next(project.glob("dist/*.whl"))


def as_git_url(project):
    if shutil.which("git") is None:
        pytest.skip("git is not installed")
    git = (
        "git",
        "-C",
        project,
        "-c",
        "user.name=test",
        "-c",
        "user.email=test@example.com",
        "-c",
        "commit.gpgsign=false",
    )
    for arguments in (["init"], ["add", "."], ["commit", "-m", "Copy"]):
        run(*git, *arguments)
    return f"git+{project.as_uri()}"


# `.ci/run` makes the ordinary, compiled install, which takes minutes. These are the two ways to the pure one.
@pytest.mark.parametrize(
    ("package", "setting"), [(as_wheel, ("CC", "no-such-compiler")), (as_git_url, ("BUFFKIT_PURE", "1"))]
)
def test_an_installed_copy_runs_the_demo_and_init(package, setting, tmp_path, monkeypatch):
    if os.name == "nt":
        setting = ("BUFFKIT_PURE", "1")
    monkeypatch.setenv(*setting)
    project, site = tmp_path / "project", tmp_path / "site"
    shutil.copytree(ROOT / "src", project / "src", ignore=shutil.ignore_patterns("__pycache__", "*.egg-info"))
    for name in ("pyproject.toml", "setup.py", "README.md", "LICENSE"):
        shutil.copy(ROOT / name, project)
    run(sys.executable, "-m", "pip", "install", "--no-deps", "--no-build-isolation", "--target", site, package(project))

    there = {"cwd": tmp_path, "env": {**os.environ, "PYTHONPATH": str(site)}}
    assert str(site) in run(sys.executable, "-c", "import buffkit; print(buffkit.__file__)", **there)
    assert "(pure)" in run(sys.executable, "-m", "buffkit", "--version", **there)
    assert "Ogre dies" in run(sys.executable, "-m", "buffkit", "demo", **there)
    assert "game.yaml" in run(sys.executable, "-m", "buffkit", "init", "game", **there)
    assert (site / "buffkit" / "py.typed").exists()
