# Hitstop adapter for Godot 4: the bounds of the opaque pixels that a body's sprites and polygons draw.
extends RefCounted

const HitstopCompat := preload("compat.gd")

const PRECISION := Vector2(0.5, 0.5)
## Animated textures and those of viewports are made anew, so the cache must not grow for ever.
const MAX_CACHED := 20000

var items := []

var _cache: Dictionary


func _init(cache: Dictionary) -> void:
	_cache = cache


static func can_read(node: Node) -> bool:
	return node is Sprite2D or node is AnimatedSprite2D or node is Polygon2D or node is ColorRect


## Returns the component Art for a body at this position.
func describe(origin: Vector2) -> String:
	var bounds := Rect2()
	for item: CanvasItem in items:
		var own := _local_bounds(item) if _is_shown(item) else Rect2()
		if own.size == Vector2.ZERO:
			continue
		var at := item.get_global_transform()
		at.origin -= origin
		var drawn: Rect2 = HitstopCompat.apply(at, own)
		bounds = drawn if bounds.size == Vector2.ZERO else bounds.merge(drawn)
	if bounds.size == Vector2.ZERO:
		return '{"visible":false}'
	var low := bounds.position.snapped(PRECISION)
	var high := bounds.end.snapped(PRECISION)
	return str('{"visible":true,"min":[', low.x, ",", low.y, '],"max":[', high.x, ",", high.y, "]}")


static func _is_shown(item: CanvasItem) -> bool:
	if not item.is_visible_in_tree() or item.self_modulate.a <= 0:
		return false
	while item and item.modulate.a > 0:
		item = item.get_parent() as CanvasItem
	return item == null


func _local_bounds(item: Variant) -> Rect2:
	if item is ColorRect:
		return Rect2(Vector2.ZERO, item.get_rect().size) if item.color.a > 0 else Rect2()
	if item is Polygon2D:
		return _polygon_bounds(item)
	if item is AnimatedSprite2D:
		var frames: SpriteFrames = item.sprite_frames
		if not frames or not frames.has_animation(item.animation) or item.frame >= frames.get_frame_count(item.animation):
			return Rect2()
		var texture: Texture2D = frames.get_frame_texture(item.animation, item.frame)
		return _placed(item, texture, Rect2(Vector2.ZERO, texture.get_size())) if texture else Rect2()
	if not item.texture:
		return Rect2()
	var sheet: Rect2 = item.region_rect if item.region_enabled else Rect2(Vector2.ZERO, item.texture.get_size())
	var size := sheet.size / Vector2(item.hframes, item.vframes)
	return _placed(item, item.texture, Rect2(sheet.position + size * Vector2(item.frame_coords.x, item.frame_coords.y), size))


static func _polygon_bounds(polygon: Polygon2D) -> Rect2:
	var points := polygon.polygon
	if points.size() < 3 or polygon.color.a <= 0:
		return Rect2()
	var bounds := Rect2(points[0], Vector2.ZERO)
	for point: Vector2 in points:
		bounds = bounds.expand(point)
	return Rect2(bounds.position + polygon.offset, bounds.size)


## Returns where a sprite draws the opaque part of a region of a texture.
func _placed(sprite: Variant, texture: Texture2D, region: Rect2) -> Rect2:
	var key := [texture.get_instance_id(), region]
	if not key in _cache:
		if _cache.size() > MAX_CACHED:
			_cache.clear()
		_cache[key] = _opaque_bounds(texture, region)
	var bounds: Rect2 = _cache[key]
	if sprite.flip_h:
		bounds.position.x = region.size.x - bounds.end.x
	if sprite.flip_v:
		bounds.position.y = region.size.y - bounds.end.y
	bounds.position += sprite.offset - (region.size / 2 if sprite.centered else Vector2.ZERO)
	return bounds


## Returns bounds within the region. A texture whose pixels cannot be read, or that repeats, counts as opaque.
func _opaque_bounds(texture: Texture2D, region: Rect2) -> Rect2:
	var whole := Rect2(Vector2.ZERO, region.size)
	if texture is AtlasTexture:
		var part := texture as AtlasTexture
		if not part.atlas or part.margin != Rect2():
			return whole
		return _opaque_bounds(part.atlas, Rect2(region.position + part.region.position, region.size))
	var image := _image_of(texture)
	if not image or region.size.x < 1 or region.size.y < 1 or not Rect2(Vector2.ZERO, image.get_size()).grow(0.5).encloses(region):
		return whole
	var used := image.get_region(region).get_used_rect()
	return Rect2(used.position, used.size)


func _image_of(texture: Texture2D) -> Image:
	var key := texture.get_instance_id()
	if not key in _cache:
		var image := _source_image(texture)
		if not image and (texture is ImageTexture or texture is CompressedTexture2D):
			image = texture.get_image()
		_cache[key] = image if image and not image.is_empty() and not image.is_compressed() else null
	return _cache[key]


## Reads the file that a texture was imported from. That is the same in every run, and spares a wait for the graphics card.
static func _source_image(texture: Texture2D) -> Image:
	var path := texture.resource_path
	var has_source := path.ends_with(".png") and HitstopCompat.file_exists(path)
	var file: FileAccess = HitstopCompat.open_file(path, FileAccess.READ) if has_source else null
	var image := Image.new()
	if not file or image.load_png_from_buffer(file.get_buffer(file.get_length())) != OK:
		return null
	return image if image.get_width() == texture.get_width() and image.get_height() == texture.get_height() else null
