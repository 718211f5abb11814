extends Area2D
# Its velocity and health are computed. Reading the last two variables would change it.

var wounds := 0
var speed := 60.0
var reads := 0
var hp: int setget , read_hp
var velocity: Vector2 setget , read_velocity
var health: int setget , read_health
var vel: Vector2 setget , read_vel


func _physics_process(delta: float) -> void:
	position += self.velocity * delta
	wounds = 1 if position.x > 410 else 0


func read_hp() -> int:
	return 3 - wounds if wounds <= 3 else 0


func read_velocity() -> Vector2:
	var way := Vector2.ZERO
	way.x = 1
	return way * speed


func read_health() -> int:
	return count()


func read_vel() -> Vector2:
	return Vector2(randf(), 0)


func count() -> int:
	reads += 1
	return reads
