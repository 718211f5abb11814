function love.conf(t)
  t.window, t.modules.graphics, t.modules.audio = nil, false, false
end
