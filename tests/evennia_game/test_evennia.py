"""The adapter in a real Evennia server, with its database."""

import re
import socket
import sys
from contextlib import closing
from pathlib import Path

from waiting import PATIENCE, eventually


class Player:
    def __init__(self, game):
        self.connection = socket.create_connection(("127.0.0.1", game.ports["telnet"]), PATIENCE)
        self.expect("connect")
        self.say("connect ann only-a-test", "You become")

    def expect(self, pattern):
        heard = ""
        while not (found := re.search(pattern, heard)):
            more = self.connection.recv(65536)
            assert more, heard
            heard += more.decode(errors="replace")
        return found

    def say(self, line, pattern):
        self.connection.sendall(f"{line}\r\n".encode())
        return self.expect(pattern)

    def ask(self, expression):
        return self.say(f"py me.msg('<' + '<%s>>' % ({expression},))", r"<<(?!%)(.*)>>")[1]

    def close(self):
        self.connection.close()


def is_set_up(game):
    """The first start ends with a restart."""
    log = (game.folder / "server/logs/server.log").read_text()
    return "successfully restarted" in log


def play_across_a_reload_and_a_restart(game):
    eventually(lambda: is_set_up(game))
    with closing(Player(game)) as ann:
        ann.say("score", "Health 100, strength 10")
        ann.say("create/drop wasp:typeclasses.characters.Character", "You create")
        ann.say("sting wasp", "You sting")
        ann.ask("me.search('wasp').actor.use('sting', me.actor)")
        ann.expect("The poison burns")
        ann.say("reload", "Server restarted")
        ann.expect("The poison burns")
        ann.say("score", "strength 8. Poison from wasp")
        ann.say("sting wasp", "sting is ready in")
        assert ann.ask("[buff.caster.user_data for buff in me.actor.buffs] == [me.search('wasp')]") == "True"
    game.stop()
    game.start()
    with closing(Player(game)) as ann:
        assert int(ann.say("score", r"Health (\d+), strength 8. Poison from wasp")[1]) <= 98
        assert ann.ask("me.search('wasp').actor['strength']") == "8"


def test_a_game_keeps_its_actors(game):
    """One test, as the game takes long to set up, and each process that runs tests would set up its own."""
    try:
        game.start()
        play_across_a_reload_and_a_restart(game)
    finally:
        game.stop()
    assert "buffkit:" not in (game.folder / "server/logs/server.log").read_text()
    game.run(sys.executable, str(Path(__file__).with_name("inside_the_game.py")))
