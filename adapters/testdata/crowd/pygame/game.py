"""200 bouncing sprites above 10,000 tiles that are sprites too, played at full speed."""

import os

import hitstop
import pygame


class Tile(pygame.sprite.Sprite):
    def __init__(self, x: int, y: int) -> None:
        super().__init__(tiles)
        self.rect = pygame.Rect(x, y, 32, 32)


class Ball(pygame.sprite.Sprite):
    rect: pygame.Rect

    def __init__(self, x: int, y: int) -> None:
        super().__init__(balls)
        self.rect = pygame.Rect(x, y, 10, 10)
        self.vel = pygame.Vector2(0, 1)

    def update(self, *_: object, **__: object) -> None:
        self.vel.y = -20 if self.rect.y > 280 else self.vel.y + 1
        self.rect.y += int(self.vel.y)


class BusyBall(Ball):
    """With CROWD_VARS, each ball has a dozen variables, of which two change in every frame."""

    def __init__(self, x: int, y: int) -> None:
        super().__init__(x, y)
        self.age, self.timer, self.hp, self.speed, self.level, self.facing = 0, 0.0, 3, 1.5, y, 1
        self.awake, self.angry = True, False
        self.state, self.team, self.tint = "bounce", "red", "blue"
        self.stats = {"armour": 2, "luck": 0.5}

    def update(self, *_: object, **__: object) -> None:
        super().update()
        self.age += 1
        self.timer += 1 / 60


pygame.display.set_mode((8, 8))
tiles, balls = pygame.sprite.Group(), pygame.sprite.Group()
for i in range(10000):
    Tile(i % 100 * 32, 320 + i // 100 * 32)
for i in range(200):
    (BusyBall if os.environ.get("CROWD_VARS") == "1" else Ball)(15 * i, i)
hitstop.solid(tiles)
for _ in range(int(os.environ["CROWD_FRAMES"])):
    pygame.event.get()
    balls.update()
    pygame.display.flip()
