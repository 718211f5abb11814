"""The many ways in which games keep their worlds, and things that only look like bodies. It names nothing but two tracked objects."""

from __future__ import annotations

from types import SimpleNamespace
from typing import Any

import hitstop
import pygame

TILE_SIZE = 8


class Guard:
    armour = 2

    def __init__(self) -> None:
        self.pos = [100, 50]

    def rect(self) -> pygame.Rect:
        return pygame.Rect(self.pos[0] - 2, self.pos[1] - 4, 4, 8)

    def update(self) -> None:
        self.pos[0] += 1

    def hit(self) -> None:
        self.armour -= 1


class Hero:
    def __init__(self) -> None:
        self.rect = pygame.Rect(200, 100, 10, 20)
        self.hurtbox = pygame.Rect(202, 104, 6, 12)
        self.stats: dict[str, Any] = {"hp": 5, "bag": {"keys": [1]}}
        self.steps = list(range(1, 41))
        self.note = "é" * 300
        self.target: Guard | None = None
        self.image = pygame.Surface((16, 16), pygame.SRCALPHA)
        self.image.fill("white", (12, 8, 4, 8))

    @property
    def danger(self) -> int:
        raise SystemExit("a getter ran")


def level(name: str, top: str) -> dict[str, Any]:
    return {"rows": [top, "#..#", "#..#", "####"], "crates": [{"name": name, "x": 8, "y": 8, "w": 8, "h": 8}]}


levels = [level("first crate", "####"), level("second crate", "#..#")]
current_level = 0


def main() -> None:
    global current_level
    screen = pygame.display.set_mode((320, 240))
    camera = pygame.Rect(100, 0, 320, 240)
    hud = {"bar": pygame.Rect(0, 0, 50, 5)}
    quit_button = pygame.Rect(280, 0, 40, 20)
    portrait = pygame.Surface((8, 8))
    portrait_rect = portrait.get_rect(center=(300, 200))
    player, guards = Hero(), [Guard()]
    sparks: list[SimpleNamespace] = []
    ghost = SimpleNamespace(x=150, y=150, w=20, h=20, image=pygame.Surface((20, 20)))
    hitstop.track("ghost", ghost, inset=(1, 2, 3, 4), offset=(10, 0), sensor=lambda item: item.x > 150)
    hitstop.track("faulty", pygame.Rect(0, 0, 1, 1), offset="no list")
    hitstop.tiles("flat", [0, 1, 1, 0, 0, 1], TILE_SIZE, columns=3)
    hitstop.tiles("keyed", {"-1;2": {"type": "rock"}, "1;2": {"type": "ice"}}, TILE_SIZE)
    for frame in range(1, 100):
        player.stats["hp"] -= len(pygame.event.get(pygame.KEYDOWN))
        for guard in guards:
            guard.update()
        if frame == 3:
            sparks.append(SimpleNamespace(x=1, y=1, radius=1))
            guards[0].hit()
            hitstop.damaged(guards[0], player, 1)
            hitstop.knockback(guards[0], (60, 0), player)
            hitstop.collision(player, ghost, 1, 0)
        elif frame == 4:
            sparks.clear()
            ghost.x = 151
        elif frame == 6:
            player.target, current_level = guards.pop(), 1
        camera.x += 1
        screen.fill("black")
        if frame < 8:
            screen.blit(player.image, player.rect.move(-camera.x, 0))
        screen.blit(ghost.image, (ghost.x - camera.x, ghost.y))
        screen.blit(portrait, portrait_rect)
        for rect in (hud["bar"], quit_button):
            pygame.draw.rect(screen, "white", rect)
        pygame.display.flip()


main()
