"""The example game whose characters live in a database."""

import importlib
import random
import re
import socket
import subprocess
import sys
import time
from contextlib import closing

import pytest
from places import ROOT
from waiting import PATIENCE

import buffkit

GAME = ROOT / "examples" / "chat_rpg"


class Chat:
    """The game without its room, on a clock that the test sets."""

    def __init__(self, path):
        self.path = path
        self.now = time.time()
        self.content = buffkit.load(GAME / "content")
        self.start()

    def start(self):
        self.store = importlib.import_module("chat_store").Store(self.path, self.content)

    def restart(self):
        self.store.db.close()
        self.start()

    def say(self, name, *commands):
        obey = importlib.import_module("chat_rules").obey
        return "\n".join(line for command in commands for line in obey(self.store, self.now, name, command.split()))

    def win(self, name):
        self.now += 3600
        told = self.say(name, "hunt goblin", *["attack"] * 4)
        return re.search(rf"{name} gains (.* of the \w+)", told)[1]

    def items(self, name):
        return re.findall(r"\d\. (.* of the \w+)", self.say(name, "login"))


@pytest.fixture
def chat(tmp_path, monkeypatch):
    monkeypatch.syspath_prepend(GAME)
    chat = Chat(tmp_path / "game.sqlite")
    chat.say("ann", "login")
    chat.say("bob", "login")
    yield chat
    chat.store.db.close()


def play(chat, *arguments, **streams):
    command = [sys.executable, GAME / "play.py", "--database", chat.path, *arguments]
    return subprocess.Popen(command, stdout=subprocess.PIPE, text=True, **streams)


def test_food_runs_on_the_wall_clock_and_a_potion_only_while_logged_in(chat):
    chat.say("ann", "eat", "drink", "daily")
    chat.now += 120
    chat.say("ann", "logout")
    chat.now += 600
    chat.restart()
    told = chat.say("ann", "login", "daily")
    assert ("Well fed (18 min)" in told, "Stoneskin (8 min)" in told, "ready in 85680 s" in told) == (True,) * 3
    chat.now += 86400
    assert "strength 3, armour 0, rations 6" in chat.say("ann", "daily", "look")


def test_loot_can_be_given_away_and_logging_out_does_not_reroll_it(chat):
    fresh = chat.store.find("ann")["actor"]
    found = [chat.win("ann") for _ in range(3)]
    chat.say("ann", "give 2 bob")
    assert (chat.items("ann"), chat.items("bob")) == ([found[0], found[2]], [found[1]])
    chat.store.db.execute("UPDATE characters SET actor = ? WHERE name = 'ann'", [fresh])
    chat.say("ann", "logout", "login")
    assert [chat.win("ann") for _ in range(3)] == found


def test_each_encounter_is_a_world_of_its_own_and_outlives_the_process(chat):
    chat.say("cat", "login", "hunt spider")
    chat.say("ann", "hunt goblin")
    chat.say("bob", "join ann")
    chat.restart()
    assert "Fighting Goblin 12/12" in chat.say("bob", "login")
    told = chat.say("bob", *["attack"] * 3)
    assert re.findall(r"(\w+) gains .* of the", told) == ["ann", "bob"]
    assert "Fighting Spider 9/9" in chat.say("cat", "login")
    chat.say("cat", "flee")
    assert chat.store.db.execute("SELECT count(*) FROM encounters").fetchone()[0] == 0


def test_a_fallen_hero_keeps_its_items(chat):
    item = chat.win("ann")
    chat.say("ann", "hunt troll", "attack")
    while "wakes up in town" not in (told := chat.say("ann", "attack", "no")):
        if "Troll dies" in told:
            chat.say("ann", "hunt troll")
    assert chat.items("ann")[0] == item


def test_a_reaction_waits_for_its_player_across_a_restart(chat):
    chat.say("ann", "hunt troll")
    chat.say("bob", "join ann")
    while "Parry it" not in (told := chat.say("ann", "attack")):
        if "wakes up in town" in told:
            chat.now += 3600
            chat.say("ann", "join bob")
    health = int(re.search(r"ann (\d+)/", chat.say("ann", "look"))[1])
    chat.now += 86400
    chat.restart()
    assert "ann, a heavy blow is coming" in chat.say("bob", "login")
    assert chat.say("bob", "attack", "yes").splitlines() == [
        "bob: the fight is waiting for ann to say yes or no.",
        "bob: nobody has asked you anything.",
    ]
    told = chat.say("ann", "login", "yes", "look")
    (lost,) = re.findall(r"ann takes (\d) from Troll", told)
    assert int(lost) in (3, 4) and "rations 0" in told and "Troll uses" not in told
    assert f"({max(0, health - int(lost))}/30)" in told


def test_a_refused_command_or_a_damaged_row_changes_nothing(chat):
    chat.store.db.execute("UPDATE characters SET actor = replace(actor, '30.0', '99.0') WHERE name = 'bob'")
    before = list(chat.store.db.iterdump())
    told = chat.say("ann", "attack", "flee", "give 1 bob", "join ann", "hunt dragon") + "\n" + chat.say("bob", "look")
    assert [line[:4] for line in told.splitlines()] == ["ann:"] * 5 + ["bob:"]
    assert "has been changed" in told
    assert list(chat.store.db.iterdump()) == before


def test_a_killed_process_loses_no_character_and_duplicates_no_item(chat, write):
    items = sorted(chat.win(name) for name in ("ann", "bob", "ann"))
    round = "ann: give 1 bob\nhunt\nbob: join ann\nann: flee\nbob: flee\ngive 1 ann\nlogout\nlogin\n"
    script = write("ann: login\nbob: login\n" + round * 200, "script.txt")
    chance = random.Random(1)
    for _ in range(4):
        with script.open() as typed, play(chat, stdin=typed) as process:
            told = [process.stdout.readline() for _ in range(chance.randrange(30, 90))]
            process.kill()
        assert any(" gives " in line for line in told)
        chat.restart()
        assert sorted(chat.items("ann") + chat.items("bob")) == items
        for name in ("ann", "bob"):
            chat.say(name, "flee")


def test_players_at_the_terminal_and_on_a_connection_hear_each_other(chat):
    with play(chat, "--port", "0", stdin=subprocess.PIPE) as process:
        port = int(re.search(r"\d+", process.stdout.readline())[0])
        with closing(socket.create_connection(("127.0.0.1", port), PATIENCE)) as line, line.makefile() as heard:
            line.sendall(b"\xff\r\nCat: login\r\n")
            assert any("Welcome, cat" in text for text in heard)
            told, _ = process.communicate("dan: login\nwho\n", PATIENCE)
            assert "Here: cat, dan.\n" in heard
    assert ("Welcome, cat" in told, process.returncode) == (True, 0)
