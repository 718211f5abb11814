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
---@field record? hitstop.Record the table that has its variables
---@field has_table? boolean its identity is that table's
---@field bounds? number[] the corner and the size of its collider, about its position

---@class hitstop.Step
---@field system string
---@field line? string the line that began it
---@field within? string the first line of its function, if no more is known
---@field is_declared? boolean the game has named it

local trace = {
  frame = 0,
  ---The step that is running.
  ---@type hitstop.Step
  author = { system = "(start)" },
  ---True once the game has tracked something or made a world of love.physics.
  has_named = false,
  ---@type table<string, hitstop.Entity>
  entities = {},
}

-- Saved edits name entities by id, so what is found must not shift the ids of what the game has named.
local FIRST_FOUND_ID = 1000000
local MAX_PROBLEMS = 100

local last_id, last_found_id = 0, FIRST_FOUND_ID
local problems, problem_count = {}, 0
-- The line being gathered. Each entity's components lie together in `sets`, which ends with those of `current`.
local sets, variables, removals, destroyed, events, resources = {}, {}, {}, {}, {}, {}
local current ---@type hitstop.Entity?
local sent_resources = {} ---@type table<string, string>

---@param is_found? boolean
---@return hitstop.Entity
function trace.create(is_found)
  local entity = { sent = {} }
  if is_found and trace.has_named then
    last_found_id = last_found_id + 1
    entity.id = last_found_id
  else
    last_id = last_id + 1
    entity.id = last_id
  end
  trace.entities[tostring(entity.id)] = entity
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

---@param entity hitstop.Entity
---@param members string the fields that have changed, as the members of an object
function trace.vars(entity, members) variables[#variables + 1] = '"' .. entity.id .. '":{' .. members .. "}" end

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

---@param name string
---@return boolean
function trace.has_resource(name) return sent_resources[name] ~= nil end

---@param text string
function trace.event(text) events[#events + 1] = text end

---Tells the user, once, of something that the adapter cannot do.
---@param message string
---@param fix string
---@param severity? "error" if the run cannot be trusted
function trace.problem(message, fix, severity)
  if problems[message] or problem_count >= MAX_PROBLEMS and not severity then return end
  problems[message], problem_count = true, problem_count + 1
  trace.event(json.encode({ type = "AdapterProblem", message = message, fix = fix, severity = severity or "warning" }))
end

---Reports whether anything has been gathered.
---@return boolean
function trace.has_news()
  return (current or variables[1] or destroyed[1] or events[1] or resources[1] or next(removals)) ~= nil
end

local quoted = setmetatable({}, {
  __index = function(known, text)
    known[text] = json.quote(text)
    return known[text]
  end,
})

---@param key string
---@param items string[]
---@param brackets string
---@return string
local function take(key, items, brackets)
  if not items[1] then return "" end
  local text = ',"' .. key .. '":' .. brackets:sub(1, 1) .. table.concat(items, ",") .. brackets:sub(2)
  for i = #items, 1, -1 do
    items[i] = nil
  end
  return text
end

---Writes what has been gathered, if anything, as the work of a system. All that precedes the first frame is one step.
---@param system string
---@param line? string the line that did it
---@param always? boolean
---@param within? string the function that did it
function trace.step(system, line, always, within)
  if not (always or trace.has_news()) then return end
  local heading = quoted[system] .. (line and ',"source":' .. quoted[line] or within and ',"function":' .. quoted[within] or "")
  if trace.frame == 0 and system ~= "(edit)" then heading = '"(start)","continues":true' end
  link.write('{"frame":' .. trace.frame .. ',"system":' .. heading
    .. (current and ',"set":{' .. table.concat(sets) .. "}}" or "")
    .. take("vars", variables, "{}")
    .. take("resources", resources, "{}")
    .. (next(removals) and ',"remove":' .. json.encode(removals) or "")
    .. take("destroy", destroyed, "[]")
    .. take("events", events, "[]")
    .. "}")
  if current then
    sets, current = {}, nil
  end
  if next(removals) then removals = {} end
end

---Writes what has been gathered as the work of a step.
---@param step hitstop.Step
function trace.write(step) trace.step(step.system, nil, false, step.within or step.line) end

return trace
