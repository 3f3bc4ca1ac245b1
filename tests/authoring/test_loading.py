import json
import re

import pytest
from generating import mutations
from ruamel.yaml import YAML

import buffkit

BURN = """\
effects:
  灼烧:
    survives_death: yes
    duration: 4
    on: {created: {damage: 20% * 50}}
"""
AS_DATA = YAML(typ="safe").load(BURN)


def burn(*sources):
    orc = buffkit.World(buffkit.load(*sources)).spawn()
    return orc.buffs.add("灼烧").remaining, orc["health"]


SAVED = {
    "plain.yaml": BURN.encode(),
    "bom.yaml": BURN.encode("utf-8-sig"),
    "crlf.yml": BURN.replace("\n", "\r\n").encode(),
    "cr.yaml": BURN.replace("\n", "\r").encode(),
    "utf16.YAML": BURN.encode("utf-16"),
    "utf16_no_bom.yaml": BURN.encode("utf-16-le"),
    "utf16_big_end.yaml": BURN.encode("utf-16-be"),
    "documents.yaml": f"---\nstats:\n---\n{BURN}...\n".encode(),
    "old_version.yaml": f"%YAML 1.1\n---\n{BURN}".encode(),
    "tabs.JSON": json.dumps(AS_DATA, indent="\t").encode(),
    "utf16.json": json.dumps(AS_DATA, ensure_ascii=False).encode("utf-16"),
}


@pytest.mark.parametrize("name", SAVED)
def test_a_file_loads_however_it_was_saved(write, name):
    path = write(SAVED[name], name)
    assert burn(path) == burn(str(path.parent)) == burn(AS_DATA) == (4, 90)


def test_files_folders_and_dicts_mix(write, tmp_path):
    write(BURN, "game/effects/fire.yaml")
    write("", "game/empty.yaml")
    write(" \n", "game/empty.json")
    for skipped in ("_draft.yaml", ".buffkit/schema.json", "_old/fire.yaml", "notes.txt"):
        write("{{{", f"game/{skipped}")
    (tmp_path / "game" / "loop").symlink_to(tmp_path / "game")
    game = tmp_path / "game"
    assert burn(game, game / "effects" / "fire.yaml", {"stats": {"max_health": 50}}) == (4, 40)


def test_every_problem_is_reported_in_one_run_with_its_place(write):
    first = write(
        """
        effects:
          burn:
            duraton: 4
            period: fast
            on: {period: [{damage: 1, too: owner}, {apply: brun}]}
        """
    )
    second = write('{"effects": {\n  "burn": {}},\n "abilities": {"zap": {"target": "foe"}}}', "second.json")
    with pytest.raises(buffkit.ContentError) as caught:
        buffkit.load(first, second)
    found = caught.value.problems
    assert [(problem.file, problem.line, problem.column, problem.path) for problem in found] == [
        (str(first), 3, 5, "effects.burn.duraton"),
        (str(first), 4, 5, "effects.burn.period"),
        (str(first), 5, 31, "effects.burn.on.period[0].too"),
        (str(first), 5, 45, "effects.burn.on.period[1].apply"),
        (str(second), 2, 3, "effects.burn"),
        (str(second), 3, 24, "abilities.zap.target"),
    ]
    assert f"{first}:2:3" in found[4].message
    assert str(caught.value).splitlines()[0].startswith(f"{first}:3:5: effects.burn.duraton: unknown field")


def test_a_file_that_cannot_be_read_hides_no_other_problem_and_makes_up_none(write):
    broken = write("effects: {burn: [")
    other = write("effects: {chill: {duration: 0, on: {created: {apply: burn}}}}")
    with pytest.raises(buffkit.ContentError) as caught:
        buffkit.load(broken, other)
    assert [problem.path for problem in caught.value.problems] == ["", "effects.chill.duration"]


