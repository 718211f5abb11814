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
---@field has_user_table? boolean
---@field stale? boolean its collider or label may have changed
---@field listens? "overlap"|"collide" what it would hear of, if it is a sensor or is moved by forces

local physics = {
  ---How many bodies have been shown.
  introduced = 0,
  ---The worlds in which the game has a callback for the start of a contact.
  ---@type table<love.World, boolean>
  heard = setmetatable({}, { __mode = "k" }),
}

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
local stepping = false
local scenery = 0
-- What callbacks have changed. Box2D destroys a body or a fixture only as the update ends.
local deferred = {} ---@type {record: hitstop.Body, stale?: boolean}[]
local with_tables = {} ---@type hitstop.Body[] those whose user data is a table

---@param body love.Body
---@return hitstop.Body
local function adopt(body)
  local record = trace.create() --[[@as hitstop.Body]]
  record.body, record.world, record.stale, record.static = body, body:getWorld(), true, true
  function record.place(x, y, angle)
    body:setPosition(x, y)
    body:setAngle(angle)
    body:setAwake(true)
  end
  function record.launch(vx, vy, spin)
    body:setLinearVelocity(vx, vy)
    body:setAngularVelocity(spin)
  end
  records[body], physics.introduced = record, physics.introduced + 1
  return record
end

