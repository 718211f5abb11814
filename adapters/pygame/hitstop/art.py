"""Hitstop adapter for pygame: where each body is drawn.

A drawing belongs to the body whose draw method is running, whose image it is, or at whose position it lies. pygame has no camera, so
that is worked out: it is the shift from their rects that most drawings share, or the variable that comes nearest to it.
"""

from __future__ import annotations

import math
import weakref
from collections import Counter
from typing import Any, Callable, Iterable, NamedTuple, Tuple

import pygame
from pygame.rect import Rect
from pygame.surface import Surface

from . import fields, source
from .body import Body
from .cameras import Cameras
from .census import Census
from .layout import IMAGES, RECT, State
from .patches import Call, replace_builtin_method, surround

MAX_DRAWINGS = 3000
# An image that more bodies share than this does not say which of them is drawn, until the camera is known.
FEW_USERS = 8
# Bodies that have never moved are indexed again in one frame of so many.
FRAMES_AN_INDEX = 30
FAINT = 25
# A variable named like a camera is the camera if the bodies are drawn within this distance of where it says.
NEAR = 64
READS_PIXELS = r"get_at\b|surfarray|PixelArray|get_buffer|get_view|from_threshold|average_color|tostring|tobytes|from_surface|OPENGL"
NAMES_A_CAMERA = r"(?i)camera|\bcam(?:\b|_)|scroll|world_shift|self\.offset"

Point = Tuple[float, float]
Box = Tuple[float, float, float, float]


class Drawing(NamedTuple):
    target: Surface
    # None for a shape.
    image: Surface | None
    x: float
    y: float
    area: Any
    owner: Body | None


def corner_in(dest: Any) -> Point:
    """blit takes a point, anything that Rect does, or an object with a rect."""
    if not hasattr(dest, "__getitem__"):
        return Rect(dest.rect() if callable(dest.rect) else dest.rect).topleft
    return (dest[0][0], dest[0][1]) if hasattr(dest[0], "__getitem__") else (dest[0], dest[1])


def place_of(body: Body) -> State:
    """Where a body's image would be drawn with no camera."""
    rect: Any = fields.get(body.get(), "rect") if body.layout and body.layout.box not in ("", "rect", "_rect") else None
    return RECT.read(rect) if fields.is_rect(rect) else body.state


def is_only_a_picture(body: Body) -> bool:
    """Clouds and sparks are drawn by rules of their own, such as parallax."""
    return not body.layout or body.layout.shape is None or body.layout.shape in IMAGES


