"""Hitstop adapter for pygame: the world as last described, and the trace lines that bring it up to date."""

from __future__ import annotations

from functools import lru_cache
from itertools import filterfalse
from typing import Callable, Hashable, Iterable, cast

from pygame.rect import Rect

from . import fields
from .body import Body
from .fields import to_json
from .layout import Layout, State
from .variables import Watch

# More bodies that have never changed than this are searched over several frames: so many for a move, and so many for any change.
STILL_A_FRAME, STILL_VARIABLES_A_FRAME = 400, 50
# Saved edits name entities by id, so what is found must not shift the ids of sprites and of what the game has named.
FIRST_FOUND_ID = 1_000_000
MAX_PROBLEMS = 100


@lru_cache(maxsize=4096)
def heading(system: str, function: str) -> str:
    return f',"system":{to_json(system)}' + (f',"function":{to_json(function)}' if function else "")


class World:
    def __init__(self) -> None:
        self.frame = 0
        # The frame's length in seconds.
        self.dt = 1 / 60
        # By the id() of what each one reads, or for a Rect in a variable, by that variable.
        self.bodies: dict[Hashable, Body] = {}
        self.moving: dict[Body, None] = {}
        self.unread_still: list[Body] = []
        self.unread_variables: list[Body] = []
        # The bodies that have been given another object to hold.
        self.relinked: list[Body] = []
        # What stands for each object that holds much of the world, by its id().
        self.stand_ins: dict[int, str] = {}
        # The id() of what could not be read.
        self.broken: set[Hashable] = set()
        self.problems: set[str] = set()
        self.last_id = 0
        self.last_found_id = FIRST_FOUND_ID
        # Trace lines not yet sent.
        self.lines: list[str] = []
        # The parts of the next line.
        self.set: dict[int, str] = {}
        self.vars: dict[int, str] = {}
        self.removed: dict[int, list[str]] = {}
        self.destroyed: list[int] = []
        self.events: list[str] = []

    def new_id(self, is_found: bool = False) -> int:
        if is_found:
            self.last_found_id += 1
            return self.last_found_id
        self.last_id += 1
        return self.last_id

    def add(self, key: Hashable, get: Callable[[], object], layout: Layout | None, is_found: bool = False) -> Body:
        body = self.bodies[key] = Body(self.new_id(is_found), get, layout)
        body.changed_at = self.frame
        return body

    def body_of(self, thing: object) -> Body | None:
        body = self.bodies.get(id(thing))
        if body or not fields.is_rect(thing):
            return body
        for each in self.bodies.values():
            if thing is each.get() or each.layout and thing is fields.get(each.get(), each.layout.box):
                return each
        return None

    def stand_in(self, thing: object) -> str | None:
        body = self.bodies.get(id(thing))
        return '{"ref":%d}' % body.id if body and body.layout else self.stand_ins.get(id(thing))

    def replace(self, old: object, new: object) -> None:
        """Keeps the body of a Rect that the game makes anew."""
        if type(new) is type(old) and id(old) in self.bodies and id(new) not in self.bodies:
            self.bodies[id(new)] = self.bodies.pop(id(old))
            self.bodies[id(new)].get = lambda: new

    def remove(self, key: Hashable) -> None:
        body = self.bodies.pop(key, None)
        if body:
            self.moving.pop(body, None)
            self.destroyed.append(body.id)
            body.get, body.watch, body.layout, body.own = lambda: None, None, None, None

    def put(self, id: int, sent: dict[str, str], components: dict[str, object]) -> None:
        """Sets the components that differ from those sent, and removes those that are None."""
        for name, value in components.items():
            text = "null" if value is None else to_json(value)
            if text == sent.get(name, "null"):
                continue
            sent[name] = text
            if value is None:
                self.removed.setdefault(id, []).append(name)
            else:
                self.set[id] = f'{self.set.get(id, "")},"{name}":{text}'

    def describe(self, body: Body) -> None:
        """Sends what a body is, as it is born and whenever the game says more of it."""
        if body.get() is None:
            return None
        try:
            state = body.layout.read(body.get()) if body.layout else ()
            owner = self.body_of(body.marks["owner"]) if "owner" in body.marks else None
            body.identity["owner"] = owner and owner.id
            self.put(body.id, body.sent, body.components(state))
        except Exception as error:
            return self.drop(body, error)
        body.is_in_own_fields = False
        self.read((body,))
        box = body.own.get(body.layout.box) if body.own and body.layout else None
        body.is_in_own_fields = type(box) is Rect and not body.has_functions
        return None

    def read(self, bodies: Iterable[Body], with_variables: bool = True) -> None:
        stand_in = self.stand_in
        for body in bodies:
            watch = body.watch
            try:
                if body.is_in_own_fields and watch:
                    # Most reads find nothing, and this is the least that can tell.
                    if watch.plain_snapshot == body.own and watch.live == watch.copies:
                        continue
                    if with_variables and watch.busy and self.read_usual_changes(body, watch):
                        continue
            except Exception:
                pass  # Something that cannot be compared, such as an array of numpy's, has taken another value's place.
            thing, layout = body.get(), body.layout
            if thing is None:
                continue
            try:
                if body.has_functions and body.resolve():
                    self.describe(body)
                if layout:
                    try:
                        state = layout.read(thing)
                        if state != body.state:
                            self.move(body, state)
                    except (AttributeError, TypeError, LookupError):
                        pass  # One of its fields is None for now.
                if watch and (with_variables or body.changed_at == self.frame):
                    text = watch.read(body.own or body.variables(thing), stand_in)
                    if text:
                        self.vars[body.id] = self.vars.get(body.id, "") + text
                        if body.changed_at != self.frame:
                            body.changed_at = self.frame
                            self.moving[body] = None
                    if watch.has_new_link:
                        watch.has_new_link = False
                        self.relinked.append(body)
            except Exception as error:
                self.drop(body, error)

    def read_usual_changes(self, body: Body, watch: Watch) -> bool:
        """Gathers the changes of a body's busy variables and of its Rect, and reports whether there are no others."""
        own, layout = body.own, body.layout
        text = watch.read_busy(own) if own else ""
        if not (text and own and layout):
            return False
        self.vars[body.id] = self.vars.get(body.id, "") + text
        body.changed_at = self.frame
        self.moving[body] = None
        if not (watch.plain_snapshot == own and watch.live == watch.copies):
            return False
        state = tuple(cast("Iterable[float]", own[layout.box]))
        if state != body.state:
            self.move(body, state)
        return True

    def drop(self, body: Body, error: Exception) -> None:
        """An error of ours, or of an option's function, costs one object."""
        message = f"{body.label} cannot be read, and is left out: {type(error).__name__}: {error}"
        self.problem(message, "check its fields, and the options of its track")
        for key in [key for key, each in self.bodies.items() if each is body]:
            self.broken.add(key)
            self.remove(key)

    def read_some_still(self) -> None:
        for unread, count in ((self.unread_still, STILL_A_FRAME), (self.unread_variables, STILL_VARIABLES_A_FRAME)):
            if not unread:
                unread += self.bodies.values()
            some = list(filterfalse(self.moving.__contains__, unread[-count:]))
            del unread[-count:]
            self.read(some, with_variables=unread is self.unread_variables)

    def move(self, body: Body, state: State) -> None:
        old = body.state
        if not old or state[0] != old[0] or state[1] != old[1]:
            self.set[body.id] = self.set.get(body.id, "") + ',"Transform":{"position":[%.12g,%.12g]}' % state[:2]
        if old and (state[2] != old[2] or state[3] != old[3]):
            self.put(body.id, body.sent, body.components(state))
        body.state = state
        if old:
            body.changed_at = self.frame
            self.moving[body] = None

    def event(self, **values: object) -> None:
        self.events.append(to_json({name: value for name, value in values.items() if value is not None}))

    def problem(self, message: str, fix: str, severity: str = "warning") -> None:
        """Tells the user, once, of something that the adapter cannot do."""
        if message not in self.problems and (len(self.problems) < MAX_PROBLEMS or severity == "error"):
            self.problems.add(message)
            self.event(type="AdapterProblem", message=message, fix=fix, severity=severity)

    def has_news(self) -> bool:
        return bool(self.set or self.vars or self.events or self.removed or self.destroyed)

    def write(self, system: str, function: str = "") -> None:
        line = ""
        for key, changes in (("set", self.set), ("vars", self.vars)):
            if changes:
                line += ',"%s":{%s}' % (key, ",".join(['"%d":{%s}' % (id, text[1:]) for id, text in changes.items()]))
                changes.clear()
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
            self.lines.append('{"frame":%d%s%s}\n' % (self.frame, heading(system, function), line))

    def resource(self, system: str, name: str, text: str) -> None:
        self.lines.append('{"frame":%d,"system":"%s","resources":{"%s":%s}}\n' % (self.frame, system, name, text))
