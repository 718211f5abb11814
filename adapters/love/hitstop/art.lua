-- Hitstop adapter for LÖVE: where each body is drawn.
--
-- A drawing belongs to the body whose draw method is running, or else to the one at whose position it is placed. It is measured in
-- the coordinates that were in force as that began, which leaves the camera out. A camera that the game subtracts by hand is the
-- variable that, added back, puts the most drawings on their bodies.

local here = (...):gsub("art$", "")
local cameras = require(here .. "cameras") ---@module "hitstop.cameras"
local fields = require(here .. "fields") ---@module "hitstop.fields"
local link = require(here .. "link") ---@module "hitstop.link"
local maps = require(here .. "maps") ---@module "hitstop.maps"
local physics = require(here .. "physics") ---@module "hitstop.physics"
local pixels = require(here .. "pixels") ---@module "hitstop.pixels"
local tables = require(here .. "tables") ---@module "hitstop.tables"
local trace = require(here .. "trace") ---@module "hitstop.trace"

---Left, top, right and bottom, in the world.
---@class hitstop.Drawing
---@field [integer] number
---@field source any the image, or the name of the shape
---@field is_image? boolean
---@field x number the point that the game has placed it by
---@field y number

---@class hitstop.Owner
---@field entity hitstop.Entity
---@field to_world number[] from the target's pixels: the origin, and the step for each of x and y
---@field depth? integer with one, it lasts until the stack of transforms is shallower

local art = {
  ---The left, top, right and bottom of the part of the world that was last drawn.
  ---@type number[]?
  view = nil,
}

local MAX_BODIES, MAX_STRAYS = 3000, 500
-- A body is drawn at its position, give or take the rounding.
local ROUNDING = 1

local graphics = love.graphics
local owner ---@type hitstop.Owner?
local drawn, order = {}, {} ---@type table<hitstop.Entity, hitstop.Drawing>, hitstop.Entity[]
local before, shown = {}, {} ---@type table<hitstop.Entity, hitstop.Drawing>, hitstop.Entity[] each body's last art, about its position
local strays = {} ---@type hitstop.Drawing[]
local by_x ---@type table<integer, hitstop.Entity[]>?
local has_view = false
local camera = cameras.none
local camera_x, camera_y ---@type number?, number? as it is in this frame

---@param x number
---@param y number
---@return number, number
local function plus_camera(x, y)
  if not (camera_x and camera_y) then
    camera_x, camera_y = camera()
  end
  return x + camera_x, y + camera_y
end

local function note_view()
  if has_view then return end
  has_view = true
  local x1, y1 = plus_camera(graphics.inverseTransformPoint(0, 0))
  local target = graphics.getCanvas() ---@type any
  local w, h = graphics.getDimensions()
  if type(target) == "userdata" then
    w, h = target:getDimensions()
  end
  local x2, y2 = plus_camera(graphics.inverseTransformPoint(w, h))
  art.view = { math.min(x1, x2), math.min(y1, y2), math.max(x1, x2), math.max(y1, y2) }
end

---@param entity hitstop.Entity
---@return hitstop.Owner
local function owner_now(entity)
  note_view()
  local x, y = graphics.inverseTransformPoint(0, 0)
  local right_x, right_y = graphics.inverseTransformPoint(1024, 0)
  local down_x, down_y = graphics.inverseTransformPoint(0, 1024)
  return { entity = entity, to_world = { x, y, (right_x - x) / 1024, (right_y - y) / 1024, (down_x - x) / 1024, (down_y - y) / 1024 } }
end

---Gives what is drawn from now on to a record, and returns the function that ends that.
---@type fun(record: hitstop.Record): fun()?
art.begin_object = link.guard(function(record)
  if not (graphics and graphics.isActive() and record.entity.x) then return nil end
  local outer = owner
  owner = owner_now(record.entity)
  if outer then owner.to_world = outer.to_world end
  return function() owner = outer end
end)

