extends Node2D
# 200 characters hop along a floor of 10,000 tiles.

const TILE := 16
const COLUMNS := 500
const ROWS := 20

var frames := OS.get_environment("CROWD_FRAMES").to_int()
var has_vars := OS.get_environment("CROWD_VARS") == "1"
var hoppers := []


class Hopper extends KinematicBody2D:
	var velocity := Vector2(15, 0)


func _ready() -> void:
	var box := RectangleShape2D.new()
	box.extents = Vector2.ONE * TILE / 2
	var map := TileMap.new()
	map.cell_size = Vector2.ONE * TILE
	map.tile_set = TileSet.new()
	map.tile_set.create_tile(0)
	map.tile_set.tile_set_texture(0, ImageTexture.new())
	map.tile_set.tile_add_shape(0, box, Transform2D(0, box.extents))
	for row in ROWS:
		for column in COLUMNS:
			map.set_cell(column, row, 0)
	add_child(map)
	for i in 200:
		var hopper: KinematicBody2D = preload("hopper.gd").new() if has_vars else Hopper.new()
		var collider := CollisionShape2D.new()
		collider.shape = CircleShape2D.new()
		hopper.add_child(collider)
		hopper.position = Vector2(100 + i * 30, -20 - i % 17 * 10)
		hoppers.append(hopper)
		add_child(hopper)


func _physics_process(delta: float) -> void:
	for hopper in hoppers:
		hopper.velocity.y = -300.0 if hopper.is_on_floor() else hopper.velocity.y + 600 * delta
		hopper.move_and_slide(hopper.velocity, Vector2.UP)
		if has_vars:
			hopper.age += 1
			hopper.timer += delta
	frames -= 1
	if frames == 0:
		get_tree().quit()
