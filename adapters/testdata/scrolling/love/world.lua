-- As much of bump.lua's interface as the game uses. Like bump, it lists items in the order of their addresses.
local World = {}
World.__index = World

function World:add(item, x, y, w, h)
  self.rects[item] = { x = x, y = y, w = w, h = h }
  return item
end

function World:update(item, x, y) self.rects[item].x, self.rects[item].y = x, y end

function World:getItems()
  local items = {}
  for item in pairs(self.rects) do
    items[#items + 1] = item
  end
  return items, #items
end

function World:check(item, x, y, filter)
  local own, collisions = self.rects[item], {}
  for other, rect in pairs(self.rects) do
    local response = other ~= item and filter(item, other)
    if response and x < rect.x + rect.w and rect.x < x + own.w and y < rect.y + rect.h and rect.y < y + own.h then
      collisions[#collisions + 1] = { other = other, type = response, normal = { x = -1, y = 0 } }
      x = response == "cross" and x or rect.x - own.w
    end
  end
  return x, y, collisions, #collisions
end

function World:move(item, goal_x, goal_y, filter)
  local x, y, collisions, count = self:check(item, goal_x, goal_y, filter)
  self:update(item, x, y)
  return x, y, collisions, count
end

return function() return setmetatable({ cellSize = 64, rects = {}, rows = {} }, World) end
