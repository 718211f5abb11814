"""Hitstop adapter for pygame: recognises the ways in which games keep a grid of tiles, and reads each as rows of plain values."""

from __future__ import annotations

import enum
import re
from collections import Counter
from typing import Any, Callable, Iterable, Sequence, cast

from . import fields, source
from .body import Body, Marks, collider
from .world import World

MIN_SIDE, MAX_CELLS = 3, 4_000_000
# A grid of this many cells needs no name to show that it is a map.
LARGE = 150
# Cells that are objects may change within, which is looked for in one frame of so many.
FRAMES_A_READING = 30
MAP_WORDS = frozenset("""map maps tilemap tile tiles grid level levels rows layer layers room rooms cells board world walls terrain maze
    stage layout dungeon ground blocks collision collisions""".split())
SIZE_NAMES = frozenset("tile tilesize tilewidth tilew tiledim cell cellsize cellwidth gridsize blocksize ts".split())
VALUE_KEYS = ("id", "gid", "type", "kind", "tile", "name", "solid", "blocked")
COLUMN_KEYS = ("width", "w", "columns", "cols", "map_width")
KEY = re.compile(r"\s*(-?\d+)\s*[;,:_]\s*(-?\d+)\s*")

Rows = Sequence[Sequence[object]]


def cell_key(key: object) -> tuple[int, int] | None:
    if isinstance(key, tuple) and len(key) == 2 and all(type(part) is int for part in key):
        return key[0], key[1]
    match = KEY.fullmatch(key) if isinstance(key, str) else None
    return (int(match[1]), int(match[2])) if match else None


def plain_value(cell: object) -> object:
    if isinstance(cell, enum.Enum):
        return cell._name_
    if cell is None or type(cell) in fields.SCALARS:
        return 0 if cell is None else cell
    if isinstance(cell, (list, tuple)):
        return plain_value(cell[0]) if cell else 0
    value = fields.first(cell, VALUE_KEYS, (int, str, enum.Enum))
    return 1 if value is None else plain_value(value)


class Grid:
    def __init__(self, name: str, get: Callable[[], object], size: float | Sequence[float]) -> None:
        self.id = 0
        self.name = name
        self.get = get
        self.size = size
        self.width, self.height = (size, size) if isinstance(size, (int, float)) else size
        self.at = (0.0, 0.0)
        self.kinds: dict[str, object] = {}
        self.marks: Marks = {}
        self.identity: dict[str, object] = {"name": name}
        # The width of a flat list; whether it is indexed [x][y]; what gives a cell's value.
        self.columns = 0
        self.by_column = False
        self.value: Callable[[Any], object] | None = None
        # As last read, with the column and the row of its first cell.
        self.copy: object = None
        self.rows: Rows = []
        self.first = (0, 0)
        self.has_objects = False
        self.drawn: dict[object, None] = {}
        self.is_stale = False
        self.sent: dict[str, str] = {}

    def cell(self, cell: object) -> object:
        if type(cell) in fields.SCALARS and not self.value:
            return cell
        self.has_objects = self.has_objects or cell is not None
        return plain_value(self.value(cell) if self.value and cell is not None else cell)

    def read_keyed(self, grid: dict[Any, Any]) -> None:
        cells = {place: cell for place, cell in zip(map(cell_key, grid), grid.values()) if place}
        for outer, inner in grid.items():
            if type(outer) is int and isinstance(inner, dict):
                cells.update(((outer, key) if self.by_column else (key, outer), cell) for key, cell in inner.items())
        if not cells:
            self.rows = []
            return
        columns, rows = (range(min(axis), max(axis) + 1) for axis in zip(*cells))
        if len(columns) * len(rows) > MAX_CELLS:
            raise ValueError(f"it spans more than {MAX_CELLS} cells")
        self.rows = [[self.cell(cells.get((column, row))) for column in columns] for row in rows]
        self.first = (columns[0], rows[0])

    def read(self, is_due: bool = False) -> bool:
        """Brings the rows up to date, and reports whether they have changed."""
        grid: Any = self.get()
        grid = grid.tolist() if hasattr(type(grid), "tolist") else [] if grid is None else grid
        if not isinstance(grid, (dict, list)):
            grid = [row if isinstance(row, (str, list, tuple)) or self.columns else list(row) for row in grid]
        if grid == self.copy and not (is_due and self.has_objects):
            return False
        before = self.rows, self.first
        if isinstance(grid, dict):
            self.copy = {key: dict(cell) if type(key) is int and isinstance(cell, dict) else cell for key, cell in grid.items()}
            self.read_keyed(grid)
        elif grid and not self.columns and isinstance(grid[0], (int, float)):
            raise ValueError("it is a flat list, and its option columns is missing")
        else:
            self.copy = [row[:] if isinstance(row, list) else row for row in grid]
            rows = [grid[at:at + self.columns] for at in range(0, len(grid), self.columns)] if self.columns else grid
            self.rows = [row if isinstance(row, str) else [*map(self.cell, row)] for row in (zip(*rows) if self.by_column else rows)]
        return before != (self.rows, self.first)

    def look(self, world: World) -> None:
        has_changed = self.read(world.frame % FRAMES_A_READING == 0)
        if not (has_changed or self.is_stale or self.rows and not self.sent):
            return
        self.is_stale = False
        tile_map = {"rows": self.rows, "tileSize": self.size, "kinds": self.kinds, "drawn": sorted(self.drawn, key=str)}
        world.put(self.id, self.sent, {
            "DebugType": {"label": self.name},
            "Identity": self.identity,
            "Transform": {"position": (self.at[0] + self.first[0] * self.width, self.at[1] + self.first[1] * self.height)},
            "TileMap": {name: value for name, value in tile_map.items() if value or name == "rows"},
            "Collider": collider(self.marks),
        })

    def value_under(self, x: float, y: float, width: float, height: float) -> object:
        """The value of the cell that a rectangle just covers, if it does. Games leave a gap between tiles to show the grid."""
        column, row = (x - self.at[0]) / self.width - self.first[0], (y - self.at[1]) / self.height - self.first[1]
        if abs(width - self.width) > 2 or abs(height - self.height) > 2 or (column + 0.1) % 1 > 0.2 or (row + 0.1) % 1 > 0.2:
            return None
        is_inside = 0 <= round(row) < len(self.rows) and 0 <= round(column) < len(self.rows[round(row)])
        return self.rows[round(row)][round(column)] if is_inside else None

    def is_built_as(self, bodies: Iterable[Body]) -> bool:
        """Whether the game has made a body for each cell of some value. The grid is then only the level's definition."""
        built = Counter(self.value_under(*body.state) for body in bodies if body.state)
        totals = Counter(cell for row in self.rows for cell in row)
        return any(value is not None and count >= 8 and count >= 0.9 * totals[value] for value, count in built.items())


