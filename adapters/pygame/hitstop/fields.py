"""Hitstop adapter for pygame: reads the game's objects without running any of its code."""

from __future__ import annotations

import json
from types import MemberDescriptorType
from typing import Dict, Union, cast

import pygame

from .source import cached, is_game_class

SCALARS = frozenset({int, float, bool, str})
VECTORS = (pygame.Vector2, pygame.Vector3)
# The names that pygame-ce keeps behind the properties of a Sprite.
SPRITE_FIELDS = {"_Sprite__rect": "rect", "_Sprite__image": "image"}

Key = Union[str, int]
Fields = Dict[str, object]


@cached
def is_rect_type(kind: type) -> bool:
    """FRect and Pygame Zero's ZRect are no subclasses of Rect."""
    return any(base.__name__ in ("Rect", "FRect", "ZRect") and not is_game_class(base) for base in kind.__mro__)


def is_rect(value: object) -> bool:
    return is_rect_type(type(value))


@cached
def slots_of(kind: type) -> tuple[tuple[str, MemberDescriptorType], ...]:
    members = [(name, member) for base in kind.__mro__ if is_game_class(base) for name, member in vars(base).items()]
    return tuple((name, member) for name, member in members if isinstance(member, MemberDescriptorType))


def own_fields(thing: object) -> Fields:
    """An object's attributes, or a dict itself. Unless it has slots, this is the object's own dict, and stays up to date."""
    if isinstance(thing, dict):
        return thing
    try:
        found = cast(Fields, object.__getattribute__(thing, "__dict__"))
    except AttributeError:
        found = {}
    slots = slots_of(type(thing))
    if not slots:
        return found
    found = dict(found)
    for name, member in slots:
        try:
            found[name] = member.__get__(thing)
        except AttributeError:
            pass  # It has not been set yet.
    return found


@cached
def class_member(kind: type, name: str) -> tuple[object, bool]:
    """What a class has by this name, and whether it is the game that defines it."""
    return next(((vars(base)[name], is_game_class(base)) for base in kind.__mro__ if name in vars(base)), (None, False))


@cached
def stored_name(kind: type, name: str) -> str:
    """The key that a field has in an object's dict."""
    member, is_the_games = class_member(kind, name)
    is_hidden = isinstance(member, property) and not is_the_games
    return next((key for key, shown in SPRITE_FIELDS.items() if is_hidden and shown == name), name)


def get(thing: object, key: Key) -> object:
    """Returns a field or an item, or None. A property of the game's gives None too."""
    if isinstance(thing, dict):
        return dict.get(thing, key)
    if isinstance(key, int):
        return thing[key] if isinstance(thing, (list, tuple)) and key < len(thing) else None
    if thing is None or type(thing) in SCALARS:
        return None
    member, is_the_games = class_member(type(thing), key)
    if not hasattr(type(member), "__set__"):
        return own_fields(thing).get(key, member)
    if is_the_games and not isinstance(member, MemberDescriptorType):
        return None
    try:
        return object.__getattribute__(thing, key)
    except AttributeError:
        return None


def get_as_the_game_does(thing: object, key: Key) -> object:
    """Runs a property of the game's. One that fails, as it may while the object is being made, gives None."""
    if not isinstance(key, str) or isinstance(thing, dict):
        return get(thing, key)
    try:
        return getattr(thing, key)
    except Exception:
        return None


def put(holder: object, key: Key, value: object) -> None:
    if isinstance(holder, dict):
        holder[key] = value
    elif isinstance(holder, list) and isinstance(key, int):
        holder[key] = value
    else:
        setattr(holder, str(key), value)


def first(thing: object, keys: tuple[str, ...], kind: type | tuple[type, ...]) -> object:
    return next((value for value in (get(thing, key) for key in keys) if isinstance(value, kind)), None)


def to_json(value: object) -> str:
    """Vectors, Rects and other sequences become lists."""
    return ENCODER.encode(value)


ENCODER = json.JSONEncoder(separators=(",", ":"), default=list)
