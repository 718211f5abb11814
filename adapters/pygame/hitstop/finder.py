"""Hitstop adapter for pygame: which of the objects that the walk reaches are entities."""

from __future__ import annotations

import math
from functools import partial
from typing import Hashable, Iterable, Iterator

from pygame.sprite import Sprite

from . import fields, grids, source
from .body import Body
from .fields import Fields
from .graph import CONTAINERS, Graph, Node
from .layout import BOXES, RECT, Layout
from .world import World

# Things that have a rectangle, and are no bodies.
VIEWS = frozenset("""cam camera viewport view screen window display canvas map tilemap layer level room world background bg mouse
    cursor""".split())
# Rects that say where something is drawn or was.
NOT_HITBOXES = VIEWS | frozenset("""text title label score font msg message bar caption logo button btn menu icon hud ui old prev previous
    last src source area clip frame dest image img draw dirty outline fill border spawn spawner spawners""".split())
BUTTONS = frozenset({"button", "buttons", "btn"})
PART_LISTS = frozenset("hitboxes hurtboxes boxes parts sensors colliders".split())
OWN_NAMES = ("name", "type", "kind")
MAX_CANDIDATES = 200


def variables_in(scope: Fields, hidden: frozenset[str]) -> list[str]:
    return [name for name, value in scope.items() if isinstance(name, str) and type(value) in fields.SCALARS
            and not (name.isupper() or name.startswith(("_", "K_")) or name in hidden or getattr(math, name, None) is value)]


class Candidate:
    """Something with variables and no shape. It becomes an entity when one of them changes, so that constants and settings never do."""

    def __init__(self, node: Node) -> None:
        self.node = node
        self.size = -1
        self.names: list[str] = []
        self.has_changed = False
        # For a scope, which is mostly modules and constants, this copy of its variables is what is recorded.
        self.values: Fields = {}
        self.refresh()

    def refresh(self) -> None:
        own = fields.own_fields(self.node.value)
        if len(own) != self.size:
            self.size, self.names = len(own), variables_in(own, self.node.hidden)
        for name in self.names:
            value = own.get(name)
            if type(value) in fields.SCALARS:
                old = self.values.get(name, value)
                self.has_changed = self.has_changed or old is not value and old != value
                self.values[name] = value


