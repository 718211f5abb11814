extends Node2D
## 200 characters hop along a floor of 10,000 tiles.

const COLUMNS := 500
const ROWS := 20

var frames := OS.get_environment("CROWD_FRAMES").to_int()
var has_vars := OS.get_environment("CROWD_VARS") == "1"
var hoppers: Array[CharacterBody2D] = []


func _ready() -> void:
	var atlas := TileSetAtlasSource.new()
	atlas.texture = GradientTexture2D.new()
	atlas.create_tile(Vector2i.ZERO)
	var map := TileMapLayer.new()
	map.tile_set = TileSet.new()
	map.tile_set.add_physics_layer()
	map.tile_set.add_source(atlas)
	var tile := atlas.get_tile_data(Vector2i.ZERO, 0)
	tile.add_collision_polygon(0)
	tile.set_collision_polygon_points(0, 0, [Vector2(-8, -8), Vector2(8, -8), Vector2(8, 8), Vector2(-8, 8)])
	for row: int in ROWS:
		for column: int in COLUMNS:
			map.set_cell(Vector2i(column, row), 0, Vector2i.ZERO)
	add_child(map)
	for i: int in 200:
		var hopper: CharacterBody2D = preload("hopper.gd").new() if has_vars else CharacterBody2D.new()
		var collider := CollisionShape2D.new()
		collider.shape = CircleShape2D.new()
		hopper.add_child(collider)
		hopper.position = Vector2(100 + i * 30, -20 - i % 17 * 10)
		hopper.velocity.x = 15
		hoppers.append(hopper)
		add_child(hopper)


func _physics_process(delta: float) -> void:
	for hopper: CharacterBody2D in hoppers:
		hopper.velocity.y = -300.0 if hopper.is_on_floor() else hopper.velocity.y + 600 * delta
		hopper.move_and_slide()
		if has_vars:
			hopper.age += 1
			hopper.timer += delta
	frames -= 1
	if frames == 0:
		get_tree().quit()
