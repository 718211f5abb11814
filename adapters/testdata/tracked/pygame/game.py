"""Bodies that keep their state behind properties, tracked or not, and one whose unit is declared."""

import random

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


class Vector:
    def __init__(self, x: float, y: float) -> None:
        self._axes = [x, y]

    @property
    def x(self) -> float:
        return self._axes[0]

    @x.setter
    def x(self, value: float) -> None:
        self._axes[0] = value

    y = property(lambda self: self._axes[1])


class Bird(pygame.sprite.Sprite):
    """It is not tracked, and has no rect."""

    pos: Vector
    vel: Vector

    def __init__(self) -> None:
        super().__init__(sprites)
        self.pos = Vector(0, 40)
        self.vel = Vector(3, 0)
        self.w = self.h = 4
        self.on_ground: object = False


class Slime(pygame.sprite.Sprite):
    """It is not tracked either, and one of its well-known properties changes it."""

    rect: pygame.Rect

    def __init__(self) -> None:
        super().__init__(sprites)
        self.rect, self.reads = pygame.Rect(50, 0, 10, 10), 0

    @property
    def hitbox(self) -> pygame.Rect:
        box = pygame.Rect(self.rect)
        box.h = 6
        return box

    @property
    def velocity(self) -> pygame.Vector2:
        return pygame.Vector2(0, 1)

    @property
    def health(self) -> int:
        return 20 - self.rect.y

    @property
    def grounded(self) -> bool:
        self.reads += 1
        return True

    @property
    def danger(self) -> int:
        raise SystemExit("a getter ran")


class Moth(pygame.sprite.Sprite):
    """It is not tracked, and its properties change the game through what they call."""

    rect: pygame.Rect

    def __init__(self) -> None:
        super().__init__(sprites)
        self.rect, self.reads = pygame.Rect(80, 0, 4, 4), 0

    @property
    def vx(self) -> float:
        return random.random()

    @property
    def hp(self) -> int:
        return self.count_read()

    @property
    def on_ground(self) -> bool:
        return bool(pygame.sprite.spritecollide(self, slimes, True))

    @property
    def health(self) -> int:
        return self.hp

    @property
    def vy(self) -> int:
        box = self.rect
        box.y += 1
        return 1

    @property
    def dx(self) -> int:
        return len(pygame.event.get())

    @property
    def dy(self) -> int:
        return len(Probe(sprites).groups())

    def count_read(self) -> int:
        self.reads += 1
        return self.reads


class Invader(pygame.sprite.Sprite):
    """Its class holds its velocity."""

    rect: pygame.Rect
    dx = 0

    def __init__(self) -> None:
        super().__init__(sprites)
        self.rect = pygame.Rect(0, 80, 4, 4)


class Probe(pygame.sprite.Sprite):
    rect: pygame.Rect


class Snail(pygame.sprite.Sprite):
    """Its ground flag is a collision test, which the game never makes."""

    rect: pygame.Rect

    def __init__(self) -> None:
        super().__init__(sprites)
        self.rect = pygame.Rect(50, 12, 10, 10)

    @property
    def on_ground(self) -> bool:
        return self.count_collisions() > 0

    def count_collisions(self) -> int:
        probe = Probe()
        probe.rect = pygame.Rect(self.rect)
        return len(pygame.sprite.spritecollide(self, slimes, False) + pygame.sprite.spritecollide(probe, slimes, False))


pygame.init()
pygame.display.set_mode((100, 100))
hero, belt = Hero(), {"x": 0, "y": 50, "w": 8, "h": 8, "vx": 2, "vy": 0}
sprites = pygame.sprite.Group()
bird, slime, snail, moth = Bird(), Slime(), Snail(), Moth()
invader = Invader()
slimes = pygame.sprite.Group(slime)
grounds = [False, slime, None, 1, 0]
hitstop.track("hero", hero)
hitstop.track("Snail", snail)
hitstop.track("belt", belt, per_frame=False)
while not pygame.event.get(pygame.QUIT):
    hero.rect.x += int(hero.velocity.x)
    hero.hp -= 1
    belt["x"] += 2
    sprites.update()
    bird.pos.x += bird.vel.x
    bird.on_ground = grounds[slime.rect.y % len(grounds)]
    slime.rect.y += 1
    Invader.dx += 1
    invader.rect.x += invader.dx
    pygame.display.flip()
