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
from typing import Any, Callable, Collection, Iterable, Tuple, cast

import pygame
from pygame.math import Vector2
from pygame.rect import Rect

from . import fields
from .fields import Fields, Key
from .source import cached, is_game_class

MAX_DEPTH, MAX_ITEMS, MAX_LEAVES, MAX_FIELDS, MAX_CHARACTERS = 3, 16, 100, 100, 200
# Of a container with more items than this, only the length and the items that are shown are watched.
MAX_COPIED = 64
GETTER = '"<getter>"'
MARK = re.compile(r"<\w+>|… \d+ more")
ADDRESS = re.compile(r" at 0x[0-9a-fA-F]+")
# Writing a float is slow, and most of a pygame game's vectors hold small whole numbers.
WHOLE_TEXTS = {float(number): repr(float(number)) for number in range(-1024, 1025)}

# Gives the text that stands for an object which is recorded by itself, or which holds much of the world.
StandIn = Callable[[object], "str | None"]
# Fields that have changed before, each with its type and its heading. Objects that are alike share one.
Busy = Tuple[Tuple[str, type, str], ...]


def quote(text: str) -> str:
    if len(text) > MAX_CHARACTERS:
        text = text[:MAX_CHARACTERS] + "…"
    return fields.to_json(ADDRESS.sub("", text) if " at 0x" in text else text)


SCALAR_TEXT: dict[type, Callable[[Any], str]] = {
    int: repr, float: repr, str: quote, bool: ("false", "true").__getitem__, type(None): lambda _: "null",
}
# The types that change in most frames.
QUICK_TEXT: dict[type, Callable[[Any], str]] = {
    int: repr, float: repr,
    pygame.Vector2: lambda vector: f"[{vector.x!r},{vector.y!r}]",
    pygame.Rect: lambda rect: f'{{"x":{rect.x},"y":{rect.y},"w":{rect.w},"h":{rect.h}}}',
}


def copy_of(value: Any) -> object:
    return type(value)(value) if type(value) in QUICK_TEXT else value


@lru_cache(maxsize=4096)
def heading(key: object) -> str:
    """The start of a field's member in a line, or nothing if the field is not shown."""
    name = fields.SPRITE_FIELDS.get(key, key) if isinstance(key, str) else ""
    return "" if not name or name.startswith(("__", "_Sprite__")) else f",{quote(name)}:"


@lru_cache(maxsize=4096)
def without_field(busy: Busy, key: str) -> Busy:
    return tuple(field for field in busy if field[0] != key)


@lru_cache(maxsize=4096)
def with_field(busy: Busy, field: tuple[str, type, str]) -> Busy:
    return (*without_field(busy, field[0]), field)


@cached
def class_defaults(kind: type) -> dict[str, str]:
    """What a class gives its objects until they have values of their own, and its properties, which are not read."""
    texts: dict[str, str] = {}
    for base in filter(is_game_class, reversed(kind.__mro__)):
        for name, member in vars(base).items():
            if isinstance(member, property):
                texts[name] = GETTER
            elif type(member) in fields.SCALARS and not name.isupper() and not name.startswith("_"):
                texts[name] = SCALAR_TEXT[type(member)](member)
    return texts


