"""A tracked body that keeps its state behind properties, and one whose unit is declared."""

import hitstop
import pygame


class Hero:
    def __init__(self) -> None:
        self.rect = pygame.Rect(0, 0, 8, 8)
        self.reads = 0
        self._left = 9
        self._step = pygame.Vector2(2, 0)

    @property
    def hp(self) -> int:
        return self._left

    @hp.setter
    def hp(self, value: int) -> None:
        self._left = value

    @property
    def velocity(self) -> pygame.Vector2:
        return self._step

    @property
    def grounded(self) -> bool:
        return True

    @property
    def danger(self) -> int:
        self.reads += 1
        return self.reads


pygame.init()
pygame.display.set_mode((100, 100))
hero, belt = Hero(), {"x": 0, "y": 50, "w": 8, "h": 8, "vx": 2, "vy": 0}
hitstop.track("hero", hero)
hitstop.track("belt", belt, per_frame=False)
while not pygame.event.get(pygame.QUIT):
    hero.rect.x += int(hero.velocity.x)
    hero.hp -= 1
    belt["x"] += 2
    pygame.display.flip()
