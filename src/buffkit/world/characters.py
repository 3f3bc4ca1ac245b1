"""An actor's data, with the host's side of it added: writing it, checking it, and bringing it into a world."""

from __future__ import annotations

from functools import partial

from buffkit.bridge import items
from buffkit.errors import MissingContentError, SaveError
from buffkit.rules import senders
from buffkit.snapshots import adapting
from buffkit.snapshots.characters import CharacterRestorer, CharacterSaver
from buffkit.snapshots.layout import CHARACTER_FORMAT
from buffkit.snapshots.renames import Names
from buffkit.snapshots.stored import BROKEN_SEAL, Json, Stored, as_sealed, check_heading, seal
from buffkit.state.live import displace
from buffkit.state.records import ActorState
from buffkit.state.world import WorldState
from buffkit.world import persistence
from buffkit.world.content import Content
from buffkit.world.hosting import Hosting


def sections_of(bridge: Hosting, actor: ActorState) -> Json:
    """The data without its heading and seal."""
    return CharacterSaver(bridge.state, partial(persistence.host_part, bridge), actor).save()


def sealed(content: Content, sections: Json) -> Json:
    data = {"buffkit": "character", "format": CHARACTER_FORMAT, "content": content.digest, **sections}
    return {**data, "seal": seal(data)}


def plain_character(data: object) -> Json:
    if isinstance(data, (str, bytes)):
        raise SaveError("this is text, not a buffkit character: pass it through json.loads first")
    plain = persistence.with_plain_containers(data)
    check_heading(plain, "character", CHARACTER_FORMAT)
    assert isinstance(plain, dict)
    return plain


def _broken_seal(data: Json) -> SaveError | None:
    try:
        intact = as_sealed({key: part for key, part in data.items() if key != "seal"}, data.get("seal"))
    except (TypeError, ValueError, OverflowError, RecursionError):
        raise SaveError("this character is not plain JSON data") from None
    changed = SaveError("this character, or its seal, has been changed since it was saved")
    return changed if intact is BROKEN_SEAL else None


def read(bridge: Hosting, data: Json, names: Names) -> CharacterRestorer:
    """Add its records to the world. This raises no event, and `start` must follow."""
    restorer = CharacterRestorer(bridge.state, Stored(data, ""), names)
    try:
        persistence.read_records(bridge, restorer)
        restorer.wake()
    except BaseException:
        # It is not whole. Mending takes it out again.
        for actor in restorer.party:
            actor.gone = True
        raise
    return restorer


def read_on_trial(blank: Hosting, data: Json, names: Names, drop: bool) -> CharacterRestorer:
    """Read data that may be anything into a world that holds nothing else, at the time that it was saved."""
    with persistence.refusing(_broken_seal(data), "character"):
        time = Stored(data, "").field("time")
        if not 0 <= time.whole() < 1e100:
            raise time.wrong("a time")
        blank.state.time = time.whole()
        restorer = read(blank, data, names)
        for sender in filter(None, restorer.senders.values()):
            items.meta_of(sender.definition)
    if names.gone and not drop:
        raise MissingContentError(names.missing())
    return restorer


def start(state: WorldState, restorer: CharacterRestorer, has_changed: bool = False) -> None:
    """Set what has been read going. With `has_changed`, it is first fitted to the world's content."""
    if has_changed:
        adapting.adapt(restorer)
        for sender in restorer.living():
            if sender.script is None and not sender.ended:
                senders.attach_script(state, sender)
    else:
        adapting.resume(restorer)
    for actor in restorer.party:
        displace(state, actor)
