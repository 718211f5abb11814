extends KinematicBody2D

const REACH := 40.0

var time := 0.0

onready var home := position


func _physics_process(delta: float) -> void:
	time += delta
	position = home + Vector2.UP * REACH * sin(time)
