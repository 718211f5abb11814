# Hitstop adapter for Godot 4: a tile map.
extends "entity.gd"

const HitstopCells := preload("compat_tiles.gd")

## A map gives no signal when a cell changes, so it is compared: this many cells a frame, on average.
const CELLS_A_FRAME := 2000.0
## The same for a game whose scripts seem to set cells only in _ready.
const FIXED_CELLS_A_FRAME := 100.0
## A grid with more cells than this is nearly all empty, and is sent as loose shapes.
const MAX_GRID := 1 << 22

var _map: Variant
var _settings := []
var _cells_hash := 0
var _hash_frame := 0
## The grid's top-left corner, in the map's own coordinates.
var _corner := Vector2.ZERO
## Where that corner was last said to be.
var _position := Vector2.INF
var _cell_count := 0


func _init(of: Node2D) -> void:
	_map = of


## The recorded position is the grid's corner, and not the node's.
func _motion_expressions() -> Array:
	return ["null", "null", "null"]


## Cells are compared in a full look, so a map has no quick ones.
func _begin_quick_looks() -> void:
	pass


func _look_fully(is_tick: bool) -> void:
	var at: Transform2D = _map.global_transform
	var settings: Array = [at.x, at.y, _map.is_visible_in_tree(), _map.get_used_rect()] + HitstopCells.settings(_map)
	if _trace.frame >= _hash_frame or settings != _settings:
		var cells_hash := HitstopCells.cells_hash(_map)
		if settings != _settings or cells_hash != _cells_hash:
			_settings = settings
			_cells_hash = cells_hash
			_describe(at)
		_hash_frame = _trace.frame + int(_cell_count / (CELLS_A_FRAME if _context.changes_tiles else FIXED_CELLS_A_FRAME))
	var position: Vector2 = at * _corner
	if position != _position:
		_position = position
		_put("Transform", {"position": position, "rotation": 0})
		_put_text("Solid", "{}")
	super._look_fully(is_tick)
	send()


func _describe(at: Transform2D) -> void:
	var stretch := Transform2D(at.x, at.y, Vector2.ZERO)
	var all_kinds := []
	var cells := HitstopCells.read_cells(_map, stretch, all_kinds)
	var kinds := {}
	for i: int in all_kinds.size():
		if all_kinds[i]:
			kinds[i + 1] = all_kinds[i]
	_cell_count = cells.size()
	_corner = Vector2.ZERO
	if kinds.is_empty():
		_put_text("Collider", "")
		_put_text("TileMap", "")
		return
	var collider := HitstopCells.filter(_map)
	var size := HitstopCells.square_size(_map)
	var rect: Variant = _map.get_used_rect()
	var is_upright := at.x.x > 0 and at.y.y > 0 and is_zero_approx(at.x.y) and is_zero_approx(at.y.x)
	if is_upright and size != Vector2.ZERO and rect.get_area() <= MAX_GRID:
		_corner = Vector2(rect.position.x, rect.position.y) * size
		var drawn := range(1, all_kinds.size() + 1) if _map.is_visible_in_tree() else []
		_put("TileMap", {"columns": int(rect.size.x), "tileSize": stretch * size, "kinds": kinds, "drawn": drawn, "rows": _rows(cells, rect)})
	else:
		collider["shapes"] = _loose_shapes(cells, kinds, stretch)
		_put_text("TileMap", "")
	_context.add_space(collider, _map.get_world_2d().space)
	_put("Collider", collider)


static func _rows(cells: Dictionary, rect: Variant) -> PackedInt32Array:
	var rows := []
	rows.resize(int(rect.get_area()))
	for cell: Variant in cells:
		rows[int((cell.y - rect.position.y) * rect.size.x + cell.x - rect.position.x)] = cells[cell]
	# The cells that were left null become 0.
	return PackedInt32Array(rows)


func _loose_shapes(cells: Dictionary, kinds: Dictionary, stretch: Transform2D) -> Array:
	var pieces := []
	for cell: Variant in cells:
		for piece: Dictionary in kinds.get(cells[cell], []):
			pieces.append(piece.duplicate())
			pieces[-1]["offset"] = piece.get("offset", Vector2.ZERO) + stretch * HitstopCells.centre(_map, cell)
	return pieces


func edit(component: String, field: String, value: Variant) -> bool:
	return component == "Vars" and vars.edit(field, value)
