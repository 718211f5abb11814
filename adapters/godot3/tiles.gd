# Hitstop adapter for Godot 3: a TileMap.
extends "entity.gd"

const HitstopShapes := preload("shapes.gd")

# A map gives no signal when a cell changes, so it is compared: this many cells a frame, on average.
const CELLS_A_FRAME := 2000.0
# A grid with more cells than this is nearly all empty, and is sent as loose shapes.
const MAX_GRID := 1 << 22

var _map: TileMap
var _key := []
var _cells_hash := 0
var _wait := 0
var _cell_count := 0
# The grid's top-left corner, in the map's own coordinates.
var _corner := Vector2.ZERO


func _prepare() -> void:
	_map = node as TileMap
	is_restless = true
	_put("Solid", {})


func look(_thorough: bool) -> void:
	var at := _map.global_transform
	var key := [at.x, at.y, _map.tile_set, _map.collision_layer, _map.collision_mask]
	_wait -= 1
	if _wait < 0 or key != _key:
		var cells_hash := hash(_map.get("tile_data"))
		if key != _key or cells_hash != _cells_hash:
			_key = key
			_cells_hash = cells_hash
			_describe(at)
		_wait = int(_cell_count / CELLS_A_FRAME)
	_put("Transform", {"position": at * _corner, "rotation": 0})
	_send()


func _describe(at: Transform2D) -> void:
	var stretch := Transform2D(at.x, at.y, Vector2.ZERO)
	var kinds := {}
	var cells := _read_cells(stretch, kinds) if _map.tile_set else {}
	var rect := _map.get_used_rect()
	var collider := {}
	var grid := ""
	_corner = Vector2.ZERO
	if not cells.empty():
		collider = {"layer": _map.collision_layer, "mask": _map.collision_mask}
		var is_upright := at.x.x > 0 and at.y.y > 0 and is_zero_approx(at.x.y) and is_zero_approx(at.y.x)
		var is_square := _map.mode == TileMap.MODE_SQUARE and _map.cell_half_offset == TileMap.HALF_OFFSET_DISABLED
		if is_upright and is_square and rect.get_area() <= MAX_GRID:
			_corner = rect.position * _map.cell_size
			grid = _grid(cells, kinds, rect, stretch * _map.cell_size)
		else:
			collider["shapes"] = _loose_shapes(cells, kinds, stretch)
	_put_text("Collider", HitstopTrace.encode(collider) if collider else "")
	_put_text("TileMap", grid)


# Returns the kind of each cell that has shapes, and fills in the shapes of each kind.
func _read_cells(stretch: Transform2D, kinds: Dictionary) -> Dictionary:
	var cells := {}
	var kind_of := {}
	var used := _map.get_used_cells()
	_cell_count = used.size()
	for cell in used:
		var x := int(cell.x)
		var y := int(cell.y)
		var flips := Vector2(-1 if _map.is_cell_x_flipped(x, y) else 1, -1 if _map.is_cell_y_flipped(x, y) else 1)
		var tile := [_map.get_cell(x, y), _map.get_cell_autotile_coord(x, y), flips, _map.is_cell_transposed(x, y)]
		if not tile in kind_of:
			var pieces := _tile_shapes(tile[0], tile[1], flips, tile[3], stretch)
			kind_of[tile] = kinds.size() + 1 if pieces else 0
			if pieces:
				kinds[kind_of[tile]] = pieces
		if kind_of[tile]:
			cells[cell] = kind_of[tile]
	return cells


func _tile_shapes(tile: int, part: Vector2, flips: Vector2, transposed: bool, stretch: Transform2D) -> Array:
	var tile_set := _map.tile_set
	if not tile in tile_set.get_tiles_ids():
		return []
	var is_single := tile_set.tile_get_tile_mode(tile) == TileSet.SINGLE_TILE
	var size := tile_set.tile_get_region(tile).size if is_single else tile_set.autotile_get_size(tile)
	if size == Vector2.ZERO:
		size = _map.cell_size
	# A tile is turned about its own middle, and its corner is then put on its cell's.
	var turn := (Transform2D(Vector2.DOWN, Vector2.RIGHT, Vector2.ZERO) if transposed else Transform2D()).scaled(flips)
	turn.origin = (turn.basis_xform(size).abs() - turn.basis_xform(size) - _map.cell_size) / 2
	var pieces := []
	for entry in tile_set.tile_get_shapes(tile):
		if is_single or entry["autotile_coord"] == part:
			var at: Transform2D = stretch * turn * entry["shape_transform"]
			pieces += HitstopShapes.describe(entry["shape"], at, {"oneWay": -at.y.normalized()} if entry["one_way"] else {})
	return pieces


func _grid(cells: Dictionary, kinds: Dictionary, rect: Rect2, tile_size: Vector2) -> String:
	var rows := PoolIntArray()
	for y in range(rect.position.y, rect.end.y):
		for x in range(rect.position.x, rect.end.x):
			rows.append(cells.get(Vector2(x, y), 0))
	return HitstopTrace.encode({"columns": int(rect.size.x), "tileSize": tile_size, "kinds": kinds, "rows": rows})


func _loose_shapes(cells: Dictionary, kinds: Dictionary, stretch: Transform2D) -> Array:
	var pieces := []
	for cell in cells:
		var corner := _map.map_to_world(cell) + Vector2.LEFT * (_map.cell_size.x / 2 if _map.mode == TileMap.MODE_ISOMETRIC else 0.0)
		for piece in kinds[cells[cell]]:
			pieces.append(piece.duplicate())
			pieces[-1]["offset"] = piece.get("offset", Vector2.ZERO) + stretch * (corner + _map.cell_size / 2)
	return pieces