def is_by_column(grid: object, name: str) -> bool:
    """Whether the game indexes a grid as [x][y], by how its source does."""
    indexes = source.find_all(rf"\b{re.escape(name)}\[([^\]]+)\]\[") if not isinstance(fields.get(grid, 0), str) else []
    return sum(bool(re.search(r"x\b|col", index.lower())) - bool(re.search(r"y\b|row", index.lower())) for index in indexes) > 0


def is_cell(cell: object) -> bool:
    """Objects with a rectangle of their own are bodies that happen to stand in rows."""
    if isinstance(cell, str):
        return len(cell) <= 12
    return not isinstance(cell, (float, list, tuple)) and not fields.is_rect(cell) and not fields.is_rect(fields.get(cell, "rect"))


def recognise(value: object, name: str, holder: object, holder_name: str) -> Grid | None:
    """Returns a table as a grid, whose size is yet to be found, if it is one."""
    if not isinstance(value, (list, tuple, dict)) or len(value) < MIN_SIDE:
        return None
    is_named = not MAP_WORDS.isdisjoint(source.words(name) + source.words(holder_name))
    grid = Grid(name, lambda: value, 0)
    if isinstance(value, dict):
        if not (is_named and all(map(cell_key, value)) and is_cell(next(iter(value.values())))):
            return None
    elif type(value[0]) is int:
        grid.columns = cast(int, fields.first(holder, COLUMN_KEYS, int) or 0)
        if grid.columns < MIN_SIDE or len(value) % grid.columns:
            return None
    elif all(isinstance(row, (str, list, tuple)) and len(row) >= MIN_SIDE for row in value) and all(map(is_cell, value[0])):
        grid.by_column = is_by_column(value, name)
    else:
        return None
    try:
        grid.read()
    except (ValueError, TypeError):
        return None
    return grid if isinstance(value, dict) or looks_like_tiles(grid.rows, is_named) else None


def looks_like_tiles(rows: Rows, is_named: bool) -> bool:
    """Tiles repeat, where the items of a palette, a list of scores or a text do not."""
    cells = Counter(cell for row in rows for cell in row)
    total = sum(cells.values())
    is_even = len(set(map(len, rows))) == 1 or is_named and isinstance(rows[0], str)
    has_words = isinstance(rows[0], str) and cells.most_common(1)[0][1] < total / 3
    is_large_enough = total >= (MIN_SIDE ** 2 if is_named else LARGE)
    return is_even and not has_words and is_large_enough and 1 < len(cells) <= total / (3 if is_named else 12)


def tile_size_in(scopes: Iterable[fields.Fields], columns: int) -> float | None:
    """A variable named like the size of a tile, or else the number by which the source most often divides to get a cell."""
    for scope in scopes:
        for name, value in scope.items():
            is_size = isinstance(name, str) and "".join(source.words(name)) in SIZE_NAMES
            # Some games' tilewidth is how many tiles wide the map is.
            is_count = is_size and name.lower().endswith("width") and value == columns
            if is_size and not is_count and isinstance(value, (int, float)) and 2 <= value <= 512:
                return value
    sizes = Counter(size for size in map(int, source.find_all(r"//\s*(\d+)")) if 8 <= size <= 512 and size % 8 == 0)
    return sizes.most_common(1)[0][0] if sizes else None
