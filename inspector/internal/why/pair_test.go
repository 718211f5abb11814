package why

import (
	"fmt"
	"testing"

	"github.com/hitstop-go/hitstop/internal/tape"
	"github.com/hitstop-go/hitstop/internal/value"
)

func meet(t *testing.T, r *tape.Recording, a, b string, frame int64) Meeting {
	t.Helper()
	m, err := Met(t.Context(), r, value.ParseID(a), value.ParseID(b), frame)
	check(t, err)
	return m
}

func moveHero(frame int, to, more string) string {
	return step(frame, "Move", `,'set':{'hero':{'P':`+to+`}}`+more)
}

func TestEveryReasonForAPair(t *testing.T) {
	const box, into = `'P':[30,0],'S':[10,10]`, "[24,0]"
	for _, c := range []struct {
		hero, other, to, more string
		reason                Reason
		says                  string
	}{
		{``, box, into, `,'events':[{'type':'Collision','a':'it','b':'hero','mtv':[4,0]}]`, Collided, "reported a Collision"},
		{``, box, into, `,'events':[{'type':'Contact','a':'hero','b':'it'}]`, Collided, "reported a Contact"},
		{`,'V':[200,0]`, box + `,'Wall':{}`, "[20,0]", `},{'frame':1,'system':'Solve','set':{'hero':{'V':[0,0]}}`, Collided, "lies against the left side"},
		{``, box + `,'Wall':{}`, into, `},{'frame':1,'system':'Solve','set':{'hero':{'P':[20,0]}}`, Collided, "parted again"},
		{``, `'P':[30,0]`, into, ``, NoCollider, "#it has no collider"},
		{``, box, "[17,0]", ``, Apart, "are 3 apart"},
		{``, box, "[20,0]", ``, Apart, "only touch"},
		{`,'M':1`, box + `,'L':2`, "[17,0]", ``, Apart, "would not meet anyway"},
		{`,'M':5`, box + `,'L':2`, into, `,'resources':{'Layers':{'names':['world','foes','lifts']}}`, Filtered, "mask of #hero, 5 (world, lifts), has no bit of the layer of #it, 2 (foes)"},
		{`,'M':1`, box + `,'L':2`, "[60,0]", ``, Filtered, "has no bit"},
		{`,'Collider':{'group':-3}`, box + `,'Collider':{'group':-3}`, into, ``, Filtered, "group -3"},
		{``, box + `,'Collider':{'ignores':['hero']}`, into, ``, Filtered, "#it ignores #hero"},
		{`,'Collider':{'meets':[]}`, box, into, ``, Filtered, "only listed pairs"},
		{`,'Wall':{}`, box + `,'Wall':{}`, into, ``, Filtered, "both are solids"},
		{``, `'P':[30,0],'Shapes':[{'box':[10,10],'disabled':true,'name':'blade'},{'circle':1,'offset':[50,0]}]`, into, ``, Disabled, `shape "blade" of #it is disabled`},
		{``, box + `,'Collider':{'sensor':true}`, into, `,'events':[{'type':'Pickup','a':'hero','b':'it'}]`, Sensor, "#it is a sensor, which detects and never blocks. Its event Pickup"},
		{``, box + `,'Wall':{},'Collider':{'oneWay':true}`, into, ``, OneWay, "blocks only at its top"},
		{``, box + `,'Wall':{},'Collider':{'oneWay':[-1,0]}`, into, ``, Unreported, "overlap by 4"},
		{``, box + `,'Wall':{}`, "[60,0]", ``, Skipped, "#hero skipped #it in frame 1: it moved 60"},
		{``, box + `,'Collider':{'sensor':true}`, "[60,0]", ``, Skipped, "20 thick"},
		{``, box + `,'Wall':{}`, "[60,0]", `,'events':[{'type':'Teleported','entity':'hero'}]`, Apart, "20 apart"},
		{``, `'P':[0,0],'TileMap':{'rows':['...#'],'tileSize':10}`, "[60,0]", ``, Skipped, "row 0, column 3"},
		{``, box, into, ``, Unreported, "overlap by 4"},
	} {
		lines := []string{moveHero(1, c.to, c.more)}
		if c.more != "" && c.more[0] == '}' {
			lines = []string{moveHero(1, c.to, ""), c.more[2:] + "}"}
		}
		r := level(t, `'hero':{'P':[0,0],'S':[10,10]`+c.hero+`},'it':{`+c.other+`}`, lines...)
		for _, m := range []Meeting{meet(t, r, "hero", "it", 1), meet(t, r, "it", "hero", 1)} {
			expect(t, m.Message, m.Reason, c.reason)
			expectText(t, m.Message, c.says)
		}
	}
}

