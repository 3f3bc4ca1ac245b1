"""Running Node."""

import shutil
import subprocess

import pytest
from places import ROOT


def node(*arguments):
    if shutil.which("node") is None:
        pytest.skip("Node is not installed")
    done = subprocess.run(["node", *map(str, arguments)], cwd=ROOT, capture_output=True, encoding="utf-8")
    assert done.returncode == 0, done.stderr[-3000:]
    return done.stdout


def rewrite_json(path):
    """Have JavaScript read each line of the file as JSON, and write it again."""
    program = """
        const fs = require("fs"), file = process.argv[1];
        const lines = fs.readFileSync(file, "utf8").trim().split("\\n");
        fs.writeFileSync(file, lines.map((line) => JSON.stringify(JSON.parse(line))).join("\\n"));
    """
    node("-e", program, path)
