extends KinematicBody2D

const GRAVITY := 1200.0
const SPEED := 160.0
const JUMP_SPEED := 520.0

var velocity := Vector2.ZERO

onready var eye: RayCast2D = $Eye


func _physics_process(delta: float) -> void:
	velocity.y += GRAVITY * delta
	if is_on_floor() and Input.is_action_just_pressed("jump"):
		velocity.y = -JUMP_SPEED
	velocity.x = (Input.get_action_strength("right") - Input.get_action_strength("left")) * SPEED
	velocity = move_and_slide(velocity, Vector2.UP)
	if eye.is_colliding():
		Hitstop.text("something ahead", global_position + Vector2(0, -24))
