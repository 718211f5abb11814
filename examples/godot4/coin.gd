extends Area2D


func _on_body_entered(body: Node2D) -> void:
	Hitstop.log("The coin is collected", body)
	queue_free()
