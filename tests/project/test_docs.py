"""The manual's examples run. A page's YAML and CSV blocks are the folder `game`, and its Python blocks one program."""

import re
import runpy

import pytest
from manual import PAGES, blocks, text_of
from places import ROOT

import buffkit


def write_tables(page, write):
    for name, block in re.findall(r"^```(?:csv|json) (\S+)\n(.*?)^```", text_of(page), re.DOTALL | re.MULTILINE):
        write(block, f"game/{name}")


def pages_with(language):
    return pytest.mark.parametrize(
        "page", [page for page in PAGES if blocks(page, language)], ids=lambda page: page.name
    )


@pages_with("yaml")
def test_the_content_on_a_page_loads_and_passes_its_scenarios(page, write, command):
    files = [write(block, f"game/part{number:02}.yaml") for number, block in enumerate(blocks(page, "yaml"))]
    write_tables(page, write)
    result = command("test", *(files if page.name == "cookbook.md" else [files[0].parent]))
    assert result.code == 0, result.text


@pages_with("python")
def test_the_python_on_a_page_runs(page, write, tmp_path, monkeypatch):
    for number, block in enumerate(blocks(page, "yaml")):
        write(block, f"game/part{number:02}.yaml")
    write_tables(page, write)
    monkeypatch.chdir(tmp_path)
    program = "\n".join(blocks(page, "python"))
    assert "assert " in program
    runpy.run_path(str(write(program, "example.py")))


def test_the_contributors_examples_are_the_real_code():
    source = "".join(map(text_of, ROOT.glob("src/**/*.py")))
    lines = [line.strip() for block in blocks(ROOT / "docs" / "contributing.md", "text") for line in block.splitlines()]
    assert lines
    assert [line for line in lines if line not in source] == []


def test_the_generated_parts_are_up_to_date():
    refreshed = runpy.run_path(str(ROOT / "tools" / "make_docs.py"))["refreshed"]
    stale = [page.name for page in PAGES if refreshed(text_of(page)) != text_of(page)]
    assert stale == [], "run tools/make_docs.py"


def test_every_link_leads_somewhere():
    def anchors(page):
        headings = re.findall(r"^#+ (.+)", text_of(page), re.MULTILINE)
        return {re.sub(r"[^\w\- ]", "", heading).lower().replace(" ", "-") for heading in headings}

    for page in PAGES:
        prose = re.sub(r"```.*?```", "", text_of(page), flags=re.DOTALL)
        for file, anchor in re.findall(r"\]\(([^)#:]*)#?([^):]*)\)", prose):
            target = page.parent / file if file else page
            assert target.exists(), (page.name, file)
            assert not anchor or anchor in anchors(target), (page.name, file, anchor)


def test_the_manual_names_all_that_is_exported():
    manual = "".join(text_of(page) for page in PAGES if page.name != "api.md")
    assert [name for name in buffkit.__all__ if not re.search(rf"\b{name}\b", manual)] == []
