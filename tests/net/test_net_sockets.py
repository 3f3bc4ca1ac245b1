import asyncio
import contextlib
import json
import re
import shutil
import signal
import socket
import subprocess
import sys

import pytest
from places import TESTS
from playwright.sync_api import expect, sync_playwright
from waiting import PATIENCE, eventually
from websockets.asyncio.client import connect as raw_connect
from websockets.exceptions import InvalidStatus
from websockets.sync.client import connect as blocking_connect

import buffkit
from buffkit.net import LinkError, Replica, Server
from buffkit.net.websocket import connect, serve

GAME = """
effects:
  burn: {title: <b>Burn</b>, tags: [debuff], duration: 900, merge: {max_stacks: 9}}
  secret: {visible: server}
abilities: {ignite: {target: enemy, do: {apply: burn}}}
scenarios:
  duel:
    actors:
      mage: {team: blue, abilities: [ignite], effects: [secret]}
      orc: {title: "[red]Orc\\e[2J", team: red}
    steps: [{apply: burn, to: orc, stacks: 2}, {damage: 25, to: orc}, wait: 800]
"""
HELLO = json.dumps({"type": "hello", "protocol": 1})


def play(coroutine):
    return asyncio.run(asyncio.wait_for(coroutine, PATIENCE))


async def until(condition):
    while not condition():
        await asyncio.sleep(0.005)


@pytest.fixture
def game(arena):
    world, orc = arena(GAME)
    return world, Server(world), world.spawn(name="mage", abilities=["ignite"]), orc


def test_the_host_authenticates_a_client_and_gives_it_actors(game, caplog):
    world, server, mage, orc = game

    async def authenticate(token):
        return {"good": lambda: server.join([mage]), None: lambda: None}[token]()

    async def main():
        async with serve(server, port=0, authenticate=authenticate) as listener:
            replica = Replica(world.content)
            for token in (None, "breaks the hook"):
                with pytest.raises(LinkError, match="did not accept the client's token"):
                    async with connect(listener.url, replica, token=token):
                        pass
            async with connect(listener.url, replica, token="good"):
                assert replica.controls[0].use("ignite", replica.actor(orc.id))
                await until(lambda: "burn" in replica.actor(orc.id).buffs)
            await until(lambda: not server.links)
            assert "burn" in orc.buffs and not replica.connected and "authenticate failed" in caplog.text

    play(main())


def test_other_content_is_refused_before_anything_is_sent(game):
    async def main():
        async with serve(game[1], port=0) as listener:
            with pytest.raises(LinkError, match="the client has different content"):
                async with connect(listener.url, Replica(buffkit.load({}))):
                    pass

    play(main())


def test_a_client_comes_back_by_itself_unless_it_was_sent_away(game):
    world, server, _, orc = game

    async def main():
        replica = Replica(world.content)
        async with contextlib.AsyncExitStack() as client:
            async with serve(server, port=0) as listener:
                connection = await client.enter_async_context(connect(listener.url, replica))
                seen = replica.actor(orc.id)
            await until(lambda: not replica.connected)
            world.damage(orc, 10)
            async with serve(server, port=listener.port):
                await until(lambda: replica.connected)
                assert (seen["health"], connection.error) == (90, None)
                server.links[0].close("cheating")
                error = await connection.wait_closed()
        assert (error.code, error.reason) == ("closed", "cheating")

    play(main())


@pytest.mark.parametrize(
    ("messages", "code"),
    [(["{"], "malformed"), ([HELLO, b"\xff"], "malformed"), ([HELLO, " " * 5000], "oversized")],
)
def test_a_bad_message_closes_that_one_socket(game, messages, code):
    world, server, _, orc = game

    async def main():
        replica = Replica(world.content)
        async with serve(server, port=0) as listener, connect(listener.url, replica), raw_connect(listener.url) as bad:
            for message in messages:
                await bad.send(message)
            while (reply := json.loads(await bad.recv()))["type"] != "close":
                pass
            await bad.wait_closed()
            assert (reply["code"], bad.close_code, bad.close_reason) == (code, 1008, code)
            world.damage(orc, 1)
            await until(lambda: replica.actor(orc.id)["health"] == 99)

    play(main())


def test_a_socket_that_is_not_read_is_dropped_and_holds_up_nobody(game):
    world = game[0]
    server = Server(world, backlog=500_000)

    async def main():
        replica, cues = Replica(world.content), []
        replica.on_cue(lambda cue: cues.append(cue.name))
        async with serve(server, port=0) as listener, raw_connect(listener.url) as stalled:
            await stalled.send(HELLO)
            await stalled.recv()
            stalled.transport.pause_reading()
            (link,) = server.links
            async with connect(listener.url, replica, reconnect=False):
                while not link.closed:
                    heard = len(cues)
                    world.cue("noise", text="x" * 200_000)
                    await until(lambda heard=heard: len(cues) > heard)
                assert link.error.code == "backlog" and replica.connected
            stalled.transport.abort()

    play(main())


def test_only_the_origins_that_were_given_are_let_in(game):
    async def is_let_in(url, origin):
        try:
            async with raw_connect(url, origin=origin):
                return True
        except InvalidStatus as refusal:
            assert refusal.response.status_code == 403
            return False

    async def main():
        async with serve(game[1], port=0, origins=["https://game.example"]) as listener:
            origins = [None, "https://game.example", "https://game.example.net", "null", f"http{listener.url[2:]}"]
            return [await is_let_in(listener.url, origin) for origin in origins]

    assert play(main()) == [True, True, False, False, False]


