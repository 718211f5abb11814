-- Hitstop adapter for LÖVE: the globals, and each file's locals, as tables that can be recorded like any other.

local here = (...):gsub("scopes$", "")
local fields = require(here .. "fields") ---@module "hitstop.fields"
local source = require(here .. "source") ---@module "hitstop.source"

---@class hitstop.Scope
---@field name string
---@field values table<string, number|string|boolean>
---@field refresh fun() reads the variables into values
---@field store fun(name: string) writes one of values back

local scopes = {}

local by_file = {} ---@type table<string, hitstop.Scope>
local upvalues = {} ---@type table<string, table<string, hitstop.Node>>

---@param name any
---@return boolean
local function is_variable(name) return type(name) == "string" and name:byte() ~= ("_"):byte() and not fields.is_constant(name) end

local global_values, is_global_variable = {}, {}

---@type hitstop.Scope
local globals = {
  name = "globals",
  values = global_values,
  refresh = function()
    for name in next, global_values do
      if not fields.SCALARS[type(rawget(_G, name))] then global_values[name] = nil end
    end
    for name, value in next, _G do
      if fields.SCALARS[type(value)] then
        if is_global_variable[name] == nil then is_global_variable[name] = is_variable(name) end
        if is_global_variable[name] then global_values[name] = value end
      end
    end
  end,
  store = function(name) rawset(_G, name, global_values[name]) end,
}

---@param file string
---@return hitstop.Scope
local function scope_of(file)
  local values = {}
  return {
    name = file,
    values = values,
    refresh = function()
      for name, node in next, upvalues[file] do
        local _, value = debug.getupvalue(node.value, node.upvalue)
        if not fields.SCALARS[type(value)] then value = nil end
        values[name] = value
      end
    end,
    store = function(name)
      local node = upvalues[file][name]
      if node then debug.setupvalue(node.value, node.upvalue, values[name]) end
    end,
  }
end

---Returns the scopes of the upvalues that a walk has reached.
---@param reached hitstop.Node[]
---@return hitstop.Scope[]
function scopes.of(reached)
  local list, listed = { globals }, {}
  for _, node in ipairs(reached) do
    -- One that holds a table or a function is followed by the walk.
    if node.upvalue and not node.held[1] and not node.holder and is_variable(node.name) then
      local file = (source.place_of(node.value) or ""):gsub(":%d+$", "")
      if not listed[file] then
        listed[file], upvalues[file], by_file[file] = true, {}, by_file[file] or scope_of(file)
        list[#list + 1] = by_file[file]
      end
      upvalues[file][node.name] = upvalues[file][node.name] or node
    end
  end
  return list
end

return scopes
