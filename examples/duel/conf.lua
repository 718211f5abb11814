function love.conf(t)
  t.identity = "hitstop-duel"
  t.window.title, t.window.width, t.window.height = "Duel", 400, 200
end
