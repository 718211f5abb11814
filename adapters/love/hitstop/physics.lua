-- Hitstop adapter for LÖVE: follows love.physics by patching its functions and metatables.

local here = (...):gsub("physics$", "")
local json = require(here .. "json") ---@module "hitstop.json"
local link = require(here .. "link") ---@module "hitstop.link"
local shapes = require(here .. "shapes") ---@module "hitstop.shapes"
local source = require(here .. "source") ---@module "hitstop.source"
local trace = require(here .. "trace") ---@module "hitstop.trace"

---@class hitstop.Body: hitstop.Entity
---@field body love.Body
---@field world love.World
---@field static? boolean
---@field stale? boolean its collider or label may have changed
---@field passes table<hitstop.Body, number> the bodies that the game lets it through, each until that world step

local physics = {}

local guard = link.guard
local WEAK = { __mode = "k" }

local records = {} ---@type table<love.Body, hitstop.Body>
local movers = {} ---@type hitstop.Body[]
local names = setmetatable({}, WEAK) ---@type table<love.Body, string?>
local owners = setmetatable({}, WEAK) ---@type table<love.Shape, hitstop.Body?>
-- The worlds that are shown, and the frame in which each was last updated.
local worlds, updated = {}, setmetatable({}, WEAK) ---@type love.World[], table<love.World, integer>
local newborn = {} ---@type love.Body[]
-- The bodies that one line of the game has changed, and that line.
local touched, is_touched, touching_file, touching_line = {}, {}, "love", nil
local stepping, steps = false, 0

---@param body love.Body
---@return hitstop.Body
local function adopt(body)
  local record = trace.create() --[[@as hitstop.Body]]
  record.body, record.world, record.stale, record.static, record.passes = body, body:getWorld(), true, true, {}
  function record.place(x, y, angle)
    body:setPosition(x, y)
    body:setAngle(angle)
    body:setAwake(true)
  end
  function record.launch(vx, vy, spin)
    body:setLinearVelocity(vx, vy)
    body:setAngularVelocity(spin)
  end
  records[body] = record
  return record
end

---@param record hitstop.Body
local function forget(record)
  records[record.body] = nil
  trace.destroy(record)
end

---@param body love.Body
---@return boolean
local function is_gone(body)
  local ok, destroyed = pcall(body.isDestroyed, body) -- it fails once the game has released the body
  return not ok or destroyed
end

