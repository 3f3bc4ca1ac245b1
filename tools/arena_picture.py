"""Plays the start of the arena's last wave by script, and writes docs/arena.png."""

import os
import sys
from pathlib import Path

import pygame

ROOT = Path(__file__).parents[1]
SECONDS = 3.55
# The frame at which each is pressed, and where the pointer then is.
SCRIPT = {20: (pygame.BUTTON_LEFT, (760, 270)), 100: (pygame.K_e, None), 105: (pygame.K_f, (680, 270))}
SCRIPT[170] = (pygame.K_q, None)


def main():
    os.environ.update(SDL_VIDEODRIVER="dummy", SDL_AUDIODRIVER="dummy")
    sys.path.insert(0, str(ROOT / "examples" / "arena"))
    import play

    pygame.init()
    game = play.Arena(pygame.display.set_mode(play.WINDOW), seed=1)
    game.wave = 2
    for frame in range(round(SECONDS * 60)):
        button, pointer = SCRIPT.get(frame, (None, None))
        events = [pygame.event.Event(pygame.MOUSEMOTION, pos=pointer)] if pointer else []
        game.frame(events + ([pygame.event.Event(pygame.KEYDOWN, key=button)] if button else []), 1 / 60)
    game.frame([pygame.event.Event(pygame.MOUSEMOTION, pos=(300, 524))], 0)
    pygame.image.save(game.view.screen, ROOT / "docs" / "arena.png")


if __name__ == "__main__":
    main()