---@param record hitstop.Body
local function forget(record)
  records[record.body], scenery = nil, scenery - (record.sent.Solid and 1 or 0)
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
  for _, joint in ipairs(record.body:getJoints()) do
    local a, b = joint:getBodies()
    local other = records[a == record.body and b or a]
    if other and not joint:getCollideConnected() then ids[#ids + 1] = other.id end
  end
  table.sort(ids)
  return ids
end

---@param record hitstop.Body
local function describe_fixtures(record)
  local body = record.body
  local kind, collider = body:getType(), shapes.collider(body, ignored_by(record))
  if record.static and kind ~= "static" then
    movers[#movers + 1], record.static = record, false
  end
  if type(body:getUserData()) == "table" and not record.has_user_table then
    with_tables[#with_tables + 1], record.has_user_table, physics.introduced = record, true, physics.introduced + 1
  end
  record.listens = collider and (collider.sensor and "overlap" or kind == "dynamic" and "collide") or nil
  scenery = scenery + (kind ~= "dynamic" and 1 or 0) - (record.sent.Solid and 1 or 0)
  trace.set(record, "DebugType", '{"label":' .. json.quote(shapes.label(body) or names[body] or kind) .. "}")
  if not record.has_table then trace.set(record, "Identity", json.encode({ type = "Body", name = names[body] })) end
  trace.set(record, "Body", '{"type":"' .. kind .. '"}')
  trace.set(record, "Collider", collider and json.encode(collider))
  trace.set(record, "Solid", kind ~= "dynamic" and "{}")
  trace.set(record, "Projectile", body:isBullet() and "{}")
  trace.set(record, "Listens", record.listens and json.encode({ signals = { physics.heard[record.world] and record.listens or nil } }))
end

---@param record hitstop.Body
local function describe_motion(record)
  local body = record.body
  trace.position(record, trace.FLOAT, body:getTransform())
  if not record.static then
    local vx, vy = body:getLinearVelocity()
    trace.velocity(record, trace.FLOAT, vx, vy, body:getAngularVelocity())
  end
end

---@param record hitstop.Body
local function describe(record)
  local body = record.body
  if records[body] ~= record then return end
  if is_gone(body) then return forget(record) end
  if record.stale then
    record.stale = false
    local ok, problem = pcall(describe_fixtures, record)
    if not ok then
      trace.problem(("the body %s cannot be read, and is left out: %s"):format(names[body] or "", problem), "report this to Hitstop")
      return forget(record)
    end
  end
  describe_motion(record)
end

---Returns the step that is running, or outside any, the file that has called.
---@param file string
---@return string
local function system_of(file)
  local author = trace.author
  return (author.within or author.is_declared) and author.system or file
end

local function describe_touched()
  for _, record in ipairs(touched) do
    describe(record)
  end
  touched, is_touched = {}, {}
end

---Writes what the game's last call changed. That waits until now so that the call can be a tail call, whose errors name the game's line.
function physics.settle()
  if not touched[1] then return end
  describe_touched()
  trace.step(system_of(touching_file), touching_line)
end

---@param record? hitstop.Body
---@param stale? boolean
local function touch(record, stale)
  if not record then return end
  local file, line = source.caller()
  if line ~= touching_line then physics.settle() end
  touching_file, touching_line = file, line
  record.stale = record.stale or stale
  if stepping then deferred[#deferred + 1] = { record = record, stale = stale } end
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
function physics.sync()
  physics.settle()
  if stepping then return end
  if trace.frame == 0 and newborn[1] and not is_gone(newborn[#newborn]) and not worlds[1] then show(newborn[#newborn]:getWorld()) end
  if newborn[1] then
    introduce(newborn)
    newborn = {}
    trace.write(trace.author)
  end
end

---@param body love.Body
---@return hitstop.Body?
function physics.entity(body) return records[body] end

---Reports whether the level is made of bodies, so that a grid of tiles is only its definition.
---@return boolean
function physics.has_scenery() return scenery > 0 end

---Returns the bodies that can move.
---@return hitstop.Body[]
function physics.movers() return movers end

---Returns the tables that the game has given its bodies as user data.
---@return {name: string, value: any}[]
function physics.user_data()
  local roots, before = {}, with_tables
  with_tables = {}
  for _, record in ipairs(before) do
    if records[record.body] == record and not is_gone(record.body) then
      with_tables[#with_tables + 1] = record
      roots[#roots + 1] = { name = names[record.body] or "body", value = record.body:getUserData(), body = record.body }
    end
  end
  return roots
end

---Has the bodies of a world described again.
---@param world love.World
function physics.reconsider(world)
  for _, body in ipairs(updated[world] and world:getBodies() or {}) do
    if records[body] and records[body].listens then touch(records[body], true) end
  end
end

---@param world love.World
function physics.before_update(world)
  stepping = false -- an error in a callback of the game's may have cut the last update short
  physics.settle()
  if not updated[world] then show(world) end
  updated[world] = trace.frame
  physics.sync()
  trace.write(trace.author)
end

---@return boolean
function physics.is_stepping() return stepping end

function physics.begin_update() stepping = true end

---Gathers what an update has moved.
function physics.end_update()
  physics.settle()
  stepping = false
  for _, change in ipairs(deferred) do
    change.record.stale = change.stale
    if change.stale or is_gone(change.record.body) then describe(change.record) end
  end
  deferred = {}
  local kept = 0
  for i = 1, #movers do
    local record = movers[i]
    movers[i] = nil
    if records[record.body] == record then
      describe_motion(record)
      kept = kept + 1
      movers[kept] = record
    end
  end
end

---Writes an event as the work of the game's line that is running.
---@param event table<string, hitstop.Json>
function physics.report(event)
  local file, line = source.caller()
  physics.settle()
  -- The source of damage is who dealt it.
  if event.type ~= "Damaged" then event.source = line end
  trace.event(json.encode(event))
  trace.step(system_of(file))
end

---Makes functions of LÖVE's tell us before they run. Those that this version lacks are passed over.
---@param functions? table<string, function>
---@param list string the functions' names
---@param notice function
function physics.before(functions, list, notice)
  notice = guard(notice)
  for name in list:gmatch("%S+") do
    local original = functions and functions[name]
    if functions and original then
      functions[name] = function(...)
        notice(...)
        return original(...)
      end
    end
  end
end

local JOINTS = "Distance Friction Gear Motor Mouse Prismatic Pulley Revolute Rope Weld Wheel"
local SHAPES = "Circle Rectangle Polygon Edge Chain"
local FIXTURE_SETTERS = "setSensor setFilterData setCategory setMask setGroupIndex setUserData destroy"

---@param body any
local function reshape(body) touch(records[body], true) end

---@param fixture love.Fixture
local function reshape_by_fixture(fixture)
  if not fixture:isDestroyed() then reshape(fixture:getBody()) end
end

---@param module table<string, function>
---@param name string
local function patch_maker_of_bodies(module, name)
  local original = module[name]
  local born = guard(function(body)
    newborn[#newborn + 1], names[body] = body, source.name()
  end)
  local function after(body, ...)
    born(body)
    return body, ...
  end
  module[name] = original and function(...) return after(original(...)) end
end

---@param types table<string, table<string, function>>
---@param module table<string, function>
local function patch_fixtures(types, module)
  local get_shape = types.Fixture.getShape
  function types.Fixture.getShape(fixture)
    local shape = get_shape(fixture)
    owners[shape] = records[fixture:getBody()]
    return shape
  end
  physics.before(module, "newFixture", reshape)
  physics.before(types.Fixture, FIXTURE_SETTERS, reshape_by_fixture)
  physics.before(types.CircleShape, "setRadius setPoint", function(shape) touch(owners[shape], true) end)
end

---From LÖVE 12 on there are no fixtures: a shape is made on its body, and has the fixture's methods.
---@param types table<string, table<string, function>>
---@param module table<string, function>
local function patch_shapes(types, module)
  physics.before(module, "newFixture", reshape)
  for kind in SHAPES:gmatch("%a+") do
    patch_maker_of_bodies(module, "new" .. kind .. "Body")
    physics.before(module, "new" .. kind .. "Shape", reshape)
    physics.before(types[kind .. "Shape"], FIXTURE_SETTERS .. " setRadius setPoint", function(shape)
      -- A shape may still be made without a body, and then refuses these questions.
      pcall(reshape_by_fixture, shape)
    end)
  end
end

function physics.install()
  local types, module = debug.getregistry(), love.physics --[[@as table<string, function>]]
  local function reshape_both(a, b)
    reshape(a or false)
    reshape(b or false)
  end

  patch_maker_of_bodies(module, "newBody")
  local patch_parts = types.Fixture and patch_fixtures or patch_shapes
  patch_parts(types, module)
  physics.before(types.World, "destroy", function(world)
    physics.settle()
    retire_worlds(function(other) return other ~= world end)
    local file, line = source.caller()
    trace.step(system_of(file), line)
  end)
  physics.before(types.Body, "setPosition setX setY setAngle setTransform setLinearVelocity setAngularVelocity "
    .. "applyLinearImpulse applyAngularImpulse destroy release", function(body) touch(records[body]) end)
  physics.before(types.Body, "setType setActive setBullet setUserData", reshape)
  for kind in JOINTS:gmatch("%a+") do
    physics.before(module, "new" .. kind .. "Joint", reshape_both)
    physics.before(types[kind .. "Joint"] or types.Joint, "destroy", function(joint)
      if not joint:isDestroyed() then reshape_both(joint:getBodies()) end
    end)
  end
end

return physics
