"""Hitstop adapter for pygame: tells from its source whether running a function might change the game."""

from __future__ import annotations

import ast
import math
from types import CodeType
from typing import Iterator, Union

from pygame.math import Vector2
from pygame.rect import Rect

from . import source

# What a getter may call, besides vector classes and the harmless functions of its own file.
HARMLESS_CALLS = frozenset((
    *dir(math),
    *(name for kind in (Rect, Vector2) for name in dir(kind) if not name.endswith(("_ip", "update", "scale_to_length", "from_polar"))),
    "abs", "all", "any", "bool", "dict", "float", "getattr", "hasattr", "int", "isinstance", "len", "list", "max", "min", "range",
    "round", "sum", "super", "tuple", "zip", "get", "items", "keys", "values", "alive", "sprites", "get_rect", "get_size", "get_width",
    "Rect", "FRect", "get_height", "get_bounding_rect", "spritecollideany", "collide_rect", "collide_mask", "collide_circle",
))

NEW_VALUES = (ast.Call, ast.Constant, ast.BinOp, ast.List, ast.Dict, ast.ListComp)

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


def own_variables(function: Function) -> set[str]:
    """Those that only ever hold what it has made, and so are no other name for something of the game's."""
    nodes = list(ast.walk(function))
    made = [target for node in nodes if isinstance(node, ast.Assign) and isinstance(node.value, NEW_VALUES) for target in node.targets]
    made += [node.target for node in nodes if isinstance(node, ast.AugAssign)]
    stored = [node for node in nodes if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store)]
    return {node.id for node in stored} - {node.id for node in stored if node not in made}


def assigns_outside(function: Function) -> bool:
    nodes = list(ast.walk(function))
    if any(isinstance(node, (ast.Global, ast.Nonlocal)) for node in nodes):
        return True
    # A vector or a list changes in place under an operator such as *=.
    updated = [node.target.id for node in nodes if isinstance(node, ast.AugAssign) and isinstance(node.target, ast.Name)]
    return not own_variables(function).issuperset([*assigned_through(function), *updated])


def own_name(node: ast.AST) -> str:
    """The name in self.name or in a bare call, which may be that of a function or a property in the same file."""
    if isinstance(node, ast.Attribute) and getattr(node.value, "id", "") == "self":
        return node.attr
    return node.func.id if isinstance(node, ast.Call) and isinstance(node.func, ast.Name) else ""


def is_known_harmless(call: ast.Call) -> bool:
    name: str = getattr(call.func, "attr", "") or getattr(call.func, "id", "")
    if own_name(call.func):
        return False  # It is a method of the game's, whatever it is called.
    if name == "spritecollide":
        kills = [*call.args[2:3], *(each.value for each in call.keywords if each.arg == "dokill")]
        return all(isinstance(kill, ast.Constant) and not kill.value for kill in kills)
    if name == "get":
        receiver = getattr(call.func, "value", None)
        return "event" not in (getattr(receiver, "attr", ""), getattr(receiver, "id", ""))  # That would empty the queue.
    return name in HARMLESS_CALLS or name.lower().startswith(("vec", "point"))


def may_change_the_game(code: CodeType) -> bool:
    """Searches its text, and that of the functions in its file that it uses. What is not found there or known to be harmless may."""
    if not source.is_game_file(code.co_filename):
        return False
    in_file = functions_in(code.co_filename)
    names = {getattr(function, "name", None) for function in in_file}
    reached = [function for function in in_file if first_line(function) == code.co_firstlineno]
    for function in reached:
        nodes = list(ast.walk(function))
        calls = [node for node in nodes if isinstance(node, ast.Call) and (own_name(node) or own_name(node.func)) not in names]
        if assigns_outside(function) or not all(map(is_known_harmless, calls)):
            return True
        used = set(map(own_name, nodes))
        reached += [each for each in in_file if getattr(each, "name", None) in used and each not in reached and not is_setter(each)]
    return not reached


def is_setter(function: Function) -> bool:
    return any(getattr(decorator, "attr", "") == "setter" for decorator in getattr(function, "decorator_list", ()))
