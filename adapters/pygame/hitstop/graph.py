"""Hitstop adapter for pygame: finds what is in the game's world by walking from its modules and from the locals of its loop.

Each object is a node that remembers what it held. Comparing is cheap, so it is done often, and the graph is walked only after a change.
"""

from __future__ import annotations

import sys
from collections import deque
from operator import is_not
from types import SimpleNamespace
from typing import Any, Callable, Iterable, Sequence

from pygame.sprite import AbstractGroup, Sprite

from . import fields, grids, source
from .fields import Fields, Key
from .layout import Layout, layout_of

MAX_NODES = 20_000
# This many nodes are compared at every scan. The rest take turns, unless they are lists or have changed lately.
EAGER_NODES, LAZY_NODES, RECENT_FRAMES = 200, 100, 600
# Nothing under these names is in the world.
ASSETS = frozenset("""frames anim anims animation animations assets fonts sounds sfx music textures images imgs tileset tilesets atlas
    spritesheet sheet cache cached defs definitions templates prefabs prototypes palette spawns""".split())
INTERFACE = frozenset("ui gui hud menu menus widget widgets panel panels dialog dialogue tooltip toolbar".split())
# Lists of which only the one that is being played is in the world.
LEVEL_LISTS = frozenset("levels rooms maps stages worlds layouts areas zones floors scenes states".split())
INDEX_WORDS = frozenset("current cur curr active index idx number num no id name".split())
# Names that say how an object is being used just now, and not what it is.
VAGUE = frozenset("self this target other owner parent current last selected follow obj object entity item sprite new e o s".split())
CONTAINERS = (list, tuple, set, frozenset, deque)


@source.cached
def is_followed(kind: type) -> bool:
    if issubclass(kind, (AbstractGroup, type)):
        return False
    is_library_body = issubclass(kind, Sprite) or kind.__name__ == "Actor" or fields.is_rect_type(kind)
    return is_library_body or issubclass(kind, (*CONTAINERS, dict, SimpleNamespace)) or source.is_game_class(kind)


def is_link(value: object) -> bool:
    """Games make pairs of numbers anew in every frame, and nothing is found through one."""
    kind = type(value)
    if kind is tuple or kind is list:
        items: Any = value
        is_short = len(items) <= (2 if items and type(items[0]) is str else 4)
        return not items and kind is list or not is_short or not fields.SCALARS.issuperset(map(type, items))
    return is_followed(kind)


class Node:
    def __init__(self, value: object) -> None:
        self.value = value
        # Its fields that hold an object or may come to, what they held, and those of them that are followed.
        self.keys: Sequence[Key] = ()
        self.held: Sequence[object] = ()
        self.size = -1
        self.children: list[tuple[Key | None, object]] = []
        self.changed_at = -RECENT_FRAMES
        # What it is.
        self.layout: Layout | None = None
        self.grid: grids.Grid | None = None
        self.is_scope = False
        self.hidden: frozenset[str] = frozenset()
        # How the last walk reached it. The holder is the body through which it did, if there was no other way.
        self.visit = 0
        self.parent: Node | None = None
        self.holder: Node | None = None
        self.key: Key | None = None
        self.name = ""
        self.depth = 0
        self.is_ui = False
        self.listed_at = 0
        # How it was first reached.
        self.was_listed: bool | None = None
        self.was_free = False

    def expand(self) -> None:
        value = self.value
        if isinstance(value, CONTAINERS):
            self.size, self.held = len(value), tuple(value)
            if isinstance(value, (set, frozenset)):
                self.children = [(None, item) for item in sorted(filter(is_link, value), key=fingerprint)]
            else:
                self.children = [(at, item) for at, item in enumerate(value) if type(item) not in fields.SCALARS and is_link(item)]
            return
        own = fields.own_fields(value)
        pairs = [(key, item) for key, item in own.items() if (item is None or item is False or is_link(item)) and key not in self.hidden]
        pairs = [(key, item) for key, item in pairs if not (isinstance(key, str) and key.startswith(("__", "_Sprite__")))]
        self.size, self.keys, self.held = len(own), [key for key, _ in pairs], [item for _, item in pairs]
        self.children = [(key if type(key) in (str, int) else None, item) for key, item in pairs if item is not None and item is not False]

    def has_changed(self) -> bool:
        value = self.value
        if isinstance(value, CONTAINERS):
            return len(value) != self.size or any(map(is_not, value, self.held))
        own = value if type(value) is dict else fields.own_fields(value)
        if len(own) != self.size:
            return True
        return bool(self.keys) and any(map(is_not, map(own.get, self.keys), self.held))

    def refresh(self, frame: int) -> bool:
        """Brings it up to date, and reports whether the graph must be walked again."""
        if not self.has_changed():
            return False
        before = self.children
        self.expand()
        if len(before) == len(self.children) and all(a[0] == b[0] and is_same_child(a, b) for a, b in zip(before, self.children)):
            return False
        self.changed_at = frame
        return True

    def path(self) -> str:
        path, node = "", self
        while node.parent and not node.parent.is_scope:
            key = node.key
            path, node = (f".{key}" if isinstance(key, str) else "[]" if key is None else f"[{key}]") + path, node.parent
            if len(path) > 200:
                break
        return node.name + path


