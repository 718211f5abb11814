"""Hitstop adapter for pygame. Import it before the game's own modules; docs/engines.md describes its calls.

With no inspector it changes nothing, and every call does nothing.
"""

from __future__ import annotations

import sys
from functools import partial
from typing import Callable, Mapping, Sequence, TypeVar, cast

from . import hooks
from .body import Marks
from .census import Grid, Tracked
from .session import Session
from .wire import connect

__all__ = [
    "solid", "track", "tiles", "frame", "system", "button", "axis", "contact", "ray", "draw", "text", "log", "teleported", "picture",
]

_T = TypeVar("_T")
_Shape = Mapping[str, object]
_Rows = Sequence[Sequence[object]]


def _link() -> Session | None:
    try:
        found = connect()
        session = Session(*found) if found else None
        if session:
            hooks.install(session)
        return session
    except Exception as error:
        print(f"hitstop: {error}", file=sys.stderr)
        return None


_session = _link()


def _linked(work: Callable[[Session], _T]) -> _T | None:
    return _session.guard(partial(work, _session)) if _session and not _session.is_closed else None


def _caller() -> str:
    return hooks.place_of(sys._getframe(2)) if _session else ""


def _id(thing: object) -> int | None:
    if not _session:
        return None
    found = _session.census.grids.get(thing) if isinstance(thing, str) else _session.world.bodies.get(id(thing))
    return found.id if found else None


def _marks(options: Mapping[str, object]) -> Marks:
    unknown = options.keys() - Marks.__annotations__.keys()
    if unknown:
        raise ValueError(f"there is no option {', '.join(sorted(unknown))}")
    return cast(Marks, dict(options))


def solid(*things: object, one_way: bool | Sequence[float] = False) -> None:
    """Says what blocks: classes of sprite, groups, lists of Rects or objects, or functions that return those."""
    line, marks = _caller(), Marks(solid=True, one_way=one_way) if one_way else Marks(solid=True)
    _linked(lambda session: session.census.track(line, Tracked("", list(things), marks, session.world.frame)))


def track(name: str, things: object, **options: object) -> None:
    """Follows things that are not sprites, or names and marks those that are.

    The options are solid, sensor, one_way, projectile, layer, mask, centered and per_frame.
    """
    _linked(lambda session: session.census.track(name, Tracked(str(name), [things], _marks(options), session.world.frame)))


def tiles(
    name: str, rows: _Rows | Callable[[], _Rows], tile_size: float | Sequence[float], *, x: float = 0, y: float = 0,
    solid: Sequence[object] | None = None, kinds: Mapping[object, Sequence[_Shape]] | None = None, **options: object,
) -> None:
    """Follows a grid of tiles. Without solid or kinds, every cell but 0, "." and " " is a full box."""
    def add(session: Session) -> None:
        box = [tile_size] * 2 if isinstance(tile_size, (int, float)) else tile_size
        shapes: dict[str, Sequence[_Shape]] = {str(value): [{"box": box}] for value in solid or ()}
        shapes.update((str(value), each) for value, each in (kinds or {}).items())
        fields: dict[str, object] = {"tileSize": tile_size, "kinds": shapes} if shapes else {"tileSize": tile_size}
        old = session.census.grids.get(name)
        grid = Grid(old.id if old else session.world.new_id(), name, rows if callable(rows) else lambda: cast(_Rows, rows), fields)
        grid.at, grid.marks, grid.sent = (x, y), _marks(options), old.sent if old else {}
        session.census.grids[name] = grid

    _linked(add)


def frame() -> None:
    """Ends a frame, in a game that neither shows a picture nor ticks a clock."""
    _linked(Session.end_frame)


def system(name: str) -> None:
    """Starts a system: what changes from here to the next one is its doing."""
    line = _caller()
    _linked(Session.start)
    _linked(lambda session: session.enter(str(name), line, reads_lists=True))


def button(name: str, is_down: bool) -> bool:
    """Records an input that is neither a key nor the mouse. Pass what was read, and use what comes back."""
    _linked(Session.start)
    answer = _linked(lambda session: session.controls.button(str(name), bool(is_down)))
    return is_down if answer is None else answer


def axis(name: str, value: float) -> float:
    """The same as button, for a number."""
    _linked(Session.start)
    answer = _linked(lambda session: session.controls.axis(str(name), float(value)))
    return value if answer is None else answer


def _event(**fields: object) -> None:
    _linked(lambda session: session.world.event(**fields))


def contact(a: object, b: object, nx: float = 0, ny: float = 0, depth: float | None = None) -> None:
    """Reports a contact. The normal moves a off b, which may be the name of a grid."""
    if _id(a) and _id(b):
        _event(type="Contact", a=_id(a), b=_id(b), normal=[nx, ny] if nx or ny else None, depth=depth)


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


def picture(is_on: bool = True, camera: Callable[[], Sequence[float]] = lambda: (0, 0)) -> None:
    """Sends the window's picture, ten times a second. camera returns the point of the world at its top left corner."""
    if _session:
        _session.picture_at = camera if is_on else None