---@param record hitstop.Body
---@return integer[]
local function ignored_by(record)
  local ids = {}
  for other in pairs(record.passes) do
    ids[#ids + 1] = other.id
  end
  for _, joint in ipairs(record.body:getJoints()) do
    local a, b = joint:getBodies()
    local other = records[a == record.body and b or a]
    if other and not joint:getCollideConnected() then ids[#ids + 1] = other.id end
  end
  table.sort(ids)
  return ids
end

---@param record hitstop.Body
local function describe(record)
  local body = record.body
  if records[body] ~= record then return end
  if is_gone(body) then return forget(record) end
  if record.stale then
    local kind, collider = body:getType(), shapes.collider(body, ignored_by(record))
    if record.static and kind ~= "static" then
      movers[#movers + 1], record.static = record, false
    end
    record.stale = false
    trace.set(record, "DebugType", '{"label":' .. json.quote(shapes.label(body) or names[body] or kind) .. "}")
    trace.set(record, "Body", '{"type":"' .. kind .. '"}')
    trace.set(record, "Collider", collider and json.encode(collider))
    trace.set(record, "Solid", kind ~= "dynamic" and "{}")
    trace.set(record, "Projectile", body:isBullet() and "{}")
  end
  local x, y = body:getPosition()
  trace.position(record, trace.FLOAT, x, y, body:getAngle())
  if not record.static then
    local vx, vy = body:getLinearVelocity()
    trace.velocity(record, trace.FLOAT, vx, vy, body:getAngularVelocity())
  end
end

local function describe_touched()
  for _, record in ipairs(touched) do
    describe(record)
  end
  touched, is_touched = {}, {}
end

---Writes what the game's last call changed. That waits until now so that the call can be a tail call, whose errors name the game's line.
---@param system? string
function physics.settle(system)
  if stepping or not touched[1] then return end
  describe_touched()
  trace.step(system or touching_file, not system and touching_line or nil)
end

---@param record? hitstop.Body
---@param stale? boolean
local function touch(record, stale)
  if not record then return end
  if not stepping then
    local file, line = source.caller()
    if line ~= touching_line then physics.settle() end
    touching_file, touching_line = file, line
  end
  record.stale = record.stale or stale
  if not is_touched[record] then
    touched[#touched + 1], is_touched[record] = record, true
  end
end

---Describes bodies for the first time, which waits until the game has finished building them.
---@param bodies love.Body[]
local function introduce(bodies)
  local adopted = {}
  for _, body in ipairs(bodies) do
    if not records[body] and not is_gone(body) and updated[body:getWorld()] then adopted[#adopted + 1] = adopt(body) end
  end
  for _, record in ipairs(adopted) do
    describe(record)
  end
end

---@param keep fun(world: love.World): boolean
local function retire_worlds(keep)
  for i = #worlds, 1, -1 do
    if not keep(worlds[i]) then updated[table.remove(worlds, i)] = nil end
  end
  local leaving = {}
  for _, record in pairs(records) do
    if not updated[record.world] then leaving[#leaving + 1] = record end
  end
  table.sort(leaving, function(a, b) return a.id < b.id end)
  for _, record in ipairs(leaving) do
    forget(record)
  end
end

---Shows a world. Games drop a level's world without destroying it, so those that this frame has not updated make way.
---@param world love.World
local function show(world)
  retire_worlds(function(other) return updated[other] == trace.frame end)
  trace.step(source.caller())
  worlds[#worlds + 1], updated[world] = world, trace.frame
  local bodies = world:getBodies()
  for i = #bodies, 1, -1 do
    newborn[#newborn + 1] = bodies[i]
  end
end

---Brings the trace up to date with all that the game has done to its bodies.
---@param system string
---@param line? string
function physics.sync(system, line)
  if stepping then return end
  physics.settle()
  if trace.frame == 0 and newborn[1] and not is_gone(newborn[#newborn]) and not worlds[1] then show(newborn[#newborn]:getWorld()) end
  if newborn[1] then
    introduce(newborn)
    newborn = {}
    trace.step(system, line)
  end
end

---@param body love.Body
---@return hitstop.Entity?
function physics.entity(body) return records[body] end

---Reports whether the game's code is running inside World:update.
---@return boolean
function physics.is_stepping() return stepping end

---Notes that the game lets two fixtures through each other, as it does for a one-way platform, or no longer does.
---@param a love.Fixture
---@param b love.Fixture
---@param last_step? number
local function let_pass(a, b, last_step)
  local one, other = records[a:getBody()], records[b:getBody()]
  if not (one and other) then return end
  if one.static then
    one, other = other, one
  end
  if (one.passes[other] == nil) ~= (last_step == nil) then touch(one, true) end
  one.passes[other] = last_step
end

---@param record hitstop.Body
local function expire_passes(record)
  for other, last_step in pairs(record.passes) do
    -- The contacts of a sleeping body are not looked at again.
    if records[other.body] ~= other or last_step < steps and not is_gone(record.body) and record.body:isAwake() then
      record.passes[other], record.stale = nil, true
    end
  end
end

local CONTACT = '{"type":"Contact","a":%d,"b":%d,"normal":[%.6g,%.6g],"point":[%.7g,%.7g],"impulse":%.6g}'

---@type fun(a: love.Fixture, b: love.Fixture, contact: love.Contact, impulse?: number)
local report_solved = guard(function(a, b, contact, impulse)
  local one, other = records[a:getBody()], records[b:getBody()]
  local x, y = contact:getPositions()
  if not (one and other and x) then return end
  local nx, ny = contact:getNormal()
  trace.event(CONTACT:format(other.id, one.id, nx, ny, x, y, impulse or 0))
end)

---@type fun(a: love.Fixture, b: love.Fixture)
local report_sensed = guard(function(a, b)
  local one, other = records[a:getBody()], records[b:getBody()]
  if one and other and (a:isSensor() or b:isSensor()) then trace.event(('{"type":"Contact","a":%d,"b":%d}'):format(other.id, one.id)) end
end)

---@type fun(world: love.World): string?
local before_update = guard(function(world)
  stepping = false -- an error in a callback of the game's may have cut the last update short
  local file, line = source.caller()
  physics.settle()
  if not updated[world] then show(world) end
  updated[world] = trace.frame
  physics.sync(file, line)
  trace.step(file, line)
  stepping, steps = true, steps + 1
  return line
end)

---@type fun(line?: string)
local after_update = guard(function(line)
  stepping = false
  local before = movers
  movers = {}
  for _, record in ipairs(before) do
    if next(record.passes) then expire_passes(record) end
    describe(record)
    if records[record.body] == record then movers[#movers + 1] = record end
    is_touched[record] = nil
  end
  for _, record in ipairs(touched) do
    if is_touched[record] then describe(record) end
  end
  touched, is_touched = {}, {}
  trace.step("World:update", line, true)
end)

---Makes a function of LÖVE's tell us before it runs.
---@param functions table<string, function>
---@param list string the functions' names
---@param notice function
local function before(functions, list, notice)
  notice = guard(notice)
  for name in list:gmatch("%S+") do
    local original = functions[name]
    functions[name] = original and function(...)
      notice(...)
      return original(...)
    end
  end
end

---@param World table<string, function>
local function patch_callbacks(World)
  local set_callbacks, get_callbacks, set_filter = World.setCallbacks, World.getCallbacks, World.setContactFilter
  local originals = setmetatable({ [report_sensed] = false, [report_solved] = false }, WEAK)
  local function chain(ours, theirs)
    if type(theirs) ~= "function" then return theirs or ours end
    local function both(...)
      ours(...)
      return theirs(...)
    end
    originals[both] = theirs
    return both
  end
  function World.setCallbacks(world, begin, finish, pre_solve, post_solve)
    return set_callbacks(world, chain(report_sensed, begin), finish, pre_solve, chain(report_solved, post_solve))
  end
  function World.getCallbacks(world)
    local begin, finish, pre_solve, post_solve = get_callbacks(world)
    return originals[begin] or nil, finish, pre_solve, originals[post_solve] or nil
  end
  local filtered = guard(let_pass)
  function World.setContactFilter(world, filter)
    if type(filter) ~= "function" then return set_filter(world, filter) end
    return set_filter(world, function(a, b)
      local meet = filter(a, b)
      filtered(a, b, not meet and math.huge or nil)
      return meet
    end)
  end
end

---@param World table<string, function>
local function patch_ray_cast(World)
  local ray_cast = World.rayCast
  local report = guard(function(ray, fixture)
    local record = fixture and not fixture:isDestroyed() and records[fixture:getBody()]
    ray.hit = record and record.id or nil
    physics.report(ray)
  end)
  function World.rayCast(world, x1, y1, x2, y2, callback)
    if not link.open or type(callback) ~= "function" then return ray_cast(world, x1, y1, x2, y2, callback) end
    local ray, nearest, hit = { type = "Ray", from = { x1, y1 }, to = { x2, y2 } }, math.huge, nil
    ray_cast(world, x1, y1, x2, y2, function(fixture, x, y, nx, ny, fraction)
      local answer = callback(fixture, x, y, nx, ny, fraction)
      if answer ~= -1 and fraction < nearest then
        nearest, hit, ray.point, ray.normal = fraction, fixture, { x, y }, { nx, ny }
      end
      return answer
    end)
    report(ray, hit)
  end
end

---Writes an event as the work of the game's line that is running.
---@param event table<string, hitstop.Json>
---@param system? string
function physics.report(event, system)
  local file, line = source.caller()
  physics.settle()
  event.source = line
  trace.event(json.encode(event))
  if not stepping then trace.step(system or file) end
end

local JOINTS = "Distance Friction Gear Motor Mouse Prismatic Pulley Revolute Rope Weld Wheel"

function physics.install()
  local types, module = debug.getregistry(), love.physics --[[@as table<string, function>]]
  local World, new_world, new_body = types.World, module.newWorld, module.newBody
  local update, get_shape = World.update, types.Fixture.getShape
  local function reshape(body) touch(records[body], true) end
  local function reshape_both(a, b)
    reshape(a or false)
    reshape(b or false)
  end

  patch_callbacks(World)
  patch_ray_cast(World)
  function World.update(world, ...)
    local line = before_update(world)
    update(world, ...)
    after_update(line)
  end
  function module.newWorld(...)
    local world = new_world(...)
    world:setCallbacks()
    return world
  end
  local born = guard(function(body)
    newborn[#newborn + 1], names[body] = body, source.name()
  end)
  function module.newBody(...)
    local body = new_body(...)
    born(body)
    return body
  end
  function types.Fixture.getShape(fixture)
    local shape = get_shape(fixture)
    owners[shape] = records[fixture:getBody()]
    return shape
  end

  before(World, "destroy", function(world)
    physics.settle()
    retire_worlds(function(other) return other ~= world end)
    if not stepping then trace.step(source.caller()) end
  end)
  before(types.Body, "setPosition setX setY setAngle setTransform setLinearVelocity setAngularVelocity "
    .. "applyLinearImpulse applyAngularImpulse destroy release", function(body) touch(records[body]) end)
  before(types.Body, "setType setActive setBullet setUserData", reshape)
  before(module, "newFixture", reshape)
  before(types.Fixture, "setSensor setFilterData setCategory setMask setGroupIndex setUserData destroy", function(fixture)
    if not fixture:isDestroyed() then reshape(fixture:getBody()) end
  end)
  before(types.CircleShape, "setRadius setPoint", function(shape) touch(owners[shape], true) end)
  before(types.Contact, "setEnabled", function(contact, enabled)
    local a, b = contact:getFixtures()
    if not enabled then let_pass(a, b, steps) end
  end)
  for kind in JOINTS:gmatch("%a+") do
    before(module, "new" .. kind .. "Joint", reshape_both)
    before(types[kind .. "Joint"] or types.Joint, "destroy", function(joint)
      if not joint:isDestroyed() then reshape_both(joint:getBodies()) end
    end)
  end
end

return physics