def is_same_child(old: tuple[Key | None, object], new: tuple[Key | None, object]) -> bool:
    """A Rect in a variable is known by the variable, since games make it anew as it moves."""
    return old[1] is new[1] or isinstance(old[0], str) and fields.is_rect(old[1]) and fields.is_rect(new[1])


def fingerprint(thing: object) -> str:
    """The order of a set differs from run to run, so its members are put in order by what they hold."""
    shown = (*fields.SCALARS, *fields.VECTORS)
    values = [value for value in fields.own_fields(thing).values() if type(value) in shown or fields.is_rect(value)]
    return repr([type(thing).__name__, *values])


class Graph:
    def __init__(self) -> None:
        self.nodes: dict[int, Node] = {}
        self.reached: list[Node] = []
        # The frame of the last walk. What one walk loses, a later one of that frame may find in the field of a body.
        self.frame = -1
        self.lost: dict[int, Node] = {}
        self.visit = 0
        self.is_over_budget = False
        # The game's modules, and copies of the locals of its functions that are running, each with its name.
        self.scopes: list[tuple[str, Fields]] = []
        self.locals: dict[str, Fields] = {}
        self.hidden: dict[int, frozenset[str]] = {}
        self.module_count = 0
        self.modules: list[tuple[str, Fields]] = []
        self.eager: list[Node] = []
        self.lazy: list[Node] = []
        self.turn = 0
        # The variables that say which level is being played, and what each said.
        self.choices: list[tuple[Fields, str, object]] = []
        self.queue: deque[Node] = deque()
        self.bodies: deque[Node] = deque()
        self.level_lists: list[Node] = []

    def note_scopes(self) -> bool:
        """Reports whether the game has entered or left a function that runs its loop, or has imported a module."""
        if len(sys.modules) != self.module_count:
            self.module_count = len(sys.modules)
            self.modules = [(module.__name__.replace("__main__", "globals"), vars(module)) for module in source.game_modules()]
        running: dict[str, Fields] = {}
        for frame in source.game_frames():
            name = frame.f_code.co_name + "()"
            scope = frame.f_globals
            if frame.f_code.co_name != "<module>" and name not in running:
                scope = running[name] = self.locals.get(name, {})
                scope.clear()
                scope.update(frame.f_locals)
            if scope is not frame.f_globals or frame.f_code.co_name == "<module>":
                self.hidden[id(scope)] = source.loop_variables(frame.f_code)
        before, self.locals = self.scopes, running
        self.scopes = self.modules[:1] + list(reversed(running.items())) + self.modules[1:]
        return [id(scope) for _, scope in before] != [id(scope) for _, scope in self.scopes]

    def scan(self, frame: int, with_lazy: bool) -> bool:
        """Compares the nodes with the game, and reports whether the graph must be walked again."""
        some = self.eager
        if with_lazy and self.lazy:
            self.turn = self.turn + LAZY_NODES if self.turn + LAZY_NODES < len(self.lazy) else 0
            some = some + self.lazy[self.turn:self.turn + LAZY_NODES]
        has_changed = any([node.refresh(frame) for node in filter(Node.has_changed, some)])
        return has_changed or any(scope.get(name) != value for scope, name, value in self.choices)

    def reach(self, value: object, parent: Node | None, key: Key | None, holder: Node | None) -> None:
        node = self.nodes.get(id(value)) or self.lost.get(id(value))
        is_listed = parent is not None and not isinstance(key, str)
        if node and node.visit == self.visit:
            if is_listed and not holder:
                node.listed_at = self.visit
            is_named_better = isinstance(key, str) and key not in VAGUE and (not isinstance(node.key, str) or node.key in VAGUE)
            if is_named_better and parent and not holder and node.layout:
                node.parent, node.key, node.name = parent, key, str(key)
            return
        if isinstance(key, str) and source.words(key)[-1] in ASSETS:
            return
        if len(self.reached) >= MAX_NODES:
            self.is_over_budget = True
            return
        is_new = node is None
        node = self.nodes[id(value)] = node or Node(value)
        node.visit, node.parent, node.key, node.holder = self.visit, parent, key, holder
        node.name = key if isinstance(key, str) else parent.name if parent else ""
        node.depth = parent.depth + 1 if parent else 0
        node.is_ui = bool(parent and (parent.is_ui or source.words(node.name)[-1] in INTERFACE))
        node.was_free = node.was_free or not holder
        node.listed_at = self.visit if is_listed else 0
        if is_new or node.changed_at >= 0 and not (node.layout or node.grid):
            self.classify(node)
        self.reached.append(node)
        (self.bodies if node.layout else self.queue).append(node)

    def classify(self, node: Node) -> None:
        value, parent = node.value, node.parent
        node.is_scope = any(value is scope for _, scope in self.scopes)
        node.hidden = self.hidden.get(id(value), frozenset()) if node.is_scope else frozenset()
        if not node.is_scope:
            node.grid = grids.recognise(value, node.name, parent and parent.value, parent.name if parent and not parent.is_scope else "")
            node.layout = None if node.grid or isinstance(value, CONTAINERS) else layout_of(value)
        if node.size < 0 and not node.grid and not fields.is_rect(value):
            node.expand()
        if node.grid:
            node.children = []

    def follow(self, node: Node, holder: Node | None) -> None:
        is_level_list = isinstance(node.key, str) and source.words(node.name)[-1] in LEVEL_LISTS
        if is_level_list and isinstance(node.value, (*CONTAINERS, dict)) and len(node.children) > 1:
            self.level_lists.append(node)
            return
        for key, child in node.children:
            if not (isinstance(key, str) and fields.is_rect(child)):
                self.reach(child, node, key, holder)

    def spread(self) -> None:
        """Follows all that has been reached. Bodies come last, so that what only a body holds is known to be so."""
        while self.queue or self.bodies:
            if self.queue:
                node = self.queue.popleft()
                self.follow(node, node.holder)
            else:
                node = self.bodies.popleft()
                self.follow(node, node)

    def choose_level(self, levels: Node) -> None:
        """Reaches the level that a variable such as current_level picks, unless the game holds one by another name."""
        if any(id(child) in self.nodes and self.nodes[id(child)].visit == self.visit for _, child in levels.children):
            return
        noun = source.singular(source.words(levels.name)[-1])
        holders = [levels.parent] + [node for node in self.reached if node.depth <= 1 and not isinstance(node.value, CONTAINERS)]
        for scope in [fields.own_fields(node.value) for node in holders if node]:
            for name, value in list(scope.items()):
                said = set(source.words(name)) if isinstance(name, str) and type(value) in (int, str) else set()
                if said <= INDEX_WORDS | {noun} and (noun in said or name == "current" and said):
                    self.choices.append((scope, name, value))
                    level = next((child for key, child in levels.children if key == value), None)
                    if level is not None:
                        return self.reach(level, levels, value, levels.holder)  # type: ignore[arg-type]
        return None

    def walk(self, frame: int, sprites: Iterable[object], is_read: Callable[[object], bool]) -> None:
        """Walks from the scopes, and then from these sprites. is_read tells what is a body, whose variables show its changes."""
        self.visit += 1
        self.lost, self.frame = self.lost if frame == self.frame else {}, frame
        self.reached, self.level_lists, self.choices = [], [], []
        for name, scope in self.scopes:
            self.reach(scope, None, name, None)
        self.spread()
        for levels in self.level_lists:
            self.choose_level(levels)
            self.spread()
        for sprite in sprites:
            self.reach(sprite, None, None, None)
        self.spread()
        self.lost = {**self.lost, **self.nodes}
        self.nodes = {id(node.value): node for node in self.reached}
        self.eager, self.lazy = [], []
        for node in self.reached:
            if node.was_listed is None:
                node.was_listed = node.listed_at == self.visit
            # What a body holds is among its variables, so a dict of plain values needs no watching here.
            is_plain = node.holder is not None and node.size > 0 and not node.held
            is_fixed = node.size < 0 or isinstance(node.value, (tuple, frozenset))
            if not (node.grid or is_plain or is_fixed or is_read(node.value)):
                is_urgent = frame - node.changed_at < RECENT_FRAMES or node.depth <= 1
                (self.eager if is_urgent or len(self.eager) < EAGER_NODES else self.lazy).append(node)
