-- Hitstop adapter for LÖVE: the game's tables, functions and upvalues, and which of them holds which.
--
-- Each is a node that remembers what it held. Comparing is cheap, so it is done often, and the graph is walked only after a change.

local here = (...):gsub("graph$", "")
local fields = require(here .. "fields") ---@module "hitstop.fields"
local source = require(here .. "source") ---@module "hitstop.source"
local trace = require(here .. "trace") ---@module "hitstop.trace"

---@class hitstop.Node
---@field value any a table or a function, or for an upvalue a function that has it
---@field upvalue? integer that upvalue's number
---@field id any what it is listed under
---@field serial integer
---@field keys (string|number|boolean)[] of its children, with true for a member of a set
---@field children hitstop.Node[]
---@field held table<any, any> the tables, functions and userdata that it had
---@field size integer how many fields it had
---@field links integer how many of them are held
---@field length integer
---@field changed_at integer the frame in which it last changed
---@field members? table read in place of the table itself, for its keys only
---@field sealed? boolean nothing in it is followed
---@field facts? hitstop.Facts what it is, which is worked out again after a change
---@field visit? integer the last walk that reached it
---@field parent? hitstop.Node
---@field key? string|number|boolean
---@field name? string
---@field depth? integer
---@field is_ui? boolean
---@field holder? hitstop.Node the body through which it was reached, if there was no other way
---@field was_free? boolean it has been reached other than through a body
---@field leads? integer the last census in which a body or a tile map was found through it
---@field is_read? boolean its variables are recorded, and comparing those shows when it has changed
---@field listed_at? integer the last walk that reached it as an item of a list, other than through a body
---@field was_listed? boolean it was one when it was first reached
---@field was_in_bump? boolean
---@field is_dormant? boolean
---@field born integer

local graph = {
  ---The game's function for each that stands in its place.
  ---@type table<function, function>
  originals = setmetatable({}, { __mode = "k" }),
  ---How many fields one scan reads.
  cost = 0,
}

-- This many fields are compared at every scan. The rest take turns, unless they have changed lately.
local EAGER_FIELDS, LAZY_FIELDS, RECENT_FRAMES = 6000, 3000, 600
-- A table with more items than this, none of them a table, is data.
local DATA_ITEMS = 32
-- What seldom comes to hold a table is compared in one frame of so many.
local QUIET_FRAMES = 16
local LINKS = fields.set_of("table function userdata")

local nodes = {} ---@type table<any, hitstop.Node>
local serial = 0
local eager, lazy, lazy_lists, turn = {}, {}, {}, 0 ---@type hitstop.Node[], hitstop.Node[], hitstop.Node[], integer
local quiet = {} ---@type hitstop.Node[] classes, data and upvalues that hold no table
local foreign = {} ---@type table<any, boolean>

---Keeps a table out of the graph.
---@param value any
function graph.exclude(value)
  if type(value) == "table" then foreign[value] = true end
end

---@param id any
---@param value any
---@return hitstop.Node
local function create(id, value)
  serial = serial + 1
  local node = {
    id = id, value = value, serial = serial, keys = {}, children = {}, held = {}, size = -1, links = 0, length = 0,
    changed_at = -RECENT_FRAMES, born = trace.frame,
  }
  nodes[id] = node
  return node
end

---Games make vectors anew in every frame, and nothing is found through one.
---@param value table
---@return boolean
local function is_vector(value)
  local size = 0
  for key, item in next, value do
    size = size + 1
    if type(item) ~= "number" or not (key == "x" or key == "y" or key == "z" or key == 1 or key == 2) then return false end
  end
  return size >= 2
end

---Returns the node for a value, if it is one to follow.
---@param value any
---@return hitstop.Node?
function graph.node_for(value)
  if type(value) == "function" then
    value = graph.originals[value] or value
    return nodes[value] or debug.getupvalue(value, 1) and source.place_of(value) and create(value, value) or nil
  end
  if type(value) ~= "table" or foreign[value] then return nil end
  if nodes[value] then return nodes[value] end
  local meta = debug.getmetatable(value)
  -- What a weak table holds depends on when garbage was last collected.
  if meta and rawget(meta, "__mode") or is_vector(value) then return nil end
  return create(value, value)
