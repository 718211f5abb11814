extends Node2D

const COLUMNS := 25
const FLOOR_ROW := 13
const LEDGE := Rect2i(13, 11, 3, 2)

@onready var tiles: TileMapLayer = $Tiles
@onready var crate: RigidBody2D = $Crate


func _ready() -> void:
	randomize()
	crate.position.x += randf() * 40
	for row: int in FLOOR_ROW + 1:
		for column: int in COLUMNS:
			var cell := Vector2i(column, row)
			if row == FLOOR_ROW or column == 0 or column == COLUMNS - 1 or LEDGE.has_point(cell):
				tiles.set_cell(cell, 0, Vector2i.ZERO)
