"""A sword hit, a knockback and a fast bullet, in plain objects that the adapter has to find."""

from __future__ import annotations

import pygame

DT = 1 / 60
GRAVITY, KNOCKBACK, FRICTION, BULLET_SPEED = 600, 200, 600, 60


class Fighter:
    def __init__(self, name: str, x: float, hp: int) -> None:
        self.name = name
        self.x, self.y, self.w, self.h = x, 100.0, 16, 16
        self.vx = self.vy = 0.0
        self.hp = hp
        self.state = "idle"
        self.sword: pygame.Rect | None = None

    def update(self) -> None:
        self.x += self.vx * DT
        self.vx = max(self.vx - FRICTION * DT, 0)
        self.vy += GRAVITY * DT
        self.y += self.vy * DT
        if self.y + self.h > floor.top:
            self.y, self.vy = floor.top - self.h, 0

    def hit(self) -> None:
        self.hp -= 1
        self.state = "stun"
        self.vx = KNOCKBACK


pygame.init()
screen = pygame.display.set_mode((400, 140))
clock = pygame.time.Clock()
floor, wall = pygame.Rect(0, 116, 400, 16), pygame.Rect(1200, 0, 2, 60)
player, enemy = Fighter("player", 100, 5), Fighter("enemy", 124, 3)
bullets: list[pygame.Rect] = []
frame = 0
while not pygame.event.get(pygame.QUIT):
    frame += 1
    player.sword = pygame.Rect(player.x + player.w, player.y + 6, 24, 4) if 20 <= frame <= 25 else None
    player.update()
    enemy.update()
    if player.sword and enemy.state == "idle" and player.sword.colliderect(enemy.x, enemy.y, enemy.w, enemy.h):
        enemy.hit()
    for bullet in bullets[:]:
        bullet.x += BULLET_SPEED
        if bullet.colliderect(wall) or bullet.x > 1600:
            bullets.remove(bullet)
    if frame == 5:
        bullets.append(pygame.Rect(990, 28, 4, 4))
    screen.fill("black")
    for fighter in (player, enemy):
        pygame.draw.rect(screen, "white", pygame.Rect(fighter.x, fighter.y, fighter.w, fighter.h))
    pygame.display.flip()
    clock.tick(60)
