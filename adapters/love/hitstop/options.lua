-- Hitstop adapter for LÖVE: what the game has tracked, and the collider that its options give.

local here = (...):gsub("options$", "")
local fields = require(here .. "fields") ---@module "hitstop.fields"
local graph = require(here .. "graph") ---@module "hitstop.graph"
local layout = require(here .. "layout") ---@module "hitstop.layout"
local trace = require(here .. "trace") ---@module "hitstop.trace"

---Each option is a value, or a function that is given the item and returns one.
---@class hitstop.TrackOptions
---@field solid? boolean|fun(item: any): boolean? they block others
---@field sensor? boolean|fun(item: any): boolean?
---@field one_way? boolean|fun(item: any): boolean?
---@field projectile? boolean|fun(item: any): boolean?
---@field centered? boolean|fun(item: any): boolean? a box's x and y are its centre, not its top-left corner
---@field layer? integer|fun(item: any): integer?
---@field mask? integer|fun(item: any): integer?
---@field w? number|fun(item: any): number? a number is the size of those that have none, and a function overrides theirs
---@field h? number|fun(item: any): number?
---@field radius? number|fun(item: any): number?
---@field offset? number[]|fun(item: any): number[]? moves the shape by { x, y }
---@field inset? number|number[]|fun(item: any): number|number[]|nil shrinks it on all sides, or by { left, top, right, bottom }
---@field label? string|fun(item: any): string?
---@field owner? table|fun(item: any): table? the body that it is a part of

---@class hitstop.Member
---@field object table
---@field rect? table its rectangle, in a set that has one for each item as bump does
---@field item any what the game knows it as
---@field key? string

---@class hitstop.Group
---@field name string
---@field given table|fun(): table?
---@field options hitstop.TrackOptions
---@field value? table what was last given
---@field members hitstop.Member[]
---@field has table<table, boolean>
---@field is_collection? boolean

local options = {}

local NAMES = {
  "solid", "sensor", "one_way", "projectile", "centered", "layer", "mask", "w", "h", "radius", "offset", "inset", "label", "owner",
}
local IS_NAME = fields.set_of(table.concat(NAMES, " "))

---Returns what a function gives, or nothing if it fails, as it may before the game has built its level.
---@param value any
---@return any
function options.current(value)
  if type(value) ~= "function" then return value end
  local ok, result = pcall(value)
  return ok and result or nil
end

---@param name string
---@param given table|fun(): table?
---@param said hitstop.TrackOptions
---@return hitstop.Group
function options.group(name, given, said)
  for key in pairs(said) do
    if not IS_NAME[key] then
      trace.problem(("hitstop.track(%q) has no option %s"):format(name, key), "use one of " .. table.concat(NAMES, ", "))
    end
  end
  return { name = name, given = given, options = said, members = {}, has = {} }
end

---@param object table
---@return hitstop.Layout?
function options.layout_of(object)
  local found = layout.of(object)
  if found and found.shape then return found end
  local vector = fields.get(object, "pos") or fields.get(object, "position")
  if not (fields.has_index_function(object) or fields.has_index_function(vector)) then return found end
  return layout.of(object, fields.get_as_the_game_does)
end

---Reports whether a group has just the members that it had.
---@param group hitstop.Group
---@param now table
---@return boolean
local function is_unchanged(group, now)
  if not rawequal(now, group.value) and not group.is_collection then return false end
  local count = 0
  for key, value in next, now do
    if not group.is_collection then return group.has[now] == true end
    local object = type(key) == "table" and key or value
    if type(object) == "table" then
      if not group.has[object] then return false end
      count = count + 1
    end
  end
  return count == #group.members
end

---@param collection table
---@return hitstop.Member[]
local function members_of(collection)
  local keys, items, members = {}, {}, {}
  for key, value in next, collection do
    if type(key) == "table" then
      items[#items + 1] = key
    elseif type(value) == "table" and fields.SCALARS[type(key)] and type(key) ~= "boolean" then
      keys[#keys + 1] = key
    end
  end
  table.sort(keys, fields.key_order)
  graph.sort_members(items, collection)
  for _, key in ipairs(keys) do
    members[#members + 1] = { object = collection[key], item = collection[key], key = type(key) == "string" and key or nil }
  end
  for _, item in ipairs(items) do
    local value = collection[item]
    members[#members + 1] = { object = item, item = item, rect = type(value) == "table" and layout.of(value) and value or nil }
  end
  return members
end

---Brings a group's members up to date, and reports whether they have changed.
---@param group hitstop.Group
---@return boolean
function options.refresh(group)
  local now = options.current(group.given)
  if type(now) ~= "table" then
    local had_members = group.members[1] ~= nil
    group.value, group.members, group.has = nil, {}, {}
    return had_members
  end
  if is_unchanged(group, now) then return false end
  local members = { { object = now, item = now } }
  if options.layout_of(now) then
    group.is_collection = false
  else
    local inside = members_of(now)
    for _, member in ipairs(inside) do
      group.is_collection = group.is_collection or not member.key or options.layout_of(member.object) ~= nil
    end
    if group.is_collection or next(now) == nil then members = inside end
  end
  group.value, group.members, group.has = now, members, {}
  for _, member in ipairs(members) do
    group.has[member.object] = true
  end
  return true
end

---@param a any
---@param b any
---@return boolean
local function is_same_list(a, b)
  if type(a) ~= "table" or type(b) ~= "table" then return rawequal(a, b) end
  return a[1] == b[1] and a[2] == b[2] and a[3] == b[3] and a[4] == b[4]
end

---Works out a group's options for one item, and reports whether any has changed.
---@param group hitstop.Group
---@param item any
---@param marks table<string, any>
---@return boolean
function options.resolve(group, item, marks)
  local changed = false
  for name, value in pairs(group.options) do
    if type(value) == "function" then
      local ok, result = pcall(value, item)
      if not ok then
        trace.problem(("the option %s of hitstop.track(%q) failed: %s"):format(name, group.name, result), "correct that function")
      end
      value = ok and result or nil
    end
    local is_list = name == "offset" or name == "inset"
    if is_list and not is_same_list(marks[name], value) or not is_list and not rawequal(marks[name], value) then
      marks[name], changed = is_list and type(value) == "table" and { unpack(value, 1, 4) } or value, true
    end
  end
  return changed
end

---@param marks table<string, any> the options, worked out
---@param w? number
---@param h? number
---@param radius? number
---@param left? number where the object itself says that its shape starts
---@param top? number
---@return table<string, hitstop.Json>? shape, number x, number y, number w, number h its bounds about the position
function options.shape(marks, w, h, radius, left, top)
  local offset, inset = marks.offset or { 0, 0 }, marks.inset or 0
  local x, y = (left or 0) + offset[1], (top or 0) + offset[2]
  if type(inset) == "number" then inset = { inset, inset, inset, inset } end
  if radius then
    radius = radius - inset[1]
    return { circle = radius, offset = (x ~= 0 or y ~= 0) and { x, y } or nil }, x - radius, y - radius, 2 * radius, 2 * radius
  end
  if not (w and h) then return nil, 0, 0, 0, 0 end
  if marks.centered and not left then
    x, y = x - w / 2, y - h / 2
  end
  x, y, w, h = x + inset[1], y + inset[2], w - inset[1] - inset[3], h - inset[2] - inset[4]
  local centre = { x + w / 2, y + h / 2 }
  return { box = { math.abs(w), math.abs(h) }, offset = (centre[1] ~= 0 or centre[2] ~= 0) and centre or nil }, x, y, w, h
end

return options
