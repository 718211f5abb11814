"""A platformer on pygame's sprites. The arrow keys walk, and space jumps.

Run "inspector init" here, then "inspector -- python3 game.py".
"""

from __future__ import annotations

import random

import hitstop
import pygame

TILE = 32
GRAVITY, WALK_SPEED, JUMP_SPEED, TERMINAL_SPEED = 1, 3, 12, 12
# Rects have no slopes, so the ramp is made of steps this high, which the player walks up.
STEP = 4

everything, walls, ledges, coins = (pygame.sprite.Group() for _ in range(4))


class Block(pygame.sprite.Sprite):
    rect: pygame.Rect

    def __init__(self, name: str, rect: tuple[int, int, int, int], color: str, *groups: pygame.sprite.Group) -> None:
        super().__init__(everything, *groups)
        self.name = name
        self.rect = pygame.Rect(rect)
        self.image = pygame.Surface(self.rect.size)
        self.image.fill(color)


def touching(block: Block, group: pygame.sprite.Group) -> list[Block]:
    return [other for other in pygame.sprite.spritecollide(block, group, False) if isinstance(other, Block)]


class Lift(Block):
    way = 1

    def update(self, *_: object, **__: object) -> None:
        self.rect.x += self.way
        if not 540 < self.rect.x < 660:
            self.way = -self.way


class Player(Block):
    def __init__(self) -> None:
        super().__init__("player", (70, 322, 20, 30), "#3a86ff")
        self.vel = pygame.Vector2()
        self.on_ground = True

    def update(self, *_: object, **__: object) -> None:
        keys = pygame.key.get_pressed()
        self.vel.x = (keys[pygame.K_RIGHT] - keys[pygame.K_LEFT]) * WALK_SPEED
        self.vel.y = -JUMP_SPEED if self.on_ground and keys[pygame.K_SPACE] else min(self.vel.y + GRAVITY, TERMINAL_SPEED)
        self.walk()
        self.fall()
        if pygame.sprite.spritecollide(self, coins, True):
            hitstop.log("took the coin", self)

    def walk(self) -> None:
        self.rect.x += int(self.vel.x)
        for wall in touching(self, walls):
            if self.on_ground and self.rect.bottom - wall.rect.top <= STEP:
                self.rect.bottom = wall.rect.top
            elif self.vel.x > 0:
                self.rect.right = wall.rect.left
            else:
                self.rect.left = wall.rect.right

    def fall(self) -> None:
        feet = self.rect.bottom
        self.rect.y += int(self.vel.y)
        below = [ledge for ledge in touching(self, ledges) if feet <= ledge.rect.top] + touching(self, walls)
        hitstop.ray(self.rect.centerx, feet, self.rect.centerx, self.rect.bottom, below[0] if below else None)
        self.on_ground = bool(below) and self.vel.y > 0
        if self.on_ground:
            self.rect.bottom = min(block.rect.top for block in below)
            self.vel.y = 0
            hitstop.draw({"circle": 3, "offset": self.rect.midbottom}, "#2a9d8f")


def build_level() -> None:
    for column in range(25):
        Block("tile", (column * TILE, 352, TILE, TILE), "#444455", walls)
    for x in (0, 768):
        Block("wall", (x, 0, TILE, 352), "#444455", walls)
    for step, height in enumerate((1, 2, 3, 4, 3, 2, 1)):
        Block("ramp", (320 + step * TILE, 352 - height * STEP, TILE, height * STEP), "#666677", walls)
    Block("crate", (random.randrange(700, 740), 328, 24, 24), "#b5835a", walls)
    Block("ledge", (130, 310, 96, 8), "#2a9d8f", ledges)
    Block("ledge", (450, 280, 64, 8), "#2a9d8f", ledges)
    Lift("lift", (560, 220, 80, 8), "#8338ec", ledges)
    Block("coin", (242, 328, 16, 16), "#ffbe0b", coins)
    Player()
    hitstop.solid(walls)
    hitstop.solid(ledges, one_way=True)


def main() -> None:
    pygame.init()
    screen = pygame.display.set_mode((800, 384))
    clock = pygame.time.Clock()
    build_level()
    while not any(event.type == pygame.QUIT for event in pygame.event.get()):
        everything.update()
        screen.fill("#dfe7ef")
        everything.draw(screen)
        pygame.display.flip()
        clock.tick(60)


if __name__ == "__main__":
    main()
