-- Hitstop adapter for LÖVE: finds what is in the game's world by walking from its globals, modules, callbacks and main loop.

local here = (...):gsub("walk$", "")
local facts = require(here .. "facts") ---@module "hitstop.facts"
local fields = require(here .. "fields") ---@module "hitstop.fields"
local graph = require(here .. "graph") ---@module "hitstop.graph"
local source = require(here .. "source") ---@module "hitstop.source"
local trace = require(here .. "trace") ---@module "hitstop.trace"

local walk = {
  ---The frame in which each table's update or draw was last called, and the last in which any such draw was.
  ---@type table<table, integer>
  called = setmetatable({}, { __mode = "k" }),
  last_drawn = -1,
  ---The locals of the game's main loop, by name.
  ---@type table<string, any>
  locals = {},
}

local MAX_NODES = 60000
-- Nothing under these names is in the world.
local ASSETS = fields.set_of([[quads frames anim anims animation animations fonts sounds sfx music textures images tileset tilesets atlas
  spritesheet sheet cache defs definitions templates prefabs blueprints prototypes archetypes palette shaders spawns spawnpoints]])
local INTERFACE = fields.set_of("ui gui hud menu menus widget widgets panel panels dialog dialogue tooltip toolbar healthbar")
-- Lists of which only the one that is being played is in the world.
local LEVEL_LISTS = fields.set_of("levels rooms maps stages worlds layouts areas zones floors chapters")
local SCENE_METHODS = { "enter", "load", "init", "leave", "exit" }
local LIBRARIES = "package string table math io os debug coroutine jit bit ffi utf8 socket socket.core jit.opt jit.util enet mime ltn12"

local visit = 0
local reached = {} ---@type hitstop.Node[]
local bodies = {} ---@type hitstop.Node[] those whose fields are yet to be followed
local level_lists, scenes = {}, {} ---@type hitstop.Node[], hitstop.Node[]
local choices = {} ---@type {value: any, read: fun(): any}[] the variables that say which level is being played
local followed, followed_bodies = 0, 0

