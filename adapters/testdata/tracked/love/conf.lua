function love.conf(t)
  t.window.width, t.window.height = 320, 240
  t.modules.joystick, t.modules.physics = false, false
end
