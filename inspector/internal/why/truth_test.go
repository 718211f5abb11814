package why

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/hitstop-go/hitstop/internal/plane"
	"github.com/hitstop-go/hitstop/internal/tape"
	"github.com/hitstop-go/hitstop/internal/value"
)

// level reads a game at 10 frames a second, whose first frame sets the given entities.
func level(t *testing.T, entities string, lines ...string) *tape.Recording {
	t.Helper()
	const header = `{'trace':1,'tickRate':10,'roles':{'position':'P','size':'S','shapes':'Shapes','solid':'Wall','velocity':'V','layer':'L','mask':'M'}}`
	return open(t, append([]string{header, `{'frame':0,'set':{` + entities + `}}`}, lines...)...)
}

func whyHero(t *testing.T, r *tape.Recording, frame int64) Motion {
	t.Helper()
	return why(t, r, value.ParseID("hero"), frame)
}

const floor = `'floor':{'P':[0,10],'S':[200,10],'Wall':{}}`

func TestAVelocityIsCreditedOnlyWithAMoveThatItMakes(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 40 {
		velocity := plane.Direction(random.Float64() * 7).Scale(20 + 50*random.Float64())
		for times, want := range map[float64]MoveKind{0.1: ByVelocity, 0.5: ByOther, 30: ByOther, -0.1: ByOther} {
			to := velocity.Scale(times)
			m := whyHero(t, level(t, fmt.Sprintf(`'hero':{'P':[0,0],'S':[10,10],'V':[%f,%f]},`, velocity.X, velocity.Y)+floor,
				step(1, "Slide", fmt.Sprintf(`,'set':{'hero':{'P':[%f,%f]}},'events':[{'type':'Collision','a':'hero','b':'floor','mtv':[0,0],'toi':1}]`, to.X, to.Y))), 1)
			expect(t, told(m), m.Moves[0].Kind, want)
		}
	}
}

func TestAContactIsToldFromTheSideOfTheEntity(t *testing.T) {
	for event, want := range map[string]string{
		`'Collision','a':'hero','b':'floor','mtv':[0,-2]`:  "MTV (0, -2)",
		`'Collision','a':'floor','b':'hero','mtv':[0,2]`:   "MTV (0, -2)",
		`'Contact','a':'hero','b':'floor','normal':[0,-1]`: "normal (0, -1)",
		`'Contact','a':'floor','b':'hero','normal':[0,1]`:  "normal (0, -1)",
	} {
		r := level(t, `'hero':{'P':[0,2],'S':[10,10]},`+floor, step(1, "Detect", `,'events':[{'type':`+event+`}]`), step(1, "Solve", `,'set':{'hero':{'P':[0,0]}}`))
		expectText(t, told(whyHero(t, r, 1)), "#floor, "+want)
	}
}

func TestAnIDUsedAgainIsNoMove(t *testing.T) {
	r := level(t, `'hero':{'P':[0,0],'S':[4,4]}`, step(1, "Pool", `,'destroy':['hero']`), step(1, "Pool", `,'set':{'hero':{'P':[90,0],'S':[4,4]}}`),
		step(2, "Reap", `,'destroy':['hero']`), step(2, "Spawn", `,'set':{'hero':{'P':[5,0],'S':[4,4]}}`), step(2, "Move", `,'set':{'hero':{'P':[6,0]}}`))
	expect(t, "one system", told(whyHero(t, r, 1)), "Pool destroyed it; Pool created a new entity with its id at (90, 0)")
	expect(t, "only the new one's move counts", whyHero(t, r, 2).Total, plane.XY(1, 0))
}

func TestAPushIsCreditedToTheContactThatFitsIt(t *testing.T) {
	r := level(t, `'hero':{'P':[0,0.25],'S':[10,10]},'block':{'P':[14,-19],'S':[20,48],'Wall':{}},`+floor,
		step(1, "Detect", `,'events':[{'type':'Collision','a':'hero','b':'floor','mtv':[0,-0.25]}]`), step(1, "Resolve", `,'set':{'hero':{'P':[0,-48]}}`))
	if story := told(whyHero(t, r, 1)); strings.Contains(story, "floor") || !strings.Contains(story, "#block") {
		t.Errorf("a lift of 48 onto the block is told as: %s", story)
	}
}

