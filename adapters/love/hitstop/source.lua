-- Hitstop adapter for LÖVE: what the game's own source tells about a call, a body or the keys.

local source = {}

local FOLDER = (...):gsub("source$", ""):gsub("%.", "/")
local MAX_CALLERS, MAX_FILES = 12, 500

---@param words string
---@return table<string, boolean>
local function set_of(words)
  local set = {}
  for word in words:gmatch("%S+") do
    set[word] = true
  end
  return set
end

local SAYS_NOTHING = set_of([[body bodies self this obj object objects entity entities collider physics phys instance item
  new init initialize load update main box rect circle make create add spawn world game]])

---Iterates over the game's functions on the stack, innermost first.
---@return fun(): debuginfo?
local function callers()
  local level = 1
  return function()
    while level < MAX_CALLERS do
      level = level + 1
      local info = debug.getinfo(level, "Sln")
      if not info then return nil end
      if info.currentline > 0 and info.source:byte() == ("@"):byte() and info.source:sub(2, #FOLDER + 1) ~= FOLDER then return info end
    end
  end
end

---Returns the file that called into the adapter, and that with its line.
---@return string, string?
function source.caller()
  local info = callers()()
  if not info then return "love" end
  local file = info.source:sub(2)
  return file, file .. ":" .. info.currentline
end

local files = {} ---@type table<string, string[]>

---@param info debuginfo
---@return string
local function line_of(info)
  if not files[info.source] then
    local lines = {}
    for line in (love.filesystem.read(info.source:sub(2)) or ""):gmatch("([^\n]*)\n?") do
      lines[#lines + 1] = line
    end
    files[info.source] = lines
  end
  return files[info.source][info.currentline] or ""
end

---Returns the last word of a path such as objects.ball.body that says something.
---@param path? string
---@return string?
local function telling_word(path)
  local found
  for word in (path or ""):gmatch("[%a_][%w_]*") do
    if #word > 2 and not SAYS_NOTHING[word:lower()] then found = word end
  end
  return found
end

---Names what is being created: after the variable that receives it, or else the function or the file that makes it.
---@return string?
function source.name()
  local fallback
  for info in callers() do
    local line = line_of(info):gsub("%b[]", ""):gsub("function%s*%(", "")
    local name = telling_word(line:match("([%w_.]+)%s*=%s*[%w_.:]+%s*[({]") or line:match("insert%(([%w_.]+)"))
    if name then return name end
    fallback = fallback or telling_word(info.name) or telling_word(info.source:match("([%w_]+)%.lua$"))
  end
  return fallback
end

local KEY_PATTERNS = { "[kK]ey%s*==%s*[\"']([^\"']+)", "%f[%w]k%s*==%s*[\"']([^\"']+)", "code%s*==%s*[\"']([^\"']+)", "[\"']key:(%w+)" }

---Calls back with each word that the source seems to use as a key. A game that reads keys from events shows them in no other way.
---@param found fun(word: string)
function source.each_key(found)
  local paths, budget = { "" }, MAX_FILES
  while paths[1] and budget > 0 do
    local path = table.remove(paths, 1)
    if path:find("%.lua$") then
      local text = love.filesystem.read(path) or ""
      for _, pattern in ipairs(KEY_PATTERNS) do
        text:gsub(pattern, found)
      end
      for arguments in text:gmatch("is%a*Down(%b())") do
        arguments:gsub("[\"']([^\"']+)[\"']", found)
      end
      budget = budget - 1
    elseif not path:find(".", 1, true) and path .. "/" ~= "/" .. FOLDER then
      for _, item in ipairs(love.filesystem.getDirectoryItems(path)) do
        paths[#paths + 1] = path .. "/" .. item
      end
      budget = budget - 1
    end
  end
end

return source
