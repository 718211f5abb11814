-- A click on Start begins a game in which every kind of input leaves its mark on the player.
local start = { text = "Start", x = 0, y = 0, w = 200, h = 200 }
local floor, player

function start.onClick(x, y)
  floor = { x = 0, y = 116, w = 4000, h = 16 }
  player = { x = 100, y = 100, w = 16, h = 16, clicked = x + y, typed = "", taps = 0, wheel = 0, swept = 0, tilt = 0, touched = 0 }
end

function love.mousepressed(x, y)
  if not player and x < start.w and y < start.h then start.onClick(x, y) end
end

function love.keypressed(key, scancode)
  if player and key == "space" then player.taps = player.taps + 1 end
  if player then player.place = scancode end
end

function love.textinput(text)
  if player then player.typed = player.typed .. text end
end

function love.wheelmoved(_, y)
  if player then player.wheel = player.wheel + y end
end

function love.mousemoved(_, _, dx)
  if player then player.swept = player.swept + dx end
end

function love.touchpressed(_, x)
  if player then player.touched = x end
end

function love.update(dt)
  if not player then return end
  if love.keyboard.isDown("right") then player.x = player.x + 120 * dt end
  local pad = love.joystick.getJoysticks()[1]
  if pad and pad:isGamepadDown("a") then player.tilt = player.tilt + pad:getGamepadAxis("leftx") end
end

function love.draw()
  for _, box in ipairs(player and { floor, player } or { start }) do
    love.graphics.rectangle("fill", box.x, box.y, box.w, box.h)
  end
end
