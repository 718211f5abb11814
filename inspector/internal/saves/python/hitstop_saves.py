"""Sends a game's file calls through the overlay. With its real saves, the calls are only noted."""

from __future__ import annotations

import builtins
import errno
import io
import os
import sys
from _thread import get_ident
from importlib.machinery import ModuleSpec, PathFinder
from types import ModuleType
from typing import Callable, Iterator, Sequence, cast

from hitstop_overlay import HERE, Overlay, Place, Plan, failure, mode_of

Call = Callable[..., object]
# A handler gets the original call, the place that its first argument names, and the other arguments.
Handler = Callable[[Overlay, Call, Place, Sequence[object], "dict[str, object]"], object]

PATH_KEYWORDS = ("path", "file", "src", "database")
WRITE_FLAGS = os.O_WRONLY | os.O_RDWR | os.O_CREAT | os.O_TRUNC | os.O_APPEND

overlay: Overlay | None = None
# The threads that are inside a hook, whose own file calls must go straight through.
busy: set[int] = set()


def text_of(path: object) -> str | None:
    """Returns None for an open file or a descriptor."""
    return os.fsdecode(path) if isinstance(path, (str, bytes, os.PathLike)) else None


class Hook:
    """Stands in for a call. It is no function, since pathlib keeps some calls in a class, where a function would become a method."""

    def __init__(self, original: Call, handler: Handler, position: int = 0) -> None:
        self.__wrapped__, self.handler, self.position = original, handler, position
        self.__name__ = self.__qualname__ = getattr(original, "__name__", "call")
        self.__doc__ = original.__doc__

    def __call__(self, *args: object, **options: object) -> object:
        if not args:
            args = tuple(options.pop(keyword) for keyword in PATH_KEYWORDS if keyword in options)
        if not args and self.handler in (list_names, list_entries):
            args = (os.curdir,)
        path = text_of(args[self.position]) if len(args) > self.position else None
        if overlay is None or path is None or get_ident() in busy or (not path and self.handler is not move):
            return self.__wrapped__(*args, **options)
        if any(key.endswith("dir_fd") and fd is not None for key, fd in options.items()) and not os.path.isabs(path):
            if overlay.is_isolated and self.handler in (remove_file, remove_folder, move, change, make_folder):
                raise PermissionError(errno.EPERM, "Hitstop cannot protect saves from a call with dir_fd; use --real-saves", path)
            return self.__wrapped__(*args, **options)
        busy.add(get_ident())
        try:
            return self.redirect(overlay, path, args, options)
        except OSError as error:
            if isinstance(error.filename, str) and error.filename.startswith(HERE):
                error.filename = path
            raise
        finally:
            busy.discard(get_ident())

    def redirect(self, files: Overlay, path: str, args: Sequence[object], options: dict[str, object]) -> object:
        before, given, after = args[:self.position], args[self.position], args[self.position + 1:]
        place = files.locate(path)
        if place is None and self.handler is not move:
            return self.__wrapped__(*args, **options)

        def call(actual: str, *rest: object, **named: object) -> object:
            # The game's own spelling is kept where it can be, since a file object and a folder's entries show it.
            is_same = place is None or actual == place.real
            return self.__wrapped__(*before, given if is_same else actual, *rest, **named)

        if self.handler is list_entries:
            options = {"spelled": path}
        return self.handler(files, call, place or Place("", path), after, options)


def read(files: Overlay, call: Call, place: Place, rest: Sequence[object], options: dict[str, object]) -> object:
    return call(files.for_reading(place), *rest, **options)


def change(files: Overlay, call: Call, place: Place, rest: Sequence[object], options: dict[str, object]) -> object:
    return call(files.for_writing(place), *rest, **options)


def overwrite(files: Overlay, call: Call, place: Place, rest: Sequence[object], options: dict[str, object]) -> object:
    return call(files.for_writing(place, keeps_contents=False), *rest, **options)


