-- Hitstop adapter for LÖVE: an object's own variables, sent as they change, and edited.

local here = (...):gsub("vars$", "")
local fields = require(here .. "fields") ---@module "hitstop.fields"
local json = require(here .. "json") ---@module "hitstop.json"
local trace = require(here .. "trace") ---@module "hitstop.trace"

---What was read to make the text of a field that holds a table. While all that is the same, so is the text.
---@class hitstop.Reading
---@field checks any[] a table, a key and its value, for each leaf
---@field length integer of checks, which may hold nil
---@field sizes any[] a table and how many items it has, for each small table
---@field lists any[] a table and its length, for each large one
---@field leaves integer
---@field volatile? boolean it has a struct of the FFI, which cannot be compared

---@class hitstop.Watch
---@field object table
---@field values table<string, any> each field as last read
---@field count integer
---@field changed string[] the keys of the fields that may have changed since they were sent
---@field pending integer how many of those there are
---@field has_new_keys? boolean
---@field texts table<string, string|number> as last sent
---@field shown integer how many fields have been sent
---@field readings table<string, hitstop.Reading>
---@field leaves integer in all its readings
---@field defaults? table<string, any> what its class gives, until it has a value of its own
---@field indexed? table<string, any> what its metatable last gave, if it is tracked
---@field inherited? string[] the keys that its metatable is asked for
---@field meta? table that metatable
---@field vectors? table<string, {x: number, y: number}> copies of the vectors whose x and y are behind their metatables
---@field has_had_flag? boolean it has had a ground flag

local vars = {
  ---The id of each recorded table that has a position.
  ---@type table<table, integer>
  refs = {},
  ---What stands for each table that holds much of the world, which would be repeated in every object that points to it.
  ---@type table<table, string>
  stand_ins = {},
}

local MAX_DEPTH, MAX_ITEMS, MAX_LEAVES, MAX_FIELDS, MAX_CHARACTERS = 3, 16, 100, 100, 200
-- A table with more items than this is not counted again each time that it is read.
local MAX_COUNTED = 64
local ELLIPSIS = "…"

local refs, stand_ins = vars.refs, vars.stand_ins

---@param text string
---@return string
local function quote(text)
  if #text > MAX_CHARACTERS then
    local characters = 0
    for at in text:gmatch("()[^\128-\191]") do
      characters = characters + 1
      if characters > MAX_CHARACTERS then
        text = text:sub(1, at - 1) .. ELLIPSIS
        break
      end
    end
  end
  -- The address that tostring gives differs from run to run.
  if text:find(": 0x", 1, true) then text = text:gsub(": 0x%x+", "") end
  return json.quote(text)
end

---@param key any
---@param value any
---@return boolean
local function is_shown(key, value)
  if type(value) == "function" then return false end
  if type(key) ~= "string" then return type(key) == "number" end
  return key:sub(1, 2) ~= "__" and not (key == "class" and type(value) == "table")
end

---@param reading hitstop.Reading
---@param holder table
---@param key any
---@return any
local function note(reading, holder, key)
  local checks, length, value = reading.checks, reading.length, rawget(holder, key)
  checks[length + 1], checks[length + 2], checks[length + 3] = holder, key, value
  reading.length = length + 3
  return value
end

