extends Node2D

func add(parent, body, label, at, size):
	var collider = CollisionShape2D.new()
	collider.shape = RectangleShape2D.new()
	collider.shape.size = size
	body.add_child(collider)
	body.name = label
	body.position = at
	parent.add_child(body)
	return body

func _ready():
	var size = get_viewport_rect().size
	var room = Node2D.new()
	room.scale = Vector2(2, 2)
	add_child(room)
	add(room, StaticBody2D.new(), "Floor", Vector2(size.x / 4, size.y / 2), Vector2(size.x / 2, 10))
	var door = add(room, StaticBody2D.new(), "Door", Vector2(200, 60), Vector2(10, 40))
	create_tween().tween_property(door, "position:y", 100, 1.0)
	add(self, preload("res://hero.gd").new(), "Hero", size / 4, Vector2(16, 16))
	var timer = Timer.new()
	timer.timeout.connect(drop_rock)
	add_child(timer)
	timer.start(0.4)

func drop_rock():
	var rock = add(self, RigidBody2D.new(), "Rock", Vector2(Dice.rng.randf_range(450, 600), 280), Vector2(12, 12))
	await get_tree().create_timer(0.7).timeout
	rock.queue_free()