def open_file(files: Overlay, call: Call, place: Place, rest: Sequence[object], options: dict[str, object]) -> object:
    mode = str(rest[0] if rest else options.get("mode", "r"))
    opener = options.get("opener")
    if opener is not None:
        # An opener calls os.open, which is redirected by itself.
        busy.discard(get_ident())
        return call(place.real, *rest, **options)
    handler = overwrite if "w" in mode else change if set(mode) & set("ax+") else read
    return handler(files, call, place, rest, options)


def open_descriptor(files: Overlay, call: Call, place: Place, rest: Sequence[object], options: dict[str, object]) -> object:
    flags = cast(int, rest[0] if rest else options.get("flags", 0))
    handler = overwrite if flags & os.O_TRUNC else change if flags & WRITE_FLAGS else read
    return handler(files, call, place, rest, options)


def open_database(files: Overlay, call: Call, place: Place, rest: Sequence[object], options: dict[str, object]) -> object:
    """A database is opened by C code, which adds files with names of its own."""
    if place.name.endswith("/:memory:"):
        return call(place.real, *rest, **options)
    if options.get("uri") and files.is_isolated:
        raise PermissionError(errno.EPERM, "Hitstop cannot protect a database that is named by a URI; use --real-saves")
    for suffix in (".db", ".dir", ".pag", "-wal"):
        beside = Place(place.name + suffix, place.real + suffix)
        if mode_of(files.current(beside)):
            files.for_writing(beside)
    return change(files, call, place, rest, options)


def make_folder(files: Overlay, call: Call, place: Place, rest: Sequence[object], options: dict[str, object]) -> object:
    if files.is_isolated and mode_of(files.current(place)):
        raise failure(errno.EEXIST, place)
    return overwrite(files, call, place, rest, options)


def remove_file(files: Overlay, call: Call, place: Place, rest: Sequence[object], options: dict[str, object]) -> object:
    if not files.is_isolated:
        return change(files, call, place, rest, options)
    files.remove(place, is_folder=False)
    return None


def remove_folder(files: Overlay, call: Call, place: Place, rest: Sequence[object], options: dict[str, object]) -> object:
    if not files.is_isolated:
        return call(place.real, *rest, **options)
    files.remove(place, is_folder=True)
    return None


def move(files: Overlay, call: Call, place: Place, rest: Sequence[object], options: dict[str, object]) -> object:
    """Either end may lie outside the roots. A source that does has no name."""
    given = rest[0] if rest else options.pop("dst")
    target = files.locate(text_of(given) or "")
    destination = files.for_writing(target) if target else given
    source = files.copy_all(place) if place.name else place.real
    if source == destination:
        return call(source, destination, **options)
    try:
        call(source, destination, **options)
    except OSError as error:
        # The overlay may be on another disk than the game's own folders.
        if error.errno != errno.EXDEV or not files.is_isolated:
            raise
        import shutil

        shutil.move(source, cast(str, destination))
    for moved in (place, target):
        if moved and moved.name:
            files.mark_gone(moved)
    return None


def list_names(files: Overlay, call: Call, place: Place, rest: Sequence[object], options: dict[str, object]) -> object:
    names = files.entries(place)
    return names if files.is_isolated else call(place.real)


class Entry:
    """What os.scandir yields, for a folder that the overlay has changed."""

    def __init__(self, folder: str, name: str) -> None:
        self.name, self.path = name, os.path.join(folder, name)

    def __fspath__(self) -> str:
        return self.path

    def stat(self, *, follow_symlinks: bool = True) -> os.stat_result:
        return os.stat(self.path, follow_symlinks=follow_symlinks)

    def is_dir(self, *, follow_symlinks: bool = True) -> bool:
        return os.path.isdir(self.path) and (follow_symlinks or not self.is_symlink())

    def is_file(self, *, follow_symlinks: bool = True) -> bool:
        return os.path.isfile(self.path) and (follow_symlinks or not self.is_symlink())

    def is_symlink(self) -> bool:
        return os.path.islink(self.path)

    def is_junction(self) -> bool:
        return False

    def inode(self) -> int:
        return self.stat().st_ino


class Entries:
    def __init__(self, folder: str, names: list[str]) -> None:
        self.left = (Entry(folder, name) for name in names)

    def __iter__(self) -> Iterator[Entry]:
        return self

    def __next__(self) -> Entry:
        return next(self.left)

    def __enter__(self) -> Entries:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self.left.close()


