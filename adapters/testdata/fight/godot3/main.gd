extends Node2D
# A sword hits an enemy once, and a bullet skips over a wall.

var frame := 0
var blade: CollisionShape2D
var bullet: Area2D


func _ready() -> void:
	add(self, StaticBody2D.new(), "floor", Vector2(200, 116), Vector2(400, 16))
	add(self, StaticBody2D.new(), "wall", Vector2(250, -200), Vector2(2, 60))
	var player := add(self, preload("fighter.gd").new(), "player", Vector2(100, 99.9), Vector2(16, 16))
	player.set("hp", 5)
	var sword := add(player, preload("sword.gd").new(), "sword", Vector2(18, -2), Vector2(20, 4))
	blade = sword.get_child(0)
	blade.disabled = true
	add(self, preload("fighter.gd").new(), "enemy", Vector2(130, 99.9), Vector2(16, 16))


func _physics_process(_delta: float) -> void:
	frame += 1
	blade.disabled = frame < 20 or frame > 25
	if frame == 5:
		bullet = add(self, Area2D.new(), "bullet", Vector2(100, -200), Vector2(4, 4))
	elif frame > 5 and frame < 15:
		bullet.position.x += 60
	elif frame == 15:
		bullet.queue_free()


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
