"""The text of CSV and TSV files: encodings and quotes."""

import pytest

import buffkit


def titles(content):
    return [content.info("effects", name).title for name in content.names("effects")]


@pytest.mark.parametrize(
    ("words", "encoding", "said"),
    [
        ("やけど 麻痺 攻撃力アップ", "shift_jis", "Shift JIS"),
        ("やけど こおり 攻撃力アップ", "euc_jp", "EUC-JP"),
        ("やけど こおり ねむり ヘイスト バリア", "shift_jis", "Shift JIS"),
        ("リジェネ スロウ バリア まひ", "euc_jp", "EUC-JP"),
        ("Ожог Оглушение Щит", "koi8_r", "KOI8-R"),
        ("중독 화상 기절", "euc_kr", "Korean"),
        ("Ожог Оглушение Щит", "cp1251", "Cyrillic"),
        ("灼燒 暈眩 護盾", "big5", "Big5"),
        ("护盾 沉默 嘲讽", "gbk", "GB18030"),
        ("治疗", "gbk", "GB18030"),
        ("Ogłuszenie Osłabienie Ślepota", "cp1250", "Central European"),
        ("Lähmung Stärke Daño", "cp1252", "Western"),
        ("Brûlure Régénération Cœur Gelé", "cp1252", "Western"),
        ("90° a—b", "cp1252", "Western"),
        ("無敵 閃電鏈", "gbk", "GB18030"),
        ("Ожог Оглушение Щит", "cp866", "CP866"),
        ("灼烧 护盾", "utf-16-le", "UTF-16"),
    ],
)
def test_a_few_words_among_numbers_tell_the_encoding(write, words, encoding, said):
    rows = [f"{word},e{index},4.5,1.5,debuff.fire,{{damage: 5 * stacks}}" for index, word in enumerate(words.split())]
    heading = ["状态效果"] * encoding.startswith("utf") + ["title,name,duration,period,tags,on.period"]
    content = buffkit.load(write("\r\n".join(heading + rows).encode(encoding), "effects.csv"))
    assert titles(content) == words.split()
    assert [said in warning.message for warning in content.warnings] == [True]


@pytest.mark.parametrize("encoding", ["utf-16-le", "utf-16-be"])
def test_utf16_with_no_bom_is_not_taken_for_the_utf8_that_it_could_be(write, encoding):
    data = "Эффекты\r\nname,title\r\na,Ожог\r\n".encode(encoding)
    assert titles(buffkit.load(write(data, "effects.csv"))) == ["Ожог"]


def test_the_encoding_is_told_from_words_far_down_a_file(write):
    text = "name,title\n" + "#,1234567890\n" * 20_000 + "a,Кровотечение\n"
    assert titles(buffkit.load(write(text.encode("cp1251"), "effects.csv"))) == ["Кровотечение"]


@pytest.mark.parametrize("delimiter", ["\t", ",", ";"])
@pytest.mark.parametrize(
    ("cell", "title"),
    [
        *((text, text) for text in ('"Big" one', 'The "big" one', '"Big" and "bad"', '6" nails')),
        ('"""Big"" one"', '"Big" one'),
        ('"two\nlines"', "two\nlines"),
        ('"a,b;c\td" ', "a,b;c\td"),
    ],
)
def test_only_quotes_around_a_whole_cell_are_taken_off(write, delimiter, cell, title):
    text = delimiter.join(["name", "title", "id\na", cell, "1\nb", '"B"', "2"])
    assert titles(buffkit.load(write(text.encode(), "effects.csv"))) == [title, "B"]


@pytest.mark.parametrize("cells", [['"Twas', "plain"], ['"', '"'], ['"Long', 'nail 6"']])
def test_a_lone_quote_in_tsv_swallows_no_row(write, cells):
    text = f"name\ttitle\tid\na\t{cells[0]}\t1\nb\t{cells[1]}\t2\n"
    assert titles(buffkit.load(write(text.encode(), "effects.tsv"))) == cells
