-- A small game for BenchmarkHuntSpeed. A dash goes through the last wall if the argument "--thin" makes that so.
require("hitstop")

local TILE, WALK, DASH = 32, 120, 20
local ROWS = {
  "####################",
  "#......#...........#",
  "#......#....###....#",
  "#..#...#......#....#",
  "#..#..........#....#",
  "#..######.....#..###",
  "#.............#....#",
  "#......#...........#",
  "####################",
}
local walls, enemies = {}, {}
local player = { x = 70, y = 70, w = 14, h = 14, cooldown = 0 }

function love.load(arguments)
  for y, row in ipairs(ROWS) do
    for x in row:gmatch("()#") do
      walls[#walls + 1] = { x = x * TILE, y = y * TILE, w = TILE, h = TILE }
    end
  end
  walls[#walls + 1] = { x = 580, y = 64, w = arguments[1] == "--thin" and 2 or 30, h = 96 }
  for i = 1, 4 do
    enemies[i] = { x = 300 + i * 30, y = 230, w = 12, h = 12, vx = 30 + i * 5 }
  end
end

local function isInWall(body)
  for _, wall in ipairs(walls) do
    if body.x < wall.x + wall.w and wall.x < body.x + body.w and body.y < wall.y + wall.h and wall.y < body.y + body.h then
      return true
    end
  end
  return false
end

local function move(body, axis, by)
  body[axis] = body[axis] + by
  local isBlocked = isInWall(body)
  if isBlocked then
    body[axis] = body[axis] - by
  end
  return not isBlocked
end

local function way(less, more)
  return (love.keyboard.isDown(more) and 1 or 0) - (love.keyboard.isDown(less) and 1 or 0)
end

function love.update(dt)
  local step = WALK * dt
  player.cooldown = math.max(player.cooldown - dt, 0)
  if love.keyboard.isDown("space") and player.cooldown == 0 then
    step, player.cooldown = DASH, 0.5
  end
  move(player, "x", way("left", "right") * step)
  move(player, "y", way("up", "down") * step)
  for _, enemy in ipairs(enemies) do
    if not move(enemy, "x", enemy.vx * dt) then
      enemy.vx = -enemy.vx
    end
  end
end
