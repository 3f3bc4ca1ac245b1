"""Proxies, slow lines and large messages. Every socket here is on loopback."""

import asyncio
import contextlib
import os
import sys
import urllib.error
import urllib.request

import pytest
from waiting import PATIENCE
from websockets.asyncio.client import connect as raw_connect
from websockets.exceptions import InvalidStatus

import buffkit
from buffkit.net import LinkError, Replica, Server, websocket_client, websocket_server
from buffkit.net.websocket import connect, serve


def play(coroutine):
    return asyncio.run(asyncio.wait_for(coroutine, PATIENCE))


@pytest.fixture
def world(monkeypatch):
    for name in list(os.environ):
        if name.lower().endswith("_proxy"):
            monkeypatch.delenv(name)
    return buffkit.World(buffkit.load({}))


@contextlib.asynccontextmanager
async def relay(port, requests=None, pause=0.0):
    """Passes bytes to and from `port`, and gives its own. With `requests` it is an HTTP proxy that notes them."""

    async def pipe(reader, writer):
        with contextlib.closing(writer), contextlib.suppress(OSError):
            while piece := await reader.read(1000):
                writer.write(piece)
                await asyncio.sleep(pause)

    async def attend(reader, writer):
        attending.append(asyncio.current_task())
        if requests is not None:
            requests.append((await reader.readuntil(b"\r\n\r\n")).split()[1].decode())
            writer.write(b"HTTP/1.1 200 OK\r\n\r\n")
        far_reader, far_writer = await asyncio.open_connection("127.0.0.1", port)
        await asyncio.gather(pipe(reader, far_writer), pipe(far_reader, writer))

    attending = []
    async with await asyncio.start_server(attend, "127.0.0.1", 0) as relaying:
        yield relaying.sockets[0].getsockname()[1]
        await asyncio.gather(*attending)


@pytest.mark.parametrize(
    ("scheme", "host", "is_proxied"),
    [("http", "127.0.0.1", False), ("socks5", "localhost", False), ("http", "game.invalid", True)],
)
def test_a_proxy_is_used_only_for_other_machines(world, monkeypatch, scheme, host, is_proxied):
    async def main():
        requests, replica = [], Replica(world.content)
        async with serve(Server(world), port=0) as listener, relay(listener.port, requests) as proxy:
            monkeypatch.setenv("https_proxy", f"{scheme}://127.0.0.1:{proxy}")
            async with connect(f"ws://{host}:{listener.port}", replica):
                assert replica.connected
        assert requests == [f"{host}:{listener.port}"] * is_proxied

    play(main())


def test_a_socks_proxy_without_its_package_is_explained(world, monkeypatch):
    if "python_socks" in sys.modules:
        pytest.skip("python-socks is installed")

    async def main():
        async with serve(Server(world), port=0) as listener, relay(listener.port, []) as proxy:
            monkeypatch.setenv("https_proxy", f"socks5h://127.0.0.1:{proxy}")
            with pytest.raises(LinkError, match=r"proxy.*python-socks"):
                async with connect("ws://game.invalid", Replica(world.content)):
                    pass

    play(main())


def test_a_message_beyond_the_clients_limit_ends_the_connection_for_good(world, monkeypatch):
    monkeypatch.setattr(websocket_client, "LONGEST_UPDATE", 5000)

    async def main():
        async with serve(Server(world), port=0) as listener, connect(listener.url, Replica(world.content)) as line:
            world.cue("noise", text="x" * 6000)
            assert (await line.wait_closed()).code == "oversized"

    play(main())


def test_a_snapshot_may_take_any_time_while_it_keeps_coming(world, monkeypatch):
    monkeypatch.setattr(websocket_client, "_SILENT_SECONDS", 1)
    world.spawn(meta="x" * 60_000)

    async def main():
        replica = Replica(world.content)
        async with (
            serve(Server(world), port=0) as listener,
            relay(listener.port, pause=0.025) as slow,
            connect(f"ws://127.0.0.1:{slow}", replica),
        ):
            assert len(replica.actors[0].meta) == 60_000

    play(main())


@pytest.mark.parametrize("end", [websocket_client, websocket_server])
def test_either_end_gives_up_on_a_silent_line(world, monkeypatch, end):
    monkeypatch.setattr(end, "_SILENT_SECONDS", 0.5)

    async def main():
        async with serve(Server(world), port=0) as listener:
            with pytest.raises(LinkError, match=r"nothing arrived for 0\.5 seconds") as caught:
                async with connect(listener.url, Replica(world.content), reconnect=False) as line:
                    raise await line.wait_closed()
            assert caught.value.code == "lost"

    play(main())


def test_a_refused_origin_is_named_with_the_cure(world, caplog):
    async def main():
        async with serve(Server(world), port=0) as listener:
            with pytest.raises(InvalidStatus) as caught:
                await raw_connect(listener.url, origin="http://unity")
        return caught.value.response.body.decode()

    body = play(main())
    assert "'http://unity'" in body and "leave out the Origin header" in body and "'http://unity'" in caplog.text


def fetch(url):
    try:
        with urllib.request.build_opener(urllib.request.ProxyHandler({})).open(url) as reply:
            return reply.headers["Content-Type"], reply.read()
    except urllib.error.HTTPError as refusal:
        with refusal:
            return refusal.code


def test_a_folder_of_pages_is_served_and_nothing_beside_it(arena, write, tmp_path):
    for name in ("page/index.html", "page/code/main.js", "page/.notes", "beside.txt"):
        write(name, name)

    async def main():
        async with serve(Server(arena()[0]), port=0, pages=tmp_path / "page") as listener:
            paths = ["", "code/main.js?v=2", "code", ".notes", "%2e%2e/beside.txt", "%00"]
            return [await asyncio.to_thread(fetch, f"http{listener.url[2:]}/{path}") for path in paths]

    index, script, *refused = asyncio.run(main())
    assert index == ("text/html; charset=utf-8", b"page/index.html")
    assert "javascript" in script[0] and refused == [404] * 4