@pytest.fixture
def start():
    """Start a process, which is ended with the test."""
    with contextlib.ExitStack() as stack:

        def start(*arguments, **options):
            options = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True, **options}
            process = stack.enter_context(subprocess.Popen(list(map(str, arguments)), **options))
            stack.callback(process.wait, PATIENCE)
            stack.callback(process.terminate)
            return process

        yield start


@pytest.fixture
def serving(start):
    def serving(*arguments):
        process = start(sys.executable, "-m", "buffkit", "serve", "--port", 0, *arguments)
        return process, re.search(r"ws://127\.0\.0\.1:\d+", process.stdout.readline())[0]

    return serving


def ask(client, line):
    print(line, file=client.stdin, flush=True)
    return json.loads(client.stdout.readline())


def test_a_server_and_two_clients_in_processes_of_their_own(write, start, serving):
    path = write(GAME)
    server, url = serving(path, "--control", "mage")
    script = TESTS / "support" / "net_client.py"
    steady, doomed = (start(sys.executable, script, path, url) for _ in range(2))
    eventually(lambda: ask(doomed, "look") == [["burn", 2]])
    assert ask(doomed, "use") is None
    eventually(lambda: ask(steady, "look") == [["burn", 3]])
    doomed.kill()
    doomed.wait()
    assert ask(steady, "use") is None
    again = start(sys.executable, script, path, url)
    assert ask(again, "look") == ask(steady, "look") == [["burn", 4]]
    assert ask(again, "use") is None
    eventually(lambda: ask(steady, "look") == [["burn", 5]])
    server.send_signal(signal.SIGINT)
    assert server.wait(PATIENCE) == 0


def test_watch_shows_health_buffs_and_timers_as_text(write, serving, command):
    _, url = serving(write(GAME))
    with blocking_connect(url) as first:
        first.send(HELLO)
        while "changed" not in first.recv():
            pass
    shown = command("watch", url, "--once")
    assert shown.code == 0 and "75/100" in shown.out and re.search(r"<b>Burn</b> x2 \d+\.\ds", shown.out)
    assert r"[red]Orc\x1b[2J" in shown.out and "secret" not in shown.out


def test_serve_plays_the_demo_by_default(serving, command):
    assert "Goblin Archer" in command("watch", serving()[1], "--once").out


def test_the_commands_say_what_is_wrong(command):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        busy = command("serve", "--port", taken.getsockname()[1])
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        nobody = command("watch", f"ws://127.0.0.1:{deaf.getsockname()[1]}")
    assert (busy.code, nobody.code) == (1, 1)
    assert "cannot listen on 127.0.0.1" in busy.text and "no connection to ws://" in nobody.text
    assert "not a WebSocket address" in command("watch", "nonsense").text
    assert "did you mean 'mage'?" in command("serve", "--control", "mag").text


@pytest.fixture
def page():
    chromium = shutil.which("chromium") or shutil.which("chromium-browser") or shutil.which("google-chrome")
    if chromium is None:
        pytest.skip("there is no Chromium on the PATH")
    expect.set_options(timeout=PATIENCE * 1000)
    with (
        sync_playwright() as playwright,
        contextlib.closing(playwright.chromium.launch(executable_path=chromium)) as browser,
    ):
        yield browser.new_page()


def test_the_page_shows_the_fight_in_chromium_at_the_servers_speed(write, serving, page):
    _, url = serving(write(GAME), "--speed", 4)
    page.clock.install()
    page.goto(f"http{url[2:]}/")
    expect(page.locator(".buff .title")).to_have_text(["<b>Burn</b>"])
    expect(page.locator(".stacks")).to_have_text(["2"])
    expect(page.locator(".health")).to_have_text(["health 100 / 100", "health 75 / 100"])
    # With the page's clock in the test's hands, and no message to set it right. A busy server may just have paused.
    page.clock.pause_at(page.evaluate("Date.now()") / 1000 + 5)
    page.evaluate("() => { receive = () => {}; speed ||= 4; draw() }")
    before = float(page.locator(".left").inner_text().split()[0])
    page.clock.run_for(1000)
    assert before - float(page.locator(".left").inner_text().split()[0]) == pytest.approx(4, abs=0.4)


FIGHT = """
abilities: {smite: {target: enemy, do: [{cue: thunder}, {damage: 100}]}}
scenarios:
  duel: {actors: {mage: {team: blue, abilities: [smite], plan: [smite]}, orc: {team: red}}, steps: [fight: 5]}
"""


def test_the_page_says_who_won_and_forgets_the_fight_after_a_restart(write, start, serving, page):
    server, url = serving(write(FIGHT))
    page.goto(f"http{url[2:]}/")
    expect(page.locator("#outcome")).to_contain_text("won by blue")
    expect(page.locator(".cue")).to_contain_text(["thunder"])
    watching = start(sys.executable, "-m", "buffkit", "watch", url, "--once")
    assert "won by blue" in " ".join(watching.stdout.read().split())
    server.send_signal(signal.SIGINT)
    server.wait(PATIENCE)
    serving(write(GAME), "--port", url.rpartition(":")[2])
    expect(page.locator(".buff .title")).to_have_text(["<b>Burn</b>"])
    assert (page.locator(".cue").count(), page.locator("#outcome").inner_text()) == (0, "")
