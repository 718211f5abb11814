# Hitstop adapter for Godot 4: reads a TileMapLayer, or a TileMap with its layers merged.
extends RefCounted

const FLIP_H := 1 << 12
const FLIP_V := 1 << 13
const TRANSPOSE := 1 << 14


static func is_map(node: Node) -> bool:
	if not node.is_class("TileMapLayer"):
		return node.is_class("TileMap")
	# A TileMap keeps its own layers as internal children.
	return not node.get_parent().is_class("TileMap") or node in node.get_parent().get_children()


## Returns all that decides the map's shapes, besides its cells.
static func settings(map: Node2D) -> Array:
	return [map.get("tile_set"), _layers(map)]


## Returns a number that changes when a cell does.
static func cells_hash(map: Node2D) -> int:
	var data := []
	for layer: Array in _layers(map):
		data.append(map.get("layer_%d/tile_data" % layer if layer else "tile_map_data"))
	return hash(data)


static func filter(map: Node2D) -> Dictionary:
	var tile_set: TileSet = map.get("tile_set")
	return {"layer": tile_set.get_physics_layer_collision_layer(0), "mask": tile_set.get_physics_layer_collision_mask(0)}


## Returns the size of a cell, or zero unless the cells are a square grid.
static func square_size(map: Node2D) -> Vector2:
	var tile_set: TileSet = map.get("tile_set")
	return Vector2(tile_set.tile_size) if tile_set.tile_shape == TileSet.TILE_SHAPE_SQUARE else Vector2.ZERO


static func centre(map: Node2D, cell: Vector2i) -> Vector2:
	return map.call("map_to_local", cell)


## Returns the kind of each cell, counted from 1, and appends the shapes of each kind to kinds.
static func read_cells(map: Node2D, stretch: Transform2D, kinds: Array) -> Dictionary:
	var tile_set: TileSet = map.get("tile_set")
	var cells := {}
	if not tile_set or tile_set.get_physics_layers_count() == 0:
		return cells
	var kind_of := {}
	var data_at := Callable(map, "get_cell_tile_data")
	var alternative_at := Callable(map, "get_cell_alternative_tile")
	for layer: Array in _layers(map):
		for cell: Vector2i in map.callv("get_used_cells", layer):
			var arguments := layer + [cell]
			var beneath: int = cells.get(cell, 0)
			var tile := [data_at.callv(arguments), alternative_at.callv(arguments), beneath]
			if tile not in kind_of:
				var pieces := _tile_shapes(tile_set, tile[0], stretch * _flipped(tile[1]))
				kinds.append(kinds[beneath - 1] + pieces if beneath > 0 else pieces)
				kind_of[tile] = kinds.size()
			cells[cell] = kind_of[tile]
	return cells


## Returns, for each layer that collides, the arguments that select it. A TileMapLayer takes none.
static func _layers(map: Node2D) -> Array:
	if map.is_class("TileMapLayer"):
		return [[]] if map.get("enabled") and map.get("collision_enabled") else []
	var layers := []
	for layer: int in map.call("get_layers_count"):
		if map.call("is_layer_enabled", layer):
			layers.append([layer])
	return layers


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