MISTAKES = {
    "efects: {}": "did you mean 'effects'",
    "format: 2": "newer",
    "format: '2'": "newer",
    "effects: {e: {id: '1.5'}}": "a whole number",
    "- a list": "map of sections",
    "stats: {x: 1}": "built-in",
    "stats: {health: 5}": "max_health",
    "stats: {power: [1, 2]}": "no level",
    "stats: {power: random()}": "randomness",
    "stats: {power: .nan}": "expected a number",
    "stats: {a: 10 % 3}": "mod(a, b)",
    "curves: {c: {}}": "at least one point",
    "curves: {c: {far: 1}}": "must be a number",
    "events: {a: {x: {y: 1}}}": "got a map",
    "events: {buff: {x: 1}}": "built in",
    "events: {damage: {amount: 1}}": "built-in field",
    "lookups: {l: {rows: {a: [1]}}}": "a lookup's answer",
    "lookups: {l: {rows: {Fire: 1, fire: 2}}}": "same key",
    "teams: {red: {neutral: red}}": "itself",
    "effects: {e: {vars: {stacks: 1}}}": "built-in name",
    "effects: {e: {vars: {a: b, b: 1}}}": "in order",
    "effects: {e: {vars: {a: remaining}}}": "time has not been set",
    "effects: {e: {duration: [1, 0]}}": "above 0",
    "effects: {e: {duration: true}}": "expected a number",
    "effects: {e: {while: time > 3}}": "live",
    "effects: {e: {until: owner.x > 3}}": "positions",
    "effects: {e: {while: 'has(owner, \"e\")'}}": "circle",
    "effects: {e: {modify: {health: {add: 1}}}}": "is a pool",
    "effects: {e: {merge: {vars: {x: 1}}}}": "unknown var",
    "effects: {e: {tags: 'a, b'}}": "as a list",
    "effects: {e: {do: {damage: 1}, on: {created: {cue: x}}}}": "instant",
    "effects: {e: {on: {damage.in: {hear: self, do: cancel}}}}": "hear: self",
    "effects: {e: {on: {damage.in: {order: 1, damage: 1}}}}": "long form",
    "effects: {e: {on: {damage.in: {set: {event.raw: 1}}}}}": "read-only",
    "effects: {e: {on: {created: {set: {owner.x: 1}}}}}": "use 'move'",
    "effects: {e: {on: {created: {set: {duration: 1}}}}}": "read-only",
    "effects: {e: {on: {created: {damage: power}}}}\nstats: {power: 1}": "owner.power",
    "effects: {e: {on: {created: {damage: target.health}}}}": "exists only in",
    "effects: {e: {on: {created: {emit: died}}}}": "cannot be emitted",
    "effects: {e: {on: {created: {emit: turn.end, as: t}}}}": "queued: false",
    "effects: {e: {on: {created: {apply: e, with: {x: 1}}}}}": "unknown var of e",
    "effects: {e: {on: {created: {for: actors(), as: a, do: {heal: 1, to: it}}}}}": "no 'as'",
    "effects: {e: {on: {created: {for: actors(), do: {heal: it.helth}}}}}": "did you mean 'health'",
    "effects: {e: {on: {created: {cue: x, if: 'has(owner, owner.name)'}}}}": "literal",
    "effects: {e: {on: {created: {cue: x, if: has(owner, 'a')}}}}": "quotes",
    "effects: {e: {on: {created: {wait: 1}}}}": "step of a scenario",
    "effects: {e: {on: {created: {if: true}}}}": "no verb",
    "effects: {e: {on: {created: cancl}}}": "did you mean 'cancel'",
    "effects: {e: !!python/object/apply:os.getcwd []}": "not supported",
    "abilities: {a: {vars: {r: 1}, range: r}}": "before the vars",
    "abilities: {a: {on: {damage.dealt: {cue: x}}}}": "only effects listen",
    "abilities: {a: {do: {after: 1}}}": "'do' is missing",
    "abilities: {a: {do: {damage: }}}": "needs a value",
    "projectiles: {p: {sped: 1}}": "did you mean 'speed'",
    "areas: {z: {length: 3}}": "'width'",
    "areas: {z: {radius: 1, limit: 1, do: {damage: 1}}}": "instant",
    "actors: {a: {position: [1]}}": "a point",
    "actors: {a: {limit: time}}": "constant",
    "scenarios: {s: {steps: {damage: 1}}}": "needs 'to'",
    "scenarios: {s: {rolls: [6]}}": "from 0 to 1",
    "scenarios: {s: {actors: {orc: }, steps: {expect: {ork.health: 1}}}}": "did you mean 'orc'",
}


@pytest.mark.parametrize("text", MISTAKES)
def test_a_mistake_gets_one_clear_error(problems, text):
    found = problems(text)
    assert len(found) == 1, found
    assert MISTAKES[text] in found[0]
    assert re.search(r"yaml:1:\d+: ", found[0])


def test_text_that_is_not_unicode_says_how_to_save_it(problems):
    assert re.search(":2:3: .*save the file as UTF-8", problems(BURN.encode("gbk"))[0])


def test_a_dict_is_copied_and_must_be_plain_data():
    data = {"effects": {"burn": {"meta": {"icon": "a"}}}}
    content = buffkit.load(data)
    data["effects"]["burn"]["meta"]["icon"] = "b"
    assert content.info("effects", "burn").meta == {"icon": "a"}
    with pytest.raises(buffkit.ContentError, match=r"<dict>: effects\.burn\.duration: .*plain data"):
        buffkit.load({"effects": {"burn": {"duration": print}}})


