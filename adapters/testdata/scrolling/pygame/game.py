"""Draws through a camera first, and then updates, which moves the walker and gives it another image."""

import pygame


class Post(pygame.sprite.Sprite):
    def __init__(self, x: int) -> None:
        super().__init__(everything)
        self.image = pygame.Surface((8, 8))
        self.rect = pygame.Rect(x, 50, 8, 8)


class Walker(pygame.sprite.Sprite):
    rect: pygame.Rect

    def __init__(self) -> None:
        super().__init__(everything)
        self.rect = pygame.Rect(1000, 100, 16, 16)
        self.update()

    def update(self, *_: object, **__: object) -> None:
        self.rect.x = min(self.rect.x + 5, 1070)
        self.image = pygame.Surface((16, 16), pygame.SRCALPHA)
        self.image.fill("white", (4, 0, 8, 16))


screen = pygame.display.set_mode((320, 240))
everything = pygame.sprite.Group()
walker, posts = Walker(), [Post(1040), Post(1080)]
grass = pygame.Surface((8, 8))
ledges = [(grass, pygame.Rect(1000 + 8 * i, 200, 8, 8)) for i in range(70)]
while not pygame.event.get(pygame.QUIT):
    camera_x = walker.rect.x - 100
    for sprite in everything:
        if sprite.image and sprite.rect:
            screen.blit(sprite.image, sprite.rect.move(-camera_x, 0))
    for image, rect in ledges:
        screen.blit(image, rect.move(-camera_x, 0))
    everything.update()
    pygame.display.flip()
