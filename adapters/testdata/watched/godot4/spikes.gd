extends Area2D


func _ready() -> void:
	body_entered.connect(_on_body_entered)


func _on_body_entered(body: Variant) -> void:
	body.stats.health -= 1
	body.get_node("Armour").plates -= 1
	Hitstop.damaged(body, self, 1)
	Hitstop.knockback(body, Vector2(-90, 0), self)
