"""A view from above: a title screen, measured frames, Rect's own tests, timers, key events and a level that starts again."""

import random
import sys

import hitstop
import pygame

MAP = ["############", "#..........#", "#.h...#....#", "#..........#", "############"]
SPAWN = pygame.USEREVENT + 1


class Thing(pygame.sprite.Sprite):
    def __init__(self, center: tuple[float, float], size: int, *groups: pygame.sprite.Group) -> None:
        super().__init__(*groups)
        self.image = pygame.Surface((size, size))
        self.rect: pygame.rect.Rect = self.image.get_rect(center=center)
        self.pos = pygame.Vector2(center)


class Spark(Thing):
    def update(self, *_: object, **__: object) -> None:
        self.rect.y -= 3


class Bullet(Thing):
    def update(self, *_: object, **__: object) -> None:
        self.pos.x += 400 * level.dt
        self.rect.centerx = round(self.pos.x)
        if pygame.sprite.spritecollideany(self, level.obstacles):
            self.kill()


class Hero(Thing):
    def __init__(self, center: tuple[float, float], *groups: pygame.sprite.Group) -> None:
        super().__init__(center, 40, *groups)
        self.hitbox = self.rect.inflate(-16, -16)

    def update(self, *_: object, **__: object) -> None:
        keys = pygame.key.get_pressed()
        for axis, way in enumerate((keys[pygame.K_d] - keys[pygame.K_a], keys[pygame.K_s] - keys[pygame.K_w])):
            self.pos[axis] += way * 200 * level.dt
            setattr(self.hitbox, "xy"[axis], round(self.pos[axis]) - 12)
            for wall in level.obstacles:
                if wall.rect and wall.rect.colliderect(self.hitbox):
                    setattr(self.hitbox, "xy"[axis], wall.rect[axis] - 24 if way > 0 else wall.rect[axis] + 32)
                    self.pos[axis] = self.hitbox.center[axis]
        self.rect.center = self.hitbox.center


class Level:
    def __init__(self) -> None:
        self.dt = 0.0
        self.visible, self.obstacles = pygame.sprite.Group(), pygame.sprite.Group()
        for y, row in enumerate(MAP):
            for x, cell in enumerate(row):
                if cell == "#":
                    Thing((32 * x + 16, 32 * y + 16), 32, self.visible, self.obstacles)
                elif cell == "h":
                    self.hero = Hero((32 * x + 16, 32 * y + 16), self.visible)
        hitstop.solid(self.obstacles)


pygame.init()
screen = pygame.display.set_mode((384, 160))
while pygame.event.wait().type != pygame.KEYDOWN:
    pygame.display.update()
level, clock = Level(), pygame.time.Clock()
pygame.time.set_timer(SPAWN, 300)
while True:
    for event in pygame.event.get():
        if event.type == pygame.QUIT:
            sys.exit()
        elif event.type == SPAWN:
            Spark((random.randrange(384), 150), 4, level.visible)
        elif event.type == pygame.KEYDOWN and event.key == pygame.K_x:
            Bullet(level.hero.hitbox.center, 6, level.visible)
        elif event.type == pygame.KEYDOWN and event.key == pygame.K_r:
            level = Level()
    level.dt = clock.tick(60) / 1000
    level.visible.update()
    level.visible.draw(screen)
    pygame.display.update()
