-- Hitstop adapter for LÖVE: which of the game's tables are entities, among those that it tracks and those that the walk finds.

local here = (...):gsub("tables$", "")
local facts = require(here .. "facts") ---@module "hitstop.facts"
local fields = require(here .. "fields") ---@module "hitstop.fields"
local graph = require(here .. "graph") ---@module "hitstop.graph"
local json = require(here .. "json") ---@module "hitstop.json"
local layout = require(here .. "layout") ---@module "hitstop.layout"
local maps = require(here .. "maps") ---@module "hitstop.maps"
local options = require(here .. "options") ---@module "hitstop.options"
local physics = require(here .. "physics") ---@module "hitstop.physics"
local records = require(here .. "records") ---@module "hitstop.records"
local scopes = require(here .. "scopes") ---@module "hitstop.scopes"
local shapes = require(here .. "shapes") ---@module "hitstop.shapes"
local trace = require(here .. "trace") ---@module "hitstop.trace"
local vars = require(here .. "vars") ---@module "hitstop.vars"
local walk = require(here .. "walk") ---@module "hitstop.walk"

---A table with variables and no shape. It becomes an entity when one of them changes, so that constants and settings never do.
---@class hitstop.Candidate
---@field object table
---@field scope? hitstop.Scope
---@field values table<string, any>

local tables = {
  discovers = true,
  ---@type hitstop.Record[]
  all = {},
  ---The places of the buttons that were found.
  ---@type hitstop.Node[]
  buttons = {},
  ---Is told of each table that a walk has newly classified.
  ---@type fun(node: hitstop.Node)
  on_found = function(_) end,
}

-- Above this many records, those that have not changed for a while take turns, so many in a frame.
local FEW_RECORDS, IDLE_FRAMES, IDLE_A_FRAME = 200, 120, 1000
local MAX_CANDIDATES = 300
local OWN_NAMES = { "name", "type", "kind" }
local PHYSICS_KEYS = fields.set_of("collider physics phys physical body")
local PART_LISTS = fields.set_of("hitboxes hurtboxes boxes parts sensors colliders")
local PLAYERS = fields.set_of("player hero")
local WEAK = { __mode = "k" }

local groups = {} ---@type hitstop.Group[]
local by_object = {} ---@type table<table, hitstop.Record>
local active, idle, idle_turn = {}, {}, 0 ---@type hitstop.Record[], hitstop.Record[], integer
local candidates = {} ---@type hitstop.Candidate[]
local first_values = setmetatable({}, WEAK) ---@type table<table, table<string, any>>
local has_changed, broken = setmetatable({}, WEAK), setmetatable({}, WEAK) ---@type table<table, boolean>, table<table, boolean>
local announced = setmetatable({}, WEAK) ---@type table<hitstop.Facts, boolean>
local census, is_outdated, last_bodies = 0, true, 0

---@param name string
---@param given table|fun(): table?
---@param said hitstop.TrackOptions
function tables.track(name, given, said)
  local at = #groups + 1
  for i, group in ipairs(groups) do
    if group.name == name then at = i end
  end
  groups[at], is_outdated, trace.has_named = options.group(name, given, said), true, true
end

---Has the next look take a new census.
function tables.outdate() is_outdated = true end

---@param thing any a table, a body of love.physics, or a tile map's name
---@return hitstop.Entity?
function tables.entity(thing)
  local record = by_object[thing]
  if record then return record.entity end
  for _, each in ipairs(type(thing) == "table" and tables.all or {}) do
    if rawequal(each.rect, thing) then return each.entity end
  end
  return physics.entity(thing) or maps.entity(thing)
end

---@param object any
---@return hitstop.Record?
function tables.record(object) return by_object[object] end

function records.id_of(thing)
  local entity = tables.entity(thing)
  return entity and entity.id
end

---@param object table
---@param node? hitstop.Node
---@param entity hitstop.Entity
---@return hitstop.Record
local function adopt(object, node, entity)
  local class, name = facts.class_of(object), node and node.name
  local is_listed = node ~= nil and type(node.key) ~= "string"
  local record = {
    object = object, item = object, entity = entity, watch = vars.watch(object), marks = {}, size = {}, changed_at = trace.frame, seen = 0,
    is_stale = true, identity = { type = "table", class = class, name = name, path = node and walk.path_of(node) },
    label = fields.first(object, OWN_NAMES, "string") or class or name and (is_listed and fields.singular(name) or name) or "table",
  }
  by_object[object], entity.record = record, record
  return record
end

