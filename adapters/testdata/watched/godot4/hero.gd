extends CharacterBody2D

enum Mood { CALM, ANGRY }

var mood := Mood.CALM
var stats := preload("stats.gd").new()
var target: Node2D
var bag := {"keys": ["iron"], "coins": 3}
var many := range(40)
var loop := {}
var idle_frames := 0
var reads := 0
var costly: int:
	get:
		return read_costly()
var lives := 3:
	get:
		return lives
var waited: int: get = read_waited
var indirect: int:
	get: return costly


func _ready() -> void:
	loop["again"] = loop
	var armour := Node.new()
	armour.name = "Armour"
	armour.set_script(preload("armour.gd"))
	add_child(armour)
	add_child(half_clear_sprite())


func _exit_tree() -> void:
	loop.clear()


func _physics_process(_delta: float) -> void:
	move_and_collide(Vector2(2, 0))


func _process(_delta: float) -> void:
	idle_frames += 1


func read_waited() -> int:
	return idle_frames


func read_costly() -> int:
	reads += 1
	return reads


## Of its 16 by 16 pixels, the left 4 by 8 at the top are opaque. It is drawn flipped, at twice the size.
static func half_clear_sprite() -> Sprite2D:
	var opaque := Image.create(4, 8, false, Image.FORMAT_RGBA8)
	opaque.fill(Color(1, 1, 1))
	opaque.crop(16, 16)
	var texture := ImageTexture.create_from_image(opaque)
	var sprite := Sprite2D.new()
	sprite.texture = texture
	sprite.flip_h = true
	sprite.scale = Vector2(2, 2)
	return sprite
