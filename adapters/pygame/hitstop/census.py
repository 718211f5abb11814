"""Hitstop adapter for pygame: which objects are in the world, and what each one is.

pygame has no world. A sprite counts while one of its groups is in use, and anything else counts while it is tracked.
"""

from __future__ import annotations

import sys
import weakref
from functools import lru_cache
from types import FrameType
from typing import Callable, Iterable, Sequence

import pygame
from pygame.sprite import AbstractGroup, Sprite

from .body import Body, Marks, collider, layout_of
from .world import World

RECT_TESTS = frozenset({"colliderect", "collidelist", "collidelistall", "collidedict", "collidedictall", "collideobjects", "clip"})
SPRITE_TESTS = frozenset({"spritecollide", "spritecollideany"})
PLAYER_WORDS = ("player", "hero")
PLAYER_VARIABLES = [word + ending for word in PLAYER_WORDS for ending in ("", "_rect", "Rect")]


@lru_cache(maxsize=None)
def names_in(kind: type) -> frozenset[str]:
    """Every name that the game's methods of a class use."""
    codes = [
        member.__code__ for base in kind.__mro__ if not base.__module__.startswith("pygame")
        for member in vars(base).values() if hasattr(member, "__code__")
    ]
    for code in codes:
        codes.extend(constant for constant in code.co_consts if hasattr(constant, "co_names"))
    return frozenset(name for code in codes for name in code.co_names)


def find_player() -> object:
    """Looks in the variables of the game's loop for a player that is not a sprite, and so would go unseen."""
    frame: FrameType | None = sys._getframe()
    while frame:
        if frame.f_globals.get("__package__") != __package__:
            for scope in (frame.f_locals, getattr(frame.f_locals.get("self"), "__dict__", {}), frame.f_globals):
                for thing in map(scope.get, PLAYER_VARIABLES):
                    if isinstance(thing, Sprite):
                        return None
                    if thing is not None and layout_of(thing):
                        return thing
        frame = frame.f_back
    return None


def rect_in(item: object) -> object:
    """Games keep a tile as a pair of its image and its Rect."""
    return next((part for part in item if isinstance(part, pygame.Rect)), item) if isinstance(item, (tuple, list)) else item


class Tracked:
    """What one call of track or solid was given: objects, collections, groups, classes of sprite, or functions that return those."""

    def __init__(self, label: str, things: list[object], marks: Marks, frame: int) -> None:
        self.label = label
        self.things = things
        self.marks = marks
        self.frame = frame
        self.kinds = tuple(thing for thing in things if isinstance(thing, type))
        self.groups: list[AbstractGroup] = []
        self.listed: list[object] = []
        self.ids: set[int] = set()

    def refresh(self) -> list[object]:
        """Returns the objects that have joined or left."""
        groups: list[AbstractGroup] = []
        listed: list[object] = []
        for given in self.things:
            thing = given() if callable(given) and not isinstance(given, type) else given
            if isinstance(thing, AbstractGroup):
                groups.append(thing)
            elif isinstance(thing, (list, tuple, set)):
                listed += map(rect_in, thing) if isinstance(next(iter(thing), None), (tuple, list)) else thing
            elif isinstance(thing, dict) and not {"x", "rect", "pos"} & thing.keys():
                listed += thing.values()
            elif thing is not None and not isinstance(thing, type):
                listed.append(thing)
        changed: list[object] = []
        if groups != self.groups:
            changed += [sprite for group in self.groups + groups for sprite in group.spritedict]
            self.groups = groups
        # Rects that are equal count as the same, so a list that is made anew in each frame keeps its entities.
        if listed != self.listed:
            ids = set(map(id, listed))
            changed += [thing for thing in self.listed if id(thing) not in ids] + [thing for thing in listed if id(thing) not in self.ids]
            self.listed, self.ids = listed, ids
        return changed

    def has(self, thing: object) -> bool:
        return id(thing) in self.ids or isinstance(thing, self.kinds) or any(thing in group.spritedict for group in self.groups)


class Grid:
    def __init__(self, id: int, name: str, rows: Callable[[], Sequence[Sequence[object]]], fields: dict[str, object]) -> None:
        self.id = id
        self.name = name
        self.rows = rows
        self.fields = fields
        self.at = (0.0, 0.0)
        self.marks: Marks = {}
        self.copy: list[Sequence[object]] | None = None
        self.sent: dict[str, str] = {}

    def look(self, world: World) -> None:
        rows = [row if isinstance(row, (str, list, tuple)) else list(row) for row in self.rows()]
        if rows != self.copy:
            self.copy = [row[:] for row in rows]
            world.put(self.id, self.sent, {
                "DebugType": {"label": self.name},
                "Transform": {"position": self.at},
                "TileMap": dict(self.fields, rows=rows),
                "Collider": collider(self.marks),
            })


