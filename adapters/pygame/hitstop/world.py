"""Hitstop adapter for pygame: the world as last described, and the trace lines that bring it up to date."""

from __future__ import annotations

from functools import lru_cache
from itertools import filterfalse
from typing import Any, Callable, Hashable, Iterable, Iterator

from pygame.rect import Rect

from . import fields
from .body import Body, opening_of
from .fields import to_json
from .layout import Layout, State
from .source import is_game_class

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
        # The parts of the next line. The first two have the members of each entity, each after a comma, under the entity's opening.
        self.set: dict[str, str] = {}
        self.vars: dict[str, str] = {}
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
                opening = opening_of(id)
                self.set[opening] = f'{self.set.get(opening, "")},"{name}":{text}'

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
        body.own_box = ""
        self.read((body,))
        watch = body.watch
        is_usual = not body.has_functions and "Body" not in body.sent
        if is_usual and watch and body.own and watch.box in watch.texts and type(body.own.get(watch.box)) is Rect:
            body.own_box = watch.box
            body.note_resting_place()
        return None

    def read(self, bodies: Iterable[Body], with_variables: bool = True) -> None:
        stand_in = self.stand_in
        for body in self.read_usual_changes(bodies) if with_variables else bodies:
            watch = body.watch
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
                    variables = body.own or body.variables(thing)
                    text = watch.read(variables, stand_in)
                    if text and body.ground_flag:
                        self.state_ground_flag(body, variables.get(body.ground_flag))
                    if text:
                        self.vars[body.opening] = self.vars.get(body.opening, "") + text
                        if body.changed_at != self.frame:
                            body.changed_at = self.frame
                            self.moving[body] = None
                    if watch.has_new_link:
                        watch.has_new_link = False
                        self.relinked.append(body)
            except Exception as error:
                self.drop(body, error)

    def read_usual_changes(self, bodies: Iterable[Body]) -> Iterator[Body]:
        """Gathers the changes of Rects and of busy variables, and yields each body that may have others. Most of a frame goes here."""
        frame, moving, variables, components = self.frame, self.moving, self.vars, self.set
        for body in bodies:
            watch, own, box = body.watch, body.own, body.own_box
            snapshot = watch.plain_snapshot if box and watch else None
            if not (snapshot and watch and own):
                yield body
                continue
            try:
                # Most reads find nothing, and this is the least that can tell.
                if snapshot == own and watch.live == watch.copies:
                    continue
                rect: Any = own[box]
                opening, old_rect = body.opening, snapshot[box]
                text = watch.read_busy(own, snapshot)
                if type(rect) is type(old_rect) is Rect and rect != old_rect:
                    snapshot[box] = rect.copy()
                    x, y, width, height = rect[:]
                    x_text, y_text = f"{x}", f"{y}"
                    text = f'{text}{watch.box_heading}{{"x":{x_text},"y":{y_text},"w":{width},"h":{height}}}'
                    old_x, old_y, old_width, old_height = body.state
                    if width != old_width or height != old_height or opening in components:
                        self.move(body, (x, y, width, height))
                    elif x != old_x or y != old_y:
                        body.state = x, y, width, height
                        components[opening] = f',"Transform":{{"position":[{x_text},{y_text}]}}'
                if text:
                    variables[opening] = variables[opening] + text if opening in variables else text
                    body.changed_at = frame
                    moving[body] = None
                    if snapshot == own and watch.live == watch.copies:
                        continue
            except Exception:
                pass  # Its Rect has gone, or something that cannot be compared, such as an array of numpy's, has taken a value's place.
            yield body

    def state_ground_flag(self, body: Body, flag: object) -> None:
        """A game may come to keep the platform, a list or None in its flag. What counts as true is Python's rule."""
        if type(flag) is not bool or "Body" in body.sent:
            body.own_box = ""
            # Asking an object of the game's would run its __bool__.
            self.put(body.id, body.sent, {"Body": {"grounded": is_game_class(type(flag)) or bool(flag)}})

    def drop(self, body: Body, error: Exception) -> None:
        """An error of ours, or of an option's function, costs one object."""
        message = f"{body.label} cannot be read, and is left out: {type(error).__name__}: {error}"
        self.problem(message, "check its fields, and the options of its track")
        for key in [key for key, each in self.bodies.items() if each is body]:
            self.broken.add(key)
            self.remove(key)

    def take_turns(self, unread: list[Body], count: int) -> list[Body]:
        if not unread:
            unread += self.bodies.values()
        some = list(filterfalse(self.moving.__contains__, unread[-count:]))
        del unread[-count:]
        return some

    def read_some_still(self) -> None:
        some = self.take_turns(self.unread_still, STILL_A_FRAME)
        # These have left the processor's cache, and short passes let it fetch many at once.
        rects = [body.own and body.own.get(body.own_box) for body in some]
        moved = [body for body, rect in zip(some, rects) if type(rect) is not Rect or rect != body.resting_rect]
        self.read(moved, with_variables=False)
        self.read(self.take_turns(self.unread_variables, STILL_VARIABLES_A_FRAME))

    def move(self, body: Body, state: State) -> None:
        old = body.state
        x, y = state[0], state[1]
        if not old or x != old[0] or y != old[1]:
            # A Rect's numbers are whole, and so take half the time to write.
            position = f"{x},{y}" if type(x) is int and type(y) is int else "%.12g,%.12g" % (x, y)
            self.set[body.opening] = f'{self.set.get(body.opening, "")},"Transform":{{"position":[{position}]}}'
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
                entities = "".join([opening + text[1:] for opening, text in changes.items()])
                line += f',"{key}":{{{entities[2:]}}}}}'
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
