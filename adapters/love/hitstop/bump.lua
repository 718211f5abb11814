-- Hitstop adapter for LÖVE: the moves, filters and collisions of a world of bump.lua.

local here = (...):gsub("bump$", "")
local fields = require(here .. "fields") ---@module "hitstop.fields"
local graph = require(here .. "graph") ---@module "hitstop.graph"
local json = require(here .. "json") ---@module "hitstop.json"
local link = require(here .. "link") ---@module "hitstop.link"
local source = require(here .. "source") ---@module "hitstop.source"
local tables = require(here .. "tables") ---@module "hitstop.tables"
local trace = require(here .. "trace") ---@module "hitstop.trace"

local bump = {}

local CONTACT = '{"type":"Contact","a":%d,"b":%d,"normal":[%.6g,%.6g]}'
local PASSED = '{"type":"ContactDisabled","a":%d,"b":%d}'
local HANDLED = '{"type":"Handled","a":%d,"b":%d,"signal":"cross","source":%s}'
local SIDES = { "y", "x", "w", "h" }
local QUERIES = { "getItems", "queryRect", "queryPoint" }

local library_file ---@type string?
local added, last_added = setmetatable({}, { __mode = "k" }), 0 ---@type table<any, integer>, integer

---@param item any
---@return integer?
local function id_of(item)
  local record = tables.record(item)
  return record and record.entity.id
end

---Reports whether an item's move covers any of another's rectangle. Filters are also asked about those that are only near.
---@param rect table
---@param x number
---@param y number
---@param other table
---@return boolean
local function sweeps(rect, x, y, other)
  return math.min(rect.x, x) < other.x + other.w and other.x < math.max(rect.x, x) + rect.w
    and math.min(rect.y, y) < other.y + other.h and other.y < math.max(rect.y, y) + rect.h
end

---@type fun(world: table, item: any, refused: table<any, boolean>, x: number, y: number, collisions: table[])
local report = link.guard(function(world, item, refused, x, y, collisions)
  local id, passed = id_of(item), {}
  if not id then return end
  for other in pairs(refused) do
    local rect, other_rect = world.rects[item], world.rects[other]
    passed[#passed + 1] = rect and other_rect and sweeps(rect, x, y, other_rect) and id_of(other) or nil
  end
  local events = {}
  for _, collision in ipairs(collisions) do
    local other = id_of(collision.other)
    if other and collision.type == "cross" then
      passed[#passed + 1], events[#events + 1] = other, HANDLED:format(id, other, json.quote(select(2, source.caller(library_file)) or ""))
    elseif other then
      events[#events + 1] = CONTACT:format(id, other, collision.normal.x, collision.normal.y)
    end
  end
  table.sort(passed)
  table.sort(events)
  for _, other in ipairs(passed) do
    trace.event(PASSED:format(id, other))
  end
  for _, event in ipairs(events) do
    trace.event(event)
  end
end)

---@type fun(world: table, item: any)
local before_move = link.guard(function(world, item)
  local record = tables.record(item)
  if record and record.world ~= world and not record.group then return end
  if record then tables.describe(record) end
  trace.write(trace.author)
end)

---@type fun(item: any)
local after_move = link.guard(function(item)
  local record = tables.record(item)
  if not record then return end
  tables.describe(record)
  if trace.has_news() then trace.step(trace.author.system, select(2, source.caller(library_file))) end
end)

---bump lists items in the order of their addresses, which differs from run to run, and games update them in that order.
---So they are put in one of the orders that it could have given: as they were added, and those from before it was found by place.
---@type fun(world: table, items: any[])
local put_in_order = link.guard(function(world, items)
  table.sort(items, function(a, b)
    if added[a] ~= added[b] then return (added[a] or 0) < (added[b] or 0) end
    local one, other = world.rects[a], world.rects[b]
    for _, key in ipairs(SIDES) do
      if one[key] ~= other[key] then return one[key] < other[key] end
    end
    return (id_of(a) or 0) < (id_of(b) or 0)
  end)
end)

---@param class table<string, function>
local function patch_order(class)
  local add = class.add
  if not add then return end
  function class.add(world, item, ...)
    local result = add(world, item, ...)
    last_added = last_added + 1
    added[item] = last_added
    return result
  end
  graph.originals[class.add] = add
  for _, name in ipairs(QUERIES) do
    local query = class[name]
    if query then
      class[name] = function(world, ...)
        local items, count = query(world, ...)
        put_in_order(world, items)
        return items, count
      end
      graph.originals[class[name]] = query
    end
  end
end

---@param class table<string, function>
local function patch(class)
  patch_order(class)
  local check, update = class.check, class.update
  library_file = (source.place_of(check) or ""):gsub(":%d+$", "")
  function class.check(world, item, goal_x, goal_y, filter)
    if not link.open then return check(world, item, goal_x, goal_y, filter) end
    before_move(world, item)
    local refused = {}
    local x, y, collisions, count = check(world, item, goal_x, goal_y, filter and function(one, other)
      local response = filter(one, other)
      if not response then refused[other] = true end
      return response
    end)
    report(world, item, refused, x, y, collisions)
    return x, y, collisions, count
  end
  function class.update(world, item, ...)
    -- After a check, its events wait to be written with the move that they led to.
    if not trace.has_news() then before_move(world, item) end
    update(world, item, ...)
    after_move(item)
  end
  graph.originals[class.check], graph.originals[class.update] = check, update
end

---Follows a world that has been found.
---@param world table
function bump.follow(world)
  local check, class = fields.get(world, "check")
  if not class or type(check) ~= "function" or graph.originals[check] then return end
  if type(rawget(class, "update")) == "function" then patch(class) end
end

return bump
