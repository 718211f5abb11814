package adapters_test

import (
	"math"
	"os"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
)

// A probe makes an example game walk right on a fixed clock, print where its player and lift are in each frame, and quit.
type probe struct {
	file string
	// code goes in front of the text before, or at the end of the file if that is empty.
	before, code string
	// edits are pairs of old and new text.
	edits []string
}

// pageClock runs a page's frames one after another, each about a sixtieth of a second long.
const pageClock = `
let probeTime = 0, probeQueue = [];
performance.now = window.performance.now = Date.now = () => probeTime;
globalThis.requestAnimationFrame = window.requestAnimationFrame = (callback) => probeQueue.push(callback);
setInterval(() => {
  probeTime += 16.667;
  for (const callback of probeQueue.splice(0)) callback(probeTime);
}, 0);
`

// scriptReport prints two positions, and ends the process after the last frame.
const scriptReport = `
let probeFrame = 0;
function report(a, b) {
  console.log("at", a.x, a.y, b.x, b.y);
  if (++probeFrame === 200) process.exit(0);
}
`

const godotProbe = `
	Input.action_press("right")
	print("at ", global_position, " ", get_node("../Lift").global_position)
	if Engine.get_physics_frames() >= 200:
		get_tree().quit()
`

var probes = map[string]probe{
	"godot3": {file: "player.gd", code: godotProbe},
	"godot4": {file: "player.gd", code: godotProbe},
	"love": {
		file: "main.lua", edits: []string{`love.keyboard.isDown("right")`, "true"},
		code: `
local update, frame = love.update, 0
function love.update()
  update(1 / 60)
  frame = frame + 1
  if frame <= 200 then print("at", player:getX(), player:getY(), lift:getY()) else love.event.quit() end
end
`},
	"pygame": {
		file: "game.py", edits: []string{"keys[pygame.K_RIGHT]", "1"}, before: "if __name__",
		code: `plain_update, frames = Player.update, []
def update(self):
    plain_update(self)
    frames.append(None)
    print("at", self.rect.topleft, [block.rect.topleft for block in ledges], len(coins))
    if len(frames) == 200:
        pygame.event.post(pygame.event.Event(pygame.QUIT))
Player.update = update
`},
	"phaser": {
		file: "game.js", code: scriptReport,
		edits: []string{
			"Number(keys.right.isDown)", "1",
			"  width: 800,", "  width: 800, fps: { smoothStep: false },",
			// Left alone, Phaser gives the first frame no time, and rounding makes it skip a step now and then.
			"    this.state = {", "    this.physics.world.fixedStep = false;\n    this.physics.pause();\n    this.state = {",
			"    player.setVelocityX(", "    this.physics.resume();\n    report(player, lift);\n    player.setVelocityX(",
		},
	},
	"matter": {
		file: "game.js", edits: []string{`Number(keys.has("ArrowRight"))`, "1", "Math.random()", "0.5"},
		code: scriptReport + `Events.on(engine, "afterUpdate", () => report(player.position, lift.position));`,
	},
	"canvas": {
		file: "game.js", code: scriptReport,
		edits: []string{`Number(pressed.has("ArrowRight"))`, "1", "  fall(dt);", "  fall(dt);\n  report(player, lift);", "Math.min((time - lastTime) / 1000, LONGEST_FRAME)", "1 / 60"},
	},
	"planck": {
		file: "game.js", code: scriptReport,
		edits: []string{`Number(isDown("right", "d"))`, "1", "  world.step(", "  report(player.getPosition(), lift.getPosition());\n  world.step("},
	},
	"box2d": {
		file: "game.cpp",
		edits: []string{
			`hitstop::Button("right", false)`, `hitstop::Button("right", true)`,
			"    hitstop::Step(", `    static int frame = 0;
    std::printf("at %.9g %.9g %.9g\n", player->GetPosition().x, player->GetPosition().y, lift->GetPosition().y);
    if (++frame == 200) std::exit(0);
    hitstop::Step(`,
		},
	},
}

var (
	printedPosition = regexp.MustCompile(`(?m)^at\s.*$`)
	printedNumber   = regexp.MustCompile(`-?\d+(\.\d+)?(e[-+]?\d+)?`)
)

func numbersIn(text string) (numbers []float64) {
	for _, number := range printedNumber.FindAllString(text, -1) {
		numbers = append(numbers, must(strconv.ParseFloat(number, 64)))
	}
	return numbers
}

// isOnlyRounding allows for a frame's length, which an adapter may pass on with fewer digits.
func isOnlyRounding(a, b float64) bool { return math.Abs(a-b) < 1e-3 }

func TestAnAdapterDoesNotChangeItsGame(t *testing.T) {
	for _, e := range engines {
		t.Run(e.name, func(t *testing.T) {
			t.Parallel()
			p, exists := probes[e.name]
			if !exists {
				t.Fatal("the engine has no probe")
			}
			g := e.example(t)
			p.insertInto(g)
			// With nobody to write to, an adapter hooks nothing.
			without := printedPosition.FindAllString(g.runAlone(), -1)
			with := printedPosition.FindAllString(g.runAlone("HITSTOP_TRACE="+g.path("run.jsonl")), -1)
			if len(slices.Compact(slices.Clone(without))) < 150 || len(with) < 150 {
				t.Fatalf("the game moved in %d frames alone, and %d with the adapter", len(without), len(with))
			}
			if last := g.readTrace("run.jsonl").last; last < 150 {
				t.Errorf("the adapter saw %d frames", last)
			}
			for frame := range min(len(without), len(with)) {
				if !slices.EqualFunc(numbersIn(with[frame]), numbersIn(without[frame]), isOnlyRounding) {
					t.Fatalf("frame %d is %q with the adapter, and %q without", frame, with[frame], without[frame])
				}
			}
		})
	}
}

func (p probe) insertInto(g game) {
	text := string(must(os.ReadFile(g.path(p.file))))
	for edit := range slices.Chunk(p.edits, 2) {
		if strings.Count(text, edit[0]) != 1 {
			g.tb.Fatalf("%s does not have %q once", p.file, edit[0])
		}
		text = strings.Replace(text, edit[0], edit[1], 1)
	}
	at := len(text)
	if p.before != "" {
		at = strings.Index(text, p.before)
	}
	g.write(p.file, []byte(text[:at]+p.code+text[at:]))
	if page, err := os.ReadFile(g.path("index.html")); err == nil {
		g.write("clock.js", []byte(pageClock))
		g.write("index.html", []byte(strings.Replace(string(page), "<script", `<script src="clock.js"></script><script`, 1)))
	}
	g.build()
}
