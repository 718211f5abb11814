-- Hitstop adapter for LÖVE: obeys the inspector's "set".

local here = (...):gsub("edits$", "")
local physics = require(here .. "physics") ---@module "hitstop.physics"
local records = require(here .. "records") ---@module "hitstop.records"
local tables = require(here .. "tables") ---@module "hitstop.tables"
local trace = require(here .. "trace") ---@module "hitstop.trace"
local vars = require(here .. "vars") ---@module "hitstop.vars"

local edits = {}

---@param values table<string, any>
---@param vector string
---@param x? number
---@param y? number
---@param scalar string
---@param old? number
---@return number? x, number y, number scalar
local function motion_in(values, vector, x, y, scalar, old)
  for field in pairs(values) do
    if field ~= vector and field ~= scalar then return nil, 0, 0 end
  end
  local pair, number = values[vector] or { x, y }, values[scalar] or old
  if type(pair) ~= "table" or type(pair[1]) ~= "number" or type(pair[2]) ~= "number" or type(number) ~= "number" then return nil, 0, 0 end
  return pair[1], pair[2], number
end

---@param entity hitstop.Entity
---@param values table<string, hitstop.Json>
---@return string? error
local function set_transform(entity, values)
  local x, y, angle = motion_in(values, "position", entity.x, entity.y, "rotation", entity.angle)
  if not x then return "a position is two numbers, and a rotation is one" end
  if entity.place then return entity.place(x, y, angle) end
  if not (entity.record and entity.record.layout) then return "only a body's position can be set" end
  records.place(entity.record, x, y)
end

---@param entity hitstop.Entity
---@param values table<string, hitstop.Json>
---@return string? error
local function set_velocity(entity, values)
  if not (entity.launch and entity.vx) then return "its velocity is not the engine's; set the variables that hold it" end
  local x, y, spin = motion_in(values, "linear", entity.vx, entity.vy, "angular", entity.spin)
  if not x then return "a linear velocity is two numbers, and an angular one is one" end
  entity.launch(x, y, spin)
end

---@param entity hitstop.Entity
---@param values table<string, hitstop.Json>
---@return string? error
local function set_vars(entity, values)
  local record = entity.record
  if not record then return "it has no variables" end
  for field, value in pairs(values) do
    local problem = vars.edit(record.watch, field, value)
    if problem then return problem end
    if record.scope then record.scope.store(field) end
  end
end

local SETTERS = { Transform = set_transform, Velocity = set_velocity, Vars = set_vars }

---@param command hitstop.Command
---@return string? error
function edits.set(command)
  local entity, setter = trace.entities[command.entity or ""], SETTERS[command.component]
  if not entity then return "there is no entity " .. tostring(command.entity) end
  local values = command.field and { [command.field] = command.value } or command.value
  if not setter or type(values) ~= "table" then return "only a position, a rotation, a velocity and variables can be set" end
  local author = trace.author
  trace.author = { system = "(edit)", is_declared = true }
  local _, problem = pcall(setter, entity, values)
  physics.settle()
  if entity.record then entity.record.changed_at = trace.frame end
  tables.outdate()
  tables.look()
  trace.step("(edit)")
  trace.author = author
  return problem and tostring(problem)
end

return edits
