extends CharacterBody2D

const GRAVITY := 1200.0
const SPEED := 160.0
const JUMP_SPEED := 520.0

@onready var eye: RayCast2D = $Eye


func _physics_process(delta: float) -> void:
	if not is_on_floor():
		velocity.y += GRAVITY * delta
	elif Input.is_action_just_pressed("jump"):
		velocity.y = -JUMP_SPEED
	velocity.x = Input.get_axis("left", "right") * SPEED
	move_and_slide()
	if eye.is_colliding():
		Hitstop.text("something ahead", global_position + Vector2(0, -24))