func TestWhatHoldsABodyIsNamed(t *testing.T) {
	const wall = `,'wall':{'P':[10,-20],'S':[10,50],'Wall':{}},` + floor
	idle := step(1, "Physics", "")
	for name, c := range map[string]struct{ entities, line, holds, face, says string }{
		"a velocity":      {`'V':[30,0]}` + wall, idle, "wall", "(5, -10) (5, 5)", "It is held by #wall"},
		"gravity as well": {`'V':[30,9]}` + wall, idle, "wall floor", "", "left side of #wall, normal (-1, 0)"},
		"a held input":    {`'V':[0,0]}` + wall, step(1, "Input", `,'resources':{'Controls':{'hold':['move_right']}}`), "wall", "", `"move_right" is held`},
		"the other way":   {`'V':[0,0]}` + wall, step(1, "Input", `,'resources':{'Controls':{'hold':['left']}}`), "wall", "", "It lies against"},
		"wedged":          {`'V':[0,30]},'rock':{'P':[20,0],'S':[40,90],'Wall':{}}`, idle, "rock", "", "stuck 5 deep behind the left side"},
		"at rest":         {`'V':[0,0]}` + wall, idle, "wall", "", "It lies against the left side"},
		"nothing there":   {`'V':[-30,0]}` + wall, idle, "wall", "", "touches nothing that way"},
		"in a crowd":      {`'V':[0,0]},'twin':{'P':[1,0],'S':[10,10]}`, idle, "", "", ""},
		"a masked wall":   {`'V':[30,0],'M':0}` + wall, idle, "", "", "touches nothing that way"},
		"a solver":        {`'V':[30,0]}` + wall, step(1, "Solve", `,'source':'a.lua:3','set':{'hero':{'V':[0,0]}}`), "wall", "", "Solve cut its velocity from (30, 0) to (0, 0)  [a.lua:3]"},
		"a tile":          {`'V':[30,0]},'map':{'P':[-5,-5],'TileMap':{'rows':['.#','##'],'tileSize':10}}`, idle, "map", "(5, -5) (5, 5)", "#map at row 0, column 1"},
		"a seam":          {`'V':[30,0]},'a':{'P':[0,9.9],'S':[10,10],'Wall':{}},'b':{'P':[9.8,9.9],'S':[10,10],'Wall':{}}`, idle, "b", "", "catch on"},
	} {
		m := whyHero(t, level(t, `'hero':{'P':[0,0],'S':[10,10],`+c.entities, c.line), 1)
		var holds []string
		said := m.Summary + fmt.Sprint(m.Remarks)
		for _, h := range m.Holds {
			holds, said = append(holds, h.By.String()), said+h.Text
			if c.face != "" {
				expect(t, name, strings.TrimSpace(fmt.Sprintln(plane.Around(h.Face[:]...).Min, plane.Around(h.Face[:]...).Max)), c.face)
			}
		}
		expect(t, name, strings.Join(holds, " "), c.holds)
		expectText(t, said, c.says)
	}
}

func TestWhyTellsWhatTheGameSaid(t *testing.T) {
	m := whyHero(t, level(t, `'hero':{'P':[0,0],'S':[10,10],'V':[10,0]},'floor':{'P':[0,10],'S':[200,10],'Wall':{},'L':2}`,
		step(1, "Move", `,'source':'hero.gd:4','set':{'hero':{'P':[1,0]}},'events':[`+
			`{'type':'Ray','entity':'hero','from':[0,0],'to':[0,8],'mask':1,'name':'feet'},{'type':'Log','entity':'hero','message':'100% lost','source':'hero.gd:9'},`+
			`{'type':'Draw','entity':'hero','text':'falling','at':[0,0]},{'type':'Log','message':'about nobody'}]`)), 1)
	expect(t, "move", m.Moves[0].Links[0].String(), "Move moved it 1 right by its own velocity  [hero.gd:4]")
	expect(t, "remarks", len(m.Remarks), 3)
	expectText(t, fmt.Sprint(m.Remarks), `ray "feet"`, "its mask, 1, has no bit of that layer, 2", `drew "falling"`, "100% lost  [hero.gd:9]")
}