class Reading:
    """The text of a value that can change in place, with copies that tell when it has."""

    __slots__ = ("stand_in", "budget", "leaves", "live", "copies", "large", "text", "is_compared_by_value")

    def __init__(self, value: object, stand_in: StandIn, budget: int) -> None:
        self.stand_in = stand_in
        self.budget = budget
        self.leaves = 0
        self.live: list[object] = []
        self.copies: list[object] = []
        self.large: list[tuple[Collection[object], int, list[object]]] = []
        self.text = self.encode(value, 1)
        # Comparing it with what takes its place would run the game's __eq__.
        self.is_compared_by_value = type(value).__eq__ is not object.__eq__ and is_game_class(type(value))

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
    """The variables of one object, as last sent. Most comparisons are of whole containers, so that Python's own loops do not run."""

    __slots__ = (
        "defaults", "box", "box_heading", "snapshot", "plain_snapshot", "texts", "readings", "live", "copies", "has_new_link", "busy",
    )

    def __init__(self, kind: type, box: str) -> None:
        self.defaults = class_defaults(kind)
        # The field that holds its Rect. That is read together with its position, and so is never among the busy ones.
        self.box, self.box_heading = box, heading(box)
        # Each value as last read. A vector or a Rect changes in place, and so is copied.
        self.snapshot: dict[str, Any] | None = None
        # The same, if == on it and on the copies finds every change, and runs none of the game's code.
        self.plain_snapshot: dict[str, Any] | None = None
        # The text of each field that is shown. That of a number, a vector or a Rect may be older than the snapshot.
        self.texts: dict[str, str] = {}
        self.readings: dict[str, Reading] = {}
        # What all its readings watch.
        self.live: list[object] = []
        self.copies: list[object] = []
        # Whether a field has been given another object, which may be a new body.
        self.has_new_link = False
        # The numbers, vectors and Rects that have changed before.
        self.busy: Busy = ()

    def read_busy(self, own: dict[str, Any], snapshot: dict[str, Any]) -> str:
        """Like read, but for those fields alone, which most often are all that has changed."""
        text = ""
        kind: Any
        for key, kind, head in self.busy:
            value, old = own.get(key), snapshot[key]
            if value is old or type(value) is not kind or value == old:
                continue
            # A call would cost as much as the work, so QUICK_TEXT is spelt out. Unary plus is a vector's quickest copy.
            if kind is Rect:
                snapshot[key] = value.copy()
                text = f'{text}{head}{{"x":{value.x},"y":{value.y},"w":{value.w},"h":{value.h}}}'
            elif kind is Vector2:
                snapshot[key] = +value
                x, y = value.x, value.y
                text = f"{text}{head}[{WHOLE_TEXTS.get(x) or x},{WHOLE_TEXTS.get(y) or y}]"
            else:
                snapshot[key] = value
                text = f"{text}{head}{value!r}"
        return text

    def read(self, own: Fields, stand_in: StandIn) -> str:
        """Returns the fields that have changed, each after a comma."""
        snapshot, texts = self.snapshot, self.texts
        if snapshot is None or len(own) != len(snapshot):
            return self.read_all(own, stand_in)
        text = ""
        value: Any
        for key, value in compress(own.items(), map(is_not, own.values(), snapshot.values())):
            old, kind = snapshot.get(key, value), type(value)
            if old is value:
                # The field is new, or the fields are in another order.
                return text + self.read_all(own, stand_in)
            if kind is not type(old) or kind not in QUICK_TEXT or key not in texts:
                self.update_text(key, old)
                snapshot[key] = copy_of(value)
                text += self.change(key, value, stand_in)
            elif value != old:
                snapshot[key] = kind(value)
                text += heading(key) + QUICK_TEXT[kind](value)
                if key != self.box:
                    self.busy = with_field(self.busy, (key, kind, heading(key)))
        if self.readings and not self.is_fresh():
            for key in [key for key, reading in self.readings.items() if reading.is_stale()]:
                text += self.change(key, own[key], stand_in)
        return text

    def update_text(self, key: str, last_read: object) -> None:
        if type(last_read) in QUICK_TEXT and key in self.texts:
            self.texts[key] = QUICK_TEXT[type(last_read)](last_read)

    def is_fresh(self) -> bool:
        try:
            return self.plain_snapshot is not None and self.live == self.copies
        except Exception:
            return False  # Something that cannot be compared, such as an array of numpy's, has taken another value's place.

    def read_all(self, own: Fields, stand_in: StandIn) -> str:
        self.busy = ()
        for key, value in (self.snapshot or {}).items():
            self.update_text(key, value)
        gone = [key for key in (self.defaults if self.snapshot is None else self.snapshot) if key not in own]
        self.snapshot, self.has_new_link = {key: copy_of(value) for key, value in own.items()}, True
        text = "".join([self.change(key, value, stand_in) for key, value in own.items()])
        for key in gone:
            self.readings.pop(key, None)
            text += self.member(key, self.defaults.get(key, "null"))
        self.gather()
        return text

    def gather(self) -> None:
        readings = self.readings.values()
        self.live = [each for reading in readings for each in reading.live]
        self.copies = [each for reading in readings for each in reading.copies]
        is_plain = not any(reading.large or reading.is_compared_by_value for reading in readings)
        self.plain_snapshot = self.snapshot if is_plain else None

    def change(self, key: str, value: object, stand_in: StandIn) -> str:
        self.busy = without_field(self.busy, key)
        kind, had_reading = type(value), self.readings.pop(key, None) is not None
        if kind in SCALAR_TEXT or kind in QUICK_TEXT or not heading(key) or is_code(value):
            if had_reading:
                self.gather()
            self.has_new_link = self.has_new_link or had_reading or kind is pygame.Rect or value is None
            to_text = SCALAR_TEXT.get(kind) or QUICK_TEXT.get(kind)
            return self.member(key, to_text(value) if to_text else "null")
        self.has_new_link = self.has_new_link or not isinstance(value, (pygame.Surface, tuple, enum.Enum))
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
            key, text = "…", '"… %d more"' % max(len(self.snapshot or ()) - MAX_FIELDS, 1)
            if text == texts.get(key):
                return ""
        if not heading(key):
            return ""
        texts[key] = text
        return heading(key) + text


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


def write(holder: object, key: Key, new: object, is_property: bool = False) -> None:
    old = fields.get_as_the_game_does(holder, key) if is_property else fields.get(holder, key)
    value = old if key == "…" else edited(old, new)
    if value is not old:
        fields.put(holder, key, value)
