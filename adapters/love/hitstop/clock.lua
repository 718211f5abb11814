-- Hitstop adapter for LÖVE: time and random seeds, which must be the same for a run to be deterministic.

local link = require((...):gsub("clock$", "") .. "link") ---@module "hitstop.link"

local clock = {
  TICK_RATE = 60,
  ---True in a frame that nobody will see, which need not sleep or draw.
  hurried = link.mode == "headless",
}

-- A game that asks the time this often in one frame is waiting for it to pass.
local PATIENT_CALLS, SECONDS_A_CALL = 1000, 1e-5
local DAY = 24 * 60 * 60

local timer = love.timer --[[@as table<string, function>?]]
local real_step, real_time = timer and timer.step, timer and timer.getTime
local now, length, unread = 0, 0, nil ---@type number, number, number?
local fixed, began, slept, calls = link.mode == "held" or link.mode == "headless", 0, 0, 0

---Starts a frame of this length, or of the time that has really passed, and returns the length.
---@param dt? number
---@return number
function clock.begin_frame(dt)
  local passed = real_step and real_step() or 1 / clock.TICK_RATE
  length, fixed = dt or passed, dt ~= nil
  now, unread = now + length, (unread or 0) + length
  began, slept, calls = real_time and real_time() or 0, 0, 0
  return length
end

---@param functions table<string, function>
local function patch_timer(functions)
  local sleep, get_delta, get_time = functions.sleep, functions.getDelta, functions.getTime
  began = get_time()
  function functions.step()
    if not link.open then return assert(real_step)() end
    local dt = unread
    if not dt then
      dt = fixed and 1 / clock.TICK_RATE or assert(real_step)()
    end
    unread = nil
    return dt
  end
  function functions.getDelta() return link.open and length or get_delta() end
  local get_fps, get_average = functions.getFPS, functions.getAverageDelta
  function functions.getFPS() return link.open and math.floor(length > 0 and 1 / length + 0.5 or 0) or get_fps() end
  function functions.getAverageDelta() return link.open and length or get_average() end
  function functions.getTime()
    calls = calls + 1
    if link.open and fixed then return now + slept + math.max(calls - PATIENT_CALLS, 0) * SECONDS_A_CALL end
    return now + ((not link.open or slept > 0 or calls > PATIENT_CALLS) and get_time() - began or 0)
  end
  function functions.sleep(seconds)
    slept = slept + math.max(seconds, 0)
    if not (link.open and clock.hurried) then return sleep(seconds) end
  end
end

---@param seed unknown
---@return boolean
local function is_the_time(seed)
  if type(seed) ~= "number" then return false end
  for _, per_second in ipairs({ 1, 1e3, 1e4, 1e6 }) do
    if math.abs(seed / per_second - os.time()) < DAY then return true end
  end
  return false
end

---Seeds the game's random numbers, and takes the place of the time wherever the game seeds with that. A seed of its own is left alone.
---@return number seed
local function patch_random()
  -- Until a game seeds it, math.random is the same in every run. A negative seed, such as we choose, leaves it so.
  local seed = link.seed or -os.time()
  if seed >= 0 then math.randomseed(seed) end
  local function patch(functions, name)
    local original = functions[name]
    functions[name] = function(...)
      if is_the_time((...)) then return original(math.abs(seed) + math.floor(now)) end
      return original(...)
    end
  end
  patch(math, "randomseed")
  if love.math then
    love.math.setRandomSeed(math.abs(seed))
    patch(love.math, "setRandomSeed")
    patch(love.math, "newRandomGenerator")
  end
  return seed
end

---@return number seed
function clock.install()
  if timer then patch_timer(timer) end
  return patch_random()
end

return clock
