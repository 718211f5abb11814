"""Hitstop adapter for pygame: the world as last described, and the trace lines that bring it up to date."""

from __future__ import annotations

import math
from functools import lru_cache
from typing import Callable, Iterable

from .body import PER_SECOND_RATIO, Body, State, layout_of, to_json

# A move of more body lengths than this, which no speed accounts for, is a respawn or a wrap round the screen.
LEAP_LENGTHS = 4
LEAP_OVER_SPEED = 2
# More bodies that have never moved than this are searched for changes over several frames.
STILL_A_FRAME = 400
# The places in a State.
X, Y, WIDTH, HEIGHT, VX, VY = range(6)


@lru_cache(maxsize=4096)
def heading(system: str, source: str) -> str:
    return f',"system":{to_json(system)}' + (f',"source":{to_json(source)}' if source else "")


class World:
    def __init__(self) -> None:
        self.frame = 0
        # The frame's length in seconds.
        self.dt = 1 / 60
        # By the id() of what each one reads.
        self.bodies: dict[int, Body] = {}
        self.moving: dict[Body, None] = {}
        self.unread_still: list[Body] = []
        # Whether a kind of object's velocity is a distance a frame. It is learnt from the first move.
        self.per_frame: dict[type, bool] = {}
        self.last_id = 0
        # Trace lines not yet sent.
        self.lines: list[str] = []
        # The parts of the next line.
        self.set: dict[int, str] = {}
        self.removed: dict[int, list[str]] = {}
        self.destroyed: list[int] = []
        self.events: list[str] = []

    def new_id(self) -> int:
        self.last_id += 1
        return self.last_id

    def add(self, key: int, get: Callable[[], object]) -> Body | None:
        layout = layout_of(get())
        if layout:
            self.bodies[key] = Body(self.new_id(), get, layout)
        return self.bodies.get(key)

    def replace(self, old: object, new: object) -> None:
        """Keeps the body of a Rect that the game makes anew as it moves."""
        if type(new) is type(old) and id(old) in self.bodies and id(new) not in self.bodies:
            self.bodies[id(new)] = self.bodies.pop(id(old))
            self.bodies[id(new)].get = lambda: new

    def remove(self, key: int) -> None:
        body = self.bodies.pop(key, None)
        if body:
            self.moving.pop(body, None)
            self.destroyed.append(body.id)
            body.get = lambda: None

    def put(self, id: int, sent: dict[str, str], components: dict[str, object]) -> None:
        """Sets the components that differ from those sent, and removes those that are None."""
        for name, value in components.items():
            text = to_json(value)
            if text == sent.get(name, "null"):
                continue
            sent[name] = text
            if value is None:
                self.removed.setdefault(id, []).append(name)
            else:
                self.set[id] = f'{self.set.get(id, "")},"{name}":{text}'

    def describe(self, body: Body) -> None:
        state = body.read(body.get())
        self.put(body.id, body.sent, body.components(state))
        if not body.state:
            body.state = (math.nan, math.nan, *state[WIDTH:HEIGHT + 1], *[math.nan] * (len(state) - VX))
            self.update(body, state)

    def read(self, bodies: Iterable[Body]) -> None:
        for body in bodies:
            try:
                state = body.read(body.get())
                if state != body.state:
                    self.update(body, state)
            except (AttributeError, TypeError):
                pass  # It has gone, or one of its fields is None for now.

    def read_some_still(self) -> None:
        if not self.unread_still:
            self.unread_still = list(self.bodies.values())
        some = [body for body in self.unread_still[-STILL_A_FRAME:] if body not in self.moving]
        del self.unread_still[-STILL_A_FRAME:]
        self.read(some)

    def update(self, body: Body, state: State) -> None:
        old, body.state = body.state, state
        x, y = state[X], state[Y]
        dx, dy = x - old[X], y - old[Y]
        text = ""
        if dx or dy:
            text = ',"Transform":{"position":[%.12g,%.12g]}' % (x, y)
            if body.sent and dx == dx:
                self.moved(body, dx, dy, old)
        if body.layout.velocity:
            text += self.velocity_change(body, state[VX], state[VY], dx, dy)
        health_at = body.layout.health_at
        if health_at and state[health_at] != old[health_at]:
            text += ',"Health":{"hp":%.9g}' % state[health_at]
        if body.layout.flag and state[-1] != old[-1]:
            text += ',"Body":{"grounded":%s}' % ("true" if state[-1] else "false")
        if state[WIDTH] != old[WIDTH] or state[HEIGHT] != old[HEIGHT]:
            self.put(body.id, body.sent, body.components(state))
        if text:
            self.set[body.id] = self.set.get(body.id, "") + text

    def is_per_frame(self, body: Body) -> bool | None:
        return body.marks.get("per_frame", self.per_frame.get(body.kind))

    def velocity_change(self, body: Body, vx: float, vy: float, dx: float, dy: float) -> str:
        per_frame = self.is_per_frame(body)
        if per_frame is None and (vx or vy):
            if not math.hypot(dx, dy) > 0:
                return ""
            per_frame = self.per_frame[body.kind] = math.hypot(vx, vy) < PER_SECOND_RATIO * math.hypot(dx, dy)
        velocity = (vx / self.dt, vy / self.dt) if per_frame else (vx, vy)
        if velocity == body.velocity:
            return ""
        body.velocity = velocity
        return ',"Velocity":{"linear":[%.9g,%.9g]}' % velocity

    def moved(self, body: Body, dx: float, dy: float, old: State) -> None:
        if body not in self.moving:
            self.moving[body] = None
        body.last_axis = Y if not dx else X if not dy else None
        move = abs(dx) + abs(dy)
        if move > LEAP_LENGTHS * old[WIDTH] and move > LEAP_LENGTHS * old[HEIGHT] and body.last_contact != self.frame:
            usual = max(body.last_move, math.hypot(*body.velocity or ()) * self.dt)
            if move > LEAP_OVER_SPEED * usual and not self.was_pushed_out(body, old):
                return self.event(type="Teleported", entity=body.id)
        body.last_move = move

    def was_pushed_out(self, body: Body, old: State) -> bool:
        """Whether it now lies against the side of a solid that it was at. Rect's own tests cannot be seen."""
        now = body.state
        axis = X if abs(now[X] - old[X]) > abs(now[Y] - old[Y]) else Y
        for solid in (other.state for other in self.bodies.values() if other.marks.get("solid") and other.state):
            near = body.last_move
            was_at = all(old[i] - near <= solid[i] + solid[i + WIDTH] and solid[i] <= old[i] + old[i + WIDTH] + near for i in (X, Y))
            if was_at and (now[axis] == solid[axis] + solid[axis + WIDTH] or now[axis] + now[axis + WIDTH] == solid[axis]):
                return True
        return False

    def event(self, **fields: object) -> None:
        self.events.append(to_json({name: value for name, value in fields.items() if value is not None}))

    def write(self, system: str, source: str = "") -> None:
        line = ""
        if self.set:
            line = ',"set":{%s}' % ",".join(['"%d":{%s}' % (id, text[1:]) for id, text in self.set.items()])
            self.set.clear()
        if self.removed:
            line += ',"remove":' + to_json(self.removed)
            self.removed.clear()
        if self.destroyed:
            line += ',"destroy":' + to_json(self.destroyed)
            self.destroyed.clear()
        if self.events:
            line += ',"events":[%s]' % ",".join(self.events)
            self.events.clear()
        if line:
            self.lines.append('{"frame":%d%s%s}\n' % (self.frame, heading(system, source), line))

    def resource(self, system: str, name: str, text: str) -> None:
        self.lines.append('{"frame":%d,"system":"%s","resources":{"%s":%s}}\n' % (self.frame, system, name, text))