end

---@param value any
---@return hitstop.Node?
function graph.known(value) return nodes[value] end

---@param object table
---@return string
local function fingerprint(object)
  local words = {}
  for key, value in next, object do
    if type(key) == "string" and fields.SCALARS[type(value)] then words[#words + 1] = key .. "=" .. tostring(value) end
  end
  for _, key in ipairs({ "pos", "position" }) do
    local vector = rawget(object, key)
    words[#words + 1] = vector and ("%s %s"):format(fields.get(vector, "x"), fields.get(vector, "y")) or nil
  end
  table.sort(words)
  return table.concat(words, " ")
end

---Puts the members of a set in an order that is the same in every run: those that are known, and then the others by what they hold.
---@param members table[]
---@param set table
function graph.sort_members(members, set)
  local prints = {}
  for _, member in ipairs(members) do
    if not nodes[member] then
      local value = rawget(set, member)
      prints[member] = (type(value) == "table" and fingerprint(value) or "") .. fingerprint(member)
    end
  end
  table.sort(members, function(a, b)
    if prints[a] and prints[b] then return prints[a] < prints[b] end
    if prints[a] or prints[b] then return prints[b] ~= nil end
    return nodes[a].serial < nodes[b].serial
  end)
end

---@alias hitstop.AddChild fun(key: string|number|boolean, child?: hitstop.Node)

---@param node hitstop.Node
---@param add hitstop.AddChild
local function list_fields(node, add)
  local object = node.members or node.value
  local held, keys, members, size, links = {}, {}, {}, 0, 0
  for key, value in next, object do
    size = size + 1
    if type(key) == "table" or LINKS[type(value)] then
      held[key], links = value, links + 1
      if type(key) == "table" then
        members[#members + 1] = key
      elseif not node.members and (type(key) == "string" or type(key) == "number") then
        keys[#keys + 1] = key
      end
    end
  end
  node.held, node.size, node.links, node.length = held, size, links, #object
  if node.sealed then return end
  table.sort(keys, fields.key_order)
  for _, key in ipairs(keys) do
    add(key, graph.node_for(held[key]))
  end
  graph.sort_members(members, object)
  for _, member in ipairs(members) do
    add(true, graph.node_for(member))
    if not node.members then add(true, graph.node_for(held[member])) end
  end
  add("__index", graph.node_for(debug.getmetatable(node.value)))
end

---Functions of one file share their upvalues, so each upvalue is a node, which is read once for all of them.
---@param node hitstop.Node
---@param add hitstop.AddChild
local function list_upvalues(node, add)
  node.size = 0
  for i = 1, debug.getinfo(node.value, "u").nups do
    local id = debug.upvalueid(node.value, i)
    if not nodes[id] then create(id, node.value).upvalue = i end
    add((debug.getupvalue(node.value, i)), nodes[id])
  end
end

---Lists a node's children again, and reports whether they differ.
---@param node hitstop.Node
---@return boolean
function graph.expand(node)
  local keys, children, size = {}, {}, node.size
  local differs = false
  local function add(key, child)
    if not child then return end
    local at = #children + 1
    keys[at], children[at] = key, child
    differs = differs or node.children[at] ~= child or node.keys[at] ~= key
  end
  if node.upvalue then
    local name, value = debug.getupvalue(node.value, node.upvalue)
    node.held, node.size = { LINKS[type(value)] and value or nil }, 1
    add(name, graph.node_for(value))
  elseif type(node.value) == "function" then
    list_upvalues(node, add)
  else
    list_fields(node, add)
  end
  differs = differs or #children ~= #node.children or size ~= node.size
  node.keys, node.children = keys, children
  return differs
end

---@param node hitstop.Node
---@return boolean
local function has_changed(node)
  if node.upvalue then
    local _, value = debug.getupvalue(node.value, node.upvalue)
    return not rawequal(node.held[1], LINKS[type(value)] and value or nil)
  end
  local held, size, links = node.held, 0, 0
  for key, value in next, node.members or node.value do
    size = size + 1
    local kind = type(value)
    if kind == "table" or kind == "function" or kind == "userdata" or type(key) == "table" then
      if not rawequal(held[key], value) then return true end
      links = links + 1
    end
  end
  return size ~= node.size or links ~= node.links
end

---Brings a node up to date, and reports whether the graph must be walked again.
---@param node hitstop.Node
---@return boolean
function graph.refresh(node)
  if not has_changed(node) then return false end
  local body_key = node.facts and node.facts.body_key
  local has_other_body = body_key and not rawequal(rawget(node.value, body_key), node.facts.body)
  if not (graph.expand(node) or has_other_body) then return false end
  node.facts, node.changed_at = nil, trace.frame
  return true
end

---Compares the nodes with the game, and reports whether the graph must be walked again.
---@param with_lazy boolean whether some of those that take turns have theirs
---@return boolean
function graph.scan(with_lazy)
  local changed = false
  for i = 1, #eager do
    changed = graph.refresh(eager[i]) or changed
  end
  for _, node in ipairs(lazy_lists) do
    if #node.value ~= node.length then changed = graph.refresh(node) or changed end
  end
  for i = trace.frame % QUIET_FRAMES + 1, with_lazy and #quiet or 0, QUIET_FRAMES do
    changed = graph.refresh(quiet[i]) or changed
  end
  local budget = with_lazy and LAZY_FIELDS or 0
  for _ = 1, #lazy do
    if budget <= 0 then break end
    turn = turn % #lazy + 1
    budget = budget - lazy[turn].size - 1
    changed = graph.refresh(lazy[turn]) or changed
  end
  return changed
end

---@param node hitstop.Node
---@return boolean
local function seldom_changes(node)
  if node.upvalue then
    local _, value = debug.getupvalue(node.value, node.upvalue)
    return type(value) == "function" or type(value) == "number" or type(value) == "string" or type(value) == "userdata"
  end
  local is_data = node.size > DATA_ITEMS or node.size > 0 and node.parent ~= nil and node.parent.is_read
  return node.links == 0 and is_data or node.sealed or node.facts ~= nil and node.facts.is_class == true
end

local reached_before = {} ---@type hitstop.Node[]

---Keeps the nodes that a walk has reached, and lets go of all others, so that the game can free them.
---@param reached hitstop.Node[]
---@param visit integer
function graph.keep(reached, visit)
  local kept = {}
  for _, node in ipairs(reached) do
    kept[node.id] = node
  end
  -- A child that the walk passed over stays the same node, in case a later walk takes it.
  for _, node in ipairs(reached) do
    for _, child in ipairs(node.children) do
      kept[child.id] = child
    end
  end
  for _, node in ipairs(reached_before) do
    if node.visit ~= visit then
      node.keys, node.children, node.held, node.size, node.parent, node.holder = {}, {}, {}, -1, nil, nil
    end
  end
  nodes, reached_before = kept, reached
end

---Decides which nodes are compared at every scan, and which take turns.
function graph.schedule()
  eager, lazy, quiet, lazy_lists, graph.cost = {}, {}, {}, {}, 0
  for _, node in ipairs(reached_before) do
    if not node.is_read and (node.upvalue or type(node.value) == "table") then
      local has_room = graph.cost + node.size < EAGER_FIELDS or node.size == 0
      if trace.frame - node.changed_at < RECENT_FRAMES and not node.sealed or has_room and not seldom_changes(node) then
        eager[#eager + 1], graph.cost = node, graph.cost + node.size + 1
      else
        table.insert(seldom_changes(node) and quiet or lazy, node)
        if node.length > 0 and not node.sealed then lazy_lists[#lazy_lists + 1] = node end
      end
    end
  end
end

return graph
