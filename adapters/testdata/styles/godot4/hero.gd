extends CharacterBody2D

var hp = 3

func _physics_process(delta):
	move_and_collide(Input.get_vector("ui_left", "ui_right", "ui_up", "ui_down") * 200 * delta)

func _process(_delta):
	if Input.is_action_just_pressed("ui_down"):
		hp -= 1

func _input(event):
	if event is InputEventKey and event.pressed and event.keycode == KEY_X:
		var bullet = get_parent().add(get_parent(), preload("res://bullet.gd").new(), "Bullet", position + Vector2(20, 0), Vector2(4, 4))
		bullet.look_at(get_global_mouse_position())
		print("bang")
	if event is InputEventKey and event.pressed and event.keycode == KEY_B:
		get_node_or_null("Missing").hide()
