# Hitstop adapter for Godot 4: a TileMapLayer, or a TileMap with its layers merged.
extends "entity.gd"

## A map gives no signal when a cell changes, so it is compared: this many cells a frame, on average.
const CELLS_A_FRAME := 2000.0
## A grid with more cells than this is nearly all empty, and is sent as loose shapes.
const MAX_GRID := 1 << 22
const FLIP_H := 1 << 12
const FLIP_V := 1 << 13
const TRANSPOSE := 1 << 14

var _key := []
var _cells_hash := 0
var _wait := 0
var _cell_count := 0
## The grid's top-left corner, in the map's own coordinates.
var _corner := Vector2.ZERO


func _prepare() -> void:
	is_restless = true
	_put("Solid", {})


func look(_thorough: bool) -> void:
	var at := node.global_transform
	var key := [at.x, at.y, node.get("tile_set"), node.get("enabled"), node.get("collision_enabled")]
	_wait -= 1
	if _wait < 0 or key != _key:
		var cells_hash := hash(_cell_data())
		if key != _key or cells_hash != _cells_hash:
			_key = key
			_cells_hash = cells_hash
			_describe(at)
		_wait = int(_cell_count / CELLS_A_FRAME)
	_put("Transform", {"position": at * _corner, "rotation": 0})
	_send()


## Returns, for each layer that collides, the arguments that select it. A TileMapLayer takes none.
func _layers() -> Array[Array]:
	var layers: Array[Array] = []
	if node.is_class("TileMapLayer"):
		if node.get("enabled") and node.get("collision_enabled"):
			layers.append([])
		return layers
	for layer: int in node.call("get_layers_count"):
		if node.call("is_layer_enabled", layer):
			layers.append([layer])
	return layers


func _cell_data() -> Array:
	var data := []
	for layer: Array in _layers():
		data.append(node.get("layer_%d/tile_data" % layer if layer else "tile_map_data"))
	return data


func _describe(at: Transform2D) -> void:
	var tile_set: TileSet = node.get("tile_set")
	var stretch := Transform2D(at.x, at.y, Vector2.ZERO)
	var kinds := {}
	var cells := _read_cells(tile_set, stretch, kinds) if tile_set and tile_set.get_physics_layers_count() > 0 else {}
	var rect: Rect2i = node.call("get_used_rect")
	var collider := {}
	var grid := ""
	_corner = Vector2.ZERO
	if not cells.is_empty():
		collider = {"layer": tile_set.get_physics_layer_collision_layer(0), "mask": tile_set.get_physics_layer_collision_mask(0)}
		var is_upright := at.x.x > 0 and at.y.y > 0 and is_zero_approx(at.x.y) and is_zero_approx(at.y.x)
		if is_upright and tile_set.tile_shape == TileSet.TILE_SHAPE_SQUARE and rect.get_area() <= MAX_GRID:
			_corner = Vector2(rect.position * tile_set.tile_size)
			grid = _grid(cells, kinds, rect, stretch * Vector2(tile_set.tile_size))
		else:
			collider["shapes"] = _loose_shapes(cells, kinds, stretch)
	_put_text("Collider", HitstopTrace.encode(collider) if collider else "")
	_put_text("TileMap", grid)


## Returns the kind of each cell that has shapes, and fills in the shapes of each kind.
func _read_cells(tile_set: TileSet, stretch: Transform2D, kinds: Dictionary) -> Dictionary:
	var cells := {}
	var kind_of := {}
	_cell_count = 0
	for layer: Array in _layers():
		var data_at := Callable(node, "get_cell_tile_data")
		var alternative_at := Callable(node, "get_cell_alternative_tile")
		for cell: Vector2i in node.callv("get_used_cells", layer):
			_cell_count += 1
			var arguments := layer + [cell]
			var beneath: int = cells.get(cell, 0)
			var tile := [data_at.callv(arguments), alternative_at.callv(arguments), beneath]
			if tile not in kind_of:
				var data: TileData = tile[0]
				var flips: int = tile[1]
				var pieces: Array = kinds.get(beneath, []) + _tile_shapes(tile_set, data, stretch * _flipped(flips))
				kind_of[tile] = kinds.size() + 1 if pieces else 0
				if pieces:
					kinds[kind_of[tile]] = pieces
			if kind_of[tile]:
				cells[cell] = kind_of[tile]
	return cells


static func _flipped(flips: int) -> Transform2D:
	var swap := Transform2D(Vector2.DOWN, Vector2.RIGHT, Vector2.ZERO) if flips & TRANSPOSE else Transform2D()
	return swap.scaled(Vector2(-1 if flips & FLIP_H else 1, -1 if flips & FLIP_V else 1))


static func _tile_shapes(tile_set: TileSet, data: TileData, at: Transform2D) -> Array:
	var pieces := []
	for layer: int in tile_set.get_physics_layers_count() if data else 0:
		for i: int in data.get_collision_polygons_count(layer):
			var piece := {"polygon": at * data.get_collision_polygon_points(layer, i)}
			if layer > 0:
				piece["layer"] = tile_set.get_physics_layer_collision_layer(layer)
				piece["mask"] = tile_set.get_physics_layer_collision_mask(layer)
			if data.is_collision_polygon_one_way(layer, i):
				piece["oneWay"] = true
			if data.get_collision_polygon_points(layer, i).size() > 2:
				pieces.append(piece)
	return pieces


static func _grid(cells: Dictionary, kinds: Dictionary, rect: Rect2i, tile_size: Vector2) -> String:
	var rows := PackedInt32Array()
	rows.resize(rect.get_area())
	for cell: Vector2i in cells:
		rows[(cell.y - rect.position.y) * rect.size.x + cell.x - rect.position.x] = cells[cell]
	return HitstopTrace.encode({"columns": rect.size.x, "tileSize": tile_size, "kinds": kinds, "rows": rows})


func _loose_shapes(cells: Dictionary, kinds: Dictionary, stretch: Transform2D) -> Array[Dictionary]:
	var pieces: Array[Dictionary] = []
	for cell: Vector2i in cells:
		var centre: Vector2 = node.call("map_to_local", cell)
		for piece: Dictionary in kinds[cells[cell]]:
			pieces.append(piece.duplicate())
			pieces[-1]["offset"] = stretch * centre
	return pieces
