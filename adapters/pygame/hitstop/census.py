"""Hitstop adapter for pygame: which objects are in the world, and what each one is.

pygame has no world. A sprite counts while one of its groups is in use, and anything else while it is tracked or can be found.
"""

from __future__ import annotations

import weakref
from typing import Callable, Iterable, Mapping, cast

from pygame.sprite import AbstractGroup, Sprite

from . import fields, source
from .body import Body
from .finder import Finder, identity_of
from .getters import get_if_harmless
from .grids import Grid
from .layout import layout_of
from .world import World

PLAYER_VARIABLES = [word + ending for word in ("player", "hero") for ending in ("", "_rect", "Rect")]
# In a world with no more bodies than this, all are read at every step. In a larger one, found things that rest take turns.
FEW_BODIES, IDLE_FRAMES = 64, 60


def find_player() -> object:
    """Looks in the variables of the game's loop for a player that is not a sprite."""
    for frame in source.game_frames():
        for scope in (frame.f_locals, fields.own_fields(frame.f_locals.get("self")), frame.f_globals):
            for thing in map(scope.get, PLAYER_VARIABLES):
                if isinstance(thing, Sprite):
                    return None
                if thing is not None and has_shape(thing):
                    return thing
    return None


def has_shape(thing: object) -> bool:
    layout = layout_of(thing, get_if_harmless)
    return bool(layout and layout.shape)


def is_collection(thing: dict[object, object]) -> bool:
    """A dict with a place is one body, and one with numbers or text is the game's state."""
    return not {"x", "rect", "pos"} & thing.keys() and fields.SCALARS.isdisjoint(map(type, thing.values()))


def groups_of(sprite: Sprite) -> Iterable[AbstractGroup]:
    """Many games keep their own attribute called groups, which hides the method."""
    return Sprite.groups(sprite)


def rect_in(item: object) -> object:
    """Games keep a tile as a pair of its image and its Rect."""
    return next((part for part in item if fields.is_rect(part)), item) if isinstance(item, (tuple, list)) else item


class Tracked:
    """What one call of track or solid was given: objects, collections, groups, classes of sprite, or functions that return those."""

    def __init__(self, label: str, things: list[object], marks: Mapping[str, object], frame: int) -> None:
        self.label = label
        self.things = things
        self.marks = marks
        self.frame = frame
        self.kinds = tuple(thing for thing in things if isinstance(thing, type))
        self.groups: list[AbstractGroup] = []
        self.listed: list[object] = []
        self.ids: set[int] = set()
        # The things that were given by themselves, which need no position.
        self.singles: set[int] = set()

    def refresh(self) -> list[object]:
        """Returns the objects that have joined or left."""
        groups: list[AbstractGroup] = []
        listed: list[object] = []
        singles = self.singles = set()
        for given in self.things:
            thing = given() if callable(given) and not isinstance(given, type) else given
            if isinstance(thing, AbstractGroup):
                groups.append(thing)
            elif isinstance(thing, (list, tuple, set)):
                listed += map(rect_in, thing) if isinstance(next(iter(thing), None), (tuple, list)) else thing
            elif isinstance(thing, dict) and is_collection(thing):
                listed += thing.values()
            elif thing is not None and not isinstance(thing, type):
                listed.append(thing)
                singles.add(id(thing))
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


