-- Hitstop adapter for LÖVE: gathers what changed into the lines of a trace.

local here = (...):gsub("trace$", "")
local buffer = require(here .. "buffer") ---@module "hitstop.buffer"
local json = require(here .. "json") ---@module "hitstop.json"
local link = require(here .. "link") ---@module "hitstop.link"

---@class hitstop.Entity
---@field id integer
---@field opening string what ends the members of the entity before it, and starts its own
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

---@class hitstop.Section
---@field text hitstop.Buffer
---@field last? hitstop.Entity the one whose members come last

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
-- The line being gathered. Each entity's components lie together in `sets`, and its variables in `variables`.
local removals, destroyed, events, resources = {}, {}, {}, {}
local sets, variables = { text = buffer.new() }, { text = buffer.new() } ---@type hitstop.Section, hitstop.Section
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
  trace.entities[tostring(entity.id)], entity.opening = entity, '},"' .. entity.id .. '":{'
  return entity
end

---@param entity hitstop.Entity
function trace.destroy(entity)
  trace.entities[tostring(entity.id)] = nil
  destroyed[#destroyed + 1] = entity.id
end

---Starts a member of an entity, and returns the buffer that takes its text.
---@param section hitstop.Section
---@param entity hitstop.Entity
---@return hitstop.Buffer
local function begin_member(section, entity)
  local text, last = section.text, section.last
  text:put(last == entity and "," or last and entity.opening or entity.opening:sub(3))
  section.last = entity
  return text
end

---Sends a component if it has changed. With no text, removes it.
---@param entity hitstop.Entity
---@param name string
---@param text string|false|nil
function trace.set(entity, name, text)
  if entity.sent[name] == (text or nil) then return end
  entity.sent[name] = text or nil
  if text then
    begin_member(sets, entity):put('"', name, '":', text)
    return
  end
  local id = tostring(entity.id)
  removals[id] = removals[id] or {}
  table.insert(removals[id], name)
end

---@param entity hitstop.Entity
---@param head string the variable's name in quotes, and a colon
---@param value string|number its text, or a number
function trace.variable(entity, head, value)
  local text = begin_member(variables, entity)
  if type(value) == "string" or json.is_whole(value) then
    text:put(head, value)
  else
    text:putf("%s%.17g", head, value)
  end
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
  begin_member(sets, entity):putf(precision.transform, x, y, angle)
end

---@param entity hitstop.Entity
---@param precision hitstop.Digits
---@param vx number
---@param vy number
---@param spin number
function trace.velocity(entity, precision, vx, vy, spin)
  if vx == entity.vx and vy == entity.vy and spin == entity.spin then return end
  entity.vx, entity.vy, entity.spin = vx, vy, spin
  begin_member(sets, entity):putf(precision.velocity, vx, vy, spin)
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
  return (sets.last or variables.last or destroyed[1] or events[1] or resources[1] or next(removals)) ~= nil
end

local quoted = setmetatable({}, {
  __index = function(known, text)
    known[text] = json.quote(text)
    return known[text]
  end,
})

---@param opening string
---@param items string[]
---@param closing string
local function write_items(opening, items, closing)
  if not items[1] then return end
  for i = 1, #items do
    link.write_part(i == 1 and opening or ",")
    link.write_part(items[i])
    items[i] = nil
  end
  link.write_part(closing)
end

---@param opening string
---@param section hitstop.Section
local function write_section(opening, section)
  if not section.last then return end
  link.write_part(opening)
  link.write_part(section.text)
  link.write_part("}}")
  section.text:reset()
  section.last = nil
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
  link.write_part('{"frame":' .. trace.frame .. ',"system":' .. heading)
  write_section(',"set":{', sets)
  write_section(',"vars":{', variables)
  write_items(',"resources":{', resources, "}")
  if next(removals) then
    link.write_part(',"remove":' .. json.encode(removals))
    removals = {}
  end
  write_items(',"destroy":[', destroyed, "]")
  write_items(',"events":[', events, "]")
  link.write("}")
end

---Writes what has been gathered as the work of a step.
---@param step hitstop.Step
function trace.write(step) trace.step(step.system, nil, false, step.within or step.line) end

return trace
