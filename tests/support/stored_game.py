"""The game that the fixtures of stored formats hold, and the host module for its content."""

from places import TESTS

import buffkit

FIXTURES = TESTS / "fixtures" / "format1"
# What `finish` gives under seed 3, as the combat log of the recording adds up to.
OUTCOME = (87, 13, 24, 8)


class Tally(buffkit.BuffBase):
    def __init__(self):
        self.hits = []
        self.by = {}

    @buffkit.on("damage.taken")
    def count(self, sender, args):
        self.hits.append((args.amount, sender))
        self.by[args.source] = self.by.get(args.source, 0) + 1


scripts = {"tally": Tally}


def load(path=FIXTURES / "content.yaml"):
    return buffkit.load(path, scripts=scripts)


def begin(world):
    """Play until one of everything is pending."""
    mage, orc = world.spawn("mage"), world.spawn("orc", title="Grub", meta={"icon": 3})
    world.place_area("hearth", mage)
    world.emit("turn.start", mage)
    mage.use("bolt", orc)
    world.tick(1.5)
    mage.use("bolt", orc)
    orc.buffs.add("venom", mage)
    world.tick(1)
    mage.position = (-4, 0)
    world.tick(0.25)
    return world


def finish(world):
    mage, orc = world.actors
    world.emit("turn.end", mage)
    world.tick(10)
    return mage["health"], mage["power"], orc["health"], len(world.buffs.query(orc, "echo")[0].script.hits)


class Field(buffkit.Space):
    def can_see(self, a, b):
        return True


class Campaign(buffkit.World):
    chapter = 0
