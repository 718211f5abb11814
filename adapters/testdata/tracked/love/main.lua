-- Tracked bodies that keep their state behind metatables, and a ground flag that is no boolean.

local hitstop = require("hitstop")

local state = { hp = 9, velocity = { x = 2, y = 0 }, grounded = true }
local hero = setmetatable({ x = 0, y = 0, w = 8, h = 8, reads = 0 }, {
  __index = function(self, key)
    if key == "danger" then self.reads = self.reads + 1 end
    return state[key]
  end,
  __newindex = state,
})
hitstop.track("hero", hero)

local function vector(x, y)
  local axes = { x = x, y = y }
  return setmetatable({}, { __index = function(_, key) return axes[key] end, __newindex = axes })
end

local Crate = { velocity = { x = 0, y = 1 } }
local crate = setmetatable({ x = 90, y = 0, w = 8, h = 8, grounded = true }, { __index = Crate })
local bird = { pos = vector(0, 40), vel = vector(3, 0), w = 4, h = 4 }
hitstop.track("crate", crate)
hitstop.track("bird", bird)

local frame = 0

function love.update()
  frame = frame + 1
  state.grounded = frame ~= 3
  crate.y = crate.y + crate.velocity.y
  crate.grounded = frame ~= 3 or nil
  bird.pos.x = bird.pos.x + bird.vel.x
  bird.grounded = ({ [2] = crate, [4] = 0 })[frame]
  hero.x = hero.x + hero.velocity.x
  hero.hp = hero.hp - 1
end
