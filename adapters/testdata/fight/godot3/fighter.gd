extends KinematicBody2D

enum State { idle, stun }

const FRICTION := 600.0
const GRAVITY := 600.0

var hp := 3
var state: int = State.idle
var velocity := Vector2.ZERO


func _physics_process(delta: float) -> void:
	velocity.y += GRAVITY * delta
	velocity = move_and_slide(velocity, Vector2.UP)
	velocity.x = move_toward(velocity.x, 0, FRICTION * delta)


func take_hit(direction: float) -> void:
	hp -= 1
	state = State.stun
	velocity.x = 200 * direction
