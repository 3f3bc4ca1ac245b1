import pytest
from editing import Editor


@pytest.mark.parametrize(
    "text",
    [
        "> # shown\n      Burns for {caster.power}\n      # and more\n\n      Ouch.",
        "|-\n      Burns\n        for {caster.power}",
        '"Burns \\"for\\"\n      {caster.power}"',
        "Burns for\n      {caster.power}  # shown",
    ],
)
def test_a_text_of_several_lines_keeps_its_shape_through_a_rename(write, text):
    before = f"stats: {{power: 1}}\neffects:\n  burn:\n    description: {text}\n    duration: 1\n"
    editor = Editor(write(before))
    editor.open("stats", "power")
    editor.do("rename", to="might")
    assert editor.saved() == before.replace("power", "might")


@pytest.mark.parametrize(
    ("style", "typed", "written"),
    [
        ("|", "One\ntwo three\n", "| # why\n      One\n      two three"),
        (">", "One two\nthree", ">- # why\n      One two\n\n      three"),
        ("|", " One\n\n", '" One\\n\\n" # why'),
    ],
)
def test_a_block_of_text_is_typed_over_in_its_style(write, style, typed, written):
    editor = Editor(write(f"effects:\n  burn:\n    description: {style} # why\n      Hot\n"))
    editor.open("effects", "burn")
    editor.type(typed, "description")
    assert editor.saved() == f"effects:\n  burn:\n    description: {written}\n"


@pytest.mark.parametrize(
    ("before", "command", "details", "after"),
    [
        ("effects: {a: }", "duplicate", {"to": "b"}, "effects: {a: , b: null }"),
        (
            "effects: {a: {do: [heal: 1]}}",
            "type",
            {"node": "do/0", "path": ["to"], "text": "caster"},
            "effects: {a: {do: [{heal: 1, to: caster}]}}",
        ),
        (
            "effects:\n  a:\n    title: |\n      A",
            "create",
            {"section": "effects", "to": "b"},
            "effects:\n  a:\n    title: |\n      A\n  b: {}",
        ),
        (
            "actors:\n  a:\n    effects:\n      - b # why\n",
            "type",
            {"path": ["effects", "b"], "text": "2"},
            "actors:\n  a:\n    effects: {b: 2}\n      # why\n",
        ),
        (
            "effects:\n  a:\n    on:\n      died:\n        - heal: 1 # why\n        - heal: 2\n"
            "      created: [{heal: 3}]\n",
            "move_action",
            {"node": "on died/0", "source": "on created/0", "port": "next"},
            "effects:\n  a:\n    on:\n      died:\n        - heal: 2\n"
            "      created:\n        - {heal: 3}\n        - heal: 1 # why\n",
        ),
    ],
)
def test_odd_yaml_keeps_its_meaning_and_its_comments(write, before, command, details, after):
    editor = Editor(write(before))
    editor.open(before.partition(":")[0], "a")
    editor.do(command, **details)
    assert editor.saved() == after


def test_a_pause_after_a_space_leaves_no_quotes_and_a_changed_line_keeps_its_end(write):
    before = b"effects:\n  a:\n    title: Big\r\n    duration: 1\n"
    editor = Editor(write(before))
    editor.open("effects", "a")
    editor.type("Big ", "title")
    editor.type("Big bang", "title")
    editor.do("save")
    assert editor.path.read_bytes() == before.replace(b"Big", b"Big bang")
