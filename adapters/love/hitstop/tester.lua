-- Hitstop adapter for LÖVE: keeps the run on disk, and saves it when a tester presses a key.

local link = require((...):gsub("tester$", "") .. "link") ---@module "hitstop.link"

local tester = {}

local MAX_BYTES = 2 ^ 30
-- A save is copied a piece in each frame, so that a long run does not stall the game.
local BYTES_A_FRAME = 2 ^ 20
local NOTICE_SECONDS, MARGIN = 8, 6

-- These are taken before the adapter replaces them, so that the notice is not recorded as the game's art.
local graphics = {} ---@type table<string, function>
for name, call in pairs(love.graphics or {}) do
  graphics[name] = call
end

local save_key ---@type string?
local spool ---@type file*?
local size, was_down, is_wanted = 0, false, false
local failure ---@type string? why the run is no longer kept
local saving ---@type { file: file*, path: string, from: integer, to: integer }?
local notice, notice_ends = "", 0

---@param message string
local function tell(message)
  notice, notice_ends = message, os.time() + NOTICE_SECONDS
  io.stderr:write("Hitstop: ", message, "\n")
end

---@param prefix string
---@param suffix string
---@return string
local function home_path(prefix, suffix)
  local home = love.filesystem.getUserDirectory():gsub("[/\\]$", "")
  return home .. package.config:sub(1, 1) .. prefix .. love.filesystem.getIdentity():gsub("[^%w]+", "-") .. suffix
end

---@param bytes number
local function copy(bytes)
  if not (saving and spool) then return end
  spool:seek("set", saving.from)
  local piece = spool:read(math.min(bytes, saving.to - saving.from))
  spool:seek("end")
  local is_written = piece and saving.file:write(piece) and saving.file:flush()
  saving.from = saving.from + #(piece or "")
  if is_written and saving.from < saving.to then return end
  saving.file:close()
  tell((is_written and "The run is saved in " or "The disk may be full. Only part of the run is in ") .. saving.path)
  saving = nil
end

---@param frame integer
local function begin_save(frame)
  if failure then return tell("The run cannot be saved: " .. failure) end
  local path = home_path("hitstop-", os.date("-%Y%m%d-%H%M%S.jsonl") --[[@as string]])
  local file, problem = io.open(path, "wb")
  if not file then return tell("The run cannot be saved: " .. problem) end
  -- This takes the place of the header's opening brace.
  file:write(('{"bookmarks":[{"frame":%d,"text":"Saved by a tester"}],'):format(frame))
  saving = { file = file, path = path, from = 1, to = size }
  notice, notice_ends = "Saving the run...", math.huge
end

---Completes a save that is under way, since the game is ending.
function tester.finish()
  while saving do
    copy(BYTES_A_FRAME)
  end
end

---What the link writes to in place of a trace file. It never fails, so that the key can still say what went wrong.
local sink = { close = tester.finish, flush = function() return true end }

---@param text string
---@return boolean
function sink.write(_, text)
  if failure or not spool then return true end
  local _, problem = spool:write(text)
  size = size + #text
  failure = problem or size > MAX_BYTES and "it is over 1 GB. Start the game again" or nil
  return true
end

local function draw_notice()
  graphics.push("all")
  graphics.reset()
  local width, font = graphics.getWidth(), graphics.getFont()
  local _, lines = font:getWrap(notice, width - 2 * MARGIN)
  graphics.setColor(0, 0, 0, 0.85)
  graphics.rectangle("fill", 0, 0, width, #lines * font:getHeight() + 2 * MARGIN)
  graphics.setColor(1, 1, 1)
  pcall(graphics.printf, notice, MARGIN, MARGIN, width - 2 * MARGIN)
  graphics.pop()
end

---Opens the link to a file that nobody else sees.
---@param key string
function tester.start(key)
  if not (love.keyboard and pcall(love.keyboard.getScancodeFromKey, key)) then
    return tell(("LÖVE has no key %q, so testers cannot save runs"):format(tostring(key)))
  end
  local path = home_path(".hitstop-", ".tmp")
  spool, failure = io.open(path, "w+b")
  -- Windows refuses this while the file is open. There the next run overwrites it.
  os.remove(path)
  save_key = key
  link.write_to(sink)
  if not graphics.present then return end
  local functions = love.graphics --[[@as table<string, function>]]
  function functions.present()
    if os.time() < notice_ends then pcall(draw_notice) end
    return graphics.present()
  end
end

---Looks for the key in a frame's input. The game gets it too, as it will in a replay.
---@param hold string[]
function tester.hear(hold)
  if not save_key then return end
  local is_down = false
  for _, name in ipairs(hold) do
    is_down = is_down or name == save_key or name == "tap:" .. save_key
  end
  is_wanted, was_down = is_wanted or is_down and not was_down, is_down
end

---Follows the last line of a frame.
---@param frame integer
function tester.end_frame(frame)
  if is_wanted and not saving then
    is_wanted = false
    begin_save(frame)
  end
  copy(BYTES_A_FRAME)
end

return tester