class Census:
    def __init__(self, world: World) -> None:
        self.world = world
        self.tracked = {"player": Tracked("player", [find_player], {}, 0)}
        self.grids: dict[str, Grid] = {}
        # What must be looked at again, by id.
        self.doubtful: dict[int, object] = {}
        self.collected: list[int] = []
        # The frame in which each group was last made, updated, drawn or searched.
        self.group_use: weakref.WeakKeyDictionary[AbstractGroup, int] = weakref.WeakKeyDictionary()
        self.abandoned: weakref.WeakSet[AbstractGroup] = weakref.WeakSet()
        self.last_new_group = -1
        # The sprites that have never been in a group.
        self.loners: weakref.WeakSet[Sprite] = weakref.WeakSet()
        # What the game's collision tests have shown: whether solids stop each class of sprite.
        self.is_stopped: dict[type, bool] = {}
        self.has_unseen_shape: set[type] = set()

    def doubt(self, things: Iterable[object]) -> None:
        for thing in things:
            self.doubtful[id(thing)] = thing

    def track(self, key: str, tracked: Tracked) -> None:
        old = self.tracked.get(key)
        if old and old.marks == tracked.marks:
            # Calls from one line in one frame are a loop over the level. A later call is a new level.
            old.things = old.things + tracked.things if old.frame == tracked.frame and not tracked.label else tracked.things
            old.frame = tracked.frame
            old.kinds = tuple(thing for thing in old.things if isinstance(thing, type))
        else:
            self.tracked[key] = tracked
            if old:
                old.things = []
                self.doubt(old.refresh())
        if tracked.kinds:
            self.doubt_kinds(tracked.kinds)

    def doubt_kinds(self, kinds: tuple[type, ...]) -> None:
        self.doubt(body.get() for body in self.world.bodies.values() if issubclass(body.kind, kinds))

    def use(self, group: AbstractGroup) -> None:
        self.group_use[group] = self.world.frame
        if self.abandoned and group in self.abandoned:
            self.abandoned.remove(group)
            self.doubt(group.spritedict)

    def abandon_groups(self) -> None:
        """Drops the groups of a level that another has replaced. A pause makes no new groups, so it drops none."""
        named = [group for tracked in self.tracked.values() if tracked.frame >= self.last_new_group for group in tracked.groups]
        for group, frame in list(self.group_use.items()):
            if frame < self.world.frame and frame <= self.last_new_group and group not in named:
                del self.group_use[group]
                self.abandoned.add(group)
                self.doubt(group.spritedict)

    def learn(self, kind: type, is_stopped: bool) -> None:
        if self.is_stopped.get(kind) not in (True, is_stopped):
            self.is_stopped[kind] = is_stopped
            self.doubt_kinds((kind,))

    def seems_stopped(self, kind: type) -> bool:
        """Clouds, sparks and scores are sprites too, so a class passes through solids unless it shows otherwise."""
        if kind in self.has_unseen_shape:
            return False
        if names_in(kind) & RECT_TESTS or any(word in kind.__name__.lower() for word in PLAYER_WORDS):
            return True
        return self.is_stopped.get(kind, bool(names_in(kind) & SPRITE_TESTS))

    def take(self, reads_lists: bool) -> None:
        """Brings the world's bodies up to date."""
        if reads_lists:
            for tracked in self.tracked.values():
                before = tracked.listed
                self.doubt(tracked.refresh())
                if len(before) == len(tracked.listed) == 1 and isinstance(before[0], pygame.Rect):
                    self.world.replace(before[0], tracked.listed[0])
            for grid in self.grids.values():
                grid.look(self.world)
        while self.collected:
            self.world.remove(self.collected.pop(0))
        doubtful, self.doubtful = self.doubtful, {}
        for thing in doubtful.values():
            self.settle(thing)

    def is_present(self, thing: object, tracks: list[Tracked]) -> bool:
        if any(id(thing) in tracked.ids for tracked in tracks):
            return True
        return isinstance(thing, Sprite) and (thing in self.loners or any(group not in self.abandoned for group in thing.groups()))

    def settle(self, thing: object) -> None:
        key, world = id(thing), self.world
        tracks = [tracked for tracked in self.tracked.values() if tracked.has(thing)]
        if not self.is_present(thing, tracks):
            return world.remove(key)
        body = world.bodies.get(key) or world.add(key, self.reference_to(thing))
        if not body:
            if any(id(thing) in tracked.ids for tracked in tracks):
                world.event(type="Log", level="error", message=f"hitstop: a {type(thing).__name__} has no rect, or no place and size")
            return None
        body.marks = {} if tracks or self.seems_stopped(body.kind) else {"sensor": True}
        for tracked in tracks:
            body.marks.update(tracked.marks)
        name = getattr(thing, "name", None)
        unnamed = "solid" if isinstance(thing, (pygame.Rect, dict)) else body.kind.__name__
        labels = [tracked.label for tracked in tracks if tracked.label]
        body.label = labels[-1] if labels else name if name and isinstance(name, str) else unnamed
        if may_move(body):
            world.moving[body] = None
        return world.describe(body)

    def reference_to(self, thing: object) -> Callable[[], object]:
        """A sprite that the game lets go of must be freed as it would be without us."""
        key = id(thing)
        if isinstance(thing, Sprite):
            return weakref.ref(thing, lambda _: self.collected.append(key))
        return lambda: thing


def may_move(body: Body) -> bool:
    has_update = getattr(body.kind, "update", Sprite.update) is not Sprite.update and body.kind is not pygame.Rect
    return has_update or bool(body.layout.velocity) or not (body.marks.get("solid") or body.marks.get("sensor"))