---@return table<integer, hitstop.Entity[]>
local function index_bodies()
  local index, count = {}, 0
  local function add(entity)
    if not entity.x or entity.x ~= entity.x or count >= MAX_BODIES then return end
    local key = math.floor(entity.x)
    index[key], count = index[key] or {}, count + 1
    table.insert(index[key], entity)
  end
  for _, entity in ipairs(physics.movers()) do
    add(entity)
  end
  for _, record in ipairs(tables.all) do
    local body = physics.entity(record.body)
    if not body or body.static then add(record.entity) end
  end
  return index
end

---Returns the body whose position this is. Of several, a whole body comes before a part, and one with no art yet before one with some.
---@param x number
---@param y number
---@param w? number with the width of the drawing, a body as wide may be drawn higher or lower
---@return hitstop.Entity?
local function body_at(x, y, w)
  by_x = by_x or index_bodies()
  local best, best_rank = nil, -1
  for key = math.floor(x) - 1, math.floor(x) + 1 do
    for _, entity in ipairs(by_x[key] or {}) do
      local bounds, dy = entity.bounds, math.abs(entity.y - y)
      local is_there = dy < ROUNDING or bounds ~= nil and bounds[3] == w and entity.x == x and dy < bounds[4]
      if is_there and math.abs(entity.x - x) < ROUNDING then
        local rank = (entity.record and entity.record.parent and 0 or 4) + (dy < ROUNDING and 2 or 0) + (drawn[entity] and 0 or 1)
        if rank > best_rank then
          best, best_rank = entity, rank
        end
      end
    end
  end
  return best
end

