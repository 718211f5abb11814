extends Node2D
# Keeps count of every kind of input, as a game would read it.

var field := LineEdit.new()
var text := ""
var jumps := 0
var idle_jumps := 0
var walking := false
var clicks := 0
var wheel := 0
var touches := 0
var stick := 0.0
var pointer := Vector2.ZERO
var dragged := Vector2.ZERO


func _ready() -> void:
	field.mouse_filter = Control.MOUSE_FILTER_IGNORE
	add_child(field)


func _physics_process(_delta: float) -> void:
	if Input.is_action_just_pressed("ui_select"):
		jumps += 1
	if Input.is_key_pressed(KEY_F2):
		field.grab_focus()
	walking = Input.is_action_pressed("ui_right")
	stick = Input.get_joy_axis(0, 2)
	text = field.text
	pointer = get_global_mouse_position() / get_viewport_rect().size


func _process(_delta: float) -> void:
	if Input.is_action_just_pressed("ui_select"):
		idle_jumps += 1


func _input(event: InputEvent) -> void:
	if event is InputEventScreenTouch and event.is_pressed():
		touches += 1
	elif event is InputEventMouseMotion:
		dragged += event.relative
	elif event is InputEventMouseButton and event.is_pressed() and event.button_index == BUTTON_RIGHT:
		clicks += 1
	elif event is InputEventMouseButton and event.is_pressed() and event.button_index == BUTTON_WHEEL_UP:
		wheel += 1
