# Hitstop adapter for Godot 3: reads a TileMap.
extends Reference

const HitstopShapes := preload("shapes.gd")


static func is_map(node: Node) -> bool:
	return node is TileMap


static func settings(map: TileMap) -> Array:
	return [map.tile_set, map.collision_layer, map.collision_mask]


static func cells_hash(map: TileMap) -> int:
	return hash(map.get("tile_data"))


static func filter(map: TileMap) -> Dictionary:
	return {"layer": map.collision_layer, "mask": map.collision_mask}


static func square_size(map: TileMap) -> Vector2:
	var is_square := map.mode == TileMap.MODE_SQUARE and map.cell_half_offset == TileMap.HALF_OFFSET_DISABLED
	return map.cell_size if is_square else Vector2.ZERO


static func centre(map: TileMap, cell: Vector2) -> Vector2:
	var to_centre := Vector2(0, map.cell_size.y / 2) if map.mode == TileMap.MODE_ISOMETRIC else map.cell_size / 2
	return map.map_to_world(cell) + to_centre


static func read_cells(map: TileMap, stretch: Transform2D, kinds: Array) -> Dictionary:
	var cells := {}
	var kind_of := {}
	for cell in map.get_used_cells() if map.tile_set else []:
		var x := int(cell.x)
		var y := int(cell.y)
		var flips := Vector2(-1 if map.is_cell_x_flipped(x, y) else 1, -1 if map.is_cell_y_flipped(x, y) else 1)
		var tile := [map.get_cell(x, y), map.get_cell_autotile_coord(x, y), flips, map.is_cell_transposed(x, y)]
		if not tile in kind_of:
			kinds.append(_tile_shapes(map, tile[0], tile[1], flips, tile[3], stretch))
			kind_of[tile] = kinds.size()
		cells[cell] = kind_of[tile]
	return cells


static func _tile_shapes(map: TileMap, tile: int, part: Vector2, flips: Vector2, transposed: bool, stretch: Transform2D) -> Array:
	var tile_set := map.tile_set
	if not tile in tile_set.get_tiles_ids():
		return []
	var is_single := tile_set.tile_get_tile_mode(tile) == TileSet.SINGLE_TILE
	var size := tile_set.tile_get_region(tile).size if is_single else tile_set.autotile_get_size(tile)
	if size == Vector2.ZERO:
		size = map.cell_size
	# A tile is turned about its own middle, and its corner is then put on its cell's.
	var turn := (Transform2D(Vector2.DOWN, Vector2.RIGHT, Vector2.ZERO) if transposed else Transform2D()).scaled(flips)
	turn.origin = (turn.basis_xform(size).abs() - turn.basis_xform(size) - map.cell_size) / 2
	var pieces := []
	for entry in tile_set.tile_get_shapes(tile):
		if is_single or entry["autotile_coord"] == part:
			var at: Transform2D = stretch * turn * entry["shape_transform"]
			pieces += HitstopShapes.describe(entry["shape"], at, {"oneWay": -at.y.normalized()} if entry["one_way"] else {})
	return pieces
