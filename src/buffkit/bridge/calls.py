"""Every call by which a host changes a world. Recording, replay and a replica's refusals all follow from this table.

A name is the kind of object and its method, with `=` for a setter. These names are part of the format of recordings.
"""

from __future__ import annotations

from typing import Final


class HostCall:
    __slots__ = ("is_setter", "kind", "member", "name")

    def __init__(self, name: str) -> None:
        self.name = name
        self.kind, _, member = name.partition(".")
        self.member = member.removesuffix("=")
        self.is_setter = member.endswith("=")


BY_NAME: Final[dict[str, HostCall]] = {}


def _declare(name: str) -> HostCall:
    BY_NAME[name] = HostCall(name)
    return BY_NAME[name]


SPAWN: Final = _declare("world.spawn")
ADOPT: Final = _declare("world.adopt")
TICK: Final = _declare("world.tick")
DAMAGE: Final = _declare("world.damage")
HEAL: Final = _declare("world.heal")
EMIT: Final = _declare("world.emit")
CUE: Final = _declare("world.cue")
LAUNCH: Final = _declare("world.launch")
PLACE_AREA: Final = _declare("world.place_area")
MOVE: Final = _declare("world.move")
SET_POPULATION_LIMIT: Final = _declare("world.population_limit=")
SPACE_CHANGED: Final = _declare("world.space_changed")
ANSWER: Final = _declare("world.answer")
AUTOPLAY: Final = _declare("world.autoplay")

DRAW: Final = _declare("random._draw")

SET_UP_TURNS: Final = _declare("turns._set_up")
RANK: Final = _declare("turns._rank")
END_TURN: Final = _declare("turns.end_turn")

COMMIT: Final = _declare("buffs.commit")
REMOVE: Final = _declare("buffs.remove")

USE: Final = _declare("actor.use")
ACT: Final = _declare("actor.act")
CAST: Final = _declare("actor.cast")
SET_BASE: Final = _declare("actor.set_base")
RECHARGE: Final = _declare("actor.recharge")
GRANT: Final = _declare("actor.grant")
REVOKE: Final = _declare("actor.revoke")
INTERRUPT: Final = _declare("actor.interrupt")
REVIVE: Final = _declare("actor.revive")
DESPAWN: Final = _declare("actor.despawn")
LEAVE: Final = _declare("actor.leave")
SET_POOL: Final = _declare("actor.__setitem__")
SET_POSITION: Final = _declare("actor.position=")
SET_FACING: Final = _declare("actor.facing=")
RELEASE: Final = _declare("actor.release")
WALK: Final = _declare("actor.walk")
SET_TEAM: Final = _declare("actor.team=")
SET_PLAYER: Final = _declare("actor.player=")

END: Final = _declare("sender.end")
REDIRECT: Final = _declare("sender.redirect")
HIT: Final = _declare("sender.hit")
STOP: Final = _declare("sender.stop")
SET_STACKS: Final = _declare("sender.stacks=")
SET_REMAINING: Final = _declare("sender.remaining=")
SET_SPEED: Final = _declare("sender.speed=")
SET_LEVEL: Final = _declare("sender.level=")

SET_VAR: Final = _declare("vars.__setitem__")

CANCEL_EVENT: Final = _declare("event.cancel")
SET_EVENT_FIELD: Final = _declare("event.__setitem__")