function walk.install()
  for name in LIBRARIES:gmatch("%S+") do
    graph.exclude(package.loaded[name])
  end
  for name, module in pairs(package.loaded) do
    if name:find("^love%.") or name:sub(1, #here) == here then graph.exclude(module) end
  end
  graph.exclude(rawget(_G, "arg"))
  graph.exclude(rawget(love, "handlers"))
end

---@param node hitstop.Node
---@param parent? hitstop.Node
---@param key string|number|boolean
local function name_after(node, parent, key)
  node.parent, node.key = parent, key
  if type(key) ~= "string" then
    node.name = parent and parent.name
  elseif parent and parent.value == package.loaded then
    node.name = key:gsub("[./]init$", ""):match("[^./]*$")
  else
    node.name = key
  end
end

---Reports whether a second way to a table says better what it is: "player" beats "entities[1]" and "target", and "Enemy" beats "enemy".
---@param node hitstop.Node
---@param parent hitstop.Node
---@param key string|number|boolean
---@return boolean
local function is_better_name(node, parent, key)
  -- A global that a loop has leaked, such as b, says less than the list does.
  if type(key) ~= "string" and type(node.key) == "string" and #node.key <= 2 and not parent.holder then return node.facts ~= nil end
  if type(key) ~= "string" or #key <= 2 or facts.VAGUE_NAMES[key] or node.upvalue or not node.facts then return false end
  if node.facts.is_class then
    return facts.VAGUE_NAMES[node.key] or key:find("^%u") ~= nil and not (node.name or ""):find("^%u")
  end
  return node.facts.is_solid_shape == true and not parent.holder and not parent.facts ~= not parent.upvalue
    and not (parent.facts and parent.facts.is_solid_shape) and (type(node.key) ~= "string" or facts.VAGUE_NAMES[node.key] == true)
end

---Reports whether a scene has been left: it is neither updated nor drawn, while another is.
---@param node hitstop.Node
---@return boolean
local function is_dormant(node)
  local called = walk.called[node.value]
  if called == trace.frame then return false end
  if node.is_dormant then return true end
  local update, callback = fields.get(node.value, "update"), rawget(love, "update")
  if (graph.originals[update] or update) == (graph.originals[callback] or callback) then return false end
  local is_known_scene = called ~= nil or fields.first(node.value, SCENE_METHODS, "function") ~= nil
  return is_known_scene and node.leads ~= nil and walk.last_drawn > math.max(called or 0, node.born)
end

---@param node hitstop.Node
local function classify(node)
  node.facts = facts.of(node)
  local members = node.facts.is_bump and node.value.rects or nil
  local sealed = node.facts.grid ~= nil or nil
  if members ~= node.members or sealed ~= node.sealed then
    node.members, node.sealed = members, sealed
    graph.expand(node)
  end
end

---@param node hitstop.Node
---@param parent? hitstop.Node
---@param key string|number|boolean
---@param holder? hitstop.Node
local function reach(node, parent, key, holder)
  if type(key) ~= "string" and not holder then node.listed_at = visit end
  if node.visit == visit then
    if parent and is_better_name(node, parent, key) then name_after(node, parent, key) end
    return
  end
  local is_asset = type(key) == "string" and ASSETS[fields.last_word(key)]
  if is_asset and not (parent and parent.value == package.loaded) and not node.upvalue then return end
  if #reached >= MAX_NODES then
    return trace.problem("the game holds more than " .. MAX_NODES .. " tables, and bodies in the rest are not found",
      "name its bodies with hitstop.track, and call hitstop.discover(false)")
  end
  name_after(node, parent, key)
  node.visit, node.holder, node.was_free = visit, holder, node.was_free or not holder
  node.depth = parent and not node.upvalue and parent.depth + 1 or 0
  local is_table = type(node.value) == "table"
  node.is_ui = is_table and (parent and parent.is_ui or type(key) == "string" and INTERFACE[fields.last_word(key)]) or nil
  reached[#reached + 1] = node
  if node.size < 0 then graph.expand(node) end
  if is_table and not node.facts then classify(node) end
end

---@param node hitstop.Node
---@return boolean
local function is_level_list(node)
  return type(node.key) == "string" and LEVEL_LISTS[fields.last_word(node.name)] == true and not node.upvalue and #node.children > 1
end

---@param node hitstop.Node
---@param holder? hitstop.Node
local function follow(node, holder)
  local skips_data = is_level_list(node)
  if skips_data then level_lists[#level_lists + 1] = node end
  local keys = node.keys
  for i, child in ipairs(node.children) do
    -- An instance of a class is alive, where a plain table is a level's definition.
    local is_data = skips_data and type(child.value) == "table" and not debug.getmetatable(child.value)
    if not is_data then reach(child, node, keys[i], holder) end
  end
end

---Follows all that has been reached. Bodies come last, so that what only a body holds is known to be so.
local function spread()
  while reached[followed + 1] or bodies[followed_bodies + 1] do
    if reached[followed + 1] then
      followed = followed + 1
      local node = reached[followed]
      local known = node.facts
      if known and known.is_scene then
        scenes[#scenes + 1], node.is_dormant = node, is_dormant(node)
      end
      if known and (known.is_solid_shape or known.layout) then
        bodies[#bodies + 1] = node
      elseif not node.is_dormant then
        follow(node, node.holder)
      end
    else
      followed_bodies = followed_bodies + 1
      follow(bodies[followed_bodies], bodies[followed_bodies])
    end
  end
end

---Calls back with each variable at the top of the game, and a function that reads it, until that returns true.
---@param first? table a table whose fields come first
---@param accept fun(name: string, read: fun(): any): boolean?
function walk.each_variable(first, accept)
  local function offer(object)
    local keys = {}
    for key, value in next, object do
      if type(key) == "string" and fields.SCALARS[type(value)] then keys[#keys + 1] = key end
    end
    table.sort(keys)
    for _, key in ipairs(keys) do
      if accept(key, function() return rawget(object, key) end) then return true end
    end
  end
  if first and offer(first) then return end
  for _, node in ipairs(reached) do
    if node.upvalue then
      if accept(node.name, function() return select(2, debug.getupvalue(node.value, node.upvalue)) end) then return end
    elseif node.facts and node.depth <= 1 and not node.holder and not node.facts.grid and offer(node.value) then
      return
    end
  end
end

local INDEX_WORDS = fields.set_of("current cur curr active index idx number num no id name g")

---Reaches the level that a variable such as currentLevel picks, unless the game holds one of the list by another name or has built its own.
---@param list hitstop.Node
local function choose_level(list)
  for _, child in ipairs(list.children) do
    if child.visit == visit and type(child.value) == "table" and not child.facts.is_class then return end
  end
  for _, node in ipairs(reached) do
    if node.facts and node.facts.grid then return end
  end
  local noun = fields.singular(fields.last_word(list.name))
  local holder = list.parent and list.parent.facts and list.parent.value or nil
  walk.each_variable(holder, function(name, read)
    for _, word in ipairs(fields.words(name)) do
      if word ~= noun and not INDEX_WORDS[word] then return false end
    end
    local value = read()
    local is_index = name:lower():find(noun, 1, true) or name == "current"
    if not (is_index and fields.SCALARS[type(value)]) then return false end
    choices[#choices + 1] = { read = read, value = value }
    local level = graph.node_for(rawget(list.value, value))
    if level then reach(level, list, value, list.holder) end
    return level ~= nil
  end)
end

---Walks from the roots, and returns all that it reached, in an order that is the same in every run.
---@param from_game boolean whether to start from the game's own roots, besides these
---@param extra {name: string, value: any, body?: love.Body}[]
---@return hitstop.Node[]
function walk.run(from_game, extra)
  visit, reached, bodies, level_lists, scenes, choices = visit + 1, {}, {}, {}, {}, {}
  followed, followed_bodies = 0, 0
  -- User data that several bodies have is their kind, and not one's own.
  local shared = {}
  for _, root in ipairs(extra) do
    if root.body and root.value then shared[root.value] = shared[root.value] ~= nil end
  end
  local function start(value, name, body)
    local node = graph.node_for(value)
    if node then reach(node, nil, name) end
    if body and node and node.facts and not node.facts.body and not node.facts.is_class and not shared[value] then
      node.facts.body, node.facts.layout, node.facts.is_solid_shape = body, nil, true
    end
  end
  if from_game then
    for _, root in ipairs({ walk.locals, _G, love, package.loaded }) do
      start(root, "")
    end
    spread()
    for _, list in ipairs(level_lists) do
      choose_level(list)
      spread()
    end
  end
  for _, root in ipairs(extra) do
    start(root.value, root.name, root.body)
    spread()
  end
  graph.keep(reached, visit)
  return reached
end

---Returns all that the last walk reached.
---@return hitstop.Node[]
function walk.reached() return reached end

---Reports whether another level has been picked, or a scene left or entered.
---@return boolean
function walk.is_outdated()
  for _, choice in ipairs(choices) do
    if not rawequal(choice.read(), choice.value) then return true end
  end
  for _, scene in ipairs(scenes) do
    if is_dormant(scene) ~= scene.is_dormant then return true end
  end
  return false
end

local MAX_CALLERS = 16

---Notes the locals of the game's functions that are running, which for a loop of its own hold the world.
function walk.note_locals()
  local found = {}
  for level = 2, MAX_CALLERS do
    local info = debug.getinfo(level, "f")
    if not info then break end
    if source.place_of(info.func) then
      found["(" .. level .. ")"] = info.func
      for i = 1, math.huge do
        local name, value = debug.getlocal(level, i)
        if not name then break end
        if type(value) == "table" and name:sub(1, 1) ~= "(" then found[name] = found[name] or value end
      end
    end
  end
  for name in pairs(walk.locals) do
    walk.locals[name] = found[name]
  end
  for name, value in pairs(found) do
    walk.locals[name] = value
  end
end

local MAX_PATH = 12

---Returns where a table was found, such as "world.room.rows".
---@param node hitstop.Node
---@return string
function walk.path_of(node)
  local path = ""
  for _ = 1, MAX_PATH do
    local parent, key = node.parent, node.key
    if not parent or not parent.facts or parent.key == "" then return (node.name or "") .. path end
    path = (type(key) == "string" and "." .. key or key == true and "[]" or "[" .. tostring(key) .. "]") .. path
    node = parent
  end
  return "…" .. path
end

return walk
