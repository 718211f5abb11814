"""Hitstop adapter for pygame: an object's own variables, sent as they change, and edited."""

from __future__ import annotations

import enum
import re
from collections import deque
from functools import lru_cache
from itertools import compress, islice
from numbers import Integral, Real
from operator import is_not
from types import ModuleType, SimpleNamespace
from typing import Any, Callable, Collection, Iterable, Sequence, cast

import pygame

from . import fields
from .fields import Fields, Key
from .source import cached, is_game_class

MAX_DEPTH, MAX_ITEMS, MAX_LEAVES, MAX_FIELDS, MAX_CHARACTERS = 3, 16, 100, 100, 200
# Of a container with more items than this, only the length and the items that are shown are watched.
MAX_COPIED = 64
MARK = re.compile(r"<\w+>|… \d+ more")
ADDRESS = re.compile(r" at 0x[0-9a-fA-F]+")

# Gives the text that stands for an object which is recorded by itself, or which holds much of the world.
StandIn = Callable[[object], "str | None"]


def quote(text: str) -> str:
    if len(text) > MAX_CHARACTERS:
        text = text[:MAX_CHARACTERS] + "…"
    return fields.to_json(ADDRESS.sub("", text) if " at 0x" in text else text)


SCALAR_TEXT: dict[type, Callable[[Any], str]] = {
    int: repr, float: repr, str: quote, bool: ("false", "true").__getitem__, type(None): lambda _: "null",
}
SHAPE_TEXT: dict[type, Callable[[Any], str]] = {
    pygame.Vector2: lambda vector: "[%r,%r]" % (vector.x, vector.y),
    pygame.Rect: lambda rect: '{"x":%d,"y":%d,"w":%d,"h":%d}' % (rect.x, rect.y, rect.w, rect.h),
}


@lru_cache(maxsize=4096)
def heading(key: object) -> str:
    """The start of a field's member in a line, or nothing if the field is not shown."""
    name = fields.SPRITE_FIELDS.get(key, key) if isinstance(key, str) else ""
    return "" if not name or name.startswith(("__", "_Sprite__")) else f",{quote(name)}:"


@cached
def class_defaults(kind: type) -> dict[str, str]:
    """What a class gives its objects until they have values of their own, and its properties, which are never read."""
    texts: dict[str, str] = {}
    for base in filter(is_game_class, reversed(kind.__mro__)):
        for name, member in vars(base).items():
            if isinstance(member, property):
                texts[name] = '"<getter>"'
            elif type(member) in fields.SCALARS and not name.isupper() and not name.startswith("_"):
                texts[name] = SCALAR_TEXT[type(member)](member)
    return texts