def test_merge_keys_and_integer_names_work(write):
    text = (
        "effects:\n  1001: &base {id: 7, duration: 4, tags: a}\n  b: {<<: *base, id: 8, on: {created: {apply: 1001}}}"
    )
    orc = buffkit.World(buffkit.load(write(text))).spawn()
    assert orc.buffs.add("b").remaining == 4
    assert orc.buffs.ids == [8, 7]


def test_curves_and_events_may_be_described_like_any_definition(write):
    text = """
        curves: {falloff: {title: Falloff, meta: {a: 1}, 0: 100%}}
        events: {blow: {description: "A blow, landing.", kind: heavy.blunt, crit: no, share: 5%}}
    """
    blow = buffkit.World(buffkit.load(write(text))).emit("blow")
    assert (blow["kind"], blow["crit"], blow["share"]) == ("heavy.blunt", False, 0.05)


def test_probable_slips_are_warnings(write):
    text = """
        events: {parry: {}}
        effects:
          burn: {tags: fire, immune: frie, on: {period: {damage: 1 / 0}}}
    """
    warnings = [warning.message for warning in buffkit.load(write(text)).warnings]
    expected = ["'parry' is declared", "did you mean 'fire'", "has no 'period'", "division by zero"]
    assert all(words in warning for words, warning in zip(expected, warnings, strict=True))


EVERYTHING = """
stats: {power: {base: 1, max: 5}}
pools: {mana: {max: power}}
curves: {c: {0: 1}}
events: {hit.out: {n: 0}}
lookups: {l: {default: 0, rows: {a: {b: 1}}}}
teams: {red: {allies: [blue]}}
rules: {e: 1}
effects:
  e:
    id: 5
    vars: {v: "curve('c', lookup('l', 'a', 'b'))"}
    clock: {event: turn.end, of: caster}
    merge: {refresh: keep, vars: {v: new.v}}
    modify: {power: {add: v}}
    strongest: {group: g, by: 1}
    shield: {amount: 1, order: 1}
    grants: [a]
    on:
      hit: {order: 1, do: [{for: actors(), as: who, do: {set: {who.mana: 1}}}, {let: {k: 1}}, interrupt]}
      died: [{apply: e, with: {v: 1}}, {emit: hit.out, with: {n: 1}}, {spawn: imp, stats: {power: 1}, as: pet}]
abilities: {a: {cost: {mana: 0}, channel: {duration: 1}, do: [{launch: p}, {area: z}]}}
projectiles: {p: {speed: 1}}
areas: {z: {radius: 1, aura: e}}
actors: {imp: {position: [0, 0], abilities: [a], limit: 1}}
scenarios:
  s: {actors: {x: {is: imp}}, steps: [{use: a, from: x}, {wait: 1}, {expect: {x.mana: 2}}, {expect_cues: []}]}
"""


def test_no_misshapen_content_crashes_loading_or_playing(command, write):
    outcomes = set()
    for data in mutations(YAML(typ="safe").load(EVERYTHING), [None, True, -1, "x", [], [[1]], {"x": {}}]):
        outcomes.add(command("test", write(json.dumps(data), "mutant.json")).code)
    assert outcomes == {0, 1}


def test_the_digest_goes_by_what_is_defined(write):
    split = buffkit.load({"stats": {"b": 2.0}, "scenarios": {"s": None}}, write("stats: {a: 1}  # comment"))
    assert split.digest == buffkit.load({"stats": {"a": 1, "b": 2}}).digest != buffkit.load({"stats": {"a": 1}}).digest


def test_the_digest_sees_through_shorthands_and_the_order_of_fields():
    def digest(effect, speed=300):
        return buffkit.load({"stats": {"speed": speed}, "effects": {"e": effect}}).digest

    brief = {"tags": "a", "merge": True, "duration": "50%", "shield": 5, "partial": "yes", "limit": None}
    full = {"partial": True, "shield": {"amount": 5}, "duration": 0.5, "merge": {}, "tags": ["a"]}
    assert digest(brief) == digest(full, {"base": 300}) != digest({**full, "merge": False})
    assert digest({"vars": {"a": "random()", "b": "random()"}}) != digest({"vars": {"b": "random()", "a": "random()"}})


def test_a_number_in_quotes_is_that_number():
    def content(spell):
        effects = {"e": {"id": spell(7), "duration": spell(1.5), "shield": {"amount": 1, "order": spell(-1)}}}
        return buffkit.load({"format": spell(1), "effects": effects, "rules": {"e": spell(2)}})

    assert content(str).digest == content(float).digest
