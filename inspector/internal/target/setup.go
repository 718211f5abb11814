package target

import "github.com/hitstop-go/hitstop/internal/value"

// Setup is which rules and systems are on.
type Setup struct {
	Rules    []SwitchRule
	Disabled []string
}

// SetupFrom reads the value of SetupResource.
func SetupFrom(v value.Value) (s Setup) {
	for _, rule := range v.Member("rules").Fields() {
		s.Rules = append(s.Rules, SwitchRule{rule.Name, rule.Value.Truthy()})
	}
	for _, item := range v.Member("disabled").Fields() {
		if name, ok := item.Value.Text(); ok {
			s.Disabled = append(s.Disabled, name)
		}
	}
	return s
}
