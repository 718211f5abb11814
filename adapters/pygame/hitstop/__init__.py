"""Hitstop adapter for pygame. Importing it before the game's own modules is enough: it finds the bodies, tile maps and variables.

The calls below correct or add to what it finds. With no inspector, and in a frozen program, it changes nothing and they do nothing.
"""

from __future__ import annotations

import sys
from functools import partial
from typing import Any, Callable, Mapping, Sequence, TypeVar, cast

import pygame

from . import hooks
from .body import Marks
from .census import Tracked
from .grids import Grid, is_by_column
from .player import KEYS
from .session import Session
from .source import place_of
from .tester import Tester
from .wire import Ticket, Wire, connect

__all__ = [
    "solid", "track", "tiles", "discover", "frame", "system", "button", "axis", "contact", "collision", "damaged", "knockback",
    "ray", "draw", "text", "log", "teleported", "picture", "allow_in_release", "let_testers_save",
]

_T = TypeVar("_T")
_Shape = Mapping[str, object]


def _link(find: Callable[[], tuple[Wire, Ticket | None] | None] = connect) -> Session | None:
    try:
        found = find()
        session = Session(*found) if found else None
        if session:
            hooks.install(session)
        return session
    except Exception as error:
        print(f"hitstop: {error}", file=sys.stderr)
        return None


# PyInstaller, cx_Freeze and py2exe set the first, and Nuitka the second.
_is_release = bool(getattr(sys, "frozen", False)) or "__compiled__" in globals()
_session = None if _is_release else _link()


def allow_in_release() -> None:
    """Lets an inspector drive a frozen program too, which otherwise ignores it. Call it before importing the game's own modules."""
    global _session, _is_release
    if _is_release:
        _session, _is_release = _link(), False


def let_testers_save(key: str = "f8") -> None:
    """With no inspector, records the run, so that a key saves it, even if frozen. Call it before importing the game's own modules."""
    global _session, _is_release
    if key not in KEYS:
        print(f"hitstop: pygame has no key {key!r}, so testers cannot save runs", file=sys.stderr)
    elif not _session:
        _session, _is_release = _link(lambda: (Tester(key), None)), False


def _linked(work: Callable[[Session], _T]) -> _T | None:
    if not _session or _session.is_closed or _session.is_reading():
        return None
    return _session.guard(partial(work, _session))


def _caller() -> str:
    return place_of(sys._getframe(2)) if _session else ""


def _id(thing: object) -> int | None:
    def find(session: Session) -> int | None:
        if not isinstance(thing, str) and not session.world.body_of(thing) and session.has_started:
            session.census.take(True)
        found = session.census.grids.get(thing) if isinstance(thing, str) else session.world.body_of(thing)
        return found.id if found else None

    return None if thing is None else _linked(find)


def _marks(session: Session, options: Mapping[str, object]) -> dict[str, object]:
    for name in sorted(options.keys() - Marks.__annotations__.keys()):
        session.world.problem(f"there is no option {name}", "use one of " + ", ".join(Marks.__annotations__))
    return {name: value for name, value in options.items() if name in Marks.__annotations__}


def solid(*things: object, one_way: bool | Sequence[float] = False) -> None:
    """Says what blocks: classes of sprite, groups, lists of Rects or objects, or functions that return those."""
    line, marks = _caller(), Marks(solid=True, one_way=one_way) if one_way else Marks(solid=True)
    _linked(lambda session: session.census.track(line, Tracked("", list(things), marks, session.world.frame)))


def track(name: str, things: object, **options: object) -> None:
    """Names and marks an object, a collection, a group or a class of sprite, or a function that returns one of those.

    Each option is a value or a function of the item: solid, sensor, one_way, projectile, centered, layer, mask, w, h, radius,
    offset, inset, label, owner, and per_frame, which says whether a velocity is a distance a frame.
    """
    _linked(lambda session: session.census.track(name, Tracked(str(name), [things], _marks(session, options), session.world.frame)))


