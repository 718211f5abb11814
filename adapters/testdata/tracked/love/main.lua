-- A tracked body that keeps its state behind its metatable.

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

function love.update()
  hero.x = hero.x + hero.velocity.x
  hero.hp = hero.hp - 1
end
