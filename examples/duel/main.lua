-- A fencer and a troll, with two bugs for the tutorial to find. The arrows walk, Z jumps and X lunges.
local GRAVITY, WALK, JUMP, KNOCKBACK = 1200, 120, 320, 70
local WIND_UP, THRUST, RECOVERY = 0.07, 0.25, 0.1
local INVINCIBLE_FOR = 0.15

---@class Box
---@field x number
---@field y number
---@field w number
---@field h number

---@class Fighter: Box
---@field vx number
---@field vy number
---@field hp integer
---@field iframes number
---@field grounded boolean
---@field state string
---@field timer number The seconds that it has been in its state.
---@field sword Box?

---@type Box
local floor = { x = 0, y = 170, w = 400, h = 30 }
---@type Fighter
local player = { x = 60, y = 138, w = 16, h = 32, vx = 0, vy = 0, hp = 3, iframes = 0, grounded = true, state = "idle", timer = 0 }
---@type Fighter
local troll = { x = 164, y = 130, w = 28, h = 40, vx = 0, vy = 0, hp = 9, iframes = 0, grounded = true, state = "idle", timer = 0 }

---@param a Box
---@param b Box
---@return boolean
local function overlap(a, b)
  return a.x < b.x + b.w and b.x < a.x + a.w and a.y < b.y + b.h and b.y < a.y + a.h
end

---@param fighter Fighter
---@param state string
local function enter(fighter, state)
  if fighter.state ~= state then
    fighter.state, fighter.timer = state, 0
  end
end

---@param fighter Fighter
---@param dt number
local function move(fighter, dt)
  fighter.timer, fighter.iframes = fighter.timer + dt, math.max(0, fighter.iframes - dt)
  fighter.vy = fighter.vy + GRAVITY * dt
  fighter.x, fighter.y = fighter.x + fighter.vx * dt, fighter.y + fighter.vy * dt
  fighter.grounded = fighter.y + fighter.h >= floor.y
  if fighter.grounded then
    fighter.y, fighter.vy = floor.y - fighter.h, 0
  end
end

local function steer()
  local way = (love.keyboard.isDown("right") and 1 or 0) - (love.keyboard.isDown("left") and 1 or 0)
  player.vx = way * WALK
  if player.grounded then
    enter(player, way == 0 and "idle" or "run")
  elseif player.vy > 0 then
    enter(player, "fall")
  end
end

local function lunge()
  player.vx = 0
  if player.timer < WIND_UP or player.timer >= WIND_UP + THRUST then
    player.sword = nil
  elseif not player.sword then
    player.sword = { x = player.x + player.w, y = player.y + 10, w = 34, h = 6 }
  end
  if player.timer >= WIND_UP + THRUST + RECOVERY then
    enter(player, "idle")
  end
end

-- The first bug: the sword does not remember whom it has hit, and the thrust outlasts the troll's invincibility.
local function strike()
  if player.sword and troll.iframes == 0 and overlap(player.sword, troll) then
    troll.hp, troll.iframes, troll.vx = troll.hp - 1, INVINCIBLE_FOR, KNOCKBACK
  end
end

---@param key string
function love.keypressed(key)
  -- The second: a press just before landing is thrown away, where it should be kept for a few frames.
  if key == "z" and player.grounded and player.state ~= "lunge" then
    player.vy, player.grounded = -JUMP, false
    enter(player, "jump")
  elseif key == "x" and player.grounded then
    enter(player, "lunge")
  end
end

---@param dt number
function love.update(dt)
  if player.state == "lunge" then
    lunge()
  else
    steer()
  end
  move(player, dt)
  move(troll, dt)
  troll.vx = troll.vx > 10 and troll.vx * 0.88 or 0
  strike()
end

function love.draw()
  for _, box in ipairs({ floor, player, troll, player.sword }) do
    love.graphics.rectangle("fill", box.x, box.y, box.w, box.h)
  end
end