def tiles(
    name: str, rows: object, tile_size: float | Sequence[float], *, x: float = 0, y: float = 0,
    solid: Sequence[object] | None = None, kinds: Mapping[object, Sequence[_Shape]] | None = None,
    columns: int = 0, by_column: bool | None = None, value: Callable[[Any], object] | None = None, **options: object,
) -> None:
    """Follows a grid: a list of rows, a flat list with columns, a dict keyed by "x;y" or (x, y), or a function that returns one.

    Without solid or kinds, every cell but 0, "." and " " is a full box. value gives the value of a cell that is an object.
    """
    def add(session: Session) -> None:
        grid = Grid(name, lambda: rows() if callable(rows) else rows, tile_size)
        grid.kinds = {str(each): [{"box": [grid.width, grid.height]}] for each in solid or ()}
        grid.kinds.update((str(each), shapes) for each, shapes in (kinds or {}).items())
        grid.at, grid.marks, grid.columns, grid.value = (x, y), cast(Marks, _marks(session, options)), columns, value
        grid.by_column = isinstance(rows, dict) and is_by_column(rows, name) if by_column is None else by_column
        old = session.census.grids.get(name)
        grid.id, grid.sent, grid.is_stale = old.id if old else session.world.new_id(), old.sent if old else {}, True
        session.census.grids[name] = grid
        session.census.finder.is_outdated = True

    _linked(add)


def discover(is_on: bool) -> None:
    """With False, shows only sprites and what the game tracks."""
    if _session:
        _session.census.finder.is_on, _session.census.finder.is_outdated = is_on, True


def frame() -> None:
    """Ends a frame, in a game that neither shows a picture nor ticks a clock."""
    _linked(Session.end_frame)


def system(name: str) -> None:
    """Starts a system: what changes from here to the next one is its doing."""
    line = _caller()

    def begin(session: Session) -> None:
        session.start()
        session.enter((str(name), line), is_thorough=True)
        session.is_declared = True

    _linked(begin)


def _read_input(session: Session) -> None:
    session.start()
    session.controls.play()


def button(name: str, is_down: bool) -> bool:
    """Records an input that pygame does not give. Pass what was read, and use what comes back."""
    _linked(_read_input)
    answer = _linked(lambda session: session.controls.button(str(name), bool(is_down)))
    return is_down if answer is None else answer


def axis(name: str, value: float) -> float:
    """The same as button, for a number."""
    _linked(_read_input)
    answer = _linked(lambda session: session.controls.axis(str(name), float(value)))
    return value if answer is None else answer


def _event(**fields: object) -> None:
    _linked(lambda session: session.world.event(**fields))


def contact(a: object, b: object, nx: float = 0, ny: float = 0, depth: float | None = None) -> None:
    """Reports a contact. The normal moves a off b, which may be the name of a grid."""
    if _id(a) and _id(b):
        _event(type="Contact", a=_id(a), b=_id(b), normal=[nx, ny] if nx or ny else None, depth=depth)


def _event_about(things: Sequence[object], **values: object) -> None:
    """Writes an event after what has happened to these things so far, and before what happens next."""
    def write(session: Session) -> None:
        session.world.read([body for body in map(session.world.body_of, things) if body])
        session.write()
        session.world.event(**values)
        session.write()

    if _session and _session.has_started:
        _linked(write)


def collision(a: object, b: object, mtv_x: float, mtv_y: float) -> None:
    """Reports an overlap and the shortest move of a that ends it. Call it before making that move."""
    if _id(a) and _id(b):
        _event_about((a, b), type="Collision", a=_id(a), b=_id(b), mtv=[mtv_x, mtv_y], source=_caller())


def damaged(victim: object, source: object = None, amount: float | None = None) -> None:
    """Reports a hit."""
    _event(type="Damaged", entity=_id(victim), source=_id(source), amount=amount)


def knockback(victim: object, velocity: Sequence[float] | pygame.Vector2, source: object = None) -> None:
    """Reports a knockback, in units a second."""
    _event(type="KnockbackApplied", entity=_id(victim), other=_id(source), velocity=velocity)


def ray(x1: float, y1: float, x2: float, y2: float, hit: object = None) -> None:
    _event(type="Ray", to=[x2, y2], hit=_id(hit), **{"from": [x1, y1]})


def draw(shapes: _Shape | Sequence[_Shape], color: str | None = None) -> None:
    """Draws shapes such as {"circle": 8, "offset": [x, y]}, for this frame."""
    _event(type="Draw", shapes=[shapes] if isinstance(shapes, Mapping) else shapes, color=color)


def text(message: object, x: float, y: float) -> None:
    _linked(lambda session: session.world.event(type="Draw", text=str(message), at=[x, y]))


def log(message: object, entity: object = None) -> None:
    line = _caller()
    _linked(lambda session: session.world.event(type="Log", message=str(message), entity=_id(entity), source=line))


def teleported(entity: object) -> None:
    """Says that it jumped on purpose in this frame."""
    _event(type="Teleported", entity=_id(entity))


def picture(is_on: bool = True, camera: Callable[[], Sequence[float]] | None = None) -> None:
    """Sends the window's picture, six times a second. camera returns the point of the world at its top left corner."""
    if _session:
        _session.sends_picture, _session.camera = is_on, camera
