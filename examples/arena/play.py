"""A hero against waves, in real time. This file has the input and the loop; all of the combat is in `content`.

WASD moves, the mouse aims, and the keys on the icons use abilities. Point at an icon or an actor to read about it.
"""

import sys
from collections.abc import Callable
from pathlib import Path

import pygame
from arena_view import FIELD, SCALE, WALLS, WINDOW, View
from pygame import Vector2

import buffkit

CONTENT = Path(__file__).with_name("content")
STEPS = {pygame.K_w: (0, -1), pygame.K_a: (-1, 0), pygame.K_s: (0, 1), pygame.K_d: (1, 0)}
# For the hero's abilities, in order.
BUTTONS = {pygame.BUTTON_LEFT: "LMB", pygame.BUTTON_RIGHT: "RMB", pygame.K_SPACE: "SPC"}
BUTTONS |= {pygame.K_q: "Q", pygame.K_e: "E", pygame.K_f: "F"}


class Arena:
    def __init__(self, screen: pygame.Surface, content: Path = CONTENT, seed: int | None = None) -> None:
        self.world = buffkit.World(buffkit.load(content), seed, space=WALLS, on_error=self.take_error)
        self.reloader = buffkit.Reloader(self.world, content)
        self.hero = self.world.spawn("hero", position=Vector2(FIELD) / 2)
        self.view = View(screen, self.world, self.hero, list(BUTTONS.values()))
        self.held: set[int] = set()
        self.wave = 0
        self.outcome: str | None = None
        self.error: Exception | None = None

    def take_error(self, error: Exception) -> None:
        self.error = error

    def frame(self, events: list[pygame.Event], dt: float) -> None:
        if self.reloader.poll():
            self.error = None
            self.view.say("Content reloaded")
        try:
            for event in events:
                self.handle(event)
            if self.outcome is None:
                self.advance(dt)
            self.view.draw(dt, self.wave, self.outcome)
        except Exception as error:
            # An edit can spoil what only this program reads, such as a colour, and no check of the content can tell.
            self.error = error
        self.view.draw_error(self.reloader.error or self.error)

    def handle(self, event: pygame.Event) -> None:
        button = getattr(event, "key", 0) or getattr(event, "button", 0)
        if event.type in (pygame.KEYDOWN, pygame.MOUSEBUTTONDOWN):
            self.held.add(button)
            result = self.press(button, self.hero.use)
            if result is not None and result.refusal and result.reason != "cooldown":
                self.view.say(result.refusal.text)
        elif event.type in (pygame.KEYUP, pygame.MOUSEBUTTONUP):
            self.held.discard(button)
            self.press(button, self.hero.release)
        elif event.type == pygame.MOUSEMOTION:
            self.view.pointer = Vector2(event.pos)

    def press(self, button: int, act: Callable[..., buffkit.UseResult | None]) -> buffkit.UseResult | None:
        ability = dict(zip(BUTTONS, self.hero.abilities, strict=False)).get(button)
        if ability is None or self.outcome:
            return None
        is_aimed = self.world.content.info("abilities", ability).target == "point"
        return act(ability, self.view.pointer / SCALE if is_aimed else None)

    def advance(self, dt: float) -> None:
        hero = self.hero
        monsters = [actor for actor in self.world.actors if hero.is_enemy(actor) and not actor.dead]
        hero.walk(sum((Vector2(step) for key, step in STEPS.items() if key in self.held), Vector2()))
        for button in sorted(self.held):
            self.press(button, hero.use)
        for monster in monsters:
            for ability in monster.abilities:
                monster.use(ability, hero)
        self.world.tick(dt)

        if hero.dead:
            self.outcome = "You have fallen"
        elif not monsters and self.wave == self.world.content.info("effects", "wave").meta.get("count"):
            self.outcome = "You have won"
        elif not monsters:
            self.wave += 1
            self.world.environment.buffs.add("wave", level=self.wave)


def main() -> None:
    pygame.init()
    pygame.display.set_caption("buffkit arena")
    screen = pygame.display.set_mode(WINDOW)
    try:
        arena = Arena(screen)
    except buffkit.ContentError as error:
        sys.exit(str(error))
    clock = pygame.time.Clock()
    while True:
        events = pygame.event.get()
        keys = [event.key for event in events if event.type == pygame.KEYDOWN]
        if pygame.K_ESCAPE in keys or any(event.type == pygame.QUIT for event in events):
            return
        if pygame.K_r in keys and not arena.reloader.error:
            arena = Arena(screen)
        arena.frame(events, min(clock.tick(60) / 1000, 0.1))


if __name__ == "__main__":
    main()
