package why

import (
	"cmp"
	"fmt"
	"slices"
	"testing"

	"github.com/hitstop-go/hitstop/inspector/internal/checks"
	"github.com/hitstop-go/hitstop/inspector/internal/live"
	"github.com/hitstop-go/hitstop/internal/source"
	"github.com/hitstop-go/hitstop/internal/tape"
	"github.com/hitstop-go/hitstop/internal/value"
	"github.com/hitstop-go/hitstop/systems"
	"github.com/hitstop-go/hitstop/testdata/gallery"
)

// duel has a knight whose sword moves into a bat and its hurtbox in frame 1. The hurtbox is given in full.
func duel(t *testing.T, hurtbox string, lines ...string) *tape.Recording {
	t.Helper()
	body := func(label string, x int, more string) string {
		return fmt.Sprintf(`'%s':{'DebugType':{'label':'%[1]s'},'Transform':{'position':[%d,0]},%s}`, label, x, more)
	}
	first := `{'frame':0,'resources':{'Layers':{'names':['world','weapons']}},'set':{` +
		body("knight", -30, `'Collider':{'size':[10,10]}`) + "," +
		body("sword", -20, `'Collider':{'size':[10,4],'sensor':true,'layer':2,'mask':2},'PartOf':{'owner':'knight'}`) + "," +
		body("bat", 0, `'Collider':{'size':[10,10],'layer':1,'mask':1},'Health':{'hp':2,'invulnerable':0}`) + "," +
		body("hurtbox", 0, `'Collider':{'size':[10,10],'sensor':true,'layer':2,'mask':2},'PartOf':{'owner':'bat'},`+hurtbox) + `}}`
	swing := step(1, "Swing", `,'set':{'sword':{'Transform':{'position':[-6,0]}}}`)
	return open(t, append([]string{`{'trace':1,'roles':{'filter':'mover'}}`, first, swing}, lines...)...)
}

func TestAnOverlapIsFollowedToItsOutcome(t *testing.T) {
	const areas = `'Listens':{'signals':['area_entered']}`
	handled := step(2, "OnHit", `,'events':[{'type':'Handled','a':'hurtbox','b':'sword','signal':'area_entered','source':'bat.gd:9'}]`)
	health := func(hp int, grace float64) string {
		return step(2, "Hurt", fmt.Sprintf(`,'set':{'bat':{'Health':{'hp':%d,'invulnerable':%v}}}`, hp, grace))
	}
	for _, c := range []struct {
		name, hurtbox string
		lines         []string
		reason        Reason
		outcome       Outcome
		says          string
	}{
		{"hurt a frame later", areas, []string{handled, health(1, 0)}, Sensor, "hurt", "health of bat fell by 1 in frame 2"},
		{"killed", areas, []string{handled, health(0, 0)}, Sensor, "destroyed", "was killed"},
		{"invincible", areas, []string{health(2, 0.5), handled}, Sensor, "handled", "bat was invincible"},
		{"the wrong signal", `'Listens':{'signals':['body_entered']}`, nil, Sensor, "unheard", "is an area, for which the signal is area_entered"},
		{"a mask", `'Listens':{'signals':['area_entered'],'layer':2,'mask':1}`, nil, Filtered, "unheard", "its mask, 1 (world), lacks the layer of knight/sword (#sword), 2 (weapons)"},
		{"monitoring off", `'Listens':{'signals':['area_entered'],'monitoring':false}`, nil, Filtered, "unheard", "monitoring is off"},
		{"nothing connected", `'Listens':{'signals':[]}`, nil, Sensor, "unheard", "Nothing is connected"},
	} {
		t.Run(c.name, func(t *testing.T) {
			m, err := Met(t.Context(), duel(t, c.hurtbox, c.lines...), value.ParseID("knight"), value.ParseID("bat"), 1)
			check(t, err)
			expect(t, m.Message, m.Reason, c.reason)
			expect(t, m.Message, m.Outcome, c.outcome)
			expectText(t, m.Message, "Among their parts, knight/sword (#sword) and bat/hurtbox (#hurtbox)", c.says)
		})
	}
	m, err := Met(t.Context(), duel(t, areas), value.ParseID("sword"), value.ParseID("hurtbox"), 0)
	check(t, err)
	expect(t, m.Message, m.Outcome, NoOutcome)
}

// Both read the world's facts, so what a check says of a pair, why must say too.
func TestWhyAgreesWithTheChecks(t *testing.T) {
	reasons := map[string][]Reason{
		"tunnelling": {Skipped, Unreported}, "missed-contact": {Unreported}, "filtered-out": {Filtered},
		"bad-mtv": {Collided}, "phantom-contact": {Collided}, "penetration": {Collided, Unreported},
	}
	outcomes := map[string]Outcome{"unheard-overlap": "unheard", "self-hit": "destroyed", "hidden-collider": "destroyed", "art-mismatch": "hurt"}
	compared := map[string]bool{}
	for _, item := range gallery.All() {
		if reasons[item.Check] == nil && outcomes[item.Check] == "" {
			continue
		}
		r := openBytes(t, item.Data, source.Options{RunScene: live.New(systems.Game()).RunScene})
		report, err := checks.Run(t.Context(), r, checks.Options{Enable: []string{item.Check}}, nil)
		check(t, err)
		for _, f := range report.Findings {
			m, err := Met(t.Context(), r, f.Entities[0], f.Entities[1], f.Pos.Frame)
			check(t, err)
			compared[f.Check] = true
			reasonFits := reasons[f.Check] == nil || slices.Contains(reasons[f.Check], m.Reason)
			if !reasonFits || m.Outcome != cmp.Or(outcomes[f.Check], m.Outcome) {
				t.Errorf("%s: the check says %q, and why says %s and %s: %q", item.File, f.Message, m.Reason, m.Outcome, m.Message)
			}
		}
	}
	expect(t, "checks compared", len(compared), len(reasons)+len(outcomes))
}
