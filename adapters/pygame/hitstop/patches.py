"""Hitstop adapter for pygame: replaces functions of pygame, and keeps a list of them."""

from __future__ import annotations

import ctypes
import functools
import gc
from typing import Any, Callable

from . import source

Call = Callable[..., Any]

# Each original and what stands in its place, by the original's id().
replaced: dict[int, tuple[object, object]] = {}


def replace(holder: object, name: str, new: object) -> None:
    original = getattr(holder, name)
    replaced[id(original)] = (original, new)
    setattr(holder, name, new)


def surround(holder: object, name: str, around: Call) -> None:
    """Replaces a function with one that is given the original, and then the arguments. One that this pygame lacks is passed over."""
    original = getattr(holder, name, None)
    if original:
        replace(holder, name, functools.wraps(original)(lambda *values, **named: around(original, *values, **named)))


def replace_builtin_method(kind: type, name: str, new: Call) -> None:
    """Replaces a method of a type written in C, which refuses setattr. A subclass would miss the surfaces that pygame itself makes."""
    gc.get_referents(vars(kind))[0][name] = new
    ctypes.pythonapi.PyType_Modified(ctypes.py_object(kind))


def update_imported_names() -> None:
    """A module that took a function by "from pygame.key import ..." before the adapter was imported would not get played input."""
    for module in source.game_modules():
        for name, value in list(vars(module).items()):
            if id(value) in replaced:
                setattr(module, name, replaced[id(value)][1])
