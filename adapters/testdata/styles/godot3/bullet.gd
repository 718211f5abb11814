extends Area2D

func _ready():
	connect("body_entered", self, "hit")

func hit(_body):
	queue_free()

func _process(delta):
	position += transform.x * 300 * delta
