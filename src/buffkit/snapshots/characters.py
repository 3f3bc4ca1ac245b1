"""One actor, and what travels with it, as plain data and back into any world.

The records are written as in a world's save, by their declared fields, but nothing in the data depends on that world:
each `Moment` counts from the time of saving, and actors and each `Age` are numbered in the order in which they are met.
"""

from __future__ import annotations

from buffkit.clock import MICROSECOND
from buffkit.dispatch.dormancy import is_active
from buffkit.rules import actors, freezing, space, timing
from buffkit.rules.travel import Party
from buffkit.snapshots.generated import ALWAYS, LAYOUTS
from buffkit.snapshots.renames import Names
from buffkit.snapshots.restoring import Restorer
from buffkit.snapshots.saving import HostPart, Layout, Saver
from buffkit.snapshots.stored import Json, Stored, write_number, write_whole
from buffkit.state import streams
from buffkit.state.records import ActorState, AreaState, BuffState, Hands, ProjectileState, SenderState
from buffkit.state.work import Delay
from buffkit.state.world import WorldState

LEADER = 1


def _with_every_moment(layout: Layout) -> Layout:
    """Time 0 is no default once times are counted from now."""
    return tuple((*entry[:3], ALWAYS) if entry[2] == "moment" and entry[3] is not None else entry for entry in layout)


_LAYOUTS = {record: _with_every_moment(layout) for record, layout in LAYOUTS.items()}
# A use that waits its turn stays behind, as a cast in progress does.
_LAYOUTS[Hands] = tuple(entry for entry in _LAYOUTS[Hands] if entry[0] not in ("queued", "gives_up"))
# Of a sender that stays behind, only what a formula can read is kept, so that it does not bring its world along.
_READABLE = ("vars", "caster", "owner", "level", "stacks", "duration", "expires", "target", "aim", "modifiers")
_REMNANTS = {record: tuple(entry for entry in layout if entry[0] in _READABLE) for record, layout in LAYOUTS.items()}


class CharacterSaver(Saver):
    """Any other actor that is referred to is saved as a stand-in, and any other sender as one that has ended."""

    def __init__(self, state: WorldState, host_part: HostPart, leader: ActorState) -> None:
        super().__init__(state, host_part)
        self.party = Party(state, leader)
        self.layouts = _LAYOUTS
        self.actor_keys = {state.environment: 0}
        self.age_keys = {0: 0}
        self.writers["moment"] = lambda time: write_whole(time - state.time)
        self.writers["age"] = self.age_key

    def save(self, extra: list[object] | None = None) -> Json:
        party = self.party
        for actor in party.actors:
            self.actor_key(actor)
        for buff in party.buffs:
            self.sender_key(buff)
        # The timers of buffs and cooldowns follow from their own fields.
        lifetimes = [actor.lifetime for actor in party.actors if actor.lifetime is not None]
        timers = [self.timer(timer) for timer in lifetimes + party.delays]
        timers += map(self.countdown, party.countdowns)
        records = self.records()
        return {
            "time": write_whole(self.state.time),
            **records,
            "timers": timers,
            "ages": [self.age_keys[age] for age in sorted(self.age_keys) if age],
            "dormant": self.dormant(),
        }

    def dormant(self) -> list[int]:
        state = self.state
        reported = len(state.errors)
        found = [
            self.keys[buff]
            for buff in self.party.buffs
            if buff.effect.may_sleep and not (buff.was_active if state.tracks_dormancy else is_active(state, buff))
        ]
        del state.errors[reported:]
        return found

    def age_key(self, age: int) -> int:
        return self.age_keys.setdefault(age, len(self.age_keys))

    def actor_key(self, actor: ActorState) -> int:
        if actor not in self.actor_keys:
            self.actor_keys[actor] = len(self.actor_keys)
            self.unsaved.append(actor)
        return self.actor_keys[actor]

    def is_living(self, sender: SenderState) -> bool:
        return sender in self.party.living

    def actor(self, actor: ActorState) -> Json:
        if actor not in self.party.members:
            return super().actor(freezing.stand_in(self.state, actor)) | {"left": True}
        return super().actor(actor) | {"birth": streams.birth_of(self.state, actor)}

    def sender(self, sender: SenderState) -> Json:
        if self.is_living(sender):
            data = super().sender(sender)
            # Its key says the same.
            del data["id"]
            return data
        data = self.heading(sender) | self.fields(sender, _REMNANTS[sender.__class__]) | {"ended": True, "rate": 0}
        if elapsed := timing.own_time(self.state, sender):
            data["elapsed"] = write_number(elapsed)
        if isinstance(sender, (ProjectileState, AreaState)):
            data["x"], data["y"] = map(write_number, space.locate(self.state, sender))
        return data


