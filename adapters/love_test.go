package adapters_test

var love = engine{
	name: "love", adapter: "love",
	needs:   []string{"love"},
	command: []string{"love", "."},
	env:     []string{"SDL_VIDEODRIVER=offscreen", "ALSOFT_DRIVERS=null"},
	jump:    "space",
	// A dash that sets the position, and so goes through the wall.
	bug: bug{
		file:    "main.lua",
		healthy: `  if key == "space" and grounded then`,
		buggy:   `  if key == "space" and player:getX() < 50 then player:setX(player:getX() - 70) elseif key == "space" and grounded then`,
		check:   "tunnelling",
		inputs:  []held{{1, 59, []string{"left"}}, {60, 80, []string{"left", "space"}}},
		frames:  120,
	},
	styles: styles{
		inputs: []held{{3, 4, []string{"return"}}, {10, 10, []string{"mouse1"}}, {20, 120, []string{"d"}}},
		moving: []string{"hero", "shot", "rock"},
	},
}