class Art:
    def __init__(self, census: Census, screen: Callable[[], Surface | None]) -> None:
        self.census = census
        self.world = census.world
        self.screen = screen
        self.is_on = True
        # Whether blits to the window are left out, since nobody sees them and the game does not read them back.
        self.skips = False
        self.has_camera = False
        self.cameras = Cameras(census.finder.graph)
        self.owner: Body | None = None
        # The drawings that have not been measured, and how many of those are known to show no body.
        self.drawings: list[Drawing] = []
        self.searched = 0
        # The art of this frame so far, about each body's position. It is None if it cannot be measured.
        self.drawn: dict[Body, Box | None] = {}
        self.opaque: weakref.WeakKeyDictionary[Surface, dict[Any, Rect]] = weakref.WeakKeyDictionary()
        self.still_users: dict[int, list[Body]] = {}
        self.indexed = (-1, 0)
        # What is added to a place in the world to draw it, and the surface that it is drawn on.
        self.shift: Point = (0, 0)
        self.target: Surface | None = None
        self.last_target: Surface | None = None
        self.view_size: tuple[int, int] | None = None
        # Each body's last art, about its position.
        self.last: dict[Body, Box] = {}

    def install(self) -> None:
        real_blit = Surface.blit

        def blit(target: Surface, source: Surface, dest: Any = (0, 0), area: Any = None, special_flags: int = 0) -> Rect:
            if self.skips and target is self.screen() and isinstance(source, Surface):
                size = source.get_size() if area is None else source.get_rect().clip(area).size
                drawn = Rect(corner_in(dest), size).clip(target.get_clip())
            else:
                drawn = real_blit(target, source, dest, area, special_flags)
            if self.is_on and (drawn.w or self.owner) and len(self.drawings) < MAX_DRAWINGS:
                self.drawings.append(Drawing(target, source, *corner_in(dest), area, self.owner))
            return drawn

        def blits(target: Surface, blit_sequence: Iterable[Any], doreturn: int = 1) -> list[Rect] | None:
            drawn = [blit(target, *each) for each in blit_sequence]
            return drawn if doreturn else None

        def fblits(target: Surface, blit_sequence: Iterable[Any], special_flags: int = 0) -> None:
            for image, dest in blit_sequence:
                blit(target, image, dest, None, special_flags)

        methods: list[Call] = [blit, blits, fblits]
        for method in methods:
            if hasattr(Surface, method.__name__):
                replace_builtin_method(Surface, method.__name__, method)
        for name in ("rect", "circle", "ellipse", "polygon"):
            surround(pygame.draw, name, self.draw_shape)

    def draw_shape(self, original: Call, *values: Any, **named: Any) -> Rect:
        drawn: Rect = original(*values, **named)
        target = values[0] if values else named["surface"]
        # What the edge of the surface has cut says nothing of its size.
        is_whole = original.__name__ == "rect" or target.get_rect().inflate(-2, -2).contains(drawn)
        if self.is_on and drawn.w and len(self.drawings) < MAX_DRAWINGS:
            box = Rect(values[2] if len(values) > 2 else named["rect"]) if original.__name__ == "rect" else drawn
            self.drawings.append(Drawing(target, None, box.x, box.y, box.size if is_whole else None, self.owner))
        return drawn

    def start(self, is_unseen: bool) -> None:
        self.drawings, self.searched, self.drawn = [], 0, {}
        self.skips = is_unseen and not source.find_all(READS_PIXELS)
        self.has_camera = bool(source.find_all(NAMES_A_CAMERA))

    def bounds(self, drawing: Drawing) -> Box | None:
        """The opaque part of a drawing, on its target."""
        image, area = drawing.image, drawing.area
        if image is None:
            return area and (drawing.x, drawing.y, drawing.x + area[0], drawing.y + area[1])
        if image.get_alpha() == 0:
            return None
        known = self.opaque.setdefault(image, {})
        key: Any = None if area is None else (*Rect(area).topleft, *Rect(area).size)
        if key not in known:
            known[key] = (image if key is None else image.subsurface(image.get_rect().clip(key))).get_bounding_rect(FAINT)
        rect = known[key]
        return (drawing.x + rect.left, drawing.y + rect.top, drawing.x + rect.right, drawing.y + rect.bottom) if rect.w else None

    def users_of_images(self) -> tuple[dict[int, list[Body]], dict[int, list[Body]]]:
        def index(bodies: Iterable[Body]) -> dict[int, list[Body]]:
            users: dict[int, list[Body]] = {}
            for body in bodies:
                own = fields.own_fields(body.get()) if body.state and body.watch else {}
                image = next(filter(None, map(own.get, (*IMAGES, "_Sprite__image"))), None) if own else None
                if isinstance(image, Surface):
                    users.setdefault(id(image), []).append(body)
            return users

        world = self.world
        if self.indexed != (world.frame // FRAMES_AN_INDEX, len(world.bodies) - len(world.moving)):
            self.indexed = (world.frame // FRAMES_AN_INDEX, len(world.bodies) - len(world.moving))
            self.still_users = index(body for body in world.bodies.values() if body not in world.moving)
        return index(world.moving), self.still_users

    def find_camera(self, drawings: list[tuple[Drawing, list[Body]]]) -> bool:
        """Reports whether the shift is known. An image as large as its rect is drawn there; any other may be drawn beside it."""
        sure: Counter[Point] = Counter()
        votes: Counter[Point] = Counter()
        for drawing, bodies in drawings:
            for body in bodies if len(bodies) <= FEW_USERS and drawing.image else ():
                x, y, width, height = place_of(body)
                is_fitted = drawing.image is not None and drawing.image.get_size() == (width, height)
                if not is_only_a_picture(body):
                    (sure if is_fitted else votes)[(round(drawing.x - x), round(drawing.y - y))] += 1
        votes += sure
        if not self.has_camera and max(votes.values(), default=0) <= max(votes[(0, 0)], 2):
            self.shift = (0, 0)
            return True
        if not votes:
            return self.shift == (0, 0)
        best = max(sure or votes, key=lambda shift: (sure[shift], votes[shift], shift == (0, 0), shift == self.shift))
        if not sure:
            named = min(self.cameras.shifts(), key=lambda shift: math.dist(shift, best))
            self.shift = named if math.dist(named, best) <= NEAR else best
            return self.shift == named
        self.shift = best
        return True

    def measure(self, is_last: bool = False) -> None:
        """Measures the bodies that have been drawn, before the game moves on: many draw first and update afterwards."""
        drawings = self.drawings
        if not drawings or len(drawings) == self.searched and not is_last:
            return
        self.searched = len(drawings)
        moving, still = self.users_of_images()
        images = moving.keys() | still.keys()
        # What is drawn on a body's own image, such as its health bar, is not in the world.
        candidates = [(each, [each.owner] if each.owner else moving.get(id(each.image), []) + still.get(id(each.image), []))
                      for each in drawings if id(each.target) not in images and (not each.owner or each.owner.state)]
        # Clouds cannot show where the camera is, so they wait for a body that can.
        targets = Counter(each.target for each, bodies in candidates if bodies and (is_last or not is_only_a_picture(bodies[0])))
        if is_last and not targets:
            targets.update(each.target for each, _ in candidates if not self.drawn or each.target is self.target)
        if not targets:
            return
        self.drawings, self.searched = [], 0
        target = targets.most_common(1)[0][0]
        candidates = [pair for pair in candidates if pair[0].target is target]
        if self.drawn and target is not self.target:
            return
        if self.drawn or self.find_camera(candidates):
            self.target, self.view_size = target, target.get_size()
            for body, box in self.assign(candidates).items():
                x, y = body.state[0] + self.shift[0], body.state[1] + self.shift[1]
                self.drawn.setdefault(body, box and (box[0] - x, box[1] - y, box[2] - x, box[3] - y))

    def assign(self, candidates: list[tuple[Drawing, list[Body]]]) -> dict[Body, Box | None]:
        """Returns the art of each body that is drawn, in the world. It is None if it cannot be measured."""
        places: dict[Point, Body] = {}
        for each in self.world.moving:
            if each.state and not each.identity.get("parent"):
                places.setdefault((int(each.state[0] + each.bounds[0]), int(each.state[1] + each.bounds[1])), each)
        by_image: dict[int, dict[Point, Body]] = {}
        drawn: dict[Body, Box | None] = {}
        has_image: set[Body] = set()
        for drawing, bodies in candidates:
            at = (round(drawing.x - self.shift[0]), round(drawing.y - self.shift[1]))
            if len(bodies) > FEW_USERS:
                if id(drawing.image) not in by_image:
                    by_image[id(drawing.image)] = {(place_of(each)[0], place_of(each)[1]): each for each in bodies if each.layout}
                body = by_image[id(drawing.image)].get(at)
            else:
                body = min(bodies, key=lambda each: abs(each.state[0] - at[0]) + abs(each.state[1] - at[1]), default=places.get(at))
            size = drawing.area if drawing.image is None else drawing.image.get_size() if drawing.area is None else Rect(drawing.area).size
            if not body or not bodies and size and max(size) > 4 * max(body.bounds[2:]):
                self.note_tile(at, size)
                continue
            box = self.bounds(drawing)
            # The shapes that go with an image are its health bar, its shadow or its debug box.
            if drawing.image and not box or body in has_image and not drawing.image:
                continue
            old = drawn.get(body) if (body in has_image) == bool(drawing.image) else None
            drawn[body] = (min(old[0], box[0]), min(old[1], box[1]), max(old[2], box[2]), max(old[3], box[3])) if old and box else box
            if drawing.image:
                has_image.add(body)
        return drawn

    def note_tile(self, at: Point, size: Point | None) -> None:
        for grid in self.census.all_grids() if size else ():
            value = grid.value_under(*at, *size or (0, 0))
            if value is not None and value not in grid.drawn:
                grid.drawn[value] = None
                grid.is_stale = True

    def end_frame(self) -> None:
        """Gathers the art of the frame that has been drawn."""
        self.measure(is_last=True)
        world, drawn = self.world, self.drawn
        self.drawings, self.searched, self.drawn = [], 0, {}
        for body, box in drawn.items():
            if box and body.layout and not (is_only_a_picture(body) and self.has_camera):
                left, top, right, bottom = (round(2 * side) / 2 for side in box)
                if self.last.get(body) != (left, top, right, bottom):
                    self.last[body] = (left, top, right, bottom)
                    world.put(body.id, body.sent, {"Art": {"visible": True, "min": [left, top], "max": [right, bottom]}})
        # A level may be drawn once on a surface of its own, which is all that later frames draw of it.
        is_same_target = self.target is self.last_target
        self.last_target = self.target
        view = Rect((0, 0), self.view_size or (0, 0)).inflate(-4, -4)
        for body in [body for body in self.last if body not in drawn] if drawn else ():
            left, top, right, bottom = self.last.pop(body)
            x, y = body.state[0] + self.shift[0], body.state[1] + self.shift[1]
            # A body that rests is recognised only by an image of its own.
            would_be_seen = body in world.moving or fields.first(body.get(), IMAGES, Surface) is not None
            if body.layout and would_be_seen and is_same_target and view.colliderect(x + left, y + top, right - left, bottom - top):
                world.put(body.id, body.sent, {"Art": {"visible": False}})