def list_entries(files: Overlay, call: Call, place: Place, rest: Sequence[object], options: dict[str, object]) -> object:
    names = files.entries(place)
    is_untouched = files.current(place) == place.real and len(names) == len(os.listdir(place.real))
    return call(place.real) if is_untouched or not files.is_isolated else Entries(str(options["spelled"]), names)


def hook(module: object, handler: Handler, *names: str, position: int = 0) -> None:
    for name in names:
        original = getattr(module, name, None)
        if callable(original) and not isinstance(original, Hook):
            setattr(module, name, Hook(original, handler, position))


def patch_library(module: ModuleType) -> None:
    """Covers the libraries whose C code opens files without Python's help."""
    if module.__name__ == "pygame":
        hook(getattr(module, "image", None), overwrite, "save", "save_extended", position=1)
        hook(getattr(module, "image", None), read, "load")
    else:
        hook(module, open_database, "connect", "open")


class LibraryPatcher:
    """Patches each such library as soon as it has been imported."""

    names = ("pygame", "sqlite3", "sqlite3.dbapi2", "dbm.gnu", "dbm.ndbm")

    def find_spec(self, name: str, path: Sequence[str] | None, target: ModuleType | None = None) -> ModuleSpec | None:
        spec = PathFinder.find_spec(name, path) if name in self.names else None
        if spec is None or spec.loader is None:
            return None
        load = spec.loader.exec_module

        def load_and_patch(module: ModuleType) -> None:
            load(module)
            patch_library(module)

        setattr(spec.loader, "exec_module", load_and_patch)
        return spec


def own_folders() -> dict[str, str]:
    """Returns the folder of the game's script, and the working folder."""
    working = os.getcwd()
    scripts = [word for word in sys.argv if word.endswith((".py", ".pyw")) and "-packages" not in word and os.path.isfile(word)]
    folders = {"game": os.path.dirname(os.path.abspath(scripts[0])) if scripts else working, "work": working}
    return {name: folder for name, folder in folders.items() if os.path.dirname(folder) != folder}


def start() -> None:
    global overlay
    if overlay is not None:
        return
    import json

    with open(os.path.join(HERE, "plan.json"), encoding="utf-8") as file:
        plan: Plan = json.load(file)
    # The overlay protects the real folders, so the game can have the paths that it has when a person plays it.
    for variable, real in plan["variables"].items():
        if real:
            os.environ[variable] = real
        else:
            os.environ.pop(variable, None)
    overlay = Overlay(plan, {**own_folders(), **plan["roots"]})
    hook(builtins, open_file, "open")
    hook(io, open_file, "open")
    hook(os, open_descriptor, "open")
    hook(os, read, "stat", "lstat", "access", "chdir")
    hook(os, change, "truncate", "chmod", "utime")
    hook(os, overwrite, "symlink", "link", position=1)
    hook(os, make_folder, "mkdir")
    hook(os, remove_file, "remove", "unlink")
    hook(os, remove_folder, "rmdir")
    hook(os, move, "rename", "replace")
    hook(os, list_names, "listdir")
    hook(os, list_entries, "scandir")
    if os.name == "nt":  # elsewhere these are built on os.stat and open
        hook(os.path, read, "exists", "lexists", "isfile", "isdir")
        hook(sys.modules.get("_winapi"), overwrite, "CopyFile2", position=1)
    # If these were imported first, they hold on to the original calls.
    if "shutil" in sys.modules:
        vars(sys.modules["shutil"]).update(_use_fd_functions=False, _rmtree_impl=getattr(sys.modules["shutil"], "_rmtree_unsafe"))
    accessor = getattr(sys.modules.get("pathlib"), "_NormalAccessor", None)
    for name in ("open", "stat", "lstat", "listdir", "scandir", "chmod", "mkdir", "unlink", "rmdir", "rename", "replace", "utime"):
        if accessor and name in vars(accessor):
            setattr(accessor, name, io.open if name == "open" and sys.version_info >= (3, 10) else getattr(os, name))