---Returns a table's keys in order, and the sorted references among its keys, for a set of objects.
---@param object table
---@param reading hitstop.Reading
---@return (string|number)[] keys, integer[] members, integer total
local function survey(object, reading)
  local keys, members, size, total = {}, {}, 0, 0
  if #object > MAX_COUNTED then
    for i = 1, MAX_ITEMS do
      keys[i] = i
    end
    table.insert(reading.lists, object)
    table.insert(reading.lists, #object)
    return keys, members, #object
  end
  for key, value in next, object do
    size = size + 1
    if is_shown(key, value) then
      keys[#keys + 1], total = key, total + 1
    elseif type(key) == "table" then
      members[#members + 1], total = refs[key], total + 1
      if size <= MAX_COUNTED then note(reading, object, key) end
    end
  end
  if size <= MAX_COUNTED then
    table.insert(reading.sizes, object)
    table.insert(reading.sizes, size)
  end
  table.sort(keys, fields.key_order)
  table.sort(members)
  return keys, members, total
end

local encode

---@param object table
---@param depth integer
---@param reading hitstop.Reading
---@param budget integer
---@return string
local function encode_items(object, depth, reading, budget)
  local keys, members, total = survey(object, reading)
  local is_list = not keys[1] or keys[1] == 1 and keys[#keys] == #keys
  local items = {}
  for i = 1, math.min(#keys, MAX_ITEMS) do
    if reading.leaves >= budget then break end
    local text = encode(note(reading, object, keys[i]), depth + 1, reading, budget)
    items[i] = is_list and text or quote(tostring(keys[i])) .. ":" .. text
  end
  for i = 1, is_list and math.min(#members, MAX_ITEMS - #items) or 0 do
    items[#items + 1] = '{"ref":' .. members[i] .. "}"
  end
  if total > #items then
    items[#items + 1] = (is_list and '"%s %d more"' or '"…":"%s %d more"'):format(ELLIPSIS, total - #items)
  end
  return (is_list and "[%s]" or "{%s}"):format(table.concat(items, ","))
end

---@param value any
---@param depth integer
---@param reading hitstop.Reading
---@param budget integer
---@return string
function encode(value, depth, reading, budget)
  local kind = type(value)
  if kind == "table" then
    local id, stand_in = note(reading, refs, value), note(reading, stand_ins, value)
    if id then return '{"ref":' .. id .. "}" end
    if stand_in then return stand_in end
    local meta = debug.getmetatable(value)
    -- What a weak table holds depends on when garbage was last collected.
    local is_opaque = depth >= MAX_DEPTH or fields.is_class(value) or meta and rawget(meta, "__mode")
    if not is_opaque then return encode_items(value, depth, reading, budget) end
  end
  reading.leaves = reading.leaves + 1
  if kind == "string" then return quote(value) end
  if kind == "number" or kind == "boolean" then return json.encode(value) end
  if kind == "cdata" then
    local x, y = fields.get(value, "x"), fields.get(value, "y")
    reading.volatile = true
    if type(x) == "number" and type(y) == "number" then return json.encode({ x, y }) end
  end
  return kind == "nil" and "null" or '"<' .. (fields.love_type(value) or kind) .. '>"'
end

---@param reading hitstop.Reading
---@return boolean
local function is_stale(reading)
  local checks, sizes, lists = reading.checks, reading.sizes, reading.lists
  for i = 1, reading.length, 3 do
    if not rawequal(rawget(checks[i], checks[i + 1]), checks[i + 2]) then return true end
  end
  for i = 1, #sizes, 2 do
    local size = 0
    for _ in next, sizes[i] do
      size = size + 1
    end
    if size ~= sizes[i + 1] then return true end
  end
  for i = 1, #lists, 2 do
    if #lists[i] ~= lists[i + 1] then return true end
  end
  return reading.volatile == true
end

---@param object table
---@return table<string, any>?
local function defaults_of(object)
  local defaults, visited = nil, {}
  local base = fields.base_of(object)
  while base and not visited[base] and base ~= _G do
    visited[base] = true
    for key, value in next, base do
      if type(key) == "string" and fields.SCALARS[type(value)] and is_shown(key, value) and not fields.is_constant(key) then
        defaults = defaults or {}
        if defaults[key] == nil then defaults[key] = value end
      end
    end
    base = fields.base_of(base)
  end
  return defaults
end

---@param object table
---@return hitstop.Watch
function vars.watch(object)
  return {
    object = object, values = {}, count = -1, changed = {}, pending = 0, texts = {}, shown = 0, readings = {}, leaves = 0,
    defaults = defaults_of(object),
  }
end

---Notes which fields may have changed, and reports whether any that holds a table may have.
---@param watch hitstop.Watch
---@return boolean
function vars.compare(watch)
  local values, changed, pending = watch.values, watch.changed, watch.pending
  local count, added, has_new_link = 0, 0, false
  for key, value in next, watch.object do
    count = count + 1
    local old = values[key]
    if not rawequal(old, value) then
      added = added + (type(old) == "nil" and 1 or 0)
      has_new_link = has_new_link or type(old) ~= type(value) or not fields.SCALARS[type(value)]
      pending = pending + 1
      changed[pending], values[key] = key, value
    end
  end
  if count ~= watch.count + added then
    for key in next, watch.count < 0 and watch.defaults or values do
      if type(rawget(watch.object, key)) == "nil" then
        pending, has_new_link = pending + 1, true
        changed[pending], values[key] = key, nil
      end
    end
  end
  watch.count, watch.pending, watch.has_new_keys = count, pending, watch.has_new_keys or has_new_link
  return has_new_link
end

---Notes a change that comparing the table's own fields does not show.
---@param watch hitstop.Watch
---@param key string
function vars.note_change(watch, key)
  watch.pending = watch.pending + 1
  watch.changed[watch.pending], watch.has_new_keys = key, true
end

---Adds the tables that have changed within to the changed fields, and puts those in an order that is the same in every run.
---@param watch hitstop.Watch
local function complete_changes(watch)
  local changed, pending = watch.changed, watch.pending
  for key, reading in next, watch.readings do
    if is_stale(reading) then
      pending, watch.has_new_keys = pending + 1, true
      changed[pending] = key
    end
  end
  watch.pending = pending
  -- Order matters only to new fields, and to tables, which share a budget.
  if not watch.has_new_keys then return end
  local keys, listed = {}, {}
  for i = 1, pending do
    local key = changed[i]
    if type(key) == "string" and not listed[key] then
      keys[#keys + 1], listed[key] = key, true
    end
  end
  table.sort(keys)
  watch.changed, watch.pending, watch.has_new_keys = keys, #keys, false
end

---@param watch hitstop.Watch
---@param key string
---@return string
local function text_of(watch, key)
  local value, old = watch.values[key], watch.readings[key]
  if old then
    watch.leaves, watch.readings[key] = watch.leaves - old.leaves, nil
  end
  if type(value) == "nil" and watch.indexed then value = watch.indexed[key] end
  if watch.vectors and watch.vectors[key] then value = watch.vectors[key] end
  if type(value) == "nil" and watch.defaults then value = watch.defaults[key] end
  if type(value) == "nil" or not is_shown(key, value) then return "null" end
  if type(value) == "string" then return quote(value) end
  if fields.SCALARS[type(value)] then return json.encode(value) end
  local reading = { checks = {}, length = 0, sizes = {}, lists = {}, leaves = 0 }
  -- A vector is always shown, however much came before it.
  local text = encode(value, 1, reading, math.max(MAX_LEAVES - watch.leaves, 2))
  watch.leaves, watch.readings[key] = watch.leaves + reading.leaves, reading
  return text
end

local heads = setmetatable({}, {
  __index = function(known, key)
    known[key] = json.quote(key) .. ":"
    return known[key]
  end,
})

---Gathers the variables that a comparison has found changed, and reports whether there are any.
---@param entity hitstop.Entity
---@param watch hitstop.Watch
---@return boolean
function vars.gather(entity, watch)
  complete_changes(watch)
  local changed, texts, has_sent, left_out = watch.changed, watch.texts, false, 0
  for i = 1, watch.pending do
    local key = changed[i]
    local value, old = watch.values[key], texts[key]
    local text ---@type string|number
    if type(value) == "number" and old and not watch.readings[key] then
      -- As a number, nan would differ from itself and be sent in every frame.
      text = value == value and value or "nan"
    else
      text = type(key) == "string" and text_of(watch, key) or "null"
    end
    if text ~= (old or "null") and not old and watch.shown >= MAX_FIELDS then
      left_out = left_out + 1
    elseif text ~= (old or "null") then
      texts[key], watch.shown, has_sent = text, watch.shown + (old and 0 or 1), true
      trace.variable(entity, heads[key], text)
    end
  end
  watch.pending = 0
  if left_out > 0 and not texts[ELLIPSIS] then
    texts[ELLIPSIS] = ('"%s %d more"'):format(ELLIPSIS, left_out)
    trace.variable(entity, heads[ELLIPSIS], texts[ELLIPSIS])
  end
  return has_sent
end

---@param value any
---@return boolean
local function is_mark(value)
  if type(value) == "table" then return value.ref ~= nil and next(value, next(value)) == nil end
  return type(value) == "string" and (value:find("^<[%w_]+>$") or value:find("^" .. ELLIPSIS .. " %d+ more$")) ~= nil
end

---Writes the leaves that differ, in place. Returns why it could not.
---@param holder any
---@param key string|number
---@param new any
---@return string? error
local function write(holder, key, new)
  local old = fields.get(holder, key)
  if is_mark(new) or type(old) == "string" and type(new) == "string" and quote(old) == json.quote(new) then return nil end
  if type(new) == "table" and type(old) == "cdata" then
    old.x, old.y = new[1], new[2]
  elseif type(new) == "table" and type(old) == "table" then
    for name, item in pairs(new) do
      local problem = write(old, rawget(old, name) == nil and tonumber(name) or name, item)
      if problem then return problem end
    end
  elseif type(old) == type(new) or type(old) == "nil" or type(new) == "nil" and fields.SCALARS[type(old)] then
    rawset(holder, key, new)
  else
    return ("%s is a %s, and cannot be set to a %s"):format(key, type(old), type(new))
  end
end

---Obeys an edit of these fields.
---@param watch hitstop.Watch
---@param key string
---@param value hitstop.Json
---@return string? error
function vars.edit(watch, key, value)
  if key == ELLIPSIS then return nil end
  local indexed, axes = watch.indexed, watch.vectors and watch.vectors[key]
  if axes then
    local vector, problem = fields.get_as_the_game_does(watch.object, key), write(watch.vectors, key, value)
    vector.x, vector.y = axes.x, axes.y
    return problem
  end
  if not indexed or type(indexed[key]) == "nil" then return write(watch.object, key, value) end
  local copy = { [key] = indexed[key] }
  local problem = write(copy, key, value)
  -- A field of its own would hide the game's from then on.
  if not rawequal(copy[key], indexed[key]) then watch.object[key] = copy[key] end
  return problem
end

return vars
