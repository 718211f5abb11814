"""Hitstop adapter for pygame: which fields of an object give its position and its shape."""

from __future__ import annotations

from functools import reduce
from numbers import Real
from operator import attrgetter
from types import FunctionType
from typing import Callable, Sequence, Tuple, cast

import pygame

from . import fields
from .fields import Key

Path = Tuple[Key, ...]
Pair = Tuple[Path, Path]
# x, y, width and height. A circle has its radius for both, and a thing with no shape has 0.
State = Tuple[float, ...]
Getter = Callable[[object, Key], object]


def parts_of(name: str) -> list[Pair]:
    return [((name, "x"), (name, "y")), ((name, 0), (name, 1))]


def named(*pairs: str) -> list[Pair]:
    return [((pair.split()[0],), (pair.split()[1],)) for pair in pairs]


BOXES = ("hitbox", "hitbox_rect", "hit_rect", "collision_rect", "rect", "_rect")
METHODS = ("hitbox", "get_hitbox", "rect", "get_rect", "bounding_box", "get_bounds")
POSITIONS = named("x y") + parts_of("pos") + parts_of("position") + named("pos_x pos_y", "x_pos y_pos", "posx posy") + parts_of("loc")
SIZES = named("w h", "width height") + parts_of("size") + named("size size")
RADII = named("radius radius", "r r")
IMAGES = ("image", "img", "surf", "surface", "sprite", "_surf")


def follow(get: Getter, thing: object, path: Path) -> object:
    return reduce(get, path, thing)


def find_pair(get: Getter, thing: object, pairs: Sequence[Pair]) -> Pair | None:
    return next((pair for pair in pairs if all(isinstance(follow(get, thing, path), Real) for path in pair)), None)


def in_words(*pairs: Pair) -> str:
    return ", ".join(dict.fromkeys(str(path[0]) for pair in pairs for path in pair))


class Layout:
    def __init__(self, read: Callable[[object], State], shape: str | None, box: str = "", is_circle: bool = False) -> None:
        # It raises AttributeError, TypeError or LookupError while a field is missing.
        self.read = read
        # The fields that give the shape, in words.
        self.shape = shape
        # The field that holds its rectangle.
        self.box = box
        self.is_circle = is_circle


def reader(get: Getter, thing: object, paths: Sequence[Path]) -> Callable[[object], State]:
    is_dotted = all(isinstance(key, str) for path in paths for key in path)
    if is_dotted and not any(isinstance(follow(get, thing, path[:at]), dict) for path in paths for at in range(len(path))):
        return attrgetter(*(".".join(map(str, path)) for path in paths))
    return lambda each: tuple(float(cast(float, follow(get, each, path))) for path in paths)


def rect_state(rect: object) -> State:
    x, y, width, height = cast(Sequence[float], rect)
    return x, y, width, height


RECT = Layout(attrgetter("x", "y", "w", "h"), "x, y, w, h")
# Most objects are alike, and these are shared.
BOX_LAYOUTS = {box: Layout(attrgetter(*(f"{box}.{side}" for side in "xywh")), box, box) for box in BOXES}


def is_box(value: object) -> bool:
    return isinstance(value, (tuple, list)) and len(value) == 4 and all(isinstance(side, Real) for side in value)


def box_layout(get: Getter, thing: object) -> Layout | None:
    for box in BOXES:
        value = get(thing, box)
        if fields.is_rect(value) and not isinstance(thing, dict):
            return BOX_LAYOUTS[box]
        if fields.is_rect(value) or is_box(value):
            return Layout(lambda each: rect_state(get(each, box)), box, box)
        if value is not None and find_pair(get, value, named("x y")) and find_pair(get, value, named("w h")):
            return Layout(reader(get, thing, [(box, side) for side in "xywh"]), box, box)
    return None


def method_layout(thing: object) -> Layout | None:
    """The one piece of the game's code that is run: a method or property with a well-known name, which returns a rectangle."""
    for name in METHODS:
        member, is_the_games = fields.class_member(type(thing), name)
        method = member.fget if isinstance(member, property) else member
        if not (is_the_games and isinstance(method, FunctionType)):
            continue
        call = cast(Callable[[object], object], method)
        try:
            rect_state(call(thing))
        except Exception:
            continue
        return Layout(lambda each: rect_state(call(each)), name if isinstance(member, property) else name + "()")
    return None


def layout_of(thing: object, get: Getter = fields.get) -> Layout | None:
    """Returns how to read an object, if it has a position."""
    if fields.is_rect(thing):
        return RECT
    found = box_layout(get, thing)
    if found:
        return found
    position = find_pair(get, thing, POSITIONS)
    size = position and find_pair(get, thing, SIZES)
    extent = size or position and find_pair(get, thing, RADII[:1] if isinstance(get(thing, "g"), Real) else RADII)
    if position and extent:
        return Layout(reader(get, thing, [*position, *extent]), in_words(position, extent), is_circle=not size)
    found = method_layout(thing)
    if found or not position:
        return found
    place = reader(get, thing, position)
    image = next((name for name in IMAGES if isinstance(get(thing, name), pygame.Surface)), None)
    if image:
        return Layout(lambda each: (*place(each), *cast(pygame.Surface, get(each, str(image))).get_size()), image)
    return Layout(lambda each: (*place(each), 0, 0), None)


def shift(thing: object, dx: float, dy: float) -> None:
    """Moves an object by changing each position that it keeps, since the game may set one from another."""
    get = fields.get_as_the_game_does
    pairs = [pair for pair in POSITIONS + [pair for box in BOXES for pair in parts_of(box)] if find_pair(get, thing, [pair])]
    targets = [(path, cast(float, follow(get, thing, path)) + by) for pair in pairs for path, by in zip(pair, (dx, dy))]
    for path, value in targets:
        holder = follow(get, thing, path[:-1])
        try:
            if isinstance(holder, tuple) and isinstance(path[-1], int):
                fields.put(thing, path[0], (*holder[:path[-1]], value, *holder[path[-1] + 1:]))
            else:
                fields.put(holder, path[-1], round(value) if isinstance(holder, pygame.Rect) else value)
        except AttributeError:
            pass  # A property that is worked out from another field.
