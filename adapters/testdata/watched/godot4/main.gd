extends Node2D
## Has one of each thing that the adapter must see, and changes each in a callback of its own.

var frame := 0
var hero: Variant
var door: Node2D
var shot: RID
var circle := CircleShape2D.new()


func _ready() -> void:
	hero = add(self, preload("hero.gd").new(), "Hero", Vector2(40, 40), Vector2(16, 16))
	door = add(self, StaticBody2D.new(), "Door", Vector2(300, 40), Vector2(8, 40))
	hero.target = door
	add(self, preload("spikes.gd").new(), "Spikes", Vector2(70, 40), Vector2(8, 8))
	add(self, preload("bat.gd").new(), "Bat", Vector2(400, 200), Vector2(8, 8))
	var preview := SubViewport.new()
	add_child(preview)
	add(preview, StaticBody2D.new(), "Preview", Vector2(40, 40), Vector2(16, 16))
	var timer := Timer.new()
	timer.one_shot = true
	timer.timeout.connect(_on_timeout)
	add_child(timer)
	timer.start(0.1)
	shot = PhysicsServer2D.body_create()
	PhysicsServer2D.body_set_space(shot, get_world_2d().space)
	PhysicsServer2D.body_add_shape(shot, circle.get_rid())
	PhysicsServer2D.body_set_state(shot, PhysicsServer2D.BODY_STATE_TRANSFORM, Transform2D(0, Vector2(500, 0)))


func _physics_process(_delta: float) -> void:
	frame += 1
	if frame == 20:
		create_tween().tween_property(door, "position:y", 80.0, 0.1)
		PhysicsServer2D.free_rid(shot)


func _on_timeout() -> void:
	hero.mood = hero.Mood.ANGRY
	hero.bag["keys"].append("gold")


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
