"""What an IDE shows and checks: docstrings, and the types of the public interface as users' programs meet them."""

import re
import subprocess
import sys

import api_reference
import pytest
from manual import PAGES, blocks
from places import ROOT

import buffkit

# Each line that ends in an error code must give that error, and no other line may give any.
USERS_PROGRAM = """\
from typing import assert_type

import buffkit
from buffkit import BuffBase, EventArgs, Events, GameplayTag, HitLanded, PendingHit, Sender, World, on

def pending(sender: Sender | None, args: PendingHit) -> None: ...
def anything(sender: Sender | None, args: EventArgs) -> None: ...

def subscribers(world: World, tag: GameplayTag) -> None:
    world.subscribe(Events.DAMAGE_IN, pending)
    world.subscribe(Events.DAMAGE_IN, anything)
    world.subscribe(Events.DAMAGE_IN, lambda sender, args: assert_type(args, PendingHit))
    world.subscribe("damage.in", pending)
    world.subscribe("damage", lambda sender, args: args.amount)
    world.subscribe(tag, pending)
    world.subscribe(GameplayTag("Event.Damage.OnIn"), pending)
    world.subscribe(Events.DAMAGE_TAKEN, pending)  # arg-type
    world.subscribe(Events.DIED, pending)  # arg-type
    world.subscribe(Events.DIED, lambda sender, args: args.amount)  # attr-defined

class Script(BuffBase):
    @on(Events.DAMAGE_TAKEN)
    def right(self, sender: Sender | None, args: HitLanded) -> None: ...

    @on("damage.out")
    def by_text(self, sender: Sender | None, args: PendingHit) -> None:
        self.several(sender, args)

    @on(Events.DIED)
    @on(Events.HEAL_IN)
    def several(self, sender: Sender | None, args: EventArgs) -> None: ...

    @on(Events.DAMAGE_IN)  # arg-type
    def wrong(self, sender: Sender | None, args: HitLanded) -> None: ...

def words(world: World, actor: buffkit.Actor) -> None:
    world.content.names("effects")
    world.content.names("efects")  # arg-type
    world.content.info("effect", "burn")  # arg-type
    world.tooltip("ability", "fireball")  # arg-type
    print(actor.use("fireball").reason == "cooldown")
    print(actor.use("fireball").reason == "cooldwon")  # comparison-overlap
    print(actor.preview("fireball").reason == "immune")  # comparison-overlap
    print(world.buffs.try_commit(actor, "burn").reason == "range")  # comparison-overlap
    print(world.damage(actor, 1).reason == "blocked")  # comparison-overlap

def senders(buff: buffkit.Buff, cast: buffkit.Cast, shot: buffkit.Projectile, area: buffkit.Area) -> list[Sender]:
    sender: Sender = buff
    sender.level = 2
    print(sender.id, sender.title, sender.description, sender.tooltip().text, sender.tags, sender.meta, sender.script)
    return [buff, cast, shot, area]
"""
# The manual's examples may leave annotations out, to stay short. The bodies of their functions are still checked.
RELAXED = "# mypy: allow-untyped-defs, allow-untyped-calls, allow-incomplete-defs, disable-error-code=var-annotated\n"


@pytest.fixture(scope="module")
def type_errors(tmp_path_factory):
    """Each error as (program, line of code, error code, message). One run of mypy serves all the programs."""
    folder = tmp_path_factory.mktemp("programs")
    programs = {"users_program": USERS_PROGRAM}
    for page in PAGES:
        programs[f"page_{page.stem.replace('-', '_')}"] = RELAXED + "\n".join(blocks(page, "python"))
    for name, text in programs.items():
        (folder / f"{name}.py").write_text(text, encoding="utf-8")
    run = subprocess.run([sys.executable, "-m", "mypy", folder], cwd=ROOT, capture_output=True, text=True)
    found = re.findall(r"(\w+)\.py:(\d+): error: (.*?)(?:  \[([\w-]+)\])?$", run.stdout, re.MULTILINE)
    assert run.returncode == 1 and {name for name, *_ in found} <= programs.keys(), run.stdout + run.stderr
    return [(name, programs[name].splitlines()[int(line) - 1], code, words) for name, line, words, code in found]


def test_a_type_checker_finds_just_the_mistakes_in_a_users_program(type_errors):
    marked = re.findall(r"^(.*  # ([\w-]+))$", USERS_PROGRAM, re.MULTILINE)
    assert [(line, code) for name, line, code, _ in type_errors if name == "users_program"] == marked


def test_the_manuals_examples_pass_the_type_checker(type_errors):
    errors = [f"{name}: {line.strip()}: {words}" for name, line, _, words in type_errors if name != "users_program"]
    assert not errors, "\n".join(errors)


def test_every_exported_name_and_member_has_a_docstring():
    assert set(api_reference.exported(api_reference.package())) == set(buffkit.__all__)
    assert api_reference.undocumented() == []


def test_an_events_docstring_is_its_description():
    constants = api_reference.members(api_reference.exported(api_reference.package())["Events"])
    described = {name: tag.description for name, tag in vars(buffkit.Events).items() if name.isupper()}
    assert {name: api_reference.docstring(constant) for name, constant in constants.items()} == described


def test_the_sender_protocol_has_all_that_the_senders_share(arena):
    def public(cls):
        return {name for name in dir(cls) if not name.startswith("_")}

    kinds = (buffkit.Buff, buffkit.Cast, buffkit.Projectile, buffkit.Area)
    assert public(buffkit.Sender) == set.intersection(*map(public, kinds))
    _, orc = arena("effects: {burn: {description: '{1 / (stacks - 1)}'}}")
    assert isinstance(orc.buffs.add("burn"), buffkit.Sender)
