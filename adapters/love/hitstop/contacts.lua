-- Hitstop adapter for LÖVE: the updates of a world of love.physics, its contacts, callbacks, filters and rays.

local here = (...):gsub("contacts$", "")
local graph = require(here .. "graph") ---@module "hitstop.graph"
local link = require(here .. "link") ---@module "hitstop.link"
local physics = require(here .. "physics") ---@module "hitstop.physics"
local source = require(here .. "source") ---@module "hitstop.source"
local steps = require(here .. "steps") ---@module "hitstop.steps"
local trace = require(here .. "trace") ---@module "hitstop.trace"

---Two fixtures that the game lets through each other. Box2D does not ask again in every update, so the answer is kept.
---@class hitstop.Pass
---@field a any a fixture, or from LÖVE 12 on a shape
---@field b any
---@field one hitstop.Body
---@field other hitstop.Body
---@field update? integer the update in which a callback disabled their contact; a filter's answer has none

local contacts = {}

local guard = link.guard
local CONTACT = '{"type":"Contact","a":%d,"b":%d,"normal":[%.6g,%.6g],"point":[%.7g,%.7g],"impulse":%.6g}'
local HANDLED = '{"type":"Handled","a":%d,"b":%d,"signal":"%s","source":%q}'
local CALLBACKS = { "beginContact", "endContact", "preSolve", "postSolve" }
-- Box2D takes two fixtures for a pair while their boxes are within this many metres.
local MARGIN = 0.2

local passes = {} ---@type table<string, hitstop.Pass>
local updates = 0
local has_callbacks = setmetatable({}, { __mode = "k" }) ---@type table<love.World, boolean>

---@param a love.Fixture
---@param b love.Fixture
---@return hitstop.Body?, hitstop.Body?
local function bodies_of(a, b) return physics.entity(a:getBody()), physics.entity(b:getBody()) end

---@type fun(a: love.Fixture, b: love.Fixture, lets_pass: boolean, update?: integer)
local note_pass = guard(function(a, b, lets_pass, update)
  local one, other = bodies_of(a, b)
  if not (one and other) then return end
  local key = ('{"type":"ContactDisabled","a":%d,"b":%d}'):format(math.min(one.id, other.id), math.max(one.id, other.id))
  if lets_pass then
    passes[key] = { a = a, b = b, one = one, other = other, update = update }
  elseif passes[key] and not passes[key].update then
    passes[key] = nil
  end
end)

---@param pass hitstop.Pass
---@return boolean
local function still_holds(pass)
  if physics.entity(pass.one.body) ~= pass.one or physics.entity(pass.other.body) ~= pass.other then return false end
  if pass.update then
    -- The contacts of a sleeping body are not looked at again.
    local mover = pass.one.static and pass.other or pass.one
    return pass.update == updates or not mover.body:isAwake()
  end
  if pass.a:isDestroyed() or pass.b:isDestroyed() then return false end
  if pass.a:getType() == "chain" or pass.b:getType() == "chain" then return true end
  local margin = MARGIN * love.physics.getMeter()
  local left, top, right, bottom = pass.a:getBoundingBox()
  local other_left, other_top, other_right, other_bottom = pass.b:getBoundingBox()
  return left - margin < other_right and other_left < right + margin and top - margin < other_bottom and other_top < bottom + margin
end

