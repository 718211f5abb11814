"""A copy-on-write view of the home folder and the game's own, and a journal of the saves that the game reads.

A file has a name such as "home/.cave/slot1": a root, and a path under it. What the game writes goes under that
name in the overlay, which is read before the real folder. What it deletes is only marked as gone.
"""

from __future__ import annotations

import binascii
import builtins
import errno
import os
import re
import stat
import sys
from types import FrameType
from typing import NamedTuple, TypedDict

HERE = os.path.dirname(os.path.abspath(__file__))
OVERLAY = os.path.join(HERE, "overlay")
STANDARD_LIBRARY = os.path.dirname(os.__file__)

# The calls as they were before any was replaced.
real_open, real_stat, real_lstat, real_listdir, real_mkdir = builtins.open, os.stat, os.lstat, os.listdir, os.mkdir
real_remove, real_rmdir = os.remove, os.rmdir

SAVE_LIKE = re.compile(r"(?<![a-z])(sav|saves?|saved|save(game|data|file|slot)s?|(hi|high)?scores?|best|progress|profiles?)(?![a-z])", re.I)
NEVER_A_SAVE = re.compile(r"\.(py[cwdi]?|so|dll|png|jpe?g|gif|bmp|webp|svg|wav|ogg|mp3|ttf|otf)$|(^|/)(__pycache__|\.cache)(/|$)", re.I)
USUAL_PLACE = re.compile(r"(config|data|state)/|home/([^/]+$|\.|(AppData|Library|Saved Games|Documents/My Games)/)")


class Plan(TypedDict):
    """What the inspector asks for. python.go describes each key."""

    isolated: bool
    mostBytes: int
    roots: dict[str, str]
    standIns: dict[str, str]
    variables: dict[str, str]
    absent: list[str]
    known: list[str]


class Place(NamedTuple):
    name: str
    real: str

    @property
    def copy(self) -> str:
        return os.path.join(OVERLAY, *self.name.split("/"))

    def child(self, entry: str) -> Place:
        return Place(f"{self.name}/{entry}", os.path.join(self.real, entry))

    def parent(self) -> Place:
        return Place(self.name.rpartition("/")[0], os.path.dirname(self.real))


def mode_of(path: str) -> int:
    """Returns 0 for what is not there."""
    try:
        return real_stat(path).st_mode
    except (OSError, ValueError):
        return 0


def failure(number: int, place: Place) -> OSError:
    return OSError(number, os.strerror(number), place.real)


def make_folders(path: str) -> None:
    if not mode_of(path):
        make_folders(os.path.dirname(path))
        real_mkdir(path)


def append_line(file: str, line: str) -> None:
    with real_open(os.path.join(HERE, file), "a", encoding="utf-8", errors="surrogateescape") as out:
        out.write(line + "\n")


def is_called_by_game() -> bool:
    """Tells the game's saves from what a library reads for itself, such as a password, which no recording may hold."""
    frame: FrameType | None = sys._getframe(1)
    while frame:
        file = frame.f_code.co_filename
        if "site-packages" in file or "dist-packages" in file:
            return "pgzero" in file
        if not file.startswith((HERE, STANDARD_LIBRARY, "<frozen")):
            return str(frame.f_globals.get("__name__")).partition(".")[0] != "hitstop"
        frame = frame.f_back
    return False