class Census:
    def __init__(self, world: World) -> None:
        self.world = world
        self.finder = Finder(world)
        self.player = Tracked("player", [lambda: find_player() if self.finder.is_on else None], {}, 0)
        self.tracked = {"player": self.player}
        # Is told of each class of which an object has been seen.
        self.on_class: Callable[[type], None] = lambda _: None
        self.classes: set[type] = set()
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
        # Those of them that the walk has reached, which are gone when it no longer does.
        self.reached_loners: dict[int, object] = {}
        # The collision tests that each class was seen to take part in.
        self.tests: dict[type, set[str]] = {}

    def doubt(self, things: Iterable[object]) -> None:
        for thing in things:
            self.doubtful[id(thing)] = thing

    def track(self, key: str, tracked: Tracked) -> None:
        old = self.tracked.get(key)
        if old and old is not self.player and old.marks == tracked.marks:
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

    def note_test(self, kind: type, test: str) -> None:
        if test not in self.tests.setdefault(kind, set()):
            self.tests[kind].add(test)
            self.doubt(body.get() for body in self.world.bodies.values() if body.kind is kind)

    def take(self, is_thorough: bool) -> None:
        """Brings the world's bodies up to date. Only a thorough census reads the tracked lists, the loop's locals and the grids."""
        if is_thorough:
            for tracked in self.tracked.values():
                before = tracked.listed
                self.doubt(tracked.refresh())
                if len(before) == len(tracked.listed) == 1 and fields.is_rect(before[0]):
                    self.world.replace(before[0], tracked.listed[0])
        while self.collected:
            self.world.remove(self.collected.pop(0))
        born = self.settle_doubts()
        if self.finder.needs_a_walk(is_thorough) or any(body in self.world.moving for body in born):
            self.find(born)
        for body in born:
            self.world.describe(body)
        if born:
            self.world.relinked.clear()
        if is_thorough:
            self.look_at_grids()

    def settle_doubts(self) -> list[Body]:
        doubtful, self.doubtful = self.doubtful, {}
        return [body for body in map(self.settle, doubtful.values()) if body]

    def find(self, born: list[Body]) -> None:
        sprites = [body.get() for body in self.world.moving if issubclass(body.kind, Sprite)]
        grouped = [sprite for sprite in sprites if sprite is not None and sprite not in self.loners]
        self.finder.find(grouped, [grid.get() for grid in self.grids.values()], born)
        nodes = self.finder.graph.nodes
        before, self.reached_loners = self.reached_loners, {id(sprite): sprite for sprite in self.loners if id(sprite) in nodes}
        for key in sorted(before.keys() - self.reached_loners.keys(), key=lambda key: getattr(self.world.bodies.get(key), "id", 0)):
            if before[key] in self.loners and self.finder.is_on:
                self.loners.discard(cast(Sprite, before[key]))
                self.settle(before[key])
        for node in self.finder.graph.reached:
            if not node.is_ui:
                self.note_class(type(node.value))

    def note_class(self, kind: type) -> None:
        if kind not in self.classes:
            self.classes.add(kind)
            self.on_class(kind)

    def all_grids(self) -> list[Grid]:
        return [*self.grids.values(), *filter(None, self.finder.grids.values())]

    def look_at_grids(self) -> None:
        for grid in self.all_grids():
            try:
                grid.look(self.world)
            except Exception as error:
                self.world.problem(f"the tile map {grid.name} cannot be read: {error}", "give hitstop.tiles a list of rows")

    def rest_idle_bodies(self) -> None:
        """A sprite that has an update may change in any frame, and is not watched by itself, so only other things come to take turns."""
        world = self.world
        if len(world.moving) > FEW_BODIES and world.frame % IDLE_FRAMES == 0:
            for body in list(world.moving):
                may_rest = body.identity.get("found") and body.layout and not issubclass(body.kind, Sprite)
                may_rest = may_rest or issubclass(body.kind, Sprite) and body.kind.update is Sprite.update and body.changed_at <= 1
                if may_rest and world.frame - body.changed_at >= IDLE_FRAMES:
                    del world.moving[body]
                    body.note_resting_place()

    def is_present(self, thing: object, tracks: list[Tracked]) -> bool:
        if any(id(thing) in tracked.ids for tracked in tracks):
            return True
        return isinstance(thing, Sprite) and (thing in self.loners or any(group not in self.abandoned for group in groups_of(thing)))

    def is_named_in(self, tracks: list[Tracked]) -> bool:
        """Whether the game itself has tracked it, since the player may only have been guessed."""
        return any(tracked is not self.player for tracked in tracks)

    def settle(self, thing: object) -> Body | None:
        """Adds or removes a sprite or a tracked thing, and returns its body if that must be described."""
        key, world = id(thing), self.world
        tracks = [tracked for tracked in self.tracked.values() if tracked.has(thing)]
        if not self.is_present(thing, tracks) or key in world.broken:
            if key not in self.finder.found:
                world.remove(key)
            return None
        self.finder.found.pop(key, None)
        body = world.bodies.get(key) or self.add(thing, tracks)
        if not body:
            return None
        try:
            self.mark(body, thing, tracks)
        except Exception as error:
            world.drop(body, error)
            return None
        return body

    def add(self, thing: object, tracks: list[Tracked]) -> Body | None:
        layout = layout_of(thing, fields.get_as_the_game_does if self.is_named_in(tracks) else get_if_harmless)
        if layout or any(id(thing) in tracked.singles for tracked in tracks):
            self.note_class(type(thing))
            return self.world.add(id(thing), self.reference_to(thing), layout, is_found=not (layout and (layout.shape or tracks)))
        if any(id(thing) in tracked.ids for tracked in tracks):
            self.world.problem(f"a tracked {type(thing).__name__} has no position", "give it a rect, x and y, or pos")
        return None

    def mark(self, body: Body, thing: object, tracks: list[Tracked]) -> None:
        name = fields.get(thing, "name")
        unnamed = "solid" if fields.is_rect(thing) or isinstance(thing, dict) else body.kind.__name__
        labels = [tracked.label for tracked in tracks if tracked.label]
        body.label = labels[-1] if labels else name if name and isinstance(name, str) else unnamed
        body.declare({name: value for tracked in tracks for name, value in tracked.marks.items()})
        body.find_getters(self.is_named_in(tracks))
        identity = identity_of(body.kind, body.layout)
        identity["tests"] = sorted({*cast("list[str]", identity["tests"]), *self.tests.get(body.kind, ())})
        identity["found"] = bool(identity["shape"]) and all(tracked is self.player for tracked in tracks)
        identity["perFrame"] = body.marks.get("per_frame")
        body.identity.update(identity, **{"name": labels[-1]} if labels else {})
        has_update = getattr(body.kind, "update", Sprite.update) is not Sprite.update and not fields.is_rect(thing)
        if has_update or tracks and not body.marks.get("solid") or len(self.world.bodies) <= FEW_BODIES:
            self.world.moving[body] = None

    def reference_to(self, thing: object) -> Callable[[], object]:
        """A sprite that the game lets go of must be freed as it would be without us."""
        key = id(thing)
        if isinstance(thing, Sprite):
            return weakref.ref(thing, lambda _: self.collected.append(key))
        return lambda: thing