class Finder:
    def __init__(self, world: World) -> None:
        self.world = world
        self.graph = Graph()
        self.is_on = True
        self.is_outdated = True
        # The keys, in the world, of the bodies that are there only because they were found.
        self.found: dict[Hashable, None] = {}
        self.candidates: dict[int, Candidate] = {}
        # By the id() of each grid, with None for one that is not the level.
        self.grids: dict[int, grids.Grid | None] = {}
        # The name and the rectangle of each button.
        self.buttons: list[tuple[str, Layout, object]] = []
        self.newborn: list[Body] = []

    def needs_a_walk(self, is_thorough: bool) -> bool:
        world, graph = self.world, self.graph
        relinked, world.relinked = world.relinked, []
        if not self.is_on:
            return self.is_outdated
        is_outdated = is_thorough and graph.note_scopes()
        for body in relinked:
            node = graph.nodes.get(id(body.get()))
            is_outdated |= node.refresh(world.frame) if node else body in world.moving and body.scope is None
        for candidate in self.candidates.values() if is_thorough else ():
            if candidate.node.is_scope or not candidate.has_changed:
                had_changed = candidate.has_changed
                candidate.refresh()
                is_outdated |= candidate.has_changed != had_changed
        return graph.scan(world.frame, is_thorough) or is_outdated or self.is_outdated

    def find(self, sprites: Iterable[object], declared_grids: list[object], born: list[Body]) -> None:
        """Walks, and brings the world's found bodies and grids up to date. It also describes the born, and empties that list."""
        world, graph = self.world, self.graph
        self.is_outdated = False
        rects = {key: world.bodies[key].get() for key in self.found if isinstance(key, int) and key in world.bodies}
        graph.scopes = graph.scopes if self.is_on else []
        graph.walk(world.frame, sprites if self.is_on else (), self.is_read)
        if graph.is_over_budget:
            world.problem("the game holds too many objects to search them all", "name its bodies with hitstop.track")
        self.keep_remade_rects([rect for key, rect in rects.items() if fields.is_rect(rect) and key not in graph.nodes])
        before, self.found, self.buttons = self.found, {}, []
        known, self.candidates = self.candidates, {}
        for node in graph.reached:
            if not node.grid:
                self.enrol(node, before, known)
                self.enrol_rects(node)
        for key in before:
            if key not in self.found:
                world.remove(key)
        self.mark_holders()
        # Those that hold others are described once all have their ids.
        for body in dict.fromkeys(born + self.newborn):
            world.describe(body)
        born.clear()
        self.newborn.clear()
        world.relinked.clear()
        self.keep_grids(declared_grids)

    def is_read(self, value: object) -> bool:
        body = self.world.bodies.get(id(value))
        return body is not None and body.layout is not None

    def keep_remade_rects(self, gone: list[object]) -> None:
        """A list of Rects that is made anew in each frame keeps its entities."""
        by_place = {RECT.read(rect): rect for rect in gone}
        for node in self.graph.reached if by_place else ():
            old = by_place.pop(RECT.read(node.value), None) if node.layout is RECT and id(node.value) not in self.world.bodies else None
            if old is not None:
                self.world.replace(old, node.value)
                del self.found[id(old)]
                self.found[id(node.value)] = None

    def is_in_play(self, node: Node) -> bool:
        """An enemy that has left its list may live on as another's target, or in a variable that was used to make it."""
        is_remnant = node.holder is not None and node.was_free or node.was_listed and not node.listed_at and node.name != "player"
        return not (is_remnant or node.is_ui)

    def parent_of(self, node: Node) -> Body | None:
        holder, parent = node.holder, node.parent
        is_in_field = parent is holder or parent and parent.parent is holder and source.words(node.name)[-1] in PART_LISTS
        return self.world.bodies.get(id(holder.value)) if holder and is_in_field else None

    def enrol(self, node: Node, before: dict[Hashable, None], known: dict[int, Candidate]) -> None:
        world, value, layout = self.world, node.value, node.layout
        key = id(value)
        if key in world.bodies and key not in before:
            return self.place(world.bodies[key], node)
        if isinstance(value, (Sprite, *CONTAINERS)) or key in world.broken:
            return None
        said = source.words(type(value).__name__) + source.words(node.name)
        if layout and layout.shape and not BUTTONS.isdisjoint(said):
            return self.buttons.append((str(fields.first(value, ("text", "label", "name"), str) or node.name), layout, value))
        is_view = source.words(type(value).__name__)[-1] in VIEWS or isinstance(node.key, str) and said[-1] in VIEWS
        is_view = is_view or type(fields.get(value, "font")).__name__ == "Font" and not fields.class_member(type(value), "update")[1]
        if is_view or layout is RECT and not NOT_HITBOXES.isdisjoint(source.words(node.name)):
            layout = None
        if not self.is_in_play(node) or fields.is_rect(value) and not layout:
            return None
        if not (layout and (layout.shape or fields.class_member(type(value), "update")[1])):
            if node.holder or not (node.depth <= 2 or layout) or len(self.candidates) >= MAX_CANDIDATES:
                return None
            candidate = self.candidates[key] = known.get(key) or Candidate(node)
            if not candidate.has_changed:
                return None
            value = candidate.values if node.is_scope else value
        body = world.bodies.get(id(value)) or self.adopt(id(value), value, layout, node)
        self.found[id(value)] = None
        return self.place(body, node)

    def adopt(self, key: Hashable, value: object, layout: Layout | None, node: Node) -> Body:
        body = self.world.add(key, lambda: value, layout, is_found=True)
        kind = type(value)
        class_name = kind.__name__ if source.is_game_class(kind) else None
        name = node.name if isinstance(node.key, str) else source.singular(node.name)
        body.label = name if node.is_scope else str(fields.first(value, OWN_NAMES, str) or class_name or name)
        body.identity = identity_of(kind, layout)
        body.identity.update(found=bool(layout and layout.shape), root=node.is_scope)
        if node.is_scope:
            body.scope = {} if node.name.endswith("()") else fields.own_fields(node.value)
        self.world.moving[body] = None
        self.newborn.append(body)
        return body

    def place(self, body: Body, node: Node) -> None:
        """Says where a body was found, and what holds it."""
        parent = self.parent_of(node) if body.layout else None
        news: dict[str, object] = {"parent": parent.id if parent and parent is not body else None}
        if "path" not in body.identity and (node.parent or node.is_scope):
            news.update(name=body.identity.get("name") or node.name, path=node.path())
        if any(body.identity.get(name) != value for name, value in news.items()):
            body.identity.update(news)
            self.newborn.append(body)

    def named_rects(self, node: Node) -> Iterator[tuple[str, object]]:
        for key, rect in node.children:
            if isinstance(key, str) and fields.is_rect(rect) and id(rect) not in self.world.bodies and id(rect) not in self.graph.nodes:
                if not BUTTONS.isdisjoint(source.words(key)):
                    self.buttons.append((key, RECT, rect))
                elif key not in BOXES[-2:] and NOT_HITBOXES.isdisjoint(source.words(key)) and not key.isupper():
                    if not source.only_places_a_picture(key):
                        yield key, rect

    def enrol_rects(self, node: Node) -> None:
        """A Rect in a variable is a body, and one in a body's field, other than that which gives its shape, is its part."""
        holder = self.world.bodies.get(id(node.value)) if node.layout else None
        if not node.children or node.layout and not holder or not self.is_in_play(node) and not holder:
            return
        for name, rect in self.named_rects(node):
            key = (id(node.value), name)
            if node.layout and name == node.layout.box or key in self.world.broken or self.is_a_bodys_box(rect, node):
                continue
            if key not in self.world.bodies:
                body = self.adopt(key, rect, RECT, node)
                body.get, body.scope, body.label = partial(fields.get, node.value, name), None, name.replace("_rect", "") or name
                path = name if node.is_scope else f"{node.path()}.{name}".lstrip(".")
                body.identity.update(name=name, path=path, parent=holder and holder.id, root=False)
            self.found[key] = None

    def is_a_bodys_box(self, rect: object, node: Node) -> bool:
        others = () if node.layout else self.graph.reached[:MAX_CANDIDATES]
        return any(each.layout and each.layout.box and fields.get(each.value, each.layout.box) is rect for each in others)

    def mark_holders(self) -> None:
        """Marks the objects through which a body or a grid was found. Others point to them, and must not copy them."""
        stand_ins: dict[int, str] = {}
        for node in self.graph.reached:
            holder = node.parent if node.grid or node.layout else None
            while holder and id(holder.value) not in stand_ins and not (holder.layout or holder.holder):
                body = self.world.bodies.get(id(holder.value))
                is_object = source.is_game_class(type(holder.value))
                stand_ins[id(holder.value)] = '{"ref":%d}' % body.id if body else f'"<{type(holder.value).__name__}>"' if is_object else ""
                holder = holder.parent
            if node.depth == 1 and not node.layout and holds_a_group(node.value):
                stand_ins.setdefault(id(node.value), f'"<{type(node.value).__name__}>"')
        self.world.stand_ins = stand_ins

    def keep_grids(self, declared: list[object]) -> None:
        before, self.grids = self.grids, {}
        for node in self.graph.reached:
            if node.grid and not node.is_ui and not any(node.value is each for each in declared):
                key = id(node.value)
                self.grids[key] = before[key] if key in before and before[key] in (None, node.grid) else self.adopt_grid(node, node.grid)
        for key, grid in before.items():
            if grid and self.grids.get(key) is not grid:
                self.world.destroyed.append(grid.id)

    def adopt_grid(self, node: Node, grid: grids.Grid) -> grids.Grid | None:
        holders = [fields.own_fields(each.value) for each in (node.parent, node.parent and node.parent.parent) if each]
        size = grids.tile_size_in(holders + [scope for _, scope in self.graph.scopes], len(grid.rows[0]) if grid.rows else 0)
        if not size:
            self.world.problem(f"{node.path()} looks like a tile map, but the size of its tiles was not found",
                               f'hitstop.tiles("map", lambda: {node.path()}, TILE_SIZE)')
            return None
        grid.size = grid.width = grid.height = size
        if grid.is_built_as(self.world.bodies.values()):
            return None
        is_vague = node.name in ("data", "rows", "cells") and node.parent and not node.parent.is_scope
        grid.id, grid.name = self.world.new_id(is_found=True), source.singular(node.parent.name if is_vague and node.parent else node.name)
        grid.identity = {"type": type(node.value).__name__, "name": node.name, "path": node.path(), "found": True}
        return grid


def holds_a_group(value: object) -> bool:
    return not isinstance(value, CONTAINERS) and any(hasattr(type(each), "sprites") for each in fields.own_fields(value).values())


def identity_of(kind: type, layout: Layout | None) -> dict[str, object]:
    is_the_games = source.is_game_class(kind)
    return {
        "class": kind.__name__ if is_the_games else None,
        "type": next(base for base in kind.__mro__ if not source.is_game_class(base)).__name__,
        "shape": layout and layout.shape,
        "tests": tests_named_in(kind),
    }


RECT_TESTS = frozenset("""colliderect collidelist collidelistall collidedict collidedictall collideobjects clip spritecollide
    spritecollideany collide_rect""".split())
TESTS = {
    "circle": frozenset({"collide_circle", "collide_circle_ratio"}), "mask": frozenset({"collide_mask", "overlap"}), "rect": RECT_TESTS,
}


def tests_named_in(kind: type) -> list[str]:
    names = source.names_in(kind)
    return [test for test, functions in TESTS.items() if not names.isdisjoint(functions)]
