-- Hitstop adapter for LÖVE: the connection to the inspector, or the trace file in its place.

local here = (...):gsub("link$", "")
local buffer = require(here .. "buffer") ---@module "hitstop.buffer"
local json = require(here .. "json") ---@module "hitstop.json"

---@class hitstop.Command
---@field do string
---@field input? hitstop.Controls
---@field dt? number
---@field error? string
---@field entity? string
---@field component? string
---@field field? string
---@field value? hitstop.Json

local link = {
  ---True while there is someone to write to.
  open = false,
  ---@type "play"|"held"|"headless"|"file"|nil
  mode = nil,
  ---@type number?
  seed = nil,
  ---Is told of an error of the adapter's own, before the link closes.
  ---@type fun(message: string)
  on_failure = function(_) end,
}

local CONNECT_SECONDS, MAX_BACKLOG = 2, 64 * 2 ^ 20
-- An inspector that has started the game itself is surely there, though it may be busy.
local WELCOME_SECONDS, PATIENT_WELCOME_SECONDS = 2, 20

local socket, connection, file
local unflushed = buffer.new()
-- What the socket has not taken yet: whole chunks, less the first `taken` bytes.
local backlog, backlog_bytes, taken = {}, 0, 0
local half_line = ""

---@return string?
local function listed_ticket()
  local ticket_file = io.open((os.getenv("HOME") or os.getenv("USERPROFILE") or "") .. "/.hitstop/link")
  if not ticket_file then return nil end
  local ticket = ticket_file:read("*l")
  ticket_file:close()
  return ticket
end

---@param ticket string
---@param patience number
local function connect(ticket, patience)
  local port, token, mode, seed = ticket:match("^(%d+):([^:]*):(%a+):([^:]*)")
  if not port then return end
  socket = require("socket")
  connection = socket.tcp()
  connection:settimeout(CONNECT_SECONDS)
  if not connection:connect("127.0.0.1", port) then return link.close() end
  connection:setoption("tcp-nodelay", true)
  local hello = { link = "hello", version = 1, token = token, name = love.filesystem.getIdentity(), can = { "set" }, welcome = true }
  connection:send(json.encode(hello) .. "\n")
  connection:settimeout(patience, "t")
  connection:settimeout(patience)
  local answer = connection:receive("*l")
  if not (answer and answer:find('"do"%s*:%s*"welcome"')) then return link.close() end
  connection:settimeout(0)
  link.open, link.mode, link.seed = true, mode, tonumber(seed)
end

---Opens the link to a file, or to something with a file's write, flush and close.
---@param sink file*|table<string, function>
function link.write_to(sink) file, link.open, link.mode = sink, true, "file" end

---Opens a trace file, after any earlier run in it, which may have ended in the middle of a line.
---@param path string
local function append_to(path)
  local trace = assert(io.open(path, "ab"))
  trace:setvbuf("full", 2 ^ 17)
  if (trace:seek("end") or 0) > 0 then trace:write("\n") end
  link.write_to(trace)
end

local function find_inspector()
  local ticket, path = os.getenv("HITSTOP_LINK"), os.getenv("HITSTOP_TRACE")
  if ticket then return connect(ticket, PATIENT_WELCOME_SECONDS) end
  if path and path ~= "" then return append_to(path) end
  connect(listed_ticket() or "", WELCOME_SECONDS)
end

function link.close()
  if connection then connection:close() end
  if file then file:close() end
  link.open, connection, file, unflushed, backlog = false, nil, nil, buffer.new(), {}
end

---@param part string|number|hitstop.Buffer the start of a line, or more of it
function link.write_part(part) unflushed:put(part) end

---@param rest string a line, or the end of one
function link.write(rest) unflushed:put(rest, "\n") end

---Sends a message, which is no part of the trace.
---@param message table<string, hitstop.Json>
function link.say(message)
  if connection then link.write(json.encode(message)) end
end

local function send_backlog()
  while connection and backlog[1] do
    local sent, problem, partly = connection:send(backlog[1], taken + 1)
    if not sent then
      taken = partly
      if problem ~= "timeout" or backlog_bytes > MAX_BACKLOG then link.close() end
      return
    end
    backlog_bytes, taken = backlog_bytes - #table.remove(backlog, 1), 0
  end
end

---Sends what can be sent without waiting.
function link.flush()
  local chunk = unflushed:get()
  if file and chunk ~= "" then
    assert(file:write(chunk))
    assert(file:flush())
  elseif connection and chunk ~= "" then
    backlog[#backlog + 1], backlog_bytes = chunk, backlog_bytes + #chunk
  end
  send_backlog()
end

---Sends everything, unless the inspector takes nothing for this long.
---@param seconds number
function link.drain(seconds)
  link.flush()
  while connection and backlog[1] and select(2, socket.select(nil, { connection }, seconds))[1] do
    send_backlog()
  end
end

---Returns the next command, if one comes within this time.
---@param seconds number
---@return hitstop.Command?
function link.receive(seconds)
  if not connection then return nil end
  if seconds > 0 then socket.select({ connection }, { backlog[1] and connection }, seconds) end
  local line, problem, part = connection:receive("*l", half_line)
  half_line = part or ""
  if line then
    return json.decode(line) --[[@as hitstop.Command]]
  end
  if problem ~= "timeout" then link.close() end
end

---Reports whether another command has arrived already.
---@return boolean
function link.has_more() return connection ~= nil and connection:dirty() end

---@param ok boolean
---@param ... unknown
local function survive(ok, ...)
  if ok then return ... end
  io.stderr:write("Hitstop has stopped, and the game plays on: ", tostring((...)), "\n")
  pcall(link.on_failure, tostring((...)))
  pcall(link.close)
  link.open = false
end

---Wraps a function so that it runs only while the link is open, and its errors never reach the game.
---@generic F: function
---@param action F
---@return F
function link.guard(action)
  return function(...)
    if link.open then return survive(pcall(action, ...)) end
  end
end

---Looks for an inspector or a trace file.
function link.start() survive(pcall(find_inspector)) end

return link
