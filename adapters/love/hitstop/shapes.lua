-- Hitstop adapter for LÖVE: the label and the collider of a body of love.physics.

local fields = require((...):gsub("shapes$", "") .. "fields") ---@module "hitstop.fields"

local shapes = {}

local NAME_FIELDS = { "name", "label", "collision_class", "tag", "kind", "type", "id" }

---Returns what a game's user data or object calls itself.
---@param data unknown
---@return string?
function shapes.name_in(data)
  if type(data) == "string" then return data end
  if type(data) ~= "table" then return nil end
  for _, field in ipairs(NAME_FIELDS) do
    local name = fields.get(data, field)
    if type(name) == "string" and name ~= "Default" then return name end
  end
end

---Returns a body's fixtures, newest first. From LÖVE 12 on, its shapes are its fixtures.
---@param body any
---@return love.Fixture[]
function shapes.fixtures_of(body) return (body.getShapes or body.getFixtures)(body) end

---@param body love.Body
---@return string?
function shapes.label(body)
  local fixtures = shapes.fixtures_of(body)
  local oldest = fixtures[#fixtures]
  return shapes.name_in(body:getUserData()) or oldest and shapes.name_in(oldest:getUserData())
end

---@param shape love.Shape
---@return table<string, hitstop.Json>
local function geometry(shape)
  local kind = shape:getType()
  if kind == "circle" then
    ---@cast shape love.CircleShape
    return { circle = shape:getRadius(), offset = { shape:getPoint() } }
  end
  ---@cast shape love.ChainShape
  local points = {}
  if kind == "chain" then
    -- All the points of a long chain would not fit on Lua's stack.
    for i = 1, shape:getVertexCount() do
      points[2 * i - 1], points[2 * i] = shape:getPoint(i)
    end
  else
    points = { shape:getPoints() }
  end
  -- The radius is Box2D's skin.
  return { [kind == "polygon" and "polygon" or "chain"] = points, radius = shape:getRadius() }
end

---Describes a body's fixtures, oldest first. The first one's filter is the body's, and the others say where they differ.
---@param body love.Body
---@param ignores integer[]
---@return table<string, hitstop.Json>?
function shapes.collider(body, ignores)
  local fixtures, list, collider = shapes.fixtures_of(body), {}, nil
  for i = #fixtures, 1, -1 do
    local fixture = fixtures[i]
    local shape = geometry(fixture:typeOf("Shape") and fixture --[[@as love.Shape]] or fixture:getShape())
    local layer, mask, group = fixture:getFilterData()
    local filter = { layer = layer, mask = mask, group = group, sensor = fixture:isSensor() }
    collider = collider or filter
    for key, value in pairs(filter) do
      if collider[key] ~= value then shape[key] = value end
    end
    shape.name, shape.disabled = shapes.name_in(fixture:getUserData()), not body:isActive() or nil
    list[#list + 1] = shape
  end
  if collider then
    collider.shapes, collider.ignores = list, ignores
  end
  return collider
end

return shapes
