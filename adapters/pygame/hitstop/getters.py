"""Hitstop adapter for pygame: the few fields of a sprite or a tracked body that are read even if that runs a getter of the game's.

They are its place, size, velocity, health and ground flag. A getter that might change the game
is run only if the game has asked for that by tracking the body.
"""

from __future__ import annotations

import ast
import inspect
import math
from types import CodeType
from typing import Iterator, Union

from pygame.math import Vector2
from pygame.rect import Rect

from . import fields, source
from .fields import Fields, Key

VECTORS = ("vel", "velocity")
GROUND_FLAGS = ("grounded", "on_ground", "is_grounded", "on_floor")
NAMES = (
    *VECTORS, "vx", "vy", "vel_x", "vel_y", "x_vel", "y_vel", "velocity_x", "velocity_y", "change_x", "change_y",
    "speed_x", "speed_y", "speedx", "speedy", "dx", "dy", "hp", "health", *GROUND_FLAGS,
)
# What a getter may call, besides classes and the harmless functions of its own file.
HARMLESS_CALLS = frozenset((
    *dir(math),
    *(name for kind in (Rect, Vector2) for name in dir(kind) if not name.endswith(("_ip", "update", "scale_to_length", "from_polar"))),
    "abs", "all", "any", "bool", "dict", "float", "getattr", "hasattr", "int", "isinstance", "len", "list", "max", "min", "range",
    "round", "sum", "super", "tuple", "zip", "get", "items", "keys", "values", "alive", "sprites", "get_rect", "get_size", "get_width",
    "get_height", "get_bounding_rect", "spritecollide", "spritecollideany", "collide_rect", "collide_mask", "collide_circle",
    "vec",  # the usual short name of Vector2
))

Function = Union[ast.FunctionDef, ast.Lambda]


@source.cached
def functions_in(path: str) -> list[Function]:
    try:
        nodes = ast.walk(ast.parse(source.text_of(path).lstrip("\ufeff")))
    except (SyntaxError, ValueError):
        return []
    return [node for node in nodes if isinstance(node, (ast.FunctionDef, ast.Lambda))]


def first_line(function: Function) -> int:
    """That of its first decorator, as in its code."""
    decorators = function.decorator_list if isinstance(function, ast.FunctionDef) else []
    return decorators[0].lineno if decorators else function.lineno


def assigned_through(function: Function) -> Iterator[str]:
    """The variable at the start of each field or item that a function assigns to, such as self in self.cache[0]."""
    for node in ast.walk(function):
        if isinstance(node, (ast.Attribute, ast.Subscript)) and not isinstance(node.ctx, ast.Load):
            start: ast.expr = node
            while isinstance(start, (ast.Attribute, ast.Subscript)):
                start = start.value
            yield start.id if isinstance(start, ast.Name) else ""


def assigns_outside(function: Function) -> bool:
    nodes = list(ast.walk(function))
    if any(isinstance(node, (ast.Global, ast.Nonlocal)) for node in nodes):
        return True
    own_variables = {node.id for node in nodes if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store)}
    return any(name not in own_variables for name in assigned_through(function))


def called_names(function: Function) -> Iterator[str]:
    """A collision test that is not plainly told to spare what it finds gives no name, and so counts as unknown."""
    for call in ast.walk(function):
        if isinstance(call, ast.Call):
            name: str = getattr(call.func, "attr", "") or getattr(call.func, "id", "")
            kills = [*call.args[2:3], *(each.value for each in call.keywords if each.arg == "dokill")] if name == "spritecollide" else []
            yield name if all(isinstance(kill, ast.Constant) and not kill.value for kill in kills) else ""


def may_change_the_game(code: CodeType) -> bool:
    """Searches its text, and that of the functions in its file that it calls. What is not found there or known to be harmless may."""
    if not source.is_game_file(code.co_filename):
        return False
    in_file = functions_in(code.co_filename)
    reached = [function for function in in_file if first_line(function) == code.co_firstlineno]
    for function in reached:
        if assigns_outside(function):
            return True
        for name in called_names(function):
            callees = [each for each in in_file if getattr(each, "name", None) == name]
            if not (callees or name in HARMLESS_CALLS or name[:1].isupper()):
                return True
            reached += [callee for callee in callees if callee not in reached]
    return not reached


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
