"""Hitstop adapter for pygame: the functions of pygame that are replaced while the game is linked."""

from __future__ import annotations

import atexit
import functools
import os
import sys
import traceback
from types import FrameType, TracebackType
from typing import Callable, Iterable, Sequence

import pygame
from pygame.sprite import AbstractGroup, Sprite

from .body import Body
from .session import TICK_RATE, Session
from .world import X, Y

# With more moving bodies than this, a collision test writes only the sprite that it is about.
FEW_BODIES = 32
# A group's update is a step for each run of one class of sprite, up to this many.
STEPS_AN_UPDATE = 8
# A game that reads its events this often in one frame is waiting for one.
BUSY_POLLS = 100

Call = Callable[..., object]


def surround(holder: object, name: str, around: Call) -> None:
    """Replaces a function with one that is given the original, and then the arguments."""
    original = getattr(holder, name)
    setattr(holder, name, functools.wraps(original)(lambda *values, **named: around(original, *values, **named)))


def place_of(frame: FrameType) -> str:
    return f"{os.path.basename(frame.f_code.co_filename)}:{frame.f_lineno}"


def is_method(frame: FrameType) -> bool:
    return frame.f_code.co_varnames[:1] == ("self",) and frame.f_globals is not globals()


def install(session: Session) -> None:
    session.time.install()
    Loop(session).install()
    Sprites(session).install()
    atexit.register(session.finish)

    def crash(original: Call, kind: type[BaseException], error: BaseException, stack: TracebackType | None) -> None:
        if issubclass(kind, Exception):
            session.world.event(type="Panic", message=f"{kind.__name__}: {error}", stack="".join(traceback.format_tb(stack)))
        original(kind, error, stack)

    surround(sys, "excepthook", crash)


