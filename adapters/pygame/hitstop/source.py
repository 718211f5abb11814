"""Hitstop adapter for pygame: which code is the game's, and what its text and its names tell."""

from __future__ import annotations

import dis
import os
import re
import sys
from functools import lru_cache
from types import CodeType, FrameType, ModuleType
from typing import Callable, Iterator, TypeVar, cast

OUR_FOLDER = os.path.dirname(os.path.abspath(__file__))
# The folders of the script and of the adapter, which differ if the game is a package.
GAME_FOLDERS = (os.path.abspath(sys.path[0]) + os.sep, os.path.dirname(OUR_FOLDER) + os.sep)
LIBRARY_FOLDER = re.compile(r"-packages[\\/]|[\\/]lib[\\/]python\d|[\\/]Lib[\\/]")

F = TypeVar("F", bound=Callable[..., object])


def cached(function: F) -> F:
    """lru_cache, without the type that it gives, which refuses a class as an argument."""
    return cast(F, lru_cache(maxsize=None)(function))


@cached
def is_game_file(name: str) -> bool:
    path = os.path.abspath(name)
    if not name.endswith((".py", ".pyw")) or os.path.dirname(path) == OUR_FOLDER:
        return False
    return any(path.startswith(folder) and not LIBRARY_FOLDER.search(os.sep + path[len(folder):]) for folder in GAME_FOLDERS)


def is_game_module(module: object) -> bool:
    # Asking a lazy module for an attribute would load it.
    return type(module) is ModuleType and is_game_file(str(vars(module).get("__file__")))


@cached
def is_game_class(kind: type) -> bool:
    return is_game_module(sys.modules.get(kind.__module__))


def game_modules() -> list[ModuleType]:
    """The script comes first, and the rest by name."""
    names = sorted(sys.modules, key=lambda name: (name != "__main__", name))
    return list(dict.fromkeys(sys.modules[name] for name in names if is_game_module(sys.modules[name])))


def game_frames() -> Iterator[FrameType]:
    """The game's functions that are running, innermost first."""
    frame: FrameType | None = sys._getframe()
    while frame:
        if is_game_file(frame.f_code.co_filename):
            yield frame
        frame = frame.f_back


def place_of(frame: FrameType) -> str:
    return f"{os.path.basename(frame.f_code.co_filename)}:{frame.f_lineno}"


def start_of(code: CodeType) -> str:
    return f"{os.path.basename(code.co_filename)}:{code.co_firstlineno}"


@cached
def text_of(path: str) -> str:
    try:
        with open(path, encoding="utf-8", errors="replace") as file:
            return file.read()
    except OSError:
        return ""


def find_all(pattern: str) -> list[str]:
    """Searches the text of the game's modules that have been imported."""
    return [match for module in game_modules() for match in re.findall(pattern, text_of(str(module.__file__)))]


@cached
def only_places_a_picture(name: str) -> bool:
    """Whether the game does nothing with a variable but make it and give it to blit, as with the rect of a title."""
    lines = find_all(rf"(?m)^.*\b{re.escape(name)}\b.*$")
    others = [line for line in lines if ".blit(" not in line]
    return len(lines) > 1 and len(others) == 1 and ".get_rect(" in others[0]


@cached
def loop_variables(code: CodeType) -> frozenset[str]:
    """The variables of its for loops, which go on holding the last item after the game has done with it."""
    names: set[str] = set()
    wanted = 0
    for instruction in dis.get_instructions(code):
        if instruction.opname == "FOR_ITER":
            wanted = 1
        elif wanted and instruction.opname == "UNPACK_SEQUENCE":
            wanted += instruction.argval - 1
        elif wanted and instruction.opname.startswith("STORE_"):
            stored = instruction.argval if isinstance(instruction.argval, tuple) else (instruction.argval,)
            stored = stored[:instruction.opname.count("STORE_")]
            names.update(stored[:wanted])
            wanted = max(wanted - len(stored), 0)
    return frozenset(names)


@cached
def names_in(kind: type) -> frozenset[str]:
    """Every name that the game's methods of a class use."""
    methods = [getattr(member, "__wrapped__", member) for base in kind.__mro__ if is_game_class(base)
               for member in vars(base).values() if type(member) is type(place_of)]
    codes = [method.__code__ for method in methods]
    for code in codes:
        codes.extend(constant for constant in code.co_consts if isinstance(constant, CodeType))
    return frozenset(name for code in codes for name in code.co_names)


@lru_cache(maxsize=4096)
def words(name: str) -> tuple[str, ...]:
    """Splits a name such as tileMap or HIT_BOX2 into words in small letters."""
    return tuple(re.findall(r"[a-z]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name).lower())) or ("",)


def singular(name: str) -> str:
    if name.endswith("ies"):
        return name[:-3] + "y"
    if name.endswith("xes"):
        return name[:-2]
    return name[:-1] if name.endswith("s") and not name.endswith("ss") else name
