function love.conf(t)
  t.window.title, t.window.width, t.window.height = "Idioms", 320, 240
end