class Loop:
    """Finds the frames in the game's loop, and stands between it and the player."""

    def __init__(self, session: Session) -> None:
        self.session = session
        self.has_polled = False

    def install(self) -> None:
        controls = self.session.controls
        for name in ("flip", "update"):
            surround(pygame.display, name, self.show)
        surround(pygame.event, "get", lambda get, *values, **named: self.read(functools.partial(get, *values, **named)))
        surround(pygame.event, "pump", lambda pump: self.read(lambda: pump() or []) or None)
        surround(pygame.event, "poll", self.poll)
        surround(pygame.event, "wait", self.wait)
        surround(pygame.key, "get_pressed", lambda _: self.session.guard(self.session.start) or controls.keys())
        setattr(pygame.key, "get_mods", controls.mods)
        setattr(pygame.mouse, "get_pos", controls.mouse_position)
        setattr(pygame.mouse, "get_pressed", controls.mouse_buttons)

    def show(self, flip: Call, *values: object, **named: object) -> None:
        session = self.session
        if not session.is_headless:
            flip(*values, **named)
        # A second picture with no tick and no events since the first is part of the same frame.
        if session.ticks or session.polls or not self.has_polled:
            session.guard(session.end_frame)
        session.flips += 1

    def read(self, get: Callable[[], list[pygame.event.Event]]) -> list[pygame.event.Event]:
        session = self.session
        session.guard(session.end_frame if session.polls > BUSY_POLLS and session.is_held else session.start)
        session.polls += 1
        self.has_polled = True
        events = get()
        admitted = session.guard(lambda: session.controls.admit(events))
        return events if admitted is None else admitted

    def poll(self, poll: Callable[[], pygame.event.Event]) -> pygame.event.Event:
        while True:
            events = self.read(lambda: [poll()])
            if events:
                return events[0]

    def wait(self, wait: Callable[..., pygame.event.Event], timeout: int = 0) -> pygame.event.Event:
        """Plays empty frames until an event comes, so that timers fire and the inspector is obeyed."""
        session = self.session
        session.guard(session.start)
        until = session.time.now + timeout / 1000
        while True:
            event = pygame.event.poll() if session.is_held else self.poll(lambda: wait(1000 // TICK_RATE))
            if event.type != pygame.NOEVENT or (timeout and session.time.now >= until):
                return event
            session.guard(session.end_frame)


class Sprites:
    """Follows sprites into and out of groups, and makes steps of updates and collision tests."""

    def __init__(self, session: Session) -> None:
        self.session = session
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

    def born(self, original: Call, sprite: Sprite, *groups: object) -> None:
        if not self.session.is_closed:
            self.session.guard(lambda: self.census.loners.add(sprite))
            self.census.doubt([sprite])
        original(sprite, *groups)

    def regrouped(self, original: Call, sprite: Sprite, *values: object, **named: object) -> None:
        original(sprite, *values, **named)
        if not self.session.is_closed:
            self.census.loners.discard(sprite)
            self.census.doubt([sprite])

    def made(self, original: Call, group: AbstractGroup) -> None:
        original(group)
        self.census.last_new_group = self.world.frame
        self.session.guard(lambda: self.census.use(group))

    def listed(self, original: Call, group: AbstractGroup) -> object:
        self.session.guard(lambda: self.census.use(group))
        return original(group)

    def update(self, _: Call, group: AbstractGroup, *values: object, **named: object) -> None:
        session = self.session
        session.guard(session.start)
        outer, kind, steps = session.system, None, 0
        for sprite in group.sprites():
            if type(sprite) is not kind:
                kind = type(sprite)
                if kind.update is not Sprite.update and steps < STEPS_AN_UPDATE:
                    steps += 1
                    system = system_of(kind) if steps < STEPS_AN_UPDATE else ("Group.update", "")
                    session.guard(lambda: session.enter(*system))
            sprite.update(*values, **named)
        if steps:
            session.guard(lambda: session.enter(*outer))

    def collide(self, original: Call, sprite: Sprite, group: Iterable[Sprite], *values: object, **named: object) -> object:
        found = original(sprite, group, *values, **named)
        if self.session.has_started and not self.session.is_closed:
            caller = sys._getframe(2)
            hits = found if isinstance(found, list) else [found] if found else []
            test = named.get("collided", values[-1] if values else None)
            self.session.guard(lambda: self.tested(sprite, group, hits, test, caller))
        return found

    def tested(self, sprite: Sprite, group: Iterable[Sprite], hits: Sequence[object], test: object, caller: FrameType) -> None:
        """Writes the move that led to a collision test, and what the test found."""
        world, census = self.world, self.census
        body = world.bodies.get(id(sprite))
        if not body:
            census.take(False)
            body = world.bodies.get(id(sprite))
        if not body:
            return
        others = [other for other in map(world.bodies.get, map(id, hits)) if other and other is not body]
        if not census.is_stopped.get(body.kind) or callable(test):
            self.learn(body, group, others, test)
        while caller.f_back and caller.f_globals is vars(pygame.sprite):
            caller = caller.f_back
        # The move is the doing of the method that called a helper, not of the helper.
        if caller.f_back and not is_method(caller) and is_method(caller.f_back):
            caller = caller.f_back
        if body.pushed_axis is not None:
            self.write_push(body)
        world.read(list(world.moving) if len(world.moving) <= FEW_BODIES else (body,))
        world.read(others)
        for other in others:
            if other.marks.get("solid") or body.marks.get("solid"):
                body.last_contact = other.last_contact = world.frame
                body.pushed_axis = body.last_axis
                world.events.append('{"type":"Contact","a":%d,"b":%d}' % (body.id, other.id))
            else:
                world.events.append('{"type":"Overlap","entity":%d,"other":%d}' % (body.id, other.id))
        if world.set or world.events:
            code = caller.f_code
            self.session.write_input()
            self.session.system = (getattr(code, "co_qualname", code.co_name).replace("<module>", "Game"), place_of(caller))
            world.write(*self.session.system)

    def write_push(self, body: Body) -> None:
        """Games push a body out along one axis and then move it along the other, with no call between that we could see."""
        axis, body.pushed_axis = body.pushed_axis, None
        state = body.read(body.get())
        if body.last_contact == self.world.frame and state[X] != body.state[X] and state[Y] != body.state[Y]:
            self.world.update(body, (state[X], *body.state[Y:]) if axis == X else (body.state[X], state[Y], *body.state[Y + 1:]))
            self.world.write(*self.session.system)

    def learn(self, body: Body, group: Iterable[Sprite], others: list[Body], test: object) -> None:
        census = self.census
        members = group.spritedict if isinstance(group, AbstractGroup) else group if isinstance(group, list) else ()
        first = self.world.bodies.get(id(next(iter(members), None)))
        if body.marks.get("solid"):
            if first:
                census.learn(first.kind, True)
        elif first or others:
            meets_solid = any(other and other.marks.get("solid") for other in (first, *others))
            census.learn(body.kind, meets_solid)
            is_rect_test = getattr(test, "__module__", "") != "pygame.sprite" or getattr(test, "__name__", "") == "collide_rect"
            if meets_solid and not is_rect_test and body.kind not in census.has_unseen_shape:
                census.has_unseen_shape.add(body.kind)
                census.doubt_kinds((body.kind,))
                message = f"hitstop: {body.label} meets solids by a mask, a circle or a ratio, so its rect is not checked against them"
                self.world.event(type="Log", level="warning", message=message, entity=body.id)


def system_of(kind: type[Sprite]) -> tuple[str, str]:
    code = getattr(kind.update, "__code__", None)
    return f"{kind.__name__}.update", f"{os.path.basename(code.co_filename)}:{code.co_firstlineno}" if code else ""
