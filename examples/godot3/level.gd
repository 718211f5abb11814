extends Node2D

const COLUMNS := 25
const FLOOR_ROW := 13
const LEDGE := Rect2(13, 11, 3, 2)

onready var tiles: TileMap = $Tiles
onready var crate: RigidBody2D = $Crate


func _ready() -> void:
	randomize()
	crate.position.x += randf() * 40
	for row in FLOOR_ROW + 1:
		for column in COLUMNS:
			var cell := Vector2(column, row)
			if row == FLOOR_ROW or column == 0 or column == COLUMNS - 1 or LEDGE.has_point(cell):
				tiles.set_cellv(cell, 0)
