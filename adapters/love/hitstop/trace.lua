-- Hitstop adapter for LÖVE: gathers what changed into the lines of a trace.

local json = require((...):gsub("trace$", "") .. "json") ---@module "hitstop.json"
local link = require((...):gsub("trace$", "") .. "link") ---@module "hitstop.link"

---@class hitstop.Entity
---@field id integer
---@field sent table<string, string> the text last sent for each component that rarely changes
---@field x? number
---@field y? number
---@field angle? number
---@field vx? number
---@field vy? number
---@field spin? number
---@field place? fun(x: number, y: number, angle: number) obeys an edit
---@field launch? fun(vx: number, vy: number, spin: number) obeys an edit

local trace = {
  frame = 0,
  ---@type table<string, hitstop.Entity>
  entities = {},
}

local last_id = 0
-- The line being gathered. Each entity's components lie together in `sets`, which ends with those of `current`.
local sets, removals, destroyed, events, resources = {}, {}, {}, {}, {}
local current ---@type hitstop.Entity?
local sent_resources = {} ---@type table<string, string>

---@return hitstop.Entity
function trace.create()
  last_id = last_id + 1
  local entity = { id = last_id, sent = {} }
  trace.entities[tostring(last_id)] = entity
  return entity
end

---@param entity hitstop.Entity
function trace.destroy(entity)
  trace.entities[tostring(entity.id)] = nil
  destroyed[#destroyed + 1] = entity.id
end

---@param entity hitstop.Entity
---@param member string
local function add(entity, member)
  local n = #sets
  sets[n + 1] = current == entity and "," or (current and '},"' or '"') .. entity.id .. '":{'
  sets[n + 2], current = member, entity
end

---Sends a component if it has changed. With no text, removes it.
---@param entity hitstop.Entity
---@param name string
---@param text string|false|nil
function trace.set(entity, name, text)
  if entity.sent[name] == (text or nil) then return end
  entity.sent[name] = text or nil
  if text then return add(entity, '"' .. name .. '":' .. text) end
  local id = tostring(entity.id)
  removals[id] = removals[id] or {}
  table.insert(removals[id], name)
end

---@class hitstop.Digits
---@field transform string
---@field velocity string

---@param number string
---@return hitstop.Digits
local function digits(number)
  return {
    transform = (('"Transform":{"position":[#,#],"rotation":#}'):gsub("#", number)),
    velocity = (('"Velocity":{"linear":[#,#],"angular":#}'):gsub("#", number)),
  }
end

-- Enough digits for Box2D's floats, and for Lua's own numbers.
trace.FLOAT, trace.DOUBLE = digits("%%.9g"), digits("%%.17g")

---@param entity hitstop.Entity
---@param precision hitstop.Digits
---@param x number
---@param y number
---@param angle number
function trace.position(entity, precision, x, y, angle)
  if x == entity.x and y == entity.y and angle == entity.angle then return end
  entity.x, entity.y, entity.angle = x, y, angle
  add(entity, precision.transform:format(x, y, angle))
end

---@param entity hitstop.Entity
---@param precision hitstop.Digits
---@param vx number
---@param vy number
---@param spin number
function trace.velocity(entity, precision, vx, vy, spin)
  if vx == entity.vx and vy == entity.vy and spin == entity.spin then return end
  entity.vx, entity.vy, entity.spin = vx, vy, spin
  add(entity, precision.velocity:format(vx, vy, spin))
end

---@param name string
---@param text string
function trace.resource(name, text)
  if sent_resources[name] == text then return end
  sent_resources[name], resources[#resources + 1] = text, '"' .. name .. '":' .. text
end

---@param text string
function trace.event(text) events[#events + 1] = text end

---Writes what has been gathered, if anything, as the work of a system. All that precedes the first frame is one step.
---@param system string
---@param source? string
---@param always? boolean
function trace.step(system, source, always)
  if not (always or current or destroyed[1] or events[1] or resources[1] or next(removals)) then return end
  if trace.frame == 0 and system ~= "(edit)" then
    system, source = "(start)", nil
  end
  link.write(table.concat({
    '{"frame":' .. trace.frame .. ',"system":' .. json.quote(system),
    system == "(start)" and ',"continues":true' or "",
    source and ',"source":' .. json.quote(source) or "",
    current and ',"set":{' .. table.concat(sets) .. "}}" or "",
    resources[1] and ',"resources":{' .. table.concat(resources, ",") .. "}" or "",
    next(removals) and ',"remove":' .. json.encode(removals) or "",
    destroyed[1] and ',"destroy":[' .. table.concat(destroyed, ",") .. "]" or "",
    events[1] and ',"events":[' .. table.concat(events, ",") .. "]" or "",
    "}",
  }))
  sets, removals, destroyed, events, resources, current = {}, {}, {}, {}, {}, nil
end

return trace
