function love.conf(t)
  t.identity = "hitstop-example"
  t.window.title, t.window.width, t.window.height = "Ramp and coin", 800, 480
end
