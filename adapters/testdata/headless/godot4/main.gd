extends Node2D
## Depends on what a headless or linked run could change: being on screen, the order of loading, and two ticks to a frame.

static var speed: float = Settings.speed

var copied_speed := speed
var ticks := 0
var jump_ticks := []
var is_seen := false
var exits := 0
var enabler := VisibleOnScreenEnabler2D.new()


class Walker:
	extends CharacterBody2D

	func _physics_process(_delta: float) -> void:
		position.x -= 2


func _ready() -> void:
	randomize()
	add(self, Walker.new(), "Walker", Vector2(20, 100), Vector2(8, 8)).add_child(enabler)
	enabler.screen_exited.connect(func() -> void: exits += 1)
	add(self, StaticBody2D.new(), "Floor", Vector2(300, 40), Vector2(40, 8))
	var feeler := ShapeCast2D.new()
	feeler.shape = CircleShape2D.new()
	feeler.position.x = 300
	add_child(feeler)


func _physics_process(_delta: float) -> void:
	ticks += 1
	is_seen = enabler.is_on_screen()
	if Input.is_action_just_pressed("ui_accept"):
		jump_ticks.append(ticks)


func add(parent: Node, body: CollisionObject2D, label: String, at: Vector2, size: Vector2) -> CollisionObject2D:
	var box := RectangleShape2D.new()
	box.size = size
	var collider := CollisionShape2D.new()
	collider.shape = box
	body.add_child(collider)
	body.name = label
	body.position = at
	parent.add_child(body)
	return body