local function report_passes()
  local events = {}
  for event, pass in pairs(passes) do
    local ok, holds = pcall(still_holds, pass) -- it fails once the game has released a fixture
    if ok and holds then
      events[#events + 1] = event
    else
      passes[event] = nil
    end
  end
  table.sort(events)
  for _, event in ipairs(events) do
    trace.event(event)
  end
end

---@type fun(a: love.Fixture, b: love.Fixture, contact: love.Contact, impulse?: number)
local report_solved = guard(function(a, b, contact, impulse)
  local one, other = bodies_of(a, b)
  local x, y = contact:getPositions()
  if not (one and other and x) then return end
  local nx, ny = contact:getNormal()
  trace.event(CONTACT:format(other.id, one.id, nx, ny, x, y, impulse or 0))
end)

---@type fun(a: love.Fixture, b: love.Fixture)
local report_sensed = guard(function(a, b)
  local one, other = bodies_of(a, b)
  if one and other and (a:isSensor() or b:isSensor()) then trace.event(('{"type":"Contact","a":%d,"b":%d}'):format(other.id, one.id)) end
end)

---@type fun(step: hitstop.Step, a: love.Fixture, b: love.Fixture): hitstop.Step?, boolean?, table?, table?
local begin_callback = guard(function(step, a, b)
  -- Destroying a fixture ends its contacts, at a moment when it is half gone.
  if not physics.is_stepping() then return nil end
  local one, other = bodies_of(a, b)
  local first, second = one and one.record and one.record.object, other and other.record and other.record.object
  local outer, is_wide = steps.enter(step, first, second)
  if one and other and step.system == CALLBACKS[1] then
    for _, pair in ipairs({ { one, other }, { other, one } }) do
      if pair[1].listens then trace.event(HANDLED:format(pair[1].id, pair[2].id, pair[1].listens, step.within or "")) end
    end
  end
  return outer, is_wide, first, second
end)

---Returns a callback that reports a contact, and then runs the game's own as a step.
---@param name string
---@param ours? function
---@param theirs any
---@return any
local function chain(name, ours, theirs)
  if type(theirs) ~= "function" then return theirs or ours end
  local step = { system = name, within = source.place_of(theirs) }
  local function both(a, b, ...)
    if ours then ours(a, b, ...) end
    local outer, is_wide, first, second = begin_callback(step, a, b)
    theirs(a, b, ...)
    if outer then steps.leave(outer, is_wide, first, second) end
  end
  graph.originals[both] = theirs
  return both
end

---@param World table<string, function>
local function patch_callbacks(World)
  local set_callbacks, get_callbacks, set_filter = World.setCallbacks, World.getCallbacks, World.setContactFilter
  local reconsider = guard(physics.reconsider)
  function World.setCallbacks(world, begin, finish, pre_solve, post_solve)
    set_callbacks(world, chain(CALLBACKS[1], report_sensed, begin), chain(CALLBACKS[2], nil, finish), chain(CALLBACKS[3], nil, pre_solve),
      chain(CALLBACKS[4], report_solved, post_solve))
    has_callbacks[world], physics.heard[world] = (begin or finish or pre_solve or post_solve) ~= nil, begin ~= nil
    reconsider(world)
  end
  function World.getCallbacks(world)
    local begin, finish, pre_solve, post_solve = get_callbacks(world)
    return graph.originals[begin], graph.originals[finish], graph.originals[pre_solve], graph.originals[post_solve]
  end
  function World.setContactFilter(world, filter)
    if type(filter) ~= "function" then return set_filter(world, filter) end
    return set_filter(world, function(a, b)
      local meet = filter(a, b)
      note_pass(a, b, not meet)
      return meet
    end)
  end
end

---@type fun(ray: table<string, hitstop.Json>, fixture?: love.Fixture)
local report_ray = guard(function(ray, fixture)
  local record = fixture and not fixture:isDestroyed() and physics.entity(fixture:getBody())
  ray.hit = record and record.id or nil
  physics.report(ray)
end)

---@param World table<string, function>
local function patch_rays(World)
  local ray_cast = World.rayCast
  function World.rayCast(world, x1, y1, x2, y2, callback, ...)
    if not link.open or type(callback) ~= "function" then return ray_cast(world, x1, y1, x2, y2, callback, ...) end
    local ray, nearest, hit = { type = "Ray", from = { x1, y1 }, to = { x2, y2 } }, math.huge, nil
    ray_cast(world, x1, y1, x2, y2, function(fixture, x, y, nx, ny, fraction, ...)
      local answer = callback(fixture, x, y, nx, ny, fraction, ...)
      if answer ~= -1 and fraction < nearest then
        nearest, hit, ray.point, ray.normal = fraction, fixture, { x, y }, { nx, ny }
      end
      return answer
    end, ...)
    report_ray(ray, hit)
  end
  -- These two are new in LÖVE 12.
  for _, name in ipairs({ "rayCastAny", "rayCastClosest" }) do
    local cast = World[name]
    local function after(ray, ...)
      local hit, x, y, nx, ny = ...
      ray.point, ray.normal = hit and { x, y }, hit and { nx, ny }
      report_ray(ray, hit)
      return ...
    end
    World[name] = cast and function(world, x1, y1, x2, y2, ...)
      return after({ type = "Ray", from = { x1, y1 }, to = { x2, y2 } }, cast(world, x1, y1, x2, y2, ...))
    end
  end
end

---@type fun(world: love.World): hitstop.Step?, string?
local before_update = guard(function(world)
  local outer, line = trace.author, select(2, source.caller())
  physics.before_update(world)
  -- What a callback changes must be told from what came before it.
  if has_callbacks[world] then steps.sync() end
  updates, trace.author = updates + 1, { system = "World:update", line = line }
  physics.begin_update()
  return outer, line
end)

---@type fun(outer: hitstop.Step, line?: string)
local after_update = guard(function(outer, line)
  physics.end_update()
  report_passes()
  trace.step("World:update", line, true)
  trace.author = outer
end)

function contacts.install()
  local types, module = debug.getregistry(), love.physics --[[@as table<string, function>]]
  local World, new_world = types.World, module.newWorld
  local update = World.update
  patch_callbacks(World)
  patch_rays(World)
  function World.update(world, ...)
    local outer, line = before_update(world)
    update(world, ...)
    if outer then after_update(outer, line) end
  end
  function module.newWorld(...)
    local world = new_world(...)
    world:setCallbacks()
    trace.has_named = true
    return world
  end
  physics.before(types.Contact, "setEnabled", function(contact, enabled)
    local a, b = (contact.getShapes or contact.getFixtures)(contact)
    if not enabled then note_pass(a, b, true, updates) end
  end)
end

return contacts
