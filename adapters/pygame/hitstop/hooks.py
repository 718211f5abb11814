"""Hitstop adapter for pygame: the functions of pygame that are replaced while the game is linked."""

from __future__ import annotations

import atexit
import sys
import traceback
from types import FrameType, TracebackType
from typing import Any, Iterable, Sequence

import pygame
from pygame.sprite import AbstractGroup, Sprite

from . import source
from .body import Body
from .devices import Devices
from .patches import Call, replace, surround
from .session import GAME, Session
from .steps import Steps, step_of

# With more moving bodies than this, a collision test writes only the sprite that it is about.
FEW_BODIES = 32
# A group's update is a step for each run of one class of sprite, up to this many.
STEPS_AN_UPDATE = 8

real_update = pygame.display.update


def install(session: Session) -> None:
    session.time.install()
    session.art.install()
    steps = Steps(session)
    session.census.on_class = steps.follow
    Devices(session).install()
    Display(session).install()
    Sprites(session, steps).install()
    atexit.register(session.finish)

    def crash(original: Call, kind: type[BaseException], error: BaseException, stack: TracebackType | None) -> None:
        if issubclass(kind, Exception):
            session.world.event(type="Panic", message=f"{kind.__name__}: {error}", stack="".join(traceback.format_tb(stack)))
        original(kind, error, stack)

    surround(sys, "excepthook", crash)


class Display:
    """Ends a frame as the game shows its picture, and keeps the window of a headless run out of sight."""

    def __init__(self, session: Session) -> None:
        self.session = session

    def install(self) -> None:
        for name in ("flip", "update"):
            surround(pygame.display, name, self.show)
        if self.session.is_headless:
            surround(pygame.display, "set_mode", self.set_mode)
            surround(pygame.event, "set_grab", lambda *_: None)
        if hasattr(pygame, "Window"):
            self.replace_window(getattr(pygame, "Window"))

    def set_mode(self, original: Call, size: Sequence[int] = (0, 0), flags: int = 0, *values: object, **named: object) -> object:
        return original(size, flags & ~pygame.FULLSCREEN & ~pygame.SHOWN | pygame.HIDDEN, *values, **named)

    def replace_window(self, real: Any) -> None:
        """pygame-ce's Window has a surface and a flip of its own."""
        session = self.session

        def start(window: object, *values: object, **named: object) -> None:
            if session.is_headless:
                named["hidden"] = True
            real.__init__(window, *values, **named)

        def get_surface(window: object) -> object:
            session.controls.window = real.get_surface(window)
            return session.controls.window

        methods = {"__init__": start, "get_surface": get_surface, "flip": lambda window: self.show(real.flip, window)}
        replace(pygame, "Window", type("Window", (real,), methods))

    def show(self, flip: Call, *values: object, **named: object) -> None:
        session = self.session
        if session.tester and session.tester.notice:
            with session.tester.showing(session.controls.surface()):
                flip(*values, **named)
                if flip is real_update:
                    # The game may have updated only a part of the window.
                    real_update()
        elif not session.is_headless:
            flip(*values, **named)
        # A second picture with no tick and no events since the first is part of the same frame.
        if session.ticks or session.polls or not session.has_polled:
            session.guard(session.end_frame)
        session.flips += 1


