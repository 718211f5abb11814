-- A sword hit, a knockback and a fast bullet, in plain tables that the adapter has to find.
local GRAVITY, KNOCKBACK, FRICTION = 600, 200, 600
local BULLET_SPEED = 60 * 60

local floor = { x = 0, y = 116, w = 400, h = 16 }
local wall = { x = 1200, y = 0, w = 2, h = 60 }
local player = { x = 100, y = 100, w = 16, h = 16, vx = 0, vy = 0, hp = 5 }
local bullets = {}
local frame = 0

local function overlap(a, b) return a.x < b.x + b.w and b.x < a.x + a.w and a.y < b.y + b.h and b.y < a.y + a.h end

local function fall(body, dt)
  body.vy = body.vy + GRAVITY * dt
  body.y = body.y + body.vy * dt
  if overlap(body, floor) then
    body.y, body.vy = floor.y - body.h, 0
  end
end

local Enemy = {}
Enemy.__index = Enemy

function Enemy:hit()
  self.hp, self.state, self.vx = self.hp - 1, "stun", KNOCKBACK
end

function Enemy:update(dt)
  self.x = self.x + self.vx * dt
  self.vx = math.max(self.vx - FRICTION * dt, 0)
  fall(self, dt)
end

local enemy = setmetatable({ x = 124, y = 100, w = 16, h = 16, vx = 0, vy = 0, hp = 3, state = "idle" }, Enemy)

function love.update(dt)
  frame = frame + 1
  fall(player, dt)
  enemy:update(dt)
  player.sword = frame >= 20 and frame <= 25 and (player.sword or { x = player.x + player.w, y = player.y + 6, w = 24, h = 4 }) or nil
  if player.sword and enemy.state == "idle" and overlap(player.sword, enemy) then enemy:hit() end
  for i = #bullets, 1, -1 do
    local bullet = bullets[i]
    bullet.x = bullet.x + bullet.vx * dt
    if overlap(bullet, wall) or bullet.x > 1600 then table.remove(bullets, i) end
  end
  if frame == 5 then bullets[1] = { x = 990, y = 28, w = 4, h = 4, vx = BULLET_SPEED, vy = 0 } end
end

function love.draw()
  for _, box in ipairs({ floor, wall, player, enemy, player.sword or bullets[1] }) do
    love.graphics.rectangle("fill", box.x, box.y, box.w, box.h)
  end
end