def _defined(saved: Stored) -> float:
    """A stat or pool can be -inf, but a time cannot."""
    if saved.value == "nan" or (saved.value == "-inf" and saved.key in ("expires", "period", "elapsed", "last_tick")):
        raise saved.wrong("a number")
    return saved.number()


class CharacterRestorer(Restorer):
    """Adds the records to a world that may hold others. Data that does not fit spoils it, so try a blank one first."""

    is_whole_world = False

    def __init__(self, state: WorldState, save: Stored, names: Names) -> None:
        super().__init__(state, save, names)
        self.party: list[ActorState] = []
        self.ages = {0: 0}
        self.readers["moment"] = lambda saved: saved.whole() + state.time
        self.readers["number"] = _defined
        self.readers["age"] = lambda saved: saved.one_of(self.ages, "age")

    @property
    def leader(self) -> ActorState:
        return self.actors[LEADER]

    def bare_actors(self, saved: dict[int, Stored]) -> dict[int, ActorState]:
        state = self.state
        if list(saved) != list(range(LEADER, LEADER + max(1, len(saved)))):
            raise self.save.field("actors").error(f"the actors are not numbered from {LEADER}")
        made = {key: self.bare_actor(state.spawned + key, actor) for key, actor in saved.items()}
        state.spawned += len(made)
        ages = [age.whole() for age in self.save.field("ages").items()]
        if sorted(ages) != list(range(1, len(ages) + 1)):
            raise self.save.field("ages").error("the ages are not numbered from 1")
        self.ages |= {key: state.next_serial() for key in ages}
        return {0: state.environment, **made}

    def fill_world(self) -> None:
        """The world stays as it is."""

    def fill_sender(self, sender: SenderState, saved: Stored) -> None:
        super().fill_sender(sender, saved)
        key = int(saved.key)
        sender.id = 0 if key < 0 else Stored(key, saved.key, saved.parent).one_of(self.ages, "age")
        if sender.ended:
            return
        owner = self.save.field("actors").field(str(saved.field("owner").whole()))
        if not isinstance(sender, BuffState) or key <= 0 or owner.value is None or owner.field("left").value:
            raise saved.error("only the buffs of the actor and of its summons can travel")
        if sender.doses and max(dose.expires for dose in sender.doses) + MICROSECOND < sender.expires:
            raise saved.field("doses").error("the buff outlasts all of its stacks")
        if sender.effect.area is not None:
            # Its area has stayed behind, and this world places another.
            sender.vars[sender.effect.area_slot] = False

    def fill_actor(self, actor: ActorState, saved: Stored) -> None:
        super().fill_actor(actor, saved)
        # The circle is closed by whichever of its members is read last.
        summoner = actor.summoner
        while summoner is not None and summoner is not actor:
            summoner = summoner.summoner
        if summoner is actor:
            raise saved.field("summoner").error("this actor is among its own summoners")
        if any(recharge.cast.caster is not actor for recharge in actor.recharges.values()):
            raise saved.field("recharges").error("this is another actor's cooldown")
        is_present = actor.id in self.state.present
        if is_present:
            actors.file_actor(self.state, actor)
        if actor.gone if is_present else not actor.dead:
            raise saved.error("this actor is neither in the world nor out of it")

    def admit(self, actor: ActorState) -> None:
        self.party.append(actor)
        self.state.present[actor.id] = actor

    def timed_thing(self, timer: Stored) -> object:
        thing = super().timed_thing(timer)
        is_delay = thing is None or isinstance(thing, Delay)
        if timer.field("kind").value != ("delay" if is_delay else "expiry") or not (is_delay or thing in self.party):
            raise timer.error("only a delay, or the end of an actor's time, can travel as a timer")
        if isinstance(thing, Delay) and thing.event is None:
            raise timer.field("delay").field("event").wrong("an event")
        return thing

    def wake(self) -> None:
        """What the arrival changes, such as by the loss of an aura, then raises `slept` or `woke`."""
        dormant = {self.sender(key) for key in self.save.field("dormant").items()}
        for buff in self.living():
            assert isinstance(buff, BuffState)
            buff.was_active = buff not in dormant
