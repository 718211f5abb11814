"""Hitstop adapter for pygame: the few fields of a sprite or a tracked body that are read even if that runs a getter of the game's.

They are its place, size, velocity, health and ground flag. A getter that might change the game
is run only if the game has asked for that by tracking the body.
"""

from __future__ import annotations

import inspect

from . import fields, source
from .effects import may_change_the_game
from .fields import Fields, Key

VECTORS = ("vel", "velocity")
GROUND_FLAGS = ("grounded", "on_ground", "is_grounded", "on_floor")
NAMES = (
    *VECTORS, "vx", "vy", "vel_x", "vel_y", "x_vel", "y_vel", "velocity_x", "velocity_y", "change_x", "change_y",
    "speed_x", "speed_y", "speedx", "speedy", "dx", "dy", "hp", "health", *GROUND_FLAGS,
)


@source.cached
def getter_of(kind: type, name: str) -> object:
    """The function that reading a field runs, if the object has no value of its own for it."""
    member = fields.class_member(kind, name)[0]
    if member is None:
        return fields.class_member(kind, "__getattr__")[0]
    return member.fget if isinstance(member, property) else None


@source.cached
def has_harmless_getter(kind: type, name: str) -> bool:
    getter = getter_of(kind, name)
    code = getattr(inspect.unwrap(getter), "__code__", None) if inspect.isfunction(getter) else None
    return getter is not None and not (code and may_change_the_game(code))


def get_if_harmless(thing: object, key: Key) -> object:
    if isinstance(key, str) and (has_harmless_getter(type(thing), key) or is_shared(type(thing), key)):
        return fields.get_as_the_game_does(thing, key)
    return fields.get(thing, key)


class Getters:
    """What a body's variables lack of its velocity, health and ground flag."""

    __slots__ = ("get", "names", "vectors")

    def __init__(self, thing: object, is_tracked: bool) -> None:
        self.get = fields.get_as_the_game_does if is_tracked else get_if_harmless
        own = fields.own_fields(thing)
        self.names = [name for name in computed_names(type(thing), is_tracked) if name not in own and self.gives(thing, name)]
        # Copies of the vectors whose x and y are not among their fields.
        present = [name for name in VECTORS if name in own or name in self.names]
        self.vectors: dict[str, Fields] = {name: {} for name in present if self.hides_axes(thing, name)}

    def gives(self, thing: object, name: str) -> bool:
        """A property may fail for now, but __getattr__ is there for every name."""
        return fields.class_member(type(thing), name)[0] is not None or self.get(thing, name) is not None

    def hides_axes(self, thing: object, name: str) -> bool:
        vector = self.get(thing, name)
        if isinstance(vector, (*fields.VECTORS, tuple, list, dict)) or fields.own_fields(vector).keys() >= {"x", "y"}:
            return False
        return all(isinstance(self.get(vector, axis), (int, float)) for axis in "xy")

    def add_to(self, own: Fields, thing: object) -> Fields:
        found = {**own, **{name: self.get(thing, name) for name in self.names}}
        for name, copy in self.vectors.items():
            x, y = self.get(found.get(name), "x"), self.get(found.get(name), "y")
            if x is not None and y is not None:
                copy.update(x=x, y=y)
                found[name] = copy
        return found


@source.cached
def computed_names(kind: type, is_tracked: bool) -> tuple[str, ...]:
    may_run = getter_of if is_tracked else has_harmless_getter
    return tuple(name for name in NAMES if may_run(kind, name) or is_shared(kind, name))


@source.cached
def is_shared(kind: type, name: str) -> bool:
    """Whether the class holds the value for all its objects, as with a row of invaders that turn together."""
    member, is_the_games = fields.class_member(kind, name)
    return is_the_games and isinstance(member, (int, float, tuple, list, *fields.VECTORS))
