"""A click on Start begins a game in which every kind of input leaves its mark on the player."""

from __future__ import annotations

import pygame


class Player:
    def __init__(self, clicked: int) -> None:
        self.rect = pygame.Rect(100, 100, 16, 16)
        self.clicked = clicked
        self.typed = self.place = ""
        self.taps = self.wheel = self.swept = self.touched = 0
        self.tilt = 0.0

    def handle(self, event: pygame.event.Event) -> None:
        if event.type == pygame.KEYDOWN:
            self.typed += event.unicode
            self.place = str(event.scancode)
            # pygame-ce can be asked instead.
            self.taps += event.key == pygame.K_SPACE and not hasattr(pygame.key, "get_just_pressed")
        elif event.type == pygame.MOUSEWHEEL:
            self.wheel += event.y
        elif event.type == pygame.FINGERDOWN:
            self.touched = round(event.x * 320)

    def update(self) -> None:
        self.rect.x += 2 * pygame.key.get_pressed()[pygame.K_RIGHT]
        self.swept += pygame.mouse.get_rel()[0]
        if hasattr(pygame.key, "get_just_pressed"):
            self.taps += getattr(pygame.key, "get_just_pressed")()[pygame.K_SPACE]
        for pad in pads:
            self.tilt += pad.get_axis(0) * pad.get_button(0)


pygame.init()
pygame.display.set_caption("Menu")
screen = pygame.display.set_mode((320, 240))
clock = pygame.time.Clock()
start_button = pygame.Rect(0, 0, 200, 200)
pads = []
player = None
while True:
    for event in pygame.event.get():
        if event.type == pygame.JOYDEVICEADDED:
            pads.append(pygame.joystick.Joystick(event.device_index))
        elif player:
            player.handle(event)
        elif event.type == pygame.MOUSEBUTTONDOWN and start_button.collidepoint(event.pos):
            player = Player(sum(event.pos))
            pygame.mouse.get_rel()
    if player:
        player.update()
    screen.fill("navy")
    pygame.draw.rect(screen, "white", player.rect if player else start_button)
    pygame.display.flip()
    clock.tick(60)
