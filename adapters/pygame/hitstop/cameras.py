"""Hitstop adapter for pygame: the game's variables that are named like a camera."""

from __future__ import annotations

from typing import Any, Iterator

from . import fields, source
from .fields import Fields
from .graph import CONTAINERS, Graph

WORDS = frozenset({"cam", "camera", "scroll", "offset", "shift"})
FRAMES_A_SEARCH = 60


class Cameras:
    def __init__(self, graph: Graph) -> None:
        self.graph = graph
        self.variables: list[tuple[Fields, str]] = []
        self.asked = 0

    def search(self) -> None:
        self.variables = []
        for node in self.graph.reached:
            is_camera = not WORDS.isdisjoint(source.words(node.name))
            if node.depth <= 2 and not isinstance(node.value, CONTAINERS) and (is_camera or not node.layout):
                own = fields.own_fields(node.value)
                self.variables += [(own, name) for name in own if isinstance(name, str)
                                   and (is_camera or not WORDS.isdisjoint(source.words(name)))]

    def shifts(self) -> Iterator[tuple[int, int]]:
        """What each would add to a place in the world to draw it. Games add it or subtract it, and may have none."""
        if self.asked % FRAMES_A_SEARCH == 0:
            self.search()
        self.asked += 1
        yield 0, 0
        for own, name in self.variables:
            value: Any = own.get(name)
            if isinstance(value, (int, float)):
                value = (value, own.get(name[:-1] + "y", 0) if name.endswith("x") else 0)
            is_point = isinstance(value, (list, tuple, *fields.VECTORS)) or fields.is_rect(value)
            point = [int(part) for part in list(value)[:2] if isinstance(part, (int, float)) and abs(part) < 1e9] if is_point else []
            if len(point) == 2:
                yield point[0], point[1]
                yield -point[0], -point[1]
