"""A real Evennia game, with the files that the manual shows. It listens only on this machine."""

import importlib.util
import os
import re
import socket
import subprocess
import sys
from pathlib import Path

import pytest
from manual import text_of
from places import ROOT
from waiting import eventually

SETTINGS = """
TELNET_INTERFACES, TELNET_PORTS = ["127.0.0.1"], [{telnet}]
AMP_HOST, AMP_INTERFACE, AMP_PORT = "127.0.0.1", "127.0.0.1", {amp}
WEBSERVER_ENABLED = WEBCLIENT_ENABLED = WEBSOCKET_CLIENT_ENABLED = False
PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
"""
COMMANDS = """
from commands.combat import CmdScore, CmdSting


class CharacterCmdSet(CharacterCmdSet):
    def at_cmdset_creation(self):
        super().at_cmdset_creation()
        self.add([CmdScore, CmdSting])
"""
OWNER = {
    "EVENNIA_SUPERUSER_USERNAME": "ann",
    "EVENNIA_SUPERUSER_PASSWORD": "only-a-test",
    "EVENNIA_SUPERUSER_EMAIL": "",
}


class Game:
    def __init__(self, folder):
        self.folder = folder
        with socket.create_server(("127.0.0.1", 0)) as telnet, socket.create_server(("127.0.0.1", 0)) as amp:
            self.ports = {"telnet": telnet.getsockname()[1], "amp": amp.getsockname()[1]}

    def run(self, *command, folder=None):
        # The launcher looks for `twistd` on the path.
        path = os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]])
        environment = {**os.environ, **OWNER, "PATH": path, "DJANGO_SETTINGS_MODULE": "server.conf.settings"}
        # And it overwrites the first entry of this one.
        environment["PYTHONPATH"] = os.pathsep.join([str(self.folder), os.environ.get("PYTHONPATH", "")])
        # Into a file, as the server that it starts would hold a pipe open.
        with (self.folder.parent / "output.txt").open("w+") as output:
            streams = {"stdin": subprocess.DEVNULL, "stdout": output, "stderr": output}
            done = subprocess.run(command, cwd=folder or self.folder, env=environment, timeout=600, **streams)
            output.seek(0)
            text = output.read()
        assert done.returncode == 0, text
        return text

    def evennia(self, *arguments, folder=None):
        return self.run(str(Path(sys.executable).with_name("evennia")), *arguments, folder=folder)

    def start(self):
        """On a busy machine the launcher gives up waiting for the portal, and so never starts the server."""
        if "timed out" in self.evennia("start"):
            eventually(self.is_listening)
            self.evennia("start")

    def is_listening(self):
        with socket.socket() as probe:
            return probe.connect_ex(("127.0.0.1", self.ports["amp"])) == 0

    def stop(self):
        while self.is_listening():
            self.evennia("stop")

    def append(self, name, text):
        with (self.folder / name).open("a") as file:
            file.write(text)


@pytest.fixture(scope="session")
def game(tmp_path_factory):
    if importlib.util.find_spec("evennia") is None:
        pytest.skip("this needs the evennia extra")
    game = Game(tmp_path_factory.mktemp("evennia") / "mud")
    game.evennia("--init", "mud", folder=game.folder.parent)
    for name, block in re.findall(r"^```\w+ (\S+)\n(.*?)^```", text_of(ROOT / "docs/evennia.md"), re.S | re.M):
        (game.folder / name).parent.mkdir(exist_ok=True)
        (game.folder / name).write_text(block)
    game.append("server/conf/settings.py", SETTINGS.format(**game.ports))
    game.append("commands/default_cmdsets.py", COMMANDS)
    game.evennia("migrate")
    return game
