"""Python runs this before a program that the inspector starts. In the game it turns on hitstop_saves.

Other programs, such as a build tool or a package manager on the way to the game, are left alone.
"""

from __future__ import annotations

import os
import sys
from importlib.machinery import ModuleSpec, PathFinder
from types import ModuleType
from typing import Sequence

HERE = os.path.dirname(os.path.abspath(__file__))
GAME_MODULES = ("hitstop", "pygame", "pgzero", "pgzrun")


def is_game_script() -> bool:
    try:
        with open(sys.argv[0], "rb") as script:
            source = script.read(1 << 20)
    except (OSError, AttributeError, IndexError):
        return False
    return any(word.encode() in source for word in ("import hitstop", "HITSTOP_LINK", "pygame", "pgzrun"))


class GameWatcher:
    """Finds no module. It only notices the import that shows this program to be the game."""

    def find_spec(self, name: str, path: Sequence[str] | None, target: ModuleType | None = None) -> ModuleSpec | None:
        if name in GAME_MODULES:
            hitstop_saves.start()
        return None


def run_the_users_own() -> None:
    """Runs the sitecustomize that this one hides, if there is one."""
    spec = PathFinder.find_spec("sitecustomize", sys.path)
    if spec and spec.loader:
        from importlib.util import module_from_spec

        sys.modules["sitecustomize"] = module = module_from_spec(spec)
        spec.loader.exec_module(module)


import hitstop_saves  # noqa: E402 (it is found by way of HERE, which then leaves the path)

sys.path[:] = [folder for folder in sys.path if os.path.abspath(folder) != HERE]
sys.meta_path.insert(0, hitstop_saves.LibraryPatcher())
sys.meta_path.insert(0, GameWatcher())
if is_game_script():
    hitstop_saves.start()
run_the_users_own()