---@param entity hitstop.Entity
---@param drawing hitstop.Drawing
local function give(entity, drawing)
  local old = drawn[entity]
  if not old then order[#order + 1] = entity end
  -- The shapes that go with an image are its health bar, its shadow or its debug box.
  if not old or drawing.is_image and not old.is_image then
    drawn[entity] = drawing
  elseif drawing.is_image == old.is_image then
    old[1], old[2] = math.min(old[1], drawing[1]), math.min(old[2], drawing[2])
    old[3], old[4] = math.max(old[3], drawing[3]), math.max(old[4], drawing[4])
  end
end

---@param points number[] in the coordinates that are in force
---@param source any
---@return hitstop.Drawing
local function bounds_of(points, source)
  local drawing = { math.huge, math.huge, -math.huge, -math.huge, x = 0, y = 0, source = source, is_image = type(source) ~= "string" }
  local m = owner and owner.to_world
  for i = 1, #points - 1, 2 do
    local x, y = points[i], points[i + 1]
    if m then
      x, y = graphics.transformPoint(x, y)
      x, y = m[1] + x * m[3] + y * m[5], m[2] + x * m[4] + y * m[6]
    end
    x, y = plus_camera(x, y)
    drawing[1], drawing[2] = math.min(drawing[1], x), math.min(drawing[2], y)
    drawing[3], drawing[4] = math.max(drawing[3], x), math.max(drawing[4], y)
  end
  return drawing
end

---Reports whether a drawing is near enough to a body's size to be its picture, and not the background behind it.
---@param entity hitstop.Entity
---@param drawing hitstop.Drawing
---@return boolean
local function fits(entity, drawing)
  local bounds = entity.bounds
  if not bounds then return drawing[3] - drawing[1] < graphics.getWidth() / 2 end
  return drawing[3] - drawing[1] <= 4 * math.max(bounds[3], bounds[4]) and drawing[4] - drawing[2] <= 4 * math.max(bounds[3], bounds[4])
end

---@param points number[]
---@param source any
---@param x number the point that the game has placed it by
---@param y number
local function note(points, source, x, y)
  if select(4, graphics.getColor()) <= 0 then return end
  local drawing = bounds_of(points, source)
  x, y = plus_camera(x, y)
  drawing.x, drawing.y = x, y
  if owner then return give(owner.entity, drawing) end
  local entity = body_at(x, y, drawing[3] - drawing[1]) or body_at((drawing[1] + drawing[3]) / 2, (drawing[2] + drawing[4]) / 2)
  if entity and fits(entity, drawing) then
    note_view()
    give(entity, drawing)
  elseif #strays < MAX_STRAYS then
    strays[#strays + 1] = drawing
  end
end

---@param x number
---@param y number
---@param w number
---@param h number
---@return boolean
local function is_tile(x, y, w, h)
  x, y = plus_camera(x, y)
  return not owner and maps.is_any() and not body_at(x, y) and maps.note_drawn(x, y, w, h)
end

---@param image love.Image
---@param quad? love.Quad
---@return number, number, number, number
local function region_of(image, quad)
  if quad then return quad:getViewport() end
  return 0, 0, image:getDimensions()
end

local function note_texture(image, quad, x, y, angle, scale_x, scale_y, origin_x, origin_y)
  if x ~= nil and type(x) ~= "number" then return end
  x, y, angle, scale_x, origin_x, origin_y = x or 0, y or 0, angle or 0, scale_x or 1, origin_x or 0, origin_y or 0
  scale_y = scale_y or scale_x
  local from_x, from_y, w, h = region_of(image, quad)
  local left, top, right, bottom = pixels.opaque(image, from_x, from_y, w, h)
  if right == 0 or is_tile(x - origin_x * scale_x, y - origin_y * scale_y, w * scale_x, h * scale_y) then return end
  local cos, sin = math.cos(angle), math.sin(angle)
  local points = { left, top, right, top, right, bottom, left, bottom }
  for i = 1, #points, 2 do
    local dx, dy = (points[i] - origin_x) * scale_x, (points[i + 1] - origin_y) * scale_y
    points[i], points[i + 1] = x + dx * cos - dy * sin, y + dx * sin + dy * cos
  end
  note(points, image, x, y)
end

local NOTES = {}

function NOTES.draw(image, quad, ...)
  if not (fields.love_type(image) and image:typeOf("Texture")) then return end
  if fields.love_type(quad) == "Quad" then return note_texture(image, quad, ...) end
  note_texture(image, nil, quad, ...)
end

function NOTES.rectangle(_, x, y, w, h)
  if not is_tile(x, y, w, h) then note({ x, y, x + w, y, x + w, y + h, x, y + h }, "rectangle", x, y) end
end

function NOTES.ellipse(_, x, y, rx, ry) note({ x - rx, y, x + rx, y, x, y - ry, x, y + ry }, "ellipse", x, y) end

function NOTES.circle(mode, x, y, radius) NOTES.ellipse(mode, x, y, radius, radius) end

function NOTES.polygon(_, ...)
  local points = type((...)) == "table" and ... or { ... }
  note(points, "polygon", points[1], points[2])
end

function NOTES.translate(x, y)
  local depth = graphics.getStackDepth()
  local entity = not owner and depth > 0 and (x ~= 0 or y ~= 0) and body_at(plus_camera(x, y))
  if not entity then return end
  owner = owner_now(entity)
  owner.depth = depth
end

function NOTES.pop()
  if owner and owner.depth and graphics.getStackDepth() <= owner.depth then owner = nil end
end

---@param batch love.SpriteBatch
local function note_batched(batch, quad, x, y, _, scale)
  if fields.love_type(quad) ~= "Quad" or type(x) ~= "number" then return end
  local _, _, w, h = region_of(batch:getTexture() --[[@as love.Image]], quad)
  maps.note_drawn(x, y, w * (scale or 1), h * (scale or 1))
end

---@param functions table<string, function>
---@param name string
---@param notice function
local function listen(functions, name, notice)
  local original = functions[name]
  functions[name] = function(...)
    -- Bad arguments are LÖVE's to refuse.
    if link.open then pcall(notice, ...) end
    return original(...)
  end
end

---@param value number
---@return number
local function rounded(value) return math.floor(value * 2 + 0.5) / 2 end

---@param entity hitstop.Entity
---@param box number[] about the entity's position
---@param other number[] in the world
---@return boolean
local function overlaps(entity, box, other)
  return entity.x + box[1] <= other[3] and other[1] <= entity.x + box[3] and entity.y + box[2] <= other[4] and other[2] <= entity.y + box[4]
end

---Gives a body that has had art the same image or shape, if that is drawn over it by a way that was not recognised.
local function claim_strays()
  for _, entity in ipairs(shown) do
    local last = before[entity]
    for _, stray in ipairs(drawn[entity] and {} or strays) do
      local is_as_wide = math.abs(stray[3] - stray[1] - (last[3] - last[1])) < 2
      if rawequal(stray.source, last.source) and (is_as_wide or stray.is_image) and overlaps(entity, last, stray) then
        give(entity, stray)
        break
      end
    end
  end
end

---Counts the drawings that would be at their bodies' positions if they were moved by this much, and those that would be on their bodies.
---@param dx number
---@param dy number
---@return integer placed, integer overlapping
local function count_on_bodies(dx, dy)
  local placed, overlapping = 0, 0
  for _, entity in ipairs(order) do
    local drawing, bounds = drawn[entity], entity.bounds or { 0, 0, 0, 0 }
    local box = { bounds[1] - dx, bounds[2] - dy, bounds[1] + bounds[3] - dx, bounds[2] + bounds[4] - dy }
    if math.abs(drawing.x + dx - entity.x) < ROUNDING and math.abs(drawing.y + dy - entity.y) < ROUNDING then placed = placed + 1 end
    if overlaps(entity, box, drawing) then overlapping = overlapping + 1 end
  end
  for _, stray in ipairs(placed == 0 and strays or {}) do
    local entity = body_at(stray.x + dx, stray.y + dy)
    if entity and not drawn[entity] and fits(entity, stray) then
      placed, overlapping = placed + 1, overlapping + 1
    end
  end
  return placed, overlapping
end

---Takes the camera that explains the frame best, and reports whether the one that the frame was measured with did.
---@return boolean
local function check_camera()
  local placed, overlapping = count_on_bodies(0, 0)
  if placed > 0 then return true end
  local used, used_x, used_y = camera, plus_camera(0, 0)
  local best = overlapping
  for _, other in ipairs({ cameras.none, unpack(cameras.all()) }) do
    local x, y = other()
    local other_placed, other_overlapping = count_on_bodies(x - used_x, y - used_y)
    -- One drawing may be at a body by accident, so a camera must not take any off theirs.
    if other_overlapping >= overlapping and other_placed + other_overlapping > best then
      camera, best = other, other_placed + other_overlapping
    end
  end
  -- With no camera in sight, a lone body that is drawn far from its place is a bug, and several are an unknown camera.
  return camera == used and (overlapping > 0 or not (order[2] or cameras.all()[1]))
end

---Gathers the art of the frame that has been drawn.
function art.end_frame()
  local is_measured = not (order[1] or strays[1]) or check_camera()
  claim_strays()
  for _, entity in ipairs(is_measured and order or {}) do
    local box = drawn[entity]
    box[1], box[2], box[3], box[4] = box[1] - entity.x, box[2] - entity.y, box[3] - entity.x, box[4] - entity.y
    if not before[entity] then shown[#shown + 1] = entity end
    before[entity] = box
  end
  local listed = shown
  shown = {}
  for _, entity in ipairs(listed) do
    local box = before[entity]
    if trace.entities[tostring(entity.id)] ~= entity then
      before[entity] = nil
    elseif not is_measured and order[1] then
      before[entity] = nil
      trace.set(entity, "Art", nil)
    else
      shown[#shown + 1] = entity
      if drawn[entity] then
        local text = '{"visible":true,"min":[%g,%g],"max":[%g,%g]}'
        trace.set(entity, "Art", text:format(rounded(box[1]), rounded(box[2]), rounded(box[3]), rounded(box[4])))
      elseif order[1] and art.view and overlaps(entity, box, art.view) then
        trace.set(entity, "Art", '{"visible":false}')
      end
    end
  end
  drawn, order, strays, by_x, owner, has_view = {}, {}, {}, nil, nil, false
  camera_x, camera_y = nil, nil
end

function art.install()
  pixels.install()
  for name, notice in pairs(NOTES) do
    listen(graphics --[[@as table<string, function>]], name, notice)
  end
  listen(debug.getregistry().SpriteBatch, "add", note_batched)
end

return art
