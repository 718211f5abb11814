-- Hitstop adapter for LÖVE: the velocity, health and ground flag of a tracked table, read as the game reads them.
--
-- Tracking a table asks for these, so an __index function is called for them, which it is for no other variable.

local here = (...):gsub("getters$", "")
local fields = require(here .. "fields") ---@module "hitstop.fields"
local trace = require(here .. "trace") ---@module "hitstop.trace"
local vars = require(here .. "vars") ---@module "hitstop.vars"

local getters = {}

local KEYS = {
  "vx", "vy", "dx", "dy", "xVel", "yVel", "xvel", "yvel", "velX", "velY",
  "vel", "velocity", "hp", "health", "grounded", "onGround",
}
local VECTOR_KEYS = { "vel", "velocity" }
local NO_KEYS = {}

---Returns the keys for which a table's metatable may answer.
---@param object table
---@return string[]
local function inherited_keys(object)
  if fields.has_index_function(object) then return KEYS end
  local keys, base = {}, fields.base_of(object)
  for _, key in ipairs(base and KEYS or NO_KEYS) do
    if type(fields.get(base, key)) ~= "nil" then keys[#keys + 1] = key end
  end
  return keys
end

---@param watch hitstop.Watch
---@param key string
---@return any
local function value_of(watch, key)
  local value = rawget(watch.object, key)
  if type(value) == "nil" then return watch.indexed[key] end
  return value
end

---@param watch hitstop.Watch
local function compare_inherited(watch)
  local object, indexed = watch.object, watch.indexed --[[@as table<string, any>]]
  local meta = debug.getmetatable(object)
  if not (watch.inherited and rawequal(meta, watch.meta)) then
    -- After a change of class, what the old one gave must be asked for again.
    watch.inherited, watch.meta = watch.inherited and KEYS or inherited_keys(object), meta
  end
  for _, key in ipairs(watch.inherited) do
    local value
    if type(rawget(object, key)) == "nil" then value = fields.get_as_the_game_does(object, key) end
    if not rawequal(value, indexed[key]) then
      indexed[key] = value
      vars.note_change(watch, key)
    end
  end
end

---Returns a vector's x and y, if it gives either through its metatable.
---@param vector any
---@return number? x, number? y
local function hidden_axes(vector)
  if type(vector) ~= "table" or not debug.getmetatable(vector) or rawget(vector, "x") and rawget(vector, "y") then return nil end
  local x, y = fields.get_as_the_game_does(vector, "x"), fields.get_as_the_game_does(vector, "y")
  if type(x) ~= "number" and type(y) ~= "number" then return nil end
  return type(x) == "number" and x or 0, type(y) == "number" and y or 0
end

---@param watch hitstop.Watch
local function compare_vectors(watch)
  for _, key in ipairs(VECTOR_KEYS) do
    local copy = watch.vectors[key]
    local x, y = hidden_axes(value_of(watch, key))
    if x and y and copy then
      copy.x, copy.y = x, y
    elseif x or copy then
      watch.vectors[key] = x and { x = x, y = y }
      vars.note_change(watch, key)
    end
  end
end

---A game may keep the platform or nil in place of true or false. What counts as true is Lua's rule, so the variable alone would not tell.
---@param entity hitstop.Entity
---@param watch hitstop.Watch
local function state_ground_flag(entity, watch)
  local flag = value_of(watch, "grounded")
  if type(flag) == "nil" then flag = value_of(watch, "onGround") end
  watch.has_had_flag = watch.has_had_flag or type(flag) ~= "nil"
  if entity.sent.Body or watch.has_had_flag and type(flag) ~= "boolean" then
    trace.set(entity, "Body", flag and '{"grounded":true}' or '{"grounded":false}')
  end
end

---Adds what only the game's own way of reading shows to a comparison of a tracked table.
---@param entity hitstop.Entity
---@param watch hitstop.Watch
function getters.compare(entity, watch)
  watch.indexed, watch.vectors = watch.indexed or {}, watch.vectors or {}
  compare_inherited(watch)
  compare_vectors(watch)
  state_ground_flag(entity, watch)
end

return getters
