-- A top-down game with no physics library, in habits that the example game does not have:
-- its own fixed-step loop, scenes, strict globals, chance from the clock, scancodes and the mouse.
setmetatable(_G, { __index = function(_, name) error("no global " .. name, 2) end })
math.randomseed(os.time())

local MAP = { "##########", "#........#", "#........#", "#........#", "##########" }
local menu, arena = { update = function() end }, {}
local scene = menu

local function is_wall(x, y) return MAP[math.floor(y / 32) + 1]:sub(math.floor(x / 32) + 1):find("^#") end

function arena:enter()
  self.hero, self.shots, self.rocks = { pos = { x = 40, y = 70 }, width = 16, height = 16 }, {}, {}
  self.next_rock = love.timer.getTime()
end

function arena:update(dt)
  local at = self.hero.pos
  if love.keyboard.isScancodeDown("d") then at.x = at.x + 200 * dt end
  if is_wall(at.x + 16, at.y) then at.x = math.floor((at.x + 16) / 32) * 32 - 16 end
  for i = #self.shots, 1, -1 do
    local shot = self.shots[i]
    shot.x = shot.x + shot.vx * dt
    if is_wall(shot.x, shot.y) then table.remove(self.shots, i) end
  end
  if love.timer.getTime() >= self.next_rock then
    for i = 1, 5 do
      self.rocks[{ x = 40 * i + math.random(20), y = 34, w = 8, h = 8 }] = true
    end
    self.next_rock = self.next_rock + 0.5
  end
  for rock in pairs(self.rocks) do
    rock.y = rock.y + 30 * dt
    if rock.y > 55 then self.rocks[rock] = nil end
  end
end

function love.keypressed(key)
  if key == "return" and scene == menu then
    scene = arena
    arena:enter()
  end
end

function love.mousepressed()
  if scene == arena then table.insert(arena.shots, { x = arena.hero.pos.x + 20, y = arena.hero.pos.y, r = 2, vx = 240 }) end
end

function love.run()
  local lag = 0
  return function()
    love.event.pump()
    for name, a, b, c in love.event.poll() do
      if name == "quit" then return 0 end
      love.handlers[name](a, b, c)
    end
    lag = lag + love.timer.step()
    while lag >= 1 / 120 do
      scene:update(1 / 120)
      lag = lag - 1 / 120
    end
    love.graphics.present()
    love.timer.sleep(0.001)
  end
end

local hitstop = require("hitstop")
hitstop.tiles("map", MAP, 32)
hitstop.track("hero", function() return arena.hero end)
hitstop.track("shot", function() return arena.shots end, { projectile = true })
hitstop.track("rock", function() return arena.rocks end)