class Sprites:
    """Follows sprites into and out of groups, and makes steps of updates and collision tests."""

    def __init__(self, session: Session, steps: Steps) -> None:
        self.session = session
        self.steps = steps
        self.census = session.census
        self.world = session.world

    def install(self) -> None:
        surround(Sprite, "__init__", self.born)
        for name in ("add_internal", "remove_internal", "kill"):
            surround(Sprite, name, self.regrouped)
        surround(AbstractGroup, "__init__", self.made)
        for kind in (AbstractGroup, pygame.sprite.OrderedUpdates, pygame.sprite.LayeredUpdates, pygame.sprite.GroupSingle):
            if "sprites" in vars(kind):
                surround(kind, "sprites", self.listed)
        surround(AbstractGroup, "update", self.update)
        surround(pygame.sprite, "spritecollide", self.collide)
        surround(pygame.sprite, "spritecollideany", self.collide)

    def is_in_play(self) -> bool:
        return not (self.session.is_closed or self.session.is_reading())

    def born(self, original: Call, sprite: Sprite, *groups: object, **named: object) -> None:
        if self.is_in_play():
            self.session.guard(lambda: self.census.loners.add(sprite))
            self.census.doubt([sprite])
        original(sprite, *groups, **named)

    def regrouped(self, original: Call, sprite: Sprite, *values: object, **named: object) -> None:
        original(sprite, *values, **named)
        if self.is_in_play():
            self.census.loners.discard(sprite)
            self.census.doubt([sprite])

    def made(self, original: Call, group: AbstractGroup) -> None:
        original(group)
        if self.is_in_play():
            self.census.last_new_group = self.world.frame
            self.session.guard(lambda: self.census.use(group))

    def listed(self, original: Call, group: AbstractGroup) -> object:
        self.session.guard(lambda: self.census.use(group))
        return original(group)

    def update(self, _: Call, group: AbstractGroup, *values: object, **named: object) -> None:
        session = self.session
        session.guard(session.start)
        outer, kind, steps = session.step, None, 0
        for sprite in group.sprites():
            if type(sprite) is not kind:
                kind = type(sprite)
                if kind.update is not Sprite.update and steps < STEPS_AN_UPDATE and not session.is_declared:
                    steps += 1
                    step = step_of(kind, "update") if steps < STEPS_AN_UPDATE else ("Group.update", "")
                    session.guard(lambda: session.enter(step))
            if values or named:
                sprite.update(*values, **named)
            else:
                sprite.update()
        if steps:
            session.guard(lambda: session.enter(session.step if session.is_declared else outer))

    def collide(self, original: Call, sprite: Sprite, group: Iterable[Sprite], *values: object, **named: object) -> object:
        found = original(sprite, group, *values, **named)
        if self.session.has_started and self.is_in_play():
            caller = next(source.game_frames(), None)
            hits = found if isinstance(found, list) else [found] if found else []
            test = named.get("collided", values[-1] if values else None)
            self.session.guard(lambda: self.tested(original.__name__, sprite, hits, test, caller))
        return found

    def tested(self, function: str, sprite: Sprite, hits: Sequence[object], test: object, caller: FrameType | None) -> None:
        """Writes the move that led to a collision test, and what the test found."""
        world, session = self.world, self.session
        if any(id(each) not in world.bodies for each in (sprite, *hits)):
            self.census.take(False)
        body = world.bodies.get(id(sprite))
        if not body:
            return
        others = [other for other in map(world.bodies.get, map(id, hits)) if other and other is not body]
        self.census.note_test(body.kind, kind_of_test(test))
        world.read(list(world.moving) if len(world.moving) <= FEW_BODIES else (body,))
        world.read(others)
        for other in others:
            world.events.append(touch_of(body, other))
            world.event(type="Handled", a=body.id, b=other.id, signal=function, source=caller and source.place_of(caller))
        outer = session.step
        if caller and not session.is_declared:
            session.step = self.step_for(caller, sprite)
        session.write()
        session.step = outer

    def step_for(self, caller: FrameType, sprite: Sprite) -> tuple[str, str]:
        """A sprite's method that tests for collisions is a step from now on, so that the push that follows is its doing too."""
        code = caller.f_code
        holder = next((base for base in type(sprite).__mro__ if getattr(vars(base).get(code.co_name), "__code__", None) is code), None)
        if holder:
            self.steps.wrap(holder, code.co_name)
        if self.session.step is not GAME and not holder:
            return self.session.step
        return getattr(code, "co_qualname", code.co_name).replace("<module>", GAME[0]), source.start_of(code)


def kind_of_test(test: object) -> str:
    name = getattr(test, "__name__", type(test).__name__)
    return "mask" if name == "collide_mask" else "circle" if name.startswith("collide_circle") else "rect"


def touch_of(body: Body, other: Body) -> str:
    if other.marks.get("solid") or body.marks.get("solid"):
        return '{"type":"Contact","a":%d,"b":%d}' % (body.id, other.id)
    return '{"type":"Overlap","entity":%d,"other":%d}' % (body.id, other.id)
