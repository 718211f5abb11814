-- Hitstop adapter for LÖVE: describes one table of the game as an entity.

local here = (...):gsub("records$", "")
local fields = require(here .. "fields") ---@module "hitstop.fields"
local getters = require(here .. "getters") ---@module "hitstop.getters"
local json = require(here .. "json") ---@module "hitstop.json"
local layout = require(here .. "layout") ---@module "hitstop.layout"
local options = require(here .. "options") ---@module "hitstop.options"
local trace = require(here .. "trace") ---@module "hitstop.trace"
local vars = require(here .. "vars") ---@module "hitstop.vars"

---@class hitstop.Record
---@field object table
---@field entity hitstop.Entity
---@field watch hitstop.Watch
---@field identity table<string, hitstop.Json>
---@field label string
---@field item any what the options' functions are given
---@field layout? hitstop.Layout
---@field rect? table what the layout reads, if not the object
---@field world? table the world of bump that it is in
---@field group? hitstop.Group
---@field marks table<string, any> the group's options for it
---@field parent? hitstop.Record
---@field relative? boolean whether its position is measured from its parent's
---@field scope? hitstop.Scope
---@field body? love.Body with one, the entity is that body's, and only the variables are read here
---@field is_stale? boolean its identity or its options have changed
---@field size any[] as last read: width, height, radius and where the shape starts
---@field w? number
---@field h? number
---@field changed_at integer
---@field seen integer the last census that found it

local records = {
  ---@type fun(thing: any): integer?
  id_of = function() end,
}

---@param record hitstop.Record
local function describe_identity(record)
  local entity, marks, identity = record.entity, record.marks, record.identity
  identity.parent = record.parent and record.parent.entity.id
  identity.owner = marks.owner and records.id_of(marks.owner)
  if record.body then
    identity.type = "Body"
    entity.has_table = true
    return trace.set(entity, "Identity", json.encode(identity))
  end
  local is_unsaid = not record.group or record.rect ~= nil
  identity.shape = record.rect and "x, y, w, h" or record.layout and record.layout.shape
  identity.found = is_unsaid and identity.shape ~= nil and not (marks.solid or marks.sensor) or nil
  trace.set(entity, "DebugType", json.encode({ label = type(marks.label) == "string" and marks.label or record.label }))
  trace.set(entity, "Identity", json.encode(identity))
  trace.set(entity, "Solid", marks.solid and "{}")
  trace.set(entity, "Projectile", marks.projectile and "{}")
end

---@param record hitstop.Record
---@param name string
---@param own? number
---@return number?
local function extent(record, name, own)
  local said = record.marks[name]
  if record.group and type(record.group.options[name]) == "function" then return said or own end
  return own or said
end

---@param record hitstop.Record
local function describe_collider(record)
  local marks, entity = record.marks, record.entity
  local w, h, radius, left, top = unpack(record.size, 1, 5)
  local found = record.layout --[[@as hitstop.Layout]]
  if record.group then
    -- An image only suggests a size, and a size that the game states is better.
    if (found.image or found.method) and (marks.w and marks.h or marks.radius) then
      w, h, left, top = nil, nil, nil, nil
    end
    w = extent(record, "w", w or not found.shape and fields.first(record.object, { "w", "width" }, "number") or nil)
    h = extent(record, "h", h or not found.shape and fields.first(record.object, { "h", "height" }, "number") or nil)
    radius = extent(record, "radius", not (w and found.radius == "r") and radius or nil)
  end
  local shape, x, y, width, height = options.shape(marks, w, h, radius, left, top)
  record.w, record.h, entity.bounds = w, h, shape and { x, y, width, height }
  trace.set(entity, "Collider", shape and json.encode({
    shapes = { shape }, sensor = marks.sensor, oneWay = marks.one_way, layer = marks.layer, mask = marks.mask,
  }))
end

---@param record hitstop.Record
---@param is_stale boolean
---@return boolean changed
local function describe_place(record, is_stale)
  local entity, size = record.entity, record.size
  local x, y, w, h, radius, left, top = layout.read(record.layout, record.rect or record.object)
  if not (x and y) then return false end
  local holder = record.parent and record.parent.entity
  local length = radius or math.max(w or 0, h or 0)
  if holder and holder.x and not record.rect and layout.is_relative(record, x, y, length, holder.x, holder.y) then
    x, y = x + holder.x, y + holder.y
  end
  local changed = x ~= entity.x or y ~= entity.y
  if is_stale or w ~= size[1] or h ~= size[2] or radius ~= size[3] or left ~= size[4] or top ~= size[5] then
    size[1], size[2], size[3], size[4], size[5] = w, h, radius, left, top
    describe_collider(record)
    changed = true
  end
  trace.position(entity, trace.DOUBLE, x, y, 0)
  return changed
end

---Gathers what has changed in a record, once its variables have been compared.
---@param record hitstop.Record
function records.describe(record)
  local is_stale = record.is_stale == true
  if record.group and options.resolve(record.group, record.item, record.marks) then is_stale = true end
  record.is_stale = false
  if is_stale then describe_identity(record) end
  local moved = record.layout ~= nil and describe_place(record, is_stale)
  if record.group and record.layout then getters.compare(record.entity, record.watch) end
  if vars.gather(record.entity, record.watch) or moved then record.changed_at = trace.frame end
end

---Moves a record to where an edit puts it.
---@param record hitstop.Record
---@param x number
---@param y number
function records.place(record, x, y)
  local dx, dy = x - record.entity.x, y - record.entity.y
  if record.world then
    record.world:update(record.object, x, y)
  elseif record.rect then
    layout.shift(record.rect, dx, dy)
  end
  layout.shift(record.object, dx, dy, not record.rect and record.layout or nil)
end

return records
