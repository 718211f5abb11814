package cli

import (
	"github.com/spf13/cobra"

	"github.com/hitstop-go/hitstop/inspector/internal/checks"
	"github.com/hitstop-go/hitstop/inspector/internal/settings"
	"github.com/hitstop-go/hitstop/inspector/internal/world"
)

// A toleranceFlag is a part of a collider's smaller side. It is 0 only if it was not given.
type toleranceFlag struct{ amountFlag }

func (f *toleranceFlag) Set(number string) error {
	err := f.amountFlag.Set(number)
	f.amountFlag = max(f.amountFlag, settings.LeastTolerance)
	return err
}

type toleranceFlags struct{ slop, penetration, graze, jitter toleranceFlag }

func (f *toleranceFlags) add(cmd *cobra.Command) {
	add := func(flag *toleranceFlag, name string, usual amountFlag, usage string) {
		cmd.Flags().VarPF(flag, name, "", usage).DefValue = usual.String()
	}
	add(&f.slop, "slop", world.DefaultSlop, "the overlap, gap or error in an MTV that counts as none, as a `PART` of the smaller side")
	add(&f.penetration, "penetration", world.DefaultPenetration, "how deep a body may stay in a solid, as a `PART` of its smaller side")
	add(&f.graze, "graze", world.DefaultGraze, "how deep a body may cut into a solid on its way past, as a `PART` of its smaller side")
	add(&f.jitter, "jitter", world.DefaultJitter, "the longest move that is no jitter, as a `PART` of the smaller side")
}

func (f toleranceFlags) options(custom []checks.Custom) checks.Options {
	part := func(flag toleranceFlag) float64 { return float64(flag.amountFlag) }
	return checks.Options{Slop: part(f.slop), Penetration: part(f.penetration), Graze: part(f.graze), Jitter: part(f.jitter), Custom: custom}
}