class Reading:
    """The text of a value that can change in place, with copies that tell when it has."""

    __slots__ = ("stand_in", "budget", "leaves", "live", "copies", "large", "text")

    def __init__(self, value: object, stand_in: StandIn, budget: int) -> None:
        self.stand_in = stand_in
        self.budget = budget
        self.leaves = 0
        self.live: list[object] = []
        self.copies: list[object] = []
        self.large: list[tuple[Collection[object], int, list[object]]] = []
        self.text = self.encode(value, 1)

    def is_stale(self) -> bool:
        try:
            return self.live != self.copies or any(
                len(items) != length or any(map(is_not, values_of(items), shown)) for items, length, shown in self.large)
        except ValueError:
            return True  # An array of numpy's has taken another's place.

    def watch(self, value: object, copy: object) -> None:
        self.live.append(value)
        self.copies.append(copy)

    def encode(self, value: Any, depth: int) -> str:
        kind = type(value)
        self.leaves += 1
        if kind in SCALAR_TEXT:
            return SCALAR_TEXT[kind](value)
        text = self.stand_in(value) if depth > 1 or not fields.is_rect_type(kind) else None
        if text:
            return text
        if fields.is_rect_type(kind):
            self.watch(value, pygame.Rect(value) if isinstance(value, pygame.Rect) else value.copy())
            return '{"x":%r,"y":%r,"w":%r,"h":%r}' % (value.x, value.y, value.w, value.h)
        if issubclass(kind, (*fields.VECTORS, pygame.Color)):
            self.watch(value, next(base for base in kind.__mro__ if not is_game_class(base))(*value))
            return fields.to_json(list(value))
        if issubclass(kind, enum.Enum):
            return quote(str(value._name_))
        if issubclass(kind, Real) and not is_game_class(kind):
            return repr(int(value) if issubclass(kind, Integral) else float(value))
        is_plain = (is_game_class(kind) or kind is SimpleNamespace) and not issubclass(kind, (pygame.sprite.AbstractGroup, pygame.Surface))
        if depth >= MAX_DEPTH or not (is_plain or issubclass(kind, (dict, list, tuple, set, frozenset, deque))):
            return f'"<{kind.__name__}>"'
        self.leaves -= 1
        return self.encode_items(value if issubclass(kind, (list, tuple, set, frozenset, deque)) else fields.own_fields(value), depth)

    def encode_items(self, items: Any, depth: int) -> str:
        if len(items) > MAX_COPIED:
            self.large.append((items, len(items), list(islice(values_of(items), MAX_ITEMS))))
        elif not isinstance(items, (tuple, frozenset)):
            self.watch(items, next(base for base in (dict, list, set, deque) if isinstance(items, base))(items))
        texts: list[str] = []
        if isinstance(items, dict):
            pairs = [(key, value) for key, value in islice(dict.items(items), MAX_COPIED) if not is_hidden(key, value)]
            total = len(pairs) + max(len(items) - MAX_COPIED, 0)
            for key, value in pairs[:MAX_ITEMS]:
                if self.leaves < self.budget:
                    texts.append(f"{quote(name_of(key))}:{self.encode(value, depth + 1)}")
            return "{%s}" % ",".join(texts + ['"…":"… %d more"' % (total - len(texts))] * (total > len(texts)))
        if isinstance(items, (set, frozenset)):
            # The order of a set differs from run to run.
            members = items if len(items) <= MAX_COPIED else ()
            texts = sorted(Reading(item, self.stand_in, 0).text for item in members)[:MAX_ITEMS]
            self.leaves += len(texts)
        else:
            texts = [self.encode(item, depth + 1) for item in islice(items, MAX_ITEMS) if self.leaves < self.budget]
        return "[%s]" % ",".join(texts + ['"… %d more"' % (len(items) - len(texts))] * (len(items) > len(texts)))


def values_of(items: Collection[object]) -> Iterable[object]:
    return dict.values(items) if isinstance(items, dict) else items


def name_of(key: object) -> str:
    return str(key._name_ if isinstance(key, enum.Enum) else key)


def is_hidden(key: object, value: object) -> bool:
    is_plain_key = type(key) in fields.SCALARS or isinstance(key, enum.Enum) or type(key) is tuple and set(map(type, key)) <= fields.SCALARS
    return not is_plain_key or is_code(value) or isinstance(key, str) and key.startswith(("__", "_Sprite__"))


def is_code(value: object) -> bool:
    return isinstance(value, ModuleType) or callable(value) and not is_game_class(type(value))


