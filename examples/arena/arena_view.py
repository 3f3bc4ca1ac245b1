"""Draws the arena. It only reads the world, and hears its cues."""

import math
from collections.abc import Callable
from functools import partial
from itertools import pairwise

import pygame
from pygame import Color, Rect, Vector2
from pygame.typing import Point

import buffkit

SCALE = 32
FIELD = (30, 16)
BORDER = pairwise([(0, 0), (30, 0), (30, 16), (0, 16), (0, 0)])
WALLS = buffkit.Walls([*BORDER, ((8, 3), (8, 7)), ((22, 9), (22, 13))])
BAR_TOP = FIELD[1] * SCALE
WINDOW = (FIELD[0] * SCALE, BAR_TOP + 88)
GROUND, LINES, PANEL, INK, DIM = "#1d2130", "#252a3d", "#12141d", "#f0f2f8", "#98a0b8"
RED, GREEN, BLUE, GOLD = "#ff6b6b", "#69db7c", "#5c9dff", "#ffe066"
FLOAT_SECONDS = 0.9


def colour_of(thing: buffkit.Actor | buffkit.Sender | buffkit.Info, alpha: int = 255) -> Color:
    colour = Color(thing.meta.get("colour", DIM))
    colour.a = alpha
    return colour


class View:
    def __init__(self, screen: pygame.Surface, world: buffkit.World, hero: buffkit.Actor, buttons: list[str]) -> None:
        self.screen, self.world, self.hero, self.buttons = screen, world, hero, buttons
        self.fonts = {size: pygame.font.Font(None, size) for size in (15, 20, 26, 64)}
        self.pointer = Vector2()
        self.now = 0.0
        self.cues: list[tuple[float, buffkit.Cue, Vector2]] = []
        self.notice = (-math.inf, "")
        self.tip: tuple[str, str] | None = None
        world.on_cue(self.hear)

    def hear(self, cue: buffkit.Cue) -> None:
        place = cue.target or cue.source
        spot = Vector2(place.position if isinstance(place, buffkit.Actor) else place) * SCALE
        if "amount" in cue.values:
            # Numbers that come close together stand side by side.
            recent = sum(heard.target == cue.target and self.now - since < 0.4 for since, heard, _ in self.cues)
            spot.x += 32 * (0, 1, -1, 2, -2)[recent % 5]
        self.cues.append((self.now, cue, spot))

    def say(self, text: str) -> None:
        self.notice = (self.now, text)

    def write(self, text: str, size: int = 20, colour: str = INK, **anchor: Point) -> None:
        image = self.fonts[size].render(text, True, colour)
        box = image.get_rect(**anchor)
        if colour != PANEL:
            self.screen.blit(self.fonts[size].render(text, True, PANEL), box.move(1, 1))
        self.screen.blit(image, box)

    def draw(self, dt: float, wave: int, outcome: str | None) -> None:
        self.now += dt
        self.tip = None
        self.screen.fill(GROUND)
        for line in range(0, WINDOW[0], 2 * SCALE):
            pygame.draw.line(self.screen, LINES, (line, 0), (line, BAR_TOP))
            pygame.draw.line(self.screen, LINES, (0, line), (WINDOW[0], line))
        for area in self.world.areas:
            self.glow(Vector2(area.position) * SCALE, area.radius * SCALE, colour_of(area, 36))
        for start, end in WALLS.segments:
            pygame.draw.line(self.screen, DIM, Vector2(start) * SCALE, Vector2(end) * SCALE, 7)
        for actor in self.world.actors:
            if not actor.dead:
                self.draw_actor(actor)
        for shot in self.world.projectiles:
            head = Vector2(shot.position) * SCALE
            pygame.draw.line(self.screen, colour_of(shot), head, head - Vector2(shot.velocity) * 1.5, 3)
            pygame.draw.circle(self.screen, colour_of(shot), head, shot.radius * SCALE)
        self.draw_cues()
        self.draw_bar(wave)
        if outcome:
            self.write(outcome, 64, center=(WINDOW[0] / 2, 200))
            self.write("R plays again", 26, DIM, center=(WINDOW[0] / 2, 245))
        elif self.now < self.notice[0] + 2:
            self.write(self.notice[1], 26, GOLD, center=(WINDOW[0] / 2, BAR_TOP - 24))
        if self.tip:
            self.draw_tip(*self.tip)

    def glow(self, centre: Vector2, radius: float, colour: Color) -> None:
        layer = pygame.Surface((2 * radius + 2,) * 2, pygame.SRCALPHA)
        pygame.draw.circle(layer, colour, (radius + 1,) * 2, radius)
        pygame.draw.circle(layer, (*colour[:3], min(255, 4 * colour.a)), (radius + 1,) * 2, radius, 2)
        self.screen.blit(layer, layer.get_rect(center=centre))

    def gauge(self, box: Rect, share: float, colour: str) -> None:
        pygame.draw.rect(self.screen, "#000000", box, border_radius=3)
        pygame.draw.rect(self.screen, colour, (box.topleft, (box.width * share, box.height)), border_radius=3)

    def draw_actor(self, actor: buffkit.Actor) -> None:
        centre, radius = Vector2(actor.position) * SCALE, actor.radius * SCALE
        pygame.draw.aacircle(self.screen, colour_of(actor), centre, radius)
        self.write(actor.title[:1], 26, PANEL, center=centre + Vector2(0, 1))
        pygame.draw.aacircle(self.screen, INK, centre + Vector2(radius, 0).rotate(actor.facing), 3)
        if cast := actor.casting:
            left = max(0, 1 - cast.held) if cast.holding else cast.remaining
            pygame.draw.aacircle(self.screen, INK, centre, radius + 3 + 20 * left, 1)
        box = Rect(centre.x - 20, centre.y - radius - 10, 40, 5)
        self.gauge(box, actor["health"] / actor.maximum("health"), GREEN if actor == self.hero else RED)
        if centre.distance_to(self.pointer) < radius:
            self.tip = (actor.title, actor.explain("speed").text)
        if actor != self.hero:
            self.draw_buffs(actor, box.move(0, -18).topleft, 16)

    def draw_buffs(self, actor: buffkit.Actor, corner: Point, size: int) -> None:
        shown = [buff for buff in actor.buffs if "colour" in buff.meta]
        for index, buff in enumerate(shown):
            box = Rect(corner, (size, size)).move(index * (size + size // 8), 0)
            timed = buff.duration < math.inf
            self.icon(box, buff, 1 - buff.remaining / buff.duration if timed else 0, buff.tooltip)
            if size < 20:
                self.write(str(buff.stacks) if buff.stacks > 1 else buff.title[0], 15, PANEL, center=box.center)
                continue
            self.write(buff.title[:2] + (f" {buff.stacks}" if buff.stacks > 1 else ""), 20, PANEL, center=box.center)
            self.write(f"{buff.remaining:.1f}" if timed else "", 20, DIM, midtop=box.move(0, 4).midbottom)

    def icon(
        self, box: Rect, thing: buffkit.Sender | buffkit.Info, spent: float, tooltip: Callable[[], buffkit.Tooltip]
    ) -> None:
        pygame.draw.rect(self.screen, colour_of(thing), box, border_radius=box.width // 6)
        self.screen.fill("#777777", (box.topleft, (box.width, box.height * spent)), pygame.BLEND_RGB_MULT)
        if box.collidepoint(self.pointer):
            self.tip = (thing.title, tooltip().text)

    def draw_cues(self) -> None:
        self.cues = [heard for heard in self.cues if self.now < heard[0] + FLOAT_SECONDS]
        for since, cue, spot in self.cues:
            age = (self.now - since) / FLOAT_SECONDS
            amount = cue.values.get("amount")
            if amount is None:
                self.glow(spot, SCALE * (0.8 + age), Color(255, 138, 61, int(max(0, 60 - 180 * age))))
            elif cue.name == "absorbed":
                self.write(f"({amount:g})", 20, GOLD, center=spot - Vector2(0, 44 + 40 * age))
            else:
                colour = GREEN if amount > 0 else RED if cue.target == self.hero else INK
                self.write(f"{amount:+g}", 26, colour, center=spot - Vector2(0, 44 + 40 * age))

    def draw_bar(self, wave: int) -> None:
        hero, world = self.hero, self.world
        self.screen.fill(PANEL, (0, BAR_TOP, *WINDOW))
        self.write(f"Wave {wave}", 26, topleft=(14, 12))
        for row, (pool, colour) in enumerate([("health", "#2f9e44"), ("mana", BLUE)]):
            box, most = Rect(16, BAR_TOP + 16 + 32 * row, 220, 24), hero.maximum(pool)
            self.gauge(box, hero[pool] / most, colour)
            self.write(f"{hero[pool]:.0f} / {most:.0f}", center=box.center)
        for index, (button, name) in enumerate(zip(self.buttons, hero.abilities, strict=False)):
            box, info = Rect(280 + 76 * index, BAR_TOP + 10, 52, 52), world.content.info("abilities", name)
            left, aim = hero.cooldown(name), hero.position if info.target == "point" else None
            spent = left / hero.full_cooldown(name) if left else hero.can_use(name, aim).reason in ("blocked", "cost")
            self.icon(box, info, spent, partial(world.tooltip, "abilities", name, hero))
            self.write(f"{left:.1f}" if left else button, 26, PANEL if spent < 0.5 else INK, center=box.center)
            self.write(info.title, 20, DIM, midtop=box.move(0, 5).midbottom)
        self.draw_buffs(hero, (745, BAR_TOP + 14), 44)

    def draw_tip(self, title: str, text: str) -> None:
        body = self.fonts[20].render(text, True, INK, None, 300)
        box = Rect(0, 0, max(120, body.get_width()) + 24, body.get_height() + 48)
        box.bottomleft = self.pointer + Vector2(12, -16)
        box.clamp_ip(self.screen.get_rect())
        pygame.draw.rect(self.screen, PANEL, box, border_radius=6)
        pygame.draw.rect(self.screen, DIM, box, 1, border_radius=6)
        self.write(title, 26, GOLD, topleft=box.move(12, 10).topleft)
        self.screen.blit(body, box.move(12, 36))

    def draw_error(self, error: Exception | None) -> None:
        if error:
            text = self.fonts[20].render(str(error)[:1000], True, INK, "#8b1e1e", WINDOW[0] - 24)
            self.screen.fill("#8b1e1e", (0, 0, WINDOW[0], text.get_height() + 20))
            self.screen.blit(text, (12, 10))
