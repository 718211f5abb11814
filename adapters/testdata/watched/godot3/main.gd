extends Node2D
# Has one of each thing that the adapter must see, and changes each in a callback of its own.

var frame := 0
var hero
var door: Node2D
var shot: RID
var circle := CircleShape2D.new()


func _ready() -> void:
	hero = add(self, preload("hero.gd").new(), "Hero", Vector2(40, 40), Vector2(16, 16))
	door = add(self, StaticBody2D.new(), "Door", Vector2(300, 40), Vector2(8, 40))
	hero.target = door
	add(self, preload("spikes.gd").new(), "Spikes", Vector2(70, 40), Vector2(8, 8))
	add(self, preload("bat.gd").new(), "Bat", Vector2(400, 200), Vector2(8, 8))
	var preview := Viewport.new()
	add_child(preview)
	add(preview, StaticBody2D.new(), "Preview", Vector2(40, 40), Vector2(16, 16))
	var timer := Timer.new()
	timer.one_shot = true
	timer.connect("timeout", self, "_on_timeout")
	add_child(timer)
	timer.start(0.1)
	shot = Physics2DServer.body_create()
	Physics2DServer.body_set_space(shot, get_world_2d().space)
	Physics2DServer.body_add_shape(shot, circle.get_rid())
	Physics2DServer.body_set_state(shot, Physics2DServer.BODY_STATE_TRANSFORM, Transform2D(0, Vector2(500, 0)))


func _physics_process(_delta: float) -> void:
	frame += 1
	if frame == 20:
		var tween := Tween.new()
		add_child(tween)
		tween.interpolate_property(door, "position:y", 40.0, 80.0, 0.1)
		tween.start()
		Physics2DServer.free_rid(shot)


func _on_timeout() -> void:
	hero.mood = hero.Mood.ANGRY
	hero.bag["keys"].append("gold")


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
