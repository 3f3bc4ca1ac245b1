"""Checks that run in a game's folder, on its database, with a clock that they set themselves."""

import json
import sys
import unittest
from unittest import mock

import django
import evennia

import buffkit
from buffkit.evennia import Realm

sys.path.insert(0, "")
django.setup()
evennia._init()

from typeclasses.characters import Character  # noqa: E402
from typeclasses.veterans import Veteran  # noqa: E402

ATTRIBUTE = {"key": "actor", "category": "buffkit"}
EFFECTS = {
    "stew": {"duration": 100},
    "flask": {"duration": 100, "offline": "pause"},
    "stance": {"offline": "end"},
}


def left(character):
    return {buff.name: buff.remaining for buff in character.actor.buffs}


class Checks(unittest.TestCase):
    def setUp(self):
        self.now = 1000.0
        self.start_process()
        self.room = evennia.create_object(evennia.DefaultRoom, "hall")
        self.ann = evennia.create_object(Character, "ann", self.room)
        self.errors = self.enterContext(mock.patch("evennia.utils.logger.log_err"))

    def start_process(self, effects=EFFECTS, **options):
        hero = {"abilities": ["slap"]}
        data = {"effects": effects, "stats": {"strength": 10}, "actors": {"hero": hero}}
        content = buffkit.load(data | {"abilities": {"slap": {"target": "enemy", "range": 1}}})
        self.realm = Character.realm = Realm(content, clock=lambda: self.now, **options)

    def log_in(self):
        self.ann.at_pre_puppet(None)
        self.ann.at_post_puppet()

    def feed(self):
        for name in EFFECTS:
            self.ann.actor.buffs.add(name)

    def test_time_away_obeys_offline_even_if_someone_looks(self):
        self.log_in()
        self.feed()
        self.now += 10
        self.ann.at_post_unpuppet()
        assert self.realm.world.actors == []
        self.now += 20
        assert left(self.ann) == {"stew": 70, "flask": 90}
        self.realm.update()
        self.now += 20
        self.log_in()
        assert left(self.ann) == {"stew": 50, "flask": 90}

    def test_a_reload_is_no_time_away_and_is_used_once(self):
        self.feed()
        self.ann.at_server_reload()
        self.now += 5
        self.start_process()
        assert left(self.ann) == {"stew": 95, "flask": 95, "stance": float("inf")}
        self.ann.actor.buffs.remove("stew")
        self.realm.update()
        self.start_process()
        assert "stew" not in left(self.ann)

    def test_a_crash_keeps_what_was_done_to_an_actor_that_nobody_asked_for(self):
        self.feed()
        self.realm.update()
        self.realm.world.damage(self.realm.world.actors[0], 30)
        self.now += 60
        self.realm.update()
        self.start_process()
        assert self.ann.actor["health"] == 70

    def test_a_clock_that_is_set_back_does_no_harm(self):
        self.feed()
        self.ann.release_actor()
        self.now -= 500
        assert left(self.ann)["stew"] == 100

    def test_rooms_are_apart(self):
        bob = evennia.create_object(Character, "bob", self.room)
        pet = self.realm.world.spawn(summoner=bob.actor)
        assert self.ann.actor.can_use("slap", bob.actor)
        bob.move_to(evennia.create_object(evennia.DefaultRoom, "yard"), quiet=True)
        assert (self.ann.actor.can_use("slap", bob.actor).reason, pet.position) == ("range", bob.actor.position)

    def test_a_damaged_attribute_is_reported_and_left_alone(self):
        self.feed()
        self.ann.release_actor()
        text = self.ann.attributes.get(**ATTRIBUTE)
        for damaged in (text[:-40], text.replace("stew", "flask"), json.dumps([1]), 7):
            self.errors.reset_mock()
            self.ann.attributes.add(value=damaged, **ATTRIBUTE)
            self.log_in()
            self.assertRaises(buffkit.SaveError, lambda: self.ann.actor)
            self.realm.update()
            self.ann.at_post_unpuppet()
            assert (self.ann.attributes.get(**ATTRIBUTE), self.errors.call_count) == (damaged, 1)

    def test_content_that_is_gone_is_refused_until_it_is_renamed(self):
        self.ann.actor.buffs.add("stew")
        self.ann.at_server_reload()
        self.start_process({"soup": {}})
        self.assertRaises(buffkit.MissingContentError, lambda: self.ann.actor)
        self.start_process({"soup": {}}, renames={"effects": {"stew": "soup"}})
        assert left(self.ann) == {"soup": 100}

    def test_copying_deleting_and_flushing_the_cache(self):
        self.feed()
        self.realm.update()
        twin = self.ann.copy("twin")
        assert (twin.actor.name, left(twin)) == ("twin", {})
        twin.delete()
        self.ann.flush_from_cache(force=True)
        again = Character.objects.get(id=self.ann.id)
        assert again is not self.ann and again.actor.user_data is again
        assert self.realm.world.actors == [again.actor]

    def test_the_manuals_veteran_keeps_its_strength(self):
        veteran = evennia.create_object(Veteran, "old", self.room, attributes=[("strength", 17)])
        assert veteran.actor["strength"] == 17


if __name__ == "__main__":
    unittest.main()
