# The game of ../dash, for BenchmarkHuntSpeed. A dash goes through the last wall if the argument "--thin" makes that so.
extends Node2D

const TILE := 32.0
const WALK := 120.0
const DASH := 20.0
const ROWS := [
	"####################",
	"#......#...........#",
	"#......#....###....#",
	"#..#...#......#....#",
	"#..#..........#....#",
	"#..######.....#..###",
	"#.............#....#",
	"#......#...........#",
	"####################",
]

var _player: KinematicBody2D
var _cooldown := 0.0
## The speed of each enemy.
var _speeds := {}


func _ready() -> void:
	for y in ROWS.size():
		for x in ROWS[y].length():
			if ROWS[y][x] == "#":
				_add(StaticBody2D.new(), "Wall", Rect2((x + 1) * TILE, (y + 1) * TILE, TILE, TILE))
	_add(StaticBody2D.new(), "Wall", Rect2(580, 64, 2 if "--thin" in OS.get_cmdline_args() else 30, 96))
	_player = KinematicBody2D.new()
	_add(_player, "Player", Rect2(70, 70, 14, 14))
	for i in range(1, 5):
		var enemy := KinematicBody2D.new()
		_add(enemy, "Enemy", Rect2(300 + i * 30, 230, 12, 12))
		_speeds[enemy] = 30.0 + i * 5


func _add(body: PhysicsBody2D, kind: String, box: Rect2) -> void:
	var collider := CollisionShape2D.new()
	collider.shape = RectangleShape2D.new()
	collider.shape.extents = box.size / 2
	body.name = kind
	body.position = box.position + box.size / 2
	body.collision_layer = 1 if body is StaticBody2D else 2
	body.add_child(collider)
	add_child(body, true)


## Only the place where the body would end is tested, which is the bug.
func _move(body: KinematicBody2D, by: Vector2) -> bool:
	var query := Physics2DShapeQueryParameters.new()
	query.set_shape(body.get_child(0).shape)
	query.transform = Transform2D(0, body.position + by)
	query.collision_layer = 1
	var is_free := get_world_2d().direct_space_state.intersect_shape(query, 1).empty()
	if is_free:
		body.position += by
	return is_free


func _physics_process(delta: float) -> void:
	var step := WALK * delta
	_cooldown = max(_cooldown - delta, 0)
	if Input.is_action_pressed("ui_select") and _cooldown == 0:
		step = DASH
		_cooldown = 0.5
	_move(_player, Vector2(Input.get_action_strength("ui_right") - Input.get_action_strength("ui_left"), 0) * step)
	_move(_player, Vector2(0, Input.get_action_strength("ui_down") - Input.get_action_strength("ui_up")) * step)
	for enemy in _speeds:
		if not _move(enemy, Vector2(_speeds[enemy] * delta, 0)):
			_speeds[enemy] = -_speeds[enemy]