func TestAPairOverTime(t *testing.T) {
	lines := []string{step(1, "Spawn", `,'set':{'it':{'P':[30,13],'S':[10,10]}}`)}
	for frame := 2; frame < 8; frame++ {
		lines = append(lines, moveHero(frame, fmt.Sprintf("[%d,0]", 30*(frame-4)), ""))
	}
	r := level(t, `'hero':{'P':[-90,0],'S':[10,10]}`, append(lines, step(8, "Reap", `,'destroy':['it']`), step(9, "Idle", ""))...)
	expectText(t, meet(t, r, "hero", "it", 0).Message, "#it does not exist in frame 0", "is created in frame 1")
	expect(t, "after its death", meet(t, r, "hero", "it", 9).Reason, Absent)
	for _, frame := range []int64{2, 7} {
		expectText(t, meet(t, r, "hero", "it", frame).Message, "closest in frame 5, with a gap of 3")
	}
	expectText(t, meet(t, r, "hero", "it", 5).Message, "3 apart", "came no closer")
}

func TestEveryReasonForARay(t *testing.T) {
	const box = `'S':[10,10]`
	for _, c := range []struct {
		other, ray string
		reason     Reason
		says       string
	}{
		{box, `'to':[40,0],'hit':'it'`, Collided, "hit #it"},
		{box, `'to':[22,0]`, Apart, "ends 3 short"},
		{box, `'from':[0,7],'to':[60,7]`, Apart, "misses #it by 2"},
		{box, `'to':[40,0],'hit':'floor','point':[9,0]`, Apart, "stopped at #floor"},
		{box + `,'L':4`, `'to':[40,0],'mask':3`, Filtered, "3 (1 + 2), has no bit of that layer, 4"},
		{`'Shapes':[{'circle':5,'disabled':true}]`, `'to':[40,0]`, Disabled, "disabled"},
		{box + `,'Collider':{'sensor':true}`, `'to':[40,0]`, Sensor, "sensor"},
		{box + `,'Collider':{'oneWay':[1,0]}`, `'to':[40,0]`, OneWay, "from behind"},
		{box, `'from':[30,0],'to':[60,0]`, Unreported, "starts inside"},
		{box, `'to':[40,0]`, Unreported, "crosses #it at (25, 0)"},
	} {
		if c.ray[1] == 't' {
			c.ray = `'from':[0,0],` + c.ray
		}
		r := level(t, `'hero':{'P':[0,0]},'it':{'P':[30,0],`+c.other+`},`+floor, step(1, "Look", `,'events':[{'type':'Ray','entity':'hero',`+c.ray+`}]`))
		ray := meet(t, r, "hero", "it", 1).Rays[0]
		expect(t, ray.Message, ray.Reason, c.reason)
		expectText(t, ray.Message, c.says)
	}
}

func TestBodiesThatAnEngineLeavesAtRestHaveCollided(t *testing.T) {
	r := level(t, `'hero':{'P':[0,-9.7],'S':[10,10]},'it':{'P':[0,0],'S':[10,10]}`, step(1, "Step", `,'events':[{'type':'Contact','a':'hero','b':'it'}]`), step(2, "Step", ""))
	expectText(t, meet(t, r, "hero", "it", 2).Message, "#hero lies against the top of #it")
}
