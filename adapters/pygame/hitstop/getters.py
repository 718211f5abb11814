"""Hitstop adapter for pygame: the few fields of a sprite or a tracked body that are read even if that runs a getter of the game's.

They are its place, size, velocity, health and ground flag. A getter that assigns to a field or a global would change the game,
and is run only if the game has asked for that by tracking the body.
"""

from __future__ import annotations

import ast
import inspect
from types import CodeType
from typing import Iterator

from . import fields, source
from .fields import Fields, Key

VECTORS = ("vel", "velocity")
GROUND_FLAGS = ("grounded", "on_ground", "is_grounded", "on_floor")
NAMES = (
    *VECTORS, "vx", "vy", "vel_x", "vel_y", "x_vel", "y_vel", "velocity_x", "velocity_y", "change_x", "change_y",
    "speed_x", "speed_y", "speedx", "speedy", "dx", "dy", "hp", "health", *GROUND_FLAGS,
)


@source.cached
def functions_in(path: str) -> dict[int, ast.FunctionDef]:
    """By the line at which each starts, which is that of its first decorator."""
    try:
        nodes = ast.walk(ast.parse(source.text_of(path).lstrip("\ufeff")))
    except (SyntaxError, ValueError):
        return {}
    return {min(each.lineno for each in (node, *node.decorator_list)): node for node in nodes if isinstance(node, ast.FunctionDef)}


def assigned_through(function: ast.FunctionDef) -> Iterator[str]:
    """The variable at the start of each field or item that a function assigns to, such as self in self.cache[0]."""
    for node in ast.walk(function):
        if isinstance(node, (ast.Attribute, ast.Subscript)) and not isinstance(node.ctx, ast.Load):
            start: ast.expr = node
            while isinstance(start, (ast.Attribute, ast.Subscript)):
                start = start.value
            yield start.id if isinstance(start, ast.Name) else ""


def assigns_outside(code: CodeType) -> bool:
    """Only the function's own text is searched, and not what it calls. One whose text is not found counts as assigning."""
    if code.co_name == "<lambda>" or not source.is_game_file(code.co_filename):
        return False
    function = functions_in(code.co_filename).get(code.co_firstlineno)
    if not function or any(isinstance(node, (ast.Global, ast.Nonlocal)) for node in ast.walk(function)):
        return True
    own_variables = code.co_varnames[code.co_argcount:]
    return any(name not in own_variables for name in assigned_through(function))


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
    return getter is not None and not (code and assigns_outside(code))


def get_if_harmless(thing: object, key: Key) -> object:
    if isinstance(key, str) and has_harmless_getter(type(thing), key):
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
    return tuple(name for name in NAMES if (getter_of(kind, name) if is_tracked else has_harmless_getter(kind, name)))
