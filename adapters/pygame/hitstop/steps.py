"""Hitstop adapter for pygame: makes a step of each update, hit and collision response, so that a change has the right author.

The bodies are compared as such a method starts and as it returns. In a large world that is done only for the object that it was
called on and for its first argument, and any other change belongs to the step around it.
"""

from __future__ import annotations

import functools
import inspect
import re
from types import FunctionType
from typing import Any, Tuple

from . import source
from .clock import is_game_thread
from .patches import Call
from .session import Session, Step

STEP_METHODS = re.compile(
    r"(.+_)?update|on_(colli|hit|touch).*|hit|hurt.*|(take|get)_?(damage|hit)|damage.*|knock.*|die|.*collisions?")
DRAW_METHODS = ("draw", "render")
# How many bodies the comparisons of the whole world may read in one frame, beyond those around a group's update.
BODIES_A_FRAME = 400

Things = Tuple[object, ...]


@source.cached
def step_of(kind: type, name: str) -> Step:
    method = inspect.unwrap(getattr(kind, name))
    code = getattr(method, "__code__", None)
    return f"{kind.__name__}.{name}", source.start_of(code) if code else ""


class Steps:
    def __init__(self, session: Session) -> None:
        self.session = session
        self.world = session.world
        self.wrappers: set[object] = set()

    def follow(self, kind: type) -> None:
        """Makes steps of the methods of a class that has been seen."""
        for base in filter(source.is_game_class, kind.__mro__):
            for name in list(vars(base)):
                if name in DRAW_METHODS or STEP_METHODS.fullmatch(name):
                    self.wrap(base, name)

    def wrap(self, kind: type, name: str) -> None:
        method = vars(kind).get(name)
        if isinstance(method, FunctionType) and method not in self.wrappers and method.__code__.co_varnames[:1] == ("self",):
            wrapper = functools.wraps(method)(self.drawing(method) if name in DRAW_METHODS else self.stepping(method, name))
            self.wrappers.add(wrapper)
            type.__setattr__(kind, name, wrapper)

    def drawing(self, method: Call) -> Call:
        art, bodies = self.session.art, self.world.bodies

        def draw(self: object, *values: object, **named: object) -> Any:
            outer, art.owner = art.owner, bodies.get(id(self)) or art.owner
            try:
                return method(self, *values, **named)
            finally:
                art.owner = outer
        return draw

    def stepping(self, method: Call, name: str) -> Call:
        session, enter, leave = self.session, self.enter, self.leave
        known: dict[type, Step] = {}

        def step(self: object, *values: object, **named: object) -> Any:
            # Most calls are made within their own step. The rest is apart, since Python would set up its closures at every call.
            if known.get(type(self)) is not session.step:
                return as_a_step(self, values, named)
            return method(self, *values, **named) if values or named else method(self)

        def as_a_step(thing: object, values: Things, named: dict[str, object]) -> Any:
            ours = known[type(thing)] = step_of(type(thing), name)
            is_followed = session.has_started and not session.is_closed and not session.is_declared and is_game_thread()
            if session.step is ours or not is_followed or session.is_reading():
                return method(thing, *values, **named)
            outer = session.step
            things = (thing, *values[:1])
            is_wide = session.guard(lambda: enter(ours, things))
            # An exception leaves the step running, so that a crash is shown in it.
            result = method(thing, *values, **named)
            session.guard(lambda: leave(outer, things, is_wide))
            return result
        return step

    def write_changes(self, things: Things, is_wide: bool | None) -> None:
        session = self.session
        if is_wide:
            session.look(False)
        else:
            self.world.read(filter(None, map(self.world.bodies.get, map(id, things))))
        session.write()

    def enter(self, step: Step, things: Things) -> bool:
        session = self.session
        session.spent += 2 * (len(self.world.moving) + len(session.census.finder.graph.eager))
        is_wide = session.spent <= BODIES_A_FRAME
        self.write_changes(things, is_wide)
        session.step = step
        return is_wide

    def leave(self, outer: Step, things: Things, is_wide: bool | None) -> None:
        # A system that the game has named lasts until it names another.
        if not self.session.is_declared:
            self.write_changes(things, is_wide)
            self.session.step = outer
