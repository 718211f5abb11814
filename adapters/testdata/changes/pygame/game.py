"""A sprite whose variables change as usual for a while, and then in each of the ways that are not usual; and walls that rest."""

from typing import Any

import hitstop  # noqa: F401
import pygame


class Bug(pygame.sprite.Sprite):
    rect: Any

    def __init__(self) -> None:
        super().__init__(bugs)
        self.rect = pygame.Rect(0, 0, 4, 4)
        self.legs, self.age = 0, 0

    def update(self, *_: object, **__: object) -> None:
        self.age += 1
        self.legs += 1
        self.rect.x += 1
        if self.age == 4:
            # These go back to what they were, as a field is added.
            self.legs, self.rect.x, self.mood = 0, 0, "new"
        elif self.age == 7:
            self.rect = pygame.Rect(20, 1, 6, 4)


class Wall(pygame.sprite.Sprite):
    rect: pygame.Rect

    def __init__(self, name: str, x: int) -> None:
        super().__init__(bugs)
        self.name, self.rect = name, pygame.Rect(x, 50, 8, 8)


pygame.display.set_mode((8, 8))
bugs = pygame.sprite.Group()
Bug()
# So many that the last is not read at every step.
walls = [Wall("wall", 8 * i) for i in range(80)] + [Wall("door", 800)]
for frame in range(1, 100):
    pygame.event.get()
    bugs.update()
    walls[-1].rect.y = 42 if frame >= 5 else 50
    pygame.display.flip()
