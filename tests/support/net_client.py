"""A client in a process of its own. It answers each line of its input with a line of JSON.

usage: python net_client.py CONTENT URL
"""

import asyncio
import json
import sys

import buffkit
from buffkit.net import Replica
from buffkit.net.websocket import connect


async def main(path, url):
    replica = Replica(buffkit.load(path))
    answers = asyncio.Queue()
    replica.on_answer(answers.put_nowait)
    async with connect(url, replica):
        while line := await asyncio.to_thread(sys.stdin.readline):
            actors = {actor.name: actor for actor in replica.actors}
            if line.strip() == "use":
                actors["mage"].use("ignite", actors["orc"])
                print(json.dumps((await answers.get()).reason), flush=True)
            else:
                print(json.dumps([[buff.name, buff.stacks] for buff in actors["orc"].buffs]), flush=True)


if __name__ == "__main__":
    asyncio.run(main(*sys.argv[1:]))
