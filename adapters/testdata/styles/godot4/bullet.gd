extends Area2D

func _ready():
	body_entered.connect(func(_body): queue_free())

func _process(delta):
	position += transform.x * 300 * delta
