"""Hitstop adapter for pygame: reads a sprite, a Rect or any other object, by the names that games usually give its fields."""

from __future__ import annotations

import json
import math
from operator import attrgetter
from typing import Callable, Sequence, Tuple, TypedDict

BOXES = ("hitbox", "hitbox_rect", "hit_rect", "collision_rect", "rect")
POSITIONS = (("x", "y"), ("pos.x", "pos.y"), ("position.x", "position.y"))
SIZES = (("w", "h"), ("width", "height"), ("size.x", "size.y"), ("size", "size"))
RADII = (("radius", "radius"), ("r", "r"))
VELOCITIES = (
    ("vel.x", "vel.y"), ("velocity.x", "velocity.y"), ("vx", "vy"), ("vel_x", "vel_y"), ("x_vel", "y_vel"),
    ("velocity_x", "velocity_y"), ("change_x", "change_y"), ("speed_x", "speed_y"), ("speedx", "speedy"), ("dx", "dy"),
)
HEALTHS = (("hp", "hp"), ("health", "health"))
GROUND_FLAGS = ("grounded", "on_ground", "is_grounded", "on_floor")
# A speed this many times a frame's move is a speed a second.
PER_SECOND_RATIO = 8

Pair = Tuple[str, str]
State = Tuple[float, ...]


class Marks(TypedDict, total=False):
    """What a game may say about a body."""

    solid: bool
    sensor: bool
    one_way: bool | Sequence[float]
    projectile: bool
    layer: int
    mask: int
    centered: bool
    per_frame: bool


def field(thing: object, path: str) -> object:
    for name in path.split("."):
        thing = thing.get(name) if isinstance(thing, dict) else getattr(thing, name, None)
    return thing


def set_field(thing: object, path: str, value: float) -> None:
    holder_path, _, name = path.rpartition(".")
    holder = field(thing, holder_path) if holder_path else thing
    if isinstance(holder, dict):
        holder[name] = value
    else:
        setattr(holder, name, round(value) if isinstance(field(holder, name), int) and type(holder).__name__ == "Rect" else value)


def find_pair(thing: object, pairs: Sequence[Pair]) -> Pair | None:
    return next((pair for pair in pairs if all(isinstance(field(thing, path), (int, float)) for path in pair)), None)


class Layout:
    """Where an object keeps its place, size, velocity, health and grounded flag, in the order of a State."""

    def __init__(self, thing: object, position: Pair, size: Pair, is_circle: bool) -> None:
        self.position = position
        self.is_circle = is_circle
        self.velocity = find_pair(thing, VELOCITIES)
        self.flag = next((name for name in GROUND_FLAGS if isinstance(field(thing, name), bool)), None)
        health = find_pair(thing, HEALTHS)
        paths = [*position, *size, *(self.velocity or ())]
        self.health_at = len(paths) if health else 0
        paths += filter(None, [health[0] if health else None, self.flag])
        self.read: Callable[[object], State] = attrgetter(*paths)
        if isinstance(thing, dict):
            self.read = lambda each: tuple(number(field(each, path)) for path in paths)


def number(value: object) -> float:
    return value if isinstance(value, (int, float)) else math.nan


def layout_of(thing: object) -> Layout | None:
    for box in BOXES:
        if find_pair(thing, [(box + ".w", box + ".h")]):
            return Layout(thing, (box + ".x", box + ".y"), (box + ".w", box + ".h"), False)
    position, size = find_pair(thing, POSITIONS), find_pair(thing, SIZES)
    extent = size or find_pair(thing, RADII)
    return Layout(thing, position, extent, not size) if position and extent else None


class Body:
    __slots__ = (
        "id", "get", "layout", "read", "kind", "label", "marks", "state", "sent",
        "velocity", "last_move", "last_axis", "pushed_axis", "last_contact",
    )

    def __init__(self, id: int, get: Callable[[], object], layout: Layout) -> None:
        self.id = id
        self.get = get
        self.layout = layout
        self.read = layout.read
        self.kind = type(get())
        self.label = ""
        self.marks: Marks = {}
        self.state: State = ()
        self.sent: dict[str, str] = {}
        # As last sent, in units a second.
        self.velocity: tuple[float, float] | None = None
        self.last_move = 0.0
        # The axis of its last move, if that was along one, and the same once that move has hit a solid.
        self.last_axis: int | None = None
        self.pushed_axis: int | None = None
        self.last_contact = -1

    def components(self, state: State) -> dict[str, object]:
        """All but its motion."""
        marks, (width, height) = self.marks, state[2:4]
        shape: dict[str, object] = {"circle": width} if self.layout.is_circle else {"box": [abs(width), abs(height)]}
        if not self.layout.is_circle and not marks.get("centered"):
            shape["offset"] = [width / 2, height / 2]
        return {
            "DebugType": {"label": self.label},
            "Collider": collider(marks, shapes=[shape]),
            "Solid": {} if marks.get("solid") and not marks.get("sensor") else None,
            "Projectile": {} if marks.get("projectile") else None,
        }

    def set_position(self, x: float, y: float) -> None:
        """Moves its box, and with it the other places from which the game may set the box again."""
        thing, shift = self.get(), (x - self.state[0], y - self.state[1])
        pairs = [pair for pair in (*POSITIONS, *((box + ".x", box + ".y") for box in BOXES)) if find_pair(thing, [pair])]
        targets = [(path, number(field(thing, path)) + by) for pair in pairs for path, by in zip(pair, shift)]
        for path, value in targets:
            try:
                set_field(thing, path, value)
            except AttributeError:
                pass  # A property that is worked out from another field.

    def set_velocity(self, x: float, y: float) -> None:
        if not self.layout.velocity:
            raise ValueError(f"{self.label} has no velocity")
        for path, value in zip(self.layout.velocity, (x, y)):
            set_field(self.get(), path, value)


def collider(marks: Marks, **fields: object) -> dict[str, object]:
    said = {"sensor": marks.get("sensor"), "oneWay": marks.get("one_way"), "layer": marks.get("layer"), "mask": marks.get("mask")}
    return {**fields, **{name: value for name, value in said.items() if value is not None}}


def to_json(value: object) -> str:
    """Vectors, Rects and other sequences become lists."""
    return json.dumps(value, separators=(",", ":"), default=list)
