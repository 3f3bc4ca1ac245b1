"""Long text in any script, wherever a reader may meet it. A pattern that backtracks makes these tests hang."""

import csv
import json
import os
import random

import pytest
from tabling import as_csv, as_workbook

import buffkit

SEEDS = int(os.environ.get("BUFFKIT_TEST_SEEDS", "2"))
SCRIPTS = {
    "japanese": ("一定時間ごとに毒の痛みを受け続けて体力が少しずつ減っていく", "。、「」！"),
    "chinese": ("每回合开始时对目标造成大量火焰伤害并使其移动速度降低", "，。：%（）"),
    "korean": ("매턴마다대상에게화염피해를입힙니다", ".,!? "),
    "thai": ("สรางความเสยหายไฟแกเปาหมาย", "ฯ. "),
    "hindi": ("हरबारीमेंलक्ष्यकोआगसेनुकसान", "।, "),
    "arabic": ("يسببضررانارياللهدف", "،؟. "),
    "russian": ("наноситуроногнёмцели", ".,—«» "),
    "english": ("dealsfiredamage_0123456789", ".,:;'\"-%() "),
    "emoji": ("🔥💀🛡⚔✨", "!…"),
}


def prose(chance, script):
    """A few unbroken runs of up to 3,000 letters, each ended by punctuation."""
    letters, marks = SCRIPTS[script]
    runs = ["".join(chance.choices(letters, k=chance.choice([40, 300, 3000]))) for _ in range(4)]
    return letters[0] + "".join(run + chance.choice(marks) for run in runs).strip()


def saved_as(form, write, text):
    data = {"effects": {"burn": {"description": text}}, "lookups": {"hints": {"rows": {"burn": text}}}}
    rows = [["name", "description"], ["burn", text]]
    if form == "dict":
        return data
    if form in ("json", "yaml"):
        return write(json.dumps(data, ensure_ascii=False).encode(), f"game.{form}")
    if form == "xlsx":
        return write(as_workbook(effects=rows), "game.xlsx")
    if form == "mapped":
        write(as_csv([["name", "Text"], rows[1]]).encode(), "game/Buffs.csv")
        return write("tables: {Buffs.csv: {section: effects, columns: {Text: description}}}", "game/map.yaml").parent
    return write(as_csv(rows, "\t" if form == "tsv" else ",").encode(), f"effects.{form}")


def description(content):
    return buffkit.World(content).tooltip("effects", "burn").text


@pytest.mark.parametrize("form", ["dict", "json", "yaml", "csv", "tsv", "xlsx", "mapped"])
@pytest.mark.parametrize("script", SCRIPTS)
def test_long_text_is_read_as_it_was_written(write, script, form):
    for seed in range(SEEDS):
        text = prose(random.Random(f"{seed} {script} {form}"), script)
        assert description(buffkit.load(saved_as(form, write, text))) == text


@pytest.mark.parametrize("script", SCRIPTS)
def test_a_sentence_in_place_of_a_formula_is_one_error(problems, script):
    text = prose(random.Random(script), script)[:3000] + " ?"
    [problem] = problems(json.dumps({"stats": {"power": text}}, ensure_ascii=False).encode(), "game.json")
    assert "stats.power.base: syntax error in the formula" in problem


@pytest.mark.parametrize("limit", [10, 131_072])
def test_a_long_cell_neither_needs_nor_changes_the_hosts_csv_limit(write, limit):
    text = "burns " * 50_000 + "out"
    path = saved_as("csv", write, text)
    before = csv.field_size_limit(limit)
    try:
        assert description(buffkit.load(path)) == text
        assert csv.field_size_limit() == limit
    finally:
        csv.field_size_limit(before)


RUN = 100_000
REPETITIVE = {
    "escaped quotes in a list": [["name", "tags"], ["burn", "[a|" + '\\"' * RUN]],
    "escaped quotes in a map": [["name", "modify"], ["burn", "{a: " + "\\'" * (RUN // 10)]],
    "digits in a formula": [["name", "duration"], ["burn", "level*" + "1" * RUN]],
    "spaces in a header": [["name", "a" + " " * RUN + "b"], ["burn", "1"]],
    "brackets in a header": [["name", "名称(" * (RUN // 3)], ["burn", "1"]],
    "an open brace in a description": [["name", "description"], ["burn", "{'\\'" * RUN]],
}


@pytest.mark.parametrize("case", REPETITIVE)
def test_a_long_repetitive_cell_is_refused_in_a_few_words(problems, case):
    found = problems(as_csv(REPETITIVE[case]).encode(), "effects.csv")
    assert found
    assert all("effects.csv" in problem and len(problem) < 1000 for problem in found)