class Overlay:
    def __init__(self, plan: Plan, roots: dict[str, str]) -> None:
        self.is_isolated = plan["isolated"]
        self.room = plan["mostBytes"]
        self.roots = roots
        spellings = [(folder, name) for name, folder in [*roots.items(), *plan["standIns"].items()]]
        spellings += [(os.path.realpath(folder), name) for name, folder in roots.items()]
        spellings += [(os.path.join(OVERLAY, name), name) for name in roots]
        # The innermost root counts. Of two that are the same folder, the first does.
        self.prefixes = sorted(((os.path.normcase(os.path.join(folder, "")), name) for folder, name in spellings), key=lambda p: -len(p[0]))
        self.gone = set(plan["absent"])
        self.noted = set(plan["known"])
        self.looked_at: set[str] = set()
        self.changed: set[str] = set()
        if mode_of(os.path.join(HERE, "gone")):  # the game has started itself again
            with real_open(os.path.join(HERE, "gone"), encoding="utf-8", errors="surrogateescape") as lines:
                self.gone.update(lines.read().splitlines())

    def locate(self, path: str) -> Place | None:
        """Returns None for what lies under no root."""
        full = os.path.abspath(path)
        found = self._under_root(full)
        if found and not found.name.startswith("home/"):
            return found
        # A link may lead into a root from outside, or from the home folder into the game's.
        linked = self._under_root(os.path.realpath(full))
        return linked or found

    def _under_root(self, full: str) -> Place | None:
        folded = os.path.normcase(os.path.join(full, ""))
        for prefix, root in self.prefixes:
            if folded.startswith(prefix):
                rest = full[len(prefix):]
                name = f"{root}/{rest.replace(os.sep, '/')}" if rest else root
                return Place(name, os.path.join(self.roots[root], rest) if rest else self.roots[root])
        return None

    def is_gone(self, place: Place) -> bool:
        name = place.name
        while name and name not in self.gone:
            name = name.rpartition("/")[0]
        return bool(name)

    def current(self, place: Place) -> str:
        """Returns the path that holds what the game should see. For what is gone, that is a path to nothing."""
        if self.is_isolated and (mode_of(place.copy) or self.is_gone(place)):
            return place.copy
        return place.real

    def for_reading(self, place: Place) -> str:
        self._note_reading(place)
        path = self.current(place)
        is_merged_folder = stat.S_ISDIR(mode_of(path)) and stat.S_ISDIR(mode_of(place.real)) and not self.is_gone(place)
        return place.real if is_merged_folder else path

    def for_writing(self, place: Place, keeps_contents: bool = True) -> str:
        """Returns a path in the overlay, after copying the real file there if its contents matter."""
        if keeps_contents:
            self._note_reading(place)
        self._note_change(place)
        source = self.current(place)
        mode = mode_of(source)
        if not self.is_isolated or (mode and not stat.S_ISREG(mode) and not stat.S_ISDIR(mode)):
            return place.real  # a device or a pipe holds nothing to lose
        if place.name in self.roots or stat.S_ISDIR(mode_of(self.current(place.parent()))):
            make_folders(os.path.dirname(place.copy))
        if source != place.copy and stat.S_ISDIR(mode):
            make_folders(place.copy)
        elif source != place.copy and mode:
            with real_open(place.copy, "wb") as copy:
                if keeps_contents:
                    with real_open(source, "rb") as original:
                        copy.writelines(iter(lambda: original.read(1 << 20), b""))
        return place.copy

    def entries(self, place: Place) -> list[str]:
        """Lists a folder, with what the overlay adds and without what is gone."""
        self._note_listing(place)
        names = real_listdir(self.current(place))
        if self.current(place) != place.real and not self.is_gone(place) and mode_of(place.real):
            names = real_listdir(place.real) + names
        return [name for name in dict.fromkeys(names) if not self.is_gone(place.child(name)) or mode_of(place.child(name).copy)]

    def remove(self, place: Place, is_folder: bool) -> None:
        self._note_reading(place)
        self._note_change(place)
        mode = real_lstat(self.current(place)).st_mode
        if stat.S_ISDIR(mode) != is_folder:
            raise failure(errno.ENOTDIR if is_folder else errno.EISDIR, place)
        if is_folder and self.entries(place):
            raise failure(errno.ENOTEMPTY, place)
        if mode_of(place.copy):
            (real_rmdir if is_folder else real_remove)(place.copy)
        self.mark_gone(place)

    def mark_gone(self, place: Place) -> None:
        """Says that what was at a place when the game started is there no more."""
        if place.name not in self.gone:
            self.gone.add(place.name)
            if self.is_isolated:
                append_line("gone", place.name)

    def copy_all(self, place: Place) -> str:
        """Is for_writing for a file or a whole folder that is about to be moved."""
        path = self.for_writing(place)
        if stat.S_ISDIR(mode_of(path)):
            for entry in self.entries(place):
                self.copy_all(place.child(entry))
        return path

    # A level that the game reads must not be kept, or a replay would never see it fixed. So a file counts
    # as a save if its name or its place says so, or once the game has changed what it had looked at.

    def _note_reading(self, place: Place) -> None:
        if place.name in self.looked_at or place.name in self.changed or not is_called_by_game():
            return
        self.looked_at.add(place.name)
        if SAVE_LIKE.search(place.name) or USUAL_PLACE.match(place.name):
            self._keep(place)

    def _note_change(self, place: Place) -> None:
        if place.name in self.looked_at and place.name not in self.changed:
            self._keep(place)
        self.changed.add(place.name)

    def _note_listing(self, place: Place) -> None:
        is_own = SAVE_LIKE.search(place.name.rpartition("/")[2]) or re.match(r"(config|data|state)/|home/\.(?!config$|local$)", place.name)
        if not is_own or place.name in self.noted or NEVER_A_SAVE.search(place.name) or not is_called_by_game():
            return
        if not stat.S_ISDIR(mode_of(place.real)) or self.is_gone(place):
            return
        inside = [place.child(entry) for entry in real_listdir(place.real)]
        for child in inside:
            if child.name not in self.changed:
                self._keep(child)
        # If all that it holds is kept, a replay can hide whatever has been added since.
        if inside and all(child.name in self.noted and stat.S_ISREG(mode_of(child.real)) for child in inside):
            self._write_note(place, '"absent": true')

    def _keep(self, place: Place) -> None:
        if place.name in self.noted or "/" not in place.name or NEVER_A_SAVE.search(place.name) or self.is_gone(place):
            return
        mode = mode_of(place.real)
        if not mode:
            self._write_note(place, '"absent": true')
        elif stat.S_ISREG(mode) and os.access(place.real, os.R_OK):
            with real_open(place.real, "rb") as file:
                data = file.read(self.room + 1)
            if len(data) > self.room:
                self._write_note(place, '"tooLarge": true')
            else:
                self.room -= len(data)
                self._write_note(place, f'"data": "{binascii.b2a_base64(data, newline=False).decode()}"')

    def _write_note(self, place: Place, fields: str) -> None:
        import json

        self.noted.add(place.name)
        try:
            append_line("read.jsonl", f'{{"name": {json.dumps(place.name)}, {fields}}}')
        except OSError:
            pass  # the inspector has gone, and the game plays on
