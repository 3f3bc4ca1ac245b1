"""Generated games that ask at every turn: a player's answers come to the same as those answers given at once."""

import json
import random

import pytest
from generating import ABILITIES, AREAS, EFFECTS, FRAME, PROJECTILES, Author, Fight, seeds, skip_a_runaway

import buffkit
from buffkit import World
from buffkit.world.internals import state_of

SEEDS = seeds(12)
# Some games ask without end. After this many answers the players are dismissed.
MOST_ANSWERS = 60


class Inquirer(Author):
    """No two options of a question have the same name, as that is how a scenario's answers are given."""

    def action(self, me, depth=0):
        if depth or self.random.random() < 0.7:
            return super().action(me, depth)
        ask = {"ask": f"q{self.random.randrange(3)}", "to": me, "as": "chosen"}
        either = {"if": "chosen", "do": super().action(me, 1), "else": super().action(me, 1)}
        return self.pick(
            [
                {"do": [ask | {"default": "chance(50%)"}, either]},
                {"do": [ask | {"options": [1, 4, "9 + roll(3)"]}, {"damage": "chosen", "to": me}]},
                {"do": [ask | {"options": f"[none, first(buffs({me}))]"}, {"end": "chosen"}]},
                {"do": [ask | {"options": f"[none, first(enemies({me}))]"}, {"damage": 5, "to": "chosen"}]},
                {"do": [{"call": "tithe"}, ask, either, {"call": "tithe"}]},
            ]
        )


class Counter(buffkit.BuffBase):
    def on_create(self):
        self.hits = 0

    @buffkit.on("damage.in")
    def soften(self, sender, args):
        self.hits += 1
        args.amount = max(0, args.amount - self.hits)
        if self.hits == 3:
            del self.event_map["damage.in"]


def tithe(context):
    context.world.heal(context.source, 1)


class Game(Fight):
    def __init__(self, seed, crowd):
        data = Inquirer(seed).content()
        data["effects"]["e1"]["script"] = "counter"
        self.lines = []
        super().__init__(seed, buffkit.load(data, scripts={"counter": Counter}, calls={"tithe": tithe}))
        # A large world keeps one checkpoint for several calls.
        for _ in range(crowd):
            self.world.spawn(team="wild", position=(500, 500))

    def join(self, world, listen=True):
        super().join(world)
        self.lines += self.log.take() if hasattr(self, "log") else []
        self.log = buffkit.CombatLog(world, None)
        world.subscribe("died", lambda sender, args: world.cue("mourning"))

    def hear(self, sender, args):
        super().hear(sender, args)
        skip_a_runaway(self.trace)

    def play(self, after_each_call):
        for _ in range(10):
            frames = self.move()
            after_each_call()
            self.world.tick(frames * FRAME)
            after_each_call()
        return self.lines + self.log.take(), self.trace, self.world.checksum(), self.picture()

    def move(self):
        """Just one call, as a waiting world would refuse a second."""
        world, pick = self.world, self.random.choice
        actor, other = (world.actor(pick(self.ids)) for _ in range(2))
        moves = [
            lambda: other.buffs.add(pick(EFFECTS), actor),
            lambda: actor.use(pick(ABILITIES), other),
            lambda: actor.cast(pick(ABILITIES), other),
            lambda: world.damage(other, 35, source=actor),
            lambda: world.launch(pick(PROJECTILES), other, actor),
            lambda: world.place_area(pick(AREAS), actor, actor, toward=other),
            lambda: world.move({actor: (pick(range(8)), 1)}),
            lambda: world.emit(pick(["turn.end", "round.end"]), pick([actor, None])),
            lambda: world.spawn(team="red", effects=pick(EFFECTS)),
            lambda: actor.walk(pick([None, (1, 0)])) if self.is_real_time else actor.revive(40),
        ]
        pick(moves)()
        return pick([0, 7, 30, 60])


@pytest.mark.parametrize("seed", SEEDS)
def test_a_players_answers_come_to_the_same_as_answers_given_at_once(seed):
    crowd = 130 * (seed % 5 == 1)
    game, chance, answers = Game(seed, crowd), random.Random(seed), []
    for id in game.ids:
        game.world.actor(id).player = True

    def answer_all():
        while (question := game.world.question) is not None:
            world, index = game.world, chance.randrange(len(question.options))
            if len(answers) >= MOST_ANSWERS:
                game.join(world.fork(players=False, on_error=game.errors.append))
                return
            option = question.options[index]
            answers.append((question.actor.id, getattr(option, "name", option)))
            saved = json.loads(json.dumps(world.save(), allow_nan=False))
            restored = World.restore(world.content, saved, space=world.space, on_error=game.errors.append)
            copy = chance.choice([None, None, restored, world.fork(on_error=game.errors.append)])
            assert restored.difference(world) is None
            if copy is not None:
                game.join(copy)
            game.world.answer(game.world.question.options[index])

    played = game.play(answer_all)

    at_once = Game(seed, crowd)
    given = iter(answers)

    def consult(query):
        id, answer = next(given, (None, None))
        if id is None:
            return query.default
        assert id == query.actor.id
        return query.choices()[query.index_by_name(answer)]

    for id in at_once.ids:
        state_of(at_once.world).present[id].player = True
    state_of(at_once.world).host.consult = consult
    lines, trace, *state = at_once.play(lambda: None)
    assert state == list(played[2:])
    # Nobody hears a fork finish the call in which its players were dismissed.
    assert len(answers) == MOST_ANSWERS or (lines, trace) == played[:2]
    assert next(given, None) is None


@pytest.mark.parametrize("seed", SEEDS[:6])
def test_a_player_who_gives_the_defaults_plays_as_anyone_else(seed):
    game, other = Game(seed, 0), Game(seed, 0)
    for id in game.ids:
        game.world.actor(id).player = True

    def answer_all():
        for _ in range(MOST_ANSWERS):
            if (question := game.world.question) is None:
                return
            game.world.answer(question.default)
        pytest.skip("this seed's game asks without end")

    played = [each.play(answer_all) for each in (game, other)]
    assert played[0] == played[1]
    assert game.log.explain() == other.log.explain()
