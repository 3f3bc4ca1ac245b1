"""`tune --write` changes the numbers that were tuned, and no other byte."""

import pytest

# The figure is the number that is tuned, so each search ends at its target.
SCENARIO = """
scenarios:
  check:
    actors: {orc: }
    steps: [{apply: burn, to: orc}]
    figures: {time: "buff(orc, 'burn').duration"}
"""
MAPPING = "tables: {Buffs.csv: {section: effects, columns: {Name: name, Ms: {field: duration, scale: 0.001}}}}\n"


@pytest.fixture
def tune(write, command):
    def tune(*options, target="time=6.5", mapping=""):
        folder = write(SCENARIO + mapping, "game/scenario.yaml").parent
        vary = ("--vary", "effects.burn.duration=1..9")
        return command("tune", folder, *vary, "--target", target, "--runs", 10, "--workers", 1, "--write", *options)

    return tune


@pytest.mark.parametrize(
    ("name", "text", "old", "new"),
    [
        ("a.yaml", "# 4 s\r\neffects:\r\n  burn:  {duration: @,   period: 4}  # was 4\r\n", "4", "6.5"),
        ("a.yaml", "effects:\n  burn:\n    duration: @\n", "400%", "650%"),
        ("a.json", '{"effects": {"burn": {"period": 4,\n\t"duration": @}}}', "4", "6.5"),
        ("effects.json", '[{"name": "chill", "duration": 4},\n {"name": "burn", "duration": @}]', "4", "6.5"),
        ("effects.csv", '\ufeffname,title,duration\r\nchill,冰,4\r\nburn,"Hot,\nhot",@\r\n', "4", "6.5"),
        ("effects.csv", "name;duration;period\nburn;@;1,5\n", "4,5", "6,5"),
        ("Buffs.csv", "Name,Ms\nburn,@\n", "4000", "6500"),
    ],
)
def test_only_the_number_changes(tune, write, name, text, old, new):
    file = write(text.replace("@", old).encode(), f"game/{name}")
    result = tune(mapping=MAPPING * (name == "Buffs.csv"))
    assert result.code == 0 and f"wrote {file}" in result.text, result.text
    assert file.read_bytes() == text.replace("@", new).encode()


def test_an_alias_keeps_its_value(tune, write):
    file = write("effects:\n  burn: &hot {duration: 4}\n  scald: *hot\n", "game/a.yaml")
    assert tune().code == 0
    assert file.read_text() == "effects:\n  burn: &hot {duration: 6.5}\n  scald:\n    duration: 4\n"


def test_an_inherited_number_is_written_in_the_child(tune, write):
    file = write("effects:\n  fire: {duration: 4}\n  burn: {is: fire}\n", "game/a.yaml")
    assert tune().code == 0
    assert file.read_text() == "effects:\n  fire: {duration: 4}\n  burn: {is: fire, duration: 6.5}\n"


def test_nothing_is_written_if_nothing_is_found(tune, write):
    file = write("effects: {burn: {duration: 4}}", "game/a.yaml")
    result = tune(target="time=20")
    assert result.code == 1 and "nothing was written" in result.text
    assert file.read_text() == "effects: {burn: {duration: 4}}"


def test_a_file_that_changes_during_the_search_is_left_alone(tune, write):
    file = write("effects: {burn: {duration: 4, on: {created: {call: edit}}}}", "game/a.yaml")
    edited = file.read_text().replace("4", "5")
    host = write(
        f"import pathlib\ncalls = {{'edit': lambda _: pathlib.Path({str(file)!r}).write_text({edited!r})}}", "h.py"
    )
    result = tune("--host", host)
    assert result.code == 1 and "changed during the search" in result.text and file.read_text() == edited


def test_what_cannot_be_written_is_refused_before_the_search(tune, write, command, tmp_path):
    file = write("effects: {burn: {duration: 4}}", "a.yaml")
    (tmp_path / "game").mkdir()
    assert command("export", file, "-o", tmp_path / "game" / "effects.xlsx").code == 0
    result = tune()
    assert (result.code, result.out) == (2, "") and "workbook" in result.text
    assert "demo cannot be changed" in command("tune", "--vary", "stats.power=1..9", "--write").text