---@param record hitstop.Record
local function forget(record)
  by_object[record.object], vars.refs[record.object] = nil, nil
  if record.entity.record == record then record.entity.record = nil end
  if not record.body then trace.destroy(record.entity) end
end

---Counts a record in this census.
---@param record hitstop.Record
---@param found? hitstop.Layout
---@param group? hitstop.Group
---@param rect? table
local function enrol(record, found, group, rect)
  if group ~= record.group then
    record.group, record.marks, record.is_stale = group, {}, true
  end
  local has_other_layout = (found and (found.shape or "")) ~= (record.layout and (record.layout.shape or ""))
  if has_other_layout or not rawequal(rect, record.rect) then
    record.layout, record.rect, record.is_stale = found, rect, true
  end
  vars.refs[record.object] = (record.layout or record.body) and record.entity.id or nil
  record.seen, tables.all[#tables.all + 1] = census, record
end

local RECT = layout.of({ x = 0, y = 0, w = 0, h = 0 })

---@param group hitstop.Group
local function enrol_group(group)
  local newcomers = {}
  for _, member in ipairs(group.members) do
    local object = member.object
    local record, node = by_object[object], graph.known(object)
    local has_body = node and node.facts and node.facts.body
    if not (has_body or broken[object] or record and record.seen == census) then
      local found = record and record.group == group and record.layout and record.layout.shape and record.layout
        or options.layout_of(member.rect or object)
      if record then
        enrol(record, found, group, member.rect)
      elseif found or not group.is_collection then
        local x, y = 0, 0 ---@type number?, number?
        if found then
          x, y = layout.read(found, member.rect or object)
        end
        newcomers[#newcomers + 1] = { member = member, layout = found, x = x or 0, y = y or 0, at = #newcomers }
      elseif not member.key then
        trace.problem(("an item of hitstop.track(%q) has no position"):format(group.name), "give it x and y, pos or position")
      end
    end
  end
  table.sort(newcomers, function(a, b) return a.y < b.y or a.y == b.y and (a.x < b.x or a.x == b.x and a.at < b.at) end)
  for _, new in ipairs(newcomers) do
    local member = new.member
    if not by_object[member.object] then
      local record = adopt(member.object, graph.known(member.object), trace.create(not new.layout))
      record.label, record.identity.name = shapes.name_in(member.object) or member.key or group.name, group.name
      enrol(record, new.layout, group, member.rect)
    end
  end
end

---@param object table
---@param scope? hitstop.Scope
local function consider(object, scope)
  if #candidates >= MAX_CANDIDATES then return end
  if not first_values[object] then
    if scope then scope.refresh() end
    first_values[object] = {}
    for key, value in next, object do
      if type(key) == "string" and fields.SCALARS[type(value)] then first_values[object][key] = value end
    end
  end
  candidates[#candidates + 1] = { object = object, scope = scope, values = first_values[object] }
end

---@return boolean
local function promote_candidates()
  local any = false
  for _, candidate in ipairs(candidates) do
    if candidate.scope then candidate.scope.refresh() end
    for key, value in next, candidate.values do
      local now = rawget(candidate.object, key)
      if not rawequal(now, value) and value == value and type(now) ~= "nil" then
        has_changed[candidate.object], any = true, true
      end
    end
  end
  return any
end

---Gives a body of love.physics the variables of the table that holds it.
---@param node hitstop.Node
local function enrol_holder_of_body(node)
  local entity = physics.entity(node.facts.body)
  local parent = node.parent
  local is_wrapper = PHYSICS_KEYS[node.key] and parent and parent.facts and parent.key ~= "" and parent.depth > 1
  local holder = is_wrapper and parent or node
  local record = by_object[holder.value]
  if not entity or entity.record and entity.record.seen == census or record and record.seen == census and record.group then return end
  if record and record.entity ~= entity then forget(record) end
  record = by_object[holder.value] or adopt(holder.value, holder, entity)
  record.body = node.facts.body
  enrol(record, nil)
end

---@param node hitstop.Node
---@return boolean
local function holds_a_wrapped_body(node)
  for key in pairs(PHYSICS_KEYS) do
    local child = node.held[key] and graph.known(node.held[key])
    if child and child.facts and child.facts.body then return true end
  end
  return false
end

---Reports whether a table is only where its holder keeps its own position or shape.
---@param node hitstop.Node
---@return boolean
local function is_field_of_a_body(node)
  local found = node.parent and node.parent.facts and node.parent.facts.layout
  return found ~= nil and (found.box == node.key or found.position ~= nil and found.position[1] == node.key)
end

---@param node hitstop.Node
---@param world? table
local function enrol_found(node, world)
  local object, known = node.value, node.facts --[[@as hitstop.Facts]]
  local record = by_object[object]
  if record and record.seen == census then
    record.world = world or record.world
    return
  end
  if known.body then return enrol_holder_of_body(node) end
  if not world then
    -- A dead enemy may live on as another's target, and an item that has left bump's world no longer collides.
    if node.was_listed == nil then node.was_listed = node.listed_at == node.visit end
    local has_left_its_list = node.was_listed and node.listed_at ~= node.visit and not PLAYERS[node.name]
    local is_remnant = node.holder and node.was_free or node.was_in_bump or has_left_its_list
    local is_of_a_class = node.parent and node.parent.facts and node.parent.facts.is_class
    if is_remnant or is_of_a_class or node.is_ui or is_field_of_a_body(node) then return end
    if known.has_scalars and holds_a_wrapped_body(node) then return end
    local is_alive = known.layout and (PLAYERS[node.name] or fields.get(object, "update") ~= nil)
    if not (known.is_solid_shape or is_alive or has_changed[object]) then
      local is_at_the_top = not node.holder and (node.depth <= 1 or known.is_scene or node.leads)
      if known.has_scalars and node.key ~= "" and (is_at_the_top or known.layout and node.size > 3) then consider(object) end
      return
    end
  end
  if record and record.body then forget(record) end
  record = by_object[object] or adopt(object, node, trace.create(true))
  record.world, node.was_in_bump = world, world ~= nil
  record.identity.root = node.parent and node.parent.value == package.loaded or nil
  enrol(record, world and RECT or known.layout, nil, world and world.rects[object])
end

---Marks the tables through which a body or a map was found. Other objects point to them, and must not copy them.
---@param node hitstop.Node
local function mark_holders(node)
  local holder = node.parent
  while holder and holder.leads ~= census and not (holder.facts and holder.facts.is_solid_shape) do
    holder.leads = census
    local is_object = holder.facts and (holder.facts.has_scalars or holder.facts.is_bump or debug.getmetatable(holder.value))
    if is_object and not holder.holder and holder.key ~= "" then
      local record = by_object[holder.value]
      local reference = record and '{"ref":' .. record.entity.id .. "}"
      vars.stand_ins[holder.value] = reference or json.quote("<" .. (facts.class_of(holder.value) or "table") .. ">")
    end
    holder = holder.parent
  end
end

---@param record hitstop.Record
---@param node hitstop.Node
local function find_parent(record, node)
  local holder, step = node.holder, node
  if type(step.key) ~= "string" and PART_LISTS[fields.last_word(node.name or "")] then step = node.parent or node end
  -- A state of the holder's state machine may keep its hitbox.
  while holder and step.parent and step.parent ~= holder and step.parent.facts and type(step.key) == "string" do
    step = step.parent --[[@as hitstop.Node]]
  end
  local is_in_field = step.parent == holder and type(step.key) == "string"
  local parent = is_in_field and holder and by_object[holder.value] or nil
  if parent ~= record.parent and parent ~= record then
    record.parent, record.is_stale = parent, true
  end
end

---@param reached hitstop.Node[]
local function enrol_reached(reached)
  local grid_nodes, has_level_of_bodies = {}, physics.has_scenery()
  for _, node in ipairs(reached) do
    for _, item in ipairs(node.facts and node.facts.is_bump and node.children or {}) do
      if item.facts and node.value.rects[item.value] and not broken[item.value] then
        enrol_found(item, node.value)
        has_level_of_bodies = true
      end
    end
  end
  for _, node in ipairs(reached) do
    local known = node.facts
    if known and known.grid then
      grid_nodes[#grid_nodes + 1] = not (has_level_of_bodies or node.is_ui or node.holder and node.was_free) and node or nil
      mark_holders(node)
    elseif known and known.is_button then
      tables.buttons[#tables.buttons + 1] = node
    elseif known and not (known.is_class or known.is_bump or broken[node.value]) then
      enrol_found(node)
    end
  end
  for _, scope in ipairs(scopes.of(reached)) do
    if has_changed[scope.values] then
      local record = by_object[scope.values] or adopt(scope.values, nil, trace.create(true))
      record.scope, record.label, record.identity.name, record.identity.root = scope, scope.name, scope.name, true
      enrol(record, nil)
    else
      consider(scope.values, scope)
    end
  end
  return grid_nodes
end

local function sort_by_activity()
  active, idle = {}, {}
  for _, record in ipairs(tables.all) do
    local list = #tables.all > FEW_RECORDS and not record.is_stale and trace.frame - record.changed_at > IDLE_FRAMES and idle or active
    list[#list + 1] = record
  end
end

---@return hitstop.Node[] grids
local function take_census()
  census = census + 1
  local roots = physics.user_data()
  for _, group in ipairs(groups) do
    roots[#roots + 1] = { name = group.name, value = group.value }
  end
  local reached, before = walk.run(tables.discovers, roots), tables.all
  tables.all, tables.buttons, candidates = {}, {}, {}
  for _, group in ipairs(groups) do
    enrol_group(group)
  end
  local grid_nodes = tables.discovers and enrol_reached(reached) or {}
  for _, record in ipairs(before) do
    if record.seen ~= census and by_object[record.object] == record then forget(record) end
  end
  for object in pairs(vars.stand_ins) do
    local node = graph.known(object)
    if not (node and node.leads == census) then vars.stand_ins[object] = nil end
  end
  for _, node in ipairs(reached) do
    local record = node.facts and by_object[node.value]
    node.is_read = record ~= nil
    if record and (record.layout or record.body) then
      find_parent(record, node)
      mark_holders(node)
    end
    if node.facts and not announced[node.facts] then
      announced[node.facts] = true
      tables.on_found(node)
    end
  end
  graph.schedule()
  sort_by_activity()
  return grid_nodes
end

---Compares a record's variables with the game's. One that holds another table than it did may hold a new body.
---@param record hitstop.Record
local function compare(record)
  if record.scope then record.scope.refresh() end
  local node = vars.compare(record.watch) and graph.known(record.object)
  if node and graph.refresh(node) then is_outdated = true end
end

---@param list hitstop.Record[]
---@param progress {at: integer} the last record that was begun
local function gather_rest(list, progress)
  for i = progress.at + 1, #list do
    local record = list[i]
    progress.at = i
    if by_object[record.object] == record and not (record.body and physics.entity(record.body) ~= record.entity) then
      if record.watch.count < 0 then compare(record) end
      records.describe(record)
    end
  end
end

---Gathers what a comparison has found. An error of ours costs only one record.
---@param list hitstop.Record[]
local function gather(list)
  local progress = { at = 0 }
  while progress.at < #list do
    -- With a pcall for each record, LuaJIT would not compile the loop.
    local ok, problem = pcall(gather_rest, list, progress)
    if not ok then
      local record = list[progress.at]
      trace.problem(("%s cannot be read, and is left out: %s"):format(record.label, problem),
        "check its fields, and the options of its track")
      broken[record.object], is_outdated = true, true
      forget(record)
    end
  end
end

---Gathers what has changed in one record.
---@param record hitstop.Record
function tables.describe(record)
  compare(record)
  gather({ record })
end

local function describe_some_idle()
  local some = {}
  for i = 1, math.min(#idle, IDLE_A_FRAME) do
    idle_turn = idle_turn % #idle + 1
    some[i] = idle[idle_turn]
    compare(some[i])
  end
  gather(some)
  for _, record in ipairs(some) do
    if record.changed_at == trace.frame then is_outdated = true end
  end
end

local last_thorough = -1

---Gathers all that has changed.
---@param is_thorough? boolean whether to look also at the tile maps, and at some of what seldom changes
function tables.look(is_thorough)
  local takes_turns = is_thorough == true and last_thorough ~= trace.frame
  if takes_turns then last_thorough = trace.frame end
  for _, group in ipairs(groups) do
    is_outdated = options.refresh(group) or is_outdated
  end
  for _, record in ipairs(active) do
    compare(record)
  end
  local has_new_links = graph.scan(takes_turns)
  local has_new_state = promote_candidates()
  local grid_nodes
  if is_outdated or has_new_links or has_new_state or physics.introduced ~= last_bodies or walk.is_outdated() then
    is_outdated, last_bodies = false, physics.introduced
    grid_nodes = take_census()
  elseif takes_turns and trace.frame % IDLE_FRAMES == 0 then
    sort_by_activity()
  end
  gather(active)
  if takes_turns then describe_some_idle() end
  if grid_nodes then maps.keep(grid_nodes, tables.all) end
  if is_thorough or grid_nodes then maps.look() end
end

---Returns roughly how many fields a look reads.
---@return integer
function tables.cost() return graph.cost + 12 * #active + 4 * #candidates end

return tables
