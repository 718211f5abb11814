# Hitstop adapter for Godot 3: what the game's loaded scripts call in place of some of the engine's functions. See scripts.gd.
# Code generated from the adapter for Godot 4. DO NOT EDIT.
extends Reference

# The key, in the engine's metadata, of the object that follows bodies made through the physics server.
const SERVER_BODIES := "hitstop_server_bodies"


# A new generator would seed itself from the clock.
static func generator() -> RandomNumberGenerator:
	var made = RandomNumberGenerator.new()
	made.seed = randi()
	return made


static func body_create(name: String, script: String) -> RID:
	return _follow(Physics2DServer.body_create(), false, name, script)


static func area_create(name: String, script: String) -> RID:
	return _follow(Physics2DServer.area_create(), true, name, script)


static func free_rid(rid: RID) -> void:
	if Engine.has_meta(SERVER_BODIES):
		Engine.get_meta(SERVER_BODIES).forget(rid)
	Physics2DServer.free_rid(rid)


static func _follow(rid: RID, is_area: bool, name: String, script: String) -> RID:
	if Engine.has_meta(SERVER_BODIES):
		Engine.get_meta(SERVER_BODIES).follow(rid, is_area, name, script)
	return rid
