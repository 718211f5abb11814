extends Area2D
## Its velocity and health are computed. Reading the last two variables would change it.

var wounds := 0
var speed := 60.0
var reads := 0
var hp: int:
	get:
		return 3 - wounds if wounds <= 3 else 0
	set(value):
		wounds = 3 - value
var velocity: Vector2: get = read_velocity
var health: int:
	get: return count()
var vel: Vector2:
	get:
		return Vector2(randf(), 0)


func _physics_process(delta: float) -> void:
	position += velocity * delta
	wounds = 1 if position.x > 410 else 0


func read_velocity() -> Vector2:
	var way := Vector2.ZERO
	way.x = 1
	return way * speed


func count() -> int:
	reads += 1
	return reads
