extends Area2D


func _ready() -> void:
	body_entered.connect(_on_body_entered)


func _on_body_entered(body: Node2D) -> void:
	if body != get_parent() and body.has_method("take_hit"):
		body.call("take_hit", sign(position.x))
