package replay_test

import (
	"reflect"
	"testing"

	"github.com/hitstop-go/hitstop/internal/roles"
	"github.com/hitstop-go/hitstop/internal/text"
	"github.com/hitstop-go/hitstop/replay"
)

func TestRolesHasAFieldForEveryRole(t *testing.T) {
	var fields []string
	for field := range reflect.TypeFor[replay.Roles]().Fields() {
		fields = append(fields, field.Name)
	}
	for _, name := range roles.Names() {
		if text.Match(name, fields) < 0 {
			t.Errorf("Roles has no field for %s", name)
		}
	}
	if !reflect.TypeFor[replay.Roles]().Comparable() {
		t.Error("Roles was released as comparable")
	}
}
