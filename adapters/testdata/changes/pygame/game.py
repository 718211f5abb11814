"""A sprite whose variables change as usual for a while, and then in each of the ways that are not usual."""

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


pygame.display.set_mode((8, 8))
bugs = pygame.sprite.Group()
Bug()
while not pygame.event.get(pygame.QUIT):
    bugs.update()
    pygame.display.flip()
