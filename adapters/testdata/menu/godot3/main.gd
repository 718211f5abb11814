extends Node2D
# A click on Start begins a game in which the player walks with the arrow keys. No script names the mouse.

var start := Button.new()
var player: KinematicBody2D


func _ready() -> void:
	start.text = "Start"
	start.rect_size = get_viewport_rect().size
	start.connect("pressed", self, "_on_start_pressed")
	add_child(start)


func _on_start_pressed() -> void:
	start.queue_free()
	add(self, StaticBody2D.new(), "floor", Vector2(400, 216), Vector2(4000, 16))
	player = add(self, KinematicBody2D.new(), "player", Vector2(100, 199), Vector2(16, 16))


func _physics_process(_delta: float) -> void:
	if player:
		player.move_and_collide(Vector2(Input.get_action_strength("ui_right") - Input.get_action_strength("ui_left"), 0) * 2)


func add(parent: Node, body: CollisionObject2D, label: String, at: Vector2, size: Vector2) -> CollisionObject2D:
	var box := RectangleShape2D.new()
	box.extents = size / 2
	var collider := CollisionShape2D.new()
	collider.shape = box
	body.add_child(collider)
	body.name = label
	body.position = at
	parent.add_child(body)
	return body
