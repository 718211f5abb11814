extends Area2D


func _ready() -> void:
	connect("body_entered", self, "_on_body_entered")


func _on_body_entered(body) -> void:
	body.stats.health -= 1
	body.get_node("Armour").plates -= 1
	Hitstop.damaged(body, self, 1)
	Hitstop.knockback(body, Vector2(-90, 0), self)
