"""Hitstop adapter for pygame: one recorded object, and the components that its layout and the game's options give it."""

from __future__ import annotations

from typing import Any, Callable, Mapping, Sequence, TypedDict, cast

from pygame.rect import Rect

from . import fields
from .getters import GROUND_FLAGS, Getters
from .layout import Layout, State
from .source import is_game_class
from .variables import Watch


class Marks(TypedDict, total=False):
    """What a game may say about a body. It may give each as a function of the item."""

    solid: bool
    sensor: bool
    one_way: bool | Sequence[float]
    projectile: bool
    layer: int
    mask: int
    centered: bool
    per_frame: bool
    w: float
    h: float
    radius: float
    offset: Sequence[float]
    inset: float | Sequence[float]
    label: str
    owner: object


def is_function(option: object) -> bool:
    return callable(option) and not is_game_class(type(option))


def opening_of(id: int) -> str:
    """What ends the members of the entity before this one in a line, and starts its own."""
    return f'}},"{id}":{{'


class Body:
    __slots__ = (
        "id", "opening", "get", "layout", "kind", "label", "options", "marks", "has_functions", "identity", "state", "sent", "watch",
        "scope", "own", "changed_at", "bounds", "own_box", "getters", "ground_flag", "resting_rect",
    )

    def __init__(self, id: int, get: Callable[[], object], layout: Layout | None) -> None:
        self.id = id
        self.opening = opening_of(id)
        self.get = get
        self.layout = layout
        self.kind = type(get())
        self.label = ""
        # What the game has said, and the same with its functions called.
        self.options: Mapping[str, object] = {}
        self.marks: Marks = {}
        self.has_functions = False
        self.identity: dict[str, object] = {}
        self.state: State = ()
        self.sent: dict[str, str] = {}
        is_only_a_rect = fields.is_rect_type(self.kind) and not is_game_class(self.kind)
        self.watch = None if is_only_a_rect else Watch(self.kind, fields.stored_name(self.kind, layout.box) if layout else "")
        # Its own dict, unless it has slots.
        self.own = fields.own_fields(get()) if self.watch and not fields.slots_of(self.kind) else None
        self.getters: Getters | None = None
        # The variable that says whether it stands, if that was True or False at first.
        self.ground_flag = ""
        # Where an edit of its variables must go, if it only has copies of them.
        self.scope: dict[str, object] | None = None
        # The variable that holds its Rect, if its variables hold all that is recorded of it, so that nothing has changed if they have not.
        self.own_box = ""
        # Its state as a Rect, which is quicker to compare. It is up to date only while the body is not among the moving.
        self.resting_rect: Rect | None = None
        self.changed_at = 0
        # The corner and the size of its collider, about its position.
        self.bounds: State = (0, 0, 0, 0)

    def note_resting_place(self) -> None:
        self.resting_rect = Rect(*self.state) if self.own_box else None

    def declare(self, options: Mapping[str, object]) -> None:
        self.options, self.has_functions = options, any(map(is_function, options.values()))
        self.resolve()

    def find_getters(self, is_tracked: bool) -> None:
        """Counts its well-known properties among its variables."""
        thing = self.get()
        if not (self.layout and self.watch):
            return
        getters = Getters(thing, is_tracked)
        if getters.names or getters.vectors:
            self.getters, self.own = getters, None
        variables = self.variables(thing)
        self.ground_flag = self.ground_flag or next((name for name in GROUND_FLAGS if type(variables.get(name)) is bool), "")

    def variables(self, thing: object) -> fields.Fields:
        own = fields.own_fields(thing)
        return self.getters.add_to(own, thing) if self.getters else own

    def resolve(self) -> bool:
        """Calls the options that are functions, and reports whether any gives another answer."""
        thing = self.get()
        values = {name: cast(Any, value)(thing) if is_function(value) else value for name, value in self.options.items()}
        old, self.marks = self.marks, cast(Marks, {name: value for name, value in values.items() if value is not None})
        return old != self.marks

    def extent(self, name: str, own: float | None) -> float | None:
        """A number is the size of those that have none of their own, and a function overrides theirs."""
        said = cast("float | None", self.marks.get(name))
        return own if said is None or own is not None and not is_function(self.options[name]) else said

    def shape(self, state: State) -> dict[str, object] | None:
        layout, marks = cast(Layout, self.layout), self.marks
        # An image only suggests a size.
        has_own = layout.shape is not None and not (layout.shape in ("image", "img") and ("w" in marks or "radius" in marks))
        is_box = has_own and not layout.is_circle
        width, height = self.extent("w", state[2] if is_box else None), self.extent("h", state[3] if is_box else None)
        radius = self.extent("radius", state[2] if has_own and layout.is_circle else None)
        x, y = marks.get("offset", (0, 0))
        inset = marks.get("inset", 0)
        left, top, right, bottom = (inset,) * 4 if isinstance(inset, (int, float)) else inset
        if radius is not None:
            if is_box and not marks.get("centered"):
                x, y = x + state[2] / 2, y + state[3] / 2
            radius -= left
            self.bounds = (x - radius, y - radius, 2 * radius, 2 * radius)
            return {"circle": radius, "offset": [x, y]} if x or y else {"circle": radius}
        if width is None or height is None:
            return None
        if marks.get("centered"):
            x, y = x - width / 2, y - height / 2
        x, y, width, height = self.bounds = (x + left, y + top, width - left - right, height - top - bottom)
        box: dict[str, object] = {"box": [abs(width), abs(height)]}
        return {**box, "offset": [x + width / 2, y + height / 2]} if x + width / 2 or y + height / 2 else box

    def components(self, state: State) -> dict[str, object]:
        """All but its position and its variables."""
        marks = self.marks
        shape = self.shape(state) if state else None
        return {
            "DebugType": {"label": str(marks.get("label", self.label))},
            "Identity": {name: value for name, value in self.identity.items() if value or name == "perFrame" and value is False},
            "Collider": shape and collider(marks, shapes=[shape]),
            "Solid": {} if marks.get("solid") and not marks.get("sensor") else None,
            "Projectile": {} if marks.get("projectile") else None,
        }


def collider(marks: Marks, **more: object) -> dict[str, object]:
    said = {"sensor": marks.get("sensor"), "oneWay": marks.get("one_way"), "layer": marks.get("layer"), "mask": marks.get("mask")}
    return {**more, **{name: value for name, value in said.items() if value is not None}}