class Watch:
    """The variables of one object, as last sent. The comparisons are of whole lists, so that Python's own loops do not run."""

    __slots__ = ("defaults", "keys", "values", "texts", "readings", "shape_keys", "shapes", "shape_copies", "live", "copies",
                 "has_large", "has_new_link")

    def __init__(self, kind: type) -> None:
        self.defaults = class_defaults(kind)
        self.keys: Sequence[str] | None = None
        self.values: Sequence[object] = ()
        self.texts: dict[str, str] = {}
        self.readings: dict[str, Reading] = {}
        # Its vectors and Rects, which change in most frames.
        self.shape_keys: list[str] = []
        self.shapes: list[Any] = []
        self.shape_copies: list[object] = []
        # The same for all its readings.
        self.live: list[object] = []
        self.copies: list[object] = []
        self.has_large = False
        # Whether a field has been given another object, which may be a new body.
        self.has_new_link = False

    def read(self, own: Fields, stand_in: StandIn) -> str:
        """Returns the fields that have changed, each after a comma."""
        values = tuple(own.values())
        if self.keys is None or len(values) != len(self.values):
            return self.read_all(own, stand_in)
        text = ""
        if any(map(is_not, values, self.values)):
            for key in tuple(compress(self.keys, map(is_not, values, self.values))):
                if key not in own:
                    return text + self.read_all(own, stand_in)
                text += self.change(key, own[key], stand_in)
            self.values = values
        if self.shapes != self.shape_copies:
            for at, shape in enumerate(self.shapes):
                if shape != self.shape_copies[at]:
                    self.shape_copies[at] = type(shape)(shape)
                    text += self.member(self.shape_keys[at], SHAPE_TEXT[type(shape)](shape))
        if self.readings and self.has_stale_reading():
            for key in [key for key, reading in self.readings.items() if reading.is_stale()]:
                text += self.change(key, own[key], stand_in)
        return text

    def has_stale_reading(self) -> bool:
        try:
            return self.has_large or self.live != self.copies
        except ValueError:
            return True

    def read_all(self, own: Fields, stand_in: StandIn) -> str:
        gone = [key for key in (self.defaults if self.keys is None else self.keys) if key not in own]
        self.keys, self.values, self.has_new_link = tuple(own), tuple(own.values()), True
        text = "".join([self.change(key, value, stand_in) for key, value in own.items()])
        for key in gone:
            self.forget(key)
            text += self.member(key, self.defaults.get(key, "null"))
        return text

    def forget(self, key: str) -> None:
        if key in self.shape_keys:
            at = self.shape_keys.index(key)
            del self.shape_keys[at], self.shapes[at], self.shape_copies[at]
        if self.readings.pop(key, None):
            self.gather()

    def gather(self) -> None:
        readings = self.readings.values()
        self.live = [each for reading in readings for each in reading.live]
        self.copies = [each for reading in readings for each in reading.copies]
        self.has_large = any(reading.large for reading in readings)

    def change(self, key: str, value: object, stand_in: StandIn) -> str:
        kind = type(value)
        if kind in SCALAR_TEXT:
            if key in self.readings or key in self.shape_keys:
                self.forget(key)
                self.has_new_link = True
            return self.member(key, SCALAR_TEXT[kind](value))
        if kind in SHAPE_TEXT and key in self.shape_keys:
            at = self.shape_keys.index(key)
            self.shapes[at], self.shape_copies[at] = value, cast(Any, kind)(value)
            return self.member(key, SHAPE_TEXT[kind](value))
        self.forget(key)
        if not heading(key) or is_code(value):
            return self.member(key, "null")
        self.has_new_link = self.has_new_link or not isinstance(value, (pygame.Surface, tuple, enum.Enum))
        if kind in SHAPE_TEXT:
            self.shape_keys.append(key)
            self.shapes.append(value)
            self.shape_copies.append(cast(Any, kind)(value))
            return self.member(key, SHAPE_TEXT[kind](value))
        # A pair of numbers is always shown, however much came before it.
        reading = Reading(value, stand_in, max(MAX_LEAVES - sum(each.leaves for each in self.readings.values()), 2))
        self.readings[key] = reading
        self.gather()
        return self.member(key, reading.text)

    def member(self, key: str, text: str) -> str:
        texts = self.texts
        if text == texts.get(key, "null"):
            return ""
        if key not in texts and len(texts) >= MAX_FIELDS:
            key, text = "…", '"… %d more"' % max(len(self.values) - MAX_FIELDS, 1)
            if text == texts.get(key):
                return ""
        texts[key] = text
        start = heading(key)
        return start and start + text


def edited(old: Any, new: Any) -> object:
    """Returns the value that a field gets from an edit. What can be is changed in place, and each leaf keeps its type."""
    if isinstance(new, str) and (MARK.fullmatch(new) or isinstance(old, str) and quote(old) == fields.to_json(new)):
        return old
    if isinstance(new, dict) and new.keys() == {"ref"}:
        return old
    if isinstance(old, enum.Enum):
        return type(old)[new]
    if isinstance(new, list) and isinstance(old, tuple):
        items = [edited(*pair) for pair in zip(old, new)] + list(old[len(new):])
        return cast(Any, type(old))(*items) if hasattr(old, "_fields") else tuple(items)
    if isinstance(new, list) and isinstance(old, (list, deque, pygame.Color, *fields.VECTORS)):
        for at, pair in enumerate(list(zip(cast(Any, old), new))):
            cast(Any, old)[at] = edited(*pair)
        return old
    if isinstance(new, dict) and old is not None and type(old) not in fields.SCALARS:
        keys = {name_of(key): key for key in old} if isinstance(old, dict) else {}
        for name, item in new.items():
            write(old, keys.get(name, name), item)
        return old
    if isinstance(old, Real) and isinstance(new, Real) and isinstance(old, bool) == isinstance(new, bool):
        return cast(Any, type(old))(new) if float(new).is_integer() else new
    if old is None or new is None and type(old) in fields.SCALARS or type(old) is type(new):
        return new
    raise ValueError(f"a {type(old).__name__} cannot be set to {fields.to_json(new)}")


def write(holder: object, key: Key, new: object) -> None:
    old = fields.get(holder, key)
    value = old if key == "…" else edited(old, new)
    if value is not old:
        fields.put(holder, key, value)
